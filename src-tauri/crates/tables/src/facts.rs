//! What any row brings to a figure, whatever is measured.

use std::num::NonZeroU32;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use backsight_record::{Audience, Catalog, EvidenceClass, Instant, Name, RevisionHistory, Timing, named_enum};
use chrono::NaiveDate;

use crate::columns::{columnar, named_columns};
use crate::frame::RowId;

/// It reads as its context too. Rows that are alike share those, so that a million of them stay small, and so
/// that what depends only on context is worked out once for all who share them.
#[derive(Debug, Clone, PartialEq)]
pub struct Facts {
    pub id: RowId,
    /// The question or case, numbered.
    pub item: u32,
    /// What two systems are paired on: the move, where prices settled it, else the question in its audience.
    pub strand: u32,
    pub cluster: Option<NonZeroU32>,
    /// Its question's subject, numbered, or 0 for none.
    pub subject: u32,
    /// Other questions of its dataset have the same subject.
    pub shares_subject: bool,
    pub context: Arc<RowContext>,
    pub clock: Arc<Clock>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct RowContext {
    pub evidence: EvidenceClass,
    pub timing: Timing,
    pub flags: Vec<Flag>,
    /// What its source, or a person, says must stand beside any figure made from it.
    pub notes: Vec<Name>,
    /// The day that the calendar dimensions follow.
    pub day: Option<NaiveDate>,
    pub due: Option<NaiveDate>,
    /// The day on which its horizon starts.
    pub start: Option<NaiveDate>,
    pub horizon: Option<u32>,
    pub retracted: bool,
    /// Corrected, filled in or imported anew after its outcome was known.
    pub altered: bool,
    /// It is about a move, and not about whether something happens.
    pub is_move: bool,
    /// What settled it was a measured move or amount.
    pub is_amount: bool,
    /// Another row of its question or case may have another cluster or due day.
    pub may_straddle: bool,
}

impl Facts {
    /// Rows are numbered once they are all together.
    pub(crate) fn unnumbered(context: RowContext, clock: Clock) -> Self {
        let (context, clock) = (Arc::new(context), Arc::new(clock));
        Self { id: 0, item: 0, strand: 0, cluster: None, subject: 0, shares_subject: false, context, clock }
    }

    /// Whether its outcome may share part of its path with those of other questions that were open at the time.
    pub fn shares_its_path(&self) -> bool {
        self.is_amount || self.shares_subject || (self.subject == 0 && self.is_move)
    }
}

impl Deref for Facts {
    type Target = RowContext;

    fn deref(&self) -> &RowContext {
        &self.context
    }
}

impl DerefMut for Facts {
    fn deref_mut(&mut self) -> &mut RowContext {
        Arc::make_mut(&mut self.context)
    }
}

/// When things became known, which decides what a study was registered in time for (rule 7).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Clock {
    pub made: Option<Instant>,
    /// When the store first held it, or was first owed it.
    pub entered: Option<Instant>,
    /// The earliest that its result could have been known.
    pub knowable: Option<Instant>,
    /// When it could first be scored from the store. For a run that was planned, when it was owed, so that the order in
    /// which results are imported cannot choose among them.
    pub scorable: Option<Instant>,
    pub is_planned: bool,
    /// When a run was retracted, unless its file was imported again.
    pub withdrawn: Option<Instant>,
}

named_enum! {
    /// A doubt about a row that is still scored.
    Flag {
        Lookahead = "evidence dated after the forecast",
        NoData = "made on no data",
        Split = "a jump that looks like a split",
        Holiday = "made on a weekday with no price, taken as a holiday",
        Crossing = "quantiles that cross",
    }
}

named_columns!(Flag, Timing);

columnar! {
    RowContext {
        evidence, timing, flags, notes, day, due, start, horizon, retracted, altered, is_move, is_amount, may_straddle,
    }
    Clock { made, entered, knowable, scorable, is_planned, withdrawn }
}

/// What people have said about the batches that a row came from.
pub(crate) fn notes_on<'a, T>(
    catalog: &'a Catalog,
    entry: Option<&'a RevisionHistory<T>>,
    audience: &'a Audience,
) -> impl Iterator<Item = Name> {
    let notes = entry.into_iter().flat_map(|entry| catalog.annotations_on(entry, audience));
    notes
        .filter(|note| note.run.is_none())
        .map(|note| format!("{}: {}", if note.invalid { "Invalidated" } else { "Note" }, note.text).into())
}
