//! Which two systems, and on what.

use std::collections::{BTreeSet, HashSet};

use backsight_record::words::clipped;
use backsight_record::{Error, Result};
use backsight_tables::{ForecastRow, Graded, RouteRow, RunRow};
use backsight_view::{ComparedOn, Scale, Versus};

use crate::Analysis;
use crate::dashboard::latest;
use crate::figures::Sample;
use crate::query::Query;

pub(super) struct SystemPair {
    pub baseline: String,
    pub candidate: String,
    pub on: ComparedOn,
    /// Those that the baseline is in.
    pub datasets: Vec<String>,
}

trait Comparable: Graded {
    fn answers_in(&self, on: ComparedOn) -> bool;
}

impl Comparable for ForecastRow {
    fn answers_in(&self, on: ComparedOn) -> bool {
        match on {
            ComparedOn::Direction => self.call.is_some(),
            ComparedOn::Calibration => {
                self.stated(Scale::Probability).is_some() || self.stated(Scale::Confidence).is_some()
            }
            ComparedOn::Ranges => self.said.range.is_some(),
            ComparedOn::Estimates => self.said.estimate.is_some(),
            ComparedOn::Outcomes => self.said.outcomes.is_some(),
            ComparedOn::Runs | ComparedOn::Routing => false,
        }
    }
}

impl Comparable for RunRow {
    fn answers_in(&self, on: ComparedOn) -> bool {
        on == ComparedOn::Runs
    }
}

impl Comparable for RouteRow {
    fn answers_in(&self, on: ComparedOn) -> bool {
        on == ComparedOn::Routing && self.expected.is_some()
    }
}

/// The systems of one table.
struct Systems<'a, R>(Vec<Sample<'a, R>>);

fn is_named_baseline<R>(system: &Sample<R>) -> bool {
    let name = system.id.system.to_lowercase();
    name.split(|letter: char| !letter.is_alphabetic()).any(|word| ["baseline", "benchmark", "control"].contains(&word))
}

impl<'a, R: Comparable> Systems<'a, R> {
    /// The other system that shares the most questions or cases with this one. Of trials, that is the one just before it.
    fn closest(&self, system: &Sample<R>) -> Option<&Sample<'a, R>> {
        let strands = |system: &Sample<R>| {
            system.rows().map(R::facts).filter(|facts| !facts.retracted).map(|facts| facts.strand).collect::<Vec<_>>()
        };
        let answers = |system: &Sample<R>, on| system.rows().any(|row| row.answers_in(on));
        let is_of_trials = answers(system, ComparedOn::Runs) || answers(system, ComparedOn::Routing);
        let comparable = |other: &&Sample<R>| {
            other.id != system.id
                && other.id.dataset == system.id.dataset
                && ComparedOn::ALL.iter().any(|&on| answers(system, on) && answers(other, on))
        };
        let asked: HashSet<u32> = strands(system).into_iter().collect();
        let shared = |other| strands(other).iter().filter(|strand| asked.contains(strand)).count();
        let sharing =
            self.0.iter().filter(comparable).map(|other| (shared(other), other)).filter(|(shared, _)| *shared > 0);
        // They are oldest first, and of equals the last is taken.
        sharing
            .max_by_key(|(shared, other)| (is_named_baseline(other), if is_of_trials { 0 } else { *shared }))
            .map(|(_, other)| other)
    }

    /// A system that is called the baseline is one, and is no candidate while there is another.
    fn default_pair(&self) -> Option<Versus> {
        let paired = || self.0.iter().filter(|system| self.closest(system).is_some());
        let candidate = latest(paired().filter(|system| !is_named_baseline(system))).or_else(|| latest(paired()))?;
        Some(Versus {
            baseline: self.closest(candidate)?.id.system.clone(),
            candidate: candidate.id.system.clone(),
            on: None,
        })
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Sample<'a, R>> {
        self.0.iter().filter(move |system| system.id.system == name)
    }

    fn answers(&self, name: &str, on: ComparedOn) -> bool {
        self.named(name).any(|system| system.rows().any(|row| row.answers_in(on)))
    }

    fn datasets(&self, name: &str) -> Vec<String> {
        self.named(name).map(|system| system.id.dataset.clone()).collect()
    }
}

impl SystemPair {
    /// `None` where no two systems share a question or a case.
    pub fn of(tables: &Analysis, query: &Query) -> Result<Option<Self>> {
        let forecasts = Systems(Sample::systems(&tables.forecasts, &query.filter)?);
        let runs = Systems(Sample::systems(&tables.runs, &query.filter)?);
        let routes = Systems(Sample::systems(&tables.routes, &query.filter)?);
        let pair = query.versus.clone().or_else(|| forecasts.default_pair()).or_else(|| runs.default_pair());
        let Some(Versus { baseline, candidate, on }) = pair else { return Ok(None) };
        if baseline == candidate {
            return Err(Error::usage("A system cannot be compared with itself."));
        }
        let of_forecasts = tables.forecasts.rows.iter().map(|row| &*row.system);
        let names: BTreeSet<&str> = of_forecasts.chain(tables.runs.rows.iter().map(|row| &*row.key.system)).collect();
        if let Some(unknown) = [&baseline, &candidate].into_iter().find(|name| !names.contains(name.as_str())) {
            if tables.reported.rows.iter().any(|row| *row.record.key.system == **unknown) {
                return Err(Error::usage(format!("{unknown} has only reported figures, which have no rows to pair.")));
            }
            let names: Vec<&str> = names.into_iter().collect();
            return Err(Error::usage(format!("There is no system \"{unknown}\"."))
                .hint(format!("The systems are {}.", clipped(&names.join(", "), 600))));
        }

        let both = |test: &dyn Fn(&str) -> bool| test(&baseline) && test(&candidate);
        let both_answer = |on: &ComparedOn| {
            both(&|name| forecasts.answers(name, *on) || runs.answers(name, *on) || routes.answers(name, *on))
        };
        let is_there = |name: &str| forecasts.named(name).next().is_some() || runs.named(name).next().is_some();
        // Runs that nobody judged are better compared on their routing.
        let is_judged = |name: &str| runs.named(name).any(|system| system.rows().any(|row| !row.checks.is_empty()));
        let is_telling =
            |on: &ComparedOn| *on != ComparedOn::Runs || both(&is_judged) || !both_answer(&ComparedOn::Routing);
        let gives_probabilities = |name: &str| {
            forecasts.named(name).any(|system| system.rows().any(|row| row.stated(Scale::Probability).is_some()))
        };
        let on = match on {
            Some(on) if !both_answer(&on) && both(&is_there) => {
                return Err(Error::usage(format!(
                    "{baseline} and {candidate} do not both give answers that can be compared on {on}."
                )));
            }
            Some(on) => on,
            None if both(&gives_probabilities) => ComparedOn::Calibration,
            None => {
                ComparedOn::ALL.iter().copied().filter(is_telling).find(both_answer).unwrap_or(ComparedOn::Direction)
            }
        };
        let datasets = match on {
            ComparedOn::Runs => runs.datasets(&baseline),
            ComparedOn::Routing => routes.datasets(&baseline),
            _ => forecasts.datasets(&baseline),
        };
        Ok(Some(Self { baseline, candidate, on, datasets }))
    }
}
