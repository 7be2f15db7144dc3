//! A chart that stands alone: its title, evidence class, claim and limits travel in the picture.

use std::collections::BTreeSet;

use backsight_record::{Error, Result};
use backsight_view::Figure;
use backsight_view::plot::Plot;
use resvg::{tiny_skia, usvg};
use serde::Deserialize;
use specta::Type;

use crate::canvas::{Canvas, Font};
use crate::{Theme, draw, plot_height_for};

const MARGIN: f64 = 24.0;
const PNG_SCALE: f32 = 2.0;

const SIZES: std::ops::RangeInclusive<u32> = 240..=4000;
const LEAST_PLOT_HEIGHT: f64 = 60.0;

#[derive(Debug, Clone, Deserialize, Type)]
pub struct PictureOptions {
    pub theme: Theme,
    /// Of the whole picture, in pixels. It grows only where its marks and words would not fit.
    pub width: Option<u32>,
    pub height: Option<u32>,
    /// Without a title it has no claim either, since a caption will say those. Its source and settings stay.
    pub titled: bool,
}

/// Whose figures they are. A chart of several systems names each at its mark, so here they share their weakest class.
fn source(plot: &Plot, figure: &Figure) -> String {
    let mut marked: Vec<Figure> =
        draw(plot, 680.0, None, Theme::Light).marks.into_iter().map(|mark| mark.figure).collect();
    marked.push(figure.clone());
    let systems: BTreeSet<&str> = marked.iter().map(|own| own.system.as_str()).collect();
    if systems.len() == 1 {
        return format!("{} · evidence: {} · {}", figure.subject(), figure.evidence_class, figure.standing);
    }
    let weakest = marked.iter().map(|own| own.evidence_class).min().unwrap_or(figure.evidence_class);
    format!("{} systems in {} · evidence: {weakest}", systems.len(), figure.dataset)
}

/// `figure` is the one that carries the view's finding. `made_by` is the filter and the settings, in words.
pub fn picture(plot: &Plot, figure: &Figure, made_by: &[String], options: &PictureOptions) -> Result<String> {
    if [options.width, options.height].iter().flatten().any(|pixels| !SIZES.contains(pixels)) {
        return Err(Error::usage(format!(
            "A chart's width and height can be from {} to {} pixels.",
            SIZES.start(),
            SIZES.end()
        )));
    }
    let palette = options.theme.palette();
    let width =
        options.width.map_or(if plot.is_half() { 680.0 } else { 980.0 }, |width| f64::from(width) - 2.0 * MARGIN);
    let mut source = source(plot, figure);
    for setting in made_by {
        source += &format!(" · {setting}");
    }
    let limits: String = figure.claim.limits.iter().map(|limit| format!(" {limit}.")).collect();
    let page_with = |plot_height: Option<f64>| {
        let chart = draw(plot, width, plot_height, options.theme);
        let mut page = Canvas::new(chart.width + 2.0 * MARGIN, palette);
        page.height = MARGIN;
        if options.titled {
            paragraph(&mut page, &plot.title, Font::new(16.0, palette.text).bold(true));
            paragraph(&mut page, &source, Font::new(12.0, palette.muted));
            page.height += 10.0;
        }
        let top = page.height;
        page.height = top + chart.height + 12.0;
        page.place(chart, (MARGIN, top));
        if options.titled {
            paragraph(&mut page, &figure.claim.text, Font::new(12.5, palette.text));
            paragraph(&mut page, &format!("{}{limits}", plot.note), Font::new(11.5, palette.muted));
        } else {
            paragraph(&mut page, &source, Font::new(10.5, palette.muted));
        }
        page.height += MARGIN - 8.0;
        page
    };
    let Some(height) = options.height.map(f64::from) else { return page_with(None).svg(Some(palette.card)) };
    let left = plot_height_for(height, |plot_height| page_with(Some(plot_height)).height);
    let mut page = page_with(Some(left.max(LEAST_PLOT_HEIGHT)));
    page.height = (page.height - 1e-6).max(height);
    page.svg(Some(palette.card))
}

fn paragraph(page: &mut Canvas, text: &str, font: Font) {
    let room = page.width - 2.0 * MARGIN;
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if font.width(line) + font.width(word) + font.width(" ") <= room => {
                *line = format!("{line} {word}")
            }
            _ => lines.push(font.fit(word, room)),
        }
    }
    for line in lines {
        page.text((MARGIN, page.height + 8.0), &line, font);
        page.height += 18.0;
    }
    page.height += 4.0;
}

/// With a bundled font, so that it needs none installed.
pub fn to_png(svg: &str) -> Result<Vec<u8>> {
    let mut fonts = usvg::fontdb::Database::new();
    for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
        fonts.load_font_data(font.to_vec());
    }
    let resolvers = usvg::Resolvers { font: &usvg::FontdbResolver::new(|| fonts), ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).map_err(Error::internal)?;
    let size = tree.size().to_int_size().scale_by(PNG_SCALE);
    let mut pixels = size
        .and_then(|size| tiny_skia::Pixmap::new(size.width(), size.height()))
        .ok_or_else(|| Error::internal("the chart has no size"))?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(PNG_SCALE, PNG_SCALE), &mut pixels.as_mut());
    pixels.encode_png().map_err(Error::internal)
}

/// Its text stays text, in the same font.
pub fn to_pdf(svg: &str) -> Result<Vec<u8>> {
    let mut options = svg2pdf::usvg::Options::default();
    for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
        options.fontdb_mut().load_font_data(font.to_vec());
    }
    let tree = svg2pdf::usvg::Tree::from_str(svg, &options).map_err(Error::internal)?;
    svg2pdf::to_pdf(&tree, svg2pdf::ConversionOptions::default(), svg2pdf::PageOptions { dpi: 96.0 })
        .map_err(Error::internal)
}
