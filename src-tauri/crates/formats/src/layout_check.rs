//! Whether a table has the roles that its kind needs.

use backsight_record::{Error, Remedy, Result, TableKind};

use crate::named::list_columns;
use crate::table::Native;
use crate::{Layout, Role, Table};

impl Layout {
    pub(crate) fn has_answer(&self) -> bool {
        Role::answers().any(|role| self.has(role))
    }

    /// Fails unless the table has the roles that its kind needs.
    pub fn check(&self, table: &Table) -> Result<()> {
        use Role::{
            Abstention, At, BearishAt, BullishAt, Chance, ChanceOf, Change, Claim, Direction, Estimate, Expected,
            Forbidden, From, High, Low, Metric, N, Observed, Odds, Outcome, OutcomeLabel, Plan, Price, Probability,
            Quantiles, Question, Regime, Roster, Score, Subject, To, Value, Verdict,
        };
        if let Some(error) = &self.bad_meaning {
            return Err(error.clone());
        }
        let own_records = matches!(table.native, Some(Native::Questions | Native::Records(_) | Native::Log(_)));
        let (lack, roles): (&str, &[Role]) = match self.kind {
            TableKind::Forecasts
                if !own_records
                    && !self.has_answer()
                    && !self.has_any(&[Score, Low, High, Value, Quantiles, Claim]) =>
            {
                (
                    "no column of probabilities, directions, scores, estimates or ranges",
                    &[Probability, Direction, Score, Estimate, Low, High],
                )
            }
            TableKind::Forecasts if self.has(ChanceOf) && !self.has_any(&[Probability, Chance]) => {
                ("outcomes by name, but no column of their chances", &[Probability])
            }
            TableKind::Forecasts if self.has(ChanceOf) && !self.has_any(&[Question, Subject]) => {
                ("no column that says which rows are about one question", &[Question])
            }
            TableKind::Forecasts if self.columns(Chance).len() == 1 && !self.has(ChanceOf) => {
                ("the chance of only one outcome", &[Probability])
            }
            TableKind::Forecasts if self.columns(Odds).len() == 1 => {
                ("the odds of only one outcome, so the margin cannot be taken out", &[Odds])
            }
            TableKind::Reported if !(self.has(Metric) && self.has(Value)) => {
                ("no column of metrics or of values", &[Metric, Value, N])
            }
            TableKind::Prices if !self.has(Subject) => ("no column that names the subject", &[Subject]),
            TableKind::Prices if !(self.has(At) && self.has(Price)) => {
                ("no column of dates or of prices", &[At, Price])
            }
            TableKind::Regimes if !(self.has(From) && self.has(Regime)) => {
                ("no column of first days or of regimes", &[From, To, Regime])
            }
            TableKind::Forecasts
                if self.has(Score)
                    && !self.has_any(&[Probability, Direction])
                    && !(self.has(BullishAt) && self.has(BearishAt))
                    && (self.has_any(&[BullishAt, BearishAt]) || self.columns(Subject).is_empty()) =>
            {
                ("scores, but not the levels at which they call up and down", &[BullishAt, BearishAt])
            }
            TableKind::Outcomes
                if table.native != Some(Native::Questions)
                    && !self.has_any(&[Outcome, OutcomeLabel, Change, Observed, Roster]) =>
            {
                ("no column of outcomes or changes", &[Outcome, Change])
            }
            TableKind::Outcomes if !self.has_any(&[Question, Subject]) => {
                ("no column that says which question each row is for", &[Question])
            }
            TableKind::Runs if !own_records && self.has_any(&[Expected, Forbidden]) && !self.has(Plan) => {
                ("expected skills, but no column of plans", &[Plan])
            }
            TableKind::Runs if !own_records && !self.has_any(&[Plan, Verdict, Score, Role::Error, Abstention]) => {
                ("no column of plans, verdicts or scores", &[Plan, Expected, Verdict, Score])
            }
            _ => return Ok(()),
        };
        let remedy = |&role: &Role| match role {
            Subject | BullishAt | BearishAt => Remedy::SetRole { role: role.to_string() },
            _ => Remedy::MapRole { role: role.to_string() },
        };
        let refusal = Error::usage(format!("{} has {lack}.", table.file)).hint(list_columns(table));
        Err(roles.iter().map(remedy).fold(refusal, Error::remedy))
    }
}
