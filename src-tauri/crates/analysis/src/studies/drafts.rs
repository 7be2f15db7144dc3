//! The study that would test a figure on rows that are yet to come.

use backsight_record::{Catalog, Error, EvidenceClass, Finite, Metric, PlanMetric, Result, Study, Within};
use backsight_tables::is_calendar;
use backsight_view::{Depth, Filter, Measure, RowRule, Scale, Selection};

use super::claim;
use crate::Analysis;
use crate::metric_refs::{Measurable, by_source, measured_in};

/// For a metric with no confidence sequence.
const USUAL_SIZE: u32 = 100;

/// The figure's own metric if a study can test it, else the one that leads its view.
fn testable(metric: Metric, measure: &Measure) -> Result<(Metric, Option<String>)> {
    Ok(match measure {
        Measure::Nothing => return Err(Error::usage("A reported figure has no rows, so no study can start from it.")),
        Measure::Check(check) | Measure::ByModel(check) => (Metric::CheckPassRate, Some(check.clone())),
        Measure::Scored(check) => (Metric::MeanScore, Some(check.clone())),
        _ if PlanMetric::of(metric).is_some_and(|info| info.primary && !info.of_check) => (metric, None),
        Measure::Event(Scale::Score) => (Metric::Auc, None),
        Measure::Event(_) => (Metric::Brier, None),
        Measure::Inside(_) | Measure::Below(_) | Measure::Quantiles => (Metric::Wis, None),
        Measure::Estimated => (Metric::Mae, None),
        Measure::Outcomes | Measure::Happened(_) => (Metric::MulticlassBrier, None),
        Measure::Ranked => (Metric::RankIc, None),
        measure if measure.is_of_routes() => (crate::routing::metric_of(Depth::Anywhere), None),
        measure if measure.is_of_runs() => (Metric::RunPassRate, None),
        _ => (Metric::Accuracy, None),
    })
}

/// An id that nothing has had.
pub(crate) fn free_id(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem: String = stem.chars().filter(|letter| !letter.is_control()).take(150).collect();
    let stem = stem.trim();
    let mut id = stem.to_owned();
    let mut number = 1u32;
    while is_taken(&id) {
        number += 1;
        id = format!("{stem}-{number}");
    }
    id
}

impl Analysis {
    /// The class of the rows so far, and the cautious end of their interval.
    fn so_far<R: Measurable>(&self, study: &Study) -> Result<Option<(EvidenceClass, Option<f64>)>> {
        let Some(metric_ref) = study.metric_ref() else { return Ok(None) };
        let Some(sample) =
            measured_in::<R>(self, &Filter::of_study(study), [&study.dataset, &study.system], &metric_ref)?.0
        else {
            return Ok(None);
        };
        let Some(figure) = R::own(&sample, &metric_ref)? else { return Ok(None) };
        let bound = match &figure.interval {
            Some(interval) if R::lower_is_better(&sample, &metric_ref) => Some(interval.high),
            Some(interval) => Some(interval.low),
            None if metric_ref.info.bounded => None,
            None => figure.value,
        };
        Ok(Some((figure.evidence_class, bound.map(Finite::get))))
    }

    pub fn draft_study(&self, catalog: &Catalog, filter: &Filter, rows: &Selection, metric: Metric) -> Result<Study> {
        let (metric, check) = testable(metric, &rows.measure)?;
        let info = PlanMetric::of(metric).ok_or_else(|| Error::internal("no such metric"))?;
        if let Some(one) = filter.inequalities.first() {
            return Err(Error::usage(format!(
                "A study is of rows with named values, so it cannot be of those where {} is {}.",
                one.dimension,
                one.in_words()
            ))
            .hint("Take that out of the filter, or make it a regime."));
        }
        let mut within = Within::new();
        for condition in &filter.conditions {
            within.entry(condition.dimension.clone()).or_default().push(condition.value.clone());
        }
        within.extend(rows.group.iter().map(|(dimension, value)| (dimension.clone(), vec![value.clone()])));
        // What is yet to come is in no past period or round.
        let is_past =
            |name: &str| is_calendar(name) || ["system", "dataset", "round", "question", "evidence"].contains(&name);
        within.retain(|dimension, _| !is_past(&dimension.to_lowercase()));
        let other = |row_rule: &RowRule| match row_rule {
            RowRule::Paired { other, .. } | RowRule::Matched(other) | RowRule::ScoredWith { other, .. } => {
                Some(other.clone())
            }
            _ => None,
        };
        let mut study = Study {
            id: free_id(&format!("{}-{}", rows.system, check.as_deref().unwrap_or(metric.name())), |id| {
                catalog.studies.contains_key(id)
            }),
            dataset: rows.dataset.clone(),
            system: rows.system.clone(),
            baseline: if info.paired { rows.rules.iter().find_map(other) } else { None },
            last_only: filter.last_only,
            starts_now: true,
            size: (!info.sequential).then_some(USUAL_SIZE),
            metric,
            check,
            within,
            ..Study::default()
        };
        let (class, bound) = by_source!(info.source, self.so_far(&study))?.unwrap_or((EvidenceClass::Unstated, None));
        study.limit = class.max(EvidenceClass::Replay);
        if study.baseline.is_none() && !info.naive {
            study.threshold = Finite::new(match bound {
                Some(bound) if info.bounded => ((bound * 20.0).floor() / 20.0).max(0.5),
                Some(bound) => format!("{bound:.1e}").parse().unwrap_or(bound),
                None if info.bounded => 0.5,
                None => {
                    return Err(Error::usage("This figure has no value to set a threshold by.")
                        .hint("Register a study with a threshold of your own."));
                }
            });
        }
        Ok(Study { hypothesis: format!("{}, on new rows.", claim(&study)), ..study })
    }
}
