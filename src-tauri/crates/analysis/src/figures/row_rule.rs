//! Leaving rows out because of other rows: for want of a pair, or because their horizons overlap.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use backsight_record::{Gap, Instant, Result, RunStatus};
use backsight_tables::{Grade, Graded, RowId};
use backsight_view::{Exclusion, Measure, Part, RowRule};
use chrono::NaiveDate;

use super::Sample;

const MOST_FAILED_TRIALS: usize = 50;

#[derive(Debug, Clone, Default)]
pub(crate) struct ExcludedRows {
    pub rules: Vec<RowRule>,
    pub out: HashMap<RowId, Exclusion>,
    /// The other system's row that each is held against.
    pub partners: HashMap<RowId, RowId>,
    /// The other system's rows that stand in, as missing, for what this one never ran.
    pub borrowed: HashSet<RowId>,
    /// Its own rows that count as missing, for lacking a verdict where the other system failed.
    pub escaped: HashSet<RowId>,
    /// The days that both systems cover, where one goes beyond them.
    pub common_period: Option<(NaiveDate, NaiveDate)>,
    /// Rows are read as the gate reads them.
    pub is_confirmed: bool,
    /// Those that count against it, if they are not the ones that do in every view.
    pub gaps: Option<Vec<Gap>>,
    /// When a study reached its size, after which no run of its baseline counts.
    pub cutoff: Option<Instant>,
}

impl ExcludedRows {
    /// How many results the other system has, and this one lacks.
    pub fn owed(&self) -> usize {
        self.borrowed.len() + self.escaped.len()
    }

    /// A row that is already out keeps its first reason.
    pub fn leave_out<'r, R: Graded + 'r>(&mut self, rows: impl Iterator<Item = &'r R>, reason: Exclusion) {
        for row in rows {
            self.out.entry(row.facts().id).or_insert(reason);
        }
    }
}

impl<'a, R: Graded> Sample<'a, R> {
    fn read<'r>(&self, row: &'r R) -> &'r R {
        if self.excluded_rows.is_confirmed { row.confirmed() } else { row }
    }

    /// Its gap, if that counts against the system here.
    fn counted_gap(&self, row: &R, measure: &Measure) -> Option<Gap> {
        let counted = self.excluded_rows.gaps.as_deref().unwrap_or(&Gap::IN_EVERY_VIEW);
        self.read(row).gap(measure).filter(|gap| counted.contains(gap) && !row.is_accepted())
    }

    fn has_escaped(&self, row: &R, measure: &Measure) -> bool {
        matches!(measure, Measure::Passed | Measure::Evidenced(_))
            && self.excluded_rows.escaped.contains(&row.facts().id)
    }

    /// How many of its rows have each gap, whether or not that counts here.
    pub fn gaps(&self, measure: &Measure) -> BTreeMap<Gap, u32> {
        let mut counts = BTreeMap::new();
        for gap in self.rows().filter_map(|row| self.read(row).gap(measure)) {
            *counts.entry(gap).or_default() += 1;
        }
        counts
    }

    /// Where a row counts in this sample.
    pub fn grade(&self, row: &R, measure: &Measure) -> Grade {
        let id = row.facts().id;
        let of_case = match self.runs_by_case.get(&id) {
            Some(runs) if !row.facts().retracted => runs.grade(measure),
            _ => None,
        };
        let own = match of_case.unwrap_or_else(|| self.read(row).grade(measure)) {
            Grade::Hit if self.excluded_rows.borrowed.contains(&id) => Grade::Miss,
            _ if self.has_escaped(row, measure) => Grade::Miss,
            _ if R::OF_TRIALS && self.counted_gap(row, measure).is_some() => Grade::Miss,
            own => own,
        };
        match (own, self.excluded_rows.out.get(&id)) {
            (Grade::Hit | Grade::Miss, Some(&reason)) | (_, Some(&reason @ Exclusion::BeforeStudy)) => {
                Grade::Out(reason)
            }
            (grade, _) => grade,
        }
    }

    /// How a run stands in this sample.
    pub fn status(&self, row: &R, measure: &Measure) -> Option<RunStatus> {
        if self.excluded_rows.borrowed.contains(&row.facts().id) || self.has_escaped(row, measure) {
            Some(RunStatus::Missing)
        } else if R::OF_TRIALS && self.counted_gap(row, measure).is_some() {
            Some(RunStatus::Unproven)
        } else {
            self.read(row).status(measure)
        }
    }

    pub fn is_in(&self, row: &R, measure: &Measure, part: Part) -> bool {
        let stands_so = match part {
            Part::NonPass(status) => self.non_pass(row, measure) == Some(status),
            _ => true,
        };
        stands_so && self.grade(row, measure).is_in(part)
    }

    /// For a miss, which kind, where the measure tells kinds apart.
    pub fn non_pass(&self, row: &R, measure: &Measure) -> Option<RunStatus> {
        if measure.is_of_runs() { self.status(row, measure) } else { None }
    }

    /// The rows that rule 6 counts as wrong.
    pub fn unanswered(&self, measure: &Measure) -> impl Iterator<Item = &'a R> {
        let is_hidden = |row: &R| !R::OF_TRIALS && self.counted_gap(row, measure).is_some();
        self.rows().filter(move |row| {
            (row.is_unanswered(measure) || is_hidden(row)) && !self.excluded_rows.out.contains_key(&row.facts().id)
        })
    }

    pub fn partner(&self, row: &R) -> Option<&'a R> {
        self.excluded_rows.partners.get(&row.facts().id).map(|&id| self.table.row(id))
    }

    /// The same rows, with no rule applied.
    pub fn without_rules(&self) -> Self {
        Self { excluded_rows: Arc::default(), ..self.part(self.label.clone(), self.ids.clone()) }
    }

    pub fn with_rule(&self, row_rule: RowRule) -> Result<Self> {
        let mut excluded_rows = ExcludedRows::clone(&self.excluded_rows);
        let mut ids = self.ids.clone();
        match &row_rule {
            RowRule::Paired { other, measure } => {
                self.pair(&self.peer(other)?.rows().collect::<Vec<_>>(), measure, &mut excluded_rows)
            }
            RowRule::Differing => {
                let agrees = |row: &&R| {
                    self.partner(row).is_some_and(|other| other.grade(&Measure::Call) == row.grade(&Measure::Call))
                };
                excluded_rows
                    .out
                    .extend(self.rows().filter(agrees).map(|row| (row.facts().id, Exclusion::NotApplicable)));
            }
            RowRule::Beside(group) => {
                let values = group.iter().map(|(dimension, value)| (dimension.as_str(), value.as_str()));
                let within = self.table.frame.having(&self.universe, values)?;
                let elsewhere =
                    self.excluded_rows.partners.iter().filter(|(_, partner)| within.binary_search(partner).is_err());
                excluded_rows.out.extend(elsewhere.map(|(&id, _)| (id, Exclusion::NotApplicable)));
            }
            RowRule::Sequential(measure) if R::OF_TRIALS => self.keep_first_sittings(measure, &mut excluded_rows),
            RowRule::Sequential(measure) => self.thin(measure, &mut excluded_rows),
            RowRule::After { time_us, outcomes } => self.keep_after(time_us, *outcomes, &mut excluded_rows),
            RowRule::First { size, measure } => self.keep_first(*size as usize, measure, &mut excluded_rows)?,
            RowRule::Shared { others, measure } => {
                let mut shared = self.last_scored(measure);
                for other in others {
                    let theirs = self.peer(other)?.last_scored(measure);
                    shared.retain(|strand, _| theirs.contains_key(strand));
                }
                self.keep_shared(&shared, measure, &mut excluded_rows);
            }
            RowRule::CrossSections => self.keep_cross_sections(&mut excluded_rows),
            RowRule::Confirmed => excluded_rows.is_confirmed = true,
            RowRule::Gaps(gaps) => excluded_rows.gaps = Some(gaps.clone()),
            RowRule::Known(measure) => {
                let is_unknown = |row: &&R| self.status(row, measure).is_some_and(RunStatus::is_unknown);
                excluded_rows.leave_out(self.rows().filter(is_unknown), Exclusion::Missing);
            }
            RowRule::Matched(other) => {
                self.match_cases(&self.peer(other)?, &mut excluded_rows);
                ids.extend(&excluded_rows.borrowed);
                ids.sort_unstable();
            }
            RowRule::ScoredWith { other, check } => {
                let theirs = self.peer(other)?;
                let measure = Measure::Scored(check.clone());
                let scored = theirs.rows().filter(|row| row.grade(&measure) == Grade::Hit);
                let shared: HashSet<u32> = scored.map(|row| row.facts().item).collect();
                excluded_rows
                    .leave_out(self.rows().filter(|row| !shared.contains(&row.facts().item)), Exclusion::Unpaired);
            }
        }
        excluded_rows.rules.push(row_rule);
        Ok(Self { excluded_rows: Arc::new(excluded_rows), ..self.part(self.label.clone(), ids) })
    }

    /// Finds what another system was tried on and this one was not.
    fn match_cases(&self, other: &Self, excluded_rows: &mut ExcludedRows) {
        let is_live = |row: &&R| !row.facts().retracted;
        let ran: HashSet<u32> = self.rows().filter(is_live).map(|row| row.facts().strand).collect();
        let mut failed: HashMap<u32, Vec<&R>> = HashMap::new();
        for row in other.rows().filter(is_live) {
            let facts = row.facts();
            let status = row.status(&Measure::Passed);
            if !ran.contains(&facts.strand) && (status.is_none() || row.grade(&Measure::Passed).is_in(Part::Counted)) {
                excluded_rows.borrowed.insert(facts.id);
            } else if status == Some(RunStatus::Fail) {
                failed.entry(facts.strand).or_default().push(row);
            }
        }
        // A case's trials mostly fail alike, and holding each against all would take the square of their number.
        let escapes = |row: &&R| {
            let theirs = failed.get(&row.facts().strand).into_iter().flatten();
            theirs.take(MOST_FAILED_TRIALS).any(|failed| row.escapes(failed))
        };
        excluded_rows.escaped.extend(self.rows().filter(is_live).filter(escapes).map(|row| row.facts().id));
    }

    fn pair(&self, theirs: &[&'a R], measure: &Measure, excluded_rows: &mut ExcludedRows) {
        let is_scored = |row: &R| row.grade(measure).is_in(Part::Counted);
        let is_unanswered = |row: &R| row.is_unanswered(measure) || self.counted_gap(row, measure).is_some();
        let other = last_by_strand(theirs.iter().copied().filter(|row| is_scored(row)), measure);
        let own = last_by_strand(self.rows().filter(|row| is_scored(row) || is_unanswered(row)), measure);
        let common_period = match (period_of(self.rows()), period_of(theirs.iter().copied())) {
            (Some(ours), Some(theirs)) if ours != theirs => Some((ours.0.max(theirs.0), ours.1.min(theirs.1))),
            _ => None,
        };
        excluded_rows.common_period = common_period;
        for row in self.rows() {
            let facts = row.facts();
            if let Some(&partner) = other.get(&facts.strand)
                && own.get(&facts.strand) == Some(&facts.id)
                && row.pairs_with(self.table.row(partner), measure)
            {
                excluded_rows.partners.insert(facts.id, partner);
                continue;
            }
            let is_outside = common_period.zip(facts.day).is_some_and(|((from, to), day)| day < from || day > to);
            let reason = if is_outside { Exclusion::OutsidePeriod } else { Exclusion::Unpaired };
            excluded_rows.out.entry(facts.id).or_insert(reason);
        }
    }

    /// A confidence sequence needs each day's outcomes to be news when its calls are made.
    fn thin(&self, measure: &Measure, excluded_rows: &mut ExcludedRows) {
        let mut days: BTreeMap<Option<NaiveDate>, Vec<&R>> = BTreeMap::new();
        for row in
            self.rows().filter(|row| self.grade(row, measure).is_in(Part::Counted)).chain(self.unanswered(measure))
        {
            days.entry(row.facts().day).or_default().push(row);
        }
        let mut previous: Option<(usize, NaiveDate)> = None;
        for (place, (day, rows)) in days.into_iter().enumerate() {
            let mut kept = None;
            for facts in rows.into_iter().map(R::facts) {
                let is_fresh = previous.is_none_or(|(last_place, settled)| match facts.start {
                    Some(start) => start >= settled,
                    None => place - last_place >= facts.horizon.unwrap_or(1) as usize,
                });
                if let Some(day) = day
                    && is_fresh
                {
                    kept = Some((place, day));
                } else {
                    let reason = if day.is_some() { Exclusion::Overlapping } else { Exclusion::NotApplicable };
                    excluded_rows.out.insert(facts.id, reason);
                }
            }
            previous = kept.or(previous);
        }
    }
}

/// The row that stands for each question: its last scored one, or failing any, its last.
fn last_by_strand<'r, R: Graded + 'r>(rows: impl Iterator<Item = &'r R>, measure: &Measure) -> HashMap<u32, RowId> {
    let mut ranked: Vec<&R> = rows.collect();
    ranked.sort_by_key(|row| (row.grade(measure).is_in(Part::Counted), row.facts().clock.made, row.facts().id));
    ranked.into_iter().map(|row| (row.facts().strand, row.facts().id)).collect()
}

/// The first and the last day of the rows that are not retracted.
fn period_of<'r, R: Graded + 'r>(rows: impl Iterator<Item = &'r R>) -> Option<(NaiveDate, NaiveDate)> {
    let days: Vec<NaiveDate> =
        rows.map(R::facts).filter(|facts| !facts.retracted).filter_map(|facts| facts.day).collect();
    Some((*days.iter().min()?, *days.iter().max()?))
}
