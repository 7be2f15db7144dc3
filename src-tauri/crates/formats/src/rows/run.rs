//! A row about a run: its plan, a skill expected of it, or a check's verdict.

use std::collections::HashMap;

use backsight_record::words::tally;
use backsight_record::{Expectation, Expected, Name, Plan, Record, Run, RunKey, Verdict};

use super::Statement;
use super::cursor::Cursor;
use crate::Role;
use crate::cells::{Unit, check_result, is_absent};

pub(super) fn read(cursor: &mut Cursor) -> Statement {
    let at = cursor.time(Role::At);
    let case = cursor.label(Role::Case);
    if case.is_none() && cursor.layout.has(Role::Case) {
        cursor.refuse(Role::Case, Expected::new("the case's name"));
    }
    let hashed = case.is_none();
    let key = RunKey {
        audience: cursor.audience().unwrap_or_default(),
        dataset: cursor.dataset(),
        system: cursor.system(),
        case: case.unwrap_or_else(|| cursor.hash()),
        // With no trial, a case that is run again is told apart by its time.
        trial: cursor.label(Role::Trial).or_else(|| at.map(|at| at.to_string().into())).unwrap_or_else(|| "1".into()),
    };
    let mut labels = cursor.labels();
    let expectation = |expected| Expectation { run: key.clone(), expected, dims: labels.dims.clone() }.into();
    let mut records: Vec<Record> = skills(cursor.text(Role::Expected)).into_iter().map(expectation).collect();
    let verdict = match cursor.text(Role::Verdict) {
        written if written.eq_ignore_ascii_case("n/a") => check_result("not_applicable").ok(),
        _ => cursor.parsed(Role::Verdict, check_result),
    };
    let (check, score) = (cursor.label(Role::Check), cursor.number(Role::Score, Unit::Fraction));
    if check.is_some() || verdict.is_some() || score.is_some() {
        let check = check.unwrap_or_else(|| "default".into());
        records.push(Verdict { run: key.clone(), check, verdict, score, dims: labels.dims.clone() }.into());
    }
    // Rows of one run may differ in their other columns, so those stay with the row's own record.
    if !records.is_empty() {
        labels.dims.clear();
    }
    let plan = cursor.layout.has(Role::Plan).then(|| Plan(skills(cursor.text(Role::Plan))));
    let (cost, latency_ms) =
        (cursor.number(Role::Cost, Unit::Fraction), cursor.number(Role::LatencyMs, Unit::Fraction));
    records.push(Run { key, at, plan, cost, latency_ms, labels }.into());
    Statement { place: cursor.place(), records, hashed, for_any_audience: false }
}

/// How many rows name a skill that looks like a list, or like another skill.
pub(super) fn doubtful_skills(statements: &[Statement]) -> u32 {
    fn named(statement: &Statement) -> impl Iterator<Item = &Name> {
        statement.records.iter().flat_map(|record| match record {
            Record::Expectation(expectation) => std::slice::from_ref(&expectation.expected),
            Record::Run(Run { plan: Some(plan), .. }) => &plan.0,
            _ => &[],
        })
    }
    let mut spellings: HashMap<String, &Name> = HashMap::new();
    let mut is_doubtful = |skill| {
        let skill: &Name = skill;
        skill.contains([',', '|', '[']) || *spellings.entry(skill.to_lowercase()).or_insert(skill) != skill
    };
    tally(statements.iter().filter(|statement| named(statement).any(&mut is_doubtful)).count())
}

fn skills(cell: &str) -> Vec<Name> {
    // "none" may be a router's real choice, so it stays a name.
    if is_absent(cell) && !cell.eq_ignore_ascii_case("none") {
        return Vec::new();
    }
    cell.split(';').map(str::trim).filter(|skill| !skill.is_empty()).map(Name::from).collect()
}
