//! What kind of table it is, where its columns' values say more than their headings.

use backsight_record::words::{counted, to_u32};
use backsight_record::{Doubt, ImportOption, ImportQuestion, Result, TableKind};

use super::answers::is_no_chance;
use super::clues::Clues;
use super::estimates::is_an_estimate;
use super::headings::{CALLS, CHANCES, OUTCOMES, PREDICTIONS, STRONG_CHANCES};
use super::plausibility::LEAST_ROWS;
use super::proposer::Proposer;
use super::runs::{is_verdict, routes};
use super::{Interpretation, clues_of};
use crate::cells::is_absent;
use crate::known::ragas_metrics;
use crate::meanings::check_word;
use crate::table::{Row, plain_name};
use crate::{Layout, Mapping, Role, Table};

fn ask(file: &str, kinds: [TableKind; 2]) -> ImportQuestion {
    ImportQuestion::one_of(file, Doubt::TableKind, kinds.map(|table| ImportOption::Table { table }))
}

pub(super) fn decide(table: &Table, reading: &mut Interpretation) -> Result<()> {
    if reading.mapping.table.is_some() {
        return Ok(());
    }
    let layout = Layout::new(table, &reading.mapping)?;
    let clues = clues_of(table);
    let is_readable = layout.check(table).is_ok();
    let any = |test: &dyn Fn(&Clues) -> bool| clues.iter().any(test);
    let is_chance = |column: &Clues| column.is_share() || column.is_bare_percent();
    let has_chances = any(&|column| column.says(&STRONG_CHANCES) && is_chance(column));
    let has_calls = any(&|column| column.says(&CALLS) && column.is_call());
    let may_call = |column: &Clues| {
        column.says(&["signal", "call", "stance", "prediction", "predicted", "pred"])
            && (2..=7).contains(&column.distinct())
            && (column.is_text() || column.is_signs())
    };
    let is_unused_share = |column: &Clues| {
        layout.has(Role::Outcome) && column.is_share() && !is_no_chance(column) && layout.is_free(column.place)
    };
    let forecasts = [&STRONG_CHANCES[..], &PREDICTIONS, &["forecast"]].concat();
    let may_forecast = any(&|column| column.says(&forecasts) && (is_chance(column) || column.is_call()));
    let has_no_answers = layout
        .columns_of(&[Role::Probability, Role::Direction])
        .iter()
        .all(|&column| table.values(column).next().is_none());
    let kind = match layout.kind {
        TableKind::Prices if has_chances => TableKind::Forecasts,
        TableKind::Prices if has_calls || any(&may_call) => {
            reading.questions.push(ask(&table.file, [TableKind::Forecasts, TableKind::Prices]));
            TableKind::Forecasts
        }
        _ if !is_readable && (any(&is_verdict) || ragas_metrics(table).is_some() || routes(&clues).is_some()) => {
            TableKind::Runs
        }
        TableKind::Outcomes
            if may_forecast
                || any(&is_an_estimate)
                || has_calls
                || (!is_readable && any(&|column| column.is_share())) =>
        {
            TableKind::Forecasts
        }
        TableKind::Outcomes if table.row_count() >= LEAST_ROWS && any(&is_unused_share) => {
            reading.questions.push(ask(&table.file, [TableKind::Forecasts, TableKind::Outcomes]));
            TableKind::Forecasts
        }
        TableKind::Forecasts if has_no_answers && is_only_outcomes(&layout, &clues) => TableKind::Outcomes,
        _ => return Ok(()),
    };
    let other = Mapping { table: Some(kind), ..reading.mapping.clone() };
    if Layout::new(table, &other).is_ok() {
        reading.mapping = other;
    }
    Ok(())
}

/// Something in it says what happened, and nothing in it could be a forecast.
fn is_only_outcomes(layout: &Layout, clues: &[Clues]) -> bool {
    let is_named = |column: &&Clues| column.says(&OUTCOMES) && !column.is_time();
    let could_answer = |column: &Clues| column.is_call() || (column.is_number() && !column.says(&["id", "question"]));
    let others = [Role::Score, Role::Low, Role::High, Role::Value, Role::Quantiles, Role::Claim, Role::Outcome];
    let has_answer_role = layout.has_answer() || layout.has_any(&others);
    let names_a_forecast =
        |column: &Clues| (column.says(&STRONG_CHANCES) || column.says(&PREDICTIONS)) && column.distinct() > 0;
    !has_answer_role
        && !clues.iter().any(names_a_forecast)
        && clues.iter().filter(is_named).any(|column| column.is_outcome() || column.is_of_labels())
        && !clues.iter().filter(|column| !is_named(column)).any(could_answer)
}

impl Proposer<'_> {
    /// Scores with nothing that they could be calls on may be an evaluation's.
    pub(super) fn ask_if_runs(&mut self) {
        use Role::*;
        let others = [Low, High, Value, Claim, Outcome, Change, Observed, Subject, BullishAt];
        let is_of_forecasts = Role::answers().chain(others).any(|role| self.has(role));
        let has_scores = self.has(Score) || !self.free(|column| column.is_share()).is_empty();
        if has_scores && !is_of_forecasts && !self.is_kind_given() {
            self.questions = vec![ask(&self.table.file, [TableKind::Runs, TableKind::Forecasts])];
        }
    }
}

/// A tournament's table holds questions of every type. Those that are not of yes or no are no missing answers.
pub(super) fn drop_other_question_types(table: &mut Table, reading: &mut Interpretation) -> Result<()> {
    const OTHER_TYPES: [&str; 8] = [
        "numeric",
        "multiple_choice",
        "multiplechoice",
        "date",
        "discrete",
        "continuous",
        "categorical",
        "free_response",
    ];
    let Some(types) = table.place_of(&["type", "question_type", "questiontype", "question.type"]) else {
        return Ok(());
    };
    let layout = Layout::new(table, &reading.mapping)?;
    let has_other_answers = layout.has_any(&[
        Role::Low,
        Role::High,
        Role::Value,
        Role::Quantiles,
        Role::Observed,
        Role::Estimate,
        Role::Chance,
        Role::ChanceOf,
    ]);
    if !layout.is_of_questions()
        || has_other_answers
        || !table.values(types).any(|cell| cell.eq_ignore_ascii_case("binary"))
    {
        return Ok(());
    }
    let clues = clues_of(table);
    let places = |test: &dyn Fn(&Clues) -> bool| -> Vec<usize> {
        clues.iter().filter(|column| test(column)).map(|column| column.place).collect()
    };
    let chances = match layout.columns(Role::Probability) {
        [] => places(&|column| column.says(&CHANCES) && column.is_number()),
        given => given.to_vec(),
    };
    let outcomes = places(&|column| column.says(&["outcome", "resolution", "result"]) && !column.is_time());
    let says_yes_or_no = |row: &Row| match layout.kind {
        TableKind::Forecasts => chances.is_empty() || chances.iter().any(|&column| !is_absent(row.cell(column))),
        _ => outcomes.iter().any(|&column| check_word(Role::Outcome, row.cell(column)).is_ok()),
    };
    let before = table.rows.len();
    table.rows.retain(|row| !OTHER_TYPES.contains(&plain_name(row.cell(types)).as_str()) || says_yes_or_no(row));
    if table.rows.len() < before {
        let left = counted(to_u32(before - table.rows.len()), "row");
        reading.warnings.push(format!(
            "{}: only questions of yes or no are read, which leaves out {left} of other types.",
            table.file
        ));
    }
    Ok(())
}
