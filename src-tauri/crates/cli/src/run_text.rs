//! Cases, coverage and whole runs as lines of text.

use backsight_api::words::{clipped, to_u32};
use backsight_api::{Abstention, CaseLine, ContractCoverage, RunDetail, RunStatus, Strip, Transcript};

use crate::text::{aligned, showing};

const KEY: &str = "✓ pass, ✗ fail, ‼ serious failure, E error, ? unproven, · missing, s stale, - not counted";

fn marks(strip: &Strip) -> String {
    let marks = strip.marks.iter().map(|mark| match mark.status {
        _ if mark.serious => '‼',
        RunStatus::Pass => '✓',
        RunStatus::Fail => '✗',
        RunStatus::Error => 'E',
        RunStatus::Unproven => '?',
        RunStatus::Missing => '·',
        RunStatus::Stale => 's',
        RunStatus::Retracted | RunStatus::NotApplicable | RunStatus::Unresolved => '-',
    });
    format!("{}{} {}", marks.collect::<String>(), if strip.more > 0 { "…" } else { "" }, strip.counts)
}

pub fn cases(cases: &[CaseLine], offset: usize, limit: usize) -> Vec<String> {
    let Some(first) = cases.first() else { return Vec::new() };
    let is_mixed = cases.iter().any(|line| line.kind != first.kind);
    let cells = |line: &CaseLine| {
        vec![
            clipped(&line.case, 60),
            line.shift.map_or(line.runs.status.name(), |shift| shift.name()).to_owned(),
            line.baseline.as_ref().map(|baseline| format!("{}  →", marks(baseline))).unwrap_or_default(),
            marks(&line.runs),
            if is_mixed { line.kind.label().to_lowercase() } else { String::new() },
            clipped(line.runs.why.as_deref().unwrap_or_default(), 90),
        ]
    };
    let rows = aligned(cases.iter().skip(offset).take(limit).map(cells));
    let title = if first.shift.is_some() { "Cases, regressions first" } else { "Cases, failures first" };
    let note = format!("  {} {KEY}", showing(rows.len(), to_u32(cases.len()), "case"));
    [vec![title.to_owned()], rows, vec![note, String::new()]].concat()
}

pub fn coverage(coverage: &ContractCoverage) -> Vec<String> {
    let rows = coverage.behaviours.iter().map(|behaviour| {
        let needs = behaviour.near_miss.iter().map(|need| (need.tested, "its near miss"));
        let needs = needs
            .chain(behaviour.edge_cases.iter().chain(&behaviour.phases).map(|need| (need.tested, need.name.as_str())));
        let gaps: Vec<&str> = needs.filter(|(tested, _)| !tested).map(|(_, name)| name).collect();
        vec![
            format!("{}. {}", behaviour.id, clipped(&behaviour.promise, 70)),
            match &behaviour.figure {
                Some(figure) if behaviour.tested => format!("{} passed", figure.counts_of("case")),
                _ => "untested".to_owned(),
            },
            if gaps.is_empty() { String::new() } else { format!("untested: {}", gaps.join(", ")) },
            if behaviour.signed_off.is_some() { "" } else { "not signed off" }.to_owned(),
        ]
    });
    [
        vec![format!("Contract: {}", coverage.title), format!("  {}", coverage.summary)],
        aligned(rows),
        vec![String::new()],
    ]
    .concat()
}

/// Text of several lines keeps them, each under its label.
fn labelled(label: String, text: &str) -> impl Iterator<Item = Vec<String>> {
    let labels = std::iter::once(label).chain(std::iter::repeat(String::new()));
    labels.zip(text.lines().chain(text.is_empty().then_some(""))).map(|(label, line)| vec![label, line.to_owned()])
}

/// What was said and done, after some lines about it.
pub fn transcript(
    about: [(&str, Option<&String>); 2],
    transcript: Option<&Transcript>,
    abstention: Option<&Abstention>,
) -> Vec<String> {
    let mut said: Vec<(String, String)> = Vec::new();
    let mut say = |label: &str, text: Option<&String>| said.extend(text.map(|text| (label.to_owned(), text.clone())));
    about.into_iter().for_each(|(label, text)| say(label, text));
    for step in transcript.iter().flat_map(|transcript| &transcript.steps) {
        let label = step
            .name
            .as_ref()
            .map_or_else(|| step.kind.to_string(), |name| format!("{} {}", step.kind, clipped(name, 40)));
        match &step.arguments {
            Some(arguments) => {
                say(&label, Some(arguments));
                say("  returned", step.text.as_ref());
            }
            None => say(&label, step.text.as_ref().or(Some(&String::new()))),
        }
        say("  error", step.error.as_ref());
    }
    if let Some(transcript) = transcript {
        say("Answer", transcript.answer.as_ref());
        say("Output", transcript.output.as_ref());
        for citation in &transcript.citations {
            let parts = [Some(&citation.document), citation.revision.as_ref(), citation.quote.as_ref()];
            say("Citation", Some(&parts.into_iter().flatten().cloned().collect::<Vec<_>>().join(" · ")));
        }
    }
    say("Abstained", abstention.map(ToString::to_string).as_ref());
    aligned(said.iter().flat_map(|(label, text)| labelled(label.clone(), text)))
}

pub fn run(run: &RunDetail) -> Vec<String> {
    let mut lines = vec![format!("{} on case {}, trial {}: {}", run.system, run.case, run.trial, run.status)];
    lines.extend(transcript(
        [("Why", run.why.as_ref()), ("Behaviour", run.behaviour.as_ref())],
        run.transcript.as_ref(),
        run.abstention.as_ref(),
    ));
    lines.extend(aligned(run.verdicts.iter().map(|line| {
        let result = line.verdict.map(|verdict| format!("{verdict}{}", if line.serious { " (serious)" } else { "" }));
        let giver = line.by.map(|by| by.to_string()).into_iter().chain(line.grader.clone());
        vec![
            format!("check {}", line.check),
            result.into_iter().chain(line.score.map(|score| score.to_string())).collect::<Vec<_>>().join(", "),
            giver.collect::<Vec<_>>().join(": "),
            line.evidence.iter().chain(&line.aside).cloned().collect::<Vec<_>>().join(" · "),
        ]
    })));
    lines.push(String::new());
    lines
}
