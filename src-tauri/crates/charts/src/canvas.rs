//! Shapes in CSS pixels, kept until the chart's size is known and then drawn by plotters.

use backsight_record::words::visible;
use backsight_record::{Error, Result};
use backsight_view::{Figure, Part};
use plotters::element::{Circle, DashedPathElement, PathElement, Polygon, Rectangle};
use plotters::prelude::{Color, FontDesc, FontFamily, FontStyle, IntoDrawingArea, RGBColor, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use unicode_width::UnicodeWidthChar;

use crate::Mark;
use crate::theme::Palette;

/// plotters places everything on whole numbers, so it draws at this multiple and the view box scales it back.
pub(crate) const FINENESS: f64 = 4.0;
const FONTS: &str = "Inter Variable, Inter, DejaVu Sans, sans-serif";
/// plotters divides a font's size by this when it writes SVG.
const PLOTTERS_FONT_RATIO: f64 = 1.24;

pub(crate) type At = (f64, f64);

#[derive(Clone, Copy)]
pub(crate) struct Font {
    size: f64,
    color: RGBColor,
    anchor: HPos,
    bold: bool,
}

impl Font {
    pub fn new(size: f64, color: RGBColor) -> Self {
        Self { size, color, anchor: HPos::Left, bold: false }
    }

    pub fn centred(self) -> Self {
        Self { anchor: HPos::Center, ..self }
    }

    pub fn right(self) -> Self {
        Self { anchor: HPos::Right, ..self }
    }

    pub fn bold(self, bold: bool) -> Self {
        Self { bold, ..self }
    }

    /// An estimate on the wide side. No font is read, so that a chart is the same on every machine.
    pub fn width(&self, text: &str) -> f64 {
        let ems = |letter: char| match letter {
            'i' | 'j' | 'l' | ' ' | '.' | ',' | ':' | ';' | '|' | '\'' | 'I' => 0.31,
            'f' | 'r' | 't' | '/' | '(' | ')' | '-' => 0.41,
            'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 0.96,
            'A'..='Z' => 0.72,
            _ => 0.63 * letter.width().unwrap_or(1) as f64,
        };
        text.chars().map(ems).sum::<f64>() * self.size * if self.bold { 1.08 } else { 1.0 }
    }

    pub fn widest<'a>(&self, texts: impl Iterator<Item = &'a str>) -> f64 {
        texts.map(|text| self.width(&visible(text))).fold(0.0, f64::max)
    }

    /// The text, cut with an ellipsis if it is wider than `room`.
    pub fn fit(&self, text: &str, room: f64) -> String {
        let text = visible(text);
        if self.width(&text) <= room + 0.01 {
            return text;
        }
        let mut left = room - self.width("…");
        let fits = |letter: &char| {
            left -= self.width(letter.encode_utf8(&mut [0; 4]));
            left >= 0.0
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }
}

enum Shape {
    Line { points: Vec<At>, color: RGBColor, width: f64, dashed: bool },
    Area(Vec<At>, RGBColor),
    Block([At; 2], RGBColor),
    Dot(At, f64, RGBColor),
    Text(At, String, Font),
}

pub(crate) struct Canvas {
    pub width: f64,
    pub height: f64,
    /// Of the area between the axes, where somebody chose it.
    pub plot_height: Option<f64>,
    pub palette: Palette,
    pub marks: Vec<Mark>,
    /// Each with the offset that it is drawn at.
    shapes: Vec<(At, Shape)>,
}

impl Canvas {
    pub fn new(width: f64, palette: Palette) -> Self {
        Self { width, height: 0.0, plot_height: None, palette, marks: Vec::new(), shapes: Vec::new() }
    }

    fn add(&mut self, shape: Shape) {
        self.shapes.push(((0.0, 0.0), shape));
    }

    pub fn line(&mut self, points: impl Into<Vec<At>>, color: RGBColor, width: f64) {
        self.add(Shape::Line { points: points.into(), color, width, dashed: false });
    }

    pub fn dashes(&mut self, points: impl Into<Vec<At>>, color: RGBColor, width: f64) {
        self.add(Shape::Line { points: points.into(), color, width, dashed: true });
    }

    pub fn area(&mut self, points: impl Into<Vec<At>>, color: RGBColor) {
        self.add(Shape::Area(points.into(), color));
    }

    pub fn block(&mut self, corners: [At; 2], color: RGBColor) {
        self.add(Shape::Block(corners, color));
    }

    /// With a ring of the ground's colour, so that it stands clear of lines.
    pub fn dot(&mut self, at: At, radius: f64, color: RGBColor) {
        self.add(Shape::Dot(at, radius + 1.25, self.palette.card));
        self.add(Shape::Dot(at, radius, color));
    }

    /// One of a cloud, with no ring.
    pub fn speck(&mut self, at: At, color: RGBColor) {
        self.add(Shape::Dot(at, 2.25, color));
    }

    /// Hollow where the figure has no interval, so that it cannot pass for a precise one.
    pub fn estimate(&mut self, at: At, radius: f64, figure: &Figure) {
        self.dot(at, radius, self.palette.blue);
        if figure.interval.is_none() {
            self.add(Shape::Dot(at, radius * 0.6, self.palette.card));
        }
    }

    pub fn triangle(&mut self, (x, y): At, size: f64, color: RGBColor) {
        self.area([(x, y - size), (x + size, y + size * 0.75), (x - size, y + size * 0.75)], color);
    }

    /// `at` is on the text's middle line.
    pub fn text(&mut self, at: At, text: &str, font: Font) {
        self.add(Shape::Text(at, visible(text), font));
    }

    /// A mark opens the rows in its figure's `n`, or all of them where there are none.
    pub fn mark(&mut self, [(left, top), (right, bottom)]: [At; 2], label: String, figure: &Figure) {
        let pixels = |length: f64| length.round().max(0.0) as u32;
        let part = if figure.n > 0 { Part::Counted } else { Part::Total };
        let (width, height) = (pixels(right - left).max(1), pixels(bottom - top).max(1));
        self.marks.push(Mark { x: pixels(left), y: pixels(top), width, height, label, figure: figure.clone(), part });
    }

    pub fn place(&mut self, other: Canvas, at: At) {
        self.shapes.extend(other.shapes.into_iter().map(|(_, shape)| (at, shape)));
    }

    pub fn svg(&self, ground: Option<RGBColor>) -> Result<String> {
        let (width, height) = (self.width.ceil(), self.height.ceil());
        let size = ((width * FINENESS) as u32, (height * FINENESS) as u32);
        let mut svg = String::new();
        {
            let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
            if let Some(ground) = ground {
                area.fill(&ground).map_err(Error::internal)?;
            }
            for (offset, shape) in &self.shapes {
                let fine = |length: f64| (length * FINENESS).round() as i32;
                let at = |&(x, y): &At| (fine(x + offset.0), fine(y + offset.1));
                let path = |points: &[At]| points.iter().map(at).collect::<Vec<_>>();
                match shape {
                    Shape::Line { points, color, width, dashed } => {
                        let stroke = color.stroke_width(fine(*width) as u32);
                        match dashed {
                            true => area.draw(&DashedPathElement::new(path(points), fine(4.0), fine(3.0), stroke)),
                            false => area.draw(&PathElement::new(path(points), stroke)),
                        }
                    }
                    Shape::Area(points, color) => area.draw(&Polygon::new(path(points), color.filled())),
                    Shape::Block(corners, color) => {
                        area.draw(&Rectangle::new(corners.each_ref().map(at), color.filled()))
                    }
                    Shape::Dot(centre, radius, color) => {
                        area.draw(&Circle::new(at(centre), fine(*radius), color.filled()))
                    }
                    Shape::Text(place, text, font) => {
                        let style = if font.bold { FontStyle::Bold } else { FontStyle::Normal };
                        let face =
                            FontDesc::new(FontFamily::Name(FONTS), font.size * FINENESS * PLOTTERS_FONT_RATIO, style);
                        area.draw_text(
                            text,
                            &face.color(&font.color).pos(Pos::new(font.anchor, VPos::Center)),
                            at(place),
                        )
                    }
                }
                .map_err(Error::internal)?;
            }
            area.present().map_err(Error::internal)?;
        }
        let fine_size = format!("width=\"{}\" height=\"{}\"", size.0, size.1);
        Ok(svg.replacen(&fine_size, &format!("width=\"{width}\" height=\"{height}\" stroke-linejoin=\"round\""), 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Theme;

    #[test]
    fn text_stays_text() {
        let mut canvas = Canvas::new(100.0, Theme::Light.palette());
        canvas.height = 20.0;
        canvas.text((0.0, 10.0), "<script>&\u{1}", Font::new(12.0, canvas.palette.text));
        let svg = canvas.svg(None).unwrap();
        assert!(svg.contains("&lt;script&gt;&amp;\\u{1}"), "{svg}");
        assert!(crate::to_pdf(&svg).unwrap().starts_with(b"%PDF"));
        assert!(crate::to_png(&svg).unwrap().starts_with(b"\x89PNG"));
    }
}
