//! The small kinds of record, folded by key: contracts, plans, batches and settings. It has no field for a bulk kind,
//! so nothing can take one that was not loaded for empty.

mod building;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use crate::{
    Acceptance, AcceptedFall, Action, Annotation, Audience, Authorship, Batch, CardEdition, CheckMeaning, Contract,
    Controlled, Decision, Declaration, EvidenceClass, FailureEdition, Instant, Issued, KnowledgeCutoff, Level,
    Maturity, Moment, Name, Period, PolicyEdition, Probability, RegimeRule, Revisable, RevisionHistory, RevisionMap,
    Ruled, SavedMapping, ScoreMeaning, Skipped, Stamp, StudyEdition, VersionOrder, Withdrawal, Zone,
};

/// How many records there are of each kind.
pub type Contents = BTreeMap<&'static str, usize>;

type Kinds = BTreeSet<&'static str>;

#[derive(Debug, Default)]
pub struct Catalog {
    pub periods: RevisionMap<Period>,
    pub levels: RevisionMap<Level>,
    /// The rules that stand, by name.
    pub rules: BTreeMap<Name, (Arc<Stamp>, RegimeRule)>,
    pub contracts: RevisionMap<Contract>,
    pub controlled: RevisionMap<Controlled>,
    pub studies: RevisionMap<StudyEdition>,
    pub cards: RevisionMap<CardEdition>,
    pub failures: RevisionMap<FailureEdition>,
    pub policies: RevisionMap<PolicyEdition>,
    /// Those that stand, oldest first.
    pub rulings: Vec<(Arc<Stamp>, Ruled)>,
    /// By audience and dataset, then by check.
    pub maturities: HashMap<(Audience, Name), HashMap<Name, Maturity>>,
    /// The last that stands, by audience, dataset and check.
    pub check_meanings: HashMap<(Audience, Name, Name), CheckMeaning>,
    /// Oldest first. None can be retracted.
    pub decisions: Vec<(Arc<Stamp>, Decision)>,
    /// Those that stand, each audience's oldest first.
    pub declarations: Vec<(Arc<Stamp>, Declaration)>,
    /// Those that stand, oldest first.
    pub acceptances: Vec<(Arc<Stamp>, Acceptance)>,
    pub accepted_falls: Vec<(Arc<Stamp>, AcceptedFall)>,
    /// Those that stand, oldest first.
    pub version_orders: Vec<VersionOrder>,
    /// The sequence number of the segment that holds each trace.
    pub traces: HashMap<(Audience, Name), i64>,
    /// Those that stand, by the batch that they are about.
    pub annotations: HashMap<Name, Vec<(Arc<Stamp>, Annotation)>>,
    pub skipped: RevisionMap<Skipped>,
    /// Oldest first. Empty in a client's scope.
    pub batches: Vec<(Arc<Stamp>, Batch)>,
    /// For each batch and audience: the kinds of record that it holds, the bulk ones too.
    pub contents: HashMap<(Name, Audience), (Arc<Stamp>, Kinds)>,
    kinds: HashSet<&'static str>,
    /// By client: the batches that were filed under it by mistake.
    pub withheld: BTreeMap<Audience, BTreeSet<Name>>,
    /// Oldest first.
    pub issued: Vec<(Arc<Stamp>, Issued)>,
    /// The last that stands, by shape.
    pub mappings: HashMap<Name, SavedMapping>,
    /// The audiences that each batch gave records to.
    pub audiences: HashMap<Name, BTreeSet<Audience>>,
    pub withdrawals: HashMap<Name, Arc<Withdrawal>>,
    pub correction_reasons: HashMap<Name, String>,
    /// By audience and batch: retractions, and invalidations too.
    withdrawn: HashMap<(Audience, Name), Arc<Withdrawal>>,
    /// Retracted batches whose files a batch that stands has read again.
    replaced: HashSet<Name>,
    /// Undone batches, each with a dataset and a system that has come back, and whether it did so under a study.
    pub(crate) returns: HashMap<(Name, Name, Name), bool>,
    /// The zone in which days are cut, and the one in which times with no offset are read.
    zones: Option<(Zone, Zone)>,
}

impl Catalog {
    /// What withdrew a batch's records in an audience.
    pub fn withdrawal_of(&self, audience: &Audience, batch: &Name) -> Option<&Arc<Withdrawal>> {
        self.withdrawn.get(&(audience.clone(), batch.clone()))
    }

    /// Whether any import was undone.
    pub fn has_undone(&self) -> bool {
        self.withdrawn.values().any(|withdrawal| withdrawal.undoes)
    }

    /// When each study of a dataset was registered.
    pub fn studies_of(&self, dataset: &str) -> impl Iterator<Item = Instant> {
        self.studies
            .values()
            .filter(move |entry| entry.last_known().plan.dataset == dataset)
            .map(RevisionHistory::first_recorded)
    }

    /// What a check's scores mean. A contract that says that lower is better holds over what an import inferred.
    pub fn score_meaning(&self, audience: &Audience, dataset: &Name, check: &Name) -> Option<ScoreMeaning> {
        let recorded = self.check_meanings.get(&(audience.clone(), dataset.clone(), check.clone()))?;
        let is_lower = recorded.meaning.lower_is_better() || self.contract_says_lower(audience, dataset, check);
        Some(ScoreMeaning::new(recorded.meaning.is_pass_or_fail(), is_lower))
    }

    fn contract_says_lower(&self, audience: &Audience, dataset: &Name, check: &Name) -> bool {
        let contract = self.contract_for(audience, dataset).and_then(RevisionHistory::current);
        contract.is_some_and(|contract| contract.checks.iter().any(|own| own.id == *check && own.lower_is_better))
    }

    /// Whether it holds anything derived, which a change to the record could outdate.
    pub fn has_derived(&self) -> bool {
        !self.rules.is_empty() || self.holds(&["period", "settlement"])
    }

    pub fn holds_demo(&self) -> bool {
        self.batches.iter().any(|(_, batch)| batch.action == Action::Demo)
    }

    /// Whether the record has any of these kinds, even retracted.
    pub fn holds(&self, kinds: &[&str]) -> bool {
        kinds.iter().any(|kind| self.kinds.contains(kind))
    }

    pub fn zone(&self) -> Zone {
        self.zones.map_or(Zone::UTC, |(zone, _)| zone)
    }

    /// What a conviction level means, whatever the case of its name.
    pub fn confidence_of(&self, level: &str) -> Option<Probability> {
        self.levels.get(level.to_lowercase().as_str())?.current()?.confidence
    }

    /// Whether somebody chose the zone in which times with no offset are read.
    pub fn has_reading_zone(&self) -> bool {
        self.zones.is_some()
    }

    pub fn reading_zone(&self) -> Zone {
        self.zones.map_or(Zone::UTC, |(_, reading)| reading)
    }

    /// The contract that an audience's runs answer to: its own, else the shared one.
    pub fn contract_for(&self, audience: &Audience, dataset: &Name) -> Option<&RevisionHistory<Contract>> {
        [audience, &Audience::Shared].into_iter().find_map(|audience| {
            self.contracts.get(&(audience.clone(), dataset.clone())).filter(|entry| entry.stands())
        })
    }

    /// Those about a system's rows that came after `stated`, or all of them for a row that is only owed.
    fn declared_since<'a>(
        &'a self,
        (audience, dataset, system): (&'a Audience, &'a Name, &'a Name),
        stated: Option<Instant>,
    ) -> impl Iterator<Item = &'a Declaration> {
        let later = self.declarations.iter().filter(move |(stamp, _)| Some(stamp.time) > stated);
        later
            .map(|(_, own)| own)
            .filter(move |own| (&own.audience, &own.dataset, &own.system) == (audience, dataset, system))
    }

    /// The class of a row that was recorded with `class` at the time `stated`.
    pub fn evidence_of(
        &self,
        whose: (&Audience, &Name, &Name),
        class: Option<EvidenceClass>,
        stated: Option<Instant>,
    ) -> EvidenceClass {
        let mut class = class.unwrap_or(EvidenceClass::Unstated);
        for reclassing in self.declared_since(whose, stated).filter_map(|declaration| declaration.evidence) {
            if reclassing.from == class {
                class = reclassing.to;
            }
        }
        class
    }

    /// For each dataset, the system that was last named as its reference.
    pub fn references(&self) -> BTreeMap<Name, Name> {
        let mut named: Vec<_> = self.declarations.iter().filter(|(_, declaration)| declaration.reference).collect();
        named.sort_by_key(|(stamp, _)| stamp.time);
        named.into_iter().map(|(_, own)| (own.dataset.clone(), own.system.clone())).collect()
    }

    pub fn declared_cutoff(
        &self,
        whose: (&Audience, &Name, &Name),
        stated: Option<Instant>,
    ) -> Option<KnowledgeCutoff> {
        self.declared_since(whose, stated).filter_map(|declaration| declaration.knowledge_cutoff).last()
    }

    /// Whose chain holds a run's transcript: the run's own audience's, unless it stayed in the house.
    pub fn trace_holder(&self, audience: &Audience, trace: &Name) -> Audience {
        if self.traces.contains_key(&(audience.clone(), trace.clone())) { audience.clone() } else { Audience::House }
    }

    /// What a ruling has made of a check, for an audience's runs.
    pub fn ruled_maturity(&self, audience: &Audience, dataset: &Name, check: &str) -> Option<Maturity> {
        if self.maturities.is_empty() {
            return None;
        }
        let of = |audience: &Audience| self.maturities.get(&(audience.clone(), dataset.clone()))?.get(check).copied();
        of(audience).or_else(|| of(&Audience::Shared))
    }

    pub fn authorship(&self, stamp: &Stamp, reason: Option<&String>) -> Authorship {
        Authorship {
            at: Moment::to_the_second(stamp.time).written_in(self.zone()),
            author: stamp.author.to_string(),
            batch: stamp.batch.to_string(),
            reason: reason.cloned(),
        }
    }

    /// The contract that profiles sit over.
    pub fn house_contract(&self, dataset: &Name) -> Option<Cow<'_, Contract>> {
        self.contract_for(&Audience::House, dataset)?.current()
    }

    /// As `contract_for`, with the house's part of a profile whole. That needs the house's records in scope.
    pub fn whole_contract(&self, audience: &Audience, dataset: &Name) -> Option<Contract> {
        let stored = self.contract_for(audience, dataset)?.current()?;
        if let Some(profile) = &stored.profile
            && let Some(house) = self.house_contract(dataset)
            && let Ok(whole) = profile.over(&house, &stored.audience)
        {
            return Some(whole);
        }
        Some(stored.into_owned())
    }

    /// What people have said about the batches that an entry came from.
    pub fn annotations_on<'a, T>(
        &'a self,
        entry: &'a RevisionHistory<T>,
        audience: &'a Audience,
    ) -> impl Iterator<Item = &'a Annotation> {
        let notes = entry.0.iter().filter_map(|revision| self.annotations.get(&revision.stamp.batch)).flatten();
        notes.map(|(_, note)| note).filter(move |note| note.audience == *audience)
    }

    /// Whether all that is known of an entry was filed under the wrong client.
    pub fn is_misfiled<T>(&self, entry: &RevisionHistory<T>, audience: &Audience) -> bool {
        self.withheld
            .get(audience)
            .is_some_and(|batches| entry.0.iter().all(|revision| batches.contains(&revision.stamp.batch)))
    }

    /// Whether a retracted entry came back, perhaps under another key, when its files were imported again.
    pub fn is_replaced<T: Revisable>(&self, entry: &RevisionHistory<T>) -> bool {
        entry.0.last().is_some_and(|revision| self.replaced.contains(&revision.stamp.batch))
    }
}
