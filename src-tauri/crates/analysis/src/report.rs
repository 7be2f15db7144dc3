//! Which dashboard answers a query.

use backsight_record::{Progress, Result};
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
}
