//! Ship or hold: one system against a policy. Each requirement is met, failed or unproven, and only met ones ship.

mod decisions;
mod defaults;
mod diagnostics;
mod edge;
mod every_run;
mod first_policy;
mod gaps;
mod judgement;
mod measured;
mod notes;
mod owed;
mod present;
mod ranges;
mod results;
mod reviews;
mod serious;
mod standing;
mod summary;

use std::collections::HashSet;

use backsight_record::words::{clipped, listed};
use backsight_record::{
    Catalog, Choice, Decision, Error, Failure, Fulfilment, MetricRef, MetricSource, Policy, Result, Rule, RuleKind,
};
use backsight_tables::Version;
use backsight_view::{FailureResult, FailureState, Filter, GapLine, PlacedBy, Readiness, RequirementResult, WayOut};
use serde::{Deserialize, Serialize};
use specta::Type;

pub use self::decisions::{decision_line, diffs, snapshots};
pub use self::defaults::default_rules;
use self::judgement::{Judgement, line, unproven};
use self::summary::{summary, would_change};
use crate::Analysis;
use crate::figures::Sample;
use crate::metric_refs::{Measurable, system_in};

#[derive(Debug, Clone, Default, Serialize, Deserialize, Type)]
pub struct GateRequest {
    /// By default, the first candidate.
    pub system: Option<String>,
    /// By default, the one that governs the system.
    pub policy: Option<String>,
    /// By default, the shipped version.
    pub baseline: Option<String>,
}

/// A system's rows in one dataset, and the metrics that lead them.
struct GatedDataset {
    dataset: String,
    leads: Vec<MetricRef>,
    has_runs: bool,
    gaps: Vec<GapLine>,
    /// With no contract: the version whose cases it must run too.
    cases_owed_to: Option<String>,
    /// The version that answered questions which it has no row for, and how many.
    questions_owed: Option<(String, u32)>,
}

impl GatedDataset {
    fn lead(&self, source: MetricSource) -> Option<&MetricRef> {
        self.leads.iter().find(|metric_ref| metric_ref.info.source == source)
    }
}

fn applies_to(rule: &Rule, dataset: &str) -> bool {
    rule.dataset.as_deref().is_none_or(|named| named == dataset)
}

/// Whether a failure was seen in the system, or it or its guarding case is in one of the system's datasets.
fn bears_on(tables: &Analysis, failure: &Failure, system: &str) -> bool {
    let mut datasets = tables.versions().named(system).into_iter().flat_map(|version| &version.datasets);
    failure.system == system || datasets.any(|dataset| **dataset == *failure.dataset || **dataset == *failure.suite())
}

struct Gate<'a> {
    tables: &'a Analysis,
    catalog: &'a Catalog,
    system: &'a str,
    baseline: Option<&'a Version>,
    gated: Vec<GatedDataset>,
    /// Those filed in its datasets, in any state.
    failures: Vec<FailureResult>,
    notes: Vec<String>,
}

impl<'a> Gate<'a> {
    fn new(tables: &'a Analysis, catalog: &'a Catalog, system: &'a str, baseline: Option<&'a Version>) -> Result<Self> {
        let mut failures = tables.failures(catalog)?.failures;
        failures.retain(|result| bears_on(tables, &result.failure, system));
        let mut gate = Self { tables, catalog, system, baseline, gated: Vec::new(), failures, notes: Vec::new() };
        for dataset in tables.versions().named(system).into_iter().flat_map(|version| &version.datasets) {
            let mut gated = tables.gated_dataset(dataset, system)?;
            gate.find_gaps(&mut gated)?;
            gate.gated.push(gated);
        }
        Ok(gate)
    }

    /// The system's rows in one dataset, if any of them stands.
    fn sample<R: Measurable>(&self, gated: &GatedDataset, filter: &Filter) -> Result<Option<Sample<'a, R>>> {
        system_in(self.tables, filter, &gated.dataset, self.system)
    }

    fn has_dataset(&self, dataset: &str) -> bool {
        self.gated.iter().any(|gated| gated.dataset == dataset)
    }

    /// For a rule that applies to no rows. The fault is the baseline's where that is the side with none.
    fn inapplicable(&self, rule: &Rule) -> Judgement {
        let asked = self.gated.iter().filter(|gated| applies_to(rule, &gated.dataset));
        let datasets: Vec<String> = asked.map(|gated| gated.dataset.clone()).collect();
        if rule.kind.compares()
            && let Some(baseline) = self.baseline
            && datasets.iter().all(|dataset| !baseline.datasets.contains(dataset.as_str()))
            && let Some(datasets) = listed(&datasets)
        {
            let baseline = &baseline.system;
            return unproven(
                format!("The version in use, {baseline}, has no rows in {datasets} to hold {} against.", self.system),
                format!("Import the results of {baseline}, or name another version as the one in use."),
            )
            .offering(WayOut::WritePolicy);
        }
        unproven(format!("{} has no rows that this applies to.", self.system), "Record such rows, or amend the policy.")
    }

    /// One line for each dataset that a rule applies to. A rule that applies to none is unproven, unless there is
    /// nothing that it could ask.
    fn apply(&mut self, rule: &Rule) -> Result<Vec<RequirementResult>> {
        let mut lines = Vec::new();
        match rule.kind {
            RuleKind::NoSeriousFailure => lines.push(self.filed_failures(rule)),
            RuleKind::Study => return Ok(vec![self.study(rule)?]),
            kind if kind.compares() && self.baseline.is_none() => {
                self.notes.push("No other version has been shipped, so there is none to be held against.".to_owned());
                return Ok(lines);
            }
            _ => {}
        }
        for gated in self.gated.iter().filter(|gated| applies_to(rule, &gated.dataset)) {
            lines.extend(match rule.kind {
                RuleKind::Complete => self.complete(rule, gated)?,
                RuleKind::Floor | RuleKind::Gates => self.every_run(rule, gated)?,
                RuleKind::Profiles => self.profiles(rule, gated)?,
                RuleKind::NoSeriousFailure => self.serious_runs(rule, gated)?,
                RuleKind::KnowledgeCutoff => self.knowledge_cutoff(rule, gated)?,
                RuleKind::Evidence | RuleKind::Timing | RuleKind::Size => self.standing(rule, gated)?,
                _ => self.measured(rule, gated)?,
            });
        }
        if !lines.is_empty() || self.gated.is_empty() {
            return Ok(lines);
        }
        if rule.kind == RuleKind::Profiles {
            self.notes.push("No client has a profile in its datasets.".to_owned());
        } else {
            let name = defaults::name(rule, None, self.baseline);
            lines.push(line(rule, &name, rule.dataset.as_deref(), self.inapplicable(rule), None));
        }
        Ok(lines)
    }

    /// What the system lacks altogether: any record at all, or one in a dataset that the policy names.
    fn absences(&self, policy: &Policy) -> Vec<RequirementResult> {
        let rule = Rule::of(RuleKind::Complete);
        let system = self.system;
        let mut lines = Vec::new();
        for dataset in policy.datasets.iter().filter(|dataset| !self.has_dataset(dataset)) {
            let judgement = unproven(
                format!("{system} has no rows in {dataset}, which the policy names."),
                format!("Run {system} on {dataset}."),
            );
            lines.push(line(&rule, "There is a record", Some(dataset), judgement, None));
        }
        if self.gated.is_empty() && lines.is_empty() {
            let names: Vec<&str> = self.tables.versions().list.iter().map(|version| &*version.system).collect();
            let reason = if self.tables.reported.rows.iter().any(|row| *row.record.key.system == *system) {
                format!("{system} has only reported figures, which have no rows to check.")
            } else if names.is_empty() {
                "The record is empty.".to_owned()
            } else {
                let names = clipped(&names.join(", "), 300);
                format!("The record has no forecast or run of {system}. Its systems are {names}.")
            };
            let judgement = unproven(reason, format!("Import forecasts or runs of {system}."));
            lines.push(line(&rule, "There is a record", None, judgement, None));
        }
        lines
    }
}

/// The serious ones first. A failure that only a later version closed is still open in this one.
fn open_failures(mut failures: Vec<FailureResult>, system: &str) -> Vec<FailureResult> {
    for result in failures.iter_mut().filter(|result| result.state == FailureState::Closed) {
        let fails_guard = result.guard.iter().any(|runs| runs.system == system && runs.status.has_failed());
        if result.failure.system == system || fails_guard {
            result.state = FailureState::Open;
            result.text = format!("It is open in {system}, and closed only in a later version. {}", result.text);
        }
    }
    failures.retain(|result| result.state != FailureState::Closed);
    failures.sort_by_key(|result| !result.failure.serious);
    failures
}

/// Whether it says how good is good enough.
fn is_bar(line: &RequirementResult) -> bool {
    matches!(line.kind, RuleKind::Gates | RuleKind::Threshold)
}

/// The remedy of a line that failed names the weakest spot in it. Under the default policy, the likelier fault is that
/// nobody has said what is good enough.
fn advise(line: &mut RequirementResult, is_default: bool) {
    if is_default && is_bar(line) && line.state != Fulfilment::Met && line.way_out.is_none() {
        line.way_out = Some(WayOut::WritePolicy);
    } else if let Some(first) = line.diagnostics.first() {
        let (label, counts) = (&first.display.label, first.briefly());
        line.remedy = Some(format!("Mend “{label}”, which stands at {counts}, and evaluate the new version."));
    }
}

impl Analysis {
    /// One system against a policy, or with none against the default. `since` and `checkpoint` are left blank.
    pub fn gate(
        &self,
        catalog: &Catalog,
        system: &str,
        policy: Option<&Policy>,
        baseline: Option<&str>,
    ) -> Result<Readiness> {
        let default = Policy { id: "default".to_owned(), ..Policy::default() };
        self.apply_policy(catalog, system, policy.cloned().unwrap_or(default), policy.is_none(), baseline)
    }

    /// The gate under a decision's own policy and baseline.
    pub fn regate(&self, catalog: &Catalog, decision: &Decision) -> Result<Readiness> {
        self.apply_policy(
            catalog,
            &decision.system,
            decision.policy.clone(),
            decision.is_default,
            decision.baseline.as_deref(),
        )
    }

    fn apply_policy(
        &self,
        catalog: &Catalog,
        system: &str,
        mut policy: Policy,
        is_default: bool,
        baseline: Option<&str>,
    ) -> Result<Readiness> {
        // One that is named but has no rows leaves a comparison unproven, where none at all would waive it.
        let unseen = baseline.map(|name| Version {
            system: name.into(),
            datasets: Default::default(),
            since: None,
            placed_by: PlacedBy::Name,
        });
        let baseline = baseline.and_then(|name| self.versions().named(name)).or(unseen.as_ref());
        let mut gate = Gate::new(self, catalog, system, baseline)?;
        if policy.requirements.is_empty() {
            policy.requirements = gate.defaults()?;
        }
        let mut lines = gate.falls()?;
        lines.extend(gate.absences(&policy));
        let dropped = if gate.gated.is_empty() { Vec::new() } else { gate.dropped_datasets(&policy)? };
        lines.extend(dropped.iter().filter_map(|gap| gate.no_dataset_left_out(gap)));
        lines.extend(gate.apply(&Rule::of(RuleKind::Complete))?);
        for rule in policy.requirements.iter().filter(|rule| !rule.kind.is_always_asked()) {
            lines.extend(gate.apply(rule)?);
        }
        let results = gate.results()?;
        lines.extend(gate.unasked(&policy, &results, &lines));
        lines.iter_mut().for_each(|line| advise(line, is_default));
        let questions = if is_default && !gate.gated.is_empty() { Some(gate.questions()?) } else { None };
        lines.sort_by_key(|line| (!line.blocks(), line.maturity, line.state));
        gate.notes.extend(gate.disclosures(&policy, is_default, &dropped));
        let mut said = HashSet::new();
        gate.notes.retain(|note| said.insert(note.clone()));
        let worst = lines.iter().filter(|line| line.blocks()).map(|line| line.state).min();
        let (headline, detail) = summary(system, baseline.map(|baseline| &*baseline.system), &lines);
        Ok(Readiness {
            system: system.to_owned(),
            recommendation: if worst.is_some() { Choice::Hold } else { Choice::Ship },
            lacks_evidence: worst == Some(Fulfilment::Unproven),
            baseline: baseline.map(|baseline| baseline.system.to_string()),
            would_change: would_change(&lines, is_default),
            requirements: lines,
            results,
            gaps: gate.gated.into_iter().flat_map(|gated| gated.gaps).chain(dropped).collect(),
            questions,
            failures: open_failures(gate.failures, system),
            notes: gate.notes,
            since: None,
            checkpoint: String::new(),
            headline,
            detail,
            policy,
            is_default,
        })
    }

    /// Nothing where no system is named and the record has none.
    pub fn readiness(&self, catalog: &Catalog, request: &GateRequest) -> Result<Option<Readiness>> {
        let candidates = self.candidates(catalog);
        let Some(system) = request.system.as_ref().or(candidates.first().map(|candidate| &candidate.system)) else {
            return Ok(None);
        };
        let own = candidates.iter().find(|candidate| candidate.system == *system);
        let datasets = own.map_or(&[][..], |candidate| &candidate.datasets);
        let policy = match &request.policy {
            Some(id) => {
                let edition = catalog.policies.get(id).and_then(|entry| entry.current());
                let edition = edition.ok_or_else(|| Error::usage(format!("There is no policy \"{id}\".")))?;
                Some(edition.into_owned().plan)
            }
            None => decisions::governing(catalog, datasets),
        };
        match &request.baseline {
            Some(baseline) if baseline == system => {
                return Err(Error::usage("A system cannot be held against itself."));
            }
            Some(baseline) => self.check_system(baseline)?,
            None => {}
        }
        let baseline =
            request.baseline.clone().or_else(|| decisions::shipped(catalog, datasets, policy.as_ref(), Some(system)));
        let mut readiness = self.gate(catalog, system, policy.as_ref(), baseline.as_deref())?;
        readiness.since = decisions::since(catalog, &readiness, datasets);
        Ok(Some(readiness))
    }
}
