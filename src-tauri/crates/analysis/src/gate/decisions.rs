//! Which policy governs, which version is in use, and what has changed since a decision.

use backsight_record::words::{count, tally};
use backsight_record::{
    Action, Candidate, Choice, Decision, DecisionLine, Entry, Kept, Ledger, Name, Policy, PolicyEdition, PolicyResult,
    Readiness, Releases, RequirementResult, Shifted, Since, Stamp,
};

use crate::tables::Tables;
use crate::versions::{Version, history_of};

fn meets(ours: &[String], theirs: &[String]) -> bool {
    ours.iter().any(|dataset| theirs.contains(dataset))
}

/// The last registered of those that name one of these datasets, else of those that name none.
pub(super) fn governing(ledger: &Ledger, datasets: &[String]) -> Option<Policy> {
    let standing = ledger
        .policies
        .values()
        .filter_map(|entry| Some((entry.current()?.into_owned().plan, entry.live().next()?.stamp.time)));
    let applying = standing.filter(|(policy, _)| policy.datasets.is_empty() || meets(&policy.datasets, datasets));
    applying.max_by_key(|(policy, time)| (!policy.datasets.is_empty(), *time)).map(|(policy, _)| policy)
}

/// The last system in these datasets that a decision shipped and none has held since, else the policy's.
pub(super) fn shipped(
    ledger: &Ledger,
    datasets: &[String],
    policy: Option<&Policy>,
    other_than: Option<&String>,
) -> Option<String> {
    let decisions = || ledger.decisions.iter().rev().map(|(_, decision)| decision);
    let is_in_use = |decision: &&Decision| {
        decisions().find(|last| last.system == decision.system).is_some_and(|last| last.choice == Choice::Ship)
    };
    let in_use = decisions()
        .filter(|decision| decision.choice == Choice::Ship && meets(&decision.datasets, datasets))
        .filter(is_in_use)
        .map(|decision| &decision.system);
    in_use.chain(policy.and_then(|policy| policy.shipped.as_ref())).find(|system| Some(*system) != other_than).cloned()
}

pub fn decision_line(ledger: &Ledger, stamp: &Stamp, decision: &Decision) -> DecisionLine {
    DecisionLine {
        id: stamp.batch.to_string(),
        system: decision.system.clone(),
        choice: decision.choice,
        recommendation: decision.recommendation,
        against_gate: decision.choice == Choice::Ship && decision.recommendation == Choice::Hold,
        authorship: ledger.authorship(stamp, Some(&decision.reason)),
        headline: decision.headline.clone(),
        policy: decision.policy.id.clone(),
        checkpoint: decision.checkpoint.clone(),
        method_version: decision.method_version,
    }
}

pub fn kept(readiness: &Readiness) -> Vec<Kept> {
    let keep = |line: &RequirementResult| Kept {
        name: line.name.clone(),
        dataset: line.dataset.clone(),
        state: line.state,
        maturity: line.maturity,
        reason: line.reason.clone(),
    };
    readiness.requirements.iter().map(keep).collect()
}

/// Every requirement of either, those that changed first.
pub fn shifts(then: &[Kept], readiness: &Readiness) -> Vec<Shifted> {
    let shift = |any: &Kept, then: Option<&Kept>, now: Option<Kept>| Shifted {
        name: any.name.clone(),
        dataset: any.dataset.clone(),
        changed: then != now.as_ref(),
        then: then.cloned(),
        now,
    };
    let (mut now, mut all) = (kept(readiness), Vec::new());
    for old in then {
        let place = now.iter().position(|new| (&new.name, &new.dataset) == (&old.name, &old.dataset));
        all.push(shift(old, Some(old), place.map(|place| now.remove(place))));
    }
    all.extend(now.iter().map(|new| shift(new, None, Some(new.clone()))));
    all.sort_by_key(|shift| {
        (shift.then.as_ref().map(|then| then.state) == shift.now.as_ref().map(|now| now.state), !shift.changed)
    });
    all
}

pub(super) fn since(ledger: &Ledger, readiness: &Readiness, datasets: &[String]) -> Option<Since> {
    let newest = || ledger.decisions.iter().rev();
    let (stamp, decision) = newest()
        .find(|(_, decision)| decision.system == readiness.system)
        .or_else(|| newest().find(|(_, decision)| meets(&decision.datasets, datasets)))?;
    let later = ledger
        .batches
        .iter()
        .rev()
        .take_while(|(other, _)| other.batch != stamp.batch)
        .filter(|(_, batch)| batch.action != Action::Decide)
        .count();
    let changes: Vec<Shifted> =
        shifts(&decision.requirements, readiness).into_iter().filter(|shift| shift.changed).collect();
    let mut text = match later {
        0 => "Nothing has been recorded since.".to_owned(),
        1 => "One batch has been recorded since.".to_owned(),
        later => format!("{} batches have been recorded since.", count(tally(later))),
    };
    if decision.system != readiness.system {
        text += &format!(" That decision was on {}, so these are differences between versions.", decision.system);
    } else if decision.recommendation != readiness.recommendation {
        text += &format!(" The gate then said {}, and now says {}.", decision.recommendation, readiness.recommendation);
    }
    if decision.policy != readiness.policy && !(decision.is_default && readiness.is_default) {
        text += " The policy has changed.";
    }
    Some(Since { decision: decision_line(ledger, stamp, decision), text, changes })
}

impl Tables {
    pub(super) fn candidates(&self, ledger: &Ledger) -> Vec<Candidate> {
        let candidate = |version: Version| {
            let (system, datasets) =
                (version.system.to_string(), version.datasets.iter().map(Name::to_string).collect::<Vec<_>>());
            let policy = governing(ledger, &datasets);
            Candidate {
                decided: ledger
                    .decisions
                    .iter()
                    .rev()
                    .find(|(_, decision)| decision.system == system)
                    .map(|(_, decision)| decision.choice),
                shipped: shipped(ledger, &datasets, policy.as_ref(), None).as_ref() == Some(&system),
                policy: policy.map(|policy| policy.id),
                system,
                datasets,
            }
        };
        let mut candidates: Vec<Candidate> = self.versions().into_iter().rev().map(candidate).collect();
        candidates.sort_by_key(|candidate| candidate.policy.is_none());
        candidates
    }

    pub fn releases(&self, ledger: &Ledger) -> Releases {
        let policy = |entry: &Entry<PolicyEdition>| {
            Some(PolicyResult { policy: entry.current()?.into_owned().plan, history: history_of(ledger, entry) })
        };
        Releases {
            candidates: self.candidates(ledger),
            policies: ledger.policies.values().filter_map(policy).collect(),
            decisions: ledger
                .decisions
                .iter()
                .rev()
                .map(|(stamp, decision)| decision_line(ledger, stamp, decision))
                .collect(),
        }
    }
}
