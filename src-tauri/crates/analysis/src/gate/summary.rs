//! The recommendation in words, and what would change it.

use backsight_record::words::{count, counted, to_u32};
use backsight_record::{Fulfilment, Maturity};
use backsight_view::{RequirementResult, WayOut};

use super::is_bar;

/// A comparison rests on the baseline's rows too, so it is named where it alone is the weakest.
fn weakest_evidence(lines: &[RequirementResult], baseline: Option<&str>) -> Option<String> {
    let blocking = lines.iter().filter(|line| line.maturity == Maturity::Gate);
    let classes = blocking.filter_map(|line| Some((line.figure.as_ref()?.evidence_class, line.kind.compares())));
    let (class, compares) = classes.min()?;
    Some(match baseline {
        Some(baseline) if compares => {
            format!("The weakest evidence behind this is {class}, in the comparison with {baseline}. ")
        }
        _ => format!("The weakest evidence behind this is {class}. "),
    })
}

/// The recommendation in a sentence, and its reasons in another.
pub(super) fn summary(system: &str, baseline: Option<&str>, lines: &[RequirementResult]) -> (String, String) {
    let blocking =
        |state: Fulfilment| lines.iter().filter(|line| line.blocks() && line.state == state).collect::<Vec<_>>();
    let (failed, unproven) = (blocking(Fulfilment::Failed), blocking(Fulfilment::Unproven));
    let gates = to_u32(lines.iter().filter(|line| line.maturity == Maturity::Gate).count());
    let noun = if gates < to_u32(lines.len()) { "blocking requirement" } else { "requirement" };
    let share = |lines: &[&RequirementResult]| format!("{} of {}", count(to_u32(lines.len())), counted(gates, noun));
    let more =
        if unproven.is_empty() { String::new() } else { format!(", and {} unproven", count(to_u32(unproven.len()))) };
    match (failed.first(), unproven.first()) {
        (Some(first), _) => {
            let regression = failed[1..].iter().find(|line| line.kind.compares());
            let reasons: Vec<&str> = regression.into_iter().chain([first]).map(|line| line.reason.as_str()).collect();
            (format!("Hold {system}: {} failed{more}.", share(&failed)), reasons.join(" "))
        }
        (None, Some(first)) => (
            format!("Hold {system} for lack of evidence: {} unproven.", share(&unproven)),
            format!("Nothing has failed. {}", first.reason),
        ),
        (None, None) => {
            let weakest = weakest_evidence(lines, baseline).unwrap_or_default();
            let detail =
                format!("{weakest}It covers what was tested, and does not show that anything is profitable or safe.");
            (format!("Ship {system}: {} of {} met.", count(gates), counted(gates, noun)), detail)
        }
    }
}

pub(super) fn would_change(lines: &[RequirementResult], is_default: bool) -> Vec<String> {
    let mut remedies: Vec<String> = Vec::new();
    for remedy in lines.iter().filter(|line| line.blocks()).filter_map(|line| line.remedy.as_ref()) {
        if !remedies.contains(remedy) {
            remedies.push(remedy.clone());
        }
    }
    let is_unmet_bar =
        |line: &RequirementResult| line.blocks() && is_bar(line) && line.way_out == Some(WayOut::WritePolicy);
    if is_default && lines.iter().any(is_unmet_bar) {
        remedies.push("Or say what is good enough: no policy has, so the strict default applies.".to_owned());
    }
    if remedies.is_empty() {
        remedies.push(
            "It would be held if a result went missing, or new rows left any requirement failed or unproven."
                .to_owned(),
        );
        let watched = lines.iter().filter(|line| line.state != Fulfilment::Met);
        remedies.extend(
            watched.map(|line| format!("“{}” is {}, and would hold it if it were a gate.", line.name, line.state)),
        );
    }
    remedies
}
