use std::collections::{HashMap, HashSet};
use std::slice::from_ref;

use backsight_record::words::{counted, p_value, to_u32};
use backsight_record::{Finite, Metric, MetricRef, Result};
use backsight_stats::{ALPHA, mean, mean_interval, sign_flip_p_value};
use backsight_tables::{Facts, Grade, Graded, Judged, KIND, RouteRow, RunRow, Table};
use backsight_view::{BaselineName, Condition, Depth, Difference, Figure, Finding, Measure, Part, RowRule};

use super::Measurable;
use crate::Analysis;
use crate::compare::paired;
use crate::dashboard::Dashboard;
use crate::figures::{BaselineKind, BaselineScores, Dependence, GradedSample, PairedScores, Sample, wording};
use crate::routing::Routing;
use crate::routing::baselines::Baselines;
use crate::runs::checks::{case_means, found, labelled, mean_score};
use crate::runs::corrected::corrected_rate;
use crate::runs::{Trials, kinds, rates};

/// The baseline's runs of the cases that count for the candidate. Its missing ones are left out, as they would flatter it.
fn known_side<'a, R: Graded>(system: &Sample<'a, R>, baseline: &str, measure: &Measure) -> Result<Sample<'a, R>> {
    let counted: HashSet<u32> = system
        .rows()
        .filter(|row| system.grade(row, measure).is_in(Part::Counted))
        .map(|row| row.facts().item)
        .collect();
    let mut theirs = system.peer(baseline)?;
    let counts = |facts: &Facts| {
        counted.contains(&facts.item)
            && system.excluded_rows.cutoff.is_none_or(|cutoff| facts.clock.entered <= Some(cutoff))
    };
    theirs.ids.retain(|&id| counts(system.table.row(id).facts()));
    let theirs = theirs.with_rule(RowRule::Known(measure.clone()))?;
    if system.excluded_rows.is_confirmed { theirs.with_rule(RowRule::Confirmed) } else { Ok(theirs) }
}

fn paired_rate<R: Measurable>(system: &Sample<R>, baseline: &str, metric_ref: &MetricRef) -> Result<Option<Figure>> {
    let measure = R::measure(system, metric_ref);
    let theirs = known_side(system, baseline, &measure)?;
    Ok(paired::rates(from_ref(system), from_ref(&theirs), &measure, metric_ref.info.metric).concat().into_iter().next())
}

fn case_changes<R: Measurable>(system: &Sample<R>, baseline: &str, metric_ref: &MetricRef) -> Result<Vec<f64>> {
    let measure = R::measure(system, metric_ref);
    Ok(paired::changes_by_unit(system, &known_side(system, baseline, &measure)?, &measure))
}

fn hits<R: Measurable>(system: &Sample<R>, rows: &[&R], metric_ref: &MetricRef) -> Vec<f64> {
    let measure = R::measure(system, metric_ref);
    rows.iter().map(|row| f64::from(system.grade(row, &measure) == Grade::Hit)).collect()
}

/// Each run against the baseline's rate on its case. Where the baseline has none, it is taken to have passed.
fn against_rates<R: Measurable>(
    system: &Sample<R>,
    rows: &[&R],
    baseline: &str,
    metric_ref: &MetricRef,
) -> Option<PairedScores> {
    let measure = R::measure(system, metric_ref);
    let theirs = known_side(system, baseline, &measure).ok()?;
    let mut by_strand = HashMap::<u32, Vec<f64>>::new();
    for row in theirs.rows() {
        let grade = theirs.grade(row, &measure);
        if grade.is_in(Part::Counted) {
            by_strand.entry(row.facts().strand).or_default().push(f64::from(grade == Grade::Hit));
        }
    }
    let values =
        rows.iter().map(|row| by_strand.get(&row.facts().strand).and_then(|hits| mean(hits)).unwrap_or(1.0)).collect();
    let rival = BaselineScores { name: BaselineName::Other(baseline.to_owned()), values, kind: BaselineKind::Measured };
    Some(PairedScores {
        ours: hits(system, rows, metric_ref),
        baselines: vec![rival],
        lower_is_better: false,
        answers: None,
    })
}

fn depth(metric_ref: &MetricRef) -> Depth {
    metric_ref.info.metric.name().parse().unwrap_or(Depth::Anywhere)
}

impl Measurable for RouteRow {
    const KEY: &str = "case";
    const LOCATOR: &str = "skill";

    fn table(tables: &Analysis) -> &Table<Self> {
        &tables.routes
    }

    fn measure(_: &Sample<Self>, metric_ref: &MetricRef) -> Measure {
        if metric_ref.info.metric == Metric::NearMiss { Measure::Quiet } else { Measure::Routed(depth(metric_ref)) }
    }

    fn own(system: &Sample<Self>, metric_ref: &MetricRef) -> Result<Option<Figure>> {
        Ok(Routing
            .figures(system, from_ref(system))?
            .concat()
            .into_iter()
            .find(|figure| figure.metric == metric_ref.info.metric))
    }

    fn pair<'a>(system: &Sample<'a, Self>, baseline: &str, _: &MetricRef) -> Result<Sample<'a, Self>> {
        system.with_rule(RowRule::Matched(baseline.to_owned()))
    }

    fn versus(paired: &Sample<Self>, baseline: &str, metric_ref: &MetricRef) -> Result<Option<Figure>> {
        paired_rate(paired, baseline, metric_ref)
    }

    fn changes(paired: &Sample<Self>, baseline: &str, metric_ref: &MetricRef) -> Result<Option<Vec<f64>>> {
        case_changes(paired, baseline, metric_ref).map(Some)
    }

    fn paired_scores(
        system: &Sample<Self>,
        rows: &[&Self],
        baseline: Option<&str>,
        metric_ref: &MetricRef,
    ) -> Option<PairedScores> {
        match baseline {
            Some(baseline) => against_rates(system, rows, baseline, metric_ref),
            None => {
                Some(Baselines::for_parts(system, from_ref(system)).first()?.paired_scores(rows, depth(metric_ref)))
            }
        }
    }

    fn values(system: &Sample<Self>, rows: &[&Self], metric_ref: &MetricRef) -> Vec<f64> {
        hits(system, rows, metric_ref)
    }
}

fn judged_in<'a>(system: &Trials<'a>, metric_ref: &MetricRef) -> Option<&'a Judged> {
    found(system, |judged| Some(&*judged.check) == metric_ref.check.as_deref()).pop()
}

/// A mean of costs or scores: each case's change, with an exact test of their sum.
fn paired_mean(system: &Trials, baseline: &str, metric_ref: &MetricRef) -> Result<Option<Figure>> {
    let measure = RunRow::measure(system, metric_ref);
    let other = known_side(system, baseline, &measure)?;
    let (Some(mut figure), Some(theirs)) = (RunRow::own(system, metric_ref)?, RunRow::own(&other, metric_ref)?) else {
        return Ok(None);
    };
    figure.evidence_class = figure.evidence_class.min(theirs.evidence_class);
    figure.claim.text = wording::statement(&figure);
    let before = case_means(&other, &measure);
    let cases = system.by_case();
    let change = |(case, ours): (u32, f64)| Some((*cases.get(&case)?.first()?, ours - before.get(&case)?));
    let (rows, changes): (Vec<&RunRow>, Vec<f64>) = case_means(system, &measure).into_iter().filter_map(change).unzip();
    let (Some(value), Some(their_value)) = (mean(&changes).and_then(Finite::new), theirs.value) else {
        return Ok(Some(figure));
    };
    let units = Dependence::of(&rows).units;
    let p = sign_flip_p_value(&units.sums(changes.iter().copied()));
    // Unlike a rate, an amount has no unit of its own by which equal changes could differ.
    let is_constant = changes.iter().all(|change| (change - value.get()).abs() < 1e-12);
    let bounds = mean_interval(&changes, &units)
        .map(|estimate| if is_constant { (value.get(), value.get()) } else { (estimate.low, estimate.high) });
    let bounds = bounds.map(|(low, high)| if p > ALPHA { (low.min(0.0), high.max(0.0)) } else { (low, high) });
    let lower_is_better = RunRow::lower_is_better(system, metric_ref);
    let is_whole = RunRow::unmeasured(&figure) == 0;
    let text = wording::difference(figure.metric, value.get(), bounds);
    let claim = &mut figure.claim;
    claim.finding = match bounds.filter(|(low, high)| *low > 0.0 || *high < 0.0) {
        Some(_) if (value.get() < 0.0) != lower_is_better => Finding::Worse,
        Some(_) if is_whole => Finding::Better,
        _ => Finding::NotEstablished,
    };
    claim.text += &format!(
        " Over {}, it differs from {baseline}'s by {text} ({}).",
        counted(to_u32(changes.len()), "paired case"),
        p_value(p)
    );
    claim.baseline = Some(theirs.as_baseline(baseline, their_value));
    claim.difference = Some(Difference::new(value, bounds, Some(p), text));
    Ok(Some(figure))
}

impl Measurable for RunRow {
    const KEY: &str = "case";
    const LOCATOR: &str = "case";

    fn table(tables: &Analysis) -> &Table<Self> {
        &tables.runs
    }

    fn apart(system: &Trials, metric_ref: &MetricRef) -> Option<Condition> {
        match kinds(system).as_slice() {
            [first, _, ..] if !metric_ref.info.of_check => Some(Condition::new(KIND, first.name())),
            _ => None,
        }
    }

    fn lower_is_better(system: &Trials, metric_ref: &MetricRef) -> bool {
        let of_score = || judged_in(system, metric_ref).is_some_and(|judged| judged.lower_is_better);
        metric_ref.info.lower_is_better || (metric_ref.info.metric == Metric::MeanScore && of_score())
    }

    fn measure(_: &Trials, metric_ref: &MetricRef) -> Measure {
        let check = || metric_ref.check.clone().unwrap_or_default();
        match metric_ref.info.metric {
            Metric::CheckPassRate => Measure::Check(check()),
            Metric::MeanScore => Measure::Scored(check()),
            Metric::CorrectedPassRate => Measure::ByModel(check()),
            Metric::RightAbstentions => Measure::Abstained(true),
            Metric::NeedlessAbstentions => Measure::Abstained(false),
            Metric::MeanCost => Measure::Cost,
            Metric::MedianLatencyMs | Metric::P95LatencyMs => Measure::Latency,
            _ => Measure::Passed,
        }
    }

    fn own(system: &Trials, metric_ref: &MetricRef) -> Result<Option<Figure>> {
        let metric = metric_ref.info.metric;
        let judged = judged_in(system, metric_ref);
        let rate = || GradedSample::new(system, Self::measure(system, metric_ref)).rate(metric);
        let figure = match metric {
            Metric::CasePassRate => Some(rates::cases(system)),
            Metric::CheckPassRate => judged.map(|judged| labelled(rate(), judged)),
            Metric::MeanScore => judged.map(|judged| mean_score(system, judged)),
            Metric::CorrectedPassRate => judged.map(|judged| corrected_rate(system, &judged.check)),
            Metric::MeanCost => Some(rates::cost(system)),
            Metric::MedianLatencyMs | Metric::P95LatencyMs => Some(rates::latency(system, metric)),
            _ => Some(rate()),
        };
        Ok(figure.map(|figure| named(figure, metric_ref)))
    }

    fn pair<'a>(system: &Trials<'a>, baseline: &str, metric_ref: &MetricRef) -> Result<Trials<'a>> {
        match (metric_ref.info.metric, &metric_ref.check) {
            (Metric::MeanScore, Some(check)) => {
                system.with_rule(RowRule::ScoredWith { other: baseline.to_owned(), check: check.clone() })
            }
            (Metric::MeanCost, _) => system.within(&system.group),
            _ => system.with_rule(RowRule::Matched(baseline.to_owned())),
        }
    }

    fn versus(paired: &Trials, baseline: &str, metric_ref: &MetricRef) -> Result<Option<Figure>> {
        if !metric_ref.info.bounded {
            return paired_mean(paired, baseline, metric_ref);
        }
        let figure = paired_rate(paired, baseline, metric_ref)?.map(|figure| named(figure, metric_ref));
        Ok(match judged_in(paired, metric_ref) {
            Some(judged) => figure.map(|figure| labelled(figure, judged)),
            None => figure,
        })
    }

    fn changes(paired: &Trials, baseline: &str, metric_ref: &MetricRef) -> Result<Option<Vec<f64>>> {
        if metric_ref.info.bounded { case_changes(paired, baseline, metric_ref).map(Some) } else { Ok(None) }
    }

    fn paired_scores(
        system: &Trials,
        rows: &[&Self],
        baseline: Option<&str>,
        metric_ref: &MetricRef,
    ) -> Option<PairedScores> {
        against_rates(system, rows, baseline?, metric_ref)
    }

    fn values(system: &Trials, rows: &[&Self], metric_ref: &MetricRef) -> Vec<f64> {
        hits(system, rows, metric_ref)
    }
}

/// A check's figure stands alone here, so it carries the check's name.
fn named(mut figure: Figure, metric_ref: &MetricRef) -> Figure {
    if metric_ref.info.of_check {
        figure.display.label = metric_ref.label();
    }
    figure
}
