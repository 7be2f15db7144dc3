//! What the report claims, and what it does not.

use std::collections::{BTreeMap, BTreeSet};

use backsight_record::words::{capitalised, count};
use backsight_view::{CardResult, Caveat, Protocol, ReportData, Studies, StudyResult};
use maud::{Markup, html};

use super::list;

const NOT_CLAIMED: [&str; 4] = [
    "Nothing here says that the system is profitable or safe.",
    "A pass is evidence about the cases and runs that were tested, and no guarantee beyond them.",
    "A result holds for its own class of evidence. A replay is not live use.",
    "An exploratory figure was not promised beforehand. It can meet a requirement, and promotes nothing.",
];

fn card(result: &CardResult) -> Markup {
    html! {
        div.box {
            b { "Transfer card " (result.card.id) }
            ol { li { (result.changed) } li { (result.measured) } li { (result.reach) } }
            @if !result.funnel.is_empty() {
                table {
                    thead { tr { th { "Stage" } @for side in result.card.sides() { th { (side) } } } }
                    tbody {
                        @for stage in &result.funnel {
                            tr {
                                td { (capitalised(stage.stage.name())) }
                                td { (stage.baseline.counts_and_rest()) }
                                td { (stage.candidate.counts_and_rest()) }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn progress(protocol: &Protocol) -> Markup {
    html! {
        p.note { (protocol.design) " " (capitalised(&protocol.progress)) ". " (protocol.spend) "." }
        p {
            @if let Some(figure) = &protocol.figure { (capitalised(&figure.briefly())) ". " }
            (protocol.headline)
        }
    }
}

fn study(study: &StudyResult) -> Markup {
    html! {
        div.box {
            @for (place, protocol) in study.protocols.iter().enumerate() {
                @let by = &protocol.authorship;
                @if place == 0 {
                    b { "Study " (study.id) ", registered " (by.at) }
                    blockquote { (protocol.study.hypothesis) }
                } @else {
                    b { "Amended " (by.at) " (" (protocol.changes.join("; ")) "): " (by.reason.as_deref().unwrap_or_default()) }
                }
                (progress(protocol))
            }
            p.note { "Studies tried on this system: " (count(study.tried)) "." }
        }
    }
}

pub(super) fn claimed(report: &ReportData) -> Markup {
    let Studies { headline, studies, ladders, cards } = &report.studies;
    let claims = report
        .sections
        .iter()
        .filter_map(|section| Some(format!("{}. {}", section.title, section.figures.first()?.claim.text)));
    html! {
        h2 { "Claims" }
        (list(None, claims))
        h3 { "Studies" }
        p { (headline) }
        @for result in studies { (study(result)) }
        @if !ladders.is_empty() {
            h3 { "Promotion" }
            ul {
                @for ladder in ladders {
                    li { (ladder.claim) ". " (ladder.text) " " (ladder.needs.as_deref().unwrap_or_default()) }
                }
            }
        }
        @if !cards.is_empty() { h3 { "Transfer cards" } }
        @for result in cards { (card(result)) }
    }
}

/// Each limit once, with what it is about.
fn limits(ReportData { readiness, sections, studies, .. }: &ReportData) -> BTreeMap<String, BTreeSet<String>> {
    let of_gate = readiness.requirements.iter().filter_map(|line| line.figure.as_ref());
    let of_views = sections.iter().filter_map(|section| section.figures.first());
    let protocols = studies.studies.iter().flat_map(|study| &study.protocols);
    let of_studies = protocols.filter_map(|protocol| protocol.figure.as_ref());

    let mut limits: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let mut add = |caveats: &[Caveat], about: String| {
        // `NOT_CLAIMED` says that one of everything.
        for caveat in caveats.iter().filter(|caveat| **caveat != Caveat::NoPromise) {
            limits.entry(caveat.to_string()).or_default().insert(about.clone());
        }
    };
    for figure in of_gate.chain(of_views).chain(of_studies) {
        add(&figure.claim.limits, format!("{} in {}", figure.display.label, figure.dataset));
    }
    for result in &studies.cards {
        add(&result.limits, format!("card {}", result.card.id));
    }
    limits
}

pub(super) fn not_claimed(report: &ReportData) -> Markup {
    html! {
        h2 { "What is not claimed" }
        ul {
            @for line in NOT_CLAIMED { li { (line) } }
            @for (limit, about) in limits(report) {
                li {
                    (limit)
                    @if about.len() <= 2 { " (" (Vec::from_iter(about).join("; ")) ")" }
                    "."
                }
            }
        }
    }
}
