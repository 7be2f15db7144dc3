//! Retracting a batch that was filed under the wrong client, so that it is kept from that client from then on.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use backsight_record::words::{counted, listed, to_u32};
use backsight_record::{
    Action, Audience, Batch, CallKey, Error, ErrorCode, Name, Progress, QuestionKey, Record, Remedy, Result,
    Retraction, RunKey, Stamped, Trace, Verdict, Withholding,
};
use backsight_store::Writer;
use backsight_tables::Records;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::batches::list::find;
use crate::batches::undoing::{can_undo, is_under_study};
use crate::environment::{author, now};
use crate::given_text::required_reason;
use crate::store::access::IfAbsent;
use crate::{Backsight, RetractRequest, Retracted, WithholdingPlan};

/// The reason may name the client that the rows belong to, so only the house's note has it.
const REASON_FOR_CLIENTS: &str = "It was filed under the wrong client.";

const REASON_FOR_UNDO: &str = "Undone straight after the import";

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct WithholdRequest {
    pub batch: String,
    pub reason: String,
    /// Go on even where a client's other forecasts lose their result.
    #[serde(default)]
    pub unsettle: bool,
}

/// What the records of some segments are about.
#[derive(Default)]
struct Subjects<'a> {
    calls: BTreeSet<CallKey>,
    questions: BTreeSet<&'a QuestionKey>,
    runs: BTreeSet<&'a RunKey>,
    traces: BTreeSet<&'a Name>,
    /// By dataset and name.
    systems: BTreeSet<(&'a Name, &'a Name)>,
}

impl<'a> Subjects<'a> {
    fn of(segments: impl Iterator<Item = &'a Stamped>) -> Self {
        let mut subjects = Self::default();
        for record in segments.flat_map(|segment| &segment.records) {
            match record {
                Record::Forecast(forecast) => {
                    subjects.calls.insert(forecast.key.call());
                    subjects.questions.insert(&forecast.key.question);
                    subjects.systems.insert((&forecast.key.question.dataset, &forecast.key.system));
                }
                Record::Run(run) => {
                    subjects.runs.insert(&run.key);
                    subjects.traces.extend(&run.trace);
                    subjects.systems.insert((&run.key.dataset, &run.key.system));
                }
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
            Record::Declaration(declaration) => self.systems.contains(&(&declaration.dataset, &declaration.system)),
            _ => false,
        }
    }
}

/// Checks, by dataset and id.
type Checks = BTreeSet<(Name, Name)>;

fn checks_in<'a>(segments: impl Iterator<Item = &'a Stamped>) -> Checks {
    let mut checks = Checks::new();
    for record in segments.flat_map(|segment| &segment.records) {
        if let Record::Contract(contract) = record {
            checks.extend(contract.checks.iter().map(|check| (contract.dataset.clone(), check.id.clone())));
        }
    }
    checks
}

/// Those of the contracts that are no client's.
fn house_checks(records: &Records) -> Result<Checks> {
    let segments = records.segments();
    let mut contracts = Vec::new();
    for segment in segments.list().iter().filter(|segment| segment.kind == "contract") {
        if segment.audience.as_ref().is_some_and(|audience| audience.client().is_none()) {
            contracts.push(segments.open(segment)?);
        }
    }
    Ok(checks_in(contracts.iter()))
}

/// Later batches that say one of this batch's forecasts or runs again. They may be the client's own, so they stay.
fn restating(chain: &[Stamped], batch: &Name) -> BTreeSet<Name> {
    let gone = Subjects::of(chain.iter().filter(|segment| segment.stamp.batch == *batch));
    let restates = |record: &Record| match record {
        Record::Forecast(forecast) => gone.calls.contains(&forecast.key.call()),
        Record::Run(run) => gone.runs.contains(&run.key),
        _ => false,
    };
    let later = chain.iter().skip_while(|segment| segment.stamp.batch != *batch);
    let others = later.filter(|segment| segment.stamp.batch != *batch && segment.records.iter().any(restates));
    others.map(|segment| segment.stamp.batch.clone()).collect()
}

/// A transcript is stored once, so the client's other runs may cite one that came with this batch.
async fn still_cited(writer: &mut Writer<'_>, chain: &[Stamped], batch: &Name) -> Result<Vec<Trace>> {
    let (own, others): (Vec<_>, Vec<_>) = chain.iter().partition(|segment| segment.stamp.batch == *batch);
    let cited = Subjects::of(others.into_iter()).traces;
    let mut traces = Vec::new();
    for record in own.into_iter().flat_map(|segment| &segment.records) {
        if let Record::TraceIndex(index) = record
            && index.traces.iter().any(|id| cited.contains(id))
        {
            let all = writer.traces(&index.audience, index.sequence).await?;
            traces.extend(all.into_iter().filter(|trace| cited.contains(&trace.id)));
        }
    }
    Ok(traces)
}

/// All that is to be withheld in one chain, earlier withholdings among it, and how many later records go with the batch.
fn withholdings(audience: &Audience, chain: &[Stamped], batch: &Name, house: &Checks) -> (Vec<Withholding>, usize) {
    let is_misfiled = |segment: &&Stamped| segment.stamp.batch == *batch;
    let others = || chain.iter().filter(|segment| !is_misfiled(segment));
    let gone = Subjects::of(chain.iter().filter(is_misfiled));
    let left = Subjects::of(others());
    let gone_checks = &(&checks_in(chain.iter().filter(is_misfiled)) - house) - &checks_in(others());
    let is_about_it = |record: &Record| {
        let is_of_its_check =
            |verdict: &Verdict| gone_checks.contains(&(verdict.run.dataset.clone(), verdict.check.clone()));
        (gone.has(record) && !left.has(record))
            || matches!(record, Record::Verdict(verdict) if is_of_its_check(verdict))
    };
    // Of a batch that keeps no row, the reasons and notes go too.
    let mut emptied = BTreeSet::from([batch]);
    let mut keeping = BTreeSet::new();
    for segment in others().filter(|segment| !matches!(segment.records.first(), Some(Record::Correction(_)))) {
        for record in &segment.records {
            if is_about_it(record) {
                emptied.insert(&segment.stamp.batch);
            } else {
                keeping.insert(&segment.stamp.batch);
            }
        }
    }
    let emptied = &emptied - &keeping;
    let depends_on_it = |record: &Record, segment: &Stamped| match record {
        Record::Annotation(note) => emptied.contains(&note.batch),
        Record::Retraction(retraction) => retraction.batch == *batch,
        Record::Correction(_) => emptied.contains(&segment.stamp.batch),
        record => is_about_it(record),
    };
    let mut all: BTreeMap<i64, Withholding> = BTreeMap::new();
    for record in chain.iter().flat_map(|segment| &segment.records) {
        if let Record::Withholding(earlier) = record {
            all.insert(earlier.sequence, earlier.clone());
        }
    }
    let mut dependents = 0;
    let start = chain.iter().position(|segment| is_misfiled(&segment)).unwrap_or(chain.len());
    for (segment, sequence) in chain.iter().zip(1..) {
        // What an earlier withholding restates may depend on this batch, so it is replaced whole.
        let is_whole = is_misfiled(&segment) || matches!(segment.records.first(), Some(Record::Withholding(_)));
        let mut kept: Vec<Record> = Vec::new();
        if !is_whole {
            let is_later = sequence as usize > start;
            if !is_later || !segment.records.iter().any(|record| depends_on_it(record, segment)) {
                continue;
            }
            kept.extend(segment.records.iter().filter(|record| !depends_on_it(record, segment)).cloned());
            dependents += segment.records.len() - kept.len();
        }
        all.insert(sequence, Withholding { audience: audience.clone(), batch: batch.clone(), sequence, kept });
    }
    (all.into_values().collect(), dependents)
}

fn refuse_unsettling(plan: &WithholdingPlan) -> Result<()> {
    let Some(forecasts) = plan.unsettled_in_words() else { return Ok(()) };
    let message = format!("Withholding batch {} would unsettle {forecasts}, so nothing was stored.", plan.batch);
    let hint = "They came in other batches. Go on all the same, and then settle them again.";
    Err(Error::new(ErrorCode::Conflict, message).hint(hint).remedy(Remedy::Unsettle))
}

/// What withholding a batch stores, for all of its audiences.
#[derive(Default)]
struct Withheld {
    records: Vec<Record>,
    /// The batch's transcripts that other runs cite, which are stored again.
    traces: Vec<Trace>,
    /// How many later records go with it.
    dependents: usize,
    /// The later batches that say some of its rows again.
    restated_in: BTreeSet<String>,
}

impl Withheld {
    async fn of(
        writer: &mut Writer<'_>,
        stored: &Records,
        batch: &Name,
        reason: &str,
        progress: &Progress,
    ) -> Result<Self> {
        let catalog = &stored.catalog;
        let house = house_checks(stored)?;
        let is_under_study = is_under_study(stored, batch, progress)?;
        let action = catalog.batches.iter().find(|(stamp, _)| stamp.batch == *batch).map(|(_, note)| note.action);
        let mut all = Self::default();
        for audience in catalog.audiences.get(batch).into_iter().flatten() {
            if audience.client().is_some() {
                let chain = writer.read_chain(audience, progress).await?;
                let (withheld, dependents) = withholdings(audience, &chain, batch, &house);
                all.restated_in.extend(restating(&chain, batch).iter().map(Name::to_string));
                all.traces.extend(still_cited(writer, &chain, batch).await?);
                all.records.extend(withheld.into_iter().map(Record::from));
                all.dependents += dependents;
            }
            let reason = if *audience == Audience::House { reason } else { REASON_FOR_CLIENTS };
            let undoes = !is_under_study && action.is_some_and(|action| can_undo(catalog, batch, action, audience));
            let retraction =
                Retraction { audience: audience.clone(), batch: batch.clone(), reason: reason.to_owned(), undoes };
            all.records.push(retraction.into());
        }
        Ok(all)
    }

    fn summary(&self, plan: &WithholdingPlan) -> String {
        let mut summary = format!(
            "Retracted batch {} as filed under the wrong client. From now on only its hashes reach {}. \
            Slices that were already issued still hold it.",
            plan.batch,
            listed(&plan.clients).unwrap_or_default()
        );
        if self.dependents > 0 {
            summary += &format!(
                " It takes with it {} about its rows. \
                Settle, check or import those again once the rows are filed rightly.",
                counted(to_u32(self.dependents), "later record")
            );
        }
        if let Some(forecasts) = plan.unsettled_in_words() {
            summary += &format!(" It unsettled {forecasts}, from other batches.");
        }
        if plan.shared {
            summary += " Its shared rows are retracted, and every client can still read them.";
        }
        let restated_in: Vec<String> = self.restated_in.iter().cloned().collect();
        if let Some(batches) = listed(&restated_in) {
            summary += &format!(" Some of its rows were said again, and still reach the client, in batch {batches}.");
        }
        summary
    }
}

impl Backsight {
    /// Takes back an import that was just made. Its rows may be anyone's, so they are withheld from its clients.
    pub fn undo_import(&self, batch: &str, progress: &Progress) -> Result<Retracted> {
        self.check_writable()?;
        let target = find(&*self.records(progress)?, batch)?;
        let reason = REASON_FOR_UNDO.to_owned();
        if target.withholdable {
            // Whatever it settled was open a moment ago.
            self.retract_misfiled(&WithholdRequest { batch: target.id, reason, unsettle: true }, progress)
        } else {
            self.retract(&RetractRequest { batch: target.id, reason, tell_clients: false }, progress)
        }
    }

    /// As `retract`, and the batch then reaches its clients as hashes only: in slices, in previews and in a team store.
    /// So do the outcomes, settlements and verdicts that were recorded for its rows alone.
    pub fn retract_misfiled(&self, request: &WithholdRequest, progress: &Progress) -> Result<Retracted> {
        let reason = required_reason(&request.reason)?;
        let records = &mut Arc::default();
        let (retracted, has_derived) =
            self.writing(records, IfAbsent::Fail, progress, async |mut writer, stored| {
                let plan = WithholdingPlan::of(stored, &request.batch, progress)?;
                if !request.unsettle {
                    refuse_unsettling(&plan)?;
                }
                let batch: Name = plan.batch.as_str().into();
                let withheld = Withheld::of(&mut writer, stored, &batch, &reason, progress).await?;
                let summary = withheld.summary(&plan);
                let note = Batch { reason: Some(reason.clone()), ..Batch::new(Action::Retract, summary.clone()) };
                let traces = withheld.traces.into_iter().map(Ok);
                writer.commit((Vec::new(), &withheld.records), traces, note, &author(), now(), progress).await?;
                Ok((Retracted { batch: plan.batch, summary }, stored.catalog.has_derived()))
            })?;
        if has_derived {
            self.rederive()?;
        }
        Ok(retracted)
    }
}
