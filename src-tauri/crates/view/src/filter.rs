use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use backsight_record::{Audience, BLANK, Error, Result, Scope, Study, Within, named_enum};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::days::{DateKind, day_in_words, day_named};

/// Conditions on one dimension are alternatives; those on different dimensions must all hold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Filter {
    pub conditions: Vec<Condition>,
    /// All of these must hold too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[specta(optional)]
    pub inequalities: Vec<Inequality>,
    /// The first day in the store's zone, as YYYY-MM-DD or as a count back from today, such as `7d`.
    pub from: Option<String>,
    /// The last day, included.
    pub to: Option<String>,
    /// By default, the day that a forecast is due.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[specta(optional)]
    pub date: Option<DateKind>,
    /// Only each system's last forecast in time on each question.
    pub last_only: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Condition {
    pub dimension: String,
    pub value: String,
}

named_enum! {
    /// The longer signs come first, since the shorter start them.
    Sign {
        AtLeast = ">=",
        AtMost = "<=",
        Not = "!=",
        Over = ">",
        Under = "<",
    }
}

/// By size if the value is a number, and otherwise in the order of text. A blank passes only `!=`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Inequality {
    pub dimension: String,
    pub sign: Sign,
    pub value: String,
}

impl Sign {
    /// `order` is of the cell against the value, and nothing where they cannot be compared.
    pub fn holds(self, order: Option<Ordering>) -> bool {
        match self {
            Self::AtLeast => order.is_some_and(Ordering::is_ge),
            Self::AtMost => order.is_some_and(Ordering::is_le),
            Self::Not => order.is_none_or(Ordering::is_ne),
            Self::Over => order.is_some_and(Ordering::is_gt),
            Self::Under => order.is_some_and(Ordering::is_lt),
        }
    }
}

impl Inequality {
    /// "over 25"
    pub fn in_words(&self) -> String {
        let words = match self.sign {
            Sign::AtLeast => "at least",
            Sign::AtMost => "at most",
            Sign::Not => "not",
            Sign::Over => "over",
            Sign::Under => "under",
        };
        format!("{words} {}", self.value)
    }
}

impl Condition {
    pub fn new(dimension: &str, value: &str) -> Self {
        Self { dimension: dimension.to_owned(), value: value.to_owned() }
    }

    /// The client that this narrows the scope to, if it names one.
    pub fn client(&self) -> Option<&str> {
        (self.dimension.eq_ignore_ascii_case("client") && !self.value.is_empty() && self.value != BLANK)
            .then_some(&self.value)
    }
}

impl Filter {
    /// The rows that a study is about.
    pub fn of_study(study: &Study) -> Self {
        Self {
            conditions: conditions_of(&study.within),
            inequalities: Vec::new(),
            from: study.from.clone(),
            to: study.to.clone(),
            date: None,
            last_only: study.last_only,
        }
    }

    pub fn with(mut self, dimension: &str, value: &str) -> Self {
        self.conditions.push(Condition::new(dimension, value));
        self
    }

    pub fn values_of(&self, dimension: &str) -> impl Iterator<Item = &str> {
        let own = self.conditions.iter().filter(move |condition| condition.dimension.eq_ignore_ascii_case(dimension));
        own.map(|condition| condition.value.as_str())
    }

    /// "regime is calm or volatile", "from 2025-01-01" and so on.
    pub fn in_words(&self) -> Vec<String> {
        let mut values: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for condition in &self.conditions {
            values.entry(&condition.dimension).or_default().push(&condition.value);
        }
        let mut parts: Vec<String> =
            values.iter().map(|(dimension, values)| format!("{dimension} is {}", values.join(" or "))).collect();
        parts.extend(self.inequalities.iter().map(|one| format!("{} is {}", one.dimension, one.in_words())));
        parts.extend(self.dates_in_words());
        if self.last_only {
            parts.push("each question's last forecast".to_owned());
        }
        parts
    }

    pub fn without(&self, dimension: &str) -> Self {
        let mut others = self.clone();
        others.inequalities.retain(|one| !one.dimension.eq_ignore_ascii_case(dimension));
        others.conditions.retain(|condition| !condition.dimension.eq_ignore_ascii_case(dimension));
        others
    }

    /// "from 2025-01-01" and "to 2025-06-30", for those that it has.
    pub fn dates_in_words(&self) -> Vec<String> {
        let bounds = [("from", &self.from), ("to", &self.to)];
        let kind = if self.is_by_day_made() { "made " } else { "" };
        bounds
            .into_iter()
            .filter_map(|(word, day)| Some(format!("{kind}{word} {}", day_in_words(day.as_ref()?))))
            .collect()
    }

    pub fn is_by_day_made(&self) -> bool {
        self.date == Some(DateKind::Made)
    }

    /// Nothing where it has neither end.
    pub fn days(&self, today: NaiveDate) -> Result<Option<RangeInclusive<NaiveDate>>> {
        let first = self.from.as_deref().map(|text| day_named(text, today)).transpose()?;
        let last = self.to.as_deref().map(|text| day_named(text, today)).transpose()?;
        match (first, last) {
            (None, None) => Ok(None),
            (Some(first), Some(last)) if first > last => {
                Err(Error::usage(format!("The first day, {first}, is after the last, {last}.")))
            }
            _ => Ok(Some(first.unwrap_or(NaiveDate::MIN)..=last.unwrap_or(NaiveDate::MAX))),
        }
    }

    /// Whether it does no more than choose a client.
    pub fn is_scope_alone(&self) -> bool {
        self.conditions.iter().all(|condition| condition.client().is_some())
            && *self == Self { conditions: self.conditions.clone(), ..Self::default() }
    }

    /// Every column that it tests.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let compared = self.inequalities.iter().map(|one| &one.dimension);
        self.conditions.iter().map(|condition| &condition.dimension).chain(compared)
    }

    /// Naming a client changes what is read, not only what is shown.
    pub fn scope(&self) -> Result<Scope> {
        let mut clients = self.conditions.iter().filter_map(Condition::client);
        let Some(client) = clients.next() else { return Ok(Scope::Everything) };
        if clients.any(|other| other != client) {
            return Err(Error::usage("A filter can name only one client.")
                .hint("To see clients side by side, split by client."));
        }
        Ok(Scope::Client(client.to_owned()))
    }
}

/// Plans are the house's and read the whole record, so a client is asked for by its audiences and not by a scope.
pub fn conditions_of(within: &Within) -> Vec<Condition> {
    let mut conditions = Vec::new();
    for (dimension, values) in within {
        for value in values {
            let condition = Condition::new(dimension, value);
            if let Some(client) = condition.client() {
                for audience in [Audience::Client(client.into()), Audience::Shared] {
                    conditions.push(Condition::new("audience", &audience.to_string()));
                }
            } else {
                conditions.push(condition);
            }
        }
    }
    conditions
}
