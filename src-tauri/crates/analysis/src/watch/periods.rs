//! What a stretch of time brought: the rows that are new, and each system's results beside the stretch before.

use backsight_record::words::{counted, listed, to_u32};
use backsight_record::{Instant, MetricRef, Moment, Result};
use backsight_tables::{Facts, ForecastRow};
use backsight_view::{DigestLine, Narrowing, News};
use chrono::{Datelike, NaiveDate};

use super::results::{Results, Watched};
use crate::Analysis;
use crate::metric_refs::by_source;

impl Analysis {
    pub fn news(&self, since: Instant) -> News {
        let is_new = |facts: &Facts| !facts.retracted && facts.clock.entered > Some(since);
        let forecasts = to_u32(self.forecasts.rows.iter().filter(|row| is_new(&row.facts)).count());
        let is_newly_scored = |row: &&ForecastRow| row.facts.clock.scorable > Some(since) && row.exclusion().is_none();
        let settled = to_u32(self.forecasts.rows.iter().filter(is_newly_scored).count());
        let runs = to_u32(self.runs.rows.iter().filter(|row| is_new(&row.facts)).count());
        let counts = [(forecasts, "new forecast"), (settled, "newly scored forecast"), (runs, "new run")];
        let parts: Vec<String> =
            counts.into_iter().filter(|&(rows, _)| rows > 0).map(|(rows, noun)| counted(rows, noun)).collect();
        let text = listed(&parts).unwrap_or_else(|| "Nothing new".to_owned());
        News { since: Moment::to_the_second(since).written_in(self.zone), forecasts, settled, runs, text }
    }

    /// The last day on which a forecast was scored or a run made, in one dataset or in any.
    pub fn last_day_with_a_result(&self, dataset: Option<&str>) -> Option<NaiveDate> {
        let is_in = |own: &str| dataset.is_none_or(|dataset| dataset == own);
        let forecasts = self
            .forecasts
            .rows
            .iter()
            .filter(|row| is_in(&row.dataset) && row.exclusion().is_none())
            .map(|row| &row.facts);
        let runs = self.runs.rows.iter().filter(|row| is_in(&row.key.dataset)).map(|row| &row.facts);
        forecasts.chain(runs).filter(|facts| !facts.retracted).filter_map(|facts| facts.day).max()
    }

    fn digest_line<R: Watched>(
        &self,
        dataset: &str,
        system: &str,
        metric_ref: &MetricRef,
        [from, to]: [i32; 2],
    ) -> Result<Option<DigestLine>> {
        let Some(results) = Results::<R>::of(self, dataset, system, metric_ref)? else { return Ok(None) };
        let during = |from: i32, to: i32| R::figure(&results.sample.narrow(Narrowing::Days { from, to }), metric_ref);
        let Some(figure) = during(from, to)? else { return Ok(None) };
        let days = to - from + 1;
        let Some(before) = during(from - days, from - 1)? else { return Ok(None) };
        Ok((figure.n + before.n > 0).then_some(DigestLine { figure, before }))
    }

    /// A line for each system that has results in these days, or in as many days before them.
    pub fn digest_lines(&self, from: NaiveDate, to: NaiveDate) -> Result<Vec<DigestLine>> {
        let days = [from, to].map(|day| day.num_days_from_ce());
        let mut lines = Vec::new();
        for (dataset, system, metric_ref) in self.leads()? {
            lines.extend(by_source!(metric_ref.info.source, self.digest_line(dataset, system, &metric_ref, days))?);
        }
        lines.sort_by(|a, b| a.figure.dataset.cmp(&b.figure.dataset));
        Ok(lines)
    }
}
