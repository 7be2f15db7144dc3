//! Which dashboard answers a query, and which have data.

use std::collections::BTreeSet;

use backsight_record::{Metric, Progress, Result};
use backsight_tables::LEAST_NAMES;
use backsight_view::View;

use crate::dashboard::report;
use crate::query::{Extent, Query, Report};
use crate::{Analysis, calibration, direction, edge, estimates, ranges, ranking, reported, returns, routing, runs};

impl Analysis {
    pub fn report(&self, query: &Query, extent: Extent, progress: &Progress) -> Result<Report> {
        self.check_dimensions(&query.filter, query.by.iter().chain(&query.along))?;
        match query.view {
            View::Calibration => report(&calibration::Calibration, &self.forecasts, query, extent, progress),
            View::Direction => self.with_reported(
                report(&direction::Direction, &self.forecasts, query, extent, progress)?,
                query,
                extent,
            ),
            View::Edge => report(&edge::Edge, &self.forecasts, query, extent, progress),
            View::Returns => {
                report(&returns::Returns::at_cost(query.cost_bps)?, &self.forecasts, query, extent, progress)
            }
            View::Ranges => report(&ranges::Ranges, &self.forecasts, query, extent, progress),
            View::Estimates => report(&estimates::Estimates, &self.forecasts, query, extent, progress),
            View::Ranking => report(&ranking::Ranking, &self.forecasts, query, extent, progress),
            View::Leaderboard => self.leaderboard(query, extent, progress),
            View::Routing => {
                self.with_reported(report(&routing::Routing, &self.routes, query, extent, progress)?, query, extent)
            }
            View::Runs => report(&runs::Runs, &self.runs, query, extent, progress),
            View::Reported => self.with_reported(
                Report { empty: Some(reported::NEEDS.to_owned()), ..Report::default() },
                query,
                extent,
            ),
            View::Compare => {
                self.compare(&Query { filter: query.filter_in_force(), ..query.clone() }, extent, progress)
            }
        }
    }

    /// The dashboards that have something to show.
    pub fn views(&self) -> Vec<View> {
        let live = || self.forecasts.rows.iter().filter(|row| !row.facts.retracted);
        let runs = || self.runs.rows.iter().filter(|row| !row.facts.retracted);
        let reports = |metrics: &[Metric]| self.reported.rows.iter().any(|row| metrics.contains(&row.metric));
        let has_data = |view: &View| match view {
            View::Calibration => live().any(|row| row.scale.is_some() || row.said.outcomes.is_some()),
            View::Direction => live().any(|row| row.call.is_some()) || reports(&[Metric::Accuracy]),
            View::Edge => live().any(|row| row.call.is_some() && row.facts.day.is_some()),
            View::Returns => live().any(|row| row.call.is_some() && row.change().is_some()),
            View::Ranges => live().any(|row| row.said.range.is_some()),
            View::Estimates => live().any(|row| row.said.estimate.is_some()),
            View::Ranking => {
                let mut names = BTreeSet::new();
                let mut ranked = live().filter(|row| row.score_and_move().is_ok());
                ranked.any(|row| names.insert(row.facts.subject) && names.len() >= LEAST_NAMES)
            }
            View::Compare | View::Leaderboard => {
                live().next().is_some_and(|first| live().any(|row| first.system != row.system))
                    || runs()
                        .zip(runs().skip(1))
                        .any(|(a, b)| a.key.dataset == b.key.dataset && a.key.system != b.key.system)
            }
            View::Routing => {
                self.routes
                    .rows
                    .iter()
                    .any(|row| !row.facts.retracted && (row.expected.is_some() || row.forbidden.is_some()))
                    || reports(&[Metric::PlanInclusion, Metric::Top1, Metric::Top3])
            }
            View::Runs => runs().any(|row| !row.has_route || !row.checks.is_empty() || row.contract.is_some()),
            View::Reported => !self.reported.rows.is_empty(),
        };
        View::ALL.iter().copied().filter(has_data).collect()
    }
}
