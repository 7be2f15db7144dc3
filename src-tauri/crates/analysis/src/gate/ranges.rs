//! Ranges have no baseline to beat. What can be asked of them is that they hold about as often as they say.

use backsight_record::words::percent;
use backsight_record::{Filter, Finite, Gauge, Measure, Metric, RequirementResult, Result, Rule};

use super::{Gate, Holding, failed, line, met, unproven};
use crate::figures::Draft;
use crate::gauges::{stressed, system_in};
use crate::ranges::levels;
use crate::tables::ForecastRow;

/// How far below its level a range's coverage may be.
const ALLOWANCE: f64 = 0.1;
const NAME: &str = "Ranges hold about as often as they say";

impl Gate<'_> {
    pub(super) fn ranges_hold(
        &self,
        rule: &Rule,
        holding: &Holding,
        filter: &Filter,
    ) -> Result<Option<RequirementResult>> {
        let (sample, gauge) = (
            system_in::<ForecastRow>(self.tables, filter, &holding.dataset, self.system)?,
            Gauge::new(Metric::RangeCoverage, None),
        );
        let Some((sample, gauge)) = sample.zip(gauge) else { return Ok(None) };
        let Some(level) = levels(&sample).into_iter().min_by(|a, b| (a - 0.9).abs().total_cmp(&(b - 0.9).abs())) else {
            let judgement =
                unproven("Its ranges state no level.", "Give each range its level, or give the policy a threshold.");
            return Ok(Some(line(rule, NAME, Some(&holding.dataset), judgement, None)));
        };
        let draft = Draft::new(&sample, Measure::Inside(Finite::new(level)));
        let (figure, least) = (draft.rate(Metric::RangeCoverage), level - ALLOWANCE);
        let reason = format!(
            "The {} interval held {}, and must be shown to hold at least {}.",
            percent(level, 0),
            figure.briefly(),
            percent(least, 0)
        );
        let judgement = match stressed(&figure, sample.unanswered(&draft.measure).count(), &gauge) {
            Some((low, _)) if low >= least => met(reason),
            Some((_, high)) if high < least => failed(reason, "Widen the ranges, and evaluate the new version."),
            _ => unproven(reason, "Record more questions, to narrow the interval."),
        };
        Ok(Some(line(rule, NAME, Some(&holding.dataset), judgement, Some((figure, filter)))))
    }
}
