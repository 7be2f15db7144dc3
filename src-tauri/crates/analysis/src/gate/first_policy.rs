//! A policy from two answers: which version is in use, and what is good enough.

use backsight_record::{
    Catalog, Error, Finite, Maturity, Metric, MetricRef, MetricSource, Policy, Result, Rule, RuleKind,
};
use backsight_tables::Version;
use backsight_view::{GoodEnough, PolicyAnswers, PolicyQuestions};

use super::defaults::comparison;
use super::{Gate, GatedDataset};
use crate::Analysis;
use crate::metric_refs::by_source;
use crate::studies::free_id;

impl Gate<'_> {
    /// The rates that "good enough" is asked of: those that lead its runs, or failing any, its accuracy.
    fn rates(&self) -> Vec<(&GatedDataset, MetricRef)> {
        let leads =
            || self.gated.iter().flat_map(|gated| gated.leads.iter().map(move |metric_ref| (gated, metric_ref)));
        let of_runs = leads().filter(|(_, metric_ref)| metric_ref.info.source != MetricSource::Forecasts);
        let rates: Vec<_> = of_runs.map(|(gated, metric_ref)| (gated, metric_ref.clone())).collect();
        if !rates.is_empty() {
            return rates;
        }
        let of_calls = leads().filter(|(_, metric_ref)| metric_ref.info.naive);
        of_calls.filter_map(|(gated, _)| Some((gated, MetricRef::new(Metric::Accuracy, None)?))).collect()
    }

    pub(super) fn questions(&self) -> Result<PolicyQuestions> {
        let versions = self.tables.versions();
        let shares_a_dataset = |other: &Version| other.datasets.iter().any(|dataset| self.has_dataset(dataset));
        let others =
            versions.list.iter().rev().filter(|other| *other.system != *self.system && shares_a_dataset(other));
        let others: Vec<String> = others.map(|other| other.system.to_string()).collect();
        let before = others.iter().find(|other| versions.place(other) < versions.place(self.system));
        let in_use = self.baseline.map(|baseline| baseline.system.to_string()).or_else(|| before.cloned());
        let rate = match self.rates().first() {
            Some((gated, metric_ref)) => {
                by_source!(metric_ref.info.source, self.result(gated, metric_ref))?.map(|shown| shown.figure)
            }
            None => None,
        };
        let least = rate.as_ref().and_then(|rate| rate.interval.as_ref()).map(|interval| interval.low.get());
        let shown = least.and_then(|least| Finite::new((least * 100.0).floor() / 100.0));
        Ok(PolicyQuestions { others, in_use, rate, shown })
    }

    fn requirements(&self, good_enough: GoodEnough) -> Result<Vec<Rule>> {
        let mut rules = self.defaults()?;
        if good_enough != GoodEnough::Strict {
            rules.retain(|rule| !matches!(rule.kind, RuleKind::Gates | RuleKind::Threshold));
        }
        // Later versions are held against the one in use, even where there is none yet.
        for gated in &self.gated {
            for metric_ref in gated.leads.iter().filter(|metric_ref| metric_ref.info.paired && metric_ref.info.bounded)
            {
                let rule = comparison(gated, metric_ref);
                if self.baseline.is_none() || (good_enough == GoodEnough::NoWorse && !rules.contains(&rule)) {
                    rules.push(rule);
                }
            }
        }
        match good_enough {
            GoodEnough::AtLeast(least) if !self.rates().is_empty() => {
                // The bar is the proof that is asked for. Clearing it does not excuse a fall that is plain.
                for rule in rules.iter_mut().filter(|rule| rule.kind.compares() && rule.maturity != Maturity::Gate) {
                    rule.kind = RuleKind::NoRegression;
                    rule.maturity = Maturity::Gate;
                }
                for (gated, metric_ref) in self.rates() {
                    let (metric, dataset) = (Some(metric_ref.info.metric), Some(gated.dataset.clone()));
                    rules.push(Rule { metric, dataset, at_least: Some(least), ..Rule::of(RuleKind::Threshold) });
                }
            }
            GoodEnough::AtLeast(_) => {
                return Err(Error::usage(format!("{} has no pass rate or accuracy to set a bar on.", self.system)));
            }
            GoodEnough::NoWorse if self.baseline.is_none() => {
                return Err(Error::usage("To be no worse than the version in use, one must be named as in use."));
            }
            GoodEnough::NoWorse => {
                for rule in rules.iter_mut().filter(|rule| rule.kind == RuleKind::NonInferior) {
                    rule.maturity = Maturity::Gate;
                }
            }
            GoodEnough::Strict => {}
        }
        Ok(rules)
    }
}

impl Analysis {
    /// It amends the policy that governs the system, where one does.
    pub fn policy_from(&self, catalog: &Catalog, answers: &PolicyAnswers) -> Result<Policy> {
        let version = self.known_version(&answers.system)?;
        let in_use = answers.in_use.as_deref().map(|name| self.known_version(name)).transpose()?;
        let gate = Gate::new(self, catalog, &answers.system, in_use.filter(|in_use| in_use.system != version.system))?;
        let datasets: Vec<String> = version.datasets.iter().map(ToString::to_string).collect();
        let id = match super::decisions::governing(catalog, &datasets) {
            Some(policy) => policy.id,
            None => free_id("release", |id| catalog.policies.contains_key(id)),
        };
        Ok(Policy {
            id,
            datasets,
            shipped: answers.in_use.clone(),
            requirements: gate.requirements(answers.good_enough)?,
        })
    }
}
