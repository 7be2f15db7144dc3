//! What can be asked of the bulk kinds' columns without folding them.

use std::collections::{BTreeSet, HashMap};

use backsight_record::{Audience, Contents, Forecast, Judge, Name, Price, Progress, Result, Run, RunRecords, Verdict};
use polars::prelude::{DataFrame, DataType, Expr, IntoLazy, NULL, NamedFrom, Series, UniqueKeepStrategy, col, lit};

use super::Records;
use super::kinds::{BODY, Bulk, KEY, Keys};
use super::pieces::Revisions;
use crate::columns::{OrInternal, column_of, list_literal, read_all};

/// Which revisions count.
#[derive(Clone, Copy)]
enum Among<'a> {
    All,
    /// Those that are not retracted.
    Live,
    Batch(&'a str),
}

/// A column that a frame leaves out is null in every row.
fn field(frame: &DataFrame, name: &str, dtype: DataType) -> Expr {
    match column_of(frame, name) {
        Some(_) => col(name).cast(dtype),
        None => lit(NULL).cast(dtype),
    }
}

fn is_one_of<S: AsRef<str>>(frame: &DataFrame, name: &str, texts: impl IntoIterator<Item = S>) -> Expr {
    let texts: Vec<String> = texts.into_iter().map(|text| text.as_ref().to_owned()).collect();
    field(frame, name, DataType::String).is_in(lit(Series::new("".into(), texts)).implode(false), false)
}

impl Records {
    /// The distinct values of some columns, among the revisions of a kind that pass a test.
    fn distinct<T: Bulk>(
        &self,
        columns: &[&str],
        among: Among,
        test: impl FnOnce(&DataFrame) -> Expr,
        progress: &Progress,
    ) -> Result<DataFrame> {
        let [Revisions { frame, segments }] = self.revisions([T::KIND], None, progress)?;
        if frame.height() == 0 {
            return Ok(frame);
        }
        let counts = |&place: &usize| {
            let segment = &self.segments.list()[place];
            let is_live = |audience: &Audience| self.catalog.withdrawal_of(audience, &segment.stamp.batch).is_none();
            let is_among = match among {
                Among::All => true,
                Among::Live => segment.audience.as_ref().is_some_and(is_live),
                Among::Batch(batch) => *segment.stamp.batch == *batch,
            };
            is_among && segment.kind == T::KIND
        };
        let bodies: Vec<u32> =
            (0..).zip(&segments).filter(|(_, places)| places.iter().any(counts)).map(|(body, _)| body).collect();
        let test = col(BODY).is_in(list_literal(&bodies), false).and(test(&frame));
        let present: Vec<Expr> =
            columns.iter().filter(|name| column_of(&frame, name).is_some()).map(|&name| col(name)).collect();
        frame.lazy().filter(test).select(present).unique(None, UniqueKeepStrategy::Any).collect().or_internal()
    }

    fn distinct_names<T: Bulk>(&self, column: &str, among: Among, progress: &Progress) -> Result<BTreeSet<Name>> {
        Ok(read_all::<Name>(column, &self.distinct::<T>(&[column], among, |_| lit(true), progress)?)?
            .into_iter()
            .collect())
    }

    fn keys_where<T: Bulk>(&self, test: impl FnOnce(&DataFrame) -> Expr, progress: &Progress) -> Result<Keys> {
        Ok(read_all::<u32>(KEY, &self.distinct::<T>(&[KEY], Among::All, test, progress)?)?.into_iter().collect())
    }

    /// The datasets that a batch gave forecasts or runs to.
    pub fn datasets_of_batch(&self, batch: &str, progress: &Progress) -> Result<BTreeSet<Name>> {
        let mut datasets = self.distinct_names::<Forecast>("key.question.dataset", Among::Batch(batch), progress)?;
        datasets.append(&mut self.distinct_names::<Run>("key.dataset", Among::Batch(batch), progress)?);
        Ok(datasets)
    }

    /// Each audience and dataset that has a run which stands.
    pub fn run_owners(&self, progress: &Progress) -> Result<BTreeSet<(Audience, Name)>> {
        let found = self.distinct::<Run>(&["key.audience", "key.dataset"], Among::Live, |_| lit(true), progress)?;
        Ok(read_all("key.audience", &found)?.into_iter().zip(read_all("key.dataset", &found)?).collect())
    }

    /// The keys of the cases that have a trial of one of these names.
    pub fn cases_with_trials(&self, trials: &BTreeSet<Name>, progress: &Progress) -> Result<Keys> {
        if trials.is_empty() {
            return Ok(Keys::default());
        }
        self.keys_where::<Run>(|frame| is_one_of(frame, "key.trial", trials), progress)
    }

    /// The audiences that were ever given a verdict of a dataset's check.
    pub fn audiences_with_check(&self, dataset: &str, check: &str, progress: &Progress) -> Result<Vec<Audience>> {
        let test =
            |frame: &DataFrame| is_one_of(frame, "run.dataset", [dataset]).and(is_one_of(frame, "check", [check]));
        read_all("run.audience", &self.distinct::<Verdict>(&["run.audience"], Among::All, test, progress)?)
    }

    /// Each dataset and check that has a score other than 0 or 1.
    pub fn graded_checks(&self, progress: &Progress) -> Result<BTreeSet<(Name, Name)>> {
        let test = |frame: &DataFrame| {
            let score = field(frame, "score", DataType::Float64);
            score.clone().neq(lit(0.0)).and(score.neq(lit(1.0)))
        };
        let found = self.distinct::<Verdict>(&["run.dataset", "check"], Among::Live, test, progress)?;
        Ok(read_all("run.dataset", &found)?.into_iter().zip(read_all("check", &found)?).collect())
    }

    /// Whether any verdict was recorded as a score alone.
    pub(crate) fn has_bare_scores(&self, progress: &Progress) -> Result<bool> {
        let test = |frame: &DataFrame| {
            field(frame, "score", DataType::Float64)
                .is_not_null()
                .and(field(frame, "verdict", DataType::String).is_null())
        };
        Ok(self.distinct::<Verdict>(&["check"], Among::All, test, progress)?.height() > 0)
    }

    /// The cases that have a verdict on a check which a model, a person or a command has judged, which has controls, or
    /// which a ruling holds to a budget. Graders are assessed and reviewed on no others.
    pub fn reviewable_runs(&self, progress: &Progress) -> Result<RunRecords> {
        let is_reviewable = |frame: &DataFrame| {
            is_one_of(frame, "giver.by", [Judge::Model.name(), Judge::Person.name()]).or(is_one_of(
                frame,
                "giver.grader",
                ["command"],
            ))
        };
        let mut checks: Vec<Name> =
            read_all("check", &self.distinct::<Verdict>(&["check"], Among::All, is_reviewable, progress)?)?;
        checks.extend(self.catalog.controlled.keys().map(|(_, _, check, ..)| check.clone()));
        checks.extend(self.catalog.rulings.iter().map(|(_, ruled)| ruled.ruling.check.as_str().into()));
        if checks.is_empty() {
            return Ok(RunRecords::default());
        }
        self.runs(&self.keys_where::<Verdict>(|frame| is_one_of(frame, "check", checks), progress)?, progress)
    }

    /// How many prices were ever recorded, each key once.
    pub fn price_count(&self, progress: &Progress) -> Result<usize> {
        let key = ["key.audience", "key.subject", "key.at.day", "key.at.instant", "key.at.instant.nanos"];
        Ok(self.distinct::<Price>(&key, Among::All, |_| lit(true), progress)?.height())
    }

    /// Whether any price has a time of day.
    pub fn has_timed_prices(&self, progress: &Progress) -> Result<bool> {
        let [prices] = self.revisions([Price::KIND], None, progress)?;
        Ok(column_of(&prices.frame, "key.at.instant").is_some())
    }

    /// For each batch and audience: how many records of each kind it holds. The house's copies and notes are left out.
    pub fn contents(&self, progress: &Progress) -> Result<HashMap<(Name, Audience), Contents>> {
        let mut contents: HashMap<(Name, Audience), Contents> = HashMap::new();
        for (segment, records) in self.segments.list().iter().zip(self.record_counts(progress)?) {
            let is_counted = records > 0 && !["batch", "house_text", "house_question_text"].contains(&segment.kind);
            if is_counted && let Some(audience) = &segment.audience {
                let of_batch = contents.entry((segment.stamp.batch.clone(), audience.clone())).or_default();
                *of_batch.entry(segment.kind).or_default() += records;
            }
        }
        Ok(contents)
    }
}
