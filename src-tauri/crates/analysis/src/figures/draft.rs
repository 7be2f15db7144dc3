use std::collections::BTreeMap;

use backsight_record::words::{counted, tally};
use backsight_record::{
    Basis, Claim, EvidenceClass, Figure, Finite, Interval, Measure, Metric, RunStatus, Selection, Sieve, Standing,
    Timing,
};
use backsight_stats::{ALPHA, Estimate, mean, rate_interval};

use super::dependence::Dependence;
use super::{Sample, limits, wording};
use crate::tables::{Grade, Graded};

/// A sample sorted by one measure. Any number of figures can be cut from it.
pub(crate) struct Draft<'a, R> {
    pub sample: &'a Sample<'a, R>,
    pub measure: Measure,
    /// The rows in `n`.
    pub counted: Vec<&'a R>,
    /// 1 or 0 for each of them.
    pub hits: Vec<f64>,
    pub excluded: BTreeMap<backsight_record::Exclusion, u32>,
    pub dependence: Dependence,
    non_passes: BTreeMap<RunStatus, u32>,
    evidence: EvidenceClass,
    timing: Timing,
    limits: Vec<String>,
}

impl<'a, R: Graded> Draft<'a, R> {
    pub fn new(sample: &'a Sample<'a, R>, measure: Measure) -> Self {
        let (mut counted, mut hits, mut excluded) = (Vec::new(), Vec::new(), BTreeMap::new());
        let mut non_passes = BTreeMap::new();
        for row in sample.rows() {
            match sample.grade(row, &measure) {
                Grade::Out(reason) => *excluded.entry(reason).or_default() += 1,
                grade => {
                    if let Some(status) = sample.non_pass(row, &measure).filter(|_| grade == Grade::Miss) {
                        *non_passes.entry(status).or_default() += 1;
                    }
                    counted.push(row);
                    hits.push(f64::from(grade == Grade::Hit));
                }
            }
        }
        // A wrong import that was retracted does not weaken the right one.
        let live = || sample.rows().map(R::facts).filter(|facts| !facts.retracted && !sample.is_outside_study(facts));
        let evidence =
            live().map(|facts| facts.evidence).min().or_else(|| sample.rows().map(|row| row.facts().evidence).min());
        // A forecast that was never made has no timing to weaken the others'.
        let made = counted.iter().zip(&hits).filter(|(_, hit)| measure != Measure::Coverage || **hit > 0.0);
        let timing = made.map(|(row, _)| row.facts().timing).min().or_else(|| live().map(|facts| facts.timing).min());
        let (evidence, timing) = (evidence.unwrap_or(EvidenceClass::Unstated), timing.unwrap_or(Timing::Untimed));
        let is_sequence = sample.sifting.sieves.iter().any(|sieve| matches!(sieve, Sieve::Sequential(_)));
        let dependence = if is_sequence { Dependence::in_sequence(&counted) } else { Dependence::of(&counted) };
        let mut draft = Self {
            sample,
            measure,
            counted,
            hits,
            excluded,
            dependence,
            non_passes,
            evidence,
            timing,
            limits: Vec::new(),
        };
        draft.limits = limits::of(&draft, evidence, timing);
        draft
    }

    pub fn limit(&mut self, limit: impl Into<String>) {
        self.limits.push(limit.into());
    }

    /// A paired figure rests on both sides' rows, so it is only as strong as the weaker.
    pub fn rest_on(&mut self, other: &Self) {
        (self.evidence, self.timing) = (self.evidence.min(other.evidence), self.timing.min(other.timing));
        self.limits = limits::of(self, self.evidence, self.timing);
        let theirs: Vec<String> = other
            .limits
            .iter()
            .filter(|limit| !self.limits.contains(limit))
            .map(|limit| format!("{limit} ({})", other.sample.id.system))
            .collect();
        self.limits.extend(theirs);
    }

    /// Whether its rows are trials of cases, and not forecasts.
    pub fn is_of_trials(&self) -> bool {
        self.measure.is_of_routes() || self.measure.is_of_runs()
    }

    fn hit_count(&self) -> u32 {
        tally(self.hits.iter().filter(|&&hit| hit > 0.0).count())
    }

    /// The share of hits, with its interval.
    pub fn rate(&self, metric: Metric) -> Figure {
        let units = &self.dependence.units;
        // Trials of one case agree too often for their spread to be trusted: never narrower than Wilson on cases.
        let most_rows = if self.is_of_trials() { units.count() } else { self.hits.len() };
        let estimate = rate_interval(&self.hits, units, most_rows);
        self.figure(metric, Some(self.hit_count()), Ok(mean(&self.hits)), estimate)
    }

    /// Any other statistic of the counted rows. `Err` says why it has no value.
    pub fn statistic(&self, metric: Metric, value: Result<Option<f64>, String>, estimate: Option<Estimate>) -> Figure {
        self.figure(metric, None, value, estimate)
    }

    fn figure(
        &self,
        metric: Metric,
        k: Option<u32>,
        value: Result<Option<f64>, String>,
        estimate: Option<Estimate>,
    ) -> Figure {
        let (value, why) = match value.map(|value| value.and_then(Finite::new)) {
            _ if self.counted.is_empty() && matches!(self.measure, Measure::Cost | Measure::Latency) => {
                (None, Some(format!("Missing: recorded for 0 of {}", counted(tally(self.sample.ids.len()), "run"))))
            }
            _ if self.counted.is_empty() => (None, Some(format!("Undefined: no {} is scored", self.sample.noun()))),
            Ok(Some(value)) => (Some(value), None),
            Ok(None) => (None, Some("Undefined on these rows".to_owned())),
            Err(why) => (None, Some(why)),
        };
        let interval = estimate.filter(|_| value.is_some()).and_then(|estimate| {
            Some(Interval {
                low: Finite::new(estimate.low)?,
                high: Finite::new(estimate.high)?,
                level: Finite::new(1.0 - ALPHA)?,
                method: self.dependence.method(),
                units: tally(self.dependence.units.count()),
                standard_error: Finite::new(estimate.standard_error),
            })
        });
        let Sample { id, group, narrowing, ids, .. } = self.sample;
        let (dataset, system) = (id.dataset.clone(), id.system.clone());
        let mut figure = Figure {
            metric,
            rows: Selection {
                dataset: dataset.clone(),
                system: system.clone(),
                group: group.clone(),
                narrowing: narrowing.clone(),
                sieves: self.sample.sifting.sieves.clone(),
                measure: self.measure.clone(),
            },
            dataset,
            system,
            group: group.clone(),
            value,
            why,
            k,
            n: tally(self.counted.len()),
            total: tally(ids.len()),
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
