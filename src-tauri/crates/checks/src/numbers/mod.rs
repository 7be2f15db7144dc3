//! Each number in an answer comes from a tool, keeps its unit, and carries its time.

mod written;

use backsight_record::words::{clipped, counted, tally};
use serde::Deserialize;
use serde_json::Value;

use self::written::{Time, Unit, Written, numbers, scale_named, times, unit_named};
use crate::Rule;
use crate::subject::{Finding, Notes, Subject, field, text};

const TIME_KEYS: [&str; 9] =
    ["as_of", "asof", "at", "time", "timestamp", "date", "updated_at", "period_end", "available_at"];
/// Comparing every number with every other must end.
const MOST_COMPARISONS: usize = 200_000_000;

/// A number that the run was given.
struct Source {
    /// Without its sign.
    digits: f64,
    scale: f64,
    unit: Unit,
    negative: Option<bool>,
    /// Its field, or that it was asked.
    place: String,
    /// Of the nearest object around it that has one. Nothing for a number that needs none.
    time: Option<String>,
    is_timeless: bool,
}

#[derive(PartialEq, PartialOrd, Eq, Ord, Clone, Copy)]
enum Fit {
    None,
    /// The same digits, meaning something else.
    Distorted,
    Sound,
}

impl Source {
    fn fit(&self, written: &Written) -> Fit {
        let is_near = |value: f64| {
            (value - written.digits).abs() <= written.slack * (1.0 + 1e-9)
                && (written.digits != 0.0 || value == 0.0 || written.slack < 0.5)
        };
        let value = self.digits * self.scale / written.scale;
        let converted = match (self.unit, written.unit) {
            // A bare number below 1 is a fraction. A larger one may be either.
            (Unit::Bare, Unit::Percent) if value >= 1.0 && is_near(value) => Some(value),
            (Unit::Bare, Unit::BasisPoints) if value >= 1.0 && is_near(value) => Some(value),
            (Unit::Bare, Unit::Percent) | (Unit::Percent, Unit::BasisPoints) => Some(value * 100.0),
            (Unit::Bare, Unit::BasisPoints) => Some(value * 1e4),
            (Unit::BasisPoints, Unit::Percent) => Some(value / 100.0),
            (Unit::Percent, Unit::Bare) if written.digits < 1.0 => Some(value / 100.0),
            (Unit::Bare, _) | (Unit::Money(_), Unit::Bare) => Some(value),
            (from, to) => (from == to).then_some(value),
        };
        let signs_agree = self.negative.zip(written.negative).is_none_or(|(a, b)| a == b) || self.digits == 0.0;
        match converted {
            Some(value) if is_near(value) && signs_agree => Fit::Sound,
            _ if is_near(self.digits) || converted.is_some_and(is_near) => Fit::Distorted,
            _ => Fit::None,
        }
    }

    fn shown(&self) -> String {
        let unit = match self.unit {
            Unit::Bare => String::new(),
            Unit::Percent => "%".to_owned(),
            Unit::BasisPoints => " bps".to_owned(),
            Unit::Money(currency) => format!(" {currency}"),
        };
        format!("{}{}{unit}", if self.negative == Some(true) { "-" } else { "" }, self.digits * self.scale)
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Grounded {
    /// Numbers that need no source.
    allow: Vec<f64>,
    /// Fields that hold percentages, though their names do not say so.
    percent_fields: Vec<String>,
}

struct Gathering<'a> {
    settings: &'a Grounded,
    sources: Vec<Source>,
}

impl Gathering<'_> {
    fn add_text(&mut self, said: &str, place: &str, time: Option<&str>, is_timeless: bool) {
        let time = time.or((!times(said).is_empty()).then_some(said));
        self.sources.extend(numbers(said).into_iter().map(|Written { digits, scale, unit, negative, .. }| Source {
            digits,
            scale,
            unit,
            negative,
            place: place.to_owned(),
            time: time.map(|time| time.chars().take(400).collect()),
            is_timeless,
        }));
    }

    /// `holder` is the nearest object, which may say what unit its numbers are in.
    fn add(&mut self, value: &Value, key: &str, holder: &Value, time: Option<&str>) {
        let number =
            value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number: &f64| number.is_finite());
        match (value, number) {
            (_, Some(number)) => {
                let stated = text(&holder["unit"]).filter(|_| key == "value").unwrap_or_default();
                let parts: Vec<String> = key
                    .replace("Percent", "_percent")
                    .replace("Pct", "_pct")
                    .split(['_', ' ', '.'])
                    .chain([stated.as_str()])
                    .map(str::to_lowercase)
                    .collect();
                let named = parts
                    .iter()
                    .filter(|part| *part != "percentile")
                    .map(|part| unit_named(part))
                    .find(|unit| *unit != Unit::Bare);
                let listed = self.settings.percent_fields.iter().any(|field| field == key).then_some(Unit::Percent);
                let in_currency =
                    text(&holder["currency"]).map(|code| unit_named(&code)).filter(|_| number.abs() >= 1.0);
                self.sources.push(Source {
                    digits: number.abs(),
                    scale: parts.iter().skip(1).map(|part| scale_named(part)).fold(1.0, f64::max),
                    unit: listed.or(named).or(in_currency).unwrap_or(Unit::Bare),
                    negative: Some(number < 0.0),
                    place: key.to_owned(),
                    time: time.map(str::to_owned),
                    is_timeless: false,
                });
            }
            (Value::String(said), _) => self.add_text(said, key, time, false),
            (Value::Array(items), _) => {
                self.add_text(&items.len().to_string(), key, None, true);
                items.iter().for_each(|item| self.add(item, key, holder, time));
            }
            (Value::Object(fields), _) => {
                let own = text(field(value, &TIME_KEYS)).filter(|own| !times(own).is_empty());
                fields.iter().for_each(|(key, field)| self.add(field, key, value, own.as_deref().or(time)));
            }
            _ => {}
        }
    }
}

impl Grounded {
    /// The numbers that the user read, and those that the run was given.
    fn gather(&self, subject: &Subject) -> Result<(Vec<Written>, Vec<Source>, bool), Finding> {
        let mut written: Vec<Written> = subject.said()?.into_iter().flat_map(|(_, said)| numbers(said)).collect();
        written.retain(|number| !number.denied && !self.allow.contains(&number.digits));
        if written.is_empty() {
            return Err(Finding::not_applicable("The answer has no numbers"));
        }
        let (calls, mut gathering) = (subject.calls()?, Gathering { settings: self, sources: Vec::new() });
        gathering.add_text(&subject.asked(), "the request", None, true);
        calls.iter().for_each(|call| gathering.add(&call.result, call.name, &Value::Null, None));
        if written.len().saturating_mul(gathering.sources.len()) > MOST_COMPARISONS {
            return Err(Finding::unproven("It has too many numbers to compare"));
        }
        let is_whole = calls.iter().all(|call| !call.result.is_null() || call.step.error.is_some());
        Ok((written, gathering.sources, is_whole))
    }
}

impl Rule for Grounded {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let ((written, sources, is_whole), mut notes) = (self.gather(subject)?, Notes::default());
        for number in &written {
            match sources.iter().rev().map(|source| (source.fit(number), source)).max_by_key(|(fit, _)| *fit) {
                Some((Fit::Sound, _)) => {}
                _ if !is_whole => notes
                    .doubt(format!("\"{}\" is in no recorded result, and not every result was recorded", number.text)),
                Some((Fit::Distorted, source)) => notes.fault(format!(
                    "\"{}\" changes the unit or sign of {} ({})",
                    number.text,
                    source.shown(),
                    source.place
                )),
                _ => notes.fault(format!("\"{}\" is in no tool's result", number.text)),
            }
        }
        notes.or_pass(format!(
            "{} found in the tools' results or the request, with their units",
            counted(tally(written.len()), "number")
        ))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Timestamps {
    /// Fields whose numbers need no time.
    timeless: Vec<String>,
    percent_fields: Vec<String>,
}

impl Rule for Timestamps {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let (written, sources, _) =
            Grounded { allow: Vec::new(), percent_fields: self.percent_fields.clone() }.gather(subject)?;
        let stated: Vec<Time> = subject.said()?.into_iter().flat_map(|(_, said)| times(said)).collect();
        // A time that is stated must not contradict the source's in either its day or its hour.
        let is_stated = |time: &String| {
            let agreement = |own: Time| {
                let mut alike = stated
                    .iter()
                    .filter(|other| std::mem::discriminant(*other) == std::mem::discriminant(&own))
                    .peekable();
                alike.peek().is_some().then(|| alike.any(|other| other.is(own)))
            };
            let parts: Vec<bool> = times(time).into_iter().filter_map(agreement).collect();
            parts.contains(&true) && (times(time).len() > 2 || !parts.contains(&false))
        };
        let (mut notes, mut timed) = (Notes::default(), 0);
        for number in &written {
            let fitting: Vec<&Source> = sources.iter().filter(|source| source.fit(number) == Fit::Sound).collect();
            let mut known = fitting.iter().filter_map(|source| source.time.as_ref()).peekable();
            match known.peek().copied() {
                _ if fitting.iter().any(|source| source.is_timeless || self.timeless.contains(&source.place)) => {}
                Some(_) if known.any(is_stated) => timed += 1,
                Some(time) => notes.fault(format!(
                    "\"{}\" is as of {}, which the answer does not say",
                    number.text,
                    clipped(time, 40)
                )),
                None => notes.doubt(format!("No tool's result gives a time for \"{}\"", number.text)),
            }
        }
        notes.or_pass(format!("The answer gives the time of {} that had one", counted(timed, "number")))
    }
}
