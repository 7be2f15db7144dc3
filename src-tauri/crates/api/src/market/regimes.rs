//! Recording a rule that derives a regime from a series.

use std::collections::BTreeSet;
use std::sync::Arc;

use backsight_formats::Role;
use backsight_market::describe_rule;
use backsight_record::{Action, Audience, Batch, Catalog, Error, Finite, Progress, RegimeKind, RegimeRule, Result};
use backsight_tables::{Records, keys_of};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Backsight;
use crate::given_text::given;
use crate::store::access::IfAbsent;
use crate::telling::where_it_goes;

const DEFAULT_WINDOW: u32 = 20;
const DEFAULT_BAND_PERCENT: f64 = 2.0;
/// Dimensions that a rule would be hidden by, besides those named like a role.
const TAKEN_NAMES: [&str; 9] = ["day", "week", "month", "quarter", "year", "phase", "lead", "flag", "skill"];

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct RegimeRequest {
    pub kind: RegimeKind,
    /// The dimension to make. By default the kind, or for a threshold the series.
    pub name: Option<String>,
    /// By default, each call's own subject.
    pub series: Option<String>,
    pub window: Option<u32>,
    pub band_percent: Option<Finite>,
    pub levels: Vec<Finite>,
    /// Send its name, series, cuts and labels to the clients whose calls it labels.
    #[serde(default)]
    pub tell_clients: bool,
}

fn rule_of(request: &RegimeRequest) -> Result<RegimeRule> {
    let series = given(&request.series);
    let window = request.window.unwrap_or(DEFAULT_WINDOW);
    let band = request.band_percent.or(Finite::new(DEFAULT_BAND_PERCENT)).filter(|band| band.get() >= 0.0);
    if !(2..=1000).contains(&window) {
        return Err(Error::usage("A window must be from 2 to 1,000 sessions."));
    }
    let (default_name, levels) = match request.kind {
        RegimeKind::Trend => {
            ("trend".to_owned(), vec![band.ok_or_else(|| Error::usage("A trend's band cannot be negative."))?])
        }
        RegimeKind::Volatility => ("volatility".to_owned(), Vec::new()),
        RegimeKind::Threshold if request.levels.is_empty() || !request.levels.is_sorted_by(|a, b| a < b) => {
            return Err(Error::usage("A threshold needs one level or more, in rising order."));
        }
        RegimeKind::Threshold => (
            series.as_ref().ok_or_else(|| Error::usage("A threshold needs a series, such as VIX."))?.to_lowercase(),
            request.levels.clone(),
        ),
    };
    let name = given(&request.name).unwrap_or_else(|| default_name.into());
    let is_taken =
        (Role::named_by(&name).is_some() && &*name != "regime") || TAKEN_NAMES.contains(&&*name.to_lowercase());
    if is_taken || name.contains(['=', '.']) {
        return Err(Error::usage(format!("A regime cannot be named \"{name}\"."))
            .hint("Give it a name that no other dimension has, with no = or full stop."));
    }
    Ok(RegimeRule { name, rule: request.kind, series, window, levels, tell_clients: request.tell_clients })
}

fn with_forecasts(catalog: &Catalog) -> BTreeSet<&Audience> {
    let batches = catalog.contents.iter().filter(|(_, (_, contents))| contents.contains("forecast"));
    batches.map(|((_, audience), _)| audience).collect()
}

impl Backsight {
    /// Records a rule, in place of any of the same name, and applies it.
    pub fn add_regime(&self, request: &RegimeRequest, progress: &Progress) -> Result<Vec<String>> {
        let rule = rule_of(request)?;
        let summary = format!("The dimension {} is {}.", rule.name, describe_rule(&rule));
        let mut told = None;
        let decide = |stored: &Arc<Records>| {
            let catalog = &stored.catalog;
            told = where_it_goes("The rule", with_forecasts(catalog), rule.tell_clients);
            if let Some(series) = &rule.series
                && !stored.prices(&keys_of([series]), progress)?.keys().any(|key| key.subject == *series)
            {
                return Err(Error::usage(format!("There are no prices for {series}."))
                    .hint("Import them first, with that name as their subject."));
            }
            let is_new = catalog.rules.get(&rule.name).is_none_or(|(_, known)| *known != rule);
            Ok((is_new, is_new.then(|| (vec![rule.clone().into()], Batch::new(Action::Regime, summary.clone())))))
        };
        let is_new = self.append(IfAbsent::Fail, progress, decide)?.0;
        let mut applied = self.rederive()?;
        if is_new && applied.is_empty() {
            applied.push("No call has enough earlier prices for it yet.".to_owned());
        }
        Ok([summary].into_iter().chain(applied).chain(told).collect())
    }
}
