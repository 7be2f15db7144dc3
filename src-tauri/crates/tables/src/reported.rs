//! A row for each figure that was published without its rows.

use backsight_record::words::clipped;
use backsight_record::{Annotation, Catalog, EvidenceClass, Metric, Reported, Result, RevisionMap, TableKind};
use chrono::NaiveDate;

use crate::Table;
use crate::frame::{Frame, FrameBuilder};

pub struct ReportedRow {
    pub record: Reported,
    pub metric: Metric,
    pub day: Option<NaiveDate>,
    /// Its run's name for a person: its time, and its id unless that only repeats the time.
    pub name: String,
    /// What people have said about it.
    pub notes: Vec<String>,
    /// Why it must not count. That holds even if it is published again.
    pub invalid: Option<String>,
}

/// Only these mean the same wherever they are published.
const KNOWN: [Metric; 4] = [Metric::Accuracy, Metric::PlanInclusion, Metric::Top1, Metric::Top3];

pub(crate) fn build(catalog: &Catalog, book: &RevisionMap<Reported>) -> Result<Table<ReportedRow>> {
    let mut rows = Vec::new();
    for (key, entry) in book {
        let is_about = |note: &&Annotation| note.run.as_ref().is_none_or(|run| *run == key.run);
        let (against, notes): (Vec<_>, Vec<_>) =
            catalog.annotations_on(entry, &key.audience).filter(is_about).partition(|note| note.invalid);
        if entry.stands() || !against.is_empty() {
            let record = entry.last_known().into_owned();
            let is_rate = record.value.is_none_or(|value| (0.0..=1.0).contains(&value.get()));
            let name = match record.at.map(|at| at.written_in(catalog.zone()).chars().take(16).collect::<String>()) {
                Some(time) if key.run.get(..10) == time.get(..10) => time,
                Some(time) => format!("{time} ({})", clipped(&key.run, 40)),
                None => key.run.to_string(),
            };
            rows.push(ReportedRow {
                name,
                metric: KNOWN
                    .into_iter()
                    .find(|metric| is_rate && *metric.name() == *key.metric)
                    .unwrap_or(Metric::Other),
                day: record.at.map(|at| at.day(catalog.zone())),
                notes: notes.iter().map(|note| note.text.clone()).collect(),
                invalid: against.first().map(|note| note.text.clone()),
                record,
            });
        }
    }
    rows.sort_by_key(|row| row.record.at.map(|at| at.span(catalog.zone()).first));
    let (data, layout) = FrameBuilder::new(&rows)
        .dimension("dataset", |row| Some(&row.record.key.dataset))
        .dimension("system", |row| Some(&row.record.key.system))
        .dimension("run", |row| Some(&row.record.key.run))
        .dimension("metric", |row| Some(&row.record.key.metric))
        .dimension("skill", |row| row.record.key.group.get("skill"))
        .dimension("regime", |row| row.record.key.group.get("regime").or(row.record.labels.regime.as_ref()))
        .dimension("evidence", |row| Some(row.evidence().name()))
        .dimension("client", |row| row.record.key.audience.client())
        .dimension("audience", |row| Some(row.record.key.audience.to_string()))
        .finish(|row| [Some(&row.record.key.group), Some(&row.record.labels.dims)], |row| row.day)?;
    Ok(Table::new(rows, Frame::new(data, &layout), catalog, |table| table == TableKind::Reported))
}

impl ReportedRow {
    pub fn evidence(&self) -> EvidenceClass {
        self.record.labels.evidence.unwrap_or(EvidenceClass::Unstated)
    }
}
