//! Looks through a whole store for what needs attention, so that nobody must know where to look.

pub(crate) mod falls;
mod groups;
mod periods;
mod results;
mod spots;

use std::collections::BTreeMap;

use backsight_record::words::{capitalised, counted, listed, to_u32};
use backsight_record::{Gap, MetricRef, Progress, Result};
use backsight_stats::LEAST_DAYS_BEFORE;
use backsight_tables::ForecastRow;
use backsight_view::{Alert, AlertKind, Attention, Filter, system_in_words};
use chrono::NaiveDate;

use self::results::{Results, Watched, view_of};
use crate::Analysis;
use crate::metric_refs::{by_source, system_in};

/// A system whose last result is further than this behind its dataset's has been retired.
const RETIRED_AFTER_DAYS: i64 = 30;

/// What the search found in one leading metric of one system.
#[derive(Default)]
struct Found {
    alerts: Vec<Alert>,
    last_day: Option<NaiveDate>,
    watches: u32,
    groups: u32,
}

fn sentence(watches: u32, groups: u32, too_short: u32, retired: u32) -> String {
    let watched = match watches {
        0 => String::new(),
        _ => format!("Watching {} for a fall. ", counted(watches, "trend")),
    };
    let mut sentence = format!("{watched}Searched {} for a weak spot.", counted(groups, "group"));
    if too_short > 0 {
        sentence += &format!(
            " No fall can be seen yet in {}: that takes dated results on {} days.",
            counted(too_short, "system"),
            LEAST_DAYS_BEFORE + 1
        );
    }
    if retired > 0 {
        sentence += &format!(
            " It leaves out {} that stopped over {RETIRED_AFTER_DAYS} days before the rest.",
            counted(retired, "system")
        );
    }
    sentence
}

fn headline(alerts: &[Alert]) -> String {
    let open = |kinds: &[AlertKind]| {
        to_u32(alerts.iter().filter(|alert| alert.accepted.is_none() && kinds.contains(&alert.kind)).count())
    };
    let kinds: [(&[AlertKind], &str); 4] = [
        (&[AlertKind::Fell], "fall"),
        (&[AlertKind::SourceFault, AlertKind::SourceQuiet], "source"),
        (&[AlertKind::WeakSpot], "weak spot"),
        (&[AlertKind::Overdue], "backlog"),
    ];
    let parts: Vec<String> = kinds
        .into_iter()
        .filter(|(kinds, _)| open(kinds) > 0)
        .map(|(kinds, noun)| counted(open(kinds), noun))
        .collect();
    match listed(&parts) {
        Some(parts) => {
            capitalised(&format!("{parts} {} attention.", if open(AlertKind::ALL) == 1 { "needs" } else { "need" }))
        }
        None => "Nothing needs attention.".to_owned(),
    }
}

impl Analysis {
    /// Each dataset and system, with a metric that leads there.
    fn leads(&self) -> Result<Vec<(&str, &str, MetricRef)>> {
        let mut leads = Vec::new();
        for version in &self.versions().list {
            for dataset in &version.datasets {
                let metric_refs = self.leading_metrics(dataset, &version.system)?;
                leads.extend(metric_refs.into_iter().map(|metric_ref| (&**dataset, &*version.system, metric_ref)));
            }
        }
        Ok(leads)
    }

    /// One system's part, in one dataset, of the store's allowance of false alarms.
    fn share_of_a_system(&self) -> f64 {
        1.0 / self.versions().list.iter().map(|version| version.datasets.len()).sum::<usize>().max(1) as f64
    }

    fn look_at<R: Watched>(&self, dataset: &str, system: &str, metric_ref: &MetricRef, leads: usize) -> Result<Found> {
        let Some(results) = Results::<R>::of(self, dataset, system, metric_ref)? else { return Ok(Found::default()) };
        let share = self.share_of_a_system() / leads as f64;
        let (falls, watches) = falls::find(self.catalog(), &results, share)?;
        let (spots, groups) = spots::find(&results, share)?;
        let alerts = falls.into_iter().map(|fall| fall.alert).chain(spots).collect();
        Ok(Found { alerts, last_day: results.last_day(), watches, groups })
    }

    fn overdue(&self, dataset: &str, system: &str, metric_ref: &MetricRef) -> Result<Option<Alert>> {
        let Some(sample) = system_in::<ForecastRow>(self, &Filter::default(), dataset, system)? else {
            return Ok(None);
        };
        let is_overdue =
            |row: &&ForecastRow| row.gap == Some(Gap::Overdue) && !row.is_accepted && row.any_gap().is_some();
        let days: Vec<Option<NaiveDate>> = sample.rows().filter(is_overdue).map(|row| row.facts.day).collect();
        if days.is_empty() {
            return Ok(None);
        }
        let since = days.iter().flatten().min().map(NaiveDate::to_string);
        let text = format!("{} has {}", system_in_words(system), Gap::Overdue.counted(to_u32(days.len())));
        let detail = format!(
            "{}Until their outcomes come, they count against it",
            since.as_ref().map(|day| format!("The oldest fell due on {day}. ")).unwrap_or_default()
        );
        Ok(Some(Alert {
            dataset: Some(dataset.to_owned()),
            system: Some(system.to_owned()),
            since,
            figure: ForecastRow::figure(&sample, metric_ref)?,
            filter: Filter::default().with("dataset", dataset).with("system", system),
            view: Some(view_of(metric_ref)),
            ..Alert::new(AlertKind::Overdue, text, detail)
        }))
    }

    /// `others` are alerts from outside the record, to be listed among its own.
    pub fn attention(&self, others: Vec<Alert>, progress: &Progress) -> Result<Attention> {
        let leads = self.leads()?;
        let mut found: Vec<(&str, Vec<Found>)> = Vec::new();
        for own in leads.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            progress.check()?;
            let look = |(dataset, system, metric_ref): &(&str, &str, MetricRef)| {
                by_source!(metric_ref.info.source, self.look_at(dataset, system, metric_ref, own.len()))
            };
            let mut looks: Vec<Found> = own.iter().map(look).collect::<Result<_>>()?;
            let (dataset, system, metric_ref) = &own[0];
            looks[0].alerts.extend(self.overdue(dataset, system, metric_ref)?);
            found.push((dataset, looks));
        }
        let last_day = |looks: &[Found]| looks.iter().filter_map(|look| look.last_day).max();
        let mut ends: BTreeMap<&str, Option<NaiveDate>> = BTreeMap::new();
        for (dataset, looks) in &found {
            let end = ends.entry(dataset).or_default();
            *end = last_day(looks).max(*end);
        }
        let systems = found.len();
        found.retain(|(dataset, looks)| {
            last_day(looks).zip(ends[dataset]).is_none_or(|(own, end)| (end - own).num_days() <= RETIRED_AFTER_DAYS)
        });

        let total = |count: fn(&Found) -> u32| found.iter().flat_map(|(_, looks)| looks).map(count).sum::<u32>();
        let too_short = found.iter().filter(|(_, looks)| looks.iter().all(|look| look.watches == 0)).count();
        let watched = sentence(
            total(|look| look.watches),
            total(|look| look.groups),
            to_u32(too_short),
            to_u32(systems - found.len()),
        );
        let mut alerts: Vec<Alert> =
            found.into_iter().rev().flat_map(|(_, looks)| looks).flat_map(|look| look.alerts).chain(others).collect();
        // Within a kind, those on stronger evidence matter more, and then the newer versions.
        alerts.sort_by_key(|alert| {
            (
                alert.accepted.is_some(),
                alert.kind,
                std::cmp::Reverse(alert.figure.as_ref().map(|figure| figure.evidence_class)),
            )
        });
        Ok(Attention { headline: headline(&alerts), watched, alerts })
    }
}
