//! The turn test: do a system's answers turn when the outcomes do?
//!
//! A stance that lasts, in a market that drifts, can be right for years by luck. So the covariance of answers and
//! outcomes is split into one term for each period and one for each block of 2, 4, 8… periods. A lasting lean makes a few
//! large terms, and skill many small ones of one sign.

use statrs::distribution::{ContinuousCDF, Normal};

use crate::moments::variance;
use crate::{ALPHA, Units};

/// A subject seen in this many periods is judged against its own mean.
const LEAST_PERIODS_OF_A_STRATUM: usize = 30;
/// The evidence is tuned to grow fastest after about this many periods.
const TUNED_PERIODS: f64 = 50.0;
/// What [`Turns::evidence`] must reach.
pub const ENOUGH_EVIDENCE: f64 = 2.0 / ALPHA;

#[derive(Clone, Copy, Default)]
struct Row {
    subject: u32,
    period: u32,
    answer: f64,
    outcome: f64,
}

/// A stable counting sort, where the numbers are few enough for one.
fn sort_by_number(rows: &mut Vec<Row>, number: impl Fn(&Row) -> u32) {
    if rows.is_sorted_by_key(&number) {
        return;
    }
    let numbers = rows.iter().map(&number).max().unwrap_or(0) as usize + 1;
    if numbers > rows.len() {
        rows.sort_by_key(number);
        return;
    }
    let mut next = vec![0; numbers + 1];
    for row in rows.iter() {
        next[number(row) as usize + 1] += 1;
    }
    for place in 1..numbers {
        next[place] += next[place - 1];
    }
    let mut sorted = vec![Row::default(); rows.len()];
    for row in rows.iter() {
        let place = &mut next[number(row) as usize];
        sorted[*place] = *row;
        *place += 1;
    }
    *rows = sorted;
}

/// Some rows' count and means.
#[derive(Debug, Clone, Copy, Default)]
struct Cell {
    rows: f64,
    answer: f64,
    outcome: f64,
}

impl Cell {
    /// Takes in other rows, and gives the cross-product between the two sets.
    fn absorb(&mut self, other: Cell) -> f64 {
        let share = other.rows / (self.rows + other.rows);
        let answer_gap = other.answer - self.answer;
        let outcome_gap = other.outcome - self.outcome;
        let between = self.rows * share * answer_gap * outcome_gap;
        self.rows += other.rows;
        self.answer += answer_gap * share;
        self.outcome += outcome_gap * share;
        between
    }
}

#[derive(Debug, Clone)]
pub struct Turns {
    /// The terms of single periods, then of blocks of 2, of 4 and so on.
    levels: Vec<Vec<f64>>,
    /// Terms below this are rounding error.
    noise: f64,
    /// The variance that the terms of [`TUNED_PERIODS`] would have by luck.
    tuning: f64,
}

impl Turns {
    /// One answer, outcome and subject a row. Subject 0 is none. `periods` are in time order.
    pub fn of(answers: &[f64], outcomes: &[f64], subjects: &[u32], periods: &Units) -> Self {
        let mut levels = vec![vec![0.0; periods.count()]];
        while let Some(blocks) = levels.last().map(Vec::len).filter(|&blocks| blocks > 1) {
            levels.push(vec![0.0; blocks.div_ceil(2)]);
        }
        let variances = variance(answers) * variance(outcomes);
        let rows_a_period = answers.len() as f64 / periods.count() as f64;
        let mut turns =
            Self { levels, noise: 1e-9 * variances.sqrt(), tuning: TUNED_PERIODS * rows_a_period * variances };

        let row = |(place, &period): (usize, &u32)| Row {
            subject: subjects[place],
            period,
            answer: answers[place],
            outcome: outcomes[place],
        };
        let mut rows: Vec<Row> = periods.of_row().iter().enumerate().map(row).collect();
        sort_by_number(&mut rows, |row| row.period);
        sort_by_number(&mut rows, |row| row.subject);
        let mut pooled = vec![Cell::default(); periods.count()];
        let mut cells = Vec::new();
        for of_subject in rows.chunk_by(|a, b| a.subject == b.subject) {
            cells.clear();
            for of_period in of_subject.chunk_by(|a, b| a.period == b.period) {
                let period = of_period[0].period as usize;
                let mut cell = Cell::default();
                for &Row { answer, outcome, .. } in of_period {
                    let own = Cell { rows: 1.0, answer, outcome };
                    turns.levels[0][period] += cell.absorb(own);
                }
                cells.push((period, cell));
            }
            let first = of_subject[0];
            let varies = of_subject.iter().any(|row| row.outcome != first.outcome);
            if first.subject != 0 && varies && cells.len() >= LEAST_PERIODS_OF_A_STRATUM {
                turns.add_blocks(&mut cells);
            } else {
                for &(period, cell) in &cells {
                    turns.levels[0][period] += pooled[period].absorb(cell);
                }
            }
        }
        turns.add_blocks(&mut pooled.into_iter().enumerate().filter(|(_, cell)| cell.rows > 0.0).collect());
        turns
    }

    /// Sets the halves of each block against each other. `cells` are one stratum's, with their periods, in order.
    fn add_blocks(&mut self, cells: &mut Vec<(usize, Cell)>) {
        for level in &mut self.levels[1..] {
            cells.iter_mut().for_each(|(place, _)| *place /= 2);
            cells.dedup_by(|(block, second), (earlier_block, first)| {
                if block == earlier_block {
                    level[*block] += first.absorb(*second);
                }
                block == earlier_block
            });
        }
    }

    fn terms(&self) -> impl Iterator<Item = f64> {
        self.levels.iter().flatten().copied().filter(|term| term.abs() > self.noise)
    }

    /// Above 0 where answers and outcomes turn together.
    pub fn z(&self) -> f64 {
        let squares: f64 = self.terms().map(|term| term * term).sum();
        if squares > 0.0 { self.terms().sum::<f64>() / squares.sqrt() } else { 0.0 }
    }

    /// Two-sided, for a record that is read once. It is 1 unless they turn together.
    pub fn p_value(&self) -> f64 {
        let z = self.z();
        if z <= 0.0 {
            return 1.0;
        }
        let least = 2f64.powf(1.0 - self.terms().count() as f64);
        (2.0 * Normal::standard().sf(z)).max(least).min(1.0)
    }

    /// After each period: the sum of the terms of the blocks that are complete, and of their squares.
    fn running_sums(&self) -> Vec<(f64, f64)> {
        let (mut sum, mut squares) = (0.0, 0.0);
        let after = |periods: usize| {
            for (depth, level) in self.levels.iter().enumerate().take(periods.trailing_zeros() as usize + 1) {
                let term = level[(periods >> depth) - 1];
                if term.abs() > self.noise {
                    sum += term;
                    squares += term * term;
                }
            }
            (sum, squares)
        };
        (1..=self.levels[0].len()).map(after).collect()
    }

    /// A one-sided normal mixture. By luck it seldom ever reaches [`ENOUGH_EVIDENCE`], however often it is read.
    pub(crate) fn mixture(sum: f64, squares: f64, tuning: f64) -> f64 {
        if sum == 0.0 && squares == 0.0 {
            return 1.0;
        }
        let z = sum / (tuning + squares).sqrt();
        // In logs, since far below 0 one factor overflows while the other vanishes.
        let log = z * z / 2.0 + Normal::standard().cdf(z).ln();
        2.0 * (tuning / (tuning + squares)).sqrt() * log.exp()
    }

    pub(crate) fn totals(&self) -> (f64, f64) {
        self.running_sums().pop().unwrap_or_default()
    }

    /// For a record that is read again as it grows.
    pub fn evidence(&self) -> f64 {
        let (sum, squares) = self.totals();
        Self::mixture(sum, squares, self.tuning)
    }

    /// The evidence after each period, as a two-sided p-value.
    pub fn anytime_p_values(&self) -> Vec<f64> {
        let p_value = |(sum, squares)| (2.0 / Self::mixture(sum, squares, self.tuning)).min(1.0);
        self.running_sums().into_iter().map(p_value).collect()
    }

    /// About how many more periods like these would bring enough evidence. `None` where a hundred times as many would not.
    pub fn periods_lacking(&self) -> Option<usize> {
        let (sum, squares) = self.totals();
        let periods = self.levels[0].len();
        let suffices = |more: &usize| {
            let growth = (periods + more) as f64 / periods as f64;
            Self::mixture(sum * growth, squares * growth, self.tuning) >= ENOUGH_EVIDENCE
        };
        (0..periods * 100).step_by(periods.div_ceil(100).max(1)).find(suffices)
    }
}
