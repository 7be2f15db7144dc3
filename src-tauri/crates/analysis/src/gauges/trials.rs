use std::collections::{HashMap, HashSet};
use std::slice::from_ref;

use backsight_record::words::{counted, p_value, to_u32};
use backsight_record::{Finite, Gauge, Metric, Result};
use backsight_stats::{ALPHA, mean, mean_interval, sign_flip_p_value};
use backsight_tables::{Facts, Grade, Graded, Judged, KIND, RouteRow, RunRow, Table};
use backsight_view::{BaselineName, Condition, Depth, Difference, Figure, Finding, Measure, Part, Sieve};

use super::Gauged;
use crate::Analysis;
use crate::compare::paired;
use crate::dashboard::Dashboard;
use crate::figures::{Contest, Dependence, Draft, Rival, RivalKind, Sample, wording};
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
        counted.contains(&facts.item) && system.sifting.cutoff.is_none_or(|cutoff| facts.clock.entered <= Some(cutoff))
    };
    theirs.ids.retain(|&id| counts(system.table.row(id).facts()));
    let theirs = theirs.sift(Sieve::Known(measure.clone()))?;
    if system.sifting.is_confirmed { theirs.sift(Sieve::Confirmed) } else { Ok(theirs) }
}

fn paired_rate<R: Gauged>(system: &Sample<R>, baseline: &str, gauge: &Gauge) -> Result<Option<Figure>> {
    let measure = R::measure(system, gauge);
    let theirs = known_side(system, baseline, &measure)?;
    Ok(paired::rates(from_ref(system), from_ref(&theirs), &measure, gauge.info.metric).concat().into_iter().next())
}

fn case_changes<R: Gauged>(system: &Sample<R>, baseline: &str, gauge: &Gauge) -> Result<Vec<f64>> {
    let measure = R::measure(system, gauge);
    Ok(paired::changes_by_unit(system, &known_side(system, baseline, &measure)?, &measure))
}

fn hits<R: Gauged>(system: &Sample<R>, rows: &[&R], gauge: &Gauge) -> Vec<f64> {
    let measure = R::measure(system, gauge);
    rows.iter().map(|row| f64::from(system.grade(row, &measure) == Grade::Hit)).collect()
}

/// Each run against the baseline's rate on its case. Where the baseline has none, it is taken to have passed.
fn against_rates<R: Gauged>(system: &Sample<R>, rows: &[&R], baseline: &str, gauge: &Gauge) -> Option<Contest> {
    let measure = R::measure(system, gauge);
    let (theirs, mut by_strand) = (known_side(system, baseline, &measure).ok()?, HashMap::<u32, Vec<f64>>::new());
    for (row, grade) in
        theirs.rows().map(|row| (row, theirs.grade(row, &measure))).filter(|(_, grade)| grade.is_in(Part::Counted))
    {
        by_strand.entry(row.facts().strand).or_default().push(f64::from(grade == Grade::Hit));
    }
    let values =
        rows.iter().map(|row| by_strand.get(&row.facts().strand).and_then(|hits| mean(hits)).unwrap_or(1.0)).collect();
    let rival = Rival { name: BaselineName::Other(baseline.to_owned()), values, kind: RivalKind::Measured };
    Some(Contest { ours: hits(system, rows, gauge), rivals: vec![rival], lower_is_better: false, answers: None })
}

fn depth(gauge: &Gauge) -> Depth {
    gauge.info.metric.name().parse().unwrap_or(Depth::Anywhere)
}

impl Gauged for RouteRow {
    const KEY: &str = "case";
    const LOCATOR: &str = "skill";

    fn table(tables: &Analysis) -> &Table<Self> {
        &tables.routes
    }

    fn measure(_: &Sample<Self>, gauge: &Gauge) -> Measure {
        if gauge.info.metric == Metric::NearMiss { Measure::Quiet } else { Measure::Routed(depth(gauge)) }
    }

    fn own(system: &Sample<Self>, gauge: &Gauge) -> Result<Option<Figure>> {
        Ok(Routing
            .figures(system, from_ref(system))?
            .concat()
            .into_iter()
            .find(|figure| figure.metric == gauge.info.metric))
    }

    fn pair<'a>(system: &Sample<'a, Self>, baseline: &str, _: &Gauge) -> Result<Sample<'a, Self>> {
        system.sift(Sieve::Matched(baseline.to_owned()))
    }

    fn versus(paired: &Sample<Self>, baseline: &str, gauge: &Gauge) -> Result<Option<Figure>> {
        paired_rate(paired, baseline, gauge)
    }

    fn changes(paired: &Sample<Self>, baseline: &str, gauge: &Gauge) -> Result<Option<Vec<f64>>> {
        case_changes(paired, baseline, gauge).map(Some)
    }

    fn contest(system: &Sample<Self>, rows: &[&Self], baseline: Option<&str>, gauge: &Gauge) -> Option<Contest> {
        match baseline {
            Some(baseline) => against_rates(system, rows, baseline, gauge),
            None => Some(Baselines::for_parts(system, from_ref(system)).first()?.contest(rows, depth(gauge))),
        }
    }

    fn values(system: &Sample<Self>, rows: &[&Self], gauge: &Gauge) -> Vec<f64> {
        hits(system, rows, gauge)
    }
}

fn judged_in<'a>(system: &Trials<'a>, gauge: &Gauge) -> Option<&'a Judged> {
    found(system, |judged| Some(&*judged.check) == gauge.check.as_deref()).pop()
}

/// A mean of costs or scores: each case's change, with an exact test of their sum.
fn paired_mean(system: &Trials, baseline: &str, gauge: &Gauge) -> Result<Option<Figure>> {
    let measure = RunRow::measure(system, gauge);
    let other = known_side(system, baseline, &measure)?;
    let (Some(mut figure), Some(theirs)) = (RunRow::own(system, gauge)?, RunRow::own(&other, gauge)?) else {
        return Ok(None);
    };
    figure.evidence_class = figure.evidence_class.min(theirs.evidence_class);
    figure.claim.text = wording::statement(&figure);
    let (before, cases) = (case_means(&other, &measure), system.by_case());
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
    let lower_is_better = RunRow::lower_is_better(system, gauge);
    let is_whole = RunRow::unmeasured(&figure) == 0;
    let (text, claim) = (wording::difference(figure.metric, value.get(), bounds), &mut figure.claim);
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

impl Gauged for RunRow {
    const KEY: &str = "case";
    const LOCATOR: &str = "case";

    fn table(tables: &Analysis) -> &Table<Self> {
        &tables.runs
    }

    fn apart(system: &Trials, gauge: &Gauge) -> Option<Condition> {
        let kinds = Some(kinds(system)).filter(|kinds| kinds.len() > 1 && !gauge.info.of_check)?;
        Some(Condition::new(KIND, kinds[0].name()))
    }

    fn lower_is_better(system: &Trials, gauge: &Gauge) -> bool {
        let of_score = || judged_in(system, gauge).is_some_and(|judged| judged.lower_is_better);
        gauge.info.lower_is_better || (gauge.info.metric == Metric::MeanScore && of_score())
    }

    fn measure(_: &Trials, gauge: &Gauge) -> Measure {
        let check = || gauge.check.clone().unwrap_or_default();
        match gauge.info.metric {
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

    fn own(system: &Trials, gauge: &Gauge) -> Result<Option<Figure>> {
        let (metric, judged) = (gauge.info.metric, judged_in(system, gauge));
        let rate = || Draft::new(system, Self::measure(system, gauge)).rate(metric);
        let figure = match metric {
            Metric::CasePassRate => Some(rates::cases(system)),
            Metric::CheckPassRate => judged.map(|judged| labelled(rate(), judged)),
            Metric::MeanScore => judged.map(|judged| mean_score(system, judged)),
            Metric::CorrectedPassRate => judged.map(|judged| corrected_rate(system, &judged.check)),
            Metric::MeanCost => Some(rates::cost(system)),
            Metric::MedianLatencyMs | Metric::P95LatencyMs => Some(rates::latency(system, metric)),
            _ => Some(rate()),
        };
        Ok(figure.map(|figure| named(figure, gauge)))
    }

    fn pair<'a>(system: &Trials<'a>, baseline: &str, gauge: &Gauge) -> Result<Trials<'a>> {
        match (gauge.info.metric, &gauge.check) {
            (Metric::MeanScore, Some(check)) => {
                system.sift(Sieve::ScoredWith { other: baseline.to_owned(), check: check.clone() })
            }
            (Metric::MeanCost, _) => system.within(&system.group),
            _ => system.sift(Sieve::Matched(baseline.to_owned())),
        }
    }

    fn versus(paired: &Trials, baseline: &str, gauge: &Gauge) -> Result<Option<Figure>> {
        if !gauge.info.bounded {
            return paired_mean(paired, baseline, gauge);
        }
        let figure = paired_rate(paired, baseline, gauge)?.map(|figure| named(figure, gauge));
        Ok(match judged_in(paired, gauge) {
            Some(judged) => figure.map(|figure| labelled(figure, judged)),
            None => figure,
        })
    }

    fn changes(paired: &Trials, baseline: &str, gauge: &Gauge) -> Result<Option<Vec<f64>>> {
        gauge.info.bounded.then(|| case_changes(paired, baseline, gauge)).transpose()
    }

    fn contest(system: &Trials, rows: &[&Self], baseline: Option<&str>, gauge: &Gauge) -> Option<Contest> {
        against_rates(system, rows, baseline?, gauge)
    }

    fn values(system: &Trials, rows: &[&Self], gauge: &Gauge) -> Vec<f64> {
        hits(system, rows, gauge)
    }
}

/// A check's figure stands alone here, so it carries the check's name.
fn named(mut figure: Figure, gauge: &Gauge) -> Figure {
    if gauge.info.of_check {
        figure.display.label = gauge.label();
    }
    figure
}
