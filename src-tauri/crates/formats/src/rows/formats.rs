//! How a whole table writes its numbers and dates. One cell often cannot show it.

use backsight_record::{Catalog, Name, TableKind, digest, plain_cell};

use super::long_chances::LongChances;
use super::settings::StoreSettings;
use super::stamps::{Stamps, is_month_first, swapped_dates};
use crate::cells::{DateOrder, Decimals, Unit, has_short_year, is_absent, number};
use crate::table::{Row, plain_name};
use crate::{Layout, Role, Table};

pub(super) struct ColumnFormats {
    /// The store's zone and conviction levels.
    pub settings: StoreSettings,
    pub decimals: Decimals,
    pub date_order: Option<DateOrder>,
    /// `unit` is percent for the changes' sake, and the probabilities are plainly fractions.
    pub fractions: bool,
    /// The columns that identify a row, in the order of their plain names.
    pub identity: Vec<(Name, usize)>,
    /// Where its rows are new whatever they equal: a hash of all of them, which sets them apart from another file's.
    pub salt: Option<Name>,
    /// The columns whose date cells have day and month swapped.
    pub swapped: Vec<usize>,
    pub stamps: Stamps,
    pub long: Option<LongChances>,
}

/// Whether a number in any column, with a role or not, has this mark for its decimals.
fn shows(table: &Table, mark: Decimals) -> bool {
    (0..table.columns.len())
        .flat_map(|column| table.values(column).take(100))
        .any(|cell| Decimals::shown_by(cell) == mark && number(cell, mark, Unit::Fraction).is_ok())
}

/// The cells that hold something, in the columns of some roles.
fn cells<'a>(table: &'a Table, layout: &'a Layout, wanted: fn(Role) -> bool) -> impl Iterator<Item = &'a str> {
    layout.columns_where(wanted).flat_map(move |column| table.values(column)).filter(|cell| !is_absent(cell))
}

fn decimals_of(table: &Table, layout: &Layout) -> Decimals {
    let shown = |mark: Decimals, sign: u8| {
        let marked = layout
            .columns_where(Role::is_number)
            .flat_map(|column| table.values(column))
            .filter(|cell| cell.as_bytes().contains(&sign));
        marked.filter(|cell| !is_absent(cell) && Decimals::shown_by(cell) == mark).take(1000).count()
    };
    match (shown(Decimals::Point, b'.'), shown(Decimals::Comma, b',')) {
        (0, 0) if !table.is_native() && shows(table, Decimals::Comma) && !shows(table, Decimals::Point) => {
            Decimals::Comma
        }
        (0, 0) if table.semicolons => Decimals::Unknown,
        (points, commas) if commas > points => Decimals::Comma,
        _ => Decimals::Point,
    }
}

fn are_chances_fractions(table: &Table, layout: &Layout, decimals: Decimals) -> bool {
    let in_percent = layout.fixed(Role::Unit).is_some_and(|unit| unit.parse::<Unit>() == Ok(Unit::Percent));
    let chances = || cells(table, layout, |role| matches!(role, Role::Probability | Role::Confidence | Role::Chance));
    in_percent
        && layout.has_any(&[Role::Change, Role::Low, Role::High])
        && !layout.has(Role::ProbabilityUnit)
        && chances().next().is_some()
        && chances().all(|cell| !number(cell, decimals, Unit::Fraction).is_ok_and(|chance| chance.get() > 1.0))
}

fn identity_of(table: &Table, layout: &Layout) -> Vec<(Name, usize)> {
    let identifies = |&column: &usize| !layout.roles_of(column).any(Role::is_outcome);
    let named = |column: usize| (plain_name(&table.columns[column].name).into(), column);
    let mut identity: Vec<(Name, usize)> = (0..table.columns.len()).filter(identifies).map(named).collect();
    identity.sort();
    identity
}

fn salt_of(table: &Table, identity: &[(Name, usize)]) -> Name {
    let cells = |row: &Row| identity.iter().map(|&(_, column)| plain_cell(row.cell(column)).to_string()).collect();
    let mut rows: Vec<Vec<String>> = table.good_rows().map(cells).collect();
    rows.sort_unstable();
    digest(&rows)
}

impl ColumnFormats {
    pub fn of(table: &Table, layout: &Layout, catalog: &Catalog) -> Self {
        let (decimals, shown_order) = rayon::join(
            || decimals_of(table, layout),
            || cells(table, layout, Role::is_time).find_map(DateOrder::shown_by),
        );
        let is_set =
            |role: Role, value: &str| layout.fixed(role).is_some_and(|fixed| fixed.eq_ignore_ascii_case(value));
        let identity = identity_of(table, layout);
        let salt = is_set(Role::EqualRows, "new").then(|| salt_of(table, &identity));
        let mut swapped = if is_set(Role::DateCells, "swapped") { layout.time_columns() } else { Vec::new() };
        swapped.retain(|&column| swapped_dates(table, column).is_some());
        let mut formats = Self {
            settings: StoreSettings::of(catalog),
            decimals,
            date_order: shown_order.or(is_month_first(table).then_some(DateOrder::MonthFirst)),
            fractions: are_chances_fractions(table, layout, decimals),
            identity,
            salt,
            swapped,
            stamps: if layout.kind == TableKind::Prices { Stamps::of(table, layout) } else { Stamps::default() },
            long: None,
        };
        if layout.has(Role::ChanceOf) {
            formats.long = Some(LongChances::of(table, layout, &formats));
        }
        formats
    }

    /// What was assumed of the table, and may be wrong.
    pub fn warnings(&self, table: &Table, layout: &Layout) -> Vec<String> {
        let file = &table.file;
        let mut warnings = Vec::new();
        if self.decimals == Decimals::Unknown
            && let Some(cell) = cells(table, layout, Role::is_number).find(|cell| cell.contains('.'))
        {
            warnings.push(format!(
                "{file}: the point in {cell} was read as a decimal point. If it marks thousands, save the file without it."
            ));
        }
        let is_large = |cell: &&str| {
            !cell.contains('%')
                && number(cell, self.decimals, Unit::Fraction).is_ok_and(|change| change.get().abs() > 1.0)
        };
        if !table.is_native()
            && !layout.has(Role::Unit)
            && let Some(cell) = cells(table, layout, |role| role == Role::Change).find(is_large)
        {
            warnings.push(format!(
                "{file}: changes were read as fractions, so {cell} is a move of over 100%. Set the unit if they are percents."
            ));
        }
        let mut times = layout.columns_where(Role::is_time).flat_map(|column| table.values(column).take(1000));
        if let Some(short) = times.find(|cell| has_short_year(cell)) {
            warnings.push(format!(
                "{file}: years of two digits, as in {short}, were read as coming last, and as 1970 to 2069."
            ));
        }
        if self.fractions {
            warnings.push(format!(
                "{file}: no probability is above 1, so only the changes were read as percents. Set probability_unit to percent if that is wrong."
            ));
        }
        warnings
    }
}
