//! Which two systems, and on what.

use std::collections::HashSet;

use backsight_record::words::clipped;
use backsight_record::{ComparedOn, Error, Result, Versus};

use super::Compare;
use crate::figures::Sample;
use crate::report::{Query, latest};
use crate::tables::{ForecastRow, Table};

type System<'a> = Sample<'a, ForecastRow>;

fn answers_in(system: &System, on: ComparedOn) -> bool {
    system.rows().any(|row| match on {
        ComparedOn::Direction => row.answer.call().is_some(),
        ComparedOn::Calibration => row.answer.probability.is_some() || row.answer.confidence.is_some(),
        ComparedOn::Ranges => row.range.is_some(),
    })
}

/// The other system that shares the most questions with this one.
fn closest<'s, 'a>(system: &System, systems: &'s [System<'a>]) -> Option<&'s System<'a>> {
    let asked: HashSet<u32> = system.rows().filter(|row| !row.facts.retracted).map(|row| row.facts.strand).collect();
    let shared =
        |other: &System| other.rows().filter(|row| !row.facts.retracted && asked.contains(&row.facts.strand)).count();
    let comparable = |other: &&System| {
        other.id != system.id && ComparedOn::ALL.iter().any(|&on| answers_in(system, on) && answers_in(other, on))
    };
    systems
        .iter()
        .rev()
        .filter(comparable)
        .map(|other| (shared(other), other))
        .filter(|(shared, _)| *shared > 0)
        .max_by_key(|(shared, _)| *shared)
        .map(|(_, other)| other)
}

impl Compare {
    /// `None` where no two systems share a question.
    pub fn of(table: &Table<ForecastRow>, query: &Query) -> Result<Option<Self>> {
        let systems = Sample::systems(table, &query.filter)?;
        let default = || {
            let candidate = latest(systems.iter().filter(|system| closest(system, &systems).is_some()))?;
            Some(Versus {
                baseline: closest(candidate, &systems)?.id.system.clone(),
                candidate: candidate.id.system.clone(),
                on: None,
            })
        };
        let Some(Versus { baseline, candidate, on }) = query.versus.clone().or_else(default) else { return Ok(None) };
        if baseline == candidate {
            return Err(Error::usage("A system cannot be compared with itself."));
        }
        let mut names: Vec<&str> =
            table.rows.iter().map(|row| &*row.key.system).collect::<HashSet<_>>().into_iter().collect();
        names.sort_unstable();
        if let Some(unknown) = [&baseline, &candidate].into_iter().find(|name| !names.contains(&name.as_str())) {
            return Err(Error::usage(format!("There is no system \"{unknown}\"."))
                .hint(format!("The systems are {}.", clipped(&names.join(", "), 600))));
        }
        let both_answer = |on: &ComparedOn| {
            [&baseline, &candidate]
                .iter()
                .all(|name| systems.iter().any(|system| system.id.system == **name && answers_in(system, *on)))
        };
        let on = match on {
            Some(on)
                if !both_answer(&on)
                    && systems.iter().filter(|system| [&baseline, &candidate].contains(&&system.id.system)).count()
                        > 1 =>
            {
                return Err(Error::usage(format!(
                    "{baseline} and {candidate} do not both give answers that can be compared on {on}."
                )));
            }
            on => on.or_else(|| ComparedOn::ALL.iter().copied().find(both_answer)).unwrap_or(ComparedOn::Direction),
        };
        let datasets = systems
            .iter()
            .filter(|system| system.id.system == baseline)
            .map(|system| system.id.dataset.clone())
            .collect();
        Ok(Some(Self { baseline, candidate, on, datasets }))
    }
}
