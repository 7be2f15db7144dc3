//! Which caveats a figure carries, in the order that they are shown.

use std::collections::{BTreeSet, HashSet};

use backsight_record::words::to_u32;
use backsight_record::{EvidenceClass, Gap, Name, Timing};
use backsight_tables::{Flag, Graded};
use backsight_view::{Caveat, Exclusion, Rows};

use super::GradedSample;
use super::cohorts::Cohort;

const MOST_NOTES: usize = 5;

struct Caveats {
    list: Vec<Caveat>,
    noun: &'static str,
}

impl Caveats {
    /// Adds one that is about some number of things, unless there are none.
    fn counting(&mut self, count: u32, caveat: impl FnOnce(u32) -> Caveat) {
        if count > 0 {
            self.list.push(caveat(count));
        }
    }

    fn about(&mut self, rows: u32, caveat: impl FnOnce(Rows) -> Caveat) {
        let noun = self.noun;
        self.counting(rows, |rows| caveat(Rows::new(rows, noun)));
    }
}

fn excluded<R>(graded_sample: &GradedSample<R>, reason: Exclusion) -> u32 {
    graded_sample.excluded.get(&reason).copied().unwrap_or(0)
}

fn sum_over<R>(graded_sample: &GradedSample<R>, test: impl Fn(&Cohort) -> bool, rows: impl Fn(&Cohort) -> u32) -> u32 {
    graded_sample.cohorts.iter().filter(|cohort| test(cohort)).map(rows).sum()
}

fn add_left_out<R: Graded>(caveats: &mut Caveats, graded_sample: &GradedSample<R>) {
    let sample = graded_sample.sample;
    let total = to_u32(sample.ids.len());
    caveats.about(excluded(graded_sample, Exclusion::Missing), |rows| Caveat::Missing {
        rows,
        total,
        measure: graded_sample.measure.clone(),
    });
    caveats.about(excluded(graded_sample, Exclusion::BeforeCutoff), Caveat::BeforeCutoff);
    caveats.about(excluded(graded_sample, Exclusion::SettledEarly), Caveat::SettledEarly);
    if !graded_sample.excluded.is_empty() {
        let mut gaps = sample.gaps(&graded_sample.measure);
        let abstentions = gaps.remove(&Gap::Abstained).unwrap_or(0);
        if !gaps.is_empty() {
            caveats.list.push(Caveat::Gaps(gaps));
        }
        caveats.counting(abstentions, Caveat::UnwitnessedAbstentions);
    }
    let waiting = sum_over(
        graded_sample,
        |cohort| cohort.facts.flags.contains(&Flag::Split),
        |cohort| cohort.inside.saturating_sub(cohort.counted),
    );
    caveats.about(waiting.min(excluded(graded_sample, Exclusion::Unresolved)), Caveat::AwaitingSplit);
    caveats.about(excluded(graded_sample, Exclusion::Late), Caveat::Late);
    caveats.about(excluded(graded_sample, Exclusion::Retracted), |rows| {
        let after_outcome =
            sample.rows().filter(|row| row.facts().retracted && row.is_unanswered(&graded_sample.measure));
        Caveat::Retracted { rows, after_outcome: to_u32(after_outcome.count()) }
    });
}

fn add_timing<R: Graded>(caveats: &mut Caveats, graded_sample: &GradedSample<R>, timing: Timing) {
    let units = &graded_sample.dependence.units;
    if graded_sample.dependence.noun == R::ITEM && units.crossing().is_none() {
        let scored = graded_sample.cohorts.iter().filter(|cohort| cohort.counted > 0);
        let days = scored.filter_map(|cohort| cohort.facts.day).collect::<HashSet<_>>().len();
        if (1..units.count().div_ceil(2)).contains(&days) {
            caveats.list.push(Caveat::TakenAsIndependent);
        }
    }
    if timing == Timing::Untimed {
        let untimed = sum_over(graded_sample, |cohort| cohort.facts.timing == Timing::Untimed, |cohort| cohort.counted);
        caveats.counting(untimed, |rows| Caveat::Untimed { rows, scored: to_u32(graded_sample.counted.len()) });
    }
}

pub(super) fn of<R: Graded>(graded_sample: &GradedSample<R>, evidence: EvidenceClass, timing: Timing) -> Vec<Caveat> {
    let sample = graded_sample.sample;
    let mut caveats = Caveats { list: Vec::new(), noun: sample.noun() };
    add_left_out(&mut caveats, graded_sample);
    caveats.about(sum_over(graded_sample, |cohort| cohort.facts.altered, |cohort| cohort.inside), Caveat::Altered);
    caveats.counting(sample.table.skipped.get(sample.id.dataset.as_str()).copied().unwrap_or(0), Caveat::SkippedRows);
    caveats.counting(sample.table.withheld, Caveat::WithheldBatches);
    caveats.about(sample.undated, Caveat::Undated);
    if graded_sample.cohorts.iter().any(|cohort| !cohort.facts.flags.is_empty()) {
        for flag in Flag::ALL {
            let flagged = sum_over(graded_sample, |cohort| cohort.facts.flags.contains(flag), |cohort| cohort.counted);
            caveats.about(flagged, |rows| Caveat::Flagged {
                rows,
                scored: to_u32(graded_sample.counted.len()),
                flag: flag.name(),
            });
        }
    }
    caveats.about(excluded(graded_sample, Exclusion::Unpaired), Caveat::Unpaired);
    let overlapping = if R::OF_TRIALS { Caveat::RepeatedCases } else { Caveat::OverlappingCalls };
    caveats.about(excluded(graded_sample, Exclusion::Overlapping), overlapping);
    if !graded_sample.is_of_trials() {
        add_timing(&mut caveats, graded_sample, timing);
    }
    let inside = graded_sample.cohorts.iter().filter(|cohort| cohort.inside > 0);
    let notes: BTreeSet<&Name> = inside.flat_map(|cohort| &cohort.facts.notes).collect();
    caveats.list.extend(notes.iter().take(MOST_NOTES).map(|&note| Caveat::Note(note.clone())));
    caveats.counting(to_u32(notes.len().saturating_sub(MOST_NOTES)), Caveat::MoreNotes);
    caveats.list.extend(graded_sample.dependence.shortfall().map(|(why, _)| why));
    match evidence {
        EvidenceClass::Replay if !R::OF_TRIALS && graded_sample.counted.iter().any(|row| row.lacks_cutoff()) => {
            caveats.list.push(Caveat::NoKnowledgeCutoff)
        }
        EvidenceClass::Unstated => caveats.list.push(Caveat::NoEvidenceClass),
        EvidenceClass::Synthetic => caveats.list.push(Caveat::Synthetic),
        _ => {}
    }
    caveats.list
}
