//! What the gate found, and what a person decided.

use backsight_record::words::capitalised;
use backsight_record::{Choice, Maturity, Metric, RuleKind};
use backsight_view::{Figure, Readiness, ReportData, RequirementResult, ShownResult};
use maud::{Markup, html};

use super::figures::figure_cell;
use super::list;

pub(super) fn failures(readiness: &Readiness) -> Markup {
    html! {
        h2 { "Open failures" }
        @if readiness.failures.is_empty() { p { "No failure that was filed in its datasets is open." } }
        @for result in &readiness.failures {
            div.box.failed[result.failure.serious] {
                b {
                    (capitalised(result.state.name()))
                    @if result.failure.serious { ", serious" }
                    ": " (result.failure.id)
                }
                blockquote { (result.failure.words) }
                p.note {
                    @if let Some(behaviour) = &result.behaviour { "The behaviour broken: " (behaviour) ". " }
                    (result.text)
                }
            }
        }
    }
}

pub(super) fn decision(ReportData { readiness, decision, decision_note, .. }: &ReportData) -> Markup {
    let look = match readiness.recommendation {
        Choice::Ship => "met",
        Choice::Hold if readiness.lacks_evidence => "unproven",
        Choice::Hold => "failed",
    };
    html! {
        h2 { "Decision" }
        @if let Some(decision) = decision {
            div.box.against[decision.against_gate] {
                p.lead {
                    @if decision.choice == Choice::Ship { "Shipped" } @else { "Held" }
                    @if decision.against_gate { " against the gate" }
                }
                blockquote { (decision.authorship.reason.as_deref().unwrap_or_default()) }
                p.note {
                    "By " (decision.authorship.author) ", " (decision.authorship.at) ". Decision " (decision.id)
                    ". The gate then said: " (decision.headline)
                }
                @if let Some(note) = decision_note { p.note { (note) } }
            }
        } @else {
            p { "Nobody has recorded a decision on this version." }
        }
        div.box.(look) {
            p.note { "The gate's recommendation" }
            p.lead { (readiness.headline) }
            p { (readiness.detail) }
            (list(None, readiness.results.iter().map(ShownResult::briefly)))
        }
    }
}

/// Such a requirement asks nothing of what was measured on the rows, so that value is not shown beside it.
fn is_about_the_rows(kind: RuleKind, figure: &Figure) -> bool {
    matches!(kind, RuleKind::Evidence | RuleKind::Timing | RuleKind::Size)
        || (kind == RuleKind::Complete && figure.metric != Metric::Completeness)
}

fn requirement(line: &RequirementResult) -> Markup {
    html! {
        tr {
            td.state.(line.state) {
                span { (capitalised(line.state.name())) }
                @if line.maturity != Maturity::Gate { small { (line.maturity) ", does not block" } }
            }
            td {
                b { (line.name) }
                @if let Some(dataset) = &line.dataset { span.note { " in " (dataset) } }
                p { (line.reason) }
                (list(Some("note"), line.diagnostics.iter().map(Figure::with_label)))
            }
            @match &line.figure {
                Some(figure) if is_about_the_rows(line.kind, figure) => td.figure { small { (figure.class_and_standing()) } },
                figure => (figure_cell(figure.as_ref())),
            }
        }
    }
}

pub(super) fn requirements(readiness: &Readiness) -> Markup {
    html! {
        h2 { "Requirements" }
        p.note {
            @if readiness.is_default { "Under the default policy." } @else { "Under the policy " (readiness.policy.id) "." }
            @if let Some(baseline) = &readiness.baseline { " Held against " (baseline) "." }
        }
        table.requirements {
            thead { tr { th { "State" } th { "Requirement" } th { "Figure" } } }
            tbody { @for line in &readiness.requirements { (requirement(line)) } }
        }
        h3 { "What would change it" }
        (list(None, &readiness.would_change))
        (list(Some("note"), &readiness.notes))
    }
}
