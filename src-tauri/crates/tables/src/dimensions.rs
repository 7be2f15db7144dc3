//! What the tables together can be filtered and split by.

use backsight_record::words::{clipped, to_u32};
use backsight_record::{BLANK, Error, Result};
use backsight_view::Filter;
use serde::Serialize;
use specta::Type;

use crate::Tables;
use crate::frame::{Dimension, DimensionValue, DimensionValues, Frame, natural_order};

const MOST_VALUES_OFFERED: usize = 200;

#[derive(Debug, Clone, Serialize, Type)]
pub struct Dimensions {
    pub forecasts: Vec<Dimension>,
    /// Of expected skills.
    pub runs: Vec<Dimension>,
    pub trials: Vec<Dimension>,
    pub reported: Vec<Dimension>,
    pub first_day: Option<String>,
    pub last_day: Option<String>,
}

impl Tables {
    fn frames(&self) -> [&Frame; 4] {
        [&self.forecasts.frame, &self.runs.frame, &self.routes.frame, &self.reported.frame]
    }

    /// As `check_columns`, for figures. Those cannot be picked by what happened.
    pub fn check_dimensions<'a>(&self, filter: &'a Filter, others: impl IntoIterator<Item = &'a String>) -> Result<()> {
        let names: Vec<&String> = filter.names().chain(others).collect();
        let is_hindsight = |name: &&&String| {
            let frames = self.frames();
            let mut knowing = frames.iter().filter(|frame| frame.has_dimension(name)).peekable();
            knowing.peek().is_some() && knowing.all(|frame| frame.is_hindsight(name))
        };
        if let Some(name) = names.iter().find(is_hindsight) {
            return Err(Error::usage(format!(
                "Figures cannot be picked by {name}, which tells what happened: they would choose their own result."
            ))
            .hint("Rows, exports and SQL can be."));
        }
        self.check_columns(names.into_iter())
    }

    /// Fails on a name that no table knows. One that only another table knows is blank, so that a filter
    /// can hold across views.
    pub fn check_columns<'a>(&self, mut names: impl Iterator<Item = &'a String>) -> Result<()> {
        let frames = self.frames();
        let is_empty = self.forecasts.rows.is_empty() && self.runs.rows.is_empty() && self.reported.rows.is_empty();
        match names.find(|name| !frames.iter().any(|frame| frame.has_dimension(name))) {
            Some(unknown) if !is_empty => {
                let mut known: Vec<&str> = frames.iter().flat_map(|frame| frame.dimension_names()).collect();
                known.sort_unstable();
                known.dedup();
                Err(Error::usage(format!("There is no dimension \"{unknown}\"."))
                    .hint(format!("The dimensions are {}.", clipped(&known.join(", "), 600))))
            }
            _ => Ok(()),
        }
    }

    /// What the rows under a filter can be split by, and the days that the whole scope spans.
    pub fn dimensions(&self, filter: &Filter) -> Result<Dimensions> {
        let of = |frame: &Frame| frame.dimensions(&frame.select(filter)?);
        let mut days = Vec::new();
        for frame in self.frames() {
            days.extend(frame.days(&frame.select(&Filter::default())?)?);
        }
        Ok(Dimensions {
            forecasts: of(&self.forecasts.frame)?,
            runs: of(&self.routes.frame)?,
            trials: of(&self.runs.frame)?,
            reported: of(&self.reported.frame)?,
            first_day: days.iter().min().map(ToString::to_string),
            last_day: days.iter().max().map(ToString::to_string),
        })
    }

    /// A dimension's values that contain `search`, with their rows in every table.
    pub fn dimension_values(&self, filter: &Filter, dimension: &str, search: &str) -> Result<DimensionValues> {
        let (mut counts, search) = (foldhash::HashMap::<String, u32>::default(), search.trim().to_lowercase());
        // A run is counted once, and not again for each skill expected of it.
        let repeats =
            |frame: &Frame| std::ptr::eq(frame, &self.routes.frame) && self.runs.frame.has_dimension(dimension);
        for frame in self.frames().into_iter().filter(|frame| frame.has_dimension(dimension) && !repeats(frame)) {
            for (value, rows) in frame.counts(&frame.select(filter)?, dimension)? {
                let value = value.unwrap_or_else(|| BLANK.to_owned());
                if search.is_empty() || value.to_lowercase().contains(&search) {
                    *counts.entry(value).or_default() += rows;
                }
            }
        }
        let (total, mut found) = (to_u32(counts.len()), Vec::from_iter(counts));
        if found.len() > MOST_VALUES_OFFERED {
            found.select_nth_unstable_by(MOST_VALUES_OFFERED, |a, b| natural_order(&a.0, &b.0));
            found.truncate(MOST_VALUES_OFFERED);
        }
        found.sort_by(|a, b| natural_order(&a.0, &b.0));
        let values = found.into_iter().map(|(value, count)| DimensionValue { value, count }).collect();
        Ok(DimensionValues { values, total })
    }
}
