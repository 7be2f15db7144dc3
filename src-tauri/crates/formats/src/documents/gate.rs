//! The gate's result for a CI job: a summary in Markdown, and a JUnit report with a test for each requirement.

use backsight_record::words::{capitalised, visible};
use backsight_record::{Fulfilment, Maturity};
use backsight_view::{Figure, Readiness, RequirementResult, ShownResult};

fn one_line(text: &str) -> String {
    visible(&text.replace(['\n', '\t'], " "))
}

fn escaped(text: &str) -> String {
    quick_xml::escape::escape(one_line(text)).into_owned()
}

/// Nothing in it can be read as Markdown, HTML, a link or a mention.
pub(super) fn plain(text: &str) -> String {
    let mut plain = String::new();
    for letter in one_line(text).chars() {
        match letter {
            '<' => plain += "&lt;",
            '&' => plain += "&amp;",
            '@' => plain += "@\u{2060}",
            '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '#' | '|' | '~' | '!' | '$' => plain.extend(['\\', letter]),
            _ => plain.push(letter),
        }
    }
    plain.replace("://", ":\u{2060}//").replace("www.", "www\u{2060}.")
}

/// "Failed", or "Unproven (diagnostic)" for one that does not block.
fn state(line: &RequirementResult) -> String {
    let state = capitalised(line.state.name());
    if line.maturity == Maturity::Gate { state } else { format!("{state} ({}, does not block)", line.maturity) }
}

fn diagnostics(line: &RequirementResult) -> impl Iterator<Item = String> {
    line.diagnostics.iter().map(Figure::with_label)
}

/// The lines of a heading and its list. Nothing for no items.
fn section(title: &str, items: Vec<String>) -> Vec<String> {
    if items.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![String::new(), format!("## {title}"), String::new()];
    lines.extend(items.iter().map(|item| format!("- {}", plain(item))));
    lines
}

pub(super) fn table_row<const N: usize>(cells: [String; N]) -> String {
    format!("| {} |", cells.map(|cell| plain(&cell)).join(" | "))
}

pub fn gate_markdown(readiness: &Readiness) -> String {
    let mut lines = vec![format!("# {}", plain(&readiness.headline)), String::new(), plain(&readiness.detail)];
    lines.extend(section("Open failures", readiness.failures.iter().map(|result| result.briefly()).collect()));
    lines.extend(section("Results", readiness.results.iter().map(ShownResult::briefly).collect()));
    lines.extend(
        ["", "## Requirements", "", "| State | Requirement | Dataset | Reason | Evidence |", "|---|---|---|---|---|"]
            .map(str::to_owned),
    );
    for line in &readiness.requirements {
        let cells = [
            state(line),
            line.name.clone(),
            line.dataset.clone().unwrap_or_default(),
            line.reason.clone(),
            line.figure.as_ref().map(Figure::class_and_standing).unwrap_or_default(),
        ];
        lines.push(table_row(cells));
    }
    let located = readiness.requirements.iter().filter(|line| !line.diagnostics.is_empty());
    lines.extend(section(
        "Where it failed",
        located.map(|line| format!("{}. {}.", line.name, diagnostics(line).collect::<Vec<_>>().join("; "))).collect(),
    ));
    lines.extend(section("What would change it", readiness.would_change.clone()));
    lines.extend(section("Notes", readiness.notes.clone()));
    lines.extend([
        String::new(),
        format!("Policy: {}. Checkpoint: `{}`.\n", plain(&readiness.policy.id), readiness.checkpoint),
    ]);
    lines.join("\n")
}

/// An unproven gate is a failure there too: a CI page shows a skipped test as harmless.
pub fn gate_junit(readiness: &Readiness) -> String {
    let all = &readiness.requirements;
    let failures = all.iter().filter(|line| line.blocks()).count();
    let unmet = all.iter().filter(|line| line.state != Fulfilment::Met).count();
    let counts =
        format!("tests=\"{}\" failures=\"{failures}\" errors=\"0\" skipped=\"{}\"", all.len(), unmet - failures);
    let case = |line: &RequirementResult| {
        let reason = escaped(&line.reason);
        let details = line.remedy.iter().cloned().chain(diagnostics(line));
        let more = details.map(|text| escaped(&text)).collect::<Vec<_>>().join("\n");
        let body = match line.state {
            Fulfilment::Met => format!("<system-out>{reason}</system-out>"),
            state if line.blocks() => format!("<failure type=\"{state}\" message=\"{reason}\">{more}</failure>"),
            _ => format!("<skipped message=\"{}: {reason}\"/>", state(line)),
        };
        format!(
            "    <testcase classname=\"{}\" name=\"{}\">{body}</testcase>\n",
            escaped(line.dataset.as_deref().unwrap_or("gate")),
            escaped(&line.name)
        )
    };
    let name = escaped(&readiness.system);
    let cases = all.iter().map(case).collect::<String>();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"Backsight gate\" {counts}>\n  <testsuite name=\"{name}\" {counts}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}
