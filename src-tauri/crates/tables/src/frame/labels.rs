//! A dimension's value in each row, as text. The calendar's are made when they are first asked for.

use std::sync::PoisonError;

use backsight_record::{Moment, Result, named_enum};
use chrono::{Datelike, NaiveDate};
use polars::prelude::{ChunkAgg, Column, DataFrame, IntoLazy, col, when};

use super::{DAY, FILE_PREFIX, Frame};
use crate::columns::{Columnar, OrInternal, categorical};

named_enum! {
    /// Finest first.
    Period {
        Day = "day",
        Week = "week",
        Month = "month",
        Quarter = "quarter",
        Year = "year",
    }
}

impl Period {
    /// Written so that text order is time order. Weeks are ISO weeks.
    pub fn label(self, day: NaiveDate) -> String {
        match self {
            Self::Day => day.to_string(),
            Self::Week => format!("{}-W{:02}", day.iso_week().year(), day.iso_week().week()),
            Self::Month => format!("{}-{:02}", day.year(), day.month()),
            Self::Quarter => format!("{}-Q{}", day.year(), day.month().div_ceil(3)),
            Self::Year => day.year().to_string(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Column(String),
    Number(String),
    Time(String),
    /// The period that a row falls due in.
    Due(Period),
    /// The same, but for the datasets whose files have a column of that name.
    OwnOrDue(Period),
}

#[derive(Clone)]
pub(super) enum Labels {
    /// In every row, so that no query is needed.
    Same(Option<String>),
    /// Categorical, or plain strings.
    Each(Column),
}

impl Labels {
    fn of(column: Option<Column>) -> Self {
        let Some(column) = column else { return Self::Same(None) };
        if let Some(categories) = column.try_cat32()
            && column.null_count() == 0
            && let Some((least, most)) = categories.physical().min_max()
            && least == most
        {
            return Self::Same(categories.get_mapping().cat_to_str(least).map(str::to_owned));
        }
        Self::Each(column)
    }
}

impl Frame {
    fn periods(&self, period: Period) -> Result<Option<Column>> {
        let Some(days) = self.column(DAY) else { return Ok(None) };
        let label = |day: i32| period.label(NaiveDate::from_epoch_days(day).unwrap_or_default());
        categorical("due", days.date().or_internal()?.phys.iter(), label).map(Some)
    }

    /// A file's own `year` wins in its dataset, and leaves the other datasets theirs.
    fn own_or_due(&self, period: Period) -> Result<Option<Column>> {
        let own = self.column(&format!("{FILE_PREFIX}{period}")).map(|own| own.clone().with_name("own".into()));
        let (Some(own), Some(due), Some(datasets)) = (own.clone(), self.periods(period)?, self.column("dataset"))
        else {
            return Ok(own);
        };
        let has_own = col("own").count().over([col("dataset")]).or_internal()?.gt(0);
        let frame = DataFrame::new_infer_height(vec![own, due, datasets.clone()]).or_internal()?;
        let chosen =
            frame.lazy().select([when(has_own).then(col("own")).otherwise(col("due"))]).collect().or_internal()?;
        Ok(chosen.into_columns().pop())
    }

    /// A dimension that this table lacks is blank in every row.
    pub(super) fn labels(&self, dimension: &str) -> Result<Labels> {
        let Some(source) = self.source_of(dimension) else { return Ok(Labels::Same(None)) };
        let known = || self.labels.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(labels) = known().get(source) {
            return Ok(labels.clone());
        }
        let labels = Labels::of(match source {
            Source::Column(name) => self.column(name).cloned(),
            Source::Time(name) => {
                Some(categorical(name, Moment::read(name, &self.data)?.into_iter(), |time| time.to_string())?)
            }
            Source::Number(name) => {
                // Adding zero makes -0 the same as 0.
                let numbers = f64::read(name, &self.data)?.into_iter().map(|number| Some((number? + 0.0).to_bits()));
                Some(categorical(name, numbers, |bits| f64::from_bits(bits).to_string())?)
            }
            Source::Due(period) => self.periods(*period)?,
            Source::OwnOrDue(period) => self.own_or_due(*period)?,
        });
        known().insert(source.clone(), labels.clone());
        Ok(labels)
    }
}
