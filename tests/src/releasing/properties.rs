//! Seeded properties of the gate and of claims.

use backsight_api::{Backsight, Drill, Figure, Filter, GateRequest, Part, Progress, RowQuery};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const CLASSES: [&str; 7] = ["unstated", "synthetic", "fixture", "replay", "paper", "shadow", "live"];
const CASES: usize = 12;
const RULES: [&str; 10] = [
    "{ kind = 'gates' }",
    "{ kind = 'profiles' }",
    "{ kind = 'no_serious_failure' }",
    "{ kind = 'threshold', metric = 'run_pass_rate', at_least = 0.6 }",
    "{ kind = 'non_inferior', margin = 0.3 }",
    "{ kind = 'evidence', evidence = 'replay' }",
    "{ kind = 'size', size = 11 }",
    "{ kind = 'cost', at_most = 3 }",
    "{ kind = 'latency', at_most = 500 }",
    "{ kind = 'study', evidence = 'replay' }",
];

#[derive(Debug, Clone)]
struct Run {
    passes: bool,
    /// Its place in [`CLASSES`].
    class: usize,
    /// It is so dear and slow that the rest would look better without it.
    is_heavy: bool,
}

/// A policy, and the candidate's runs of a contract's cases. The shipped version passes them all.
#[derive(Debug, Clone)]
struct World {
    rules: Vec<&'static str>,
    runs: Vec<Run>,
}

impl World {
    /// The failed runs come first, and the last always passes.
    fn drawn(rng: &mut ChaCha8Rng) -> Self {
        let length: usize = rng.random_range(1..5);
        // So few cases never pass the default policy, nor any that asks nothing of results.
        let rules = (0..length).map(|_| *RULES.choose(rng).unwrap()).chain([LOW_BAR]).collect();
        let failures: usize = *[0, 0, 1, 5].choose(rng).unwrap();
        let class: usize = *[2, 3, 3, 6].choose(rng).unwrap();
        let has_heavy = rng.random_bool(0.5);
        let run = |case: usize| Run { passes: case >= failures, class, is_heavy: has_heavy && case + 1 == CASES };
        Self { rules, runs: (0..CASES).map(run).collect() }
    }

    fn desk(&self) -> Desk {
        let desk = Desk::new();
        add(&desk, "contract.toml", &contract("", CASES, ""));
        let policy = format!("[policy]\nid = 'p'\nshipped = 'v1'\nrequirements = [{}]\n", self.rules.join(", "));
        register(&desk, &(policy + &study("s", "run_pass_rate", "threshold = 0.5\nsize = 12")));
        let theirs = (0..CASES).map(|case| format!("v1,c{case},pass,replay,1,100"));
        let ours = self.runs.iter().enumerate().map(|(case, run)| {
            let (verdict, spent) =
                (if run.passes { "pass" } else { "fail" }, if run.is_heavy { "50,9000" } else { "1,100" });
            format!("v2,c{case},{verdict},{},{spent}", CLASSES[run.class])
        });
        desk.import(table("system,case,verdict,evidence,cost,latency_ms", theirs.chain(ours)), "");
        desk
    }
}

/// `change` gives the store of the same world with less to show.
fn never_helps(change: impl Fn(&World, Desk, &mut ChaCha8Rng) -> Desk) {
    let (mut rng, mut held, mut stopped) = (ChaCha8Rng::seed_from_u64(6), 0, 0);
    for _ in 0..40 {
        let world = World::drawn(&mut rng);
        let desk = world.desk();
        let before = ships(&desk, "v2");
        let after = ships(&change(&world, desk, &mut rng), "v2");
        assert!(before || !after, "{world:?}");
        held += usize::from(!before);
        stopped += usize::from(before && !after);
    }
    assert!((8..=32).contains(&held) && stopped > 0, "{held} were held, and {stopped} more after the change");
}

#[test]
fn a_missing_run_in_place_of_a_passing_one_never_turns_hold_into_ship() {
    never_helps(|world, _, _| World { rules: world.rules.clone(), runs: world.runs[..CASES - 1].to_vec() }.desk());
}

#[test]
fn a_weaker_class_never_turns_hold_into_ship() {
    never_helps(|world, _, rng| {
        let mut weaker = world.clone();
        for (case, run) in weaker.runs.iter_mut().enumerate() {
            if case == 0 || !run.passes || run.is_heavy {
                run.class = rng.random_range(0..run.class);
            }
        }
        weaker.desk()
    });
}

#[test]
fn a_client_profile_never_turns_hold_into_ship() {
    never_helps(|_, desk, _| {
        add(&desk, "ash.toml", PROFILE);
        desk
    });
}

#[test]
fn no_claim_exceeds_its_weakest_row_stage_or_limit() {
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    let rank = |class: &Value| CLASSES.iter().position(|name| class == name).unwrap_or(0);
    let mut claimed = std::collections::BTreeSet::new();
    for _ in 0..30 {
        let mut class = || -> usize { if rng.random_bool(0.6) { 6 } else { rng.random_range(1..6) } };
        let [study_limit, card_limit, of_stage, theirs, ours] = [(); 5].map(|()| class());
        let (stage, through): (usize, usize) = (rng.random_range(0..7), rng.random_range(0..7));
        let desk = Desk::new();
        let terms = format!(
            "limit = '{}'\nthrough = '{}'\nstages = [{{ stage = '{}', evidence = '{}' }}]",
            CLASSES[card_limit], STAGES[through], STAGES[stage], CLASSES[of_stage]
        );
        register(&desk, &(fresh_study(&format!("limit = '{}'", CLASSES[study_limit])) + &card("k", &terms)));
        let mut records = Vec::new();
        for (system, fresh, weakest) in [("v1", 3, theirs), ("v2", 12, ours)] {
            let odd_one: usize = rng.random_range(0..CASES);
            for (case, mut run) in funnel_runs(system, &json!({ "memory": system }), fresh).into_iter().enumerate() {
                run["evidence"] = json!(if case == odd_one { CLASSES[weakest] } else { "live" });
                run["at"] = json!(now());
                records.push(run);
            }
        }
        add_records(&desk, &records);

        let all = desk.show("studies").0;
        let of_study = study_limit.min(theirs).min(ours);
        let of_card = of_study.min(card_limit).min(if stage <= through { of_stage } else { 6 });
        let found = [&all["studies"][0]["protocols"][0]["supports"], &all["ladders"][0]["earned"]].map(rank);
        assert_eq!(found, [of_study; 2], "{theirs} and {ours}, limited to {study_limit}");
        assert_eq!(rank(&all["cards"][0]["supports"]), of_card, "{terms}");
        claimed.insert(of_card);
    }
    assert!(claimed.len() >= 3, "{claimed:?}");
}

/// Each count of the figures of studies, cards and these systems' requirements opens as many rows as it says. Returns
/// how many figures there were.
pub(super) fn plans_open_their_rows(store: &Backsight, systems: &[&str]) -> usize {
    let progress = &Progress::default();
    let mut shown: Vec<(Figure, Filter)> = Vec::new();
    for system in systems {
        let request = GateRequest { system: Some((*system).to_owned()), ..GateRequest::default() };
        for line in store.readiness(&request, progress).unwrap().unwrap().requirements {
            shown.extend(line.figure.iter().chain(&line.diagnostics).map(|one| (one.clone(), line.filter.clone())));
        }
    }
    let all = store.studies(progress).unwrap();
    for protocol in all.studies.iter().flat_map(|result| &result.protocols) {
        shown.extend(protocol.figure.iter().map(|one| (one.clone(), protocol.filter.clone())));
    }
    for result in &all.cards {
        let stages = result.funnel.iter().flat_map(|stage| [&stage.baseline, &stage.candidate]);
        let figures = result.local.iter().chain(&result.downstream).chain(stages);
        shown.extend(figures.map(|one| (one.clone(), result.filter.clone())));
    }
    for (figure, filter) in &shown {
        let opened = |part: Part| {
            let drill = Some(Drill { selection: figure.rows.clone(), part });
            store.rows(&RowQuery { filter: filter.clone(), drill, ..RowQuery::default() }, progress).unwrap().total
        };
        assert_eq!(figure.n + figure.excluded.values().sum::<u32>(), figure.total, "{:?}", figure.rows);
        assert_eq!(figure.display.breakdown.iter().map(|count| count.count).sum::<u32>(), figure.total);
        assert_eq!(opened(Part::Total), figure.total, "{:?}", figure.rows);
        for count in &figure.display.breakdown {
            assert_eq!(opened(count.part), count.count, "{} of {:?}", count.label, figure.rows);
        }
    }
    shown.len()
}

#[test]
fn counts_of_requirements_studies_and_funnels_open_their_rows() {
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    for _ in 0..5 {
        let desk = Desk::new();
        let mut drawn =
            |length: usize, from: &[char]| -> String { (0..length).map(|_| *from.choose(&mut rng).unwrap()).collect() };
        add(&desk, "contract.toml", &contract("", CASES + 1, ""));
        add(&desk, "ash.toml", PROFILE);
        let early = runs_as(&desk, "v2", &drawn(6, &['p', 'f']), SECOND_TRIAL);
        runs_as(&desk, "v2", &drawn(CASES, &['p', 'p', 'f', 'u']), "--set evidence=replay --set client=Ash");
        let of_calls = "{ kind = 'edge' }, { kind = 'gates', where = { case = ['c2', 'c3'] } }";
        let plans = [
            format!("[policy]\nid = 'p'\nshipped = 'v1'\nrequirements = [{}, {of_calls}]\n", RULES.join(", ")),
            fresh_study(""),
            study("new", "run_pass_rate", "threshold = 0.5\nsize = 7\nstarts_now = true"),
            study("open", "run_pass_rate", "baseline = 'v1'"),
            study("calls", "accuracy", "dataset = 'calls'\nbaseline = 'v1'\nsize = 10"),
            study("dated", "accuracy", "dataset = 'calls'\nfrom = '2020-01-20'"),
            card("whole", ""),
            card("some", "fixtures = ['c0', 'c2', 'c5', 'c12']"),
        ];
        register(&desk, &plans.concat());
        for (system, fresh) in [("v1", 3), ("v2", 10)] {
            add_records(&desk, &funnel_runs(system, &json!({ "memory": system }), fresh));
            let made = calls(system, &drawn(30, &['p', 'p', 'p', 'f', '-', '.']));
            desk.import(made, "--set evidence=replay --set dataset=calls");
        }
        if rng.random_bool(0.5) {
            desk.retract(&early);
        }
        assert!(plans_open_their_rows(&Backsight::at(&desk.store()).unwrap(), &["v2"]) > 40);
    }
}
