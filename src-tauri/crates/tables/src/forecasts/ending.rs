//! What became of a call: its question's own outcome if it has one, else what the prices say.

use std::borrow::Cow;

use backsight_record::{
    CallKey, Finite, Instant, Outcome, QuestionRecords, RangeForecast, Resolution, Revisable, RevisionHistory,
    Settlement, referred,
};

#[derive(Default)]
pub struct Ending<'a> {
    pub outcome: Option<Cow<'a, Outcome>>,
    pub settlement: Option<Cow<'a, Settlement>>,
    /// When the store first held it.
    pub recorded: Option<Instant>,
    pub altered: bool,
    /// What had happened, where that was later retracted or made void.
    pub unsettled: Option<bool>,
    /// The prices jumped as at a split, and no person has confirmed the move. So it is unresolved.
    pub awaits_confirming: bool,
}

/// Whether a bare outcome, such as a person gives, says the same as prices that jumped as at a split.
fn confirms(imported: &RevisionHistory<Outcome>, settled: &RevisionHistory<Settlement>) -> bool {
    let settlement = settled.last_known();
    settlement.split
        && imported.current().is_some_and(|outcome| {
            outcome.change.or(outcome.observed).is_none() && outcome.outcome == settlement.outcome
        })
}

impl<'a> Ending<'a> {
    /// A retracted forecast is shown as it stood, though its batch took its outcome with it.
    pub fn of(records: &'a QuestionRecords, key: &CallKey, retracted: bool) -> Self {
        let imported = referred(&records.outcomes, &key.question);
        match (imported, records.settlements.get(key)) {
            (imported, Some(entry)) if imported.is_none_or(|own| !own.stands() || confirms(own, entry)) => {
                let settlement = entry.last_known();
                let Settlement { outcome, change, due_at, source, .. } = &*settlement;
                let awaits_confirming = settlement.split && !imported.is_some_and(RevisionHistory::stands);
                let outcome = outcome.map(|resolution| Outcome {
                    key: key.question.clone(),
                    outcome: Some(if awaits_confirming { Resolution::Void } else { resolution }),
                    change: *change,
                    known_at: *due_at,
                    source: source.clone(),
                    ..Outcome::default()
                });
                Self {
                    outcome: outcome.map(Cow::Owned),
                    settlement: Some(settlement),
                    awaits_confirming,
                    ..Self::history(entry, |settlement| settlement.outcome)
                }
            }
            (Some(entry), _) => Self {
                outcome: if retracted { Some(entry.last_known()) } else { entry.current() },
                ..Self::history(entry, |outcome| Some(outcome.resolution()))
            },
            (None, _) => Self::default(),
        }
    }

    fn history<T: Revisable>(entry: &RevisionHistory<T>, resolution: impl Fn(&T) -> Option<Resolution>) -> Self {
        let unsettled = match entry.current() {
            None => resolution(&entry.last_known()).and_then(Resolution::happened),
            Some(now) if resolution(&now).is_none_or(Resolution::is_unresolved) => {
                entry.live().find_map(|revision| resolution(&revision.record)?.happened())
            }
            Some(_) => None,
        };
        let altered = entry.last_altered().is_some() || !entry.stands();
        Self { recorded: Some(entry.first_recorded()), altered, unsettled, ..Self::default() }
    }

    /// What a range or a quantile is held against.
    pub fn target(&self, spread: &RangeForecast) -> Option<Finite> {
        let outcome =
            self.outcome.as_ref().filter(|outcome| !outcome.outcome.is_some_and(Resolution::is_unresolved))?;
        match &self.settlement {
            Some(settlement) if spread.of_price => settlement.end.map(|close| close.price),
            Some(_) if spread.lacks_unit() || spread.is_unpriced() => None,
            _ if spread.of_price || spread.lacks_unit() => outcome.observed,
            _ => outcome.observed.or(outcome.change),
        }
    }
}
