//! One run, whole: how it stands and why, its verdicts and its history.

use backsight_record::words::capitalised;
use backsight_record::{
    Abstention, Audience, CheckKind, CheckResult, Error, Finite, Judge, Name, Progress, Response, Result, RunKey,
    RunStatus, Transcript, Verdict, of_run,
};
use backsight_tables::{Judged, RouteRow, keys_of};
use backsight_view::Filter;
use serde::Serialize;
use specta::Type;

use crate::Analysis;
use crate::history::History;
use crate::query::RowTable;

#[derive(Debug, Clone, Serialize, Type)]
pub struct VerdictLine {
    pub check: String,
    pub kind: CheckKind,
    /// Null where there is only a score.
    pub verdict: Option<CheckResult>,
    pub score: Option<Finite>,
    pub evidence: Option<String>,
    pub by: Option<Judge>,
    /// Its name and version.
    pub grader: Option<String>,
    pub serious: bool,
    /// Why it does not decide the run, if it does not.
    pub aside: Option<String>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct RunDetail {
    pub system: String,
    pub case: String,
    pub trial: String,
    pub status: RunStatus,
    /// Why it did not pass.
    pub why: Option<String>,
    pub behaviour: Option<String>,
    /// What the contract's case asks.
    pub request: Option<String>,
    /// Where it was opened from one skill's row: "search was expected, and was not called."
    pub routing: Option<String>,
    pub response: Option<Response>,
    pub abstention: Option<Abstention>,
    /// The worst first.
    pub verdicts: Vec<VerdictLine>,
    /// Null where none was recorded.
    pub transcript: Option<Transcript>,
    pub history: History,
}

fn line(verdict: &Verdict, judged: Option<&Judged>, kind: CheckKind) -> VerdictLine {
    let giver = &verdict.giver;
    let stands = judged.filter(|judged| judged.giver == *giver);
    let aside = match stands {
        _ if giver.overridden => Some("Overridden at its source".to_owned()),
        None => Some("Another verdict on this check stands".to_owned()),
        Some(judged) => judged.aside().map(capitalised),
    };
    let names: Vec<&str> = giver.grader.iter().chain(&giver.version).map(|name| &**name).collect();
    VerdictLine {
        check: verdict.check.to_string(),
        kind: judged.map_or(kind, |judged| judged.kind),
        verdict: stands.map_or(verdict.verdict, |judged| judged.result),
        score: verdict.score,
        evidence: stands.map_or(&verdict.reason, |judged| &judged.reason).as_ref().map(Name::to_string),
        by: giver.by,
        grader: (!names.is_empty()).then(|| names.join(" ")),
        serious: stands.is_some_and(|judged| judged.serious),
        aside,
    }
}

fn routing_of(route: &RouteRow) -> Option<String> {
    let skill = route.expected.as_ref().or(route.forbidden.as_ref())?;
    let asked = if route.expected.is_some() { "was expected" } else { "must not be called" };
    let came = match route.plan.iter().position(|called| called == skill) {
        Some(place) => format!("it was call {} of {}", place + 1, route.plan.len()),
        None if route.plan.is_empty() => "no tool call was recorded".to_owned(),
        None => "it was not called".to_owned(),
    };
    Some(format!("{skill} {asked}, and {came}."))
}

impl Analysis {
    /// The rows of the runs under a filter that hold some words, the worst first.
    pub fn trials(&self, filter: &Filter, search: &str) -> Result<Vec<u32>> {
        self.check_columns(filter.names())?;
        let mut rows = self.runs.frame.search(self.runs.frame.select(filter)?, search)?;
        rows.sort_by_key(|&row| std::cmp::Reverse(self.runs.row(row).status));
        Ok(rows)
    }

    pub fn run_key(&self, row: u32) -> Option<&RunKey> {
        self.runs.rows.get(row as usize).map(|row| &row.key)
    }

    /// The run behind a row of trials or of expected skills, without its transcript, and where that is kept.
    pub fn run(&self, table: RowTable, row: u32) -> Result<(RunDetail, Option<(Audience, Name)>)> {
        let route = if table == RowTable::Routes { self.routes.rows.get(row as usize) } else { None };
        let id = match table {
            RowTable::Runs => Some(row),
            RowTable::Routes => route.map(|route| route.run),
            RowTable::Forecasts => None,
        };
        let row = id
            .and_then(|id| self.runs.rows.get(id as usize))
            .ok_or_else(|| Error::usage("That run is no longer in the table."))?;
        let records = self.records.runs(&keys_of([&row.key.case]), &Progress::default())?;
        let is_recorded = row.status != RunStatus::Missing;
        let run = if is_recorded { records.runs.get(&row.key).map(|entry| entry.last_known()) } else { None };
        let judged = |check: &Name| row.checks.iter().find(|judged| judged.check == *check);
        let recorded = of_run(&records.verdicts, &row.key)
            .into_iter()
            .filter_map(|entry| if row.facts.retracted { Some(entry.last_known()) } else { entry.current() })
            .map(|verdict| line(&verdict, judged(&verdict.check), row.kind));
        let derived = row.checks.iter().filter(|judged| judged.derived).map(|judged| {
            let verdict = Verdict {
                check: judged.check.clone(),
                giver: judged.giver.clone(),
                reason: judged.reason.clone(),
                ..Verdict::default()
            };
            line(&verdict, Some(judged), row.kind)
        });
        let mut verdicts: Vec<VerdictLine> = recorded.chain(derived).collect();
        verdicts.sort_by_key(|line| {
            (line.aside.is_some(), std::cmp::Reverse((line.serious, line.verdict.map(CheckResult::status))))
        });
        let detail = RunDetail {
            system: row.key.system.to_string(),
            case: row.key.case.to_string(),
            trial: row.key.trial.to_string(),
            status: row.status,
            why: row.why.as_ref().map(Name::to_string),
            behaviour: row.behaviour(),
            request: row.case().and_then(|case| case.request.clone()),
            routing: route.and_then(routing_of),
            response: row.response,
            abstention: run.as_ref().and_then(|run| run.abstention.as_deref().cloned()),
            verdicts,
            transcript: None,
            history: self.history(RowTable::Runs, row.facts.id)?,
        };
        Ok((detail, run.and_then(|run| Some((row.key.audience.clone(), run.trace.clone()?)))))
    }
}
