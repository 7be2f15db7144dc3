//! Each grader version's record: on its controls, and against people. It decides whether a model is trusted.

use std::collections::{BTreeMap, BTreeSet};

use backsight_record::words::{counted, decimal, to_u32};
use backsight_record::{
    Catalog, Check, CheckResult, Contract, Control, ControlKind, Finite, Giver, Instant, Judge, Name, RevisionHistory,
    RunKey, RunRecords, Verdict,
};
use backsight_stats::{Estimate, kappa, kappa_interval};

/// Unless the contract states others.
const MIN_KAPPA: f64 = 0.6;
const MIN_REVIEWS: u32 = 30;

/// Dataset, check, and who gave the verdicts.
pub type GraderKey = (Name, Name, Giver);

/// A run that both the grader and a person passed or failed.
pub struct Pair<'a> {
    pub run: &'a RunKey,
    /// Whether each passed it, and why.
    pub grader: (bool, Option<Name>),
    pub person: (bool, Option<Name>),
}

pub struct Tried {
    pub control: Control,
    /// Nothing if this version has not been run on the control as it is now.
    pub got: Option<CheckResult>,
    pub reason: Option<Name>,
}

#[derive(Default)]
pub struct Assessment<'a> {
    pub declared: Option<Check>,
    pub verdicts: u32,
    pub last_used: Option<Instant>,
    pub pairs: Vec<Pair<'a>>,
    /// Reviewed, but one side gave no pass or fail, or people disagree with each other.
    pub unpaired: u32,
    pub controls: Vec<Tried>,
}

impl Assessment<'_> {
    /// By the person's verdict and then the grader's, passes first.
    pub fn table(&self) -> [[u32; 2]; 2] {
        let mut table = [[0; 2]; 2];
        self.pairs.iter().for_each(|pair| table[usize::from(!pair.person.0)][usize::from(!pair.grader.0)] += 1);
        table
    }

    pub fn cases(&self) -> usize {
        self.pairs.iter().map(|pair| &pair.run.case).collect::<BTreeSet<_>>().len()
    }

    pub fn kappa(&self) -> (Option<f64>, Option<Estimate>) {
        let table = self.table().map(|row| row.map(f64::from));
        (kappa(table).map(|(value, _)| value), kappa_interval(table, self.cases()))
    }

    /// The kappa that its interval must clear, and on how many answers.
    pub fn level(&self) -> (f64, u32) {
        let grading = self.declared.as_ref().map(|check| &check.grading);
        (
            grading.and_then(|own| own.min_kappa).map_or(MIN_KAPPA, Finite::get),
            grading.and_then(|own| own.min_reviews).unwrap_or(MIN_REVIEWS),
        )
    }

    /// What stands between it and being trusted.
    pub fn wants(&self) -> Vec<String> {
        let mut wants = Vec::new();
        let absent =
            ControlKind::ALL.iter().filter(|&&kind| !self.controls.iter().any(|tried| tried.control.kind == kind));
        let absent: Vec<String> = absent.map(|kind| kind.name().replace('_', "-")).collect();
        if !absent.is_empty() {
            wants.push(format!("It has no {} control", absent.join(" or ")));
        }
        let those = |test: fn(&Tried) -> bool| {
            Some(to_u32(self.controls.iter().filter(|tried| test(tried)).count())).filter(|&count| count > 0)
        };
        wants.extend(
            those(|tried| tried.got.is_some_and(|got| got != tried.control.should))
                .map(|wrong| format!("It got {} wrong", counted(wrong, "control"))),
        );
        wants.extend(
            those(|tried| tried.got.is_none())
                .map(|untried| format!("It has not been run on {}", counted(untried, "control"))),
        );
        let ((least, reviews), done) = (self.level(), to_u32(self.pairs.len()));
        wants.extend(match self.kappa().1 {
            _ if done < reviews => {
                Some(format!("People have judged {} that it judged, and {reviews} are needed", counted(done, "answer")))
            }
            None => Some(
                "Its agreement with people has no interval: that needs five cases, with passes and failures".to_owned(),
            ),
            Some(bounds) => (bounds.low < least).then(|| {
                format!(
                    "Its kappa may be as low as {}, and must be at least {}",
                    decimal(bounds.low, 2),
                    decimal(least, 2)
                )
            }),
        });
        wants
    }
}

fn passes(verdict: &Verdict, declared: Option<&Check>) -> Option<bool> {
    let result = verdict.verdict.or_else(|| declared?.by_score(verdict.score?));
    result
        .filter(|result| matches!(result, CheckResult::Pass | CheckResult::Fail))
        .map(|result| result == CheckResult::Pass)
}

/// Every model grader, and any other that has controls or that people have judged beside.
pub fn assess<'a>(catalog: &Catalog, records: &'a RunRecords) -> BTreeMap<GraderKey, Assessment<'a>> {
    let is_notable = |giver: &Giver| matches!(giver.by, Some(Judge::Model | Judge::Person));
    let notable: BTreeSet<(&Name, &Name)> = records
        .verdicts
        .keys()
        .filter(|(_, (_, giver))| is_notable(giver))
        .map(|(run, (check, _))| (&run.dataset, check))
        .chain(catalog.controlled.keys().map(|(_, dataset, check, ..)| (dataset, check)))
        .collect();
    let contracts: Vec<Contract> =
        catalog.contracts.values().filter_map(RevisionHistory::current).map(|contract| contract.into_owned()).collect();
    let of_dataset =
        |dataset: &Name| contracts.iter().filter(|contract| contract.dataset == *dataset).collect::<Vec<_>>();
    let start = |(dataset, check, giver): &GraderKey| {
        let tried = |(contract, control): (&Contract, &Control)| {
            let key = (contract.audience.clone(), dataset.clone(), check.clone(), giver.clone(), control.id.clone());
            let result = catalog
                .controlled
                .get(&key)
                .and_then(RevisionHistory::current)
                .filter(|result| result.digest == control.digest());
            Tried {
                control: control.clone(),
                got: result.as_ref().and_then(|result| result.verdict),
                reason: result.and_then(|result| result.reason.clone()),
            }
        };
        let controls = of_dataset(dataset)
            .into_iter()
            .flat_map(|contract| contract.controls.iter().map(move |control| (contract, control)));
        Assessment {
            declared: of_dataset(dataset)
                .into_iter()
                .flat_map(|contract| &contract.checks)
                .find(|own| own.id == *check)
                .cloned(),
            controls: controls.filter(|(_, control)| control.check == *check).map(tried).collect(),
            ..Assessment::default()
        }
    };
    let mut graders: BTreeMap<GraderKey, Assessment> = BTreeMap::new();
    for ((_, dataset, check, giver, _), entry) in catalog.controlled.iter().filter(|(_, entry)| entry.stands()) {
        let grader = graders.entry((dataset.clone(), check.clone(), giver.clone())).or_insert_with_key(start);
        grader.last_used = grader.last_used.max(entry.live().map(|revision| revision.stamp.time).max());
    }
    let counts = |(run, (check, _)): &(RunKey, (Name, Giver))| {
        notable.contains(&(&run.dataset, check)) && records.runs.get(run).is_some_and(RevisionHistory::stands)
    };
    let given: Vec<_> = records
        .verdicts
        .iter()
        .filter(|(key, _)| counts(key))
        .filter_map(|((run, _), entry)| Some((run, entry, entry.current()?)))
        .collect();
    for on_check in given.chunk_by(|a, b| a.0 == b.0 && a.2.check == b.2.check) {
        let (people, others): (Vec<_>, Vec<_>) =
            on_check.iter().partition(|(.., verdict)| verdict.giver.by == Some(Judge::Person));
        let people: Vec<&Verdict> =
            people.into_iter().map(|(.., verdict)| &**verdict).filter(|verdict| !verdict.giver.overridden).collect();
        // A verdict that was overridden is in no rate, and is just what agreement is measured on.
        for (run, entry, verdict) in others {
            let key =
                (run.dataset.clone(), verdict.check.clone(), Giver { overridden: false, ..verdict.giver.clone() });
            let grader = graders.entry(key).or_insert_with_key(start);
            (grader.verdicts, grader.last_used) =
                (grader.verdicts + 1, grader.last_used.max(entry.live().map(|revision| revision.stamp.time).max()));
            let said = |verdict: &Verdict| Some((passes(verdict, grader.declared.as_ref())?, verdict.reason.clone()));
            let theirs: Vec<_> = people.iter().filter_map(|person| said(person)).collect();
            match theirs.first().filter(|first| theirs.iter().all(|other| other.0 == first.0)).zip(said(verdict)) {
                Some((person, own)) => grader.pairs.push(Pair { run, grader: own, person: person.clone() }),
                None => grader.unpaired += u32::from(!people.is_empty()),
            }
        }
    }
    graders.retain(|(.., giver), grader| {
        giver.by == Some(Judge::Model) || !grader.pairs.is_empty() || !grader.controls.is_empty()
    });
    graders
}
