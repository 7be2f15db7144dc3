//! The parts of a `run` record that no cell can hold: its steps, citations, abstention, versions and verdicts.

use backsight_record::{Abstention, Citation, Expected, Response, RunKey, Step, Transcript, Verdict};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::logs::json::{name, text};
use crate::table::Attached;

/// The field, its value, and what it should have been.
pub(crate) type Fault = (&'static str, String, Expected);

fn typed<T: DeserializeOwned>(field: &'static str, value: Value, what: &str) -> Result<T, Fault> {
    T::deserialize(&value).map_err(|cause| (field, value.to_string(), Expected::new(format!("{what} ({cause})"))))
}

/// Structured values in these fields of each item are kept as JSON.
fn as_text(mut items: Value, fields: &[&str]) -> Value {
    for item in items.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        for (_, value) in item.iter_mut().filter(|(field, _)| fields.contains(&field.as_str())) {
            *value = text(value).into();
        }
    }
    items
}

/// Takes them out of the record, and leaves what becomes cells.
pub(crate) fn detach(record: &mut Map<String, Value>) -> Result<(Attached, Transcript), Fault> {
    let mut attached = Attached::default();
    let mut transcript = Transcript::default();
    let says_how_it_ended = ["answer", "output", "abstention"].iter().any(|field| record.contains_key(*field));
    transcript.answer = record.remove("answer").as_ref().and_then(text);
    transcript.output = record.remove("output").as_ref().and_then(text);
    if let Some(stated) = record.remove("abstention").filter(|stated| text(stated).is_some() && *stated != false) {
        let whole = if stated.is_string() { Value::from_iter([("reason", stated)]) } else { stated };
        let mut listed = as_text(Value::Array(vec![whole]), &["state", "policy"]);
        attached.abstention = Some(Box::new(typed::<Abstention>(
            "abstention",
            listed[0].take(),
            "a reason, and perhaps a state and a policy",
        )?));
    }
    if attached.abstention.is_some() {
        attached.response = Some(Response::Abstained);
    } else if transcript.answer.is_some() || transcript.output.is_some() {
        attached.response = Some(Response::Answered);
    } else if says_how_it_ended {
        attached.response = Some(Response::NoOutput);
    }
    // Under these names, anything but a list or an object is a plain column.
    let mut take = |field: &str, fits: fn(&Value) -> bool| {
        if record.get(field).is_some_and(fits) { record.remove(field) } else { None }
    };
    if let Some(steps) = take("steps", Value::is_array) {
        transcript.steps = typed::<Vec<Step>>("steps", as_text(steps, &["arguments", "text"]), "a list of steps")?;
        attached.plan = Some(transcript.plan());
    }
    if let Some(citations) = take("citations", Value::is_array) {
        transcript.citations =
            typed::<Vec<Citation>>("citations", as_text(citations, &["revision"]), "a list of citations")?;
    }
    if let Some(Value::Object(versions)) = take("versions", Value::is_object) {
        attached.versions =
            versions.iter().filter_map(|(part, version)| Some((part.as_str().into(), name(version)?))).collect();
    }
    if let Some(Value::Array(verdicts)) = take("verdicts", Value::is_array) {
        // A verdict's key is required, and is filled in later from its row.
        let blank = serde_json::to_value(RunKey::default()).unwrap_or_default();
        for mut given in verdicts {
            if let Some((fields, key)) = given.as_object_mut().zip(blank.as_object()) {
                fields.extend(key.clone());
            }
            attached.verdicts.push(typed::<Verdict>("verdicts", given, "a check and its verdict")?);
        }
    }
    Ok((attached, transcript))
}

/// Turns what other kinds of record say in their stored form into cells, or failing that into an attachment.
pub(crate) fn restate(kind: &str, record: &mut Map<String, Value>) -> Option<Attached> {
    let mut flag =
        |field: &str| record.get(field).is_some_and(Value::is_boolean) && record.remove(field) == Some(true.into());
    match kind {
        "planned" => return Some(Attached { planned: true, ..Attached::default() }),
        "verdict" if flag("overridden") => return Some(Attached { overridden: true, ..Attached::default() }),
        "expectation" if flag("forbidden") => {
            let skill = record.remove("expected")?;
            record.insert("forbidden".to_owned(), skill);
        }
        "reported" => {
            let group = record.remove("group")?;
            record.insert("dims".to_owned(), group);
        }
        _ => {}
    }
    None
}
