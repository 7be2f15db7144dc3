//! The roles proposed so far, and the columns that are still free to take one.

use super::Proposed;
use super::clues::Clues;
use crate::{Layout, Mapping, Role, Table};

pub(super) struct Proposer<'a> {
    pub table: &'a Table,
    pub layout: Layout,
    pub mapping: Mapping<'a>,
    pub clues: Vec<Clues<'a>>,
    /// With the place of each one's column.
    pub roles: Vec<(Role, Option<usize>, Proposed)>,
}

impl Proposer<'_> {
    pub fn has(&self, role: Role) -> bool {
        self.layout.has(role) || self.roles.iter().any(|(own, ..)| *own == role)
    }

    fn is_open(&self, role: Role) -> bool {
        !self.has(role)
            && role.applies_to(self.layout.kind)
            && self.mapping.map.iter().all(|flag| Role::named_by(&flag.role) != Some(role))
    }

    pub fn columns(&self, role: Role) -> Vec<usize> {
        self.layout
            .columns(role)
            .iter()
            .copied()
            .chain(self.roles.iter().filter(|(own, ..)| *own == role).filter_map(|(_, place, _)| *place))
            .collect()
    }

    /// The places of the columns with no role yet that pass a test.
    pub fn free(&self, test: impl Fn(&Clues) -> bool) -> Vec<usize> {
        let is_free = |place: usize| {
            self.layout.roles_of(place).next().is_none() && self.roles.iter().all(|(_, own, _)| *own != Some(place))
        };
        self.clues.iter().filter(|column| is_free(column.place) && test(column)).map(|column| column.place).collect()
    }

    pub fn give(&mut self, role: Role, places: &[usize], why: &str) {
        for &place in places.iter().filter(|_| self.is_open(role)).collect::<Vec<_>>() {
            let proposed = Proposed {
                role: role.to_string(),
                value: self.clues[place].name.to_owned(),
                fixed: false,
                why: why.to_owned(),
                doubtful: false,
            };
            self.roles.push((role, Some(place), proposed));
        }
    }

    pub fn first(&mut self, role: Role, why: &str, test: impl Fn(&Clues) -> bool) {
        let places = self.free(test);
        self.give(role, &places[..places.len().min(1)], why);
    }

    pub fn fix(&mut self, role: Role, value: &str, why: &str, doubtful: bool) {
        if self.is_open(role) {
            self.roles.push((
                role,
                None,
                Proposed {
                    role: role.to_string(),
                    value: value.to_owned(),
                    fixed: true,
                    why: why.to_owned(),
                    doubtful,
                },
            ));
        }
    }

    pub fn any_of(&self, role: Role, test: impl Fn(&Clues) -> bool) -> bool {
        self.columns(role).into_iter().any(|place| test(&self.clues[place]))
    }

    /// Whose rows they are, and what they are about. Any kind of table may say.
    pub fn names(&mut self) {
        self.first(Role::System, "Its heading names who answered.", |column| {
            column.is_text()
                && column.distinct() <= 100
                && column.says(&["model", "forecaster", "agent", "version"])
                && !column.says(&["status", "reason", "note"])
        });
        self.first(Role::Subject, "Its heading names what the rows are about.", |column| {
            column.is_text() && column.says(&["ticker", "symbol", "asset", "instrument"])
        });
    }
}
