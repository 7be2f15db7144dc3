//! Ship or hold: one system against a policy. Each requirement is met, failed or unproven, and only met ones ship.

mod decisions;
mod defaults;
mod diagnostics;
mod every_run;
mod measured;
mod notes;
mod ranges;
mod standing;

use backsight_record::words::{clipped, count, counted, listed, tally};
use backsight_record::{
    Choice, Error, FailureResult, FailureState, Figure, Filter, Fulfilment, Gauge, Ledger, Material, Maturity, Policy,
    Readiness, RequirementResult, Result, Rule, RuleKind, conditions_of, within_in_words,
};
use serde::{Deserialize, Serialize};
use specta::Type;

pub use self::decisions::{decision_line, kept, shifts};
pub use self::defaults::default_rules;
use crate::tables::Tables;
use crate::versions::Version;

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
struct Holding {
    dataset: String,
    leads: Vec<Gauge>,
    has_runs: bool,
}

impl Holding {
    fn lead(&self, material: Material) -> Option<&Gauge> {
        self.leads.iter().find(|gauge| gauge.info.material == material)
    }
}

struct Gate<'a> {
    tables: &'a Tables,
    ledger: &'a Ledger,
    system: &'a str,
    baseline: Option<&'a Version>,
    holdings: Vec<Holding>,
    /// Those filed in its datasets, in any state.
    failures: Vec<FailureResult>,
    notes: Vec<String>,
}

/// How a requirement stands, why, and what would meet it.
type Judgement = (Fulfilment, String, Option<String>);

fn met(reason: impl Into<String>) -> Judgement {
    (Fulfilment::Met, reason.into(), None)
}

fn unproven(reason: impl Into<String>, remedy: impl Into<String>) -> Judgement {
    (Fulfilment::Unproven, reason.into(), Some(remedy.into()))
}

fn failed(reason: impl Into<String>, remedy: impl Into<String>) -> Judgement {
    (Fulfilment::Failed, reason.into(), Some(remedy.into()))
}

fn line(
    rule: &Rule,
    name: &str,
    dataset: Option<&str>,
    (state, reason, remedy): Judgement,
    shown: Option<(Figure, &Filter)>,
) -> RequirementResult {
    let within = within_in_words(&rule.within).map(|within| format!(", where {within}")).unwrap_or_default();
    let (figure, filter) = shown.unzip();
    RequirementResult {
        name: format!("{name}{within}"),
        kind: rule.kind,
        dataset: dataset.map(str::to_owned),
        state,
        maturity: rule.maturity,
        reason,
        remedy,
        figure,
        filter: filter.cloned().unwrap_or_default(),
        diagnostics: Vec::new(),
    }
}

fn population(rule: &Rule) -> Filter {
    Filter { conditions: conditions_of(&rule.within), ..Filter::default() }
}

impl Gate<'_> {
    /// One line for each dataset that a rule applies to. A rule that applies to none is unproven, unless there is
    /// nothing that it could ask.
    fn apply(&mut self, rule: &Rule) -> Result<Vec<RequirementResult>> {
        let mut lines = Vec::new();
        match rule.kind {
            RuleKind::NoSeriousFailure => lines.push(self.filed_failures(rule)),
            RuleKind::Study => return Ok(vec![self.study(rule)?]),
            RuleKind::NonInferior if self.baseline.is_none() => {
                self.notes.push("No other version has been shipped, so there is none to be held against.".to_owned());
                return Ok(lines);
            }
            _ => {}
        }
        for holding in self
            .holdings
            .iter()
            .filter(|holding| rule.dataset.as_ref().is_none_or(|dataset| *dataset == holding.dataset))
        {
            lines.extend(match rule.kind {
                RuleKind::Complete => self.complete(rule, holding)?,
                RuleKind::Floor | RuleKind::Gates => self.every_run(rule, holding)?,
                RuleKind::Profiles => self.profiles(rule, holding)?,
                RuleKind::NoSeriousFailure => self.serious_runs(rule, holding)?,
                RuleKind::Evidence | RuleKind::Timing | RuleKind::Size => self.standing(rule, holding)?,
                _ => self.measured(rule, holding)?,
            });
        }
        match rule.kind {
            _ if !lines.is_empty() || self.holdings.is_empty() => {}
            RuleKind::Profiles => self.notes.push("No client has a profile in its datasets.".to_owned()),
            _ => {
                let judgement = unproven(
                    format!("{} has no rows that this applies to.", self.system),
                    "Record such rows, or amend the policy.",
                );
                lines.push(line(
                    rule,
                    &defaults::name(rule, None, self.baseline),
                    rule.dataset.as_deref(),
                    judgement,
                    None,
                ));
            }
        }
        Ok(lines)
    }

    /// What the system lacks altogether: any record at all, or one in a dataset that the policy names.
    fn absences(&mut self, policy: &Policy, versions: &[Version]) -> Vec<RequirementResult> {
        let (rule, system) = (Rule::of(RuleKind::Complete), self.system);
        let lacks = |dataset: &str| self.holdings.iter().all(|holding| holding.dataset != dataset);
        let absent = |dataset: &String| {
            let judgement = unproven(
                format!("{system} has no rows in {dataset}, which the policy names."),
                format!("Run {system} on {dataset}."),
            );
            line(&rule, "There is a record", Some(dataset), judgement, None)
        };
        let mut lines: Vec<_> = policy.datasets.iter().filter(|dataset| lacks(dataset)).map(absent).collect();
        if self.holdings.is_empty() && lines.is_empty() {
            let names: Vec<&str> = versions.iter().map(|version| &*version.system).collect();
            let reason = match self.tables.reported.rows.iter().any(|row| *row.record.key.system == *system) {
                true => format!("{system} has only reported figures, which have no rows to check."),
                false if names.is_empty() => "The record is empty.".to_owned(),
                false => format!(
                    "The record has no forecast or run of {system}. Its systems are {}.",
                    clipped(&names.join(", "), 300)
                ),
            };
            lines.push(line(
                &rule,
                "There is a record",
                None,
                unproven(reason, format!("Import forecasts or runs of {system}.")),
                None,
            ));
        }
        let untried = self
            .baseline
            .iter()
            .flat_map(|baseline| &baseline.datasets)
            .filter(|dataset| lacks(dataset) && !policy.datasets.iter().any(|named| **named == ***dataset));
        let untried = listed(&untried.map(ToString::to_string).collect::<Vec<_>>());
        self.notes.extend(untried.map(|datasets| format!("The shipped version also has rows in {datasets}, where {system} has none. The policy does not ask for them.")));
        lines
    }
}

/// The recommendation in a sentence, and its reasons in another.
fn summary(system: &str, lines: &[RequirementResult]) -> (String, String) {
    let blocking =
        |state: Fulfilment| lines.iter().filter(|line| line.blocks() && line.state == state).collect::<Vec<_>>();
    let (failed, unproven) = (blocking(Fulfilment::Failed), blocking(Fulfilment::Unproven));
    let gates = tally(lines.iter().filter(|line| line.maturity == Maturity::Gate).count());
    let noun = if gates < tally(lines.len()) { "blocking requirement" } else { "requirement" };
    let share = |lines: &[&RequirementResult]| format!("{} of {}", count(tally(lines.len())), counted(gates, noun));
    let more =
        if unproven.is_empty() { String::new() } else { format!(", and {} unproven", count(tally(unproven.len()))) };
    match (failed.first(), unproven.first()) {
        (Some(first), _) => {
            let regression = failed[1..].iter().find(|line| line.kind == RuleKind::NonInferior);
            let reasons: Vec<&str> = regression.into_iter().chain([first]).map(|line| line.reason.as_str()).collect();
            (format!("Hold {system}: {} failed{more}.", share(&failed)), reasons.join(" "))
        }
        (None, Some(first)) => (
            format!("Hold {system} for lack of evidence: {} unproven.", share(&unproven)),
            format!("Nothing has failed. {}", first.reason),
        ),
        (None, None) => {
            let figures =
                || lines.iter().filter(|line| line.maturity == Maturity::Gate).filter_map(|line| line.figure.as_ref());
            let class = figures()
                .map(|figure| figure.evidence_class)
                .min()
                .map(|class| format!("The weakest evidence behind this is {class}. "));
            let detail = format!(
                "{}It covers what was tested, and does not show that anything is profitable or safe.",
                class.unwrap_or_default()
            );
            (format!("Ship {system}: {} of {} met.", count(gates), counted(gates, noun)), detail)
        }
    }
}

fn would_change(lines: &[RequirementResult]) -> Vec<String> {
    let mut remedies: Vec<String> = Vec::new();
    for remedy in lines.iter().filter(|line| line.blocks()).filter_map(|line| line.remedy.as_ref()) {
        remedies.extend((!remedies.contains(remedy)).then(|| remedy.clone()));
    }
    if remedies.is_empty() {
        remedies.push(
            "It would be held if a planned run went missing, or new rows left any requirement failed or unproven."
                .to_owned(),
        );
        let watched = lines.iter().filter(|line| line.state != Fulfilment::Met);
        remedies.extend(
            watched.map(|line| format!("“{}” is {}, and would hold it if it were a gate.", line.name, line.state)),
        );
    }
    remedies
}

impl Tables {
    /// One system against a policy, or with none against the default. `since` and `checkpoint` are left blank.
    pub fn gate(
        &self,
        ledger: &Ledger,
        system: &str,
        policy: Option<&Policy>,
        baseline: Option<&str>,
    ) -> Result<Readiness> {
        let versions = self.versions();
        let version = |name: &str| versions.iter().find(|version| *version.system == *name);
        let datasets = || version(system).into_iter().flat_map(|version| &version.datasets);
        let mut failures = self.failures(ledger)?.failures;
        failures.retain(|result| {
            result.failure.system == system
                || datasets()
                    .any(|dataset| **dataset == *result.failure.dataset || **dataset == *result.failure.suite())
        });
        let holdings = datasets().map(|dataset| self.holding(dataset, system)).collect::<Result<_>>()?;
        // One that is named but has no rows leaves a comparison unproven, where none at all would waive it.
        let unseen = baseline.map(|name| Version { system: name.into(), datasets: Default::default() });
        let baseline = baseline.and_then(version).or(unseen.as_ref());
        let mut gate = Gate { tables: self, ledger, system, baseline, holdings, failures, notes: Vec::new() };
        let (is_default, mut policy) = (
            policy.is_none(),
            policy.cloned().unwrap_or_else(|| Policy { id: "default".to_owned(), ..Policy::default() }),
        );
        if policy.requirements.is_empty() {
            policy.requirements = gate.defaults()?;
        }
        let mut lines = gate.absences(&policy, &versions);
        for rule in [&Rule::of(RuleKind::Complete)]
            .into_iter()
            .chain(policy.requirements.iter().filter(|rule| rule.kind != RuleKind::Complete))
        {
            lines.extend(gate.apply(rule)?);
        }
        // Waiving a comparison must not leave a policy that asks nothing of how the system does.
        let is_of_results = |kind: RuleKind| {
            matches!(
                kind,
                RuleKind::Floor
                    | RuleKind::Gates
                    | RuleKind::Edge
                    | RuleKind::Threshold
                    | RuleKind::NonInferior
                    | RuleKind::Study
            )
        };
        let waived = policy
            .requirements
            .iter()
            .find(|rule| rule.kind == RuleKind::NonInferior && rule.maturity == Maturity::Gate && baseline.is_none());
        if let Some(rule) =
            waived.filter(|_| !lines.iter().any(|line| line.maturity == Maturity::Gate && is_of_results(line.kind)))
        {
            let judgement = unproven(
                "No version is shipped, and the policy asks nothing else of its results.",
                "Name the shipped version, or give the policy a threshold.",
            );
            lines.push(line(rule, &defaults::name(rule, None, None), None, judgement, None));
        }
        for line in &mut lines {
            if let Some(first) = line.diagnostics.first() {
                line.remedy = Some(format!(
                    "Mend “{}”, which stands at {}, and evaluate the new version.",
                    first.display.label,
                    first.briefly()
                ));
            }
        }
        lines.sort_by_key(|line| (!line.blocks(), line.maturity, line.state));
        gate.notes.extend(gate.disclosures(&policy, is_default));
        gate.notes.dedup();
        for result in gate.failures.iter_mut().filter(|result| result.state == FailureState::Closed) {
            if result.failure.system == system
                || result.guard.iter().any(|runs| runs.system == system && runs.status.has_failed())
            {
                (result.state, result.text) = (
                    FailureState::Open,
                    format!("It is open in {system}, and closed only in a later version. {}", result.text),
                );
            }
        }
        gate.failures.retain(|result| result.state != FailureState::Closed);
        gate.failures.sort_by_key(|result| !result.failure.serious);
        let (worst, (headline, detail)) =
            (lines.iter().filter(|line| line.blocks()).map(|line| line.state).min(), summary(system, &lines));
        Ok(Readiness {
            system: system.to_owned(),
            recommendation: if worst.is_some() { Choice::Hold } else { Choice::Ship },
            lacks_evidence: worst == Some(Fulfilment::Unproven),
            baseline: baseline.map(|baseline| baseline.system.to_string()),
            would_change: would_change(&lines),
            requirements: lines,
            failures: gate.failures,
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
    pub fn readiness(&self, ledger: &Ledger, request: &GateRequest) -> Result<Option<Readiness>> {
        let candidates = self.candidates(ledger);
        let Some(system) = request.system.as_ref().or(candidates.first().map(|candidate| &candidate.system)) else {
            return Ok(None);
        };
        let own = candidates.iter().find(|candidate| candidate.system == *system);
        let datasets = own.map_or(&[][..], |candidate| &candidate.datasets);
        let named = |id: &String| {
            ledger
                .policies
                .get(id)
                .and_then(|entry| Some(entry.current()?.into_owned().plan))
                .ok_or_else(|| Error::usage(format!("There is no policy \"{id}\".")))
        };
        let policy = request.policy.as_ref().map(named).transpose()?.or_else(|| decisions::governing(ledger, datasets));
        match &request.baseline {
            Some(baseline) if baseline == system => {
                return Err(Error::usage("A system cannot be held against itself."));
            }
            Some(baseline) if candidates.iter().all(|candidate| candidate.system != *baseline) => {
                return Err(Error::usage(format!("There is no system \"{baseline}\".")));
            }
            _ => {}
        }
        let baseline =
            request.baseline.clone().or_else(|| decisions::shipped(ledger, datasets, policy.as_ref(), Some(system)));
        let mut readiness = self.gate(ledger, system, policy.as_ref(), baseline.as_deref())?;
        readiness.since = decisions::since(ledger, &readiness, datasets);
        Ok(Some(readiness))
    }
}
