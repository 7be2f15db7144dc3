//! Two systems' trials, paired by case. The case is the unit, and the test is exact.

use backsight_record::words::{clipped, counted, p_value, to_u32};
use backsight_record::{Finite, Metric, Result};
use backsight_stats::{ALPHA, holm_threshold, mean, mean_interval, sign_flip_p_value};
use backsight_tables::Graded;
use backsight_view::{Caveat, Difference, Figure, Finding, Measure, RowRule};

use super::SystemPair;
use crate::figures::{CaseRuns, Dependence, GradedSample, Sample, wording};

/// With fewer units that differ, even all of them going one way is within chance: 2 / 2^5 > 0.05.
const FEWEST_TO_SHOW: usize = 6;

impl SystemPair {
    /// The candidate, with the cases that only the baseline ran as missing.
    pub fn matched<'a, R: Graded>(&self, system: Sample<'a, R>) -> Result<Option<Sample<'a, R>>> {
        let is_candidate = system.id.system == self.candidate && self.datasets.contains(&system.id.dataset);
        is_candidate.then(|| system.with_rule(RowRule::Matched(self.baseline.clone()))).transpose()
    }

    /// The baseline's side of each of the candidate's parts.
    pub fn counterparts<'a, R: Graded>(
        &self,
        system: &Sample<'a, R>,
        parts: &[Sample<'a, R>],
    ) -> Result<Vec<Sample<'a, R>>> {
        let other = system.peer(&self.baseline)?.with_rule(RowRule::Matched(self.candidate.clone()))?;
        parts.iter().map(|part| other.within(&part.group)).collect()
    }
}

/// "Runs passed" becomes "Runs passed, v2".
pub(super) fn named(mut figure: Figure) -> Figure {
    figure.display.shared_label = Some(figure.display.label.clone());
    figure.display.label = format!("{}, {}", figure.display.label, clipped(&figure.system, 32));
    figure
}

/// Each case's change, and the test of their sum.
struct Changes {
    values: Vec<f64>,
    dependence: Dependence,
    p_value: f64,
}

impl Changes {
    /// `change` gets the candidate's and the baseline's runs of a case.
    fn of<R: Graded>(
        ours: &Sample<R>,
        theirs: &Sample<R>,
        measure: &Measure,
        change: impl Fn(CaseRuns, CaseRuns) -> Option<f64>,
    ) -> Self {
        let others = theirs.by_case();
        let of_case = |(case, rows): (u32, Vec<_>)| {
            let value = change(ours.count_runs(&rows, measure), theirs.count_runs(others.get(&case)?, measure))?;
            Some((*rows.first()?, value))
        };
        let (cases, values): (Vec<&R>, Vec<f64>) = ours.by_case().into_iter().filter_map(of_case).unzip();
        let dependence = Dependence::of(&cases);
        let p_value = sign_flip_p_value(&dependence.units.sums(values.iter().copied()));
        Self { values, dependence, p_value }
    }

    fn lead(&self) -> f64 {
        self.values.iter().sum()
    }
}

fn share(passes: u32, runs: u32) -> Option<f64> {
    (runs > 0).then(|| f64::from(passes) / f64::from(runs))
}

fn change_in_share(ours: CaseRuns, theirs: CaseRuns) -> Option<f64> {
    Some(share(ours.passes, ours.runs)? - share(theirs.passes, theirs.runs)?)
}

/// Each unit's mean change in its cases' shares of passes.
pub(crate) fn changes_by_unit<R: Graded>(ours: &Sample<R>, theirs: &Sample<R>, measure: &Measure) -> Vec<f64> {
    let changes = Changes::of(ours, theirs, measure, change_in_share);
    changes.dependence.units.means(&changes.values)
}

/// The candidate's figure, with its finding, and the baseline's, for each pair of parts. They are tested as a family.
pub(crate) fn rates<R: Graded>(
    ours: &[Sample<R>],
    theirs: &[Sample<R>],
    measure: &Measure,
    metric: Metric,
) -> Vec<[Figure; 2]> {
    let all: Vec<Changes> =
        ours.iter().zip(theirs).map(|(ours, theirs)| Changes::of(ours, theirs, measure, change_in_share)).collect();
    let tested: Vec<f64> =
        all.iter().filter(|changes| !changes.values.is_empty()).map(|changes| changes.p_value).collect();
    let threshold = holm_threshold(&tested);
    let figures = |((ours, theirs), changes): ((&Sample<R>, &Sample<R>), &Changes)| {
        let mut graded_sample = GradedSample::new(ours, measure.clone());
        let other = GradedSample::new(theirs, measure.clone());
        graded_sample.rest_on(&other);
        let mut figure = named(graded_sample.rate(metric));
        let baseline = named(other.rate(metric));
        // A run that is missing, stale or unproven is no pass, but nor does it show that its system is the worse.
        let is_ahead = changes.lead() > 0.0;
        let fair = Changes::of(ours, theirs, measure, |ours, theirs| {
            let (our_runs, their_runs) = if is_ahead { (ours.runs, theirs.known) } else { (ours.known, theirs.runs) };
            Some(share(ours.passes, our_runs)? - share(theirs.passes, their_runs)?)
        });
        let holds = fair.p_value <= threshold && (fair.lead() > 0.0) == is_ahead;
        figure.claim.finding = match changes.p_value <= threshold && holds {
            true if is_ahead => Finding::Better,
            true => Finding::Worse,
            false => Finding::NotEstablished,
        };
        if changes.p_value <= threshold && !holds {
            figure.claim.limits.insert(0, Caveat::RestsOnUnknownRuns);
        } else if changes.p_value <= ALPHA && changes.p_value > threshold {
            figure.claim.limits.insert(0, Caveat::OneOfSlices(to_u32(tested.len())));
        }
        explain(&mut figure, &baseline, changes, &fair);
        [figure, baseline]
    };
    ours.iter().zip(theirs).zip(&all).map(figures).collect()
}

fn explain(figure: &mut Figure, baseline: &Figure, changes: &Changes, fair: &Changes) {
    let (Some(value), Some(theirs)) = (mean(&changes.values).and_then(Finite::new), baseline.value) else {
        figure.claim.next = Some("Run the same cases on both systems.".to_owned());
        return;
    };
    let units = &changes.dependence.units;
    // A finding must hold both ways, so the larger p-value is the one that decides.
    let p = if (fair.lead() > 0.0) == (changes.lead() > 0.0) { changes.p_value.max(fair.p_value) } else { 1.0 };
    let bounds = mean_interval(&changes.values, units).map(|estimate| (estimate.low.max(-1.0), estimate.high.min(1.0)));
    // The exact test decides, so the interval never rules out a zero that the test allows.
    let bounds = bounds.map(|(low, high)| if p > ALPHA { (low.min(0.0), high.max(0.0)) } else { (low, high) });
    let moved = |sign: f64| to_u32(fair.values.iter().filter(|&&change| change * sign > 1e-9).count());
    let differing = units.sums(changes.values.iter().copied()).iter().filter(|sum| sum.abs() > 1e-9).count();
    let against = format!("{} ({})", baseline.system, baseline.display.counts);
    let noun = changes.dependence.noun;
    let claim = &mut figure.claim;
    let (verdict, next) = match claim.finding {
        Finding::Better => {
            (format!("It beats {against}."), "Confirm it on held-out cases, under a plan fixed beforehand.".to_owned())
        }
        Finding::Worse => (
            format!("It does worse than {against}."),
            "Open the cases that regressed, and read both runs side by side.".to_owned(),
        ),
        _ => (
            format!("A difference from {against} is not established."),
            match differing < FEWEST_TO_SHOW {
                true => format!(
                    "A finding needs at least {FEWEST_TO_SHOW} {noun}s that differ. Add cases: more trials of these cannot show one."
                ),
                false => "Add cases, and complete any runs that are missing or unproven.".to_owned(),
            },
        ),
    };
    claim.text = format!(
        "{} {verdict} Of {}, {} fell and {} rose ({}, exact sign-flip test by {noun}).",
        claim.text,
        counted(to_u32(changes.values.len()), "paired case"),
        moved(-1.0),
        moved(1.0),
        p_value(p),
    );
    claim.next = Some(next);
    claim.baseline = Some(baseline.as_baseline(&baseline.system, theirs));
    let text = wording::difference(figure.metric, value.get(), bounds);
    claim.difference = Some(Difference::new(value, bounds, Some(p), text));
}
