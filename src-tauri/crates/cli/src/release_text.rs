//! The gate, studies, cards, failures, maturities and decisions as lines of text.

use std::collections::BTreeSet;

use backsight_api::words::{capitalised, count, to_u32};
use backsight_api::{
    Authorship, CardResult, DecisionDetail, DecisionLine, Failures, Maturities, Maturity, PolicyResult, Readiness,
    Releases, RequirementDiff, RequirementSnapshot, ShownResult, Studies, VersionLine, WayOut,
};

use crate::text::aligned;

/// Nothing where it has no lines.
fn titled(title: &str, lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() { lines } else { [vec![String::new(), title.to_owned()], lines].concat() }
}

fn indented(lines: impl IntoIterator<Item = String>) -> Vec<String> {
    lines.into_iter().map(|line| format!("  {line}")).collect()
}

fn or_if_empty(lines: Vec<String>, none: &str) -> Vec<String> {
    if lines.is_empty() { vec![none.to_owned()] } else { lines }
}

fn row(label: &str, text: impl Into<String>) -> Vec<String> {
    vec![label.to_owned(), text.into()]
}

fn signed(by: &Authorship) -> String {
    format!("{} by {}{}", by.at, by.author, by.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default())
}

fn changes(diffs: &[RequirementDiff]) -> Vec<String> {
    let side = |snapshot: &Option<RequirementSnapshot>| match snapshot {
        Some(snapshot) => format!("{}. {}", snapshot.state, snapshot.reason),
        None => "not asked".to_owned(),
    };
    let rows = |diff: &RequirementDiff| {
        if diff.changed {
            vec![row("changed", &diff.name), row("  then", side(&diff.then)), row("  now", side(&diff.now))]
        } else {
            vec![row("same", format!("{}: {}", diff.name, side(&diff.then)))]
        }
    };
    aligned(diffs.iter().flat_map(rows))
}

/// The commands that answer what blocks it.
fn ways_out(readiness: &Readiness) -> Vec<String> {
    let system = quoted(&readiness.system);
    let in_use =
        readiness.questions.as_ref().and_then(|questions| questions.in_use.as_ref()).or(readiness.baseline.as_ref());
    let in_use = in_use.map(|name| format!(" --in-use {}", quoted(name))).unwrap_or_default();
    let amend = if readiness.is_default { "" } else { " --amend REASON" };
    let blocking = readiness.requirements.iter().filter(|line| line.blocks());
    let ways: BTreeSet<WayOut> = blocking.filter_map(|line| line.way_out).collect();
    let command = |way: WayOut| match way {
        WayOut::DeclareEvidence => format!("backsight declare {system} --evidence CLASS --reason TEXT"),
        WayOut::DeclareCutoff => format!("backsight declare {system} --knowledge-cutoff DATE|none --reason TEXT"),
        WayOut::AcceptGaps => format!("backsight accept-gaps {system} --reason TEXT"),
        WayOut::AcceptFall => format!("backsight accept-fall {system} --reason TEXT"),
        WayOut::Review => format!(
            "backsight show reviews --where system={system}, or with no transcripts, import verdicts with --set by=person"
        ),
        WayOut::WritePolicy => format!("backsight policy {system}{in_use} --good-enough PERCENT{amend}"),
        WayOut::StartStudy => "backsight register STUDY.toml, with a size and starts_now = true".to_owned(),
    };
    ways.into_iter().map(command).collect()
}

/// A name as one word of a shell's command, whatever it holds.
fn quoted(name: &str) -> String {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "-_./".contains(letter));
    if is_plain { name.to_owned() } else { format!("'{}'", name.replace('\'', "'\\''")) }
}

pub fn versions(versions: &[VersionLine]) -> Vec<String> {
    let row = |version: &VersionLine| {
        let since = version.since.as_ref().map(|day| format!("since {day}")).unwrap_or_default();
        vec![version.system.clone(), format!("placed by {}", version.placed_by), since, version.datasets.join(", ")]
    };
    if versions.is_empty() {
        return vec!["The store has no system.".to_owned()];
    }
    [vec!["Oldest first".to_owned()], aligned(versions.iter().map(row))].concat()
}

pub fn readiness(readiness: &Readiness) -> Vec<String> {
    let mut rows = Vec::new();
    for line in &readiness.requirements {
        let mut title = vec![line.name.clone()];
        if let Some(dataset) = &line.dataset
            && dataset != "default"
        {
            title.push(format!("in {dataset}"));
        }
        if let Some(figure) = &line.figure {
            title.push(figure.class_and_standing());
        }
        if line.maturity != Maturity::Gate {
            title.push(format!("{}, does not block", line.maturity));
        }
        rows.extend([row(line.state.name(), title.join(" · ")), row("", format!("  {}", line.reason))]);
        rows.extend(line.diagnostics.iter().map(|figure| row("", format!("    {}", figure.with_label()))));
    }
    let baseline =
        readiness.baseline.as_ref().map(|baseline| format!(", against the shipped {baseline}")).unwrap_or_default();
    let since = readiness.since.iter().flat_map(|since| {
        let said = indented([
            format!("{} {}", since.decision.briefly(), signed(&since.decision.authorship)),
            since.text.clone(),
        ]);
        [said, if since.decision.system == readiness.system { changes(&since.changes) } else { Vec::new() }].concat()
    });
    let parts = [
        titled("Open failures", indented(readiness.failures.iter().map(|result| result.briefly()))),
        vec![String::new(), readiness.headline.clone(), readiness.detail.clone()],
        titled("Results", indented(readiness.results.iter().map(ShownResult::briefly))),
        titled(&format!("Requirements of the policy {}{baseline}", readiness.policy.id), aligned(rows)),
        titled("What would change it", indented(readiness.would_change.clone())),
        titled("Commands for that", indented(ways_out(readiness))),
        titled("Notes", indented(readiness.notes.clone())),
        titled("Since the last decision", since.collect()),
        vec![String::new(), format!("Checkpoint: {}", readiness.checkpoint)],
    ];
    // Each part starts with a blank line, which the first does not need.
    parts.into_iter().flatten().skip(1).collect()
}

pub fn studies(studies: &Studies) -> Vec<String> {
    let mut lines = vec![studies.headline.clone()];
    for study in &studies.studies {
        let mut rows = Vec::new();
        for (protocol, place) in study.protocols.iter().zip(0..) {
            rows.push(row(if place == 0 { "Registered" } else { "Amended" }, signed(&protocol.authorship)));
            rows.extend(protocol.changes.iter().map(|change| row("  Change", change)));
            if place == 0 {
                rows.push(row("  Hypothesis", format!("“{}”", protocol.study.hypothesis)));
            }
            rows.extend([row("  Design", &protocol.design), row("  Result", &protocol.headline)]);
            if let Some(figure) = &protocol.figure {
                rows.push(row("  Figure", format!("{} · {}", figure.briefly(), figure.class_and_standing())));
            }
            rows.extend([row("  Size", &protocol.progress), row("  Spend", &protocol.spend)]);
            rows.extend(protocol.expectation.iter().map(|expectation| row("  Range", expectation)));
            if let Some(figure) = &protocol.figure {
                rows.extend(figure.claim.limits.iter().map(|limit| row("  Limit", limit.to_string())));
            }
        }
        lines.extend(titled(
            &format!("{} · studies tried on its system: {}", study.id, count(study.tried)),
            aligned(rows),
        ));
    }
    let ladders = studies.ladders.iter().flat_map(|ladder| {
        let rungs: Vec<String> = ladder.rungs.iter().map(|rung| format!("{} {}", rung.class, rung.footing)).collect();
        [
            vec![ladder.claim.clone()],
            indented([rungs.join(" · "), ladder.text.clone()].into_iter().chain(ladder.needs.clone())),
        ]
        .concat()
    });
    [lines, titled("Promotion ladder", indented(ladders))].concat()
}

pub fn cards(cards: &[CardResult]) -> Vec<String> {
    let one = |result: &CardResult| {
        let card = &result.card;
        let said = [
            row("Changed", &result.changed),
            row("Measured", &result.measured),
            row("Reach", &result.reach),
            row("Traces", count(to_u32(result.traces.len()))),
        ];
        let stages = result.funnel.iter().map(|stage| {
            vec![capitalised(stage.stage.name()), stage.baseline.counts_and_rest(), stage.candidate.counts_and_rest()]
        });
        let heading = result.funnel.first().map(|_| [vec!["Stage".to_owned()], card.sides().into()].concat());
        let title = format!(
            "{} · {} boundary · {} → {} in {}",
            card.id, card.boundary, card.baseline, card.candidate, card.dataset
        );
        [
            vec![title],
            aligned(said.into_iter().chain(result.limits.iter().map(|limit| row("Limit", limit.to_string())))),
            aligned(heading.into_iter().chain(stages)),
            vec![String::new()],
        ]
        .concat()
    };
    or_if_empty(cards.iter().flat_map(one).collect(), "No transfer card is registered.")
}

pub fn failures(failures: &Failures) -> Vec<String> {
    let mut lines = vec![failures.headline.clone()];
    for result in &failures.failures {
        let guard = result
            .guard
            .iter()
            .map(|runs| row(&runs.system, format!("{}, {}", runs.status, runs.figure.display.counts)));
        let rows = result
            .behaviour
            .iter()
            .map(|behaviour| row("Behaviour", behaviour))
            .chain(guard)
            .chain(result.held_out.iter().map(|text| row("Held out", text)));
        lines.extend([vec![String::new(), result.briefly()], aligned(rows)].concat());
    }
    lines
}

pub fn maturities(maturities: &Maturities) -> Vec<String> {
    let rows = maturities.checks.iter().flat_map(|check| {
        let head = vec![check.maturity.to_string(), format!("{} in {}: {}", check.check, check.dataset, check.record)];
        let rulings =
            check.rulings.iter().map(|ruling| row("", format!("  {} {}", ruling.text, signed(&ruling.authorship))));
        [head].into_iter().chain(rulings).chain(
            check.criterion.iter().map(|part| row("", format!("  Now {}. {}: {}", part.state, part.name, part.found))),
        )
    });
    or_if_empty(aligned(rows), "No run has a check.")
}

pub fn policies(releases: &Releases) -> Vec<String> {
    let one = |result: &PolicyResult| {
        let governed = releases.candidates.iter().filter(|own| own.policy.as_ref() == Some(&result.policy.id));
        let systems: Vec<String> =
            governed.map(|own| format!("{}{}", own.system, if own.shipped { " (shipped)" } else { "" })).collect();
        let history = result
            .history
            .iter()
            .zip(0..)
            .map(|(by, place)| row(if place == 0 { "Registered" } else { "Amended" }, signed(by)));
        let rules = result.policy.requirements.iter().map(|rule| {
            let fields = serde_json::json!(rule);
            let given = fields.as_object().into_iter().flatten().filter(|(key, value)| {
                *key != "kind" && !value.is_null() && **value != serde_json::json!({}) && **value != "gate"
            });
            row("Requires", given.fold(rule.kind.to_string(), |text, (key, value)| format!("{text}, {key} = {value}")))
        });
        [
            vec![result.policy.id.clone()],
            aligned(history.chain([row("Governs", systems.join(", "))]).chain(rules)),
            vec![String::new()],
        ]
        .concat()
    };
    or_if_empty(
        releases.policies.iter().flat_map(one).collect(),
        "No policy is registered, so the gate uses the default.",
    )
}

pub fn decisions(decisions: &[DecisionLine]) -> Vec<String> {
    or_if_empty(
        aligned(
            decisions
                .iter()
                .map(|decision| vec![decision.id.clone(), decision.briefly(), signed(&decision.authorship)]),
        ),
        "No decision is recorded.",
    )
}

pub fn decision(detail: &DecisionDetail) -> Vec<String> {
    let decision = &detail.decision;
    let terms = format!(
        "Policy {}, method version {}, checkpoint {}",
        decision.policy, decision.method_version, decision.checkpoint
    );
    let said = vec![
        format!("{} {}", decision.briefly(), signed(&decision.authorship)),
        format!("The gate said: {}", decision.headline),
        terms,
    ];
    [said, titled(&detail.text, changes(&detail.requirements))].concat()
}
