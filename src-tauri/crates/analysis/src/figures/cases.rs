//! A case stands as its worst run does.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use backsight_record::RunStatus;
use backsight_tables::{Grade, Graded, RowId};
use backsight_view::{Exclusion, Measure, Narrowing, Part};

use super::Sample;

/// One case's runs, within a sample.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct CaseRuns {
    pub passes: u32,
    /// Those in the denominator.
    pub runs: u32,
    /// Of those, the ones that show what the system does.
    pub known: u32,
}

impl CaseRuns {
    /// For the measures that are about a whole case.
    pub(super) fn grade(self, measure: &Measure) -> Option<Grade> {
        Some(match measure {
            Measure::Agreed if self.known < 2 => Grade::Out(Exclusion::NotApplicable),
            Measure::Agreed => Grade::of(self.passes == 0 || self.passes == self.known),
            Measure::Trials(_) if self.runs == 0 => Grade::Out(Exclusion::NotApplicable),
            // One that has already failed cannot pass them all, however few runs it has.
            Measure::Trials(needed) if self.runs < *needed && self.passes == self.runs => {
                Grade::Out(Exclusion::Missing)
            }
            Measure::Trials(_) => Grade::Hit,
            _ => return None,
        })
    }
}

pub(super) type RunsByCase = Arc<HashMap<RowId, CaseRuns>>;

impl<'a, R: Graded> Sample<'a, R> {
    /// The rows of each case, by its number.
    pub fn by_case(&self) -> BTreeMap<u32, Vec<&'a R>> {
        let mut cases: BTreeMap<u32, Vec<&R>> = BTreeMap::new();
        for row in self.rows() {
            cases.entry(row.facts().item).or_default().push(row);
        }
        cases
    }

    pub fn count_runs(&self, rows: &[&R], measure: &Measure) -> CaseRuns {
        let mut counts = CaseRuns::default();
        for row in rows {
            let grade = self.grade(row, measure);
            if grade.is_in(Part::Counted) {
                counts.runs += 1;
                counts.passes += u32::from(grade == Grade::Hit);
                counts.known += u32::from(!self.status(row, measure).is_some_and(RunStatus::is_unknown));
            }
        }
        counts
    }

    /// Of equals, the first.
    pub fn worst(&self, rows: &[&'a R]) -> Option<&'a R> {
        rows.iter().rev().copied().max_by_key(|row| (self.status(row, &Measure::Passed), row.is_serious()))
    }

    /// Each case's worst run.
    pub fn cases(&self) -> Self {
        let stand = |rows: Vec<&'a R>| Some((self.worst(&rows)?.facts().id, self.count_runs(&rows, &Measure::Passed)));
        let runs_by_case: HashMap<RowId, CaseRuns> = self.by_case().into_values().filter_map(stand).collect();
        let cases = self.narrowed_to(Narrowing::Cases, runs_by_case.keys().copied().collect());
        Self { runs_by_case: Arc::new(runs_by_case), ..cases }
    }

    /// What a row of this sample is called.
    pub fn noun(&self) -> &'static str {
        if self.narrowing == Some(Narrowing::Cases) { R::ITEM } else { R::NOUN }
    }
}
