//! Which caveats a figure carries, in the order that they are shown.

use std::collections::{BTreeSet, HashSet};

use backsight_record::words::to_u32;
use backsight_record::{EvidenceClass, Gap, Name, Timing};
use backsight_tables::{Flag, Graded};
use backsight_view::{Caveat, Exclusion, Rows};

use super::Draft;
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

fn excluded<R>(draft: &Draft<R>, reason: Exclusion) -> u32 {
    draft.excluded.get(&reason).copied().unwrap_or(0)
}

fn sum_over<R>(draft: &Draft<R>, test: impl Fn(&Cohort) -> bool, rows: impl Fn(&Cohort) -> u32) -> u32 {
    draft.cohorts.iter().filter(|cohort| test(cohort)).map(rows).sum()
}

fn add_left_out<R: Graded>(caveats: &mut Caveats, draft: &Draft<R>) {
    let sample = draft.sample;
    let total = to_u32(sample.ids.len());
    caveats.about(excluded(draft, Exclusion::Missing), |rows| Caveat::Missing {
        rows,
        total,
        measure: draft.measure.clone(),
    });
    caveats.about(excluded(draft, Exclusion::BeforeCutoff), Caveat::BeforeCutoff);
    caveats.about(excluded(draft, Exclusion::SettledEarly), Caveat::SettledEarly);
    if !draft.excluded.is_empty() {
        let mut gaps = sample.gaps(&draft.measure);
        let abstentions = gaps.remove(&Gap::Abstained).unwrap_or(0);
        if !gaps.is_empty() {
            caveats.list.push(Caveat::Gaps(gaps));
        }
        caveats.counting(abstentions, Caveat::UnwitnessedAbstentions);
    }
    let waiting = sum_over(
        draft,
        |cohort| cohort.facts.flags.contains(&Flag::Split),
        |cohort| cohort.inside.saturating_sub(cohort.counted),
    );
    caveats.about(waiting.min(excluded(draft, Exclusion::Unresolved)), Caveat::AwaitingSplit);
    caveats.about(excluded(draft, Exclusion::Late), Caveat::Late);
    caveats.about(excluded(draft, Exclusion::Retracted), |rows| {
        let after_outcome = sample.rows().filter(|row| row.facts().retracted && row.is_unanswered(&draft.measure));
        Caveat::Retracted { rows, after_outcome: to_u32(after_outcome.count()) }
    });
}

fn add_timing<R: Graded>(caveats: &mut Caveats, draft: &Draft<R>, timing: Timing) {
    let units = &draft.dependence.units;
    if draft.dependence.noun == R::ITEM && units.crossing().is_none() {
        let scored = draft.cohorts.iter().filter(|cohort| cohort.counted > 0);
        let days = scored.filter_map(|cohort| cohort.facts.day).collect::<HashSet<_>>().len();
        if (1..units.count().div_ceil(2)).contains(&days) {
            caveats.list.push(Caveat::TakenAsIndependent);
        }
    }
    if timing == Timing::Untimed {
        let untimed = sum_over(draft, |cohort| cohort.facts.timing == Timing::Untimed, |cohort| cohort.counted);
        caveats.counting(untimed, |rows| Caveat::Untimed { rows, scored: to_u32(draft.counted.len()) });
    }
}

pub(super) fn of<R: Graded>(draft: &Draft<R>, evidence: EvidenceClass, timing: Timing) -> Vec<Caveat> {
    let sample = draft.sample;
    let mut caveats = Caveats { list: Vec::new(), noun: sample.noun() };
    add_left_out(&mut caveats, draft);
    caveats.about(sum_over(draft, |cohort| cohort.facts.altered, |cohort| cohort.inside), Caveat::Altered);
    caveats.counting(sample.table.skipped.get(sample.id.dataset.as_str()).copied().unwrap_or(0), Caveat::SkippedRows);
    caveats.counting(sample.table.withheld, Caveat::WithheldBatches);
    caveats.about(sample.undated, Caveat::Undated);
    if draft.cohorts.iter().any(|cohort| !cohort.facts.flags.is_empty()) {
        for flag in Flag::ALL {
            let flagged = sum_over(draft, |cohort| cohort.facts.flags.contains(flag), |cohort| cohort.counted);
            caveats.about(flagged, |rows| Caveat::Flagged {
                rows,
                scored: to_u32(draft.counted.len()),
                flag: flag.name(),
            });
        }
    }
    caveats.about(excluded(draft, Exclusion::Unpaired), Caveat::Unpaired);
    let overlapping = if R::OF_TRIALS { Caveat::RepeatedCases } else { Caveat::OverlappingCalls };
    caveats.about(excluded(draft, Exclusion::Overlapping), overlapping);
    if !draft.is_of_trials() {
        add_timing(&mut caveats, draft, timing);
    }
    let mut notes: BTreeSet<&Name> = BTreeSet::new();
    notes.extend(draft.cohorts.iter().filter(|cohort| cohort.inside > 0).flat_map(|cohort| &cohort.facts.notes));
    caveats.list.extend(notes.iter().take(MOST_NOTES).map(|&note| Caveat::Note(note.clone())));
    caveats.counting(to_u32(notes.len().saturating_sub(MOST_NOTES)), Caveat::MoreNotes);
    caveats.list.extend(draft.dependence.shortfall().map(|(why, _)| why));
    match evidence {
        EvidenceClass::Replay if !R::OF_TRIALS && draft.counted.iter().any(|row| row.lacks_cutoff()) => {
            caveats.list.push(Caveat::NoKnowledgeCutoff)
        }
        EvidenceClass::Unstated => caveats.list.push(Caveat::NoEvidenceClass),
        EvidenceClass::Synthetic => caveats.list.push(Caveat::Synthetic),
        _ => {}
    }
    caveats.list
}
