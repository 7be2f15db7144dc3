//! Prices as a table.

use backsight_record::{Error, Finite, Price, Progress, Result, RevisionMap, Typed};
use backsight_tables::Tables;
use backsight_view::Filter;

use super::whole::ExportTable;

const HEADER: [&str; 6] = ["subject", "at", "price", "adjusted", "audience", "bar_seconds"];
const NARROWED_BY: &str = "They can be narrowed by subject, client and dates.";

/// Each price that stands, with its audience written out.
pub(super) fn lines(tables: &Tables, filter: &Filter, progress: &Progress) -> Result<Vec<(Price, String)>> {
    let subjects: Vec<&str> = filter.values_of("subject").collect();
    if let Some(other) = filter.without("subject").conditions.iter().find(|condition| condition.client().is_none()) {
        return Err(Error::usage(format!("Prices have no {}.", other.dimension)).hint(NARROWED_BY));
    }
    if !filter.inequalities.is_empty() {
        return Err(Error::usage("Prices take no comparison.").hint(NARROWED_BY));
    }
    let days = filter.days(tables.today())?;
    let zone = tables.zone;
    let is_wanted = |price: &Price| {
        days.as_ref().is_none_or(|days| days.contains(&price.key.at.day(zone)))
            && (subjects.is_empty() || subjects.contains(&&*price.key.subject))
    };
    let standing = |histories: RevisionMap<Price>| {
        Ok(Vec::from_iter(histories.values().filter_map(|entry| Some(entry.current()?.into_owned())).filter(is_wanted)))
    };
    let mut prices = tables.records.each_price_block(None, progress, standing)?.concat();
    prices.sort_by(|a, b| a.key.cmp(&b.key));
    let line = |price: Price| {
        let audience = price.key.audience.to_string();
        (price, audience)
    };
    Ok(prices.into_iter().map(line).collect())
}

fn row((price, audience): &(Price, String)) -> Vec<Typed<'_>> {
    vec![
        Typed::Text(&price.key.subject),
        Typed::Time(price.key.at),
        Typed::number(price.price.map(Finite::get)),
        Typed::Text(if price.adjusted { "yes" } else { "no" }),
        Typed::Text(audience),
        Typed::number(price.bar_seconds.map(f64::from)),
    ]
}

pub(super) fn table(lines: &[(Price, String)]) -> ExportTable<'_> {
    let has_bars = lines.iter().any(|(price, _)| price.bar_seconds.is_some());
    let header = if has_bars { &HEADER[..] } else { &HEADER[..HEADER.len() - 1] };
    ExportTable::of_rows("price", header, &Vec::from_iter(lines.iter().map(row)))
}
