//! Plots in, SVG out, with each mark's place so that the window can add hover, focus and click. It computes no statistics.

mod axis;
mod canvas;
mod heat_map;
mod intervals;
mod legend;
mod lines;
mod overlay;
mod picture;
mod reliability;
mod scatter;
mod theme;
mod timeline;

use backsight_record::Result;
use backsight_view::plot::{Plot, Shape};
use backsight_view::{Figure, Part};
use serde::Serialize;
use specta::Type;

use crate::canvas::Canvas;
pub use crate::picture::{PictureOptions, picture, to_pdf, to_png};
pub use crate::theme::Theme;

const LEAST_READABLE_HEIGHT: f64 = 130.0;

#[derive(Debug, Clone, Serialize, Type)]
pub struct Chart {
    pub svg: String,
    pub width: u32,
    pub height: u32,
    /// The chart in words.
    pub alt: String,
    /// In reading order.
    pub marks: Vec<Mark>,
}

/// A box over the SVG, in its pixels, that opens `part` of a figure's rows.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Mark {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
    pub label: String,
    pub figure: Figure,
    pub part: Part,
}

/// For the window: no title and no ground. It is larger than asked only where its marks would not fit.
pub fn chart(plot: &Plot, width: u32, most_height: Option<u32>, theme: Theme) -> Result<Chart> {
    let width = f64::from(width.clamp(320, 4000));
    let mut canvas = draw(plot, width, None, theme);
    if let Some(most) = most_height.map(f64::from).filter(|&most| most < canvas.height) {
        let fitted = plot_height_for(most, |plot_height| draw(plot, width, Some(plot_height), theme).height);
        canvas = draw(plot, width, Some(fitted.max(LEAST_READABLE_HEIGHT)), theme);
    }
    let describe =
        |mark: &Mark| format!("{}: {}, {}", mark.label, mark.figure.display.counts, mark.figure.display.value);
    let mut described: Vec<String> = canvas.marks.iter().take(60).map(describe).collect();
    if canvas.marks.len() > described.len() {
        described.push("and more, which the arrow keys reach".to_owned());
    }
    Ok(Chart {
        svg: canvas.svg(None)?,
        width: canvas.width.ceil() as u32,
        height: canvas.height.ceil() as u32,
        alt: format!("{}. {}.", plot.title, described.join("; ")),
        marks: canvas.marks,
    })
}

/// All but the plot keeps its size, so one trial shows how much of a height is left for that.
fn plot_height_for(whole: f64, height_with: impl Fn(f64) -> f64) -> f64 {
    const TRIAL: f64 = 4000.0;
    TRIAL + whole - height_with(TRIAL)
}

/// `plot_height` is that of the area between the axes, for the charts that have one.
fn draw(plot: &Plot, width: f64, plot_height: Option<f64>, theme: Theme) -> Canvas {
    let mut canvas = Canvas::new(width, theme.palette());
    canvas.plot_height = plot_height;
    match &plot.shape {
        Shape::Reliability(plot) => reliability::draw_curve(&mut canvas, plot),
        Shape::Binned(plot) => reliability::draw_bins(&mut canvas, plot),
        Shape::Intervals(plot) => intervals::draw(&mut canvas, plot),
        Shape::Timeline(plot) => timeline::draw(&mut canvas, plot),
        Shape::Lines(plot) => lines::draw(&mut canvas, plot),
        Shape::Overlay(plot) => overlay::draw(&mut canvas, plot),
        Shape::Scatter(plot) => scatter::draw(&mut canvas, plot),
        Shape::HeatMap(plot) => heat_map::draw(&mut canvas, plot),
    }
    canvas
}
