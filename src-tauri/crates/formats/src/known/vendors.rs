//! Price files whose layout is their vendor's own. Each becomes a plain table of prices.

use std::collections::BTreeMap;

use backsight_record::Result;
use serde_json::{Map, Value};

use crate::json_table::{Builder, cell};
use crate::table::{Column, Row, Table};
use crate::text::bad_file;

const KLINE_COLUMNS: [&str; 12] = [
    "open_time",
    "open",
    "high",
    "low",
    "close",
    "volume",
    "close_time",
    "quote_volume",
    "count",
    "taker_volume",
    "taker_quote_volume",
    "ignore",
];

/// Binance's bars have no header. Each ends one tick before a whole second.
fn is_kline(row: &Row) -> bool {
    // In milliseconds or finer, a time has at least 13 digits.
    let time = |place: usize| if row.cell(place).len() >= 13 { row.cell(place).parse::<u64>().ok() } else { None };
    row.cells.len() == KLINE_COLUMNS.len()
        && time(0).zip(time(6)).is_some_and(|(start, end)| start < end && end % 1000 == 999)
}

/// Gives a vendor's rows one header row, where they have none or several. yfinance's become `('Close', 'AAPL')`, as in
/// its Parquet files.
pub(crate) fn vendor_header(rows: &mut Vec<Row>) {
    if rows.first().is_some_and(is_kline) {
        rows.insert(0, Row::new(1, KLINE_COLUMNS));
        return;
    }
    let [first, second, index, ..] = rows.as_slice() else { return };
    let is_stacked = matches!((first.cell(0), second.cell(0)), ("Price", "Ticker") | ("Ticker", "Price"));
    if is_stacked && ["Date", "Datetime"].contains(&index.cell(0)) {
        let pairs =
            first.cells.iter().zip(second.cells.iter()).skip(1).map(|(upper, lower)| format!("('{upper}', '{lower}')"));
        let header = Row::new(first.line, std::iter::once("Date".to_owned()).chain(pairs));
        rows.splice(..3, [header]);
    }
}

/// A field and its ticker, in either order.
fn field_and_ticker(heading: &str) -> Option<(&str, &str)> {
    const FIELDS: [&str; 6] = ["Open", "High", "Low", "Close", "Adj Close", "Volume"];
    let (upper, lower) = heading.strip_prefix("('")?.strip_suffix("')")?.split_once("', '")?;
    [(upper, lower), (lower, upper)].into_iter().find(|(field, _)| FIELDS.contains(field))
}

/// From a column for each field and ticker to a row for each day and ticker.
pub(super) fn yfinance(table: &Table) -> Option<Table> {
    let date = table.place_of(&["date", "datetime"])?;
    let mut fields = Vec::new();
    let mut tickers = BTreeMap::<&str, BTreeMap<&str, usize>>::new();
    for (place, column) in table.columns.iter().enumerate() {
        let Some((field, ticker)) = field_and_ticker(&column.name) else { continue };
        tickers.entry(ticker).or_default().insert(field, place);
        if !fields.contains(&field) {
            fields.push(field);
        }
    }
    if fields.is_empty() {
        return None;
    }
    let columns = ["Ticker", "Date"].iter().chain(&fields).map(|name| Column::plain(name)).collect();
    let mut long = Table { file: table.file.clone(), columns, semicolons: table.semicolons, ..Table::default() };
    for row in &table.rows {
        for (&ticker, places) in &tickers {
            let values = fields.iter().map(|field| row.cell_if(places.get(field).copied()));
            long.rows.push(Row {
                fault: row.fault.clone(),
                ..Row::new(row.line, [ticker, row.cell(date)].into_iter().chain(values))
            });
        }
    }
    Some(long)
}

/// Its fields are numbered, as in `4. close`.
fn unnumbered(fields: &Value) -> Map<String, Value> {
    let plain = |(key, value): (&String, &Value)| {
        (key.split_once(". ").map_or(key.as_str(), |(_, name)| name).to_lowercase(), value.clone())
    };
    fields.as_object().into_iter().flatten().map(plain).collect()
}

/// Each bar is under its date, in a series that is named for its interval.
pub(super) fn alpha_vantage(file: &Value, name: &str) -> Result<Table> {
    let (title, bars) = file
        .as_object()
        .and_then(|file| file.iter().find(|(title, _)| title.contains("Time Series")))
        .and_then(|(title, bars)| Some((title, bars.as_object()?)))
        .ok_or_else(|| bad_file(name, "it has Alpha Vantage's Meta Data, and no time series"))?;
    let about = Value::from(unnumbered(&file["Meta Data"]));
    let parts = ["symbol", "from symbol", "to symbol", "digital currency code", "market code"];
    let subject: String = parts.iter().map(|part| cell(&about[part])).collect();
    let mut builder = Builder::default();
    for ((at, bar), line) in bars.iter().zip(1..) {
        let mut row = unnumbered(bar);
        row.insert("date".to_owned(), at.as_str().into());
        if !subject.is_empty() {
            row.insert("symbol".to_owned(), subject.as_str().into());
        }
        if title.contains("min)") {
            row.insert("zone".to_owned(), about["time zone"].clone());
        }
        builder.push(row, line, None);
    }
    Ok(Table { file: name.into(), ..builder.table })
}

/// Bars whose day and time of day are in two columns.
pub(super) fn join_day_and_time(table: &mut Table) {
    let places =
        [table.place_of(&["date"]), table.place_of(&["time"]), table.place_of(&["open"]), table.place_of(&["close"])];
    let [Some(date), Some(time), Some(_), Some(_)] = places else { return };
    let width = table.columns.len();
    for row in table.rows.iter_mut().filter(|row| row.cell(time).contains(':') && !row.cell(date).contains(':')) {
        let joined = format!("{} {}", row.cell(date), row.cell(time));
        row.cells = (0..width).map(|place| if place == date { &joined } else { row.cell(place) }).collect();
    }
}
