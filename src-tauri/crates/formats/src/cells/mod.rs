//! One cell's text as a value.

mod number;
mod time;
mod words;

pub(crate) use number::{Decimals, Unit, lone_number, number, probability};
pub(crate) use time::{DateOrder, Written, has_short_year, offset_time, written_day, written_time};
pub(crate) use words::{check_result, direction, resolution, yes_or_no};

/// How tools write "no value". A name may be any of these, so it applies only to numbers, times and fixed words.
pub(crate) fn is_absent(cell: &str) -> bool {
    ["", "na", "n/a", "#n/a", "#n/a n/a", "nan", "nat", "null", "none", "<na>", "\\n", ".", "-", "—"]
        .iter()
        .any(|word| cell.eq_ignore_ascii_case(word))
}
