//! What is said of a table from outside it: its kind, its columns' roles, fixed values, and what its words mean.

use backsight_record::{ImportOption, TableKind};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Role;

/// `ROLE=COLUMN` or `ROLE=VALUE`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Assignment {
    pub role: String,
    pub value: String,
}

/// `ROLE:WORD=MEANING`. The word may be a comparison, such as `<=0.2`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Meaning {
    pub role: String,
    pub word: String,
    pub meaning: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mapping {
    pub table: Option<TableKind>,
    /// An empty column name stops the role from being taken by name.
    pub map: Vec<Assignment>,
    pub set: Vec<Assignment>,
    pub means: Vec<Meaning>,
}

impl Assignment {
    pub fn new(role: Role, value: &str) -> Self {
        Self { role: role.to_string(), value: value.to_owned() }
    }

    pub fn is_of(&self, role: Role) -> bool {
        Role::flagged(&self.role).is_some_and(|(own, _)| own == role)
    }
}

impl Meaning {
    pub fn is_of(&self, role: Role) -> bool {
        Role::named_by(&self.role) == Some(role)
    }
}

impl Mapping {
    /// Whether it gives the role a column or a value, or says that it has none.
    pub fn speaks_of(&self, role: Role) -> bool {
        self.map.iter().chain(&self.set).any(|one| one.is_of(role))
    }

    pub(crate) fn gives_meaning(&self, role: Role, word: &str) -> bool {
        self.means.iter().any(|one| one.is_of(role) && one.word.trim().to_lowercase() == word.to_lowercase())
    }

    pub fn options(&self) -> Vec<ImportOption> {
        let table = self.table.map(|table| ImportOption::Table { table });
        let map = self.map.iter().map(|one| ImportOption::map(&one.role, &one.value));
        let set = self.set.iter().map(|one| ImportOption::set(&one.role, &one.value));
        let means = self.means.iter().map(|one| ImportOption::means(&one.role, &one.word, &one.meaning));
        table.into_iter().chain(map).chain(set).chain(means).collect()
    }
}
