//! What a table's headings alone say of its kind and its roles.

use backsight_record::{Result, TableKind};

use crate::named::{find_column, role_of};
use crate::table::{Table, plain_name};
use crate::{Mapping, Role};

/// Its heading in FRED's older downloads, which do not name the series.
pub(crate) const FRED_UNNAMED: &str = "VALUE";

/// FRED writes a date, and a column that is named for its series.
pub(crate) fn fred_series(table: &Table) -> Option<&str> {
    let [date, series] = table.columns.as_slice() else { return None };
    let is_code =
        series.name.bytes().all(|letter| letter.is_ascii_uppercase() || letter.is_ascii_digit() || letter == b'_');
    let is_price = Role::Price.aliases(TableKind::Prices).contains(&plain_name(&series.name).as_str());
    let is_dated = plain_name(&date.name) == "observation_date" || (&*date.name == "DATE" && is_code);
    (is_dated && !is_price && (Role::named_by(&series.name).is_none() || &*series.name == FRED_UNNAMED))
        .then_some(&series.name)
}

pub(crate) fn roles_by_name(table: &Table) -> impl Iterator<Item = (usize, Role)> {
    let named = table.columns.iter().enumerate().filter(|(_, column)| !column.kept_only);
    named.filter_map(|(place, column)| {
        let role: Role = plain_name(&column.name).parse().ok()?;
        (role.taken_by_name() || table.is_native()).then_some((place, role))
    })
}

pub(crate) fn guess_kind(table: &Table, mapping: &Mapping) -> Result<TableKind> {
    use Role::*;
    let flagged: Vec<Role> =
        mapping.map.iter().chain(&mapping.set).map(|flag| role_of(&flag.role)).collect::<Result<_>>()?;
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
        (shown(&[BullishAt]) || Role::answers().any(|role| shown(&[role])), TableKind::Forecasts),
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
        (shown(&[Outcome, OutcomeLabel, Change, Observed, Roster]), TableKind::Outcomes),
    ];
    let fits = |kind: TableKind| flagged.iter().all(|role| role.applies_to(kind));
    // One value for every row must not turn a table of chances or calls into another kind.
    if mapping.map.is_empty()
        && [Probability, Direction].iter().any(|role| named.contains(role))
        && !shown(&[Plan, Case, Verdict])
    {
        return Ok(TableKind::Forecasts);
    }
    let kind = signs.iter().find(|(shown, kind)| *shown && fits(*kind)).map(|(_, kind)| *kind);
    Ok(kind.unwrap_or(if fits(TableKind::Forecasts) { TableKind::Forecasts } else { TableKind::Runs }))
}
