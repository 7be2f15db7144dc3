//! A view's figures and charts.

use backsight_record::words::count;
use backsight_view::{Figure, Finding, Section, exclusions};
use maud::{Markup, PreEscaped, html};

pub(crate) fn figure_cell(figure: Option<&Figure>) -> Markup {
    html! {
        td.figure {
            @if let Some(figure) = figure {
                b { (figure.briefly()) }
                @if let Some(left_out) = exclusions(&figure.excluded) {
                    small { "Of " (count(figure.total)) ": " (left_out) }
                }
                small { (figure.class_and_standing()) }
            }
        }
    }
}

pub(crate) fn finding(Figure { why, claim, .. }: &Figure) -> Markup {
    html! {
        @if let Some(why) = why {
            (why)
        } @else if claim.finding != Finding::Descriptive {
            (claim.finding.label())
            @if let Some(baseline) = &claim.baseline { " against " (baseline.name) " (" (baseline.text) ")" }
        }
    }
}

pub(super) fn section(Section { title, headline, figures, report_charts }: &Section) -> Markup {
    let has_findings =
        figures.iter().any(|figure| figure.claim.finding != Finding::Descriptive || figure.why.is_some());
    html! {
        h3 { (title) }
        p { (headline) }
        table.figures {
            thead { tr { th { "Metric" } th { "Figure" } th { @if has_findings { "Finding" } } } }
            tbody {
                @for figure in figures {
                    tr {
                        td { b { (figure.display.label) } small { (figure.display.meaning) } }
                        (figure_cell(Some(figure)))
                        td { (finding(figure)) }
                    }
                }
            }
        }
        @for chart in report_charts {
            figure {
                figcaption { (chart.title) }
                // The charts' own markup, whose text they have escaped.
                div role="img" aria-label=(chart.alt) { (PreEscaped(&chart.svg)) }
                p.note { (chart.note) }
            }
        }
    }
}
