//! What a reader must know before trusting a figure.

use std::collections::{BTreeSet, HashSet};

use backsight_record::words::{count, counted, listed, ratio, tally};
use backsight_record::{EvidenceClass, Exclusion, Gap, Measure, Name, Timing};
use backsight_tables::{Facts, Flag, Graded};

use super::Draft;

const MOST_NOTES: usize = 5;

/// "1 abstention was", "2 abstentions were"
fn with_verb(rows: u32, noun: &str) -> String {
    format!("{} {}", counted(rows, noun), if rows == 1 { "was" } else { "were" })
}

pub(super) fn of<R: Graded>(draft: &Draft<R>, evidence: EvidenceClass, timing: Timing) -> Vec<String> {
    let sample = draft.sample;
    let (noun, total, scored) = (sample.noun(), tally(sample.ids.len()), tally(draft.counted.len()));
    let excluded = |reason: Exclusion| draft.excluded.get(&reason).copied().unwrap_or(0);
    let scored_cohorts = || draft.cohorts.iter().filter(|cohort| cohort.counted > 0);
    let among_scored = |test: &dyn Fn(&Facts) -> bool| -> u32 {
        scored_cohorts().filter(|cohort| test(cohort.facts)).map(|cohort| cohort.counted).sum()
    };
    let mut limits = Vec::new();
    let mut limit = |rows: u32, text: &dyn Fn(u32) -> String| {
        if rows > 0 {
            limits.push(text(rows));
        }
    };

    limit(excluded(Exclusion::Missing), &|rows| {
        let lacking = match &draft.measure {
            Measure::Cost => "No cost was recorded".to_owned(),
            Measure::Latency => "No latency was recorded".to_owned(),
            Measure::Scored(_) => "There is no score".to_owned(),
            Measure::Abstained(_) => "Whether it answered was not recorded".to_owned(),
            Measure::Trials(needed) => format!("There are fewer than {needed} runs"),
            _ => "No answer was given".to_owned(),
        };
        format!("{lacking} for {} {noun}s", ratio(rows, total))
    });
    limit(excluded(Exclusion::BeforeCutoff), &|rows| {
        format!(
            "Left out, as the model may have recalled the outcome: {} from up to its knowledge cutoff",
            counted(rows, noun)
        )
    });
    limit(excluded(Exclusion::SettledEarly), &|rows| {
        format!("Left out until a question asked as lately settles no: {} that settled yes early", counted(rows, noun))
    });
    if !draft.excluded.is_empty() {
        let mut gaps = sample.gaps(&draft.measure);
        let abstentions = gaps.remove(&Gap::Abstained).unwrap_or(0);
        let others = listed(&gaps.iter().map(|(gap, &rows)| gap.counted(rows)).collect::<Vec<_>>()).unwrap_or_default();
        limit(gaps.values().sum(), &|_| format!("Without a result, which could hide wrong ones: {others}"));
        limit(abstentions, &|rows| {
            format!("{} not witnessed, and may have been made with hindsight", with_verb(rows, "abstention"))
        });
    }
    let waiting = draft.cohorts.iter().filter(|cohort| cohort.facts.flags.contains(&Flag::Split));
    limit(
        waiting
            .map(|cohort| cohort.inside.saturating_sub(cohort.counted))
            .sum::<u32>()
            .min(excluded(Exclusion::Unresolved)),
        &|rows| format!("Unresolved until a person confirms a jump that looks like a split: {}", counted(rows, noun)),
    );
    limit(excluded(Exclusion::Late), &|rows| format!("{} came after the question had closed", counted(rows, noun)));
    let after_outcome =
        || tally(sample.rows().filter(|row| row.facts().retracted && row.is_unanswered(&draft.measure)).count());
    limit(excluded(Exclusion::Retracted), &|rows| match after_outcome() {
        0 => format!("{} retracted", counted(rows, noun)),
        after => format!("{} retracted, {} after the outcome was known", counted(rows, noun), count(after)),
    });
    limit(draft.cohorts.iter().filter(|cohort| cohort.facts.altered).map(|cohort| cohort.inside).sum(), &|rows| {
        format!("{} changed after the outcome was known", counted(rows, noun))
    });
    limit(sample.table.skipped.get(sample.id.dataset.as_str()).copied().unwrap_or(0), &|rows| {
        format!("Imports into this dataset skipped {}", counted(rows, "bad row"))
    });
    limit(sample.table.withheld, &|batches| {
        format!(
            "{} withheld, as filed under the wrong client",
            if batches == 1 { "1 batch was".to_owned() } else { format!("{} batches were", count(batches)) }
        )
    });
    limit(sample.undated, &|rows| format!("The dates leave out {} with no date", counted(rows, noun)));
    let flags = if among_scored(&|facts| !facts.flags.is_empty()) > 0 { Flag::ALL } else { &[] };
    for &flag in flags {
        limit(among_scored(&|facts| facts.flags.contains(&flag)), &|rows| {
            format!("Flagged in {} scored {noun}s: {flag}", ratio(rows, scored))
        });
    }
    limit(excluded(Exclusion::Unpaired), &|rows| {
        format!("{} had no pair, which can flatter either side", counted(rows, &format!("scored {noun}")))
    });
    limit(excluded(Exclusion::Overlapping), &|rows| {
        let why = if R::OF_TRIALS {
            "that repeat a case on a later day"
        } else {
            "made before the previous day's had settled"
        };
        format!("The sequence leaves out {} {why}", counted(rows, noun))
    });
    if !draft.is_of_trials() {
        let days = || scored_cohorts().filter_map(|cohort| cohort.facts.day).collect::<HashSet<_>>().len();
        let units = &draft.dependence.units;
        if draft.dependence.noun == R::ITEM
            && units.crossing().is_none()
            && (1..units.count().div_ceil(2)).contains(&days())
        {
            limit(1, &|_| {
                "With no due time, horizon or cluster, questions asked on one day are taken as independent".to_owned()
            });
        }
        if timing == Timing::Untimed {
            limit(among_scored(&|facts| facts.timing == Timing::Untimed), &|rows| match rows == scored {
                true => "No times put the forecasts before their outcomes, so hindsight is not ruled out".to_owned(),
                false => format!(
                    "No times put {} forecasts before their outcomes, so hindsight is not ruled out",
                    ratio(rows, scored)
                ),
            });
        }
    }
    let notes: BTreeSet<&Name> =
        draft.cohorts.iter().filter(|cohort| cohort.inside > 0).flat_map(|cohort| &cohort.facts.notes).collect();
    limits.extend(notes.iter().take(MOST_NOTES).map(|note| note.to_string()));
    limits.extend(
        (notes.len() > MOST_NOTES).then(|| format!("And {}", counted(tally(notes.len() - MOST_NOTES), "more note"))),
    );
    limits.extend(draft.dependence.shortfall().map(|(why, _)| why));
    match evidence {
        EvidenceClass::Replay if !R::OF_TRIALS && draft.counted.iter().any(|row| row.lacks_cutoff()) => {
            limits.push("No knowledge cutoff is stated, so the model may have recalled the outcomes".to_owned());
        }
        EvidenceClass::Unstated => limits.push("No evidence class was declared".to_owned()),
        EvidenceClass::Synthetic => limits.push("Synthetic data says nothing about a real system".to_owned()),
        _ => {}
    }
    limits
}
