use backsight_record::{Audience, BLANK, Error, Result, Scope, Study, Within};
use serde::{Deserialize, Serialize};
use specta::Type;

/// Conditions on one dimension are alternatives; those on different dimensions must all hold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Filter {
    pub conditions: Vec<Condition>,
    /// The first day, as YYYY-MM-DD in the store's zone.
    pub from: Option<String>,
    /// The last day, included.
    pub to: Option<String>,
    /// Only each system's last forecast in time on each question.
    pub last_only: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Condition {
    pub dimension: String,
    pub value: String,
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
            from: study.from.clone(),
            to: study.to.clone(),
            last_only: study.last_only,
        }
    }

    pub fn with(mut self, dimension: &str, value: &str) -> Self {
        self.conditions.push(Condition::new(dimension, value));
        self
    }

    pub fn without(&self, dimension: &str) -> Self {
        let mut others = self.clone();
        others.conditions.retain(|condition| !condition.dimension.eq_ignore_ascii_case(dimension));
        others
    }

    /// "from 2025-01-01" and "to 2025-06-30", for those that it has.
    pub fn dates_in_words(&self) -> Vec<String> {
        let bounds = [("from", &self.from), ("to", &self.to)];
        bounds.into_iter().filter_map(|(word, day)| Some(format!("{word} {}", day.as_ref()?))).collect()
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
    let each = |(dimension, value): (&String, &String)| match Condition::new(dimension, value).client() {
        Some(client) => [Audience::Client(client.into()), Audience::Shared]
            .map(|own| Condition::new("audience", &own.to_string()))
            .into(),
        None => vec![Condition::new(dimension, value)],
    };
    within
        .iter()
        .flat_map(|(dimension, values)| values.iter().map(move |value| (dimension, value)))
        .flat_map(each)
        .collect()
}
