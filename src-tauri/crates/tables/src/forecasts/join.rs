//! How one forecast stands: joined to its question and outcome, timed, and checked for changes made with hindsight.

use std::borrow::Cow;
use std::sync::Arc;

use backsight_record::{
    Answer, Catalog, Direction, Finite, Forecast, Instant, KnowledgeCutoff, Moment, Name, Outcome, Phase, Question,
    QuestionKey, QuestionRecords, Regimes, Resolution, RevisionHistory, Settlement, Span, Timing, Zone, referred,
};
use backsight_view::Scale;

use super::answers::Said;
use super::ending::Ending;
use super::gaps;
use super::row::{SharedAnswer, best_number};
use crate::facts::notes_on;
use crate::{Clock, Facts, Flag, ForecastRow, RowContext};

pub struct Joined<'a> {
    pub row: ForecastRow,
    pub forecast: Cow<'a, Forecast>,
    pub question: Option<Cow<'a, Question>>,
    pub outcome: Option<Cow<'a, Outcome>>,
    pub settlement: Option<Cow<'a, Settlement>>,
    pub regimes: Option<Cow<'a, Regimes>>,
    /// When its question, which has settled early, will start to count.
    pub falls_due: Option<Instant>,
    pub cutoff: Option<KnowledgeCutoff>,
}

impl<'a> Joined<'a> {
    /// With no `entry`, the forecast is one that a roster says is missing.
    pub fn new(
        catalog: &Catalog,
        records: &'a QuestionRecords,
        forecast: Cow<'a, Forecast>,
        entry: Option<&'a RevisionHistory<Forecast>>,
        at: Instant,
    ) -> Self {
        let retracted = entry.is_some_and(|entry| !entry.stands());
        let (call, question_entry) = (forecast.key.call(), referred(&records.questions, &forecast.key.question));
        let question =
            question_entry.and_then(|entry| if retracted { Some(entry.last_known()) } else { entry.current() });
        let ending = Ending::of(records, &call, retracted);
        let (outcome, settlement) = (ending.outcome.as_deref(), ending.settlement.as_deref());

        let own_zone = question.as_ref().and_then(|question| question.zone).unwrap_or(catalog.zone());
        let span = |time: Option<Moment>| time.map(|time| time.span(own_zone));
        let (closes_at, due_at, horizon) = question
            .as_ref()
            .map_or((None, None, None), |question| (question.closes_at, question.due_at, question.horizon));
        let deadlines =
            question_entry.into_iter().flat_map(RevisionHistory::revisions).map(|revision| revision.record.deadline());
        let times = Times {
            made: span(forecast.key.made_at),
            deadline: span(closes_at.or(due_at)),
            earliest_deadline: deadlines
                .chain(settlement.map(|settlement| settlement.closes_at))
                .filter_map(span)
                .map(|deadline| deadline.first)
                .min(),
            due: span(due_at.or(settlement.and_then(|settlement| settlement.due_at))),
            known: span(outcome.and_then(|outcome| outcome.known_at)),
            recorded: ending.recorded,
            priced: settlement.is_some_and(|settlement| settlement.start.is_some()),
        };
        // Early settlements lean to yes, so they wait until the question falls due.
        let falls_due = times.due.map(|due| due.first).filter(|&due| due > at && outcome.is_some());
        let resolution = if falls_due.is_some() { None } else { outcome.map(Outcome::resolution) };

        let level = forecast.conviction.as_ref().and_then(|name| catalog.levels.get(name));
        let withdrawn = entry.and_then(RevisionHistory::last_withdrawn);
        let changes = [
            entry.and_then(RevisionHistory::last_altered),
            withdrawn,
            question_entry.and_then(RevisionHistory::last_altered),
            level.and_then(RevisionHistory::last_altered),
        ];
        let altered = ending.altered || times.is_after_outcome(changes.into_iter().flatten().max());
        let happened = resolution.and_then(Resolution::happened);
        let was_withdrawn_late =
            retracted && entry.is_some_and(|entry| !catalog.is_replaced(entry)) && times.is_after_outcome(withdrawn);
        let withdrawn_outcome = match entry {
            Some(_) if was_withdrawn_late => happened,
            Some(_) if retracted => None,
            Some(_) if altered && ending.unsettled.is_some() => ending.unsettled,
            Some(entry) if altered && happened.is_some() && recanted(entry, &forecast) => happened,
            _ => None,
        };

        let flags = flags_of(&forecast, question.as_deref(), settlement, times.made, own_zone);
        let day = |time: Option<Moment>| time.map(|time| time.day(catalog.zone()));
        let change = outcome.and_then(|outcome| outcome.change).map(Finite::get);
        let (start, due) = match (settlement.and_then(|settlement| settlement.start.zip(settlement.end)), day(due_at)) {
            (Some((start, end)), _) => (Some(start.day), Some(end.day)),
            // Calls made on one day, for one horizon or on a move, fall due together, on whichever day that is.
            (None, None) if horizon.is_some() || change.is_some() => (None, day(forecast.key.made_at)),
            (None, due) => (day(closes_at).filter(|&closes| Some(closes) != due).or(day(forecast.key.made_at)), due),
        };
        let entered =
            entry.map(RevisionHistory::first_recorded).or(question_entry.map(RevisionHistory::first_recorded));
        let known = times.known.map(|known| known.first);
        let falls = times.due.map(|due| due.first);
        let clock = Clock {
            made: times.made.map(|made| made.first),
            entered,
            knowable: [times.recorded, known, falls].into_iter().flatten().min(),
            scorable: entered.max(times.recorded).max(falls),
            ..Clock::default()
        };
        let answer = Answer {
            confidence: forecast.answer.confidence.or(level.and_then(|level| level.last_known().confidence)),
            ..forecast.answer
        };
        let is_claim = question.as_ref().is_some_and(|question| question.claim.is_some());
        // Evidence from after the stated time shows that time to be wrong.
        let timing = if flags.contains(&Flag::Lookahead) {
            Timing::Untimed
        } else {
            times.timing(entry.and_then(RevisionHistory::answered))
        };
        let whose = (&forecast.key.question.audience, &forecast.key.question.dataset, &forecast.key.system);
        let classed = entry.map(|entry| entry.last_stated(|own| own.labels.evidence.is_some()));
        let cutoff_stated = entry.map(|entry| entry.last_stated(|own| own.knowledge_cutoff.is_some()));
        let cutoff = catalog.declared_cutoff(whose, cutoff_stated).or(forecast.knowledge_cutoff);
        let own_day = day(due_at).or(due).or(day(forecast.key.made_at));
        // With no time for the outcome, the day of the forecast is the earliest that it can have been.
        let outcome_day =
            [day(outcome.and_then(|outcome| outcome.known_at)), day(due_at).or(due)].into_iter().flatten().min();
        let is_before_cutoff = match (cutoff, outcome_day.or(own_day)) {
            (Some(KnowledgeCutoff::Day(cutoff)), Some(day)) => day <= cutoff && timing != Timing::Witnessed,
            _ => false,
        };
        let context = RowContext {
            evidence: catalog.evidence_of(whose, forecast.labels.evidence, classed),
            timing,
            flags,
            notes: notes_of(catalog, records, entry, &forecast.key.question),
            day: own_day,
            due,
            start,
            horizon,
            retracted,
            altered: altered && !retracted,
            is_move: !is_claim && (answer.direction.is_some() || answer.score.is_some() || change.is_some()),
            is_amount: times.priced || outcome.is_some_and(|outcome| outcome.change.or(outcome.observed).is_some()),
            may_straddle: false,
        };
        let (scale, number) = best_number(&answer).unzip();
        let is_of_event = answer.call().is_some() || scale.is_some();
        let said = Said::of(&forecast, &ending, is_of_event);
        let is_blank = answer.call().is_none() && answer.score.is_none() && !said.is_given();
        let gap = match entry {
            Some(entry) if withdrawn_outcome.is_none() => gaps::of(records, entry, &answer, &ending, timing),
            _ => None,
        };
        let shared_answer = SharedAnswer {
            audience: forecast.key.question.audience.clone(),
            dataset: forecast.key.question.dataset.clone(),
            system: forecast.key.system.clone(),
            is_recorded: entry.is_some(),
            scale,
            call: answer.call(),
            direction: answer.direction,
            other_confidence: if scale == Some(Scale::Confidence) { None } else { answer.confidence },
            other_score: if scale == Some(Scale::Score) { None } else { answer.score },
            bullish_at: answer.bullish_at,
            bearish_at: answer.bearish_at,
            said,
            reference_range: None,
            reference_score: None,
            is_recanted: withdrawn_outcome.is_some() || (was_withdrawn_late && resolution.is_some()),
            late: times.is_late(),
            resolution,
            withdrawn_outcome,
            gap,
            has_due_time: times.due.is_some(),
            settled_early: false,
            states_cutoff: cutoff.is_some(),
            is_before_cutoff,
            is_accepted: false,
            is_witnessed_blank: timing == Timing::Witnessed && is_blank,
            known: None,
        };
        let mut row = ForecastRow {
            facts: Facts::unnumbered(context, clock),
            shared_answer: Arc::new(shared_answer),
            number: number.unwrap_or_default(),
            change: change.unwrap_or(f64::NAN),
            reference: f64::NAN,
        };
        row.restate(|_| {});
        let regimes = records.regimes.get(&call).map(RevisionHistory::last_known);
        Self {
            row,
            forecast,
            question,
            outcome: ending.outcome,
            settlement: ending.settlement,
            regimes,
            falls_due,
            cutoff,
        }
    }
}

/// Whether a call was corrected into an abstention.
fn recanted(entry: &RevisionHistory<Forecast>, now: &Forecast) -> bool {
    let called = |forecast: &Forecast| matches!(forecast.answer.call(), Some(Direction::Up | Direction::Down));
    !called(now) && entry.live().any(|revision| called(&revision.record))
}

struct Times {
    made: Option<Span>,
    deadline: Option<Span>,
    /// Of all that were ever recorded.
    earliest_deadline: Option<Instant>,
    due: Option<Span>,
    known: Option<Span>,
    /// When the store first held an outcome.
    recorded: Option<Instant>,
    /// Prices settled it, and they were chosen to come after it.
    priced: bool,
}

impl Times {
    fn is_late(&self) -> bool {
        let limits = [
            self.deadline,
            if self.priced { None } else { self.known },
            self.recorded.map(|time| Span { first: time, last: time }),
        ];
        self.made.is_some_and(|made| limits.into_iter().flatten().any(|limit| made.surely_not_before(limit)))
    }

    /// The outcome could be known once it was recorded, once it was said to be, or else once it fell due.
    fn is_after_outcome(&self, time: Option<Instant>) -> bool {
        let knowable = [self.recorded, self.known.map(|known| known.first), self.due.map(|due| due.last)];
        time.is_some_and(|time| knowable.into_iter().flatten().any(|knowable| time >= knowable))
    }

    /// Rule 3. `stored` is when the store had the answer.
    fn timing(&self, stored: Option<Instant>) -> Timing {
        let limit = match (self.deadline, self.known) {
            (Some(deadline), Some(known)) if known.surely_before(deadline) => Some(known),
            (deadline, known) => deadline.or(known),
        };
        if self.is_late() {
            Timing::Untimed
        } else if stored.zip(self.earliest_deadline).is_some_and(|(stored, deadline)| stored < deadline)
            && !self.is_after_outcome(stored)
        {
            Timing::Witnessed
        } else if self.made.zip(limit).is_some_and(|(made, limit)| self.priced || made.surely_before(limit)) {
            Timing::Declared
        } else {
            Timing::Untimed
        }
    }
}

/// What people have said about the batches that a forecast and its outcome came from.
fn notes_of(
    catalog: &Catalog,
    records: &QuestionRecords,
    entry: Option<&RevisionHistory<Forecast>>,
    question: &QuestionKey,
) -> Vec<Name> {
    if catalog.annotations.is_empty() {
        return Vec::new();
    }
    let on_outcome = referred(&records.outcomes, question)
        .into_iter()
        .flat_map(|outcome| notes_on(catalog, Some(outcome), &outcome.first().key.audience));
    notes_on(catalog, entry, &question.audience).chain(on_outcome).collect()
}

/// The doubts that a forecast or its settlement raises.
fn flags_of(
    forecast: &Forecast,
    question: Option<&Question>,
    settlement: Option<&Settlement>,
    made: Option<Span>,
    zone: Zone,
) -> Vec<Flag> {
    let evidence = forecast.evidence_at.map(|time| time.span(zone));
    let has_exchange = question.is_some_and(|question| question.exchange.is_some());
    let doubts = [
        (Flag::Lookahead, made.zip(evidence).is_some_and(|(made, evidence)| made.surely_before(evidence))),
        (Flag::NoData, forecast.evidence_count == Some(0)),
        (Flag::Split, settlement.is_some_and(|settlement| settlement.split)),
        (Flag::Holiday, !has_exchange && settlement.is_some_and(|settlement| settlement.phase == Some(Phase::Holiday))),
        (Flag::Crossing, forecast.spread.crosses()),
    ];
    doubts.into_iter().filter(|(_, raised)| *raised).map(|(flag, _)| flag).collect()
}
