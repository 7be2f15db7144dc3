//! Falls: a system, a skill or a group of cases that is doing worse than it used to.

use std::collections::BTreeMap;

use backsight_record::{AcceptedFall, Catalog, Finite, MetricRef, MetricSource, Result};
use backsight_stats::{Dated, Fall, LEAST_DAYS_BEFORE, find_fall};
use backsight_tables::{ForecastRow, Grade, Graded};
use backsight_view::{Alert, AlertKind, Filter, Group, Measure, Narrowing, Trend, system_in_words};
use chrono::{Datelike, NaiveDate};

use super::groups::{self, Grouping};
use super::results::{Results, Watched, in_brief, view_of};
use crate::Analysis;
use crate::metric_refs::by_source;

const MOST_GROUPINGS: usize = 12;
const MOST_GROUPS_OF_CASES: usize = 30;
const MOST_SKILLS: usize = 2000;
/// Of one system's groups that fell together, the clearest are enough to go by.
const MOST_GROUPS_NAMED: usize = 5;
/// A group that fell this many times as far as the whole is where to look, even if its fewer rows show it less surely.
const STEEPER: f64 = 1.5;
const TREND_DAYS: usize = 30;

pub(crate) struct StandingFall {
    pub alert: Alert,
    /// What accepting it would store, with no reason yet.
    pub to_accept: AcceptedFall,
}

struct Series {
    group: Group,
    results: Vec<Dated>,
}

impl Series {
    fn has_enough_days(&self) -> bool {
        let mut days = foldhash::HashSet::default();
        self.results.iter().any(|result| days.insert(result.day) && days.len() > LEAST_DAYS_BEFORE)
    }

    /// How far its mean since a day is below that before.
    fn drop_since(&self, since: i32) -> f64 {
        let mean = |is_later: bool| {
            let values =
                Vec::from_iter(self.results.iter().filter(|one| (one.day >= since) == is_later).map(|one| one.value));
            values.iter().sum::<f64>() / values.len() as f64
        };
        mean(false) - mean(true)
    }

    fn trend(&self, since: i32) -> Trend {
        let mut days: BTreeMap<i32, (f64, f64)> = BTreeMap::new();
        for result in &self.results {
            let (sum, count) = days.entry(result.day).or_default();
            (*sum, *count) = (*sum + result.value, *count + 1.0);
        }
        let mean = |(_, (sum, count)): (&i32, &(f64, f64))| Finite::new(sum / count);
        let mut before: Vec<Finite> = days.range(..since).rev().take(TREND_DAYS).filter_map(mean).collect();
        before.reverse();
        Trend { before, after: days.range(since..).filter_map(mean).collect() }
    }
}

fn dated<R: Graded>(row: &R, value: f64, source: MetricSource) -> Option<Dated> {
    let facts = row.facts();
    Some(Dated {
        day: facts.day?.num_days_from_ce(),
        case: (source != MetricSource::Forecasts).then_some(facts.item),
        value,
    })
}

fn of_groups<R: Watched>(results: &Results<R>) -> Result<Vec<Series>> {
    let table = results.sample.table;
    let source = results.metric_ref.info.source;
    let groupings: Vec<Grouping> = match source {
        MetricSource::Forecasts => Vec::new(),
        MetricSource::Routes => {
            let ids = Vec::from_iter(results.rows.iter().map(|row| row.facts().id));
            Vec::from_iter(groups::by_dimension(table, &ids, "skill", MOST_SKILLS)?)
        }
        MetricSource::Runs => groups::all(table, &results.rows, MOST_GROUPINGS, MOST_GROUPS_OF_CASES)?,
    };
    let mut all = Vec::new();
    for grouping in groupings.iter().filter(|grouping| grouping.is_of_values()) {
        let first = all.len();
        all.extend(grouping.levels.iter().map(|level| Series {
            group: [(grouping.dimension.clone(), level.words.clone())].into(),
            results: Vec::new(),
        }));
        for ((row, &value), &level) in results.rows.iter().zip(&results.values).zip(&grouping.of_row) {
            if let Some(series) = all.get_mut(first + level as usize) {
                series.results.extend(dated(*row, value, source));
            }
        }
    }
    all.retain(Series::has_enough_days);
    Ok(all)
}

fn date(day: i32) -> NaiveDate {
    NaiveDate::from_num_days_from_ce_opt(day).unwrap_or_default()
}

fn described<R: Watched>(
    catalog: &Catalog,
    results: &Results<R>,
    series: &Series,
    fall: &Fall,
    share: f64,
) -> Result<StandingFall> {
    let (id, metric_ref) = (&results.sample.id, results.metric_ref);
    let is_of_it = |own: &AcceptedFall| {
        (&own.dataset, &own.system, own.metric, &own.group)
            == (&id.dataset, &id.system, metric_ref.info.metric, &series.group)
    };
    let mut accepted =
        catalog.accepted_falls.iter().rev().find(|(_, own)| is_of_it(own) && date(fall.since) <= own.through);
    let mut since = fall.since;
    let mut from = i32::MIN;
    // What was accepted is the level that it fell to, and not whatever comes after.
    if let Some((_, own)) = accepted {
        let later = series.results.iter().copied().filter(|result| date(result.day) >= own.since).collect();
        if let Some(further) = find_fall(later, share).filter(|further| date(further.since) > own.through) {
            since = further.since;
            from = own.since.num_days_from_ce();
            accepted = None;
        }
    }

    let of_group =
        series.group.iter().fold(results.filter.clone(), |filter, (dimension, value)| filter.with(dimension, value));
    let filter = Filter { from: Some(date(since).to_string()), ..of_group };
    let whole = results.whole()?;
    let mut group = whole.group.clone();
    group.extend(series.group.clone());
    let earlier = whole.within(&group)?.narrow(Narrowing::Days { from, to: since - 1 });
    let figure = results.figure_under(&filter)?;
    let against = R::figure(&earlier, metric_ref)?;
    let place: String =
        series.group.iter().map(|(dimension, value)| format!(" where {dimension} is {value}")).collect();
    let text = format!("{} has been worse{place} since {}", system_in_words(&id.system), date(since));
    let detail = match (&figure, &against) {
        (Some(now), Some(before)) => format!("{}: {}, after {}", now.display.label, in_brief(now), in_brief(before)),
        _ => String::new(),
    };
    Ok(StandingFall {
        alert: Alert {
            dataset: Some(id.dataset.clone()),
            system: Some(id.system.clone()),
            group: series.group.clone(),
            since: Some(date(since).to_string()),
            figure,
            filter,
            view: Some(view_of(metric_ref)),
            against,
            trend: Some(series.trend(since)),
            accepted: accepted.map(|(stamp, own)| catalog.authorship(stamp, Some(&own.reason))),
            ..Alert::new(AlertKind::Fell, text, detail)
        },
        to_accept: AcceptedFall {
            dataset: id.dataset.clone(),
            system: id.system.clone(),
            metric: metric_ref.info.metric,
            group: series.group.clone(),
            since: date(since),
            through: results.last_day().unwrap_or_default(),
            reason: String::new(),
        },
    })
}

/// The falls, and how many series were watched. The whole gets half of `share` if there are groups, and they the rest.
pub(super) fn find<R: Watched>(
    catalog: &Catalog,
    results: &Results<R>,
    share: f64,
) -> Result<(Vec<StandingFall>, u32)> {
    let rows = results.rows.iter().zip(&results.values);
    let whole = Series {
        group: Group::new(),
        results: rows.filter_map(|(row, &value)| dated(*row, value, results.metric_ref.info.source)).collect(),
    };
    if !whole.has_enough_days() {
        return Ok((Vec::new(), 0));
    }
    let groups = of_groups(results)?;
    let of_whole = if groups.is_empty() { share } else { share / 2.0 };
    let of_group = of_whole / groups.len() as f64;
    let overall = find_fall(whole.results.clone(), of_whole);
    let mut fallen: Vec<(&Series, Fall)> =
        groups.iter().filter_map(|series| Some((series, find_fall(series.results.clone(), of_group)?))).collect();
    fallen.sort_by(|a, b| a.1.p_value.total_cmp(&b.1.p_value));

    let mut falls = Vec::new();
    if let Some(overall) = &overall {
        falls.push(described(catalog, results, &whole, overall, of_whole)?);
    }
    // A group that only fell along with the whole says no more than the whole does.
    let is_own = |series: &Series, fall: &Fall| {
        overall.as_ref().is_none_or(|overall| {
            let is_steeper = series.drop_since(fall.since) > STEEPER * whole.drop_since(overall.since);
            is_steeper || fall.p_value < overall.p_value || fall.since > overall.since
        })
    };
    for (series, fall) in fallen.iter().filter(|(series, fall)| is_own(series, fall)) {
        if falls.iter().filter(|named| named.alert.accepted.is_none()).count() <= MOST_GROUPS_NAMED {
            falls.push(described(catalog, results, series, fall, of_group)?);
        }
    }
    Ok((falls, 1 + groups.len() as u32))
}

/// Since when these calls have been right less often, judged as if nothing else were watched.
pub(crate) fn fallen_since(calls: &[&ForecastRow]) -> Option<NaiveDate> {
    let hit =
        |row: &&ForecastRow| dated(*row, f64::from(row.grade(&Measure::Call) == Grade::Hit), MetricSource::Forecasts);
    find_fall(calls.iter().filter_map(hit).collect(), 1.0).map(|fall| date(fall.since))
}

impl Analysis {
    fn falls_on<R: Watched>(
        &self,
        dataset: &str,
        system: &str,
        metric_ref: &MetricRef,
        share: f64,
    ) -> Result<Vec<StandingFall>> {
        match Results::<R>::of(self, dataset, system, metric_ref)? {
            Some(results) => Ok(find(self.catalog(), &results, share)?.0),
            None => Ok(Vec::new()),
        }
    }

    /// Those that Overview shows. `leads` are the system's leading metrics there.
    pub(crate) fn falls_in(&self, dataset: &str, system: &str, leads: &[MetricRef]) -> Result<Vec<StandingFall>> {
        let share = self.share_of_a_system() / leads.len() as f64;
        let mut falls = Vec::new();
        for metric_ref in leads {
            falls.extend(by_source!(metric_ref.info.source, self.falls_on(dataset, system, metric_ref, share))?);
        }
        Ok(falls)
    }

    /// A system's falls that nobody has accepted, each in words and as its acceptance would be stored.
    pub fn falls_to_accept(&self, system: &str, dataset: Option<&str>) -> Result<Vec<(String, AcceptedFall)>> {
        let datasets = self.versions().named(system).into_iter().flat_map(|version| &version.datasets);
        let mut open = Vec::new();
        for own in datasets.filter(|own| dataset.is_none_or(|dataset| dataset == &***own)) {
            for fall in self.falls_in(own, system, &self.leading_metrics(own, system)?)? {
                if fall.alert.accepted.is_none() {
                    open.push((fall.alert.text, fall.to_accept));
                }
            }
        }
        Ok(open)
    }
}
