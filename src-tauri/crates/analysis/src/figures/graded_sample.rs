use std::collections::BTreeMap;

use backsight_record::words::{counted, to_u32};
use backsight_record::{Basis, EvidenceClass, Finite, Metric, RunStatus, Standing, Timing};
use backsight_stats::{ALPHA, Estimate, bounded_mean_interval, mean, mean_interval, rate_interval};
use backsight_tables::{Grade, Graded, parallel};
use backsight_view::{Caveat, Claim, Exclusion, Figure, Interval, Measure, RowRule, Selection};

use super::cohorts::{Cohort, Cohorts};
use super::dependence::Dependence;
use super::{Sample, limits, rows_in, wording};

/// Rows are graded this many at a time, in a loop tight enough for the processor to fetch scattered ones together.
const BLOCK_ROWS: usize = 256;

/// What grading found of one counted row: its cohort's place, and whether it is a hit.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark(u32);

/// A sample's rows, graded.
struct Grades<'a, R> {
    counted: Vec<&'a R>,
    marks: Vec<Mark>,
    cohorts: Vec<Cohort<'a>>,
    excluded: BTreeMap<Exclusion, u32>,
    non_passes: BTreeMap<RunStatus, u32>,
}

/// A sample graded by one measure. Any number of figures can be made from it.
pub(crate) struct GradedSample<'a, R> {
    pub sample: &'a Sample<'a, R>,
    pub measure: Measure,
    /// The rows in `n`.
    pub counted: Vec<&'a R>,
    /// 1 or 0 for each of them.
    pub hits: Vec<f64>,
    pub marks: Vec<Mark>,
    pub excluded: BTreeMap<Exclusion, u32>,
    pub dependence: Dependence,
    pub(super) cohorts: Vec<Cohort<'a>>,
    non_passes: BTreeMap<RunStatus, u32>,
    evidence: EvidenceClass,
    timing: Timing,
    limits: Vec<Caveat>,
}

impl<'a, R: Graded> GradedSample<'a, R> {
    pub fn new(sample: &'a Sample<'a, R>, measure: Measure) -> Self {
        let rows = sample.ids.len();
        let mut counted = Vec::with_capacity(rows);
        let mut marks = Vec::with_capacity(rows);
        let mut excluded = BTreeMap::new();
        let mut non_passes = BTreeMap::new();
        let mut cohorts = Cohorts::for_rows(rows);
        let is_plain = sample.excluded_rows.rules.is_empty() && sample.runs_by_case.is_empty();
        let mut graded = Vec::with_capacity(BLOCK_ROWS.min(rows));
        for block in sample.ids.chunks(BLOCK_ROWS) {
            let rows = block.iter().map(|&id| sample.table.row(id));
            if is_plain {
                graded.extend(rows.map(|row| (row, row.grade(&measure))));
            } else {
                graded.extend(rows.map(|row| (row, sample.grade(row, &measure))));
            }
            for (row, grade) in graded.drain(..) {
                let place = cohorts.place(row.facts());
                let cohort = &mut cohorts.list[place as usize];
                cohort.inside += u32::from(is_plain || !sample.is_outside_study(row.facts()));
                if let Grade::Out(reason) = grade {
                    *excluded.entry(reason).or_default() += 1;
                    continue;
                }
                if R::OF_TRIALS
                    && grade == Grade::Miss
                    && let Some(status) = sample.non_pass(row, &measure)
                {
                    *non_passes.entry(status).or_default() += 1;
                }
                let hit = u32::from(grade == Grade::Hit);
                cohort.counted += 1;
                cohort.hits += hit;
                counted.push(row);
                marks.push(Mark(place << 1 | hit));
            }
        }
        Self::from_grades(sample, measure, Grades { counted, marks, cohorts: cohorts.list, excluded, non_passes })
    }

    /// What `new` gives for a sample of some of its counted forecasts, from their marks. Those rows are scattered over
    /// the table, and fetching each again would take ten times as long.
    pub fn part<'b>(&'b self, sample: &'b Sample<'a, R>, marks: &[Mark]) -> GradedSample<'b, R> {
        let mut places = vec![u32::MAX; self.cohorts.len()];
        let mut cohorts: Vec<Cohort> = Vec::new();
        let renumber = |&Mark(mark): &Mark| {
            let (theirs, hit) = (mark as usize >> 1, mark & 1);
            if places[theirs] == u32::MAX {
                places[theirs] = cohorts.len() as u32;
                cohorts.push(Cohort { counted: 0, hits: 0, inside: 0, ..self.cohorts[theirs] });
            }
            let cohort = &mut cohorts[places[theirs] as usize];
            cohort.counted += 1;
            cohort.hits += hit;
            cohort.inside += 1;
            Mark(places[theirs] << 1 | hit)
        };
        let marks = marks.iter().map(renumber).collect();
        let grades = Grades {
            counted: sample.rows().collect(),
            marks,
            cohorts,
            excluded: BTreeMap::new(),
            non_passes: BTreeMap::new(),
        };
        GradedSample::from_grades(sample, self.measure.clone(), grades)
    }

    fn from_grades(sample: &'a Sample<'a, R>, measure: Measure, grades: Grades<'a, R>) -> Self {
        let Grades { counted, marks, cohorts, excluded, non_passes } = grades;
        let hits = marks.iter().map(|mark| f64::from(mark.0 & 1)).collect();
        let facts = |has_rows: fn(&Cohort) -> bool| {
            cohorts.iter().filter(move |cohort| has_rows(cohort)).map(|cohort| cohort.facts)
        };
        // A wrong import that was retracted does not weaken the right one.
        let live = || facts(|cohort| cohort.inside > 0 && !cohort.facts.retracted);
        let evidence =
            live().map(|facts| facts.evidence).min().or_else(|| facts(|_| true).map(|facts| facts.evidence).min());
        // A forecast that was never made has no timing to weaken the others'.
        let made =
            facts(if measure == Measure::Coverage { |cohort| cohort.hits > 0 } else { |cohort| cohort.counted > 0 });
        let timing = made.map(|facts| facts.timing).min().or_else(|| live().map(|facts| facts.timing).min());
        let evidence = evidence.unwrap_or(EvidenceClass::Unstated);
        let timing = timing.unwrap_or(Timing::Untimed);
        let is_sequence = sample.excluded_rows.rules.iter().any(|row_rule| matches!(row_rule, RowRule::Sequential(_)));
        let dependence = if measure == Measure::Ranked {
            // A day's names are ranked against each other, so the day is the unit whatever their clusters.
            Dependence::by_day(&counted)
        } else if is_sequence {
            Dependence::in_sequence(&counted)
        } else {
            Dependence::of_cohorts::<R>(&cohorts, marks.iter().map(|mark| mark.0 >> 1).collect())
        };
        let mut graded_sample = Self {
            sample,
            measure,
            counted,
            hits,
            marks,
            excluded,
            dependence,
            cohorts,
            non_passes,
            evidence,
            timing,
            limits: Vec::new(),
        };
        graded_sample.limits = limits::of(&graded_sample, evidence, timing);
        graded_sample
    }

    /// One for each of some samples.
    pub fn of_each(samples: &'a [Sample<'a, R>], measure: &Measure) -> Vec<Self> {
        parallel::each(rows_in(samples), samples, |sample| Self::new(sample, measure.clone()))
    }

    pub fn limit(&mut self, limit: Caveat) {
        self.limits.push(limit);
    }

    /// A paired figure rests on both sides' rows, so it is only as strong as the weaker.
    pub fn rest_on(&mut self, other: &Self) {
        self.evidence = self.evidence.min(other.evidence);
        self.timing = self.timing.min(other.timing);
        self.limits = limits::of(self, self.evidence, self.timing);
        let theirs: Vec<Caveat> = other
            .limits
            .iter()
            .filter(|limit| !self.limits.contains(limit))
            .map(|limit| Caveat::OfOtherSide {
                caveat: Box::new(limit.clone()),
                system: other.sample.id.system.clone(),
            })
            .collect();
        self.limits.extend(theirs);
    }

    /// Whether its rows are trials of cases, and not forecasts.
    pub fn is_of_trials(&self) -> bool {
        self.measure.is_of_routes() || self.measure.is_of_runs()
    }

    /// The share of hits, with its interval.
    pub fn rate(&self, metric: Metric) -> Figure {
        self.rate_on(metric, &self.measure, &self.hits)
    }

    /// The same for another measure, which must count the very same rows.
    pub fn rate_on(&self, metric: Metric, measure: &Measure, hits: &[f64]) -> Figure {
        let units = &self.dependence.units;
        let k = hits.iter().filter(|&&hit| hit > 0.0).count();
        // Trials of one case agree too often for their spread to be trusted: never narrower than Wilson on cases.
        let most_rows = if self.is_of_trials() { units.count() } else { hits.len() };
        let estimate = rate_interval(hits, units, most_rows);
        self.figure(metric, measure, Some(to_u32(k)), Ok(Some(k as f64 / hits.len() as f64)), estimate)
    }

    /// The mean of a value for each counted row.
    pub fn mean_of(&self, metric: Metric, values: &[f64]) -> Figure {
        self.statistic(metric, Ok(mean(values)), mean_interval(values, &self.dependence.units))
    }

    /// The mean of values from 0 to 1, one for each counted row.
    pub fn bounded_mean_of(&self, metric: Metric, values: &[f64]) -> Figure {
        self.statistic(metric, Ok(mean(values)), bounded_mean_interval(values, &self.dependence.units))
    }

    /// The mean of values that cannot be below zero, one for each counted row.
    pub fn mean_of_losses(&self, metric: Metric, losses: &[f64]) -> Figure {
        let estimate = mean_interval(losses, &self.dependence.units)
            .map(|estimate| Estimate { low: estimate.low.max(0.0), ..estimate });
        self.statistic(metric, Ok(mean(losses)), estimate)
    }

    /// Any other statistic of the counted rows. `Err` says why it has no value.
    pub fn statistic(&self, metric: Metric, value: Result<Option<f64>, String>, estimate: Option<Estimate>) -> Figure {
        self.figure(metric, &self.measure, None, value, estimate)
    }

    fn interval(&self, estimate: Estimate) -> Option<Interval> {
        Some(Interval {
            low: Finite::new(estimate.low)?,
            high: Finite::new(estimate.high)?,
            level: Finite::new(1.0 - ALPHA)?,
            method: self.dependence.method(),
            units: to_u32(self.dependence.units.count()),
            standard_error: Finite::new(estimate.standard_error),
        })
    }

    fn figure(
        &self,
        metric: Metric,
        measure: &Measure,
        k: Option<u32>,
        value: Result<Option<f64>, String>,
        estimate: Option<Estimate>,
    ) -> Figure {
        let (value, why) = match value.map(|value| value.and_then(Finite::new)) {
            _ if self.counted.is_empty() && matches!(self.measure, Measure::Cost | Measure::Latency) => {
                (None, Some(format!("Missing: recorded for 0 of {}", counted(to_u32(self.sample.ids.len()), "run"))))
            }
            _ if self.counted.is_empty() => {
                (None, Some(format!("No value, since no {} is scored", self.sample.noun())))
            }
            Ok(Some(value)) => (Some(value), None),
            Ok(None) => (None, Some("It has no value on these rows".to_owned())),
            Err(why) => (None, Some(why)),
        };
        let interval = if value.is_some() { estimate.and_then(|estimate| self.interval(estimate)) } else { None };
        let Sample { id, group, narrowing, ids, .. } = self.sample;
        let (dataset, system) = (id.dataset.clone(), id.system.clone());
        let mut figure = Figure {
            metric,
            rows: Selection {
                dataset: dataset.clone(),
                system: system.clone(),
                group: group.clone(),
                narrowing: narrowing.clone(),
                rules: self.sample.excluded_rows.rules.clone(),
                measure: measure.clone(),
            },
            dataset,
            system,
            group: group.clone(),
            value,
            why,
            k,
            n: to_u32(self.counted.len()),
            total: to_u32(ids.len()),
            excluded: self.excluded.clone(),
            non_passes: self.non_passes.clone(),
            kind: self.sample.rows().next().and_then(R::kind),
            maturity: None,
            interval,
            evidence_class: self.evidence,
            timing: self.timing,
            basis: Basis::Recomputed,
            standing: Standing::Exploratory,
            claim: Claim::descriptive(String::new()),
            display: Default::default(),
        };
        figure.display = wording::display(&figure, self.sample.noun());
        figure.claim.text = wording::statement(&figure);
        figure.claim.limits = self.limits.clone();
        figure.claim.next = self.dependence.shortfall().map(|(_, remedy)| remedy);
        figure
    }
}
