//! Registering and amending what people author: studies, cards, failures, rulings and policies.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use backsight_analysis::{Analysis, promotion};
use backsight_formats::{is_plan_file, read_plans};
use backsight_record::{
    Action, Audience, Authored, Batch, Contract, Edition, Error, ErrorCode, FloorCheck, Matured, Metric, Plans,
    Progress, Record, Remedy, Result, RevisionMap, Ruling, Standing, Study,
};
use backsight_tables::{Records, Tables};
use backsight_view::{Filter, Selection};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::environment::now;
use crate::given_text::required_reason;
use crate::releasing::plan_names::{check_guard, check_shipped, check_source, check_system, unscorable};
use crate::store::access::IfAbsent;
use crate::{Backsight, ImportReport, ImportRequest};

const MOST_PLANS: usize = 500;

#[derive(Debug, Clone, Default, Serialize, Deserialize, Type)]
pub struct RegisterRequest {
    pub plans: Plans,
    /// The reason for changing any that is already registered.
    pub amend: Option<String>,
    pub dry_run: bool,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Registered {
    pub summary: Vec<String>,
    /// Null where nothing was stored.
    pub batch: Option<String>,
}

impl Registered {
    pub(crate) fn nothing(why: String) -> Self {
        Self { summary: vec![why], batch: None }
    }
}

/// TOML, or cards as JSON or CSV.
pub fn read_plan_files(paths: &[impl AsRef<Path>]) -> Result<Plans> {
    let mut plans = Plans::default();
    for path in paths {
        plans.append(read_plans(path.as_ref())?);
    }
    Ok(plans)
}

pub(crate) fn checked<T: Authored>(plan: &T) -> Result<()> {
    plan.check().map_err(|(field, phrase)| Error::usage(format!("The {}'s {field} {phrase}.", T::NOUN)))
}

/// The records of one batch, and what each does.
#[derive(Default)]
struct Registration {
    records: Vec<Record>,
    summary: Vec<String>,
    amends: bool,
    is_dry: bool,
}

impl Registration {
    /// Takes those that are new or changed, and returns them.
    fn editions<'p, T: Authored>(
        &mut self,
        histories: &RevisionMap<Edition<T>>,
        plans: &'p [T],
        amend: Option<&String>,
    ) -> Result<Vec<&'p T>>
    where
        Record: From<Edition<T>>,
    {
        let mut seen = HashSet::new();
        let mut taken = Vec::new();
        for plan in plans {
            checked(plan)?;
            let name = format!("the {} {}", T::NOUN, plan.id());
            if !seen.insert(plan.id()) {
                return Err(Error::usage(format!("There are two texts of {name}.")));
            }
            let reason = match (histories.get(plan.id()).and_then(|entry| entry.current()), amend) {
                (Some(known), _) if known.plan == *plan => {
                    self.summary.push(format!("Already registered: {name}."));
                    continue;
                }
                (Some(_), None) => {
                    return Err(Error::new(
                        ErrorCode::Conflict,
                        format!("Another text of {name} is registered, so nothing was stored."),
                    )
                    .hint("To amend it, give a reason. Both texts stay in the record.")
                    .remedy(Remedy::Amend));
                }
                (Some(_), Some(reason)) => Some(reason.clone()),
                (None, _) => None,
            };
            let verb = match (self.is_dry, reason.is_some()) {
                (false, false) => "Registered",
                (false, true) => "Amended",
                (true, false) => "Would register",
                (true, true) => "Would amend",
            };
            self.summary.push(format!("{verb} {name}."));
            self.amends |= reason.is_some();
            self.records.push(Edition { plan: plan.clone(), reason }.into());
            taken.push(plan);
        }
        Ok(taken)
    }

    fn ruling(&mut self, tables: &Analysis, ruling: &Ruling) -> Result<()> {
        let catalog = tables.catalog();
        checked(ruling)?;
        let is_of_it = |other: &Ruling| (&other.dataset, &other.check) == (&ruling.dataset, &ruling.check);
        if self.records.iter().any(|record| matches!(record, Record::Ruled(ruled) if is_of_it(&ruled.ruling))) {
            return Err(Error::usage(format!("There are two rulings on the check {}.", ruling.check)));
        }
        if catalog.rulings.iter().rev().map(|(_, ruled)| &ruled.ruling).find(|other| is_of_it(other)) == Some(ruling) {
            self.summary.push(format!("Already recorded: the ruling on {}.", ruling.check));
            return Ok(());
        }
        let ruled = promotion(tables.rule(catalog, ruling)?)?;
        // A client's figures read only its own audience and the shared one, so each that it governs gets the result.
        // The check may be another client's, so only those whose runs are held to it learn its name.
        let declares = |contract: &Contract| {
            let is_of_floor = contract.floor && FloorCheck::named(&ruling.check).is_some();
            is_of_floor || contract.checks.iter().any(|check| *check.id == *ruling.check)
        };
        let mut audiences = BTreeSet::from([Audience::House]);
        audiences.extend(tables.records.audiences_with_check(&ruling.dataset, &ruling.check, &Progress::default())?);
        if catalog.house_contract(&ruling.dataset.as_str().into()).is_some_and(|contract| declares(&contract)) {
            let of_dataset = tables.recorded_runs().filter(|row| *row.key.dataset == *ruling.dataset);
            audiences.extend(of_dataset.map(|row| row.key.audience.clone()));
        }
        for ((audience, dataset), entry) in &catalog.contracts {
            if **dataset == *ruling.dataset && declares(&entry.last_known()) {
                audiences.insert(audience.clone());
            }
        }
        if let Some(maturity) = ruling.to {
            for audience in audiences {
                let matured = Matured {
                    audience,
                    dataset: ruling.dataset.as_str().into(),
                    check: ruling.check.as_str().into(),
                    maturity,
                };
                self.records.push(matured.into());
            }
        }
        self.summary.push(format!(
            "{} on the check {}. {}",
            if self.is_dry { "Would rule" } else { "Ruled" },
            ruling.check,
            ruled.briefly()
        ));
        self.records.push(ruled.into());
        Ok(())
    }
}

fn draft(tables: &Analysis, plans: &Plans, amend: Option<&String>, is_dry: bool) -> Result<Registration> {
    let catalog = tables.catalog();
    let mut draft = Registration { is_dry, ..Registration::default() };
    let studies = draft.editions(&catalog.studies, &plans.studies, amend)?;
    draft.editions(&catalog.cards, &plans.cards, amend)?;
    for failure in draft.editions(&catalog.failures, &plans.failures, amend)? {
        check_source(tables, failure)?;
        check_guard(tables, failure)?;
    }
    for policy in draft.editions(&catalog.policies, &plans.policies, amend)? {
        draft.summary.extend(check_shipped(tables, policy)?);
    }
    for study in studies {
        if tables
            .preview_study(catalog, study, now())?
            .is_some_and(|protocol| protocol.standing == Standing::Exploratory)
        {
            draft.summary.push(format!("The record already holds rows of the study {}, so under this text it is exploratory and can support nothing.", study.id));
        } else {
            draft.summary.push(format!("The study {} is in time.", study.id));
        }
        draft.summary.extend(unscorable(tables, study));
        if let Err(unknown) = tables.check_dimensions(&Filter::of_study(study), []) {
            draft.summary.push(format!("{unknown} The study {} waits until rows have it.", study.id));
        }
    }
    plans.rulings.iter().try_for_each(|ruling| draft.ruling(tables, ruling))?;
    Ok(draft)
}

impl Backsight {
    /// All or nothing. Decisions are then made one by one, on the record as that leaves it.
    pub fn register(&self, request: &RegisterRequest, progress: &Progress) -> Result<Registered> {
        let plans = &request.plans;
        let amend = request.amend.as_deref().map(required_reason).transpose()?;
        let lengths = [
            plans.studies.len(),
            plans.cards.len(),
            plans.failures.len(),
            plans.rulings.len(),
            plans.policies.len(),
            plans.decisions.len(),
        ];
        if lengths.iter().sum::<usize>() > MOST_PLANS {
            return Err(Error::usage("At most 500 plans can be registered at once."));
        }
        plans.decisions.iter().try_for_each(checked)?;
        let decide = |stored: &Arc<Records>| {
            let tables = &Analysis::from(Tables::new(stored.clone(), now(), progress)?);
            plans.decisions.iter().try_for_each(|decision_request| check_system(tables, &decision_request.system))?;
            let Registration { records, summary, amends, .. } = draft(tables, plans, amend.as_ref(), request.dry_run)?;
            let reason = if amends { amend.clone() } else { None };
            let note = Batch { reason, ..Batch::new(Action::Register, summary.join(" ")) };
            Ok((summary, (!records.is_empty()).then_some((records, note))))
        };
        if request.dry_run {
            let (mut summary, _) = decide(&self.records_or_empty(progress)?)?;
            summary.push("This was a dry run, so nothing was stored.".to_owned());
            return Ok(Registered { summary, batch: None });
        }
        let (mut summary, stamp) = self.append(IfAbsent::Create, progress, decide)?;
        for decision_request in &plans.decisions {
            let snapshot = self.refresh(progress)?;
            let last = snapshot
                .catalog()
                .decisions
                .iter()
                .rev()
                .find(|(_, decision)| decision.system == decision_request.system);
            let is_recorded = last.is_some_and(|(_, last)| {
                last.choice == decision_request.choice && last.reason == decision_request.reason.trim()
            });
            if is_recorded {
                summary.push(format!("Already recorded: the decision on {}.", decision_request.system));
            } else {
                summary.push(self.decide(decision_request, progress)?.briefly());
            }
        }
        Ok(Registered { summary, batch: stamp.map(|stamp| stamp.batch.to_string()) })
    }

    /// Registers a study of a figure's metric and population, on rows that are yet to come.
    pub fn start_study(
        &self,
        filter: &Filter,
        rows: &Selection,
        metric: Metric,
        progress: &Progress,
    ) -> Result<Registered> {
        let study = self.draft_study(filter, rows, metric, progress)?;
        // The same study twice would only count as one more try.
        let known = self
            .refresh(progress)?
            .catalog()
            .studies
            .values()
            .filter_map(|entry| Some(entry.current()?.into_owned().plan))
            .find(|known| *known == Study { id: known.id.clone(), ..study.clone() });
        if let Some(known) = known {
            return Ok(Registered::nothing(format!("Already registered: the study {}.", known.id)));
        }
        let said = format!("It starts now. {}", study.hypothesis);
        let mut registered = self.register(
            &RegisterRequest {
                plans: Plans { studies: vec![study], ..Plans::default() },
                ..RegisterRequest::default()
            },
            progress,
        )?;
        registered.summary.push(said);
        Ok(registered)
    }

    /// `import` takes plans too, with its reason for corrections as the reason for amendments.
    pub(crate) fn import_plans(
        &self,
        first: &Path,
        paths: &[PathBuf],
        request: &ImportRequest,
        progress: &Progress,
    ) -> Result<ImportReport> {
        if !paths.iter().all(|path| is_plan_file(path)) {
            return Err(Error::usage(format!("{} holds plans, which cannot come in with rows.", first.display()))
                .hint("Register it on its own, before the rows that it is about."));
        }
        if request.says_how_to_read() {
            return Err(Error::usage("Plans have no roles, so they take no option that says how a table is read."));
        }
        let plans = read_plan_files(paths)?;
        let Registered { summary, batch } = self
            .register(&RegisterRequest { plans, amend: request.correct.clone(), dry_run: request.dry_run }, progress)?;
        Ok(ImportReport {
            summary,
            batch,
            dry_run: request.dry_run,
            formats: vec!["Plans".to_owned()],
            ..ImportReport::default()
        })
    }
}
