//! One row, read by role. A bad cell reads as blank and leaves a problem behind, so that every fault is found.

use backsight_record::{
    Audience, Dims, Error, EvidenceClass, Exchange, Expected, Finite, Labels, Moment, Name, Probability, Problem,
    Skipped, Zone, plain_cell, zone_named,
};
use chrono::{DateTime, FixedOffset, NaiveDate, NaiveTime};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::Place;
use super::declared::names_nobody;
use super::formats::ColumnFormats;
use super::stamps::with_day_and_month_swapped;
use crate::cells::{DateOrder, Decimals, Unit, Written, is_absent, number, offset_time, probability, written_time};
use crate::layout::Origin;
use crate::table::{Attached, Row};
use crate::{Layout, Role, Table};

pub(super) struct Cursor<'a> {
    pub table: &'a Table,
    pub layout: &'a Layout,
    pub formats: &'a ColumnFormats,
    pub row: &'a Row,
    /// Which of the row's questions is read, where it has several outcomes.
    pub pair: usize,
    pub file: &'a Name,
    pub problems: Vec<Problem>,
    /// A bad value that a flag gave. It is no fault of the row's.
    pub bad_flag: Option<Error>,
    /// The roles whose times had no offset, and nothing to give them one.
    pub zoneless: Vec<Role>,
    /// It names a conviction level that the store does not have.
    pub lacks_level: bool,
}

/// A role, and which of its columns where it has several.
#[derive(Clone, Copy)]
pub(super) struct Field(pub Role, pub usize);

impl From<Role> for Field {
    fn from(role: Role) -> Self {
        Self(role, 0)
    }
}

impl<'a> Cursor<'a> {
    pub fn new(table: &'a Table, layout: &'a Layout, formats: &'a ColumnFormats, row: &'a Row) -> Self {
        Self {
            table,
            layout,
            formats,
            row,
            pair: 0,
            file: &table.file,
            problems: Vec::new(),
            bad_flag: None,
            zoneless: Vec::new(),
            lacks_level: false,
        }
    }

    pub fn place(&self) -> Place {
        Place { file: self.file.clone(), line: self.row.line }
    }

    pub fn attached(&self) -> Option<&'a Attached> {
        self.row.attached.as_deref()
    }

    /// The cell under a heading, whatever role it has.
    pub fn cell_under(&self, heading: &str) -> &'a str {
        self.row.cell_if(self.table.place_of_heading(heading))
    }

    /// Whether the column under a heading has no role.
    pub fn is_plain_column(&self, heading: &str) -> bool {
        self.table.place_of_heading(heading).is_some_and(|column| self.layout.is_free(column))
    }

    fn column(&self, Field(role, nth): Field) -> Option<usize> {
        self.layout.columns(role).get(nth).copied()
    }

    #[inline]
    pub fn text(&self, field: impl Into<Field>) -> &'a str {
        let field = field.into();
        let cell = match self.layout.origins.get(field.0) {
            None => return "",
            Some(Origin::Fixed(value)) => value,
            Some(Origin::Columns(columns)) => columns.get(field.1).map_or("", |&column| self.row.cell(column)),
        };
        self.layout.meanings.of(field.0, cell, self.formats.decimals)
    }

    pub fn refuse(&mut self, field: impl Into<Field>, expected: Expected) {
        let field = field.into();
        let value = self.text(field).to_owned();
        if matches!(self.layout.origins.get(field.0), Some(Origin::Fixed(_))) {
            self.bad_flag = Some(Error::usage(format!("The role {} is set to \"{value}\": {expected}.", field.0)));
            return;
        }
        let column = self.column(field).map_or(field.0.name(), |column| &self.table.columns[column].name).to_owned();
        let problem = Problem {
            file: self.table.file.to_string(),
            line: self.row.line,
            column,
            value,
            expected: expected.0.into_owned(),
        };
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    #[inline]
    pub fn parsed<T>(&mut self, field: impl Into<Field>, parse: impl FnOnce(&str) -> Result<T, Expected>) -> Option<T> {
        let field = field.into();
        let cell = self.text(field);
        if cell.is_empty() || is_absent(cell) {
            return None;
        }
        parse(cell).map_err(|expected| self.refuse(field, expected)).ok()
    }

    /// A name. Several columns are joined with `|`, escaped so that different cells never give one name.
    #[inline]
    pub fn label(&self, role: Role) -> Option<Name> {
        self.layout.origins.get(role).and_then(|_| self.given_label(role))
    }

    fn given_label(&self, role: Role) -> Option<Name> {
        let columns = self.layout.columns(role);
        // A data frame writes a column of whole numbers as 1.0 once it has a blank in it.
        let is_key = matches!(role, Role::Question | Role::Case | Role::Trial | Role::Cluster);
        let plain = |text: &'a str| {
            text.strip_suffix(".0").filter(|whole| is_key && whole.parse::<u64>().is_ok()).unwrap_or(text)
        };
        if columns.len() < 2 {
            let text = plain(self.text(role));
            if text.is_empty() {
                return None;
            }
            return Some(if role.is_label() { composed(text) } else { text.into() });
        }
        let parts: Vec<String> = columns.iter().map(|&column| key_part(plain(self.row.cell(column)))).collect();
        parts.iter().any(|part| !part.is_empty()).then(|| composed(&parts.join("|")))
    }

    fn decimals(&self, field: Field) -> Decimals {
        if self.column(field).is_some() { self.formats.decimals } else { Decimals::Point }
    }

    pub fn number(&mut self, field: impl Into<Field>, unit: Unit) -> Option<Finite> {
        let field = field.into();
        let decimals = self.decimals(field);
        self.parsed(field, |cell| number(cell, decimals, unit))
    }

    /// The cell as a number if it is one, for roles that also take words.
    pub fn maybe_number(&self, field: Field) -> Option<f64> {
        let cell = self.text(field);
        if cell.is_empty() {
            return None;
        }
        number(cell, self.decimals(field), Unit::Fraction).ok().map(Finite::get)
    }

    pub fn unit(&mut self) -> Unit {
        self.parsed(Role::Unit, str::parse).unwrap_or(Unit::Fraction)
    }

    pub fn probability(&mut self, field: impl Into<Field>) -> Option<Probability> {
        let field = field.into();
        let shared = if self.formats.fractions { Unit::Fraction } else { self.unit() };
        let unit = self.parsed(Role::ProbabilityUnit, str::parse).unwrap_or(shared);
        let decimals = self.decimals(field);
        self.parsed(field, |cell| probability(cell, decimals, unit))
    }

    /// A number, or the name of a conviction level, which either role's column may hold.
    pub fn confidence(&mut self) -> (Option<Probability>, Option<Name>) {
        let settings = &self.formats.settings;
        let is_word = |cell: &str| !is_absent(cell) && !cell.contains(|c: char| c.is_ascii_digit());
        let named = if is_word(self.text(Role::Confidence)) { Role::Confidence } else { Role::Conviction };
        let number = if named == Role::Conviction { self.probability(Role::Confidence) } else { None };
        let name = self.text(named);
        if is_absent(name) {
            return (number, None);
        }
        match settings.confidence_of(name) {
            Some(meaning) if number.is_none_or(|number| number == meaning) => {
                return (None, Some(name.to_lowercase().into()));
            }
            // An export carries the number, and may go to a store that lacks the table.
            None if number.is_some() => {}
            Some(meaning) => {
                self.refuse(Role::Confidence, Expected::new(format!("{meaning}, which the level {name} means")))
            }
            None => {
                self.lacks_level = true;
                let known: Vec<&str> = settings.levels.keys().map(|name| &**name).collect();
                let known = if known.is_empty() { "none has been set yet".to_owned() } else { known.join(", ") };
                self.refuse(
                    named,
                    Expected::new(format!("a probability, or one of the store's conviction levels ({known})")),
                );
            }
        }
        (number, None)
    }

    fn date_order(&mut self) -> Option<DateOrder> {
        self.parsed(Role::DateOrder, str::parse).or(self.formats.date_order)
    }

    /// A time that was written with an offset, on its own clock.
    pub fn own_clock(&mut self, role: Role) -> Option<DateTime<FixedOffset>> {
        let order = self.date_order();
        offset_time(self.text(role), order)
    }

    fn own_zone(&mut self) -> Option<Zone> {
        if let Some(zone) = self.parsed(Role::Zone, zone_named) {
            return Some(zone);
        }
        match self.text(Role::Exchange) {
            "" => None,
            name => name.parse::<Exchange>().ok()?.local_zone(),
        }
    }

    /// The day that a time is written on, by its own clock.
    pub fn day(&mut self, role: Role) -> Option<NaiveDate> {
        let written = self.own_clock(role);
        let zone = self.own_zone();
        let day = self.time(role)?.day(zone.unwrap_or(self.formats.settings.reading_zone));
        Some(written.map_or(day, |time| time.date_naive()))
    }

    pub fn time(&mut self, role: Role) -> Option<Moment> {
        self.layout.origins.get(role)?;
        let order = self.date_order();
        let zone = self.own_zone();
        let is_swapped = self.column(role.into()).is_some_and(|column| self.formats.swapped.contains(&column));
        let mut written = self.parsed(role, |cell| {
            let mended = if is_swapped { with_day_and_month_swapped(cell) } else { None };
            written_time(mended.as_deref().unwrap_or(cell), order)
        })?;
        // Among times of day, a midnight with no offset is one too. A workbook cannot tell it from a date.
        let is_serial = |cursor: &Self| cursor.table.is_sheet || cursor.text(role).parse::<f64>().is_ok();
        if let Written::Day(day) = written
            && self.formats.stamps.midnight_is_a_time
            && (self.text(role).contains(':') || (is_serial(self) && self.formats.stamps.bar_seconds.is_some()))
        {
            written = Written::Local(day.and_time(NaiveTime::MIN));
        }
        if zone.is_none() && matches!(written, Written::Local(_)) {
            self.zoneless.push(role);
        }
        written
            .in_zone(zone.unwrap_or(self.formats.settings.reading_zone))
            .map_err(|expected| self.refuse(role, expected))
            .ok()
    }

    /// `None` where the row names neither a client nor an audience.
    pub fn audience(&mut self) -> Option<Audience> {
        let stated = self.parsed(Role::Audience, str::parse::<Audience>);
        if stated.as_ref().and_then(Audience::client).is_some_and(names_nobody) {
            self.refuse(Role::Audience, Expected::new("a client's name after client:"));
            return None;
        }
        let Some(client) = self.label(Role::Client) else { return stated };
        if names_nobody(&client) {
            // In a cell it is a blank. In a flag it can only be a mistake.
            if self.layout.columns(Role::Client).is_empty() {
                self.refuse(Role::Client, Expected::new("a client's name"));
            }
            return stated;
        }
        let client = Audience::for_client(&client).map_err(|expected| self.refuse(Role::Client, expected)).ok()?;
        if let Some(other) = stated.filter(|stated| *stated != client && stated.folded() != client.folded()) {
            self.refuse(Role::Client, Expected::new(format!("no client, since the audience is {other}")));
        }
        Some(client)
    }

    pub fn dataset(&self) -> Name {
        self.label(Role::Dataset).unwrap_or_else(|| "default".into())
    }

    pub fn system(&self) -> Name {
        self.label(Role::System).unwrap_or_else(|| "unnamed".into())
    }

    pub fn dims(&self) -> Dims {
        let cells = self.layout.kept.iter().map(|&column| (column, self.row.cell(column)));
        cells
            .filter(|(_, cell)| !cell.is_empty())
            .map(|(column, cell)| (self.table.columns[column].name.clone(), composed(cell)))
            .collect()
    }

    pub fn labels(&mut self) -> Labels {
        Labels {
            evidence: self.parsed(Role::Evidence, str::parse).filter(|&class| class != EvidenceClass::Unstated),
            cluster: self.label(Role::Cluster),
            regime: self.label(Role::Regime),
            dims: self.dims(),
        }
    }

    /// A hash of the row's cells other than its outcome, whatever the order of the columns and however its
    /// numbers and times are spelled.
    pub fn hash(&mut self) -> Name {
        let mut hasher = Sha256::new();
        if let Some(salt) = &self.formats.salt {
            hasher.update(salt.as_bytes());
        }
        for (name, column) in &self.formats.identity {
            let cell = self.row.cell(*column);
            let value = match self.layout.roles_of(*column).find(|role| role.is_time() || role.is_number()) {
                Some(_) if is_absent(cell) => continue,
                Some(role) if role.is_time() => self.time(role).map(|time| time.to_string()),
                _ if cell.contains([',', '%', '.']) => {
                    number(cell, self.formats.decimals, Unit::Fraction).ok().map(|value| value.to_string())
                }
                _ => None,
            };
            let value = plain_cell(value.as_deref().unwrap_or(cell));
            if !value.is_empty() {
                hasher.update(format!("{}:{name}{}:{value}", name.len(), value.len()));
            }
        }
        short_hash(hasher)
    }

    pub fn skipped(&self) -> Skipped {
        let hasher =
            self.row.cells.iter().fold(Sha256::new(), |hasher, cell| hasher.chain_update(cell).chain_update([0]));
        // The cells of a misshapen row may be in the wrong columns, so only what a flag set is trusted.
        let blank = Row::new(self.row.line, [""; 0]);
        let row = if self.row.fault.is_some() { &blank } else { self.row };
        let mut trusted = Cursor::new(self.table, self.layout, self.formats, row);
        Skipped {
            audience: trusted.audience().unwrap_or_default(),
            dataset: trusted.dataset(),
            table: self.layout.kind,
            row: short_hash(hasher),
        }
    }
}

/// One name, whether its accents were saved with their letters or after them.
fn composed(text: &str) -> Name {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

pub(super) fn key_part(text: &str) -> String {
    text.replace('\\', "\\\\").replace('|', "\\|")
}

fn short_hash(hasher: Sha256) -> Name {
    hex::encode(&hasher.finalize()[..10]).into()
}
