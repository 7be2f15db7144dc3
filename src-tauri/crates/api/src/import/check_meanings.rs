//! Deciding what the scores of a check mean, for its whole dataset.

use std::collections::{BTreeMap, BTreeSet};

use backsight_formats::{Meaning, Reading, Role, Table, counts_faults, counts_merits};
use backsight_record::{
    Audience, CheckMeaning, Doubt, Error, ErrorCode, Expected, Finite, ImportOption, ImportQuestion, Name, Record,
    Remedy, Result, Revisable, ScoreMeaning, Verdict,
};

use super::stored::Stored;

type Key = (Audience, Name, Name);

/// What an import shows of one check.
#[derive(Default)]
struct Seen {
    file: Name,
    /// Some score has no verdict beside it.
    is_bare: bool,
    /// Some score is neither 0 nor 1, or came from a table, where a column of scores is only that.
    is_graded: bool,
    lower_is_better: Option<bool>,
    scores: u32,
    sum: f64,
}

impl Seen {
    /// A system that is worth testing seldom earns so little, so such scores may well count faults.
    fn may_count_faults(&self, check: &str) -> bool {
        let (least, under) = if self.is_graded { (20, 0.2) } else { (4, 0.5) };
        let is_low = self.scores >= least && (0.0..under).contains(&(self.sum / f64::from(self.scores)));
        counts_faults(check) || (is_low && !counts_merits(check))
    }
}

#[derive(Default)]
pub(super) struct Decided {
    pub records: Vec<Record>,
    pub questions: Vec<ImportQuestion>,
    /// Each meaning that changes how stored scores read.
    pub changes: Vec<String>,
}

fn is_graded(score: Finite) -> bool {
    score.get() != 0.0 && score.get() != 1.0
}

fn seen_in(readings: &[(&Table, &Reading)], stored: &Stored) -> BTreeMap<Key, Seen> {
    let mut checks: BTreeMap<Key, Seen> = BTreeMap::new();
    for (table, reading) in readings {
        for record in reading.statements.iter().flat_map(|statement| &statement.records) {
            let Record::Verdict(verdict) = record else { continue };
            let Some(score) = verdict.score else { continue };
            let key = (verdict.run.audience.clone(), verdict.run.dataset.clone(), verdict.check.clone());
            let stated = || {
                table.lower_is_better.iter().find(|(check, _)| *check == verdict.check).map(|&(_, is_lower)| is_lower)
            };
            let seen = checks.entry(key).or_insert_with(|| Seen {
                file: table.file.clone(),
                lower_is_better: stated(),
                ..Seen::default()
            });
            seen.scores += 1;
            seen.sum += score.get();
            seen.is_bare |= verdict.verdict.is_none();
            seen.is_graded |= is_graded(score) || !table.is_log();
        }
    }
    // One client's scores may all be 0 or 1 by chance, and so may one file's.
    let mut graded: BTreeSet<(Name, Name)> = checks
        .iter()
        .filter(|(_, seen)| seen.is_graded)
        .map(|((_, dataset, check), _)| (dataset.clone(), check.clone()))
        .collect();
    graded.extend(stored.graded_checks.iter().cloned());
    for ((_, dataset, check), seen) in &mut checks {
        seen.is_graded = graded.contains(&(dataset.clone(), check.clone()));
    }
    checks
}

fn given_meanings(means: &[Meaning], checks: &BTreeMap<Key, Seen>) -> Result<BTreeMap<Name, ScoreMeaning>> {
    let mut given = BTreeMap::new();
    for Meaning { word, meaning, .. } in means.iter().filter(|one| one.is_of(Role::Check)) {
        let refusal =
            |expected: Expected| Error::usage(format!("The check {word} cannot mean \"{meaning}\": {expected}."));
        let meaning: ScoreMeaning = meaning.parse().map_err(refusal)?;
        let names: Vec<&Name> =
            checks.keys().map(|(.., check)| check).filter(|check| check.eq_ignore_ascii_case(word.trim())).collect();
        if names.is_empty() {
            return Err(Error::usage(format!("No check named \"{word}\" has scores in these files.")));
        }
        given.extend(names.into_iter().map(|name| (name.clone(), meaning)));
    }
    Ok(given)
}

/// A score that was stored with its own pass or fail keeps that, so a meaning that says otherwise would change nothing.
fn check_can_hold(
    given: &BTreeMap<Name, ScoreMeaning>,
    readings: &[(&Table, &Reading)],
    stored: &Stored,
) -> Result<()> {
    let statements = readings.iter().flat_map(|(_, reading)| &reading.statements);
    for record in statements.flat_map(|statement| &statement.records) {
        let Record::Verdict(verdict @ Verdict { verdict: None, score: Some(score), .. }) = record else { continue };
        let Some(meaning) = given.get(&verdict.check) else { continue };
        let known = stored.of_cases.verdicts.get(&verdict.key()).and_then(|entry| entry.current()?.verdict);
        if known.is_some() && known != meaning.result(*score) {
            let message =
                format!("The scores of {} are stored with passes and fails that say otherwise.", verdict.check);
            let hint = "Retract the batch that brought them, and import the file again.";
            return Err(Error::new(ErrorCode::Conflict, message).hint(hint).remedy(Remedy::SeeBatches));
        }
    }
    Ok(())
}

/// A flag holds, then what the dataset has recorded, then its contract, then the file's format. A name that speaks of
/// faults leaves the direction open.
pub(super) fn decide(readings: &[(&Table, &Reading)], means: &[Meaning], stored: &Stored) -> Result<Decided> {
    let catalog = stored.catalog;
    let checks = seen_in(readings, stored);
    let mut decided = Decided::default();
    let given = given_meanings(means, &checks)?;
    if !given.is_empty() {
        check_can_hold(&given, readings, stored)?;
    }
    for (key @ (audience, dataset, check), seen) in &checks {
        let own = catalog.check_meanings.get(key);
        let of_dataset =
            catalog.check_meanings.values().filter(|known| (&known.dataset, &known.check) == (dataset, check));
        let known = own.or(of_dataset.min_by_key(|known| (!known.stated, &known.audience)));
        let contract = catalog.contract_for(audience, dataset).and_then(|entry| entry.current());
        let is_declared = contract.is_some_and(|contract| contract.checks.iter().any(|declared| declared.id == *check));
        let is_pass_or_fail = seen.is_bare && !seen.is_graded;
        let (meaning, stated) = match (given.get(check), known, seen.lower_is_better) {
            (Some(&meaning), ..) => (meaning, true),
            (_, Some(known), _) if known.stated || !known.meaning.is_pass_or_fail() || !seen.is_graded => {
                (known.meaning, known.stated)
            }
            (_, Some(known), _) => (ScoreMeaning::new(false, known.meaning.lower_is_better()), false),
            (.., Some(is_lower)) => (ScoreMeaning::new(is_pass_or_fail, is_lower), false),
            _ if !seen.is_bare => continue,
            _ if is_declared || !seen.may_count_faults(check) => (ScoreMeaning::new(is_pass_or_fail, false), false),
            _ => {
                let choices = [true, false].map(|is_lower| {
                    ImportOption::means(Role::Check, check, ScoreMeaning::new(is_pass_or_fail, is_lower).name())
                });
                let question =
                    ImportQuestion::one_of(&seen.file, Doubt::CheckDirection { check: check.to_string() }, choices);
                if decided.questions.iter().all(|asked| asked.doubt != question.doubt) {
                    decided.questions.push(question);
                }
                continue;
            }
        };
        if own.is_some_and(|own| own.meaning != meaning) {
            decided
                .changes
                .push(format!("In {dataset}, all scores of {check} now read as {}.", meaning.name().replace('_', " ")));
        }
        let record = CheckMeaning {
            audience: audience.clone(),
            dataset: dataset.clone(),
            check: check.clone(),
            meaning,
            stated,
        };
        if own != Some(&record) {
            decided.records.push(record.into());
        }
    }
    decided.changes.dedup();
    Ok(decided)
}

/// Where nobody is there to answer, the scores are stored with no meaning, and so pass and fail nothing.
pub(super) fn left_open(question: &ImportQuestion) -> Option<String> {
    let Doubt::CheckDirection { check } = &question.doubt else { return None };
    Some(format!("Which way the check {check} is good has not been said, so its scores decide nothing."))
}
