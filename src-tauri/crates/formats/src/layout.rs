//! Which column, or fixed value, gives each role in one table.

use std::collections::BTreeMap;

use backsight_record::words::clipped;
use backsight_record::{Error, Result, TableKind};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Role;
use crate::table::{Native, Table, plain_name};

/// `ROLE=COLUMN` or `ROLE=VALUE`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Assignment {
    pub role: String,
    pub value: String,
}

/// What the person importing said about their files.
#[derive(Debug, Clone, Copy, Default)]
pub struct Mapping<'a> {
    pub table: Option<TableKind>,
    /// An empty column name stops the role from being taken by name.
    pub map: &'a [Assignment],
    pub set: &'a [Assignment],
}

#[derive(Debug, Clone)]
pub(crate) enum Origin {
    Columns(Vec<usize>),
    Fixed(String),
}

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
}

fn role_of(assignment: &Assignment) -> Result<Role> {
    let unknown = |expected| {
        Error::usage(format!("There is no role \"{}\".", assignment.role)).hint(format!("A role is {expected}."))
    };
    plain_name(&assignment.role).parse().map_err(|expected: backsight_record::Expected| unknown(expected.0))
}

impl Layout {
    pub fn new(table: &Table, mapping: Mapping) -> Result<Self> {
        let kind = match table.native {
            Some(Native::Records(kind) | Native::Log(kind)) => kind,
            Some(Native::Questions) => TableKind::Outcomes,
            Some(Native::Export) | None => mapping.table.map_or_else(|| guess_kind(table, mapping), Ok)?,
        };
        let mut layout = Self { kind, origins: Origins(vec![None; Role::ALL.len()]), kept: Vec::new() };
        layout.take_flags(table, mapping)?;
        layout.take_names(table)?;
        for origin in &mut layout.origins.0 {
            origin.take_if(|origin| matches!(origin, Origin::Columns(columns) if columns.is_empty()));
        }
        layout.release_idle_roles(mapping);
        let is_kept = |&column: &usize| {
            let name = plain_name(&table.columns[column].name);
            // A log's own columns are roles or nothing, and its metadata stays whatever role it takes.
            if table.is_log() {
                return table.columns[column].kept_only;
            }
            layout
                .roles_of(column)
                .all(|role| role.is_label() && (role.name() != name || layout.columns(role).len() > 1))
        };
        layout.kept = (0..table.columns.len()).filter(is_kept).collect();
        Ok(layout)
    }

    fn take_flags(&mut self, table: &Table, mapping: Mapping) -> Result<()> {
        // One file of records holds several tables, and a flag is for those that it fits.
        let mixed = matches!(table.native, Some(Native::Questions | Native::Records(_)));
        let flags = mapping.map.iter().map(|flag| (flag, false)).chain(mapping.set.iter().map(|flag| (flag, true)));
        for (flag, fixed) in flags {
            let role = role_of(flag)?;
            let column =
                if fixed || flag.value.is_empty() { Ok(None) } else { find_column(table, &flag.value).map(Some) };
            if mixed && (!role.applies_to(self.kind) || column.is_err()) {
                continue;
            }
            if !role.applies_to(self.kind) {
                return Err(Error::usage(format!("A table of {} has no role \"{role}\".", self.kind)));
            }
            let origin = self.origins.slot(role).get_or_insert(Origin::Columns(Vec::new()));
            match (&mut *origin, column?) {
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

    fn take_names(&mut self, table: &Table) -> Result<()> {
        for &role in Role::ALL {
            if let Some(column) = role.aliases(self.kind).iter().find_map(|alias| find_column(table, alias).ok()) {
                self.origins.slot(role).get_or_insert(Origin::Columns(vec![column]));
            }
        }
        if let Some(series) = fred_series(table).filter(|_| self.kind == TableKind::Prices) {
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
                    .hint(format!("Say which one it is: --map {role}=COLUMN.")));
            }
        }
        named.into_iter().for_each(|(role, origin)| *self.origins.slot(role) = Some(origin));
        Ok(())
    }

    /// A role that means nothing without another gives its column back, if only its name took it.
    fn release_idle_roles(&mut self, mapping: Mapping) {
        use Role::*;
        let needs: [(Role, &[Role]); 3] =
            [(Value, &[Level]), (Level, &[Value, Low, High]), (Source, &[Outcome, Change, Observed])];
        for (role, others) in needs {
            let is_flagged = mapping.map.iter().chain(mapping.set).any(|flag| Role::named_by(&flag.role) == Some(role));
            if !is_flagged && self.kind != TableKind::Reported && !others.iter().any(|&other| self.has(other)) {
                *self.origins.slot(role) = None;
            }
        }
    }

    /// Fails unless the table has the roles that its kind needs.
    pub fn check(&self, table: &Table) -> Result<()> {
        use Role::*;
        let any = |roles: &[Role]| roles.iter().any(|&role| self.has(role));
        let own_records = matches!(table.native, Some(Native::Questions | Native::Records(_) | Native::Log(_)));
        let lack = match self.kind {
            TableKind::Forecasts
                if !own_records && !any(&[Probability, Direction, Score, Low, High, Value, Quantiles, Claim]) =>
            {
                Some((
                    "no column of probabilities, directions, scores or ranges",
                    "--map probability=COLUMN, direction=COLUMN, score=COLUMN, or low=COLUMN and high=COLUMN",
                ))
            }
            TableKind::Reported if !(self.has(Metric) && self.has(Value)) => {
                Some(("no column of metrics or of values", "--map metric=COLUMN --map value=COLUMN --map n=COLUMN"))
            }
            TableKind::Prices if !self.has(Subject) => Some(("no column that names the subject", "--set subject=NAME")),
            TableKind::Prices if !(self.has(At) && self.has(Price)) => {
                Some(("no column of dates or of prices", "--map at=COLUMN --map price=COLUMN"))
            }
            TableKind::Regimes if !(self.has(From) && self.has(Regime)) => {
                Some(("no column of first days or of regimes", "--map from=COLUMN --map to=COLUMN --map regime=COLUMN"))
            }
            TableKind::Forecasts
                if self.has(Score)
                    && !any(&[Probability, Direction])
                    && !(self.has(BullishAt) && self.has(BearishAt)) =>
            {
                Some((
                    "scores, but not the levels at which they call up and down",
                    "--set bullish_at=NUMBER --set bearish_at=NUMBER",
                ))
            }
            TableKind::Outcomes
                if table.native != Some(Native::Questions) && !any(&[Outcome, Change, Observed, Roster]) =>
            {
                Some(("no column of outcomes or changes", "--map outcome=COLUMN or change=COLUMN"))
            }
            TableKind::Outcomes if !any(&[Question, Subject]) => {
                Some(("no column that says which question each row is for", "--map question=COLUMN"))
            }
            TableKind::Runs if !own_records && any(&[Expected, Forbidden]) && !self.has(Plan) => {
                Some(("expected skills, but no column of plans", "--map plan=COLUMN"))
            }
            TableKind::Runs if !own_records && !any(&[Plan, Verdict, Score, Error, Abstention]) => {
                Some(("no column of plans, verdicts or scores", "--map plan=COLUMN --map expected=COLUMN"))
            }
            _ => None,
        };
        lack.map_or(Ok(()), |(lack, flags)| {
            Err(backsight_record::Error::usage(format!("{} has {lack}.", table.file))
                .hint(format!("Give the role ({flags}). {}", list_columns(table))))
        })
    }

    pub fn has(&self, role: Role) -> bool {
        self.origins.get(role).is_some()
    }

    pub(crate) fn columns(&self, role: Role) -> &[usize] {
        match self.origins.get(role) {
            Some(Origin::Columns(columns)) => columns,
            _ => &[],
        }
    }

    pub fn roles_of(&self, column: usize) -> impl Iterator<Item = Role> {
        Role::ALL.iter().copied().filter(move |&role| self.columns(role).contains(&column))
    }
}

/// Its heading in FRED's older downloads, which do not name the series.
const FRED_UNNAMED: &str = "VALUE";

/// FRED writes a date, and a column that is named for its series.
fn fred_series(table: &Table) -> Option<&str> {
    let [date, series] = table.columns.as_slice() else { return None };
    let is_code =
        series.name.bytes().all(|letter| letter.is_ascii_uppercase() || letter.is_ascii_digit() || letter == b'_');
    let is_price = Role::Price.aliases(TableKind::Prices).contains(&plain_name(&series.name).as_str());
    let is_dated = plain_name(&date.name) == "observation_date" || (&*date.name == "DATE" && is_code);
    (is_dated && !is_price && (Role::named_by(&series.name).is_none() || &*series.name == FRED_UNNAMED))
        .then_some(&series.name)
}

fn roles_by_name(table: &Table) -> impl Iterator<Item = (usize, Role)> {
    let named = table.columns.iter().enumerate().filter(|(_, column)| !column.kept_only);
    named.filter_map(|(place, column)| {
        let role: Role = plain_name(&column.name).parse().ok()?;
        (role.taken_by_name() || table.is_native()).then_some((place, role))
    })
}

fn guess_kind(table: &Table, mapping: Mapping) -> Result<TableKind> {
    use Role::*;
    let flagged: Vec<Role> = mapping.map.iter().chain(mapping.set).map(role_of).collect::<Result<_>>()?;
    let named: Vec<Role> = roles_by_name(table).map(|(_, role)| role).collect();
    let has = |kind: TableKind, role: Role| {
        flagged.contains(&role) || role.aliases(kind).iter().any(|alias| find_column(table, alias).is_ok())
    };
    let shown = |roles: &[Role]| roles.iter().any(|role| flagged.contains(role) || named.contains(role));
    let has_bars = find_column(table, "open").is_ok()
        && [High, Low].iter().all(|role| named.contains(role) && !flagged.contains(role))
        && !shown(&[Question, Level, Observed]);
    // A price file has highs and lows too, so prices are looked for before ranges.
    let signs = [
        (shown(&[Probability, Direction, BullishAt]), TableKind::Forecasts),
        (shown(&[Plan, Expected, Case]), TableKind::Runs),
        (shown(&[Score, Confidence]), TableKind::Forecasts),
        (
            (has(TableKind::Prices, Price) && has(TableKind::Prices, At)) || fred_series(table).is_some() || has_bars,
            TableKind::Prices,
        ),
        (shown(&[Regime]) && has(TableKind::Regimes, From), TableKind::Regimes),
        (
            has(TableKind::Reported, Metric)
                && shown(&[Value])
                && !shown(&[Level, Question, Outcome, Observed, Change]),
            TableKind::Reported,
        ),
        (shown(&[Low, High, Quantiles, Claim]) || (shown(&[Level]) && shown(&[Value])), TableKind::Forecasts),
        (shown(&[Outcome, Change, Observed, Roster]), TableKind::Outcomes),
    ];
    let fits = |kind: TableKind| flagged.iter().all(|role| role.applies_to(kind));
    let kind = signs.iter().find(|(shown, kind)| *shown && fits(*kind)).map(|(_, kind)| *kind);
    Ok(kind.unwrap_or(if fits(TableKind::Forecasts) { TableKind::Forecasts } else { TableKind::Runs }))
}

fn find_column(table: &Table, name: &str) -> Result<usize> {
    let exact = table.columns.iter().position(|column| *column.name == *name);
    exact
        .or_else(|| table.columns.iter().position(|column| plain_name(&column.name) == plain_name(name)))
        .ok_or_else(|| Error::usage(format!("{} has no column \"{name}\".", table.file)).hint(list_columns(table)))
}

fn list_columns(table: &Table) -> String {
    let names: Vec<&str> = table.columns.iter().map(|column| &*column.name).collect();
    format!("Its columns are {}.", clipped(&names.join(", "), 600))
}
