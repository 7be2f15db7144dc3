//! JUnit XML. Each `testcase` is a deterministic run, and so is each failed attempt at one.

use std::collections::HashMap;
use std::io::BufRead;

use backsight_record::words::{count, to_u32};
use backsight_record::{
    CheckKind, CheckResult, Giver, Judge, Name, Progress, Result, Step, StepKind, Transcript, Verdict,
};
use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::gather::Log;
use super::junit_rounds::{mend_pytest, mend_reruns};
use super::lenient::MOST_ITEM_BYTES;
use super::trial::{Trial, evidence};
use crate::cells::written_time;
use crate::text::bad_file;

pub(super) const FORMAT: &str = "JUnit XML";
const MOST_DEPTH: usize = 100;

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
    let giver = Giver { by: Some(Judge::Code), ..Giver::default() };
    vec![Verdict { check: "test".into(), giver, verdict: Some(result), reason, ..Verdict::default() }]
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
    let with = |children: &[&Element], mut trial: Trial| -> Result<Trial> {
        let first = |kind: &str| {
            children.iter().find(|child| child.name.to_lowercase().ends_with(kind)).map(|child| child.message())
        };
        trial.error = first("error");
        trial.attached.verdicts = match (first("failure"), first("skipped").or(first("ignored"))) {
            (Some(why), _) => judged(CheckResult::Fail, Some(why)),
            _ if trial.error.is_some() => Vec::new(),
            (None, Some(why)) => judged(CheckResult::Unproven, Some(format!("Skipped: {why}").into())),
            _ if matches!(case.get("status"), Some("notrun" | "disabled" | "skipped")) => {
                judged(CheckResult::Unproven, Some("Not run".into()))
            }
            _ if matches!(case.get("status"), Some("failed" | "fail" | "failure" | "error")) => {
                judged(CheckResult::Fail, Some("Its status says so".into()))
            }
            (None, None) => judged(CheckResult::Pass, None),
        };
        let steps = children.iter().filter_map(|child| child.step()).collect();
        trial.attached.trace = log.spool.keep(&Transcript { steps, ..Transcript::default() })?;
        Ok(trial)
    };
    let mut trials: Vec<Trial> =
        attempts.into_iter().map(|attempt| with(&[attempt], last.clone())).collect::<Result<_>>()?;
    let seconds = case
        .get("time")
        .and_then(|time| {
            time.replace(if time.contains('.') { "," } else { " " }, "").replace(',', ".").parse::<f64>().ok()
        })
        .filter(|time| time.is_finite());
    trials.push(with(&own, Trial { latency_ms: seconds.map(|seconds| (seconds * 1e6).round() / 1e3), ..last })?);
    log.trials.append(&mut trials);
    Ok(())
}

/// Java names its zone, and some names have several meanings. The day is then all that is known.
fn readable_time(written: &str) -> String {
    let has_zone_name =
        written.rsplit_once(' ').is_some_and(|(_, zone)| zone.bytes().all(|letter| letter.is_ascii_uppercase()));
    let is_unclear = has_zone_name && written_time(written, None).is_err();
    written.get(..10).filter(|_| is_unclear).unwrap_or(written).to_owned()
}

fn close(mut element: Element, open: &mut [Element], stated: &mut Option<usize>, log: &mut Log) -> Result<()> {
    match (element.name.as_str(), open) {
        ("testcase", open) => test_case(element, open, log)?,
        ("property", [.., owner, _]) => {
            let value = element.get("value").unwrap_or(element.text.trim()).to_owned();
            owner.properties.extend(element.get("name").map(|name| (name.to_owned(), value)));
        }
        ("testsuite" | "testsuites", open) => {
            let tests = element.get("tests").and_then(|tests| tests.parse().ok());
            let is_under_pytest = open.first().is_some_and(|root| root.get("name") == Some("pytest tests"));
            if element.get("name") == Some("pytest") || is_under_pytest {
                mend_pytest(&mut log.trials, element.first, tests);
            } else if let Some(own) = log.trials.get_mut(element.first..) {
                mend_reruns(own, tests);
            }
            let stated_bad: usize = ["failures", "errors"]
                .iter()
                .filter_map(|key| element.get(key)?.parse::<usize>().ok())
                .fold(0, usize::saturating_add);
            if stated_bad > 0 && log.trials[element.first..].iter().all(Trial::passes) {
                let name = element.get("name").unwrap_or("(unnamed)");
                log.caveat(format!(
                    "The suite {name} counts {} failures and errors, which none of its tests show",
                    count(to_u32(stated_bad))
                ));
            }
            // The outermost suites' totals, or the root's own.
            match open {
                [] if tests.is_some() => *stated = tests,
                [root] if root.name == "testsuites" => {
                    *stated = tests.map(|tests: usize| tests.saturating_add(stated.unwrap_or(0))).or(*stated)
                }
                _ => {}
            }
            // Java's suites list the whole of its system's properties.
            element.properties.retain(|(key, _)| {
                !["java.", "sun.", "user.", "os.", "env.", "maven.", "file."]
                    .iter()
                    .any(|prefix| key.starts_with(prefix))
            });
            for trial in &mut log.trials[element.first..] {
                trial.at = trial.at.take().or(element.get("timestamp").map(readable_time));
                element.properties.iter().for_each(|(key, value)| trial.describe(key, &value.as_str().into()));
                trial.describe("suite", &element.get("name").map_or(Value::Null, Value::from));
            }
        }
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
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(source), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut line, mut stated): (Vec<Element>, u32, _) = (Vec::new(), 1, None);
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
                open.pop().map(|element| close(element, &mut open, &mut stated, log)).transpose().map(|_| None)?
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
        if let Some((element, text)) =
            open.last_mut().zip(text).filter(|(element, _)| !element.name.starts_with("testsuite"))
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
        let (stated, runs, tests) = (count(to_u32(stated)), count(to_u32(log.trials.len())), count(to_u32(tests)));
        log.caveat(format!("The report's own total is {stated}, but it holds {runs} runs of {tests} tests"));
    }
}
