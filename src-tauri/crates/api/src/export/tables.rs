//! Forecasts, runs and prices as tables whose columns are named by role, so that they can be imported again.

use std::collections::BTreeMap;

use backsight_analysis::{ExportStatus, Listing};
use backsight_formats::{Role, Typed};
use backsight_record::{Book, Error, Moment, Price, Progress, Result, cell_number};
use backsight_tables::{FILE_PREFIX, Records, Value};
use backsight_view::Filter;
use chrono::NaiveDate;

use super::Whole;

/// A file's own column gets its name back, unless a reader would take it for one of Backsight's.
fn heading(id: &str, columns: &[String]) -> String {
    let needs_flag = |name: &str| Role::named_by(name).is_some_and(|role| !role.taken_by_name());
    if needs_flag(id) {
        return format!("{}{id}", Role::PREFIX);
    }
    let is_taken =
        |name: &str| Role::named_by(name).is_some() || columns.iter().any(|other| other.eq_ignore_ascii_case(name));
    let is_free = |name: &&str| {
        (needs_flag(name) || !is_taken(name)) && !name.starts_with(FILE_PREFIX) && !name.starts_with(Role::PREFIX)
    };
    id.strip_prefix(FILE_PREFIX).filter(is_free).unwrap_or(id).to_owned()
}

/// An outcome is a number, so that a score can be recomputed from the table as it is.
fn cell<'a>(value: Value<'a>, column: &str) -> Typed<'a> {
    match (value, column) {
        (Value::Text("yes" | "up"), "outcome") => Typed::Number(1.0),
        (Value::Text("no" | "down"), "outcome") => Typed::Number(0.0),
        (Value::Text("tie"), "outcome") => Typed::Number(0.5),
        (Value::Time(time), _) => Typed::Time(time),
        (Value::Text(text), _) => Typed::Text(text),
        (Value::Number(number), _) => Typed::Number(number),
        (Value::Blank, _) => Typed::Blank,
    }
}

/// A file's own column is stored as text. It goes out as numbers or dates where every value in it is one.
fn retype(rows: &mut [Vec<Typed>], column: usize) {
    fn number(text: &str) -> Option<Typed<'_>> {
        cell_number(text).map(Typed::Number)
    }
    fn day(text: &str) -> Option<Typed<'_>> {
        text.parse::<NaiveDate>()
            .ok()
            .filter(|day| day.to_string() == text && text.len() == 10)
            .map(|day| Typed::Time(Moment::Day(day)))
    }
    for read in [number, day] {
        if rows.iter().all(|row| !matches!(row[column], Typed::Text(text) if read(text).is_none())) {
            for row in rows.iter_mut() {
                if let Typed::Text(text) = row[column] {
                    row[column] = read(text).unwrap_or(Typed::Text(text));
                }
            }
        }
    }
}

fn listed<'a>(listing: &Listing<'a>, noun: &'static str) -> Result<Whole<'a>> {
    let ids = &listing.columns;
    let mut rows: Vec<Vec<Typed>> = listing
        .rows()?
        .into_iter()
        .map(|values| values.into_iter().zip(ids).map(|(value, id)| cell(value, id)).collect())
        .collect();
    ids.iter()
        .enumerate()
        .filter(|(_, id)| id.starts_with(FILE_PREFIX) || *id == "horizon")
        .for_each(|(column, _)| retype(&mut rows, column));
    Ok(Whole {
        noun,
        header: ids.iter().map(|id| heading(id, ids)).collect(),
        rows,
        left_out: listing.left_out.clone(),
    })
}

pub(super) fn forecasts<'a>(listing: &Listing<'a>, status: ExportStatus) -> Result<Whole<'a>> {
    listed(listing, if status == ExportStatus::Settled { "settled forecast" } else { "forecast" })
}

/// Beside its status, each has the verdict that comes nearest to it.
pub(super) fn runs<'a>(listing: &Listing<'a>) -> Result<Whole<'a>> {
    let mut table = listed(listing, "run")?;
    let status = table.header.iter().position(|heading| heading == "status").unwrap_or_default();
    table.header.insert(status + 1, Role::Verdict.to_string());
    for row in &mut table.rows {
        let verdict = match row[status] {
            Typed::Text("error") => Typed::Text("fail"),
            Typed::Text("missing" | "stale") => Typed::Text("unproven"),
            Typed::Text("retracted") => Typed::Text("not_applicable"),
            ref own => own.clone(),
        };
        row.insert(status + 1, verdict);
    }
    Ok(table)
}

/// Each price that stands, with its audience written out.
pub(super) fn price_lines(stored: &Records, filter: &Filter) -> Result<Vec<(Price, String)>> {
    let subjects: Vec<&str> = filter
        .conditions
        .iter()
        .filter(|condition| condition.dimension.eq_ignore_ascii_case("subject"))
        .map(|condition| condition.value.as_str())
        .collect();
    if let Some(other) = filter.without("subject").conditions.iter().find(|condition| condition.client().is_none()) {
        return Err(Error::usage(format!("Prices have no {}.", other.dimension))
            .hint("They can be narrowed by subject, client and dates."));
    }
    if !filter.inequalities.is_empty() {
        return Err(
            Error::usage("Prices take no comparison.").hint("They can be narrowed by subject, client and dates.")
        );
    }
    let day = |text: &String| {
        text.trim()
            .parse::<NaiveDate>()
            .map_err(|_| Error::usage(format!("\"{text}\" is not a date.")).hint("Write it as YYYY-MM-DD."))
    };
    let days =
        filter.from.as_ref().map_or(Ok(NaiveDate::MIN), day)?..=filter.to.as_ref().map_or(Ok(NaiveDate::MAX), day)?;
    let is_wanted = |price: &Price| {
        days.contains(&price.key.at.day(stored.catalog.zone()))
            && (subjects.is_empty() || subjects.contains(&&*price.key.subject))
    };
    let standing = |book: Book<Price>| {
        Ok(Vec::from_iter(book.values().filter_map(|entry| Some(entry.current()?.into_owned())).filter(is_wanted)))
    };
    let mut prices = stored.each_price_block(None, &Progress::default(), standing)?.concat();
    prices.sort_by(|a, b| a.key.cmp(&b.key));
    Ok(prices.into_iter().map(|price| (price.clone(), price.key.audience.to_string())).collect())
}

pub(super) fn prices(lines: &[(Price, String)]) -> Whole<'_> {
    let mut rows = Vec::new();
    let has_bars = lines.iter().any(|(price, _)| price.bar_seconds.is_some());
    for (price, audience) in lines {
        let value = price.price.map_or(Typed::Blank, |price| Typed::Number(price.get()));
        let mut cells = vec![
            Typed::Text(&price.key.subject),
            Typed::Time(price.key.at),
            value,
            Typed::Text(if price.adjusted { "yes" } else { "no" }),
            Typed::Text(audience),
        ];
        if has_bars {
            cells.push(price.bar_seconds.map_or(Typed::Blank, |seconds| Typed::Number(seconds.into())));
        }
        rows.push(cells);
    }
    let mut header: Vec<String> = ["subject", "at", "price", "adjusted", "audience"].map(str::to_owned).into();
    if has_bars {
        header.push("bar_seconds".to_owned());
    }
    Whole { noun: "price", header, rows, left_out: BTreeMap::new() }
}
