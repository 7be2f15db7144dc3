//! How one requirement stands, and the line that says so.

use backsight_record::words::counted;
use backsight_record::{Fulfilment, Rule, within_in_words};
use backsight_view::{Figure, Filter, RequirementResult, WayOut};

pub(super) const MEND: &str = "Change the system so that it meets this, and evaluate the new version.";

pub(super) struct Judgement {
    pub state: Fulfilment,
    pub reason: String,
    /// What would meet it.
    pub remedy: Option<String>,
    pub way_out: Option<WayOut>,
}

impl Judgement {
    pub fn offering(self, way_out: WayOut) -> Self {
        Self { way_out: Some(way_out), ..self }
    }
}

pub(super) fn met(reason: impl Into<String>) -> Judgement {
    Judgement { state: Fulfilment::Met, reason: reason.into(), remedy: None, way_out: None }
}

pub(super) fn unproven(reason: impl Into<String>, remedy: impl Into<String>) -> Judgement {
    Judgement { state: Fulfilment::Unproven, remedy: Some(remedy.into()), ..met(reason) }
}

pub(super) fn failed(reason: impl Into<String>, remedy: impl Into<String>) -> Judgement {
    Judgement { state: Fulfilment::Failed, ..unproven(reason, remedy) }
}

pub(super) fn line(
    rule: &Rule,
    name: &str,
    dataset: Option<&str>,
    Judgement { state, reason, remedy, way_out }: Judgement,
    shown: Option<(Figure, &Filter)>,
) -> RequirementResult {
    let within = within_in_words(&rule.within).map(|within| format!(", where {within}")).unwrap_or_default();
    let period = match rule.last_days {
        Some(days) => format!(", over the last {}", counted(days, "day")),
        None if rule.last_round => ", in the last round".to_owned(),
        None => String::new(),
    };
    let (figure, filter) = shown.unzip();
    RequirementResult {
        name: format!("{name}{within}{period}"),
        kind: rule.kind,
        dataset: dataset.map(str::to_owned),
        state,
        maturity: rule.maturity,
        reason,
        remedy,
        way_out,
        figure,
        filter: filter.cloned().unwrap_or_default(),
        diagnostics: Vec::new(),
    }
}
