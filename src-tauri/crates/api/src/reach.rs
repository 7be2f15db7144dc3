//! How much of the record a piece of work needs. The records about questions may not all fit in memory.

use backsight_record::{Ledger, Progress, Record, Result, Stamped};
use backsight_store::{Holding, Index, Topic, topic_of};
use foldhash::HashSet;

/// The kinds other than those about questions of which there can be very many.
const OTHER_BULK: [&str; 6] = ["run", "verdict", "expectation", "planned", "price", "house_text"];

#[derive(Clone, Copy)]
pub(crate) enum Reach<'a> {
    /// Batches, settings, rules and the like, without runs, prices or any record about a question.
    Notes,
    /// Those, and the records about the questions of some topics.
    Topics(&'a HashSet<Topic>),
    /// Everything but the records about questions.
    Outline,
    Whole,
}

pub(crate) fn topics_of<'a>(questions: impl IntoIterator<Item = &'a str>) -> HashSet<Topic> {
    questions.into_iter().map(|question| topic_of(question.as_bytes())).collect()
}

/// The index only makes it quicker to find a question.
pub(crate) fn ledger_of(holding: &Holding, reach: Reach, index: &Index, progress: &Progress) -> Result<Ledger> {
    let is_note = |kind: &str| !Record::OF_QUESTIONS.contains(&kind) && !OTHER_BULK.contains(&kind);
    let segments: Vec<Stamped> = match reach {
        Reach::Whole => return Ok(Ledger::new(holding.open(|_| true, progress)?)),
        Reach::Outline => holding.open(|kind| !Record::OF_QUESTIONS.contains(&kind), progress)?,
        Reach::Notes => holding.open(is_note, progress)?,
        Reach::Topics(wanted) => {
            let mut segments = holding.open(|kind| is_note(kind) && !Record::GOVERNING.contains(&kind), progress)?;
            for part in holding.deal(1, |topic| wanted.contains(&topic).then_some(0), index, progress)? {
                segments.extend(holding.open_part(part)?);
            }
            segments
        }
    };
    let mut ledger = Ledger::new(segments);
    for (stamp, audience, kind) in holding.of_kinds(&Record::OF_QUESTIONS).chain(holding.of_kinds(&OTHER_BULK)) {
        ledger.note(stamp, audience, kind, 0);
    }
    Ok(ledger)
}
