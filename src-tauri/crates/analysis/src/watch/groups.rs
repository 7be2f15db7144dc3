//! The ways in which a system's rows can be grouped without anybody saying how.

use backsight_record::{BLANK, Result, cell_number};
use backsight_tables::{Graded, RowId, Table, is_calendar, round_cuts};
use backsight_view::{Filter, Inequality, Sign};

/// These name a row, its batch or its result, and no kind of question or case.
const NO_GROUPS: [&str; 15] = [
    "dataset",
    "system",
    "question",
    "case",
    "trial",
    "round",
    "evidence",
    "audience",
    "cluster",
    "source",
    "flag",
    "due_at",
    "result_kind",
    "response",
    "conviction",
];
/// A column with one of these words was filled in from the result, so every system is weak where it says so.
const OF_THE_RESULT: [&str; 19] = [
    "result", "outcome", "verdict", "status", "correct", "right", "wrong", "hit", "pass", "passed", "success",
    "reward", "error", "loss", "brier", "pnl", "actual", "realized", "realised",
];
/// A number with no more values than this is a code, and each value a group.
const MOST_CODES: usize = 8;

pub(super) struct Level {
    /// "energy", or "over 25"
    pub words: String,
    /// With none, it is one value of the dimension.
    bounds: Vec<(Sign, String)>,
}

pub(super) struct Grouping {
    pub dimension: String,
    pub levels: Vec<Level>,
    /// Each row's place among the levels. One past them is a blank.
    pub of_row: Vec<u32>,
}

impl Grouping {
    pub fn is_of_values(&self) -> bool {
        self.levels.iter().all(|level| level.bounds.is_empty())
    }

    pub fn narrowed(&self, mut filter: Filter, level: usize) -> Filter {
        let Level { words, bounds } = &self.levels[level];
        filter.inequalities.extend(bounds.iter().map(|(sign, value)| Inequality {
            dimension: self.dimension.clone(),
            sign: *sign,
            value: value.clone(),
        }));
        if bounds.is_empty() { filter.with(&self.dimension, words) } else { filter }
    }
}

/// Each value's level among the quarters, and those levels. Ties stay together, so there may be fewer.
fn quarters(numbers: &[Option<f64>], of_row: &[u32]) -> (Vec<Level>, Vec<Option<usize>>) {
    let mut sorted: Vec<f64> = of_row.iter().filter_map(|&place| numbers[place as usize]).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let cuts = round_cuts(&sorted, 4);
    let level = |place: usize| {
        let from = place.checked_sub(1).map(|before| cuts[before].to_string());
        let under = cuts.get(place).map(f64::to_string);
        let words = match (&from, &under) {
            (Some(from), Some(under)) => format!("from {from} to under {under}"),
            (Some(from), None) => format!("{from} or more"),
            (None, under) => format!("under {}", under.as_deref().unwrap_or_default()),
        };
        let bounds = [from.map(|from| (Sign::AtLeast, from)), under.map(|under| (Sign::Under, under))];
        Level { words, bounds: bounds.into_iter().flatten().collect() }
    };
    let places = numbers.iter().map(|number| number.map(|number| cuts.partition_point(|&cut| cut <= number))).collect();
    ((0..=cuts.len()).map(level).collect(), places)
}

pub(super) fn by_dimension<R: Graded>(
    table: &Table<R>,
    ids: &[RowId],
    dimension: &str,
    most_levels: usize,
) -> Result<Option<Grouping>> {
    let Some((values, of_row)) = table.frame.numbered(ids, dimension)? else { return Ok(None) };
    let numbers: Vec<Option<f64>> = values.iter().map(|value| cell_number(value)).collect();
    let is_number = values.iter().zip(&numbers).all(|(value, number)| number.is_some() || value == BLANK);
    let (levels, places) = if is_number && values.len() > MOST_CODES {
        quarters(&numbers, &of_row)
    } else if values.len() <= most_levels {
        let mut levels = Vec::new();
        let mut places = Vec::new();
        for words in values {
            if words == BLANK {
                places.push(None);
            } else {
                places.push(Some(levels.len()));
                levels.push(Level { words, bounds: Vec::new() });
            }
        }
        (levels, places)
    } else {
        return Ok(None);
    };
    let of_row: Vec<u32> = of_row.iter().map(|&value| places[value as usize].unwrap_or(levels.len()) as u32).collect();
    let varies = of_row.iter().any(|&level| level != of_row[0]);
    Ok(varies.then(|| Grouping { dimension: dimension.to_owned(), levels, of_row }))
}

/// Up to `most` of them, Backsight's own dimensions first.
pub(super) fn all<R: Graded>(table: &Table<R>, rows: &[&R], most: usize, most_levels: usize) -> Result<Vec<Grouping>> {
    let ids: Vec<RowId> = rows.iter().map(|row| row.facts().id).collect();
    let is_of_result = |name: &str| {
        name.to_lowercase().split(|letter: char| !letter.is_alphabetic()).any(|word| OF_THE_RESULT.contains(&word))
    };
    let names = table
        .frame
        .dimension_names()
        .filter(|name| !NO_GROUPS.contains(name) && !is_calendar(name) && !is_of_result(name));
    let mut groupings = Vec::new();
    for name in names {
        if groupings.len() == most {
            break;
        }
        groupings.extend(by_dimension(table, &ids, name, most_levels)?);
    }
    Ok(groupings)
}
