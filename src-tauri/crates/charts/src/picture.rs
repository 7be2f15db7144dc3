//! A chart that stands alone: its title, evidence class, claim and limits travel in the picture.

use backsight_record::{Error, Result};
use backsight_view::plot::Plot;
use backsight_view::{Figure, Filter};
use resvg::{tiny_skia, usvg};

use crate::canvas::{Canvas, Font};
use crate::{Theme, draw};

const MARGIN: f64 = 24.0;
const PNG_SCALE: f32 = 2.0;

/// `figure` is the one that carries the view's finding.
pub fn picture(plot: &Plot, figure: &Figure, filter: &Filter, theme: Theme) -> Result<String> {
    let chart = draw(plot, if plot.is_half() { 680.0 } else { 980.0 }, theme);
    let palette = theme.palette();
    let mut page = Canvas::new(chart.width + 2.0 * MARGIN, palette);
    page.height = MARGIN;
    let source =
        format!("{} in {} · evidence: {} · {}", figure.system, figure.dataset, figure.evidence_class, figure.standing);
    let conditions =
        filter.conditions.iter().map(|condition| format!("{} is {}", condition.dimension, condition.value));
    let source = conditions
        .chain(filter.dates_in_words())
        .chain(filter.last_only.then(|| "each question's last forecast only".to_owned()))
        .fold(source, |line, part| format!("{line} · {part}"));
    let limits: String = figure.claim.limits.iter().map(|limit| format!(" {limit}.")).collect();
    paragraph(&mut page, &plot.title, Font::new(16.0, palette.text).bold(true));
    paragraph(&mut page, &source, Font::new(12.0, palette.muted));
    let top = page.height + 10.0;
    page.height = top + chart.height + 12.0;
    page.place(chart, (MARGIN, top));
    paragraph(&mut page, &figure.claim.text, Font::new(12.5, palette.text));
    paragraph(&mut page, &format!("{}{limits}", plot.note), Font::new(11.5, palette.muted));
    page.height += MARGIN - 8.0;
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
