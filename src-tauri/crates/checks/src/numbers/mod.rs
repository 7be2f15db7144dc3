//! Each number in an answer comes from a tool, keeps its unit, and carries its time.

mod times;
mod written;

use backsight_record::words::{clipped, counted, to_u32};
use serde::Deserialize;
use serde_json::Value;

use self::times::{Time, agree, times};
use self::written::{Unit, Written, numbers, scale_named, unit_named};
use crate::Rule;
use crate::subject::{Finding, Notes, Subject, either, text};

/// Nothing if a pattern is wrong, which the tests rule out.
type Pattern = std::sync::LazyLock<Option<regex::Regex>>;

const TIME_KEYS: [&str; 9] =
    ["as_of", "asof", "at", "time", "timestamp", "date", "updated_at", "period_end", "available_at"];
const REQUEST: &str = "the request";
/// Comparing every number with every other must end.
const MOST_COMPARISONS: usize = 200_000_000;

/// The size of each number in a text, and how far from it the true one may be.
pub(crate) fn amounts(text: &str) -> Vec<(f64, f64)> {
    numbers(text)
        .into_iter()
        .map(|number| (number.digits * number.scale, number.slack[0].max(number.slack[1]) * number.scale))
        .collect()
}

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
    /// It is the length of a list, and so grounds only a plain count.
    is_count: bool,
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
            let slack = written.slack[usize::from(value > written.digits)];
            (value - written.digits).abs() <= slack * (1.0 + 1e-9)
                && (written.digits != 0.0 || value == 0.0 || slack < 0.5)
        };
        let value = self.digits * self.scale / written.scale;
        let converted = match (self.unit, written.unit) {
            // A bare number below 1 is a fraction. A larger one may be either.
            (Unit::Bare, Unit::Percent | Unit::BasisPoints) if value >= 1.0 && is_near(value) => Some(value),
            (Unit::Bare, Unit::Percent) | (Unit::Percent, Unit::BasisPoints) => Some(value * 100.0),
            (Unit::Bare, Unit::BasisPoints) => Some(value * 1e4),
            (Unit::BasisPoints, Unit::Percent) => Some(value / 100.0),
            (Unit::Percent, Unit::Bare) if written.digits < 1.0 => Some(value / 100.0),
            (Unit::Bare, _) | (Unit::Money(_), Unit::Bare) => Some(value),
            (from, to) => (from == to).then_some(value),
        };
        let signs_agree = match (self.negative, written.negative) {
            (Some(true), None) => written.falling,
            (given, stated) => given.zip(stated).is_none_or(|(a, b)| a == b) || self.digits == 0.0,
        };
        match converted {
            _ if self.is_count && written.unit != Unit::Bare => Fit::None,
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
            is_count: is_timeless && place != REQUEST,
        }));
    }

    /// Its field's name may give its unit and scale, and so may `holder`, the nearest object around it.
    fn add_number(&mut self, number: f64, key: &str, holder: &Value, time: Option<&str>) {
        let spaced = key.replace("Percent", "_percent").replace("Pct", "_pct");
        let mut words: Vec<String> = spaced.split(['_', ' ', '.']).map(str::to_lowercase).collect();
        if key == "value"
            && let Some(unit) = text(&holder["unit"])
        {
            words.push(unit.to_lowercase());
        }
        let mut units = words.iter().filter(|word| *word != "percentile").map(|word| unit_named(word));
        let unit = if self.settings.percent_fields.iter().any(|field| field == key) {
            Unit::Percent
        } else if let Some(named) = units.find(|unit| *unit != Unit::Bare) {
            named
        } else if number.abs() >= 1.0
            && let Some(code) = text(&holder["currency"])
        {
            unit_named(&code)
        } else {
            Unit::Bare
        };
        // In a field's name, `t` and `ts` are times and not trillions.
        let scales =
            words.iter().skip(1).filter(|word| word.trim_end_matches('s') != "t").map(|word| scale_named(word));
        self.sources.push(Source {
            digits: number.abs(),
            scale: scales.fold(1.0, f64::max),
            unit,
            negative: Some(number < 0.0),
            place: key.to_owned(),
            time: time.map(str::to_owned),
            is_timeless: false,
            is_count: false,
        });
    }

    fn add(&mut self, value: &Value, key: &str, holder: &Value, time: Option<&str>) {
        let number =
            value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number: &f64| number.is_finite());
        match (value, number) {
            (_, Some(number)) => self.add_number(number, key, holder, time),
            (Value::String(said), _) => self.add_text(said, key, time, false),
            (Value::Array(items), _) => {
                self.add_text(&items.len().to_string(), key, None, true);
                items.iter().for_each(|item| self.add(item, key, holder, time));
            }
            (Value::Object(fields), _) => {
                let own = text(either(value, &TIME_KEYS)).filter(|own| !times(own).is_empty());
                fields.iter().for_each(|(key, field)| self.add(field, key, value, own.as_deref().or(time)));
            }
            _ => {}
        }
    }
}

struct Gathered<'a> {
    /// The numbers that the user read, each with its line.
    written: Vec<(Written, &'a str)>,
    sources: Vec<Source>,
    /// Whether every call's result was recorded.
    has_all_results: bool,
}

impl Grounded {
    fn gather<'a>(&self, subject: &Subject<'a>) -> Result<Gathered<'a>, Finding> {
        let lines = subject.said()?.into_iter().flat_map(|(_, said)| said.lines());
        let mut written: Vec<(Written, &str)> =
            lines.flat_map(|line| numbers(line).into_iter().map(move |number| (number, line))).collect();
        written.retain(|(number, _)| !number.denied && !self.allow.contains(&number.digits));
        if written.is_empty() {
            return Err(Finding::not_applicable("The answer has no numbers"));
        }
        let calls = subject.calls()?;
        let mut gathering = Gathering { settings: self, sources: Vec::new() };
        gathering.add_text(&subject.asked().join("\n"), REQUEST, None, true);
        calls
            .iter()
            .filter(|call| call.error().is_none())
            .for_each(|call| gathering.add(&call.result, call.name, &Value::Null, None));
        if written.len().saturating_mul(gathering.sources.len()) > MOST_COMPARISONS {
            return Err(Finding::unproven("It has too many numbers to compare"));
        }
        let has_all_results = calls.iter().all(|call| !call.result.is_null() || call.step.error.is_some());
        Ok(Gathered { written, sources: gathering.sources, has_all_results })
    }
}

impl Rule for Grounded {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let Gathered { written, sources, has_all_results } = self.gather(subject)?;
        let mut notes = Notes::default();
        for (number, _) in &written {
            match sources.iter().rev().map(|source| (source.fit(number), source)).max_by_key(|(fit, _)| *fit) {
                Some((Fit::Sound, _)) => {}
                _ if !has_all_results => notes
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
            counted(to_u32(written.len()), "number")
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
        let Gathered { written, sources, .. } =
            Grounded { allow: Vec::new(), percent_fields: self.percent_fields.clone() }.gather(subject)?;
        let stated: Vec<Time> = subject.said()?.into_iter().flat_map(|(_, said)| times(said)).collect();
        let today = subject.time().map(|now| times(&now.first.date_naive().to_string())).unwrap_or_default();
        // The number's own line speaks for it, and failing that the whole answer. Neither the day nor the hour may be wrong.
        let is_stated = |time: &str, in_line: &[Time]| {
            let own = times(time);
            let day = agree(&own, in_line, Time::is_day).or(agree(&own, &stated, Time::is_day));
            let hour = agree(&own, in_line, Time::is_clock).or(agree(&own, &stated, Time::is_clock));
            match (day, hour) {
                // An hour alone is taken to be of the day on which it was said.
                (None, Some(true)) => agree(&own, &today, Time::is_day) != Some(false),
                _ => day == Some(true) && hour != Some(false),
            }
        };
        let mut notes = Notes::default();
        let mut timed = 0;
        let mut line_times = ("", Vec::new());
        for &(ref number, line) in &written {
            if !std::ptr::eq(line, line_times.0) {
                line_times = (line, times(line));
            }
            let fitting: Vec<&Source> = sources.iter().filter(|source| source.fit(number) == Fit::Sound).collect();
            let mut known = fitting.iter().filter_map(|source| source.time.as_ref()).peekable();
            match known.peek().copied() {
                _ if fitting.iter().any(|source| source.is_timeless || self.timeless.contains(&source.place)) => {}
                Some(_) if known.any(|time| is_stated(time, &line_times.1)) => timed += 1,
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
