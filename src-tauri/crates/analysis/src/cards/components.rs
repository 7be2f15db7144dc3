//! The two sides' components, compared as their own rows record them.

use std::collections::BTreeSet;

use backsight_record::words::{capitalised, clipped, listed};
use backsight_record::{BLANK, Boundary, Card, Result, RunStatus};
use backsight_tables::Graded;
use backsight_view::{Attribution, Caveat, ComponentPair, Filter, Measure};

use super::SEED;
use crate::Analysis;
use crate::figures::Sample;
use crate::metric_refs::Measurable;

const VERSION: &str = "version.";
const SEPARATOR: &str = " | ";

/// The values that a dimension has among the rows that are really there. The blank is one only beside others.
pub(super) fn values<R: Graded>(cell: &Sample<R>, dimension: &str) -> Result<BTreeSet<String>> {
    let is_there = |row: &R| !row.facts().retracted && row.status(&Measure::Passed) != Some(RunStatus::Missing);
    let found: BTreeSet<String> =
        cell.split(&[dimension])?.into_iter().filter(|part| part.rows().any(is_there)).map(|part| part.label).collect();
    Ok(if found.iter().all(|value| value == BLANK) { BTreeSet::new() } else { found })
}

/// What a boundary's component may be called in a run's versions, or as a column.
fn names(boundary: Boundary) -> Vec<&'static str> {
    match boundary {
        Boundary::ActionSchema => vec!["action_schema", "tools"],
        other => vec![other.name()],
    }
}

impl Analysis {
    pub(super) fn components<R: Measurable>(&self, card: &Card, filter: &Filter) -> Result<Vec<ComponentPair>> {
        let Some(cells) = self.cells::<R>(card, filter)? else { return Ok(Vec::new()) };
        let columns = |boundary: &Boundary| {
            names(*boundary).into_iter().flat_map(|name| [format!("{VERSION}{name}"), name.to_owned()]).collect()
        };
        let mut wanted: Vec<(String, Vec<String>)> =
            Boundary::ALL.iter().map(|boundary| (boundary.to_string(), columns(boundary))).collect();
        let is_named =
            |name: &str| wanted.iter().flat_map(|(_, columns)| columns).any(|column| column.eq_ignore_ascii_case(name));
        let others: Vec<&str> = R::table(self)
            .frame
            .dimension_names()
            .filter(|name| (name.starts_with(VERSION) || [SEED, "configuration"].contains(name)) && !is_named(name))
            .collect();
        wanted.extend(
            others.into_iter().map(|name| (name.trim_start_matches(VERSION).to_owned(), vec![name.to_owned()])),
        );
        let mut pairs = Vec::new();
        for (place, (name, columns)) in wanted.into_iter().enumerate() {
            let mut sides = [Vec::new(), Vec::new()];
            let mut differs = false;
            for column in &columns {
                let [theirs, ours] = [values(&cells[0], column)?, values(&cells[1], column)?];
                differs |= theirs != ours;
                sides[0].extend(theirs);
                sides[1].extend(ours);
            }
            let [baseline, candidate] =
                sides.map(|side| (!side.is_empty()).then(|| clipped(&side.join(SEPARATOR), 200)));
            if place < Boundary::ALL.len() || baseline.is_some() || candidate.is_some() {
                pairs.push(ComponentPair {
                    declared: Boundary::ALL.get(place) == Some(&card.boundary),
                    name,
                    baseline,
                    candidate,
                    differs,
                });
            }
        }
        Ok(pairs)
    }
}

/// The attribution, and the first of the three lines.
pub(super) fn attribute(card: &Card, pairs: &[ComponentPair], limits: &mut Vec<Caveat>) -> (Attribution, String) {
    let spoken = |pair: &ComponentPair| pair.name.replace('_', " ");
    let is_unrecorded = |pair: &&ComponentPair| !pair.declared && pair.baseline.is_none() && pair.candidate.is_none();
    let unrecorded: Vec<String> = pairs.iter().filter(is_unrecorded).map(spoken).collect();
    if !unrecorded.is_empty() {
        limits.push(Caveat::UnrecordedComponents(unrecorded));
    }
    let Some(declared) = pairs.iter().find(|pair| pair.declared) else {
        return (
            Attribution::Unverified,
            format!(
                "{} and {} do not both have rows in {}, so no change is shown.",
                card.baseline, card.candidate, card.dataset
            ),
        );
    };
    let name = spoken(declared);
    let change = card.change.trim().trim_end_matches('.');
    let differing: Vec<String> = pairs.iter().filter(|pair| !pair.declared && pair.differs).map(spoken).collect();
    match (listed(&differing), declared.baseline.as_ref().zip(declared.candidate.as_ref())) {
        (Some(others), _) => (
            Attribution::SystemComparison,
            format!(
                "The card declares a change of {name}, but the sides {}differ in {others}. This is a system comparison, which attributes nothing.",
                if declared.differs { "also " } else { "" }
            ),
        ),
        (None, Some((from, to)))
            if !from.split(SEPARATOR).any(|value| to.split(SEPARATOR).any(|other| other == value)) =>
        {
            (Attribution::Isolated, format!("{} alone changed, from {from} to {to}: “{change}”.", capitalised(&name)))
        }
        (None, Some(_)) => (
            Attribution::Unverified,
            format!("The card declares a change of {name}, but both sides ran with the same one."),
        ),
        (None, None) => (
            Attribution::Unverified,
            format!("The card declares a change of {name}, but the rows do not record it for both sides."),
        ),
    }
}
