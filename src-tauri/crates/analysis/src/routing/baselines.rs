//! What a router that ignored the case would score.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use backsight_record::Name;
use backsight_tables::{Grade, Graded, RouteRow};
use backsight_view::{BaselineName, Depth, Measure};

use super::commonest;
use crate::figures::{BaselineKind, BaselineScores, PairedScores, Sample};

pub(crate) struct Baselines<'a> {
    /// How many skills the system was expected to call, or did call.
    skills: usize,
    /// Each expected skill's place, from the commonest at 0.
    ranks: HashMap<&'a Name, usize>,
}

impl<'a> Baselines<'a> {
    /// The commonest skills are those of each slice, but across its skills: within one skill's rows the answer is given away.
    pub fn for_parts(system: &Sample<'a, RouteRow>, parts: &[Sample<'a, RouteRow>]) -> Vec<Arc<Self>> {
        let live = |row: &&RouteRow| !row.facts.retracted;
        let known: HashSet<&Name> =
            system.rows().filter(live).flat_map(|row| row.plan.iter().chain(&row.expected)).collect();
        let apart_from_skill = |part: &Sample<RouteRow>| -> Vec<String> {
            part.group
                .iter()
                .filter(|(name, _)| !name.eq_ignore_ascii_case("skill"))
                .map(|(_, value)| value.clone())
                .collect()
        };
        let mut expected: BTreeMap<Vec<String>, Vec<&Name>> = BTreeMap::new();
        for part in parts {
            expected
                .entry(apart_from_skill(part))
                .or_default()
                .extend(part.rows().filter(live).flat_map(|row| &row.expected));
        }
        let mut baselines: BTreeMap<Vec<String>, Arc<Self>> = BTreeMap::new();
        for (slice, skills) in expected {
            let ranks = commonest(skills.into_iter()).into_iter().zip(0..).collect();
            baselines.insert(slice, Arc::new(Self { skills: known.len().max(1), ranks }));
        }
        parts.iter().map(|part| baselines[&apart_from_skill(part)].clone()).collect()
    }

    pub fn paired_scores(&self, rows: &[&RouteRow], depth: Depth) -> PairedScores {
        let distinct = |row: &RouteRow| row.places(depth).iter().collect::<HashSet<_>>().len();
        let named = |row: &RouteRow| match depth {
            Depth::Anywhere => distinct(row),
            Depth::First => 1,
            Depth::FirstThree => 3,
        };
        let names_it = |row: &RouteRow| {
            row.expected.as_ref().and_then(|skill| self.ranks.get(skill)).is_some_and(|&rank| rank < named(row))
        };
        let values = rows.iter().map(|row| f64::from(names_it(row))).collect();
        let commonest =
            BaselineScores { name: BaselineName::CommonestSkills(depth), values, kind: BaselineKind::Counted };
        let values = rows.iter().map(|row| (distinct(row) as f64 / self.skills as f64).min(1.0)).collect();
        let chance = BaselineScores { name: BaselineName::ChancePlan, values, kind: BaselineKind::Measured };
        PairedScores {
            ours: rows.iter().map(|row| f64::from(row.grade(&Measure::Routed(depth)) == Grade::Hit)).collect(),
            baselines: vec![commonest, chance],
            lower_is_better: false,
            answers: None,
        }
    }
}
