//! Recording ship or hold, and seeing the record again as it stood then.

use std::sync::Arc;

use backsight_analysis::{GateRequest, decision_line, diffs, snapshots};
use backsight_record::words::{counted, to_u32};
use backsight_record::{
    Action, Batch, Catalog, Decision, DecisionRequest, Error, ErrorCode, METHOD_VERSION, Progress, Remedy, Result,
    Scope, SeenHead,
};
use backsight_store::{Head, checkpoint, within};
use backsight_tables::Records;
use backsight_view::{DecisionDetail, DecisionLine, Readiness, Reproduction};

use crate::Backsight;
use crate::batches::list::find;
use crate::given_text::required_reason;
use crate::releasing::plan_names::check_system;
use crate::releasing::register::checked;
use crate::store::access::IfAbsent;
use crate::store::snapshot::Snapshot;

/// The decision that a store is reopened at.
pub(crate) struct Pin {
    pub decision: Decision,
    pub line: DecisionLine,
}

impl Pin {
    pub fn heads_in(&self, scope: &Scope) -> Vec<Head> {
        let head = |seen: &SeenHead| Head {
            audience: seen.audience.clone(),
            sequence: seen.sequence,
            link: seen.link.clone(),
        };
        within(self.decision.heads.iter().map(head).collect(), scope)
    }
}

/// The gate under a decision's own policy and baseline, on any snapshot.
pub(crate) fn regate(snapshot: &Snapshot, decision: &Decision) -> Result<Readiness> {
    let readiness = snapshot.tables.regate(snapshot.catalog(), decision)?;
    Ok(Readiness { checkpoint: checkpoint(&snapshot.heads), ..readiness })
}

/// Asked again with nothing in between, as after a lost connection, it is the same decision.
fn repeated_decision(catalog: &Catalog, request: &DecisionRequest, reason: &str) -> Option<DecisionLine> {
    let (stamp, last) = catalog.decisions.last()?;
    let (last_batch, _) = catalog.batches.last()?;
    let is_same = last_batch.batch == stamp.batch
        && last.system == request.system
        && last.choice == request.choice
        && last.reason == reason
        && request.policy.as_ref().is_none_or(|policy| *policy == last.policy.id)
        && (request.baseline.is_none() || request.baseline == last.baseline);
    is_same.then(|| decision_line(catalog, stamp, last))
}

impl Backsight {
    /// Stores the policy, the snapshot and the figures with it. Shipping against the gate is allowed, and marked.
    pub fn decide(&self, decision_request: &DecisionRequest, progress: &Progress) -> Result<DecisionLine> {
        self.check_writable()?;
        checked(decision_request)?;
        let reason = required_reason(&decision_request.reason)?;
        let snapshot = self.refresh(progress)?;
        check_system(&snapshot.tables, &decision_request.system)?;
        if let Some(line) = repeated_decision(snapshot.catalog(), decision_request, &reason) {
            return Ok(line);
        }
        let request = GateRequest {
            system: Some(decision_request.system.clone()),
            policy: decision_request.policy.clone(),
            baseline: decision_request.baseline.clone(),
        };
        let readiness =
            snapshot.readiness(&request)?.ok_or_else(|| Error::internal("a named system had no readiness"))?;
        let moved = || {
            Error::new(ErrorCode::Conflict, "The record has changed since this recommendation, so nothing was decided.")
                .hint("Look at it again, and then decide.")
        };
        if decision_request.checkpoint.as_ref().is_some_and(|seen| *seen != readiness.checkpoint) {
            return Err(moved());
        }
        let candidates = snapshot.tables.releases(snapshot.catalog()).candidates;
        let decision = Decision {
            system: decision_request.system.clone(),
            choice: decision_request.choice,
            reason: reason.clone(),
            datasets: candidates
                .into_iter()
                .find(|own| own.system == decision_request.system)
                .map(|own| own.datasets)
                .unwrap_or_default(),
            heads: snapshot
                .heads
                .iter()
                .cloned()
                .map(|Head { audience, sequence, link }| SeenHead { audience, sequence, link })
                .collect(),
            evaluated_at: snapshot.at,
            method_version: METHOD_VERSION,
            requirements: snapshots(&readiness),
            figures: readiness.stored_figures(),
            recommendation: readiness.recommendation,
            headline: readiness.headline,
            policy: readiness.policy,
            is_default: readiness.is_default,
            baseline: readiness.baseline,
            checkpoint: readiness.checkpoint,
        };
        let note = Batch {
            reason: Some(reason),
            ..Batch::new(Action::Decide, Decision::briefly(&decision.system, decision.choice, decision.recommendation))
        };
        let store = |stored: &Arc<Records>| {
            if stored.catalog.batches.len() != snapshot.catalog().batches.len() {
                return Err(moved());
            }
            Ok(((), Some((vec![decision.clone().into()], note))))
        };
        let stamp = self
            .append(IfAbsent::Fail, progress, store)?
            .1
            .ok_or_else(|| Error::internal("a decision was not stored"))?;
        Ok(decision_line(snapshot.catalog(), &stamp, &decision))
    }

    /// The same store, as it is now.
    pub fn today(&self) -> Self {
        Self { client: self.client.clone(), ..Self::new(self.path.clone(), self.team.clone()) }
    }

    fn snapshot_of_today(&self, progress: &Progress) -> Result<Arc<Snapshot>> {
        if self.pin.is_some() { self.today().refresh(progress) } else { self.refresh(progress) }
    }

    /// The same store as it stood at a decision, named by its id or the start of it. Every read works, and no write.
    pub fn as_of(&self, decision: &str, progress: &Progress) -> Result<Self> {
        let today = self.snapshot_of_today(progress)?;
        let catalog = today.catalog();
        let batch = find(&today.tables.records, decision).ok();
        let absent = || Error::usage(format!("There is no decision \"{decision}\".")).remedy(Remedy::SeeDecisions);
        let (stamp, decision) = catalog
            .decisions
            .iter()
            .find(|(stamp, _)| batch.as_ref().is_some_and(|batch| *stamp.batch == *batch.id))
            .ok_or_else(absent)?;
        Ok(Self {
            pin: Some(Pin { decision: decision.clone(), line: decision_line(catalog, stamp, decision) }),
            ..self.today()
        })
    }

    /// The decision that it is reopened at.
    pub fn reopened_at(&self) -> Option<&DecisionLine> {
        self.pin.as_ref().map(|pin| &pin.line)
    }

    /// A decision as it was stored, beside what the record says today.
    pub fn decision(&self, id: &str, progress: &Progress) -> Result<DecisionDetail> {
        let then = self.as_of(id, progress)?;
        let today = self.snapshot_of_today(progress)?;
        let Pin { decision, line } = then.pin.as_ref().ok_or_else(|| Error::internal("a store was not reopened"))?;
        let reproduction = Reproduction::of(decision, &regate(&*then.refresh(progress)?, decision)?);
        let now = regate(&today, decision)?;
        let requirements = diffs(decision, &now);
        let changed = requirements.iter().filter(|shift| shift.changed).count();
        let gate_now = format!("Under the same policy, the gate now says {}.", now.recommendation);
        let text = if let Some(caveat) = reproduction.caveat(decision) {
            format!("{caveat} What it stored is shown. {gate_now}")
        } else if changed == 0 {
            "Nothing learned since changes any requirement.".to_owned()
        } else {
            format!("What has been learned since changes {}. {gate_now}", counted(to_u32(changed), "requirement"))
        };
        Ok(DecisionDetail {
            decision: line.clone(),
            policy: decision.policy.clone(),
            reproduced: reproduction == Reproduction::Reproduced,
            reproduction,
            text,
            requirements,
            now,
        })
    }
}
