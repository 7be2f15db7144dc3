//! Which column, or fixed value, gives each role in one table.

use std::collections::BTreeMap;

use backsight_record::{Error, ImportOption, Name, Remedy, Result, TableKind};

use crate::by_headings::{FRED_UNNAMED, fred_series, guess_kind, roles_by_name};
use crate::cells::{is_absent, lone_number};
use crate::meanings::Meanings;
use crate::named::{find_column, role_of};
use crate::outcome_labels::labels_in;
use crate::table::{Native, Table, plain_name};
use crate::{Assignment, Mapping, Role};

#[derive(Debug, Clone)]
pub(crate) enum Origin {
    Columns(Vec<usize>),
    Fixed(String),
}

/// In a table of forecasts, each column of one of these is a system where there are several.
pub(crate) const ANSWERS: [Role; 5] = [Role::Probability, Role::Direction, Role::Score, Role::Value, Role::Estimate];

/// These have a column for each of several outcomes.
const BY_OUTCOME: [Role; 4] = [Role::Chance, Role::Odds, Role::Reference, Role::OutcomeFlag];

/// By role. Every cell that is read looks here, so it is a plain list.
#[derive(Debug)]
pub(crate) struct Origins(Vec<Option<Origin>>);

impl Origins {
    #[inline]
    pub fn get(&self, role: Role) -> Option<&Origin> {
        self.0[role as usize].as_ref()
    }

    fn slot(&mut self, role: Role) -> &mut Option<Origin> {
        &mut self.0[role as usize]
    }
}

#[derive(Debug)]
pub struct Layout {
    pub kind: TableKind,
    pub(crate) origins: Origins,
    /// The columns that become dimensions.
    pub(crate) kept: Vec<usize>,
    pub(crate) meanings: Meanings,
    /// The outcome that each such column is for.
    labels: BTreeMap<usize, Name>,
    /// Its column of outcomes says which of several happened, and not yes or no.
    pub(crate) names_outcomes: bool,
    /// A meaning that is none for yes or no. It may still be a label, once the chances have their roles.
    pub(crate) bad_meaning: Option<Error>,
    /// The parts of the mapping that do nothing in this table.
    pub unused: Vec<ImportOption>,
}

impl Layout {
    pub fn new(table: &Table, mapping: &Mapping) -> Result<Self> {
        let kind = match table.native {
            Some(Native::Records(kind) | Native::Log(kind)) => kind,
            Some(Native::Questions) => TableKind::Outcomes,
            Some(Native::Export) | None => mapping.table.map_or_else(|| guess_kind(table, mapping), Ok)?,
        };
        let mut layout = Self {
            kind,
            origins: Origins(vec![None; Role::ALL.len()]),
            kept: Vec::new(),
            meanings: Meanings::default(),
            labels: BTreeMap::new(),
            names_outcomes: false,
            bad_meaning: None,
            unused: Vec::new(),
        };
        layout.take_flags(table, mapping)?;
        layout.take_names(table)?;
        for origin in &mut layout.origins.0 {
            origin.take_if(|origin| matches!(origin, Origin::Columns(columns) if columns.is_empty()));
        }
        layout.take_reference(table, mapping);
        layout.label_outcomes(table)?;
        layout.release_idle_roles(mapping);
        layout.note_idle_values(table, mapping);
        layout.take_meanings(mapping)?;
        layout.check_pairs()?;
        layout.kept = (0..table.columns.len()).filter(|&column| layout.is_dimension(table, column)).collect();
        Ok(layout)
    }

    fn is_dimension(&self, table: &Table, column: usize) -> bool {
        if table.columns[column].never_kept {
            return false;
        }
        // A log's own columns are roles or nothing, and its metadata stays whatever role it takes.
        if table.is_log() {
            return true;
        }
        let name = plain_name(&table.columns[column].name);
        self.roles_of(column).all(|role| role.is_label() && (role.name() != name || self.columns(role).len() > 1))
    }

    fn take_flags(&mut self, table: &Table, mapping: &Mapping) -> Result<()> {
        // One file of records holds several tables, and a flag is for those that it fits.
        let mixed = matches!(table.native, Some(Native::Questions | Native::Records(_)));
        let flags = mapping.map.iter().map(|flag| (flag, false)).chain(mapping.set.iter().map(|flag| (flag, true)));
        for (flag, fixed) in flags {
            let role = role_of(&flag.role)?;
            let column =
                if fixed || flag.value.is_empty() { Ok(None) } else { find_column(table, &flag.value).map(Some) };
            if mixed && (!role.applies_to(self.kind) || column.is_err()) {
                self.unused.push(if fixed {
                    ImportOption::set(&flag.role, &flag.value)
                } else {
                    ImportOption::map(&flag.role, &flag.value)
                });
                continue;
            }
            if !role.applies_to(self.kind) {
                return Err(Error::usage(format!("A table of {} has no role \"{role}\".", self.kind)));
            }
            let is_a_choice = matches!(role, Role::Stamp | Role::DateCells | Role::EqualRows);
            if is_a_choice
                && !flag.value.is_empty()
                && !(fixed && role.choices().contains(&flag.value.trim().to_lowercase().as_str()))
            {
                return Err(Error::usage(format!("The role {role} is set to one of {}.", role.choices().join(", "))));
            }
            let column = column?;
            if let (Some(column), Some((_, Some(label)))) = (column, Role::flagged(&flag.role)) {
                self.labels.insert(column, label.into());
            }
            let origin = self.origins.slot(role).get_or_insert(Origin::Columns(Vec::new()));
            match (&mut *origin, column) {
                (Origin::Columns(columns), None) if fixed && columns.is_empty() => {
                    *origin = Origin::Fixed(flag.value.trim().to_owned())
                }
                (Origin::Columns(_), None) if !fixed => {}
                (Origin::Columns(columns), Some(column)) if columns.contains(&column) => {}
                (Origin::Columns(columns), Some(column)) if columns.is_empty() || role.takes_several(self.kind) => {
                    columns.push(column)
                }
                _ => return Err(Error::usage(format!("The role \"{role}\" is given more than once."))),
            }
        }
        Ok(())
    }

    fn take_meanings(&mut self, mapping: &Mapping) -> Result<()> {
        for given in &mapping.means {
            match role_of(&given.role)? {
                // What a check's scores mean is recorded for its dataset, and changes no cell.
                Role::Check => {}
                Role::Outcome if self.names_outcomes => self.meanings.add_any(Role::Outcome, given),
                Role::Outcome if self.has(Role::Outcome) => {
                    if let Err(error) = self.meanings.add(Role::Outcome, given) {
                        self.bad_meaning = Some(error);
                    }
                }
                role if self.has(role) => self.meanings.add(role, given)?,
                _ => self.unused.push(ImportOption::means(&given.role, &given.word, &given.meaning)),
            }
        }
        Ok(())
    }

    /// A column headed `reference` may as well hold ids or citations, so it takes the role only if its values fit.
    fn take_reference(&mut self, table: &Table, mapping: &Mapping) {
        if table.is_native() || mapping.speaks_of(Role::Reference) {
            return;
        }
        let Some(column) = table.place_of(&["reference"]) else { return };
        let is_of_chances = self.has(Role::Probability) || self.has(Role::Direction);
        let fits = |cell: &str| lone_number(cell).is_some_and(|value| !is_of_chances || (0.0..=1.0).contains(&value));
        let cells: Vec<&str> = table.values(column).filter(|cell| !is_absent(cell)).take(200).collect();
        if self.is_free(column)
            && !self.has(Role::ChanceOf)
            && (is_of_chances || self.has(Role::Estimate))
            && cells.iter().filter(|cell| fits(cell)).count() * 5 > cells.len() * 4
        {
            *self.origins.slot(Role::Reference) = Some(Origin::Columns(vec![column]));
        }
    }

    fn label_outcomes(&mut self, table: &Table) -> Result<()> {
        use Role::{Chance, ChanceOf, Chances, Direction, Odds, OutcomeLabel, Probability, Reference};
        let is_of_several = self.has_any(&[Chance, Odds, ChanceOf, Chances]);
        let has_yes_or_no = self.has(Direction) || (self.has(Probability) && !self.has(ChanceOf));
        self.names_outcomes =
            is_of_several && !has_yes_or_no && !self.has(OutcomeLabel) && table.native != Some(Native::Export);
        if self.columns(Reference).len() > 1 && !self.has(Chance) {
            return Err(Error::usage("The role \"reference\" is given more than once."));
        }
        for role in BY_OUTCOME {
            let columns = self.columns(role).to_vec();
            let headings: Vec<&str> = columns.iter().map(|&column| &*table.columns[column].name).collect();
            for (&column, label) in columns.iter().zip(labels_in(&headings)) {
                self.labels.entry(column).or_insert(label);
            }
            let labels = self.labels(role);
            if let Some((_, twice)) = labels.iter().enumerate().find(|(place, label)| labels[..*place].contains(label))
            {
                return Err(Error::usage(format!("Two columns with the role {role} are for the outcome \"{twice}\".")));
            }
        }
        Ok(())
    }

    /// The outcome that each of a role's columns is for.
    pub(crate) fn labels(&self, role: Role) -> Vec<&str> {
        self.columns(role).iter().filter_map(|column| Some(&**self.labels.get(column)?)).collect()
    }

    pub(crate) fn label_of(&self, column: usize) -> Name {
        self.labels.get(&column).cloned().unwrap_or_default()
    }

    fn check_pairs(&self) -> Result<()> {
        let several: Vec<Role> = ANSWERS.into_iter().filter(|&role| self.columns(role).len() > 1).collect();
        if self.pairs() > 1
            && (several.is_empty() || several.iter().any(|&role| self.columns(role).len() != self.pairs()))
        {
            return Err(Error::usage("Several outcomes need as many columns of forecasts, given in the same order."));
        }
        Ok(())
    }

    /// How many questions each row holds: one for each of its outcomes.
    pub(crate) fn pairs(&self) -> usize {
        self.columns(Role::Outcome).len().max(1)
    }

    pub(crate) fn time_columns(&self) -> Vec<usize> {
        self.columns_where(Role::is_time).collect()
    }

    fn take_names(&mut self, table: &Table) -> Result<()> {
        for &role in Role::ALL {
            if let Some(column) = role.aliases(self.kind).iter().find_map(|alias| find_column(table, alias).ok()) {
                self.origins.slot(role).get_or_insert(Origin::Columns(vec![column]));
            }
        }
        if self.kind == TableKind::Prices
            && let Some(series) = fred_series(table)
        {
            self.origins.slot(Role::Price).get_or_insert(Origin::Columns(vec![1]));
            if series != FRED_UNNAMED {
                self.origins.slot(Role::Subject).get_or_insert(Origin::Fixed(series.to_owned()));
            }
        }
        let mut named = BTreeMap::new();
        for (place, role) in roles_by_name(table).filter(|(_, role)| role.applies_to(self.kind)) {
            let spoken_for =
                self.roles_of(place).any(|other| role == Role::Source || (other.is_value() && role.is_value()));
            if !self.has(role) && !spoken_for && named.insert(role, Origin::Columns(vec![place])).is_some() {
                return Err(Error::usage(format!("Two columns of {} are named like the role \"{role}\".", table.file))
                    .hint("Say which one it is.")
                    .remedy(Remedy::MapRole { role: role.to_string() }));
            }
        }
        for (role, origin) in named {
            *self.origins.slot(role) = Some(origin);
        }
        Ok(())
    }

    /// A role that means nothing without another gives its column back, if only its name took it.
    fn release_idle_roles(&mut self, mapping: &Mapping) {
        for &role in Role::ALL.iter().filter(|role| !role.needs().is_empty() && role.applies_to(TableKind::Forecasts)) {
            if self.kind == TableKind::Reported || !self.has(role) || self.has_any(role.needs()) {
                continue;
            }
            let fixed = mapping
                .set
                .iter()
                .filter(|flag| flag.is_of(role))
                .map(|flag| ImportOption::set(&flag.role, &flag.value));
            self.unused.extend(fixed);
            if !mapping.speaks_of(role) && matches!(role, Role::Value | Role::Level | Role::Source) {
                *self.origins.slot(role) = None;
            }
        }
    }

    /// Values that no cell of this table could be changed by.
    fn note_idle_values(&mut self, table: &Table, mapping: &Mapping) {
        use Role::*;
        let has_amounts = self.has_any(&[Change, Observed, Low, High, Value, Quantiles, Estimate]);
        let has_bare_scores = || {
            let mut logged = table.rows.iter().flat_map(|row| &row.attached).flat_map(|attached| &attached.verdicts);
            self.has(Score) || logged.any(|verdict| verdict.score.is_some() && verdict.verdict.is_none())
        };
        let is_idle = |flag: &&Assignment| {
            let value = flag.value.trim().to_lowercase();
            (flag.is_of(DateCells) && !table.is_sheet)
                || (flag.is_of(PassAt) && !has_bare_scores())
                || (flag.is_of(Unit) && !has_amounts && ["bps", "price"].contains(&value.as_str()))
        };
        let idle: Vec<ImportOption> =
            mapping.set.iter().filter(is_idle).map(|flag| ImportOption::set(&flag.role, &flag.value)).collect();
        self.unused.extend(idle);
    }

    /// The value that every row has for a role.
    pub fn fixed(&self, role: Role) -> Option<&str> {
        match self.origins.get(role) {
            Some(Origin::Fixed(value)) => Some(value),
            _ => None,
        }
    }

    pub fn has(&self, role: Role) -> bool {
        self.origins.get(role).is_some()
    }

    pub(crate) fn has_any(&self, roles: &[Role]) -> bool {
        roles.iter().any(|&role| self.has(role))
    }

    pub(crate) fn is_of_questions(&self) -> bool {
        matches!(self.kind, TableKind::Forecasts | TableKind::Outcomes)
    }

    pub fn columns(&self, role: Role) -> &[usize] {
        match self.origins.get(role) {
            Some(Origin::Columns(columns)) => columns,
            _ => &[],
        }
    }

    /// The columns of each role in turn.
    pub(crate) fn columns_of(&self, roles: &[Role]) -> Vec<usize> {
        roles.iter().flat_map(|&role| self.columns(role)).copied().collect()
    }

    pub(crate) fn columns_where(&self, wanted: fn(Role) -> bool) -> impl Iterator<Item = usize> {
        Role::ALL.iter().filter(move |&&role| wanted(role)).flat_map(move |&role| self.columns(role)).copied()
    }

    /// Whether a column has no role.
    pub(crate) fn is_free(&self, column: usize) -> bool {
        self.roles_of(column).next().is_none()
    }

    pub fn roles_of(&self, column: usize) -> impl Iterator<Item = Role> {
        Role::ALL.iter().copied().filter(move |&role| self.columns(role).contains(&column))
    }
}
