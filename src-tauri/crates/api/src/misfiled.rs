//! Retracting a batch that was filed under the wrong client, so that it is kept from that client from then on.

use std::collections::{BTreeMap, BTreeSet};

use backsight_record::words::{counted, tally};
use backsight_record::{
    Action, Audience, Batch, CallKey, Error, Ledger, Name, Progress, QuestionKey, Record, Result, Retraction, RunKey,
    Stamped, Withholding,
};

use crate::access::{IfAbsent, author, now};
use crate::batches::{find, required_reason};
use crate::market::derives;
use crate::{Backsight, Retracted};

/// The reason may name the client that the rows belong to, so only the house's note has it.
const REASON_FOR_CLIENTS: &str = "It was filed under the wrong client.";

/// What the records of some segments are about.
#[derive(Default)]
struct Subjects<'a> {
    calls: BTreeSet<CallKey>,
    questions: BTreeSet<&'a QuestionKey>,
    runs: BTreeSet<&'a RunKey>,
}

impl<'a> Subjects<'a> {
    fn of(segments: impl Iterator<Item = &'a Stamped>) -> Self {
        let mut subjects = Self::default();
        for record in segments.flat_map(|segment| &segment.records) {
            match record {
                Record::Forecast(forecast) => {
                    subjects.calls.insert(forecast.key.call());
                    subjects.questions.insert(&forecast.key.question);
                }
                Record::Run(run) => subjects.runs.extend([&run.key]),
                _ => {}
            }
        }
        subjects
    }

    fn has(&self, record: &Record) -> bool {
        match record {
            Record::Question(question) => self.questions.contains(&question.key),
            Record::Outcome(outcome) => self.questions.contains(&outcome.key),
            Record::Settlement(settlement) => self.calls.contains(&settlement.key),
            Record::Regimes(regimes) => self.calls.contains(&regimes.key),
            Record::Verdict(verdict) => self.runs.contains(&verdict.run),
            Record::Expectation(expectation) => self.runs.contains(&expectation.run),
            _ => false,
        }
    }
}

/// All that is to be withheld in one chain, earlier withholdings among it, and how many later records go with the batch.
fn withholdings(audience: &Audience, chain: &[Stamped], batch: &Name) -> (Vec<Withholding>, usize) {
    let is_misfiled = |segment: &&Stamped| segment.stamp.batch == *batch;
    let (gone, left) = (
        Subjects::of(chain.iter().filter(is_misfiled)),
        Subjects::of(chain.iter().filter(|segment| !is_misfiled(segment))),
    );
    let leans = |record: &Record| match record {
        Record::Annotation(note) => note.batch == *batch,
        Record::Retraction(retraction) => retraction.batch == *batch,
        record => gone.has(record) && !left.has(record),
    };
    let earlier = chain.iter().flat_map(|segment| &segment.records).filter_map(|record| {
        if let Record::Withholding(own) = record { Some((own.sequence, own.clone())) } else { None }
    });
    let (mut all, mut leaning): (BTreeMap<i64, Withholding>, _) = (earlier.collect(), 0);
    let start = chain.iter().position(|segment| is_misfiled(&segment)).unwrap_or(chain.len());
    for (segment, sequence) in chain.iter().zip(1..) {
        // What an earlier withholding restates may lean on this batch, so it is replaced whole.
        let is_whole = is_misfiled(&segment) || matches!(segment.records.first(), Some(Record::Withholding(_)));
        let kept: Vec<Record> = match is_whole {
            true => Vec::new(),
            false if sequence as usize > start && segment.records.iter().any(leans) => {
                segment.records.iter().filter(|record| !leans(record)).cloned().collect()
            }
            false => continue,
        };
        leaning += if is_whole { 0 } else { segment.records.len() - kept.len() };
        all.insert(sequence, Withholding { audience: audience.clone(), batch: batch.clone(), sequence, kept });
    }
    (all.into_values().collect(), leaning)
}

impl Backsight {
    /// As `retract`, and the batch then reaches its clients as hashes only: in slices, in previews and in a team store.
    /// So do the outcomes, settlements and verdicts that were recorded for its rows alone.
    pub fn retract_misfiled(&self, batch: &str, reason: &str, progress: &Progress) -> Result<Retracted> {
        self.check_whole()?;
        let reason = required_reason(reason)?;
        let (retracted, has_derived) = self.with_store(IfAbsent::Fail, async |store| {
            let mut writer = store.write().await?;
            let ledger = Ledger::new(writer.read(progress).await?);
            let target = find(&ledger, batch)?;
            if !target.withholdable {
                let why = if target.withheld { "is already withheld" } else { "gave no rows to any client" };
                return Err(Error::usage(format!("Batch {} {why}.", target.id)));
            }
            let (id, mut records, mut leaning): (Name, Vec<Record>, _) = (target.id.as_str().into(), Vec::new(), 0);
            for audience in ledger.audiences.get(&id).into_iter().flatten() {
                if audience.client().is_some() {
                    let (withheld, more) = withholdings(audience, &writer.read_chain(audience, progress).await?, &id);
                    records.extend(withheld.into_iter().map(Record::from));
                    leaning += more;
                }
                let reason = if *audience == Audience::House { &reason } else { REASON_FOR_CLIENTS };
                records.push(Retraction { audience: audience.clone(), batch: id.clone(), reason: reason.to_owned() }.into());
            }
            let mut summary = format!("Retracted batch {id} as filed under the wrong client, which from now on gets only its hashes. Slices that were already issued still hold it.");
            if leaning > 0 {
                summary += &format!(" With it go {} about its rows. Settle, check or import those again once the rows are filed rightly.", counted(tally(leaning), "later record"));
            }
            let note = Batch { reason: Some(reason.clone()), ..Batch::new(Action::Retract, summary.clone()) };
            writer.commit(&records, std::iter::empty(), note, &author(), now(), progress).await?;
            Ok((Retracted { batch: target.id, summary }, derives(&ledger)))
        })?;
        if has_derived {
            self.rederive()?;
        }
        Ok(retracted)
    }
}
