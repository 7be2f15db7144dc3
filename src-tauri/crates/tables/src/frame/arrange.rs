//! The names by which a frame's columns are listed and asked for.

use std::collections::HashMap;
use std::sync::Mutex;

use backsight_record::Zone;
use chrono::NaiveDate;
use polars::prelude::DataFrame;

use super::labels::{Period, Source};
use super::{ColumnType, EACH_PREFIX, FILE_PREFIX, Frame, Layout, REGIME_PREFIX};

/// These always mean Backsight's own column. For any other name, a file's own column wins.
const RESERVED: [&str; 9] =
    ["result_kind", "system", "dataset", "subject", "client", "regime", "evidence", "trial", "skill"];

/// These tell what happened. A figure of the rows that one of them picks would have chosen its own result.
const HINDSIGHT: [&str; 11] = [
    "status",
    "outcome",
    "outcome_label",
    "change",
    "observed",
    "end_price",
    "verdict",
    "explanation",
    "known_at",
    "why",
    "place",
];

/// Each column whose name starts so, in order: the rest of its name, and the whole.
fn named<'a>(data: &'a DataFrame, prefix: &str) -> Vec<(&'a str, &'a str)> {
    let names = data.columns().iter().map(|column| column.name().as_str());
    let mut found: Vec<(&str, &str)> = names.filter_map(|name| Some((name.strip_prefix(prefix)?, name))).collect();
    found.sort_unstable();
    found
}

impl Frame {
    pub(crate) fn new(data: DataFrame, layout: &Layout) -> Self {
        let regimes = named(&data, REGIME_PREFIX);
        let own_columns = named(&data, FILE_PREFIX);
        let mut listed: Vec<String> = Vec::new();
        let mut types = HashMap::new();
        let mut fields: Vec<(String, Source)> = Vec::new();
        let mut dimensions: Vec<(String, Source)> = Vec::new();
        for &(name, column_type, is_dimension) in &layout.0 {
            listed.push(name.to_owned());
            types.insert(name.to_owned(), column_type);
            let source = match column_type {
                ColumnType::Text => Source::Column(name.to_owned()),
                ColumnType::Number => Source::Number(name.to_owned()),
                ColumnType::Day | ColumnType::Time => Source::Time(name.to_owned()),
            };
            if is_dimension {
                dimensions.push((name.to_owned(), source));
            } else {
                fields.push((name.to_owned(), source));
            }
            if name == "regime" {
                for &(regime, column) in &regimes {
                    listed.push(column.to_owned());
                    dimensions.push((regime.to_owned(), Source::Column(column.to_owned())));
                }
            }
        }
        for &(name, column) in &own_columns {
            let is_a_rule = regimes.iter().any(|(regime, _)| regime.eq_ignore_ascii_case(name));
            let name = if RESERVED.contains(&name) || is_a_rule { column } else { name };
            listed.push(column.to_owned());
            dimensions.retain(|(other, _)| other != name);
            dimensions.push((name.to_owned(), Source::Column(column.to_owned())));
        }
        for &period in Period::ALL {
            let is_in_a_file = own_columns.iter().any(|(name, _)| *name == period.name());
            dimensions.retain(|(name, _)| name != period.name());
            dimensions
                .push((period.to_string(), if is_in_a_file { Source::OwnOrDue(period) } else { Source::Due(period) }));
            dimensions.push((format!("due.{period}"), Source::Due(period)));
        }
        fields.retain(|(field, _)| !dimensions.iter().any(|(name, _)| name.eq_ignore_ascii_case(field)));
        Self {
            data,
            listed,
            types,
            dimensions,
            fields,
            labels: Mutex::default(),
            numbers: Mutex::default(),
            zone: Zone::UTC,
            today: NaiveDate::default(),
        }
    }

    pub(super) fn source_of(&self, dimension: &str) -> Option<&Source> {
        let all = || self.dimensions.iter().chain(&self.fields);
        let exact = all().find(|(name, _)| name == dimension);
        match exact.or_else(|| all().find(|(name, _)| name.eq_ignore_ascii_case(dimension))) {
            Some((_, source)) => Some(source),
            None => {
                let name = dimension.strip_prefix(EACH_PREFIX)?;
                all().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, source)| source)
            }
        }
    }

    /// Whether a name is that of one of Backsight's own columns that tell what happened.
    pub fn is_hindsight(&self, dimension: &str) -> bool {
        let source = self.source_of(dimension);
        self.fields.iter().any(|(name, own)| Some(own) == source && HINDSIGHT.contains(&name.as_str()))
    }

    pub fn has_dimension(&self, dimension: &str) -> bool {
        self.source_of(dimension).is_some()
    }
}
