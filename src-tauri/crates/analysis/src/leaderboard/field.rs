//! Which systems can be ranked together, and on what.

use backsight_tables::Graded;
use backsight_view::Measure;

use crate::figures::{LastScored, Sample};

/// A system is left unranked if taking it in would leave less than this share of the questions that the others share.
const LEAST_KEPT: f64 = 0.25;
/// The work of telling systems apart grows with the cube of their number.
const MOST_RANKED: usize = 200;

pub(super) struct Entrant<'a, R> {
    /// If it is ranked, only on what all the ranked share.
    pub sample: Sample<'a, R>,
    pub is_ranked: bool,
    /// How many questions or cases it is scored on.
    pub answered: usize,
    /// Its row on each of the shared.
    pub shared: LastScored,
}

pub(super) struct Field<'a, R> {
    pub entrants: Vec<Entrant<'a, R>>,
    /// The strands that all the ranked share, in order.
    pub shared: Vec<u32>,
    /// How many questions or cases any is scored on.
    pub asked: usize,
}

impl<'a, R: Graded> Field<'a, R> {
    /// `systems` are one dataset's, oldest first. `are_alike` says whether two systems' scores mean the same.
    pub fn of(
        systems: &[&Sample<'a, R>],
        measure: &Measure,
        are_alike: impl Fn(&Sample<R>, &Sample<R>) -> bool,
    ) -> Self {
        let mut scored: Vec<_> = systems.iter().map(|&system| (system, system.last_scored(measure))).collect();
        scored.retain(|(_, last)| !last.is_empty());
        let mut systems_on: foldhash::HashMap<u32, usize> = Default::default();
        for &strand in scored.iter().flat_map(|(_, last)| last.keys()) {
            *systems_on.entry(strand).or_default() += 1;
        }

        // The field forms around the system that has most in common with the others, and takes in the newest first.
        let in_common = |&place: &usize| scored[place].1.keys().map(|strand| systems_on[strand] - 1).sum::<usize>();
        let mut ranked = Vec::from_iter((0..scored.len()).max_by_key(in_common));
        let mut shared: Vec<u32> = ranked.iter().flat_map(|&first| scored[first].1.keys()).copied().collect();
        for (place, (system, last)) in scored.iter().enumerate().rev() {
            let kept: Vec<u32> = shared.iter().copied().filter(|strand| last.contains_key(strand)).collect();
            let fits = kept.len() as f64 >= LEAST_KEPT * shared.len() as f64 && are_alike(scored[ranked[0]].0, system);
            if fits && place != ranked[0] && ranked.len() < MOST_RANKED {
                ranked.push(place);
                shared = kept;
            }
        }
        if ranked.len() < 2 {
            ranked.clear();
            shared.clear();
        }
        shared.sort_unstable();

        let entrant = |(place, (system, last)): (usize, &(&Sample<'a, R>, LastScored))| {
            let is_ranked = ranked.contains(&place);
            if !is_ranked {
                return Entrant {
                    sample: system.without_rules(),
                    is_ranked,
                    answered: last.len(),
                    shared: LastScored::default(),
                };
            }
            let own: LastScored = shared.iter().map(|strand| (*strand, last[strand])).collect();
            let others = ranked.iter().filter(|&&other| other != place).map(|&other| scored[other].0.id.system.clone());
            Entrant {
                sample: system.sharing(&own, others.collect(), measure.clone()),
                is_ranked,
                answered: last.len(),
                shared: own,
            }
        };
        Self { entrants: scored.iter().enumerate().map(entrant).collect(), shared, asked: systems_on.len() }
    }

    pub fn ranked(&self) -> impl Iterator<Item = &Entrant<'a, R>> {
        self.entrants.iter().filter(|entrant| entrant.is_ranked)
    }
}
