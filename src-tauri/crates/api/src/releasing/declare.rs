//! What a person can put on the record for the gate: a class or a cutoff, that some gaps hide nothing, the order of
//! versions, and a policy from two answers.

use backsight_analysis::GateRequest;
use backsight_record::words::listed;
use backsight_record::{
    Acceptance, AcceptedFall, Action, Batch, Declaration, Error, ErrorCode, EvidenceClass, Expected, Gap, Plans,
    Progress, Reclassing, Record, Remedy, Result, VersionOrder,
};
use backsight_store::checkpoint;
use backsight_view::PolicyAnswers;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::given_text::{given, required_reason};
use crate::store::access::IfAbsent;
use crate::store::snapshot::Snapshot;
use crate::{Backsight, RegisterRequest, Registered};

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct DeclareRequest {
    pub system: String,
    /// By default, each that it has rows in.
    pub dataset: Option<String>,
    pub evidence: Option<EvidenceClass>,
    /// The class that those rows have now. By default the weakest, where that is unstated or the only one.
    pub was: Option<EvidenceClass>,
    /// A day as YYYY-MM-DD, or `none`.
    pub knowledge_cutoff: Option<String>,
    /// The other systems of its dataset are to be held against it.
    #[serde(default)]
    pub reference: bool,
    pub reason: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct AcceptRequest {
    pub system: String,
    pub dataset: Option<String>,
    /// With none, every kind that it has.
    pub gaps: Vec<Gap>,
    pub reason: String,
    /// The checkpoint of what they were shown. If the record has moved on from it, nothing is accepted.
    pub checkpoint: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct AcceptFallRequest {
    pub system: String,
    pub dataset: Option<String>,
    pub reason: String,
    /// As for gaps.
    pub checkpoint: Option<String>,
}

fn moved_on() -> Error {
    Error::new(ErrorCode::Conflict, "The record has changed meanwhile, so nothing was stored.")
        .hint("Look at it again.")
}

/// The class whose rows are to change, of those that a system has, weakest first.
fn class_to_change(request: &DeclareRequest, classes: &[EvidenceClass]) -> Result<EvidenceClass> {
    let names = listed(&classes.iter().map(ToString::to_string).collect::<Vec<_>>()).unwrap_or_default();
    match (request.was, classes) {
        (Some(was), _) if classes.contains(&was) => Ok(was),
        (Some(was), _) => Err(Error::usage(format!("{} has no {was} rows. Its rows are {names}.", request.system))),
        (None, [only] | [only @ EvidenceClass::Unstated, ..]) => Ok(*only),
        (None, _) => Err(Error::usage(format!("{} has rows of several classes: {names}.", request.system))
            .hint("Say which class is to change.")
            .remedy(Remedy::NameEarlierClass)),
    }
}

impl Backsight {
    /// Stores records that were worked out from a snapshot, unless the record has moved on from it.
    fn append_unless_moved(
        &self,
        snapshot: &Snapshot,
        records: Vec<Record>,
        note: Batch,
        progress: &Progress,
    ) -> Result<Registered> {
        let summary = vec![note.summary.clone()];
        let (_, stamp) = self.append(IfAbsent::Fail, progress, |stored| {
            let catalog = &stored.catalog;
            if catalog.batches.len() != snapshot.catalog().batches.len() {
                return Err(moved_on());
            }
            Ok(((), Some((records, note))))
        })?;
        Ok(Registered { summary, batch: stamp.map(|stamp| stamp.batch.to_string()) })
    }

    /// Corrects or supplies what was declared of a system's rows. Retracting its batch takes that back.
    pub fn declare(&self, request: &DeclareRequest, progress: &Progress) -> Result<Registered> {
        self.check_writable()?;
        let reason = required_reason(&request.reason)?;
        let unreadable = |Expected(expected)| Error::usage(format!("A knowledge cutoff must be {expected}."));
        let cutoff = given(&request.knowledge_cutoff).map(|text| text.parse().map_err(unreadable)).transpose()?;
        if cutoff.is_none() && request.evidence.is_none() && !request.reference {
            return Err(Error::usage("There is nothing to declare.")
                .hint("Give an evidence class or a knowledge cutoff, or name it as the reference."));
        }
        let snapshot = self.refresh(progress)?;
        let groups = snapshot.tables.classes_of(&request.system, request.dataset.as_deref())?;
        let mut classes: Vec<EvidenceClass> = groups.values().flat_map(|group| &group.classes).copied().collect();
        classes.sort_unstable();
        classes.dedup();
        let mut reclassing: Option<Reclassing> = None;
        if let Some(to) = request.evidence {
            let from = class_to_change(request, &classes)?;
            if from != to {
                reclassing = Some(Reclassing { from, to });
            }
        }
        if (cutoff.is_some() || request.reference) && !groups.values().any(|group| group.has_forecasts) {
            return Err(Error::usage(format!(
                "{} has no forecasts, and only those have a knowledge cutoff or a reference.",
                request.system
            )));
        }
        let mut records = Vec::new();
        for ((audience, dataset), group) in groups {
            let evidence = reclassing.filter(|reclassing| group.classes.contains(&reclassing.from));
            let knowledge_cutoff = if group.has_forecasts { cutoff } else { None };
            let reference = request.reference && group.has_forecasts;
            if evidence.is_some() || knowledge_cutoff.is_some() || reference {
                records.push(Declaration {
                    audience,
                    dataset,
                    system: request.system.as_str().into(),
                    evidence,
                    knowledge_cutoff,
                    reference,
                });
            }
        }
        let Some(any) = records.first() else {
            return Ok(Registered::nothing("Those rows are of that class already.".to_owned()));
        };
        let whole =
            Declaration { evidence: reclassing, knowledge_cutoff: cutoff, reference: request.reference, ..any.clone() };
        let summary = format!("Declared of {} that {}.", request.system, whole.in_words());
        let note = Batch { reason: Some(reason), ..Batch::new(Action::Declare, summary) };
        self.append_unless_moved(&snapshot, records.into_iter().map(Record::from).collect(), note, progress)
    }

    /// A system's gaps stop counting against it, up to as many as it has now.
    pub fn accept_gaps(&self, request: &AcceptRequest, progress: &Progress) -> Result<Registered> {
        self.check_writable()?;
        let reason = required_reason(&request.reason)?;
        let snapshot = self.refresh(progress)?;
        snapshot.tables.check_system(&request.system)?;
        let gate = GateRequest { system: Some(request.system.clone()), ..GateRequest::default() };
        let readiness = snapshot.readiness(&gate)?.ok_or_else(|| Error::internal("a named system had no readiness"))?;
        if request.checkpoint.as_ref().is_some_and(|seen| *seen != readiness.checkpoint) {
            return Err(moved_on());
        }
        let mut gaps = readiness.gaps;
        gaps.retain(|line| line.accepted.is_none() && (request.gaps.is_empty() || request.gaps.contains(&line.gap)));
        gaps.retain(|line| request.dataset.as_ref().is_none_or(|dataset| *dataset == line.dataset));
        let texts: Vec<String> = gaps.iter().map(|line| format!("{} in {}", line.text, line.dataset)).collect();
        let Some(texts) = listed(&texts) else {
            return Ok(Registered::nothing(format!("No such gap counts against {}.", request.system)));
        };
        let mut records = Vec::new();
        for line in gaps {
            let system = request.system.clone();
            let reason = reason.clone();
            records.push(Acceptance { dataset: line.dataset, system, gap: line.gap, rows: line.rows, reason }.into());
        }
        let summary = format!("Accepted for {}: {texts}. Those no longer count against it.", request.system);
        self.append_unless_moved(
            &snapshot,
            records,
            Batch { reason: Some(reason), ..Batch::new(Action::Accept, summary) },
            progress,
        )
    }

    /// A system's standing falls stop holding it. A later fall holds it again.
    pub fn accept_falls(&self, request: &AcceptFallRequest, progress: &Progress) -> Result<Registered> {
        self.check_writable()?;
        let reason = required_reason(&request.reason)?;
        let snapshot = self.refresh(progress)?;
        snapshot.tables.check_system(&request.system)?;
        if request.checkpoint.as_ref().is_some_and(|seen| *seen != checkpoint(&snapshot.heads)) {
            return Err(moved_on());
        }
        let (texts, falls): (Vec<String>, Vec<AcceptedFall>) =
            snapshot.tables.falls_to_accept(&request.system, request.dataset.as_deref())?.into_iter().unzip();
        let Some(texts) = listed(&texts) else {
            return Ok(Registered::nothing(format!("No fall stands against {}.", request.system)));
        };
        let records = falls.into_iter().map(|fall| AcceptedFall { reason: reason.clone(), ..fall }.into()).collect();
        let note = Batch {
            reason: Some(reason),
            ..Batch::new(Action::Accept, format!("Accepted that {texts}. That no longer holds it."))
        };
        self.append_unless_moved(&snapshot, records, note, progress)
    }

    /// `systems` are some or all of the versions, oldest first.
    pub fn order_versions(&self, systems: &[String], progress: &Progress) -> Result<Registered> {
        self.check_writable()?;
        let snapshot = self.refresh(progress)?;
        for (place, system) in systems.iter().enumerate() {
            snapshot.tables.check_system(system)?;
            if systems[..place].contains(system) {
                return Err(Error::usage(format!("{system} is named twice.")));
            }
        }
        if systems.len() < 2 {
            return Err(Error::usage("An order needs two versions or more, the oldest first."));
        }
        let note =
            Batch::new(Action::Order, format!("Put the versions in this order, oldest first: {}.", systems.join(", ")));
        self.append_unless_moved(&snapshot, vec![VersionOrder { systems: systems.to_vec() }.into()], note, progress)
    }

    /// Registers the policy that two answers give. `amend` is the reason, where it replaces one that governs the system.
    pub fn write_policy(
        &self,
        answers: &PolicyAnswers,
        amend: Option<String>,
        progress: &Progress,
    ) -> Result<Registered> {
        self.check_writable()?;
        let snapshot = self.refresh(progress)?;
        let policy = snapshot.tables.policy_from(snapshot.catalog(), answers)?;
        let plans = Plans { policies: vec![policy], ..Plans::default() };
        self.register(&RegisterRequest { plans, amend, dry_run: false }, progress)
    }
}
