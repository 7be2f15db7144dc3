//! Forecasts and prices in shapes that other projects define. The shape says what each field is, so nothing is asked.

mod earnings_kit;
mod fatebook;
mod forecastbench;
mod hubverse;
mod metaculus;
mod nixtla;
mod ragas;
mod vendors;

use backsight_record::Result;
use serde_json::Value;

pub(crate) use self::ragas::ragas_metrics;
pub(crate) use self::vendors::vendor_header;
use crate::logs::{Outline, nan_as_null};
use crate::text::bad_file;
use crate::{Source, Table};

/// A JSON document that is read whole.
#[derive(Clone, Copy)]
pub(crate) enum Document {
    EarningsKit,
    ForecastBench,
    Metaculus,
    AlphaVantage,
}

pub(crate) fn document(outline: &Outline) -> Option<Document> {
    let has_round = ["forecast_due_date", "question_set", "question-set"].iter().any(|key| outline.has(&[key]));
    let has_questions =
        ["questions[]", "forecasts[]", "resolutions[]"].iter().any(|list| outline.has_under(list, &["id", "source"]));
    if outline.has(&["events[].event_id"]) || outline.has(&["forecasts[].event_id"]) {
        Some(Document::EarningsKit)
    } else if has_round && has_questions {
        Some(Document::ForecastBench)
    } else if ["", "[]", "results[]"]
        .iter()
        .any(|holder| outline.has_under(holder, &["id", "title", "curation_status"]))
    {
        Some(Document::Metaculus)
    } else if outline.has(&["Meta Data"]) {
        Some(Document::AlphaVantage)
    } else {
        None
    }
}

impl Document {
    pub fn read(self, text: &str, name: &str, source: &mut Source) -> Result<()> {
        let file: Value = serde_json::from_str(&nan_as_null(text))
            .map_err(|cause| bad_file(name, format!("its JSON breaks: {cause}")))?;
        let (format, tables) = match self {
            Self::EarningsKit => ("The earnings kit", vec![earnings_kit::read(&file, text, name)]),
            Self::ForecastBench => ("ForecastBench", forecastbench::read(&file, name, &mut source.warnings)),
            Self::Metaculus => (metaculus::FORMAT, metaculus::read_posts(&file, name, &mut source.warnings)),
            Self::AlphaVantage => ("Alpha Vantage", vec![vendors::alpha_vantage(&file, name)?]),
        };
        source.format = Some(format);
        source.tables = tables;
        Ok(())
    }
}

/// The same rows with their columns named by role, if the table's shape is known.
pub(crate) fn table(mut table: Table, source: &mut Source) -> Table {
    let warnings = &mut source.warnings;
    let (format, known) = if let Some(known) = hubverse::recognise(&table, warnings) {
        ("Hubverse", known)
    } else if let Some(known) = nixtla::recognise(&table) {
        (nixtla::FORMAT, known)
    } else if let Some(known) = vendors::yfinance(&table) {
        ("yfinance", known)
    } else if let Some(known) = metaculus::recognise(&table, warnings) {
        (metaculus::FORMAT, known)
    } else if let Some(known) = fatebook::recognise(&table) {
        ("Fatebook export", known)
    } else {
        vendors::join_day_and_time(&mut table);
        return table;
    };
    source.format = Some(format);
    known
}
