//! The pass rate, period by period.

use backsight_record::{BLANK, Result};
use backsight_tables::is_calendar;
use backsight_view::ChartId;
use backsight_view::plot::{Intervals, Plot, Shape};

use super::{Trials, rates};
use crate::headlines::cut_note;
use crate::query::Query;

const FITTING_PERIODS: usize = 45;
const MOST_PERIODS: usize = 120;

/// Nothing unless its runs span two periods.
pub(super) fn plot(system: &Trials, query: &Query) -> Result<Option<Plot>> {
    let chosen = query.along.as_deref().filter(|along| is_calendar(along));
    let Some(period) = chosen.or(system.table.frame.fitting_period(&system.ids, FITTING_PERIODS)?) else {
        return Ok(None);
    };
    let mut periods = system.split(&[period])?;
    periods.retain(|part| part.label != BLANK);
    if periods.len() < 2 {
        return Ok(None);
    }
    let shown = &periods[periods.len().saturating_sub(MOST_PERIODS)..];
    let points = shown.iter().map(|part| part.slice(vec![rates::runs(part)]).point()).collect();
    Ok(Some(Plot {
        id: ChartId::Periods,
        title: "Runs passed over time".to_owned(),
        note: format!("By {period}.{}", cut_note("last", shown.len(), periods.len(), "periods")),
        shape: Shape::Timeline(Intervals { rate_name: "passed", baseline_name: None, coin: false, points }),
    }))
}
