//! The digest: a period against the one before, on one page, as HTML or as Markdown.

use backsight_view::{Alert, Digest, DigestLine};
use maud::html;

use super::gate::{plain, table_row};
use super::report::page;

const CAUTION: &str = "Two periods can differ by luck. Only a change that is listed as a fall has been tested. What needs attention, and the gate, are as they stand now.";

fn headings(digest: &Digest) -> [String; 6] {
    let period = format!("{} to {}", digest.from, digest.to);
    ["Dataset", "System", "Metric", &period, &digest.before, "Evidence"].map(str::to_owned)
}

fn cells(DigestLine { figure, before }: &DigestLine) -> [String; 6] {
    let classes = [figure, before].into_iter().filter(|own| own.n > 0).map(|own| own.evidence_class);
    let weakest = classes.min().unwrap_or(figure.evidence_class).to_string();
    [
        figure.dataset.clone(),
        figure.system.clone(),
        figure.display.label.clone(),
        figure.briefly(),
        before.briefly(),
        weakest,
    ]
}

fn in_words(alert: &Alert) -> String {
    let class = alert.figure.as_ref().map(|figure| format!(" ({})", figure.evidence_class)).unwrap_or_default();
    let accepted =
        alert.accepted.as_ref().map(|accepted| format!(" Accepted by {}.", accepted.author)).unwrap_or_default();
    format!("{}. {}{class}.{accepted}", alert.text, alert.detail.trim_end_matches('.'))
}

pub fn digest_html(digest: &Digest) -> String {
    let title = format!("{}, {} to {}", digest.store, digest.from, digest.to);
    let body = html! {
        header { p.note { "Backsight digest" } h1 { (title) } }
        h2 { (digest.attention.headline) }
        ul { @for alert in &digest.attention.alerts { li { b { (alert.label) ": " } (in_words(alert)) } } }
        p.note { (digest.attention.watched) }
        h2 { "This period, and the one before" }
        table {
            thead { tr { @for heading in headings(digest) { th { (heading) } } } }
            tbody { @for line in &digest.lines { tr { @for cell in cells(line) { td { (cell) } } } } }
        }
        p.note { (CAUTION) }
        @if let Some(gate) = &digest.gate { h2 { (gate.headline) } p { (gate.detail) } }
        p.checkpoint { (digest.checkpoint) }
    };
    page(&title, "", body)
}

pub fn digest_markdown(digest: &Digest) -> String {
    let alerts =
        digest.attention.alerts.iter().map(|alert| format!("- **{}:** {}", alert.label, plain(&in_words(alert))));
    let mut table = vec![table_row(headings(digest)), "|---|---|---|---|---|---|".to_owned()];
    table.extend(digest.lines.iter().map(|line| table_row(cells(line))));
    let mut blocks = vec![
        format!("# {}, {} to {}", plain(&digest.store), digest.from, digest.to),
        format!("## {}", digest.attention.headline),
        Vec::from_iter(alerts).join("\n"),
        digest.attention.watched.clone(),
        "## This period, and the one before".to_owned(),
        table.join("\n"),
        CAUTION.to_owned(),
    ];
    blocks.extend(digest.gate.iter().flat_map(|gate| [format!("## {}", plain(&gate.headline)), plain(&gate.detail)]));
    blocks.push(format!("Checkpoint: {}\n", plain(&digest.checkpoint)));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}
