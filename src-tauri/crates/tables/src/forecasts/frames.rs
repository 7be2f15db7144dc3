//! The forecasts as frames: one of their rows, and the context, clocks and shared answers that those share.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use backsight_record::{Catalog, ForecastKey, Instant, Name, Progress, QuestionKey, Result, TableKind};
use backsight_view::Scale;
use polars::prelude::{DataFrame, IntoLazy, col};
use polars_arrow::array::StaticArray;

use super::columns::{FALLS_DUE, RULE_PREFIX, columns, join};
use super::ordering::{CLUSTER, DATASET, ITEM, NUMBERED, STRAND, SUBJECT, ordered_and_numbered};
use super::roster::Roster;
use super::row::SharedAnswer;
use super::{ForecastRow, baselines, gaps, neighbours};
use crate::columns::{
    Columnar, OrInternal, column_of, list_literal, read_all, slice_of, stacked, texts, whole_numbers,
};
use crate::frame::{Frame, RowId};
use crate::interner::{Interner, numbered};
use crate::records::KEY;
use crate::{Clock, Facts, Keys, QuestionBlocks, Records, RowContext, Table};

/// Each holds a row's place in the list of that name.
pub(super) const SHARED: [&str; 3] = ["#context", "#clock", "#answer"];

#[derive(Default)]
pub(crate) struct ForecastFrames {
    pub(super) rows: DataFrame,
    pub(super) context: Vec<Arc<RowContext>>,
    pub(super) clocks: Vec<Arc<Clock>>,
    pub(super) shared_answers: Vec<Arc<SharedAnswer>>,
    /// A row then depends on other questions than its own.
    pub(super) has_roster: bool,
    /// When they change with no new record.
    pub expires: Option<Instant>,
}

impl ForecastFrames {
    pub(super) fn build(records: &Records, at: Instant, progress: &Progress) -> Result<Self> {
        let blocks = records.question_blocks(None, progress)?;
        let roster = Roster::of(&blocks, progress)?;
        Self::default().with_rows(&records.catalog, blocks, &roster, at, progress)
    }

    /// As `build` would give them, once the questions of some keys have new records.
    pub(super) fn updated(mut self, records: &Records, keys: &Keys, at: Instant, progress: &Progress) -> Result<Self> {
        if keys.is_empty() {
            return Ok(self);
        }
        let blocks = records.question_blocks(Some(keys), progress)?;
        if self.has_roster || blocks.mentions_roster() {
            drop((self, blocks));
            return Self::build(records, at, progress);
        }
        if self.rows.height() > 0 {
            let is_redone = col(KEY).is_in(list_literal(&Vec::from_iter(keys.iter().copied())), false);
            self.rows = self.rows.drop_many(NUMBERED).lazy().filter(is_redone.not()).collect().or_internal()?;
        }
        self.with_rows(&records.catalog, blocks, &Roster::default(), at, progress)
    }

    fn with_rows(
        self,
        catalog: &Catalog,
        blocks: QuestionBlocks,
        roster: &Roster,
        at: Instant,
        progress: &Progress,
    ) -> Result<Self> {
        let context = Interner::of(self.context);
        let clocks = Interner::of(self.clocks);
        let shared_answers = Interner::of(self.shared_answers);
        let mut frames = blocks.each(progress, |records| {
            let joined = join(catalog, &records, roster, at);
            let (mut frame, _) = columns(catalog, &joined)?;
            let rows = || joined.iter().map(|joined| &joined.row);
            let numbers = [
                context.numbers(rows().map(|row| &row.facts.context)),
                clocks.numbers(rows().map(|row| &row.facts.clock)),
                shared_answers.numbers(rows().map(|row| &row.shared_answer)),
            ];
            for (name, numbers) in SHARED.into_iter().zip(numbers) {
                frame.with_column(whole_numbers(name, numbers)).or_internal()?;
            }
            Ok(frame)
        })?;
        let has_roster = blocks.mentions_roster();
        drop(blocks);
        progress.step("Preparing the tables", 0, 0)?;
        frames.push(self.rows);
        let rows = ordered_and_numbered(stacked(frames)?)?;
        let mut expires = None;
        if column_of(&rows, FALLS_DUE).is_some() {
            expires = Instant::read(FALLS_DUE, &rows)?.into_iter().flatten().min();
        }
        Ok(Self {
            rows,
            context: context.into_values(),
            clocks: clocks.into_values(),
            shared_answers: shared_answers.into_values(),
            has_roster,
            expires,
        })
    }

    pub(super) fn typed_rows(&self) -> Result<Vec<ForecastRow>> {
        if self.rows.height() == 0 {
            return Ok(Vec::new());
        }
        let slice = |name: &str| slice_of(&self.rows, name);
        let [items, strands, clusters, subjects] = [slice(ITEM)?, slice(STRAND)?, slice(CLUSTER)?, slice(SUBJECT)?];
        let [context, clocks, shared_answers] = [slice(SHARED[0])?, slice(SHARED[1])?, slice(SHARED[2])?];
        let [probabilities, confidences, scores, changes, references] =
            ["probability", "confidence", "score", "change", "reference"]
                .map(|name| Some(column_of(&self.rows, name)?.try_f64()?.downcast_as_array()));
        let mut rows = Vec::with_capacity(self.rows.height());
        for (row, id) in (0..self.rows.height()).zip(0..) {
            let shared_answer = numbered(&self.shared_answers, shared_answers[row])?;
            let numbers = match shared_answer.scale {
                Some(Scale::Probability) | None => probabilities,
                Some(Scale::Confidence) => confidences,
                Some(Scale::Score) => scores,
            };
            // Beside an estimate alone, the column holds an amount.
            let is_of_event =
                shared_answer.call.is_some() || shared_answer.scale.is_some() || shared_answer.said.estimate.is_none();
            let reference = references
                .and_then(|references| references.get(row))
                .filter(|chance| is_of_event && (0.0..=1.0).contains(chance));
            rows.push(ForecastRow {
                facts: Facts {
                    id,
                    item: items[row],
                    strand: strands[row],
                    cluster: NonZeroU32::new(clusters[row]),
                    subject: subjects[row],
                    shares_subject: false,
                    context: numbered(&self.context, context[row])?,
                    clock: numbered(&self.clocks, clocks[row])?,
                },
                shared_answer,
                reference: reference.unwrap_or(f64::NAN),
                number: numbers.and_then(|numbers| numbers.get(row)).unwrap_or_default(),
                change: changes.and_then(|changes| changes.get(row)).unwrap_or(f64::NAN),
            });
        }
        Ok(rows)
    }

    /// How each derived regime was derived, as the last row to have it says.
    fn rules(&self) -> Result<BTreeMap<Name, Name>> {
        let mut rules = BTreeMap::new();
        for column in self.rows.columns() {
            if let Some(name) = column.name().strip_prefix(RULE_PREFIX) {
                let last = DataFrame::new_infer_height(vec![column.drop_nulls().tail(Some(1))]).or_internal()?;
                rules.extend(read_all::<Name>(column.name(), &last)?.pop().map(|rule| (name.into(), rule)));
            }
        }
        Ok(rules)
    }

    pub fn into_table(mut self, catalog: &Catalog, at: Instant) -> Result<Table<ForecastRow>> {
        let mut rows = self.typed_rows()?;
        let references = catalog.references();
        let has_references =
            !references.is_empty() || self.rows.columns().iter().any(|column| column.name().starts_with("reference"));
        if !rows.is_empty() {
            let datasets = slice_of(&self.rows, DATASET)?;
            let has_early = neighbours::weigh_open_questions(&mut rows, datasets, at);
            gaps::mark_accepted(&mut rows, catalog);
            neighbours::relate_by_subject(&mut rows, datasets);
            if column_of(&self.rows, "estimate").is_some() {
                baselines::add_last_values(&mut rows, datasets);
            }
            baselines::add_references(&mut rows, &references);
            if has_early {
                self.rows
                    .with_column(texts("status", rows.iter().map(|row| Some(row.status_name())))?)
                    .or_internal()?;
                self.rows.with_column(texts("verdict", rows.iter().map(ForecastRow::verdict_name))?).or_internal()?;
            }
        }
        let rules = self.rules()?;
        let (_, layout) = columns(catalog, &[])?;
        let frame = Frame::new(self.rows.drop_many(NUMBERED.into_iter().chain(SHARED).chain([KEY])), &layout);
        Ok(Table {
            rules,
            references,
            has_references,
            ..Table::new(rows, frame, catalog, |table| table != TableKind::Runs)
        })
    }
}

impl Table<ForecastRow> {
    pub fn question(&self, id: RowId) -> &str {
        self.frame.text("question", id).unwrap_or_default()
    }

    /// Of some of its rows, in the same order.
    pub fn keys(&self, ids: &[RowId]) -> Result<Vec<ForecastKey>> {
        let key = |(&id, made_at)| {
            let SharedAnswer { audience, dataset, system, .. } = &*self.row(id).shared_answer;
            let question = QuestionKey {
                audience: audience.clone(),
                dataset: dataset.clone(),
                question: self.question(id).into(),
            };
            ForecastKey { question, system: system.clone(), made_at }
        };
        Ok(ids.iter().zip(self.frame.times("made_at", ids)?).map(key).collect())
    }

    /// Nothing for a number that is no row's.
    pub fn key(&self, id: RowId) -> Result<Option<ForecastKey>> {
        if (id as usize) < self.rows.len() { Ok(self.keys(&[id])?.pop()) } else { Ok(None) }
    }
}
