//! Which of a JUnit report's tests were run in one sitting, and which are attempts at one test.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use backsight_record::{CheckResult, Name, digest};

use super::gather::Log;
use super::junit::{FORMAT, judged};
use super::trial::Trial;

/// pytest writes an element for each attempt, an empty one for an attempt that failed and was run again, and two for a
/// test that failed and then broke in its teardown.
pub(super) fn mend_pytest(trials: &mut Vec<Trial>, first: usize, stated: Option<usize>) {
    let mut own = trials.split_off(first);
    own.dedup_by(|later, earlier| {
        let is_teardown = later.case == earlier.case && earlier.has_result(CheckResult::Fail) && later.error.is_some();
        if is_teardown {
            earlier.error = later.error.clone();
        }
        is_teardown
    });
    // Its total leaves reruns out and counts subtests in. It equals the elements where a test simply ran twice.
    if stated.is_some_and(|stated| stated != own.len()) {
        fail_all_but_the_last_attempt(&mut own);
    }
    trials.append(&mut own);
}

/// A suite whose total counts each test once has listed its reruns, whatever wrote it.
pub(super) fn mend_reruns(trials: &mut [Trial], stated: Option<usize>) {
    if stated == Some(trials.iter().map(|trial| &trial.case).collect::<HashSet<_>>().len()) {
        fail_all_but_the_last_attempt(trials);
    }
}

fn fail_all_but_the_last_attempt(trials: &mut [Trial]) {
    let mut later = HashSet::new();
    for attempt in trials.iter_mut().rev() {
        if !later.insert(attempt.case.clone()) && attempt.passes() {
            attempt.attached.verdicts = judged(CheckResult::Fail, Some("It failed, and was run again".into()));
        }
    }
}

/// A report's folder, or none for the folders that each module of one build has.
fn build_of(log: &Log) -> Option<PathBuf> {
    let is_maven =
        log.folder_name(0).is_some_and(|name| ["surefire-reports", "failsafe-reports"].contains(&name.as_str()));
    let is_gradle = log.folder_name(1).is_some_and(|name| name == "test-results");
    if is_maven || is_gradle { None } else { log.folder.clone() }
}

fn round_of(log: &Log) -> Option<Name> {
    log.trials.first()?.round.clone()
}

/// Maven and Gradle write a report for each class. Those in one folder are one round, until a test comes again.
pub(super) fn join_rounds(logs: &mut [&mut Log]) {
    let mut folders: HashMap<_, Vec<&mut Log>> = HashMap::new();
    for log in logs.iter_mut().filter(|log| log.format == FORMAT && !log.trials.is_empty()) {
        folders.entry(build_of(log)).or_default().push(log);
    }
    for mut reports in folders.into_values() {
        reports
            .sort_by_cached_key(|log| (log.trials.iter().filter_map(|trial| trial.at.clone()).min(), log.file.clone()));
        let mut rounds: Vec<Vec<&mut Log>> = Vec::new();
        let mut seen: HashSet<Option<Name>> = HashSet::new();
        for log in reports {
            if rounds.is_empty() || log.trials.iter().any(|trial| seen.contains(&trial.case)) {
                rounds.push(Vec::new());
                seen.clear();
            }
            seen.extend(log.trials.iter().map(|trial| trial.case.clone()));
            if let Some(round) = rounds.last_mut() {
                round.push(log);
            }
        }
        for reports in rounds.iter_mut().filter(|reports| reports.len() > 1) {
            let is_timed = reports[0].trials.iter().any(|trial| trial.at.is_some());
            let own: Vec<Option<Name>> = reports.iter().map(|log| round_of(log)).collect();
            let round = if is_timed { own[0].clone() } else { Some(digest(&own)) };
            reports.iter_mut().flat_map(|log| &mut log.trials).for_each(|trial| trial.round = round.clone());
        }
    }
}
