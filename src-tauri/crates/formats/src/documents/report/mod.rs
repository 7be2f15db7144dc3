//! The release report: one HTML file that needs nothing else, runs nothing, and prints.

mod claims;
mod figures;
mod gate;

use backsight_record::METHOD_VERSION;
use backsight_record::words::visible;
use backsight_view::ReportData;
use maud::{DOCTYPE, Markup, PreEscaped, Render, html};

pub(super) use self::figures::{figure_cell, finding};

const STYLE: &str = include_str!("report.css");
const METHODS: [&str; 5] = [
    "Intervals are at 95%, and allow for rows that stand or fall together: a day's forecasts, or a case's runs. Below five such units there is none.",
    "A finding rests on the paired difference from a named baseline. Versions are compared case by case with an exact sign-flip test. “Not established” never means equal.",
    "A threshold is met by the cautious end of an interval, and failed when the other end is beyond it. In between it is unproven, which holds.",
    "A missing or unproven run is never a pass. Where a finding or a threshold is at stake, an unanswered forecast counts as wrong.",
    "A study of a fixed size is judged once, at that size. An open-ended one uses a confidence sequence, which holds however often it is read.",
];

/// Nothing for no items.
fn list(class: Option<&str>, items: impl IntoIterator<Item: Render>) -> Markup {
    let mut items = items.into_iter().peekable();
    html! {
        @if items.peek().is_some() {
            ul class=[class] { @for item in items { li { (item) } } }
        }
    }
}

fn body(report: &ReportData) -> Markup {
    let readiness = &report.readiness;
    html! {
        header {
            p.note { "Backsight release report" }
            h1 { (readiness.system) }
            p.note { "From " (report.store) ", as of " (report.at) "." }
        }
        (gate::failures(readiness))
        (gate::decision(report))
        (gate::requirements(readiness))
        h2 { "Figures and charts" }
        @if report.sections.is_empty() { p { "It has no rows to make any from." } }
        @for section in &report.sections { (figures::section(section)) }
        (claims::claimed(report))
        (claims::not_claimed(report))
        div.together {
            h2 { "Methods" }
            (list(None, METHODS))
            p.note { "Method version " (METHOD_VERSION) ", Backsight " (env!("CARGO_PKG_VERSION")) "." }
            h2 { "Checkpoint" }
            p.checkpoint { (readiness.checkpoint) }
            p.note {
                "It stands for the whole record that these figures came from. Keep it apart from the store: a store \
                 that was rebuilt would not match it."
            }
        }
    }
}

pub fn report_html(report: &ReportData) -> String {
    page(&format!("{}: release report", report.readiness.system), "", body(report))
}

/// `style` is added to that which every page has.
pub(super) fn page(title: &str, style: &'static str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                (PreEscaped(r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"#))
                style { (PreEscaped(STYLE)) (PreEscaped(style)) }
                title { (title) }
            }
            body { main { (body) } }
        }
    };
    // The template escapes markup, and passes on control characters, which can reorder or hide text.
    page.into_string()
        .replace("\r\n", "\n")
        .replace('\t', " ")
        .split('\n')
        .map(|line| format!("{}\n", visible(line)))
        .collect()
}
