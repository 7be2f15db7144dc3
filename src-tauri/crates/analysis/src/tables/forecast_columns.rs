//! The table of forecasts as plain columns, which can be built in parts, merged, kept, and brought up to date.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use backsight_record::{Audience, Error, ForecastKey, Instant, Ledger, Name, QuestionKey, Result, Scale, TableKind};
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::forecast_row::Stance;
use super::forecasts::{columns, on_roster};
use super::{Facts, ForecastRow, Numbering, Table, neighbours, skipped_by_dataset, withheld_batches};
use crate::frame::{BLANK_CODE, Column, Columns, DERIVED_PREFIX, FILE_PREFIX, Frame, REGIME_PREFIX, RowId, Source};

pub(super) const CIRCUMSTANCES: &str = "#circumstances";
pub(super) const CLOCK: &str = "#clock";
pub(super) const STANCE: &str = "#stance";

/// When a question that has settled early will start to count.
pub(super) const FALLS_DUE: &str = "#falls_due";

/// The move that prices settled it on.
pub(super) const MOVE: &str = "#move";

/// Starts the name of a column that says how a regime was derived.
pub(super) const RULE_PREFIX: &str = "#rule.";

fn strand_column() -> String {
    format!("{DERIVED_PREFIX}strand")
}

#[derive(Debug, Clone, PartialEq)]
pub struct ForecastColumns(Columns);

impl ForecastColumns {
    pub fn whole(ledger: &Ledger, at: Instant) -> Self {
        Self::finished(columns(ledger, at))
    }

    /// From a ledger that holds every record about some questions, to be merged with the others'. Nothing where it has a
    /// roster, since who is missing from that depends on the other questions.
    pub fn part(ledger: &Ledger, at: Instant) -> Option<Self> {
        (!ledger.questions.values().any(on_roster)).then(|| Self(columns(ledger, at)))
    }

    /// The same as `whole` would give. Of `earlier` columns, the rows of the questions that `is_redone` are left out.
    pub fn merged(earlier: Option<Self>, is_redone: impl Fn(&[u8]) -> bool, parts: &[Self]) -> Option<Self> {
        let sets: Vec<&Columns> = earlier.iter().chain(parts).map(|part| &part.0).collect();
        let mut owners: BTreeMap<(Audience, &str), u32> = BTreeMap::new();
        let mut keyed: Vec<(u32, &[u8], Source)> = Vec::with_capacity(sets.iter().map(|set| set.rows as usize).sum());
        for (set, place) in sets.iter().zip(0..) {
            let [audiences, datasets, questions] = ["audience", "dataset", "question"].map(|name| set.get(name));
            let (mut last, mut owner) = (None, 0);
            for row in 0..set.rows {
                if last.replace((audiences.code(row), datasets.code(row)))
                    != Some((audiences.code(row), datasets.code(row)))
                {
                    let next = owners.len() as u32;
                    owner = *owners.entry((audiences.text(row)?.parse().ok()?, datasets.text(row)?)).or_insert(next);
                }
                let question = questions.bytes(questions.code(row))?;
                if place > 0 || earlier.is_none() || !is_redone(question) {
                    keyed.push((owner, question, (place, row)));
                }
            }
        }
        let mut ranks = vec![0; owners.len()];
        owners.into_values().zip(0u32..).for_each(|(owner, rank)| ranks[owner as usize] = rank);
        // A question's rows are all in one part, and in order there.
        keyed.par_sort_by_key(|&(owner, question, _)| (ranks[owner as usize], question));
        let order: Vec<Source> = keyed.into_iter().map(|(.., source)| source).collect();
        let is_optional =
            |name: &str| [FILE_PREFIX, REGIME_PREFIX, RULE_PREFIX].iter().any(|prefix| name.starts_with(prefix));
        Some(match order.is_empty() {
            true => Self::whole(&Ledger::default(), Instant::default()),
            false => Self::finished(Columns::merged(&sets, &order, is_optional)),
        })
    }

    /// Adds what depends on all the rows together.
    fn finished(mut columns: Columns) -> Self {
        let [audiences, datasets, questions, moves] =
            ["audience", "dataset", "question", MOVE].map(|name| columns.get(name));
        // Otherwise each question is its own strand.
        if !audiences.is_constant() || !datasets.is_constant() || moves.values > 0 {
            let mut strands = Numbering::new();
            let strand = |row: RowId| {
                let question = if moves.is_blank(row) { questions.code(row) } else { BLANK_CODE };
                strands.of([audiences.code(row), datasets.code(row), question, moves.code(row)])
            };
            let column = Column::of_codes(&(0..columns.rows).map(strand).collect::<Vec<_>>());
            columns.by_name.insert(strand_column(), column);
        }
        Self(columns.with_calendar())
    }

    /// When they change with no new record.
    pub fn expires(&self) -> Option<Instant> {
        self.0.get(FALLS_DUE).decoded().flatten().min()
    }

    /// Its heading, and then the bulk of it.
    pub fn to_blobs(&self) -> Result<(Vec<u8>, impl Iterator<Item = &Vec<u8>>)> {
        Ok((postcard::to_stdvec(&self.0).map_err(Error::internal)?, self.0.by_name.values().flat_map(Column::blobs)))
    }

    /// Only for blobs that this same program wrote, and that are known to be whole.
    pub fn from_blobs(mut blobs: impl Iterator<Item = Vec<u8>>) -> Option<Self> {
        let mut columns: Columns = postcard::from_bytes(&blobs.next()?).ok()?;
        for blob in columns.by_name.values_mut().flat_map(Column::blobs_mut) {
            *blob = blobs.next()?;
        }
        Some(Self(columns))
    }

    /// What each row shares with others, by its code less one.
    fn shared<V: DeserializeOwned>(&self, name: &str) -> Result<impl Fn(RowId) -> Arc<V>> {
        let column = self.0.get(name);
        let values: Option<Vec<Arc<V>>> = column.decoded().map(|value| value.map(Arc::new)).collect();
        let values = values.ok_or_else(|| Error::internal(format!("the column {name} cannot be read")))?;
        Ok(move |row| values[column.code(row) as usize - 1].clone())
    }

    fn rows(&self) -> Result<Vec<ForecastRow>> {
        let (circumstances, clock, stance) =
            (self.shared(CIRCUMSTANCES)?, self.shared(CLOCK)?, self.shared::<Stance>(STANCE)?);
        let [items, clusters, probabilities, confidences, scores, changes] =
            ["question", "cluster", "probability", "confidence", "score", "change"].map(|name| self.0.get(name));
        let subjects = self.0.get("subject");
        let strands = self.0.by_name.get(&strand_column()).unwrap_or(items);
        let row = |id: RowId| {
            let stance = stance(id);
            let numbers = match stance.scale {
                Some(Scale::Probability) | None => probabilities,
                Some(Scale::Confidence) => confidences,
                Some(Scale::Score) => scores,
            };
            let (item, strand, cluster) = (items.code(id), strands.code(id), NonZeroU32::new(clusters.code(id)));
            ForecastRow {
                facts: Facts {
                    id,
                    item,
                    strand,
                    cluster,
                    subject: subjects.code(id),
                    shares_subject: false,
                    circumstances: circumstances(id),
                    clock: clock(id),
                },
                stance,
                number: numbers.number(id).unwrap_or_default(),
                change: changes.number(id).unwrap_or(f64::NAN),
            }
        };
        Ok((0..self.0.rows).map(row).collect())
    }

    /// How each derived regime was derived, as the last row to have it says.
    fn rules(&self) -> BTreeMap<Name, Name> {
        let rule = |(name, column): (&str, &String)| {
            let column = self.0.get(column);
            let code = (0..self.0.rows).rev().map(|row| column.code(row)).find(|&code| code != BLANK_CODE)?;
            Some((name.into(), column.decoded().nth(code as usize - 1)??))
        };
        self.0.named(RULE_PREFIX).filter_map(rule).collect()
    }

    pub(super) fn into_table(mut self, ledger: &Ledger, at: Instant) -> Result<Table<ForecastRow>> {
        let mut rows = self.rows()?;
        let has_early = neighbours::weigh_open_questions(&mut rows, self.0.get("dataset"), at);
        super::gaps::mark_accepted(&mut rows, ledger);
        neighbours::relate_by_subject(&mut rows, self.0.get("dataset"));
        if has_early {
            self.0
                .by_name
                .insert("status".to_owned(), Column::of_texts(rows.iter().map(|row| Some(row.status_name()))));
            self.0.by_name.insert("verdict".to_owned(), Column::of_texts(rows.iter().map(ForecastRow::verdict_name)));
        }
        Ok(Table {
            rows,
            versions: Arc::default(),
            rules: self.rules(),
            frame: Frame::arranged(self.0),
            withheld: withheld_batches(ledger),
            skipped: skipped_by_dataset(ledger, |table| table != TableKind::Runs),
        })
    }
}

impl Table<ForecastRow> {
    pub fn question(&self, id: RowId) -> &str {
        self.frame.columns.get("question").text(id).unwrap_or_default()
    }

    /// Nothing for a number that is no row's.
    pub fn key(&self, id: RowId) -> Option<ForecastKey> {
        let Stance { audience, dataset, system, .. } = &*self.rows.get(id as usize)?.stance;
        Some(ForecastKey {
            question: QuestionKey {
                audience: audience.clone(),
                dataset: dataset.clone(),
                question: self.question(id).into(),
            },
            system: system.clone(),
            made_at: self.frame.columns.get("made_at").text(id).and_then(|time| time.parse().ok()),
        })
    }
}
