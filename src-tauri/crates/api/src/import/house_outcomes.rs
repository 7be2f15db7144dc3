//! An outcome that names no audience, or that a person settles, is the house's word on other audiences' questions.

use std::collections::BTreeSet;

use backsight_record::words::{clipped, listed};
use backsight_record::{
    Action, Audience, Batch, Error, Name, Outcome, Question, QuestionKey, QuestionRecords, Remedy, Result, Revision,
    referred,
};

use super::counts::ImportCounts;
use super::stage::{Compared, Effect};

pub(crate) fn stored_claim(records: &QuestionRecords, key: &QuestionKey) -> Option<Name> {
    referred(&records.questions, key)?.current()?.claim.clone()
}

/// Fails where audiences have given one question's name to different claims, which one outcome cannot settle.
pub(crate) fn check_one_claim(question: &str, claims: &[(Audience, Option<Name>)], hint: &str) -> Result<()> {
    let distinct: BTreeSet<&Name> = claims.iter().filter_map(|(_, claim)| claim.as_ref()).collect();
    if distinct.len() < 2 {
        return Ok(());
    }
    let mut each = Vec::new();
    for (audience, claim) in claims {
        if let Some(claim) = claim {
            each.push(format!("\"{}\" for {audience}", clipped(claim, 80)));
        }
    }
    let each = clipped(&listed(&each).unwrap_or_default(), 600);
    let message = format!("The question \"{question}\" stands for different claims, so nothing was stored: {each}.");
    Err(Error::usage(message).hint(hint))
}

/// A claim changes how its question is settled, so it cannot stay in the house as a source can.
pub(super) fn check_claim_is_known(question: &str, claims: &[(Audience, Option<Name>)]) -> Result<()> {
    match claims.iter().find(|(audience, claim)| *audience != Audience::House && claim.is_none()) {
        None => Ok(()),
        Some((audience, _)) => {
            let message = format!("The outcome of \"{question}\" would give {audience} a claim that it does not have.");
            Err(Error::usage(message).hint("Name the client on each row, or give the claim's column no role."))
        }
    }
}

/// Nor can the names by which prices settle it. `known` is what the audience's own records say of the question.
pub(super) fn check_subject_is_known<'a>(
    given: &Question,
    audience: &Audience,
    known: impl Iterator<Item = &'a Question>,
) -> Result<()> {
    let names = |own: &Question| {
        [("subject", own.subject.clone()), ("benchmark", own.benchmark.clone()), ("exchange", own.exchange.clone())]
    };
    let known: Vec<_> = known.flat_map(names).collect();
    let Some((role, _)) = names(given).into_iter().find(|name| name.1.is_some() && !known.contains(name)) else {
        return Ok(());
    };
    let question = &given.key.question;
    let message = format!("The outcome of \"{question}\" would give {audience} the {role}, which it was not told of.");
    let refusal = Error::usage(message).hint("Name the client on each row, give that column no role, or tell clients.");
    Err(refusal.remedy(Remedy::FreeRole { role: role.to_owned() }).remedy(Remedy::TellClients))
}

fn repeats_text(later: &Outcome, earlier: &Outcome) -> bool {
    let pairs = [(&later.source, &earlier.source), (&later.explanation, &earlier.explanation)];
    pairs.into_iter().any(|(later, earlier)| later.is_some() && later == earlier)
}

/// The outcomes whose text must stay in the house. `fanned_out` are those with text from a row that named no audience.
pub(super) fn with_house_text(
    records: &QuestionRecords,
    outcomes: &mut Compared<Outcome>,
    fanned_out: &BTreeSet<QuestionKey>,
    note: &Batch,
    counts: &mut ImportCounts,
) -> BTreeSet<QuestionKey> {
    let mut kept = BTreeSet::new();
    for (outcome, effect) in &mut outcomes.0 {
        if outcome.key.audience == Audience::House || !outcome.has_text() {
            continue;
        }
        let stored: Vec<&Revision<Outcome>> = match referred(&records.outcomes, &outcome.key) {
            Some(entry) => entry.live().collect(),
            None => Vec::new(),
        };
        // Kept text comes back in a record that hides a shared one, and in an export that is imported again.
        for revision in stored.iter().filter(|revision| revision.has_house_text) {
            let hides_it = revision.record.key != outcome.key;
            if hides_it || (!note.tell_clients && repeats_text(outcome, &revision.record)) {
                kept.insert(outcome.key.clone());
            }
        }
        if note.action != Action::Resolve && !fanned_out.contains(&outcome.key) {
            continue;
        }
        let is_unsent = stored.last().is_some_and(|revision| revision.has_house_text);
        if is_unsent || *effect != Effect::Same {
            counts.outcome_readers.insert(outcome.key.audience.clone());
        }
        if !note.tell_clients {
            kept.insert(outcome.key.clone());
        } else if is_unsent && *effect == Effect::Same {
            *effect = Effect::Filled;
        }
    }
    kept
}
