//! What each check has been through, held against the criterion for trusting it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use backsight_record::words::{count, counted, to_u32};
use backsight_record::{
    Audience, Catalog, CheckResult, Contract, CriterionPart, Error, Fulfilment, Judge, Maturity, Name, Progress,
    Result, Ruled, Ruling, RunRecords, Stamp, of_run,
};
use backsight_tables::{Judged, RunRow, keys_of};
use backsight_view::{CheckMaturity, Maturities, RulingLine};

use crate::Analysis;

/// One check's record in one dataset.
#[derive(Default)]
struct TrackRecord {
    runs: u32,
    days: u32,
    models: u32,
    /// Of the runs that it failed: those that a person passed, failed too, and has not looked at.
    overruled: u32,
    confirmed: u32,
    unreviewed: u32,
}

impl TrackRecord {
    fn failures(&self) -> String {
        match self.overruled + self.confirmed + self.unreviewed {
            0 => "It has failed no run".to_owned(),
            all => format!(
                "Of {}, a person overruled {} and has not reviewed {}",
                counted(all, "failure"),
                count(self.overruled),
                count(self.unreviewed)
            ),
        }
    }

    fn against(&self, ruling: &Ruling) -> Vec<CriterionPart> {
        let minimums =
            [(ruling.runs, self.runs, "run"), (ruling.days, self.days, "day"), (ruling.models, self.models, "model")];
        let mut parts = Vec::new();
        for (least, found, noun) in minimums {
            let Some(least) = least else { continue };
            parts.push(CriterionPart {
                name: format!("At least {}", counted(least, noun)),
                state: if found >= least { Fulfilment::Met } else { Fulfilment::Unproven },
                found: counted(found, noun),
            });
        }
        if let Some(most) = ruling.false_positives {
            // A failure that nobody has looked at may be a false one.
            let state = if self.overruled > most {
                Fulfilment::Failed
            } else if self.overruled + self.unreviewed > most || self.runs == 0 {
                Fulfilment::Unproven
            } else {
                Fulfilment::Met
            };
            let name = format!("At most {}", counted(most, "false positive"));
            parts.push(CriterionPart { name, state, found: self.failures() });
        }
        parts
    }
}

/// What the check itself last said of a run, and what a person did.
fn verdicts_on(records: &RunRecords, row: &RunRow, check: &str) -> [Option<CheckResult>; 2] {
    let mut entries = of_run(&records.verdicts, &row.key);
    entries.retain(|entry| *entry.first().check == *check && entry.stands());
    entries.sort_by_key(|entry| entry.live().map(|revision| revision.stamp.time).max());
    let declared = row.contract.iter().flat_map(|contract| &contract.checks).find(|own| *own.id == *check);
    [false, true].map(|is_person| {
        let verdict = entries
            .iter()
            .rev()
            .find(|entry| (entry.first().giver.by == Some(Judge::Person)) == is_person)?
            .current()?;
        verdict.verdict.or_else(|| declared?.by_score(verdict.score?))
    })
}

/// A ruling, unless it would promote a check that has not met its criterion.
pub fn promotion(ruled: Ruled) -> Result<Ruled> {
    if ruled.criterion.is_empty() && ruled.ruling.to <= Some(ruled.from) {
        let message =
            format!("Only a demotion needs no criterion, and the check {} is {}.", ruled.ruling.check, ruled.from);
        return Err(Error::usage(message).hint("Give runs, days, models or false_positives."));
    }
    let unmet: Vec<String> = ruled
        .criterion
        .iter()
        .filter(|part| part.state != Fulfilment::Met)
        .map(|part| format!("It needs {}. Found: {}.", part.name.to_lowercase(), part.found.to_lowercase()))
        .collect();
    match ruled.ruling.to.filter(|&to| to < ruled.from && !unmet.is_empty()) {
        Some(to) => Err(Error::usage(format!(
            "The check {} has not met its criterion for {to}, so nothing was stored. {}",
            ruled.ruling.check,
            unmet.join(" ")
        ))
        .hint("Record the criterion alone, with no new maturity, and promote it once that is met.")),
        None => Ok(ruled),
    }
}

impl Analysis {
    fn track_record(&self, rows: &[&RunRow], check: &str) -> Result<TrackRecord> {
        let is_contested =
            |judged: &Judged| judged.result == Some(CheckResult::Fail) || judged.giver.by == Some(Judge::Person);
        let contested = rows.iter().filter(|row| row.check(check).is_some_and(is_contested));
        let records = self.records.runs(&keys_of(contested.map(|row| &row.key.case)), &Progress::default())?;
        let mut track_record = TrackRecord::default();
        let mut days = BTreeSet::new();
        let mut ids = Vec::new();
        for row in rows {
            let Some(judged) = row.check(check).filter(|judged| !judged.derived) else { continue };
            if judged.score.is_some() || matches!(judged.result, Some(CheckResult::Pass | CheckResult::Fail)) {
                days.extend(self.dated(&row.facts));
                ids.push(row.facts.id);
            }
            if is_contested(judged) {
                match verdicts_on(&records, row, check) {
                    [Some(CheckResult::Fail), Some(CheckResult::Pass | CheckResult::NotApplicable)] => {
                        track_record.overruled += 1
                    }
                    [Some(CheckResult::Fail), Some(CheckResult::Fail)] => track_record.confirmed += 1,
                    [Some(CheckResult::Fail), _] => track_record.unreviewed += 1,
                    _ => {}
                }
            }
        }
        let models = self.runs.frame.distinct(&ids, "version.model")?.max(self.runs.frame.distinct(&ids, "model")?);
        Ok(TrackRecord { runs: to_u32(ids.len()), days: to_u32(days.len()), models: to_u32(models), ..track_record })
    }

    /// For each dataset and check, the runs that have it.
    fn by_check(&self) -> BTreeMap<(&Name, &Name), Vec<&RunRow>> {
        let mut checks = BTreeMap::<_, Vec<&RunRow>>::new();
        for row in self.runs.rows.iter().filter(|row| !row.facts.retracted) {
            for judged in row.checks.iter() {
                checks.entry((&row.key.dataset, &judged.check)).or_default().push(row);
            }
        }
        checks
    }

    /// A ruling as it would be recorded now.
    pub fn rule(&self, catalog: &Catalog, ruling: &Ruling) -> Result<Ruled> {
        let (dataset, check): (Name, Name) = (ruling.dataset.as_str().into(), ruling.check.as_str().into());
        let rows = self.by_check().remove(&(&dataset, &check)).unwrap_or_default();
        let from = standing_maturity(catalog, &dataset, &check, &rows)
            .ok_or_else(|| Error::usage(format!("The dataset {dataset} has no check \"{check}\".")))?;
        Ok(Ruled { ruling: ruling.clone(), from, criterion: self.track_record(&rows, &check)?.against(ruling) })
    }

    pub fn maturities(&self, catalog: &Catalog) -> Result<Maturities> {
        let mut checks = Vec::new();
        for ((dataset, check), rows) in self.by_check() {
            let track_record = self.track_record(&rows, check)?;
            let rulings: Vec<_> = catalog
                .rulings
                .iter()
                .filter(|(_, ruled)| *ruled.ruling.dataset == **dataset && *ruled.ruling.check == **check)
                .collect();
            let models = if track_record.models == 0 {
                "no recorded model".to_owned()
            } else {
                counted(track_record.models, "model")
            };
            let by_model = if rows.iter().filter_map(|row| row.check(check)).any(|judged| judged.by_model) {
                " A model gives it, so it never fails a release alone."
            } else {
                ""
            };
            let line = |(stamp, ruled): &&(Arc<Stamp>, Ruled)| RulingLine {
                ruling: ruled.ruling.clone(),
                authorship: catalog.authorship(stamp, Some(&ruled.ruling.reason)),
                text: ruled.briefly(),
                criterion: ruled.criterion.clone(),
            };
            checks.push(CheckMaturity {
                dataset: dataset.to_string(),
                check: check.to_string(),
                maturity: standing_maturity(catalog, dataset, check, &rows).unwrap_or(Maturity::Gate),
                record: match track_record.runs {
                    0 => "No verdict has been given on it.".to_owned(),
                    runs => format!(
                        "{} on {}, with {models}. {}.{by_model}",
                        counted(runs, "run"),
                        counted(track_record.days, "day"),
                        track_record.failures()
                    ),
                },
                criterion: rulings.last().map(|(_, ruled)| track_record.against(&ruled.ruling)).unwrap_or_default(),
                rulings: rulings.iter().map(line).collect(),
            });
        }
        checks.sort_by_key(|check| (check.rulings.is_empty(), check.maturity == Maturity::Gate));
        Ok(Maturities { checks })
    }
}

/// The last ruling's, else the contract's, else a gate's. Nothing for a check that nothing knows.
fn standing_maturity(catalog: &Catalog, dataset: &Name, check: &Name, rows: &[&RunRow]) -> Option<Maturity> {
    let of_contract = |contract: &Contract| contract.checks.iter().find(|own| own.id == *check).map(|own| own.maturity);
    let declared = catalog
        .house_contract(dataset)
        .and_then(|contract| of_contract(&contract))
        .or_else(|| of_contract(rows.first()?.contract.as_ref()?));
    catalog
        .ruled_maturity(&Audience::House, dataset, check)
        .or(declared)
        .or((!rows.is_empty()).then_some(Maturity::Gate))
}
