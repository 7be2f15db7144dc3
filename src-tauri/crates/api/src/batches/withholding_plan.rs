//! Whom withholding a batch would affect, said before it is done, since it cannot be undone.

use std::collections::{BTreeMap, BTreeSet};

use backsight_record::words::{counted, listed};
use backsight_record::{
    Audience, Error, ForecastKey, Name, Progress, QuestionKey, QuestionRecords, Result, Revisable, RevisionHistory,
    referred,
};
use backsight_tables::Records;
use serde::Serialize;
use specta::Type;

use crate::Backsight;
use crate::batches::list::find;

#[derive(Debug, Clone, Serialize, Type)]
pub struct WithholdingPlan {
    pub batch: String,
    /// Each loses all that the batch gave it.
    pub clients: Vec<String>,
    /// The batch gave rows to `shared` too, which every client goes on reading.
    pub shared: bool,
    pub unsettled: Vec<Unsettled>,
}

/// A client's forecasts that came in other batches, and that owe their result to this one.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Unsettled {
    pub client: String,
    pub forecasts: u32,
}

/// Whether it stands, and would not without the batch.
fn rests_on<T: Revisable>(entry: &RevisionHistory<T>, batch: &str) -> bool {
    entry.stands() && entry.live().all(|revision| *revision.stamp.batch == *batch)
}

/// `priced` is the subjects that have a price from the batch alone, with whose price it is.
fn loses_result(
    records: &QuestionRecords,
    key: &ForecastKey,
    batch: &str,
    priced: &BTreeSet<(Audience, Name)>,
) -> bool {
    if let Some(outcome) = referred(&records.outcomes, &key.question)
        && outcome.stands()
    {
        let shared = records.outcomes.get(&QuestionKey { audience: Audience::Shared, ..key.question.clone() });
        let has_another = shared.is_some_and(|shared| shared.stands() && !rests_on(shared, batch));
        return rests_on(outcome, batch) && !has_another;
    }
    let is_settled = records.settlements.get(&key.call()).is_some_and(|entry| entry.last_known().outcome.is_some());
    let Some(entry) = referred(&records.questions, &key.question) else { return false };
    let question = entry.last_known();
    let has_its_prices = |subject: &Name| {
        let owners = [&key.question.audience, &Audience::Shared, &Audience::House];
        priced.iter().any(|(owner, name)| name == subject && owners.contains(&owner))
    };
    is_settled && (rests_on(entry, batch) || question.subject.iter().chain(&question.benchmark).any(has_its_prices))
}

fn unsettled(stored: &Records, batch: &str, progress: &Progress) -> Result<Vec<Unsettled>> {
    let subjects = stored.keys_in(|segment| segment.kind == "price" && *segment.stamp.batch == *batch, progress)?;
    let priced = stored.each_price_block(Some(&subjects), progress, |prices| {
        let own = prices.into_iter().filter(|(_, entry)| rests_on(entry, batch));
        Ok(own.map(|(key, _)| (key.audience, key.subject)).collect::<BTreeSet<_>>())
    })?;
    let priced: BTreeSet<(Audience, Name)> = priced.into_iter().flatten().collect();
    let losing = stored.question_blocks(None, progress)?.each(progress, |records| {
        let stays = records.forecasts.iter().filter(|(_, entry)| entry.stands() && !rests_on(entry, batch));
        let losing = stays.filter(|(key, _)| loses_result(&records, key, batch, &priced));
        Ok(losing.map(|(key, _)| key.question.audience.clone()).collect::<Vec<Audience>>())
    })?;
    let mut counts: BTreeMap<&str, u32> = BTreeMap::new();
    for client in losing.iter().flatten().filter_map(Audience::client) {
        *counts.entry(client).or_default() += 1;
    }
    Ok(counts.into_iter().map(|(client, forecasts)| Unsettled { client: client.to_owned(), forecasts }).collect())
}

impl WithholdingPlan {
    pub(crate) fn of(stored: &Records, batch: &str, progress: &Progress) -> Result<Self> {
        let target = find(stored, batch)?;
        if !target.withholdable {
            let why = if target.withheld { "is already withheld" } else { "gave no rows to any client" };
            return Err(Error::usage(format!("Batch {} {why}.", target.id)));
        }
        let audiences = stored.catalog.audiences.get(target.id.as_str()).cloned().unwrap_or_default();
        Ok(Self {
            clients: audiences.iter().filter_map(Audience::client).map(str::to_owned).collect(),
            shared: audiences.contains(&Audience::Shared),
            unsettled: unsettled(stored, &target.id, progress)?,
            batch: target.id,
        })
    }

    /// "2 forecasts of Acme's and 1 forecast of Bolt's"
    pub fn unsettled_in_words(&self) -> Option<String> {
        let in_words = |one: &Unsettled| format!("{} of {}'s", counted(one.forecasts, "forecast"), one.client);
        listed(&self.unsettled.iter().map(in_words).collect::<Vec<_>>())
    }
}

impl Backsight {
    pub fn plan_withholding(&self, batch: &str, progress: &Progress) -> Result<WithholdingPlan> {
        self.check_writable()?;
        WithholdingPlan::of(&*self.records(progress)?, batch, progress)
    }
}
