//! Weak spots: groups of one or two dimensions in which a system does worse than in the rest of its rows.

use backsight_record::words::to_u32;
use backsight_record::{Metric, Result};
use backsight_stats::{ALPHA, Units, contrast_lasts, contrast_p_value, standard_deviation};
use backsight_view::{Alert, AlertKind, system_in_words};

use super::groups::{self, Grouping};
use super::results::{Results, Watched, in_brief, view_of};
use crate::figures::Dependence;

const MOST_GROUPINGS: usize = 16;
const MOST_LEVELS: usize = 60;
const LEAST_ROWS: f64 = 20.0;
/// So many of the likeliest groups are tested by unit. The level is still divided among all of them.
const MOST_TESTED: usize = 24;
const MOST_NAMED: usize = 3;
/// A dimension that explains more than this of the surprise in the outcomes was filled in after them, as a match's score is.
const MOST_EXPLAINED: f64 = 0.1;

/// A level of one grouping, or of each of two.
struct Candidate {
    levels: Vec<(usize, usize)>,
    /// How far below the rest it is, in standard errors that take rows as independent, up to a constant.
    shortfall: f64,
}

/// The count and the sum of some values in each cell.
fn cells(values: &[f64], size: usize, cell_of: impl Fn(usize) -> usize) -> Vec<(f64, f64)> {
    let mut cells = vec![(0.0, 0.0); size];
    for (row, value) in values.iter().enumerate() {
        let cell = &mut cells[cell_of(row)];
        *cell = (cell.0 + 1.0, cell.1 + value);
    }
    cells
}

fn candidates(groupings: &[Grouping], values: &[f64]) -> Vec<Candidate> {
    let (rows, total) = (values.len() as f64, values.iter().sum::<f64>());
    let mut all = Vec::new();
    let mut add = |levels: Vec<(usize, usize)>, (count, sum): (f64, f64)| {
        let is_blank = levels.iter().any(|&(grouping, level)| level == groupings[grouping].levels.len());
        if count >= LEAST_ROWS && rows - count >= LEAST_ROWS && !is_blank {
            all.push(Candidate {
                levels,
                shortfall: (total * count / rows - sum) / (count * (1.0 - count / rows)).sqrt(),
            });
        }
    };
    for (first, one) in groupings.iter().enumerate() {
        let size = one.levels.len() + 1;
        for (level, cell) in cells(values, size, |row| one.of_row[row] as usize).into_iter().enumerate() {
            add(vec![(first, level)], cell);
        }
        for (second, other) in groupings.iter().enumerate().skip(first + 1) {
            let crossed = cells(values, size * (other.levels.len() + 1), |row| {
                other.of_row[row] as usize * size + one.of_row[row] as usize
            });
            for (place, cell) in crossed.into_iter().enumerate() {
                add(vec![(first, place % size), (second, place / size)], cell);
            }
        }
    }
    all
}

fn gives_the_outcome_away(grouping: &Grouping, surprises: &[f64]) -> bool {
    let (rows, levels) = (surprises.len() as f64, grouping.levels.len() + 1);
    let mean = surprises.iter().sum::<f64>() / rows;
    let whole: f64 = surprises.iter().map(|surprise| (surprise - mean).powi(2)).sum();
    let cells = cells(surprises, levels, |row| grouping.of_row[row] as usize);
    let between: f64 =
        cells.iter().filter(|(count, _)| *count > 0.0).map(|(count, sum)| count * (sum / count - mean).powi(2)).sum();
    between / whole - levels as f64 / rows > MOST_EXPLAINED
}

fn described<R: Watched>(results: &Results<R>, groupings: &[Grouping], spot: &Candidate) -> Result<Alert> {
    let (id, metric_ref) = (&results.sample.id, results.metric_ref);
    let filter = spot
        .levels
        .iter()
        .fold(results.filter.clone(), |filter, &(grouping, level)| groupings[grouping].narrowed(filter, level));
    let named = |&(grouping, level): &(usize, usize)| {
        (groupings[grouping].dimension.clone(), groupings[grouping].levels[level].words.clone())
    };
    let place: Vec<String> =
        spot.levels.iter().map(named).map(|(dimension, words)| format!("{dimension} is {words}")).collect();
    let figure = results.figure_under(&filter)?;
    let against = R::figure(&results.whole()?.outside(&filter)?, metric_ref)?;
    let text = format!("{} is weak where {}", system_in_words(&id.system), place.join(" and "));
    let detail = match (&figure, &against) {
        (Some(here), Some(rest)) => {
            format!("{}: {}, against {} elsewhere", here.display.label, in_brief(here), in_brief(rest))
        }
        _ => String::new(),
    };
    Ok(Alert {
        dataset: Some(id.dataset.clone()),
        system: Some(id.system.clone()),
        group: spot.levels.iter().map(named).collect(),
        figure,
        filter,
        view: Some(view_of(metric_ref)),
        against,
        ..Alert::new(AlertKind::WeakSpot, text, detail)
    })
}

/// The weak spots, and how many groups were searched. `share` is this search's part of the store's allowance.
pub(super) fn find<R: Watched>(results: &Results<R>, share: f64) -> Result<(Vec<Alert>, u32)> {
    // A name's part in a day's rank correlation depends on the other names.
    if results.metric_ref.info.metric == Metric::RankIc || (results.rows.len() as f64) < 2.0 * LEAST_ROWS {
        return Ok((Vec::new(), 0));
    }
    let mut groupings = groups::all(results.sample.table, &results.rows, MOST_GROUPINGS, MOST_LEVELS)?;
    if let Some(surprises) = results.rows.iter().map(|row| row.surprise()).collect::<Option<Vec<f64>>>() {
        groupings.retain(|grouping| !gives_the_outcome_away(grouping, &surprises));
    }
    let mut candidates = candidates(&groupings, &results.values);
    let searched = candidates.len();
    // Of two groups with the same rows, the one with a single dimension comes first.
    candidates.sort_by(|a, b| b.shortfall.total_cmp(&a.shortfall).then(a.levels.len().cmp(&b.levels.len())));

    let mut spots = Vec::new();
    let mut units: Option<Units> = None;
    // Each row is inside, outside, or set aside for being in a spot that is named already.
    let mut sides: Vec<Option<bool>> = vec![Some(false); results.rows.len()];
    let level = ALPHA * share / searched as f64;
    let spread = standard_deviation(&results.values);
    for candidate in candidates.iter().take(MOST_TESTED).filter(|candidate| candidate.shortfall > 3.0 * spread) {
        let units = units.get_or_insert_with(|| Dependence::of(&results.rows).units);
        let is_inside = |row: usize| {
            candidate.levels.iter().all(|&(grouping, level)| groupings[grouping].of_row[row] as usize == level)
        };
        let tried: Vec<Option<bool>> =
            sides.iter().enumerate().map(|(row, side)| side.map(|_| is_inside(row))).collect();
        if contrast_p_value(&results.values, &tried, units) <= level && contrast_lasts(&results.values, &tried, units) {
            spots.push(described(results, &groupings, candidate)?);
            sides = tried.into_iter().map(|side| side.filter(|&is_inside| !is_inside)).collect();
        }
        if spots.len() == MOST_NAMED {
            break;
        }
    }
    Ok((spots, to_u32(searched)))
}
