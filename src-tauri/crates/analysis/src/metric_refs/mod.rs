//! One named metric of one system: alone, against another system, or as a confidence sequence. Studies, cards and the
//! gate all measure through here, with the same code as the views.

mod forecasts;
mod trials;

use backsight_record::{Metric, MetricRef, Result};
use backsight_tables::{Graded, Table};
use backsight_view::{Claim, Condition, Exclusion, Figure, Filter, Measure};

use crate::Analysis;
use crate::figures::{PairedScores, Sample, wording};

/// Calls a generic function with the kind of row that a metric is made from.
macro_rules! by_source {
    ($source:expr, $($function:ident).+($($argument:expr),*)) => {
        match $source {
            backsight_record::MetricSource::Forecasts => $($function).+::<backsight_tables::ForecastRow>($($argument),*),
            backsight_record::MetricSource::Routes => $($function).+::<backsight_tables::RouteRow>($($argument),*),
            backsight_record::MetricSource::Runs => $($function).+::<backsight_tables::RunRow>($($argument),*),
        }
    };
}
pub(crate) use by_source;

pub(crate) trait Measurable: Graded + Sized {
    /// The dimension that names its question or case, and the one that best locates a weakness.
    const KEY: &str;
    const LOCATOR: &str;

    fn table(tables: &Analysis) -> &Table<Self>;

    /// A condition that keeps unlike rows from being pooled.
    fn apart(_system: &Sample<Self>, _metric: &MetricRef) -> Option<Condition> {
        None
    }

    fn lower_is_better(_system: &Sample<Self>, metric_ref: &MetricRef) -> bool {
        metric_ref.info.lower_is_better
    }

    /// The rows that a mean leaves out for want of a cost, a latency or a score.
    fn unmeasured(figure: &Figure) -> usize {
        if !Self::OF_TRIALS {
            return 0;
        }
        figure.excluded.get(&Exclusion::Missing).map_or(0, |&rows| rows as usize)
    }

    fn measure(system: &Sample<Self>, metric_ref: &MetricRef) -> Measure;

    /// With its finding against its own baselines, if it has any. Nothing where the system gives no such answers.
    fn own(system: &Sample<Self>, metric_ref: &MetricRef) -> Result<Option<Figure>>;

    /// The system, with the rule that pairs its rows with another's.
    fn pair<'a>(system: &Sample<'a, Self>, baseline: &str, metric_ref: &MetricRef) -> Result<Sample<'a, Self>>;

    /// Of a sample that `pair` made.
    fn versus(paired: &Sample<Self>, baseline: &str, metric_ref: &MetricRef) -> Result<Option<Figure>>;

    /// For a rate, of a sample that `pair` made: how far each case's or question's result is above the baseline's.
    fn changes(paired: &Sample<Self>, baseline: &str, metric_ref: &MetricRef) -> Result<Option<Vec<f64>>>;

    /// Row by row, against a system or else its own baselines. Unanswered rows get the worst value.
    fn paired_scores(
        system: &Sample<Self>,
        rows: &[&Self],
        baseline: Option<&str>,
        metric_ref: &MetricRef,
    ) -> Option<PairedScores>;

    /// Each row's value alone.
    fn values(system: &Sample<Self>, rows: &[&Self], metric_ref: &MetricRef) -> Vec<f64>;
}

/// One system's rows in one dataset, if any of them stands.
pub(crate) fn system_in<'a, R: Measurable>(
    tables: &'a Analysis,
    filter: &Filter,
    dataset: &str,
    system: &str,
) -> Result<Option<Sample<'a, R>>> {
    let systems = Sample::systems(R::table(tables), &filter.clone().with("dataset", dataset))?;
    Ok(systems.into_iter().find(|own| own.id.system == system && own.rows().any(|row| !row.facts().retracted)))
}

/// The rows that a metric is read on, and the filter that opens them.
pub(crate) fn measured_in<'a, R: Measurable>(
    tables: &'a Analysis,
    filter: &Filter,
    [dataset, system]: [&str; 2],
    metric_ref: &MetricRef,
) -> Result<(Option<Sample<'a, R>>, Filter)> {
    let whole = system_in::<R>(tables, filter, dataset, system)?;
    match whole.as_ref().and_then(|whole| R::apart(whole, metric_ref)) {
        Some(Condition { dimension, value }) => {
            let filter = filter.without(&dimension).with(&dimension, &value);
            Ok((system_in(tables, &filter, dataset, system)?, filter))
        }
        None => Ok((whole, filter.clone())),
    }
}

/// The same number, with no finding.
pub(crate) fn descriptive(figure: Figure) -> Figure {
    let claim = Claim { limits: figure.claim.limits.clone(), ..Claim::descriptive(wording::statement(&figure)) };
    Figure { claim, ..figure }
}

/// A figure's interval, with each of `unanswered` more rows at the worst value that it could have had (rule 6). Nothing
/// where there is no interval, or no worst value.
pub(crate) fn stressed(figure: &Figure, unanswered: usize, metric_ref: &MetricRef) -> Option<(f64, f64)> {
    if unanswered > 0 && !metric_ref.info.bounded {
        return None;
    }
    let interval = figure.interval.as_ref()?;
    let (low, high) = (interval.low.get(), interval.high.get());
    let kept = f64::from(figure.n) / (f64::from(figure.n) + unanswered as f64);
    // An area under a curve loses the pairs of each such row, from both classes at worst.
    let kept = if metric_ref.info.metric == Metric::Auc { kept * kept } else { kept };
    Some(if metric_ref.info.lower_is_better { (low, high * kept + 1.0 - kept) } else { (low * kept, high) })
}
