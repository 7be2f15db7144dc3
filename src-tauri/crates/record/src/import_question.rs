//! What a file leaves open. Nothing is stored until each question has its answer, which is some of an import's options.

use serde::Serialize;
use specta::Type;

use crate::TableKind;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ImportQuestion {
    pub file: String,
    pub doubt: Doubt,
    /// Each is a whole answer, and the likeliest is first. A number, a zone or a name in one is only an example.
    pub choices: Vec<Vec<ImportOption>>,
    /// Its rows are bad rows until it is answered, so skipping those answers it too.
    pub skippable: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ImportOption {
    /// Supply the roles that are not given.
    Auto,
    Table {
        table: TableKind,
    },
    /// With an empty column, no column has the role.
    Map {
        role: String,
        column: String,
    },
    Set {
        role: String,
        value: String,
    },
    Means {
        role: String,
        word: String,
        meaning: String,
    },
    Sheet {
        name: String,
    },
    List {
        name: String,
    },
}

/// Why the reading is not sure. Columns are named by their headings.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Doubt {
    /// Several sheets hold a table.
    Sheet,
    /// A JSON document holds several lists of rows.
    List,
    /// It has the columns of more than one kind of table.
    TableKind,
    /// Several columns fit a role that takes one.
    Rivals {
        role: String,
    },
    /// Its values fit the role, but its heading does not say so.
    Unlabelled {
        role: String,
        column: String,
    },
    /// It may say whether a question is resolved, or how.
    WhetherOrWhat {
        column: String,
    },
    /// There are several chances, and nothing says which outcome belongs to which.
    Unpaired,
    /// What happened is an amount, and the forecasts are chances of yes.
    Amount {
        column: String,
    },
    /// Bare numbers may be fractions or percents. `role` is `unit` or `probability_unit`.
    Unit {
        role: String,
        column: String,
        example: String,
    },
    /// A score calls up or down only beyond some level.
    Levels {
        column: String,
    },
    /// A word with no meaning, or with several.
    Word {
        role: String,
        column: String,
        word: String,
        rows: u32,
    },
    /// No date shows whether the day or the month comes first.
    DateOrder {
        example: String,
    },
    /// The last file with these columns had the other order.
    DateOrderChanged {
        example: String,
        was_day_first: bool,
    },
    /// Date cells share a column with dates that the spreadsheet left as text, so it may have swapped day and month.
    SwappedDates {
        column: String,
        cell: String,
        text: String,
    },
    /// Times with no offset decide whether forecasts were late.
    Zone {
        rows: u32,
    },
    /// A price at midnight may be that day's close, or the day before's.
    MidnightPrices {
        example: String,
    },
    /// No forecast is ever wrong.
    Perfect {
        forecast: String,
        outcome: String,
        rows: u32,
    },
    WorseThanChance {
        forecast: String,
        outcome: String,
        rows: u32,
    },
    /// The outcome never varies, and another column of yes and no does.
    ConstantOutcome {
        outcome: String,
    },
    MostlyLate {
        made_at: String,
        deadline: String,
        late: u32,
        rows: u32,
    },
    /// Many rows are about one thing with one outcome, and would count as separate evidence.
    Repeated {
        column: String,
        groups: u32,
        rows: u32,
    },
    /// These look like forecasts too.
    UnusedForecasts {
        columns: Vec<String>,
    },
    /// It looks like a market's or a consensus's forecast of the same thing.
    Reference {
        column: String,
    },
    /// Its name, or how low its scores are, suggests that it counts something bad.
    CheckDirection {
        check: String,
    },
    /// It would join unnamed rows that came from these other columns, and shares no question with them.
    Pooling {
        earlier: Vec<String>,
    },
    /// With nothing to name them, these rows equal stored ones, which they may or may not be.
    EqualRows {
        rows: u32,
    },
}

impl ImportOption {
    pub fn map(role: impl ToString, column: &str) -> Self {
        Self::Map { role: role.to_string(), column: column.to_owned() }
    }

    pub fn set(role: impl ToString, value: &str) -> Self {
        Self::Set { role: role.to_string(), value: value.to_owned() }
    }

    pub fn means(role: impl ToString, word: &str, meaning: &str) -> Self {
        Self::Means { role: role.to_string(), word: word.to_owned(), meaning: meaning.to_owned() }
    }
}

impl ImportQuestion {
    pub fn new(file: &str, doubt: Doubt, choices: Vec<Vec<ImportOption>>) -> Self {
        Self { file: file.to_owned(), doubt, choices, skippable: false }
    }

    /// Where each choice is one option.
    pub fn one_of(file: &str, doubt: Doubt, options: impl IntoIterator<Item = ImportOption>) -> Self {
        Self::new(file, doubt, options.into_iter().map(|option| vec![option]).collect())
    }
}
