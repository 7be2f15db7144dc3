//! Reading the gate, studies, failures and maturities. They are the house's, so they read the whole record.

use std::path::Path;

use backsight_analysis::{DatasetNames, GateRequest, RowTable, default_rules};
use backsight_files::write_whole;
use backsight_formats::{cards_json, gate_junit, gate_markdown, write_cards_csv};
use backsight_record::words::{counted, to_u32};
use backsight_record::{
    CriterionPart, Error, Failure, Metric, PlanMetric, Progress, Result, Rule, RuleKind, Ruling, Scope, Study,
};
use backsight_store::checkpoint;
use backsight_view::{Failures, Filter, Maturities, Readiness, Releases, Selection, Studies};
use serde::Serialize;
use specta::Type;

use crate::Backsight;
use crate::releasing::decide::regate;
use crate::store::snapshot::Snapshot;

#[derive(Debug, Clone, Serialize, Type)]
pub struct RuleFields {
    pub kind: RuleKind,
    pub needed: Vec<&'static str>,
    pub allowed: Vec<&'static str>,
}

/// What the forms offer.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Vocabulary {
    pub plan_metrics: Vec<PlanMetric>,
    pub rules: Vec<RuleFields>,
    pub defaults: Vec<Rule>,
    pub datasets: Vec<DatasetNames>,
}

impl Snapshot {
    pub(crate) fn readiness(&self, request: &GateRequest) -> Result<Option<Readiness>> {
        Ok(self
            .tables
            .readiness(self.catalog(), request)?
            .map(|readiness| Readiness { checkpoint: checkpoint(&self.heads), ..readiness }))
    }
}

impl Backsight {
    fn of_house<T>(&self, progress: &Progress, read: impl FnOnce(&Snapshot) -> Result<T>) -> Result<T> {
        read(&*self.snapshot(&Scope::Everything, progress)?)
    }

    /// Nothing where no system is named and the store has none. Reopened at a decision, its system is held to the policy
    /// and the baseline that it was decided under.
    pub fn readiness(&self, request: &GateRequest, progress: &Progress) -> Result<Option<Readiness>> {
        let decided = self.pin.as_ref().map(|pin| &pin.decision).filter(|decision| {
            request.policy.is_none()
                && request.baseline.is_none()
                && request.system.as_ref().is_none_or(|system| *system == decision.system)
        });
        self.of_house(progress, |snapshot| match decided {
            Some(decision) => regate(snapshot, decision).map(Some),
            None => snapshot.readiness(request),
        })
    }

    /// For a CI job. A path that names the store is refused.
    pub fn write_gate(&self, readiness: &Readiness, markdown: Option<&Path>, junit: Option<&Path>) -> Result<()> {
        for (path, write) in [(markdown, gate_markdown as fn(&Readiness) -> String), (junit, gate_junit)] {
            if let Some(path) = path {
                self.refuse_any_store(path)?;
                write_whole(path, |out| out.write_all(write(readiness).as_bytes()))?;
            }
        }
        Ok(())
    }

    pub fn releases(&self, progress: &Progress) -> Result<Releases> {
        self.of_house(progress, |snapshot| Ok(snapshot.tables.releases(snapshot.catalog())))
    }

    pub fn studies(&self, progress: &Progress) -> Result<Studies> {
        self.of_house(progress, |snapshot| snapshot.tables.studies(snapshot.catalog(), None))
    }

    pub fn failures(&self, progress: &Progress) -> Result<Failures> {
        self.of_house(progress, |snapshot| snapshot.tables.failures(snapshot.catalog()))
    }

    pub fn maturities(&self, progress: &Progress) -> Result<Maturities> {
        self.of_house(progress, |snapshot| snapshot.tables.maturities(snapshot.catalog()))
    }

    /// How a criterion stands, with nothing stored.
    pub fn criterion(&self, ruling: &Ruling, progress: &Progress) -> Result<Vec<CriterionPart>> {
        self.of_house(progress, |snapshot| Ok(snapshot.tables.rule(snapshot.catalog(), ruling)?.criterion))
    }

    pub fn vocabulary(&self, progress: &Progress) -> Result<Vocabulary> {
        let fields =
            |&kind: &RuleKind| RuleFields { kind, needed: kind.fields().0.to_vec(), allowed: kind.fields().1.to_vec() };
        let datasets = self.of_house(progress, |snapshot| snapshot.tables.names(snapshot.catalog()))?;
        Ok(Vocabulary {
            plan_metrics: PlanMetric::all(),
            rules: RuleKind::ALL.iter().map(fields).collect(),
            defaults: default_rules(),
            datasets,
        })
    }

    /// `rows` and `metric` are a figure's, and `filter` is the one that it was made under.
    pub fn draft_study(&self, filter: &Filter, rows: &Selection, metric: Metric, progress: &Progress) -> Result<Study> {
        self.of_house(progress, |snapshot| snapshot.tables.draft_study(snapshot.catalog(), filter, rows, metric))
    }

    /// `row` is an id from [`Self::rows`] under the same filter.
    pub fn draft_failure(&self, filter: &Filter, table: RowTable, row: u32, progress: &Progress) -> Result<Failure> {
        let seen = self.snapshot(&filter.scope()?, progress)?;
        self.of_house(progress, |house| seen.tables.draft_failure(house.catalog(), table, row))
    }

    /// As JSON or CSV, by the extension. With no ids, all of them. Says what was written.
    pub fn export_cards(&self, ids: &[String], path: &Path, progress: &Progress) -> Result<String> {
        let extension = self.output_extension(path, &["json", "csv"])?;
        let mut cards = self.studies(progress)?.cards;
        if let Some(id) = ids.iter().find(|id| cards.iter().all(|result| result.card.id != **id)) {
            return Err(Error::usage(format!("There is no card \"{id}\".")));
        }
        cards.retain(|result| ids.is_empty() || ids.contains(&result.card.id));
        let json = cards_json(&cards)?;
        write_whole(
            path,
            |out| if extension == "csv" { write_cards_csv(out, &cards) } else { writeln!(out, "{json}") },
        )?;
        Ok(format!("Wrote {} to {}.", counted(to_u32(cards.len()), "card"), path.display()))
    }
}
