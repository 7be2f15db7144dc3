//! How a system is doing now: its standing falls, and the requirements that look only at its latest rows.

use backsight_record::{BLANK, Result, Rule, RuleKind};
use backsight_tables::{ForecastRow, Graded, RunRow};
use backsight_view::{Filter, RequirementResult, WayOut, conditions_of};
use chrono::Days;

use super::defaults::name;
use super::judgement::{failed, line, met};
use super::{Gate, GatedDataset};
use crate::figures::Sample;

impl Gate<'_> {
    /// A line for each fall. With none there is nothing to say.
    pub(super) fn falls(&self) -> Result<Vec<RequirementResult>> {
        let rule = Rule::of(RuleKind::NoFall);
        let mut lines = Vec::new();
        for gated in &self.gated {
            for fall in self.tables.falls_in(&gated.dataset, self.system, &gated.leads)? {
                let alert = fall.alert;
                let found = format!("{}. {}.", alert.text, alert.detail);
                let judgement = match &alert.accepted {
                    Some(accepted) => met(format!(
                        "{found} {} accepted that: {}",
                        accepted.author,
                        accepted.reason.as_deref().unwrap_or_default()
                    )),
                    None => failed(found, "Find what changed and mend it, or accept the fall with a reason.")
                        .offering(WayOut::AcceptFall),
                };
                let own = Rule {
                    within: alert.group.into_iter().map(|(dimension, value)| (dimension, vec![value])).collect(),
                    ..rule.clone()
                };
                let shown = alert.figure.map(|figure| (figure, &alert.filter));
                lines.push(line(&own, &name(&rule, None, None), Some(&gated.dataset), judgement, shown));
            }
        }
        Ok(lines)
    }

    /// The rows that a rule looks at in one dataset. Where nothing has a date, none is among the last days.
    pub(super) fn population(&self, rule: &Rule, gated: &GatedDataset) -> Result<Filter> {
        let mut filter = Filter { conditions: conditions_of(&rule.within), ..Filter::default() };
        let all = Filter::default();
        let first_day = if let Some(days) = rule.last_days {
            self.tables
                .last_day_with_a_result(Some(gated.dataset.as_str()))
                .and_then(|last| last.checked_sub_days(Days::new(u64::from(days) - 1)))
        } else if !rule.last_round {
            return Ok(filter);
        } else if let Some(runs) = self.sample::<RunRow>(gated, &all)? {
            let rounds = runs.split(&["round"])?;
            let last = |round: &&Sample<RunRow>| {
                round
                    .rows()
                    .map(Graded::facts)
                    .filter(|facts| !facts.retracted)
                    .map(|facts| (facts.day, facts.clock.entered))
                    .max()
            };
            match rounds.iter().max_by_key(last) {
                Some(round) if round.label != BLANK => return Ok(filter.with("round", &round.label)),
                round => round.and_then(|round| last(&round)?.0),
            }
        } else {
            let forecasts = self.sample::<ForecastRow>(gated, &all)?;
            forecasts.and_then(|own| {
                own.rows().filter(|row| row.exclusion().is_none()).filter_map(|row| row.facts.day).max()
            })
        };
        filter.from = Some(first_day.map_or_else(|| "1000-01-01".to_owned(), |day| day.to_string()));
        Ok(filter)
    }
}
