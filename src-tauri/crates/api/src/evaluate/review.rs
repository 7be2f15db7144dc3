//! The graders' records, and the blind queue in which a person gives the verdicts that they are measured against.

use std::sync::Arc;

use backsight_analysis::{Grader, RowTable};
use backsight_record::words::to_u32;
use backsight_record::{
    Abstention, Action, Batch, CheckResult, Error, Giver, Judge, Progress, Record, Remedy, Result, Scope, Transcript,
    Verdict, of_run,
};
use backsight_tables::{Records, keys_of};
use backsight_view::Filter;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Backsight;
use crate::environment::author;
use crate::given_text::{given, required_reason};
use crate::store::access::IfAbsent;

#[derive(Debug, Clone, Serialize, Type)]
pub struct Graders {
    pub graders: Vec<Grader>,
    /// How many answers wait for a person.
    pub waiting: u32,
}

/// An answer to judge. It holds no verdict, no status and no system's name.
#[derive(Debug, Clone, Serialize, Type)]
pub struct ReviewItem {
    pub id: String,
    pub dataset: String,
    pub check: String,
    /// What the grader was asked too.
    pub question: Option<String>,
    pub behaviour: Option<String>,
    pub request: Option<String>,
    pub transcript: Option<Transcript>,
    pub abstention: Option<Abstention>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct ReviewQueue {
    pub items: Vec<ReviewItem>,
    pub total: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct ReviewRequest {
    pub id: String,
    pub verdict: CheckResult,
    pub reason: Option<String>,
}

/// A grader's record is all of its verdicts, so only a client's scope, a dataset and a check narrow it.
fn narrowing(filter: &Filter) -> Result<impl Fn(&str, &str) -> bool> {
    refuse_inequalities(filter)?;
    let others = filter.without("client").without("dataset").without("check");
    if others.from.is_some() || others.to.is_some() || !others.conditions.is_empty() {
        return Err(Error::usage("Graders can be narrowed only by client, dataset or check."));
    }
    let allows = |dimension: &str, value: &str| {
        let mut wanted = filter.values_of(dimension).peekable();
        wanted.peek().is_none() || wanted.any(|wanted| wanted == value)
    };
    Ok(move |dataset: &str, check: &str| allows("dataset", dataset) && allows("check", check))
}

fn refuse_inequalities(filter: &Filter) -> Result<()> {
    let Some(first) = filter.inequalities.first() else { return Ok(()) };
    Err(Error::usage(format!("Graders and reviews can be narrowed with =, and not with {}.", first.sign)))
}

impl Backsight {
    pub fn graders(&self, filter: &Filter, progress: &Progress) -> Result<Graders> {
        let keeps = narrowing(filter)?;
        let snapshot = self.snapshot(&filter.scope()?, progress)?;
        let reviewable = snapshot.tables.records.reviewable_runs(progress)?;
        let waiting = snapshot.tables.waiting(&reviewable);
        let graders = snapshot
            .tables
            .graders(&reviewable, &waiting)
            .into_iter()
            .filter(|grader| keeps(&grader.dataset, &grader.check));
        let waiting = waiting.iter().filter(|one| keeps(&one.run.dataset, &one.check)).count();
        Ok(Graders { graders: graders.collect(), waiting: to_u32(waiting) })
    }

    /// Narrowed to a system, it is the answers that its gate waits for, in the order of the gate's random sample.
    pub fn reviews(&self, filter: &Filter, offset: u32, limit: u32, progress: &Progress) -> Result<ReviewQueue> {
        refuse_inequalities(filter)?;
        let others = filter.without("system");
        let snapshot = self.snapshot(&filter.scope()?, progress)?;
        let keeps = narrowing(&others)?;
        let systems: Vec<&str> = filter.values_of("system").collect();
        let waiting: Vec<_> = snapshot
            .tables
            .waiting(&snapshot.tables.records.reviewable_runs(progress)?)
            .into_iter()
            .filter(|one| keeps(&one.run.dataset, &one.check))
            .filter(|one| systems.is_empty() || (one.holds_the_gate && systems.contains(&&*one.run.system)))
            .collect();
        let mut items = Vec::new();
        for one in waiting.iter().skip(offset as usize).take(limit as usize) {
            let detail = self.run_in(&snapshot, RowTable::Runs, one.row)?;
            let contract =
                snapshot.catalog().contract_for(&one.run.audience, &one.run.dataset).and_then(|entry| entry.current());
            items.push(ReviewItem {
                id: one.id.to_string(),
                dataset: one.run.dataset.to_string(),
                check: one.check.to_string(),
                question: contract.and_then(|contract| {
                    contract.checks.iter().find(|check| check.id == one.check)?.grading.question.clone()
                }),
                behaviour: detail.behaviour,
                request: detail.request,
                transcript: detail.transcript,
                abstention: detail.abstention,
            });
        }
        Ok(ReviewQueue { items, total: to_u32(waiting.len()) })
    }

    /// Says what was done, and not what the grader said. Retracting its batch puts the answer back in the queue.
    pub fn review(&self, request: &ReviewRequest, progress: &Progress) -> Result<String> {
        let reason = given(&request.reason).map(|reason| required_reason(&reason)).transpose()?;
        let snapshot = self.snapshot(&Scope::Everything, progress)?;
        let absent =
            || Error::usage(format!("No answer \"{}\" waits for review.", request.id)).remedy(Remedy::SeeReviews);
        let one = snapshot
            .tables
            .waiting(&snapshot.tables.records.reviewable_runs(progress)?)
            .into_iter()
            .find(|one| *one.id == *request.id.trim())
            .ok_or_else(absent)?;
        let giver = Giver { by: Some(Judge::Person), grader: Some(author().into()), ..Giver::default() };
        let decide = |stored: &Arc<Records>| {
            let known = stored.runs(&keys_of([&one.run.case]), progress)?;
            if of_run(&known.verdicts, &one.run)
                .iter()
                .filter_map(|entry| entry.current())
                .any(|known| known.check == one.check && known.giver == giver)
            {
                return Err(absent());
            }
            let summary = format!("Reviewed {} on the check {}: {}.", one.id, one.check, request.verdict);
            let verdict = Verdict {
                run: one.run,
                check: one.check,
                giver,
                verdict: Some(request.verdict),
                reason: reason.map(Into::into),
                ..Verdict::default()
            };
            // The reviewer is not told whose run it is, and so cannot have chosen to write to that client.
            let records = Record::from(verdict).keeping_text_in_house();
            Ok((summary.clone(), Some((records, Batch::new(Action::Review, summary)))))
        };
        Ok(self.append(IfAbsent::Fail, progress, decide)?.0)
    }
}
