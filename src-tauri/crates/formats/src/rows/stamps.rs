//! What the times in a table stand for, where one cell cannot show it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Weekday};

use crate::cells::{DateOrder, Written, offset_time, written_time};
use crate::table::plain_name;
use crate::{Layout, Role, Table, own_export};

const DAY_SECONDS: u32 = 86_400;
/// Closes are a day apart, give or take a half day's trading or a clock change.
const LONGEST_INTRADAY_STEP: i64 = 13 * 3600;
const MOST_SAMPLED: usize = 20_000;

/// How a table of prices is stamped.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Stamps {
    /// Midnight is a time like any other. Otherwise it stands for its day's session.
    pub midnight_is_a_time: bool,
    /// Each time stands for its day's session.
    pub is_by_session: bool,
    /// Each price closes a bar of this length, and is stamped with its start.
    pub bar_seconds: Option<u32>,
    /// Each bar is of a week or a month, and is dated by its first day.
    pub period: Option<Period>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Period {
    Week,
    Month,
}

impl Period {
    /// The length of the bar that starts on a day, if one does.
    pub fn seconds_from(self, day: NaiveDate) -> Option<u32> {
        match self {
            Self::Week => (day.weekday() == Weekday::Mon).then_some(7 * DAY_SECONDS),
            Self::Month => (day.day() == 1).then(|| u32::from(day.num_days_in_month()) * DAY_SECONDS),
        }
    }

    /// The last row may be the unfinished period, under the day of the download.
    fn of(table: &Table, layout: &Layout) -> Option<Self> {
        let &at = layout.columns(Role::At).first()?;
        let days: BTreeSet<NaiveDate> = table.values(at).take(MOST_SAMPLED).filter_map(date_of_cell).collect();
        let starts_each = |period: &Self| days.iter().rev().skip(1).all(|&day| period.seconds_from(day).is_some());
        if days.len() > 2 { [Self::Week, Self::Month].into_iter().find(starts_each) } else { None }
    }
}

fn price_heading(table: &Table, layout: &Layout) -> String {
    layout.columns(Role::Price).first().map(|&column| plain_name(&table.columns[column].name)).unwrap_or_default()
}

/// The commonest step between one subject's times, if it is less than a day, and how often it comes.
fn intraday_step(table: &Table, layout: &Layout) -> Option<(u32, usize)> {
    let &at = layout.columns(Role::At).first()?;
    let subject = layout.columns(Role::Subject).first().copied();
    let mut times: HashMap<&str, Vec<NaiveDateTime>> = HashMap::new();
    for row in table.good_rows().take(MOST_SAMPLED) {
        let time =
            match written_time(row.cell(at), None).or_else(|_| written_time(row.cell(at), Some(DateOrder::DayFirst))) {
                Ok(Written::Day(day)) => day.and_time(NaiveTime::MIN),
                Ok(Written::Local(time)) => time,
                Ok(Written::Instant(time)) => time.naive_utc(),
                Err(_) => continue,
            };
        times.entry(row.cell_if(subject)).or_default().push(time);
    }
    let mut steps: BTreeMap<i64, usize> = BTreeMap::new();
    for times in times.values_mut() {
        times.sort_unstable();
        times.dedup();
        for pair in times.windows(2) {
            *steps.entry((pair[1] - pair[0]).num_seconds()).or_default() += 1;
        }
    }
    let (step, count) = steps.into_iter().rev().max_by_key(|&(_, count)| count)?;
    if step > LONGEST_INTRADAY_STEP {
        return None;
    }
    Some((u32::try_from(step).ok()?, count))
}

impl Stamps {
    pub fn of(table: &Table, layout: &Layout) -> Self {
        let (step, steps) = intraday_step(table, layout).unzip();
        let has_open = table.place_of(&["open"]).is_some();
        let is_close = price_heading(table, layout).contains("close");
        let is_snapshots =
            own_export::is_of_prices(table) || !is_close && table.place_of(&["snapped_at", "market_cap"]).is_some();
        let stated = layout.fixed(Role::Stamp).unwrap_or_default().to_lowercase();
        let (midnight_is_a_time, bar_seconds) = match stated.as_str() {
            "moment" => (true, None),
            "session" => (false, None),
            "start" => (step.is_some(), step.or(Some(DAY_SECONDS))),
            _ if step.is_some() && is_close && (has_open || steps > Some(1)) => (true, step),
            _ if step.is_some() => (true, None),
            _ if is_close && has_open => (false, Some(DAY_SECONDS)),
            _ => (is_snapshots, None),
        };
        let period = if bar_seconds == Some(DAY_SECONDS) { Period::of(table, layout) } else { None };
        Self { midnight_is_a_time, is_by_session: stated == "session", bar_seconds, period }
    }
}

/// A price at midnight UTC, of something that trades at weekends, that its heading does not call a close.
pub(crate) fn doubtful_midnight<'a>(table: &'a Table, layout: &Layout) -> Option<&'a str> {
    if !layout.has(Role::Price) {
        return None;
    }
    let &at = layout.columns(Role::At).first()?;
    let is_weekend_midnight = |cell: &&str| {
        offset_time(cell, None).is_some_and(|time| {
            time.naive_utc().time() == NaiveTime::MIN && time.naive_utc().weekday().number_from_monday() > 5
        })
    };
    let example = table.values(at).take(MOST_SAMPLED).find(is_weekend_midnight)?;
    let is_shown = price_heading(table, layout).contains("close") || Stamps::of(table, layout).midnight_is_a_time;
    (!is_shown).then_some(example)
}

/// Nasdaq always writes the month first.
pub(crate) fn is_month_first(table: &Table) -> bool {
    table.place_of(&["close/last"]).is_some()
}

/// The date that a date cell starts with.
fn date_of_cell(cell: &str) -> Option<NaiveDate> {
    backsight_record::plain_day(cell.get(..10)?)
}

/// A spreadsheet that expects the other order reads each date that it can with day and month swapped, and leaves the
/// rest as text. If a column looks like that: one of its date cells, and one of its texts.
pub(crate) fn swapped_dates(table: &Table, column: usize) -> Option<[&str; 2]> {
    if !table.is_sheet {
        return None;
    }
    let text = table.values(column).find(|cell| cell.contains(['/', '-']) && DateOrder::shown_by(cell).is_some())?;
    let cells = || table.values(column).filter_map(|cell| Some((cell, date_of_cell(cell)?)));
    let (cell, _) = cells().find(|(_, date)| date.day() != date.month())?;
    cells().all(|(_, date)| date.day() <= 12).then_some([cell, text])
}

pub(super) fn with_day_and_month_swapped(cell: &str) -> Option<String> {
    let date = date_of_cell(cell)?;
    Some(format!("{}{}", NaiveDate::from_ymd_opt(date.year(), date.day(), date.month())?, &cell[10..]))
}
