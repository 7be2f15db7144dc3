//! JUnit XML. Each `testcase` is a deterministic run, and so is each failed attempt at one.

use std::collections::HashMap;
use std::io::BufRead;

use backsight_record::words::{count, to_u32};
use backsight_record::{CheckKind, CheckResult, Name, Progress, Result, Step, StepKind, Transcript, Verdict};
use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::gather::Log;
use super::json::seconds_to_ms;
use super::junit_rounds::{mend_pytest, mend_reruns};
use super::lenient::MOST_ITEM_BYTES;
use super::trial::{Trial, by_code, evidence};
use crate::Spool;
use crate::cells::written_time;
use crate::text::bad_file;

pub(super) const FORMAT: &str = "JUnit XML";
const MOST_DEPTH: usize = 100;
/// Java's suites list the whole of its system's properties.
const JAVA_PROPERTIES: [&str; 7] = ["java.", "sun.", "user.", "os.", "env.", "maven.", "file."];

/// An open element.
#[derive(Default)]
struct Element {
    name: String,
    line: u32,
    attributes: HashMap<String, String>,
    text: String,
    properties: Vec<(String, String)>,
    /// Of a test case: its failures, errors and output.
    children: Vec<Element>,
    /// Of a suite: where its trials start.
    first: usize,
}

impl Element {
    fn get(&self, key: &str) -> Option<&str> {
        self.attributes.get(key).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    fn message(&self) -> Name {
        evidence(self.get("message").or(self.text.trim().lines().next()).unwrap_or(&self.name))
    }

    fn step(&self) -> Option<Step> {
        let text = Some(self.text.trim()).filter(|text| !text.is_empty()).or(self.get("message"))?;
        Some(Step::new(StepKind::Note, Some(self.name.clone()), Some(text.to_owned())))
    }
}

pub(super) fn judged(result: CheckResult, reason: Option<Name>) -> Vec<Verdict> {
    vec![Verdict { reason, ..by_code("test", result, None) }]
}

/// Fills in how one attempt at a test ended, from the elements that tell of it and the test's `status`.
fn ended(mut trial: Trial, children: &[&Element], status: Option<&str>, spool: &Spool) -> Result<Trial> {
    let first = |kind: &str| {
        children.iter().find(|child| child.name.to_lowercase().ends_with(kind)).map(|child| child.message())
    };
    trial.error = first("error");
    trial.attached.verdicts = if let Some(why) = first("failure") {
        judged(CheckResult::Fail, Some(why))
    } else if trial.error.is_some() {
        Vec::new()
    } else if let Some(why) = first("skipped").or(first("ignored")) {
        judged(CheckResult::Unproven, Some(format!("Skipped: {why}").into()))
    } else {
        match status {
            Some("notrun" | "disabled" | "skipped") => judged(CheckResult::Unproven, Some("Not run".into())),
            Some("failed" | "fail" | "failure" | "error") => {
                judged(CheckResult::Fail, Some("Its status says so".into()))
            }
            _ => judged(CheckResult::Pass, None),
        }
    };
    let steps = children.iter().filter_map(|child| child.step()).collect();
    trial.attached.trace = spool.keep(&Transcript { steps, ..Transcript::default() })?;
    Ok(trial)
}

/// Beside a point, commas group thousands. With no point, a comma marks the decimals and spaces group.
fn seconds(written: &str) -> Option<f64> {
    let plain =
        if written.contains('.') { written.replace(',', "") } else { written.replace(' ', "").replace(',', ".") };
    plain.parse::<f64>().ok().filter(|seconds| seconds.is_finite())
}

fn test_case(case: Element, suites: &[Element], log: &mut Log) -> Result<()> {
    let Some(name) = case.get("name") else {
        log.fault(case.line, "name", "", "the test's name");
        return Ok(());
    };
    // Node's runner gives every test the class "test", so there the suites around it are what tells it from others.
    let path: Vec<&str> =
        suites.iter().filter(|suite| suite.name == "testsuite").filter_map(|suite| suite.get("name")).collect();
    let joined = path.join(".");
    let owner = match case.get("classname") {
        Some("test") if !path.is_empty() => Some(joined.as_str()),
        class => class.or(suites.last().and_then(|suite| suite.get("name"))),
    };
    let mut last = Trial {
        line: case.line,
        case: Some(owner.map_or(name.to_owned(), |owner| format!("{owner}.{name}")).into()),
        ..Trial::default()
    };
    last.attached.nature = Some(CheckKind::Deterministic);
    case.properties.iter().for_each(|(key, value)| last.describe(key, &value.as_str().into()));
    last.describe("classname", &owner.into());
    let (attempts, own): (Vec<&Element>, Vec<&Element>) =
        case.children.iter().partition(|child| child.name.starts_with("flaky") || child.name.starts_with("rerun"));
    for attempt in attempts {
        log.trials.push(ended(last.clone(), &[attempt], case.get("status"), &log.spool)?);
    }
    last.latency_ms = case.get("time").and_then(seconds).map(seconds_to_ms);
    log.trials.push(ended(last, &own, case.get("status"), &log.spool)?);
    Ok(())
}

/// Java names its zone, and some names have several meanings. The day is then all that is known.
fn readable_time(written: &str) -> String {
    let has_zone_name =
        written.rsplit_once(' ').is_some_and(|(_, zone)| zone.bytes().all(|letter| letter.is_ascii_uppercase()));
    let is_unclear = has_zone_name && written_time(written, None).is_err();
    let known = if is_unclear { written.get(..10).unwrap_or(written) } else { written };
    known.to_owned()
}

/// `open` is the elements around it, and `stated` the report's own count of its tests so far.
fn close_suite(mut suite: Element, open: &[Element], stated: &mut Option<usize>, log: &mut Log) {
    let tests: Option<usize> = suite.get("tests").and_then(|tests| tests.parse().ok());
    let is_under_pytest = open.first().is_some_and(|root| root.get("name") == Some("pytest tests"));
    if suite.get("name") == Some("pytest") || is_under_pytest {
        mend_pytest(&mut log.trials, suite.first, tests);
    } else if let Some(own) = log.trials.get_mut(suite.first..) {
        mend_reruns(own, tests);
    }
    let stated_bad: usize = ["failures", "errors"]
        .iter()
        .filter_map(|key| suite.get(key)?.parse::<usize>().ok())
        .fold(0, usize::saturating_add);
    if stated_bad > 0 && log.trials[suite.first..].iter().all(Trial::passes) {
        let name = suite.get("name").unwrap_or("(unnamed)");
        log.caveat(format!(
            "The suite {name} counts {} failures and errors, which none of its tests show",
            count(to_u32(stated_bad))
        ));
    }
    // The outermost suites' totals, or the root's own.
    match (open, tests) {
        ([], Some(tests)) => *stated = Some(tests),
        ([root], Some(tests)) if root.name == "testsuites" => *stated = Some(tests.saturating_add(stated.unwrap_or(0))),
        _ => {}
    }
    suite.properties.retain(|(key, _)| !JAVA_PROPERTIES.iter().any(|prefix| key.starts_with(prefix)));
    for trial in &mut log.trials[suite.first..] {
        trial.at = trial.at.take().or(suite.get("timestamp").map(readable_time));
        suite.properties.iter().for_each(|(key, value)| trial.describe(key, &value.as_str().into()));
        trial.describe("suite", &suite.get("name").map_or(Value::Null, Value::from));
    }
}

fn close(element: Element, open: &mut [Element], stated: &mut Option<usize>, log: &mut Log) -> Result<()> {
    match (element.name.as_str(), open) {
        ("testcase", open) => test_case(element, open, log)?,
        ("property", [.., owner, _]) => {
            let value = element.get("value").unwrap_or(element.text.trim()).to_owned();
            owner.properties.extend(element.get("name").map(|name| (name.to_owned(), value)));
        }
        ("testsuite" | "testsuites", open) => close_suite(element, open, stated, log),
        // A suite that could not start has its error, and no test to hang it on.
        ("error" | "failure", [.., suite]) if suite.name.starts_with("testsuite") => {
            let attributes = HashMap::from([("name".to_owned(), "(the suite itself)".to_owned())]);
            test_case(
                Element { line: element.line, attributes, children: vec![element], ..Element::default() },
                std::slice::from_ref(suite),
                log,
            )?;
        }
        (_, [.., case]) if case.name == "testcase" => case.children.push(element),
        (_, [.., parent]) if parent.name != "testsuite" && parent.text.len() < MOST_ITEM_BYTES => {
            parent.text += &element.text
        }
        _ => {}
    }
    Ok(())
}

pub(super) fn read(source: impl BufRead, log: &mut Log, progress: &Progress) -> Result<()> {
    let file = log.file.clone();
    let mut reader = quick_xml::Reader::from_reader(source);
    let mut buffer = Vec::new();
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    let mut line: u32 = 1;
    let mut stated = None;
    loop {
        progress.step("Reading the file", log.trials.len(), 0)?;
        let at = line;
        let broken =
            |cause: &dyn std::fmt::Display| bad_file(&file, format!("its XML breaks after line {at}: {cause}"));
        let started = |tag: &BytesStart| -> Result<Element> {
            let mut element = Element {
                name: tag.local_name().as_ref().to_owned(),
                line: at,
                first: log.trials.len(),
                ..Element::default()
            };
            for attribute in tag.attributes() {
                let attribute = attribute.map_err(|cause| broken(&cause))?;
                let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|cause| broken(&cause))?;
                element.attributes.insert(attribute.key.as_ref().to_owned(), value.into_owned());
            }
            Ok(element)
        };
        let text = match reader.read_event_into(&mut buffer).map_err(|cause| broken(&cause))? {
            Event::DocType(_) => {
                return Err(
                    bad_file(&file, "it has a DOCTYPE, which is never read").hint("JUnit XML needs none. Take it out.")
                );
            }
            Event::Start(_) if open.len() == MOST_DEPTH => {
                return Err(broken(&"it nests past the limit of 100 levels"));
            }
            Event::Start(tag) => {
                open.push(started(&tag)?);
                None
            }
            Event::End(_) => {
                if let Some(element) = open.pop() {
                    close(element, &mut open, &mut stated, log)?;
                }
                None
            }
            Event::Text(text) => Some(text.xml10_content().into_owned()),
            Event::CData(text) => Some(text.xml10_content().into_owned()),
            Event::GeneralRef(entity) => {
                let character = entity.resolve_char_ref().unwrap_or(Some('\u{fffd}')).map(String::from);
                character.or(resolve_predefined_entity(&entity.xml10_content()).map(str::to_owned))
            }
            Event::Eof if open.is_empty() => break,
            Event::Eof => return Err(bad_file(&file, "it ends before its XML does, so it may have been cut short")),
            _ => None,
        };
        if let Some(text) = text
            && let Some(element) = open.last_mut()
            && !element.name.starts_with("testsuite")
        {
            element.text += &text;
            if element.text.len() > MOST_ITEM_BYTES {
                return Err(broken(&"one element is past the limit of 64 MiB"));
            }
        }
        line = line.saturating_add(to_u32(buffer.iter().filter(|&&byte| byte == b'\n').count()));
        buffer.clear();
    }
    finish(stated, log);
    Ok(())
}

fn finish(stated: Option<usize>, log: &mut Log) {
    // With no time to tell one run of the suite from the next, its results do.
    let results = log.trials.iter().map(|trial| {
        format!(
            "{:?}{:?}{:?}",
            trial.case,
            trial.latency_ms,
            trial.attached.verdicts.first().map(|verdict| verdict.verdict)
        )
    });
    let by_results = hex::encode(&results.fold(Sha256::new(), Sha256::chain_update).finalize()[..6]);
    let round = Name::from(log.trials.iter().filter_map(|trial| trial.at.clone()).min().unwrap_or(by_results));
    log.trials.iter_mut().for_each(|trial| trial.round = Some(round.clone()));
    let tests = log.number_trials();
    if let Some(stated) = stated.filter(|&stated| stated != log.trials.len()) {
        let stated = count(to_u32(stated));
        let runs = count(to_u32(log.trials.len()));
        let tests = count(to_u32(tests));
        log.caveat(format!("The report's own total is {stated}, but it holds {runs} runs of {tests} tests"));
    }
}
