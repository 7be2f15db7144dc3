//! A row about a run: what it did, a skill expected of it, or a check's verdict.

use std::collections::HashMap;

use backsight_record::words::to_u32;
use backsight_record::{
    Abstention, CheckResult, Contract, Dims, Expectation, Expected, Giver, Judge, Name, Plan, Planned, Record,
    Response, Result, Run, RunKey, Transcript, Verdict,
};

use super::Statement;
use super::cursor::{Cursor, Field};
use crate::Role;
use crate::cells::{Unit, check_result, is_absent, yes_or_no};
use crate::table::plain_name;

pub(crate) fn judge(cell: &str) -> Result<Judge, Expected> {
    match plain_name(cell).as_str() {
        "human" => Ok(Judge::Person),
        "llm" | "llm_judge" => Ok(Judge::Model),
        name => name.parse(),
    }
}

/// The verdicts that the row's own cells give. Where there are several columns, each is a check under its heading.
fn own_verdicts(cursor: &mut Cursor, dims: &Dims) -> Vec<Verdict> {
    let layout = cursor.layout;
    let named = cursor.label(Role::Check);
    if layout.columns(Role::Verdict).len() < 2 && layout.columns(Role::Score).len() < 2 {
        return Vec::from_iter(own_verdict(cursor, named, Some(Role::Verdict.into()), Some(Role::Score.into()), dims));
    }
    let mut verdicts = Vec::new();
    for role in [Role::Verdict, Role::Score] {
        for (nth, &column) in layout.columns(role).iter().enumerate() {
            let heading = &cursor.table.columns[column].name;
            let check = named.as_ref().map_or_else(|| heading.clone(), |named| format!("{named}/{heading}").into());
            let field = |wanted: Role| (wanted == role).then_some(Field(role, nth));
            verdicts.extend(own_verdict(cursor, Some(check), field(Role::Verdict), field(Role::Score), dims));
        }
    }
    verdicts
}

fn own_verdict(
    cursor: &mut Cursor,
    check: Option<Name>,
    verdict: Option<Field>,
    score: Option<Field>,
    dims: &Dims,
) -> Option<Verdict> {
    let verdict = verdict.and_then(|field| match cursor.text(field) {
        written if written.eq_ignore_ascii_case("n/a") => Some(CheckResult::NotApplicable),
        _ => cursor.parsed(field, check_result),
    });
    let score = score.and_then(|field| cursor.number(field, Unit::Fraction));
    let giver = Giver { by: cursor.parsed(Role::By, judge), grader: cursor.label(Role::Grader), ..Giver::default() };
    let serious = cursor.parsed(Role::Serious, yes_or_no);
    let reason = cursor.label(Role::Reason);
    if check.is_none() && verdict.is_none() && score.is_none() {
        return None;
    }
    let check = check.unwrap_or_else(|| "default".into());
    Some(Verdict { check, giver, verdict, score, serious, reason, dims: dims.clone(), ..Verdict::default() })
}

/// How the run ended, where its cells say. Only a table that can record an abstention can show that there was none.
fn respond(cursor: &Cursor, run: &mut Run) -> Result<()> {
    let answer = cursor.label(Role::Answer).map(|answer| answer.to_string());
    if cursor.layout.has(Role::Abstention) {
        let stated = cursor.text(Role::Abstention);
        let reason = match yes_or_no(stated) {
            Ok(true) => Some("No reason was given"),
            Ok(false) => None,
            Err(_) => Some(stated).filter(|stated| !is_absent(stated)),
        };
        run.abstention =
            reason.map(|reason| Box::new(Abstention { reason: reason.to_owned(), state: None, policy: None }));
        let is_silent = (cursor.layout.has(Role::Answer) && answer.is_none()) || run.error.is_some();
        run.response = Some(if reason.is_some() {
            Response::Abstained
        } else if is_silent {
            Response::NoOutput
        } else {
            Response::Answered
        });
    }
    if run.trace.is_none() {
        run.trace = cursor.table.spool.keep(&Transcript { answer, ..Transcript::default() })?;
    }
    Ok(())
}

/// A blank cell leaves the plan that the row's transcript shows.
fn plan(cursor: &Cursor, logged: Option<Plan>) -> Option<Plan> {
    if !cursor.layout.has(Role::Plan) {
        return logged;
    }
    let own = skills(cursor.text(Role::Plan));
    if own.is_empty() && logged.is_some() { logged } else { Some(Plan(own)) }
}

fn error(cursor: &Cursor) -> Option<Name> {
    match yes_or_no(cursor.text(Role::Error)) {
        Ok(true) => Some("It ended in an error".into()),
        Ok(false) => None,
        Err(_) => cursor.label(Role::Error).filter(|error| !is_absent(error)),
    }
}

pub(super) fn read(cursor: &mut Cursor) -> Result<Statement> {
    let attached = cursor.attached().cloned().unwrap_or_default();
    let audience = cursor.audience().unwrap_or_default();
    let dataset = cursor.dataset();
    let place = cursor.place();
    let statement =
        |records: Vec<Record>, hashed: bool| Ok(Statement { place, records, hashed, for_any_audience: false });
    if let Some(contract) = attached.contract {
        if contract.profile.is_some() && audience.client().is_none() {
            cursor.refuse(Role::Client, Expected::new("the client whose profile it is"));
        }
        return statement(vec![Contract { audience, dataset, ..*contract }.into()], false);
    }
    let at = cursor.time(Role::At);
    // A run that never happened has no metadata to take a case from.
    let case = cursor.label(Role::Case).or_else(|| attached.planned.then(|| cursor.cell_under("case").into()));
    if case.is_none() && cursor.layout.has(Role::Case) {
        cursor.refuse(Role::Case, Expected::new("the case's name"));
    }
    let hashed = case.is_none();
    let key = RunKey {
        audience,
        dataset,
        system: cursor.system(),
        case: case.unwrap_or_else(|| cursor.hash()),
        // With no trial, a case that is run again is told apart by its time.
        trial: cursor.label(Role::Trial).or_else(|| at.map(|at| at.to_string().into())).unwrap_or_else(|| "1".into()),
        round: cursor.label(Role::Round),
    };
    let mut labels = cursor.labels();
    if attached.planned {
        return statement(vec![Planned { key, at, labels }.into()], hashed);
    }

    // Rows of one run may differ in their other columns, so those stay with the row's own record.
    let is_whole_run = cursor.attached().is_some();
    let dims = if is_whole_run { Dims::new() } else { labels.dims.clone() };
    let mut records: Vec<Record> = Vec::new();
    // A log that records no tool calls says nothing of routing.
    if !cursor.table.is_log() || attached.plan.is_some() || cursor.layout.has(Role::Plan) {
        for (role, forbidden) in [(Role::Expected, false), (Role::Forbidden, true)] {
            for expected in skills(cursor.text(role)) {
                records.push(Expectation { run: key.clone(), expected, forbidden, dims: dims.clone() }.into());
            }
        }
    }
    let pass_at = cursor.number(Role::PassAt, Unit::Fraction);
    for mut verdict in attached.verdicts.into_iter().chain(own_verdicts(cursor, &dims)) {
        let by_score = verdict.score.zip(pass_at).map(|(score, mark)| CheckResult::of(score.get() >= mark.get()));
        verdict.run = key.clone();
        verdict.verdict = verdict.verdict.or(by_score);
        verdict.giver.overridden |= attached.overridden;
        records.push(verdict.into());
    }
    if !records.is_empty() && !is_whole_run {
        labels.dims.clear();
    }
    let mut run = Run {
        key,
        at,
        due_at: cursor.time(Role::DueAt),
        plan: plan(cursor, attached.plan),
        cost: cursor.number(Role::Cost, Unit::Fraction),
        latency_ms: cursor.number(Role::LatencyMs, Unit::Fraction),
        error: error(cursor),
        response: attached.response,
        abstention: attached.abstention,
        configuration: cursor.label(Role::Configuration),
        versions: attached.versions,
        nature: cursor.parsed(Role::ResultKind, |cell| plain_name(cell).parse()).or(attached.nature),
        trace: attached.trace,
        cached: attached.cached,
        caveats: attached.caveats,
        labels,
    };
    respond(cursor, &mut run)?;
    records.reserve_exact(1);
    records.push(run.into());
    records.shrink_to_fit();
    statement(records, hashed)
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
    to_u32(statements.iter().filter(|statement| named(statement).any(&mut is_doubtful)).count())
}

fn skills(cell: &str) -> Vec<Name> {
    // "none" may be a router's real choice, so it stays a name.
    if is_absent(cell) && !cell.eq_ignore_ascii_case("none") {
        return Vec::new();
    }
    cell.split(';').map(str::trim).filter(|skill| !skill.is_empty()).map(Name::from).collect()
}
