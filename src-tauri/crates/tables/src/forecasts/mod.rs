//! A row for each forecast, joined to its question, its outcome or settlement, and its regimes.

mod answers;
mod baselines;
mod cached;
mod columns;
mod ending;
mod frames;
mod gaps;
mod join;
mod neighbours;
mod ordering;
mod roster;
mod row;

pub use self::answers::outcomes::SeveralOutcomes;
pub(crate) use self::cached::CACHED_AS;
pub(crate) use self::frames::ForecastFrames;
pub(crate) use self::neighbours::next_overdue;
pub use self::row::ForecastRow;
