//! Which policy governs, which version is in use, and what has changed since a decision.

use backsight_record::words::{count, to_u32};
use backsight_record::{
    Action, Catalog, Choice, Decision, Name, Policy, PolicyEdition, RequirementSnapshot, RevisionHistory, Stamp,
};
use backsight_tables::Version;
use backsight_view::{
    Candidate, DecisionLine, PolicyResult, Readiness, Releases, RequirementDiff, RequirementResult, Since,
};

use crate::Analysis;
use crate::versions::history_of;

fn overlap(ours: &[String], theirs: &[String]) -> bool {
    ours.iter().any(|dataset| theirs.contains(dataset))
}

fn last_choice(catalog: &Catalog, system: &str) -> Option<Choice> {
    catalog.decisions.iter().rev().find(|(_, decision)| decision.system == system).map(|(_, decision)| decision.choice)
}

/// The last registered of those that name one of these datasets, else of those that name none.
pub(super) fn governing(catalog: &Catalog, datasets: &[String]) -> Option<Policy> {
    let standing = catalog
        .policies
        .values()
        .filter_map(|entry| Some((entry.current()?.into_owned().plan, entry.live().next()?.stamp.time)));
    let applying = standing.filter(|(policy, _)| policy.datasets.is_empty() || overlap(&policy.datasets, datasets));
    applying.max_by_key(|(policy, time)| (!policy.datasets.is_empty(), *time)).map(|(policy, _)| policy)
}

/// The last system in these datasets that a decision shipped and none has held since, else the policy's, else the one
/// that the last decision was made against. The system in use is itself held against what it was shipped against.
pub(super) fn shipped(
    catalog: &Catalog,
    datasets: &[String],
    policy: Option<&Policy>,
    other_than: Option<&String>,
) -> Option<String> {
    let newest_first = || catalog.decisions.iter().rev().map(|(_, decision)| decision);
    let here = || newest_first().filter(|decision| overlap(&decision.datasets, datasets));
    let is_in_use = |decision: &&Decision| {
        decision.choice == Choice::Ship && last_choice(catalog, &decision.system) == Some(Choice::Ship)
    };
    let is_other = |system: &&String| Some(*system) != other_than;
    if let Some(last) = here().find(is_in_use)
        && Some(&last.system) == other_than
        && let Some(replaced) = last.baseline.as_ref().filter(is_other)
    {
        return Some(replaced.clone());
    }
    let in_use = here().filter(is_in_use).map(|decision| &decision.system);
    let named = policy.and_then(|policy| policy.shipped.as_ref());
    let last_against = here()
        .filter_map(|decision| decision.baseline.as_ref())
        .filter(|system| last_choice(catalog, system) != Some(Choice::Hold));
    in_use.chain(named).chain(last_against).find(is_other).cloned()
}

pub fn decision_line(catalog: &Catalog, stamp: &Stamp, decision: &Decision) -> DecisionLine {
    DecisionLine {
        id: stamp.batch.to_string(),
        system: decision.system.clone(),
        choice: decision.choice,
        recommendation: decision.recommendation,
        against_gate: decision.choice == Choice::Ship && decision.recommendation == Choice::Hold,
        authorship: catalog.authorship(stamp, Some(&decision.reason)),
        headline: decision.headline.clone(),
        policy: decision.policy.id.clone(),
        checkpoint: decision.checkpoint.clone(),
        method_version: decision.method_version,
    }
}

pub fn snapshots(readiness: &Readiness) -> Vec<RequirementSnapshot> {
    let keep = |line: &RequirementResult| RequirementSnapshot {
        name: line.name.clone(),
        dataset: line.dataset.clone(),
        state: line.state,
        maturity: line.maturity,
        reason: line.reason.clone(),
    };
    readiness.requirements.iter().map(keep).collect()
}

/// Every requirement of either, those that changed first. New wording is no change.
pub fn diffs(decision: &Decision, readiness: &Readiness) -> Vec<RequirementDiff> {
    let mut now: Vec<(RequirementSnapshot, &RequirementResult)> =
        snapshots(readiness).into_iter().zip(&readiness.requirements).collect();
    let is_stored_name = |new: &RequirementSnapshot| {
        decision.requirements.iter().any(|old| (&old.name, &old.dataset) == (&new.name, &new.dataset))
    };
    let standing = |kept: &RequirementSnapshot| (kept.dataset.clone(), kept.state, kept.maturity);
    let shift = |any: &RequirementSnapshot,
                 then: Option<&RequirementSnapshot>,
                 now: Option<&RequirementSnapshot>,
                 changed: bool| RequirementDiff {
        name: any.name.clone(),
        dataset: any.dataset.clone(),
        then: then.cloned(),
        now: now.cloned(),
        changed,
    };
    let mut all = Vec::new();
    for old in &decision.requirements {
        let by_name = now.iter().position(|(new, _)| (&new.name, &new.dataset) == (&old.name, &old.dataset));
        let is_renamed = |(new, _): &(RequirementSnapshot, _)| {
            decision.policy == readiness.policy && !is_stored_name(new) && standing(new) == standing(old)
        };
        let place = by_name.or_else(|| now.iter().position(is_renamed));
        all.push(match place {
            Some(place) => {
                let (new, line) = now.remove(place);
                let has_moved = line.figure.as_ref().is_some_and(|figure| !figure.is_stored_in(decision));
                shift(old, Some(old), Some(&new), has_moved || standing(&new) != standing(old))
            }
            None => shift(old, Some(old), None, true),
        });
    }
    all.extend(now.iter().map(|(new, _)| shift(new, None, Some(new), true)));
    all.sort_by_key(|shift| {
        (shift.then.as_ref().map(|then| then.state) == shift.now.as_ref().map(|now| now.state), !shift.changed)
    });
    all
}

pub(super) fn since(catalog: &Catalog, readiness: &Readiness, datasets: &[String]) -> Option<Since> {
    let newest = || catalog.decisions.iter().rev();
    let (stamp, decision) = newest()
        .find(|(_, decision)| decision.system == readiness.system)
        .or_else(|| newest().find(|(_, decision)| overlap(&decision.datasets, datasets)))?;
    let later = catalog
        .batches
        .iter()
        .rev()
        .take_while(|(other, _)| other.batch != stamp.batch)
        .filter(|(_, batch)| batch.action != Action::Decide)
        .count();
    let changes: Vec<RequirementDiff> = diffs(decision, readiness).into_iter().filter(|shift| shift.changed).collect();
    let mut text = match later {
        0 => "Nothing has been recorded since.".to_owned(),
        1 => "One batch has been recorded since.".to_owned(),
        later => format!("{} batches have been recorded since.", count(to_u32(later))),
    };
    if decision.system != readiness.system {
        text += &format!(" That decision was on {}, so these are differences between versions.", decision.system);
    } else if decision.recommendation != readiness.recommendation {
        text += &format!(" The gate then said {}, and now says {}.", decision.recommendation, readiness.recommendation);
    }
    if decision.policy != readiness.policy && !(decision.is_default && readiness.is_default) {
        text += " The policy has changed.";
    }
    Some(Since { decision: decision_line(catalog, stamp, decision), text, changes })
}

impl Analysis {
    pub(super) fn candidates(&self, catalog: &Catalog) -> Vec<Candidate> {
        let candidate = |version: &Version| {
            let system = version.system.to_string();
            let datasets: Vec<String> = version.datasets.iter().map(Name::to_string).collect();
            let policy = governing(catalog, &datasets);
            Candidate {
                decided: last_choice(catalog, &system),
                shipped: shipped(catalog, &datasets, policy.as_ref(), None).as_ref() == Some(&system),
                policy: policy.map(|policy| policy.id),
                system,
                datasets,
            }
        };
        let mut candidates: Vec<Candidate> = self.versions().list.iter().rev().map(candidate).collect();
        candidates.sort_by_key(|candidate| candidate.policy.is_none());
        candidates
    }

    pub fn releases(&self, catalog: &Catalog) -> Releases {
        let policy = |entry: &RevisionHistory<PolicyEdition>| {
            Some(PolicyResult { policy: entry.current()?.into_owned().plan, history: history_of(catalog, entry) })
        };
        Releases {
            candidates: self.candidates(catalog),
            versions: self.version_lines(),
            policies: catalog.policies.values().filter_map(policy).collect(),
            decisions: catalog
                .decisions
                .iter()
                .rev()
                .map(|(stamp, decision)| decision_line(catalog, stamp, decision))
                .collect(),
        }
    }
}
