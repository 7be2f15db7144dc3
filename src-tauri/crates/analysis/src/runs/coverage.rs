//! How much of its contract a system's runs have tested.

use std::collections::{BTreeSet, HashMap};

use backsight_record::words::{counted, ratio, to_u32};
use backsight_record::{BLANK, Case, Contract, Name, Result, RunStatus, SignOff};
use backsight_tables::{KIND, RunRow};
use backsight_view::{BehaviourCoverage, ContractCoverage, Figure, Requirement};

use super::{Trials, kinds, rates};

/// The phases that a run was in: its regime or `phase` column, else the only one that its case names.
fn phases_run(whole: &Trials) -> Result<HashMap<u32, Vec<String>>> {
    let mut phases: HashMap<u32, Vec<String>> = HashMap::new();
    for dimension in ["regime", "phase"] {
        for part in whole.split(&[dimension])?.iter().filter(|part| part.label != BLANK) {
            part.ids.iter().for_each(|&id| phases.entry(id).or_default().push(part.label.clone()));
        }
    }
    for row in whole.rows() {
        if let Some([only]) = row.case().map(|case| case.phases.as_slice()) {
            phases.entry(row.facts.id).or_insert_with(|| vec![only.to_string()]);
        }
    }
    Ok(phases)
}

fn cases_of_leading_kind(part: &Trials) -> Result<Figure> {
    let kinds = kinds(part);
    let [first, _, ..] = kinds.as_slice() else { return Ok(rates::cases(part)) };
    let mut group = part.group.clone();
    group.insert(KIND.to_owned(), first.name().to_owned());
    Ok(rates::cases(&part.within(&group)?))
}

pub(super) fn of(whole: &Trials) -> Result<Option<ContractCoverage>> {
    let contracts = whole.rows().filter(|row| !row.facts.retracted).filter_map(|row| row.contract.as_ref());
    let Some(contract) = contracts.min_by_key(|contract| contract.profile.is_some()) else { return Ok(None) };
    let phases = phases_run(whole)?;
    let parts = whole.split(&["behaviour"])?;
    let mut decided: HashMap<&Name, Vec<(&RunRow, &Case)>> = HashMap::new();
    for row in whole.rows().filter(|row| matches!(row.status, RunStatus::Pass | RunStatus::Fail)) {
        if let Some(case) = row.case() {
            decided.entry(&case.behaviour).or_default().push((row, case));
        }
    }
    let mut behaviours = Vec::new();
    for behaviour in &contract.behaviours {
        let runs = decided.remove(&behaviour.id).unwrap_or_default();
        let requirement = |name: &str, test: &dyn Fn(&RunRow, &Case) -> bool| Requirement {
            name: name.to_owned(),
            tested: runs.iter().any(|(row, case)| test(row, case)),
        };
        let cases = contract.cases.iter().filter(|case| case.behaviour == behaviour.id);
        let wanted: BTreeSet<&Name> = cases.flat_map(|case| &case.phases).collect();
        let is_in = |row: &RunRow, phase: &str| {
            phases.get(&row.facts.id).into_iter().flatten().any(|own| own.eq_ignore_ascii_case(phase))
        };
        let part = parts.iter().find(|part| *part.label == *behaviour.id);
        let figure = part.map(cases_of_leading_kind).transpose()?;
        behaviours.push(BehaviourCoverage {
            id: behaviour.id.to_string(),
            promise: behaviour.promise.clone(),
            signed_off: behaviour
                .signed_off
                .as_ref()
                .map(|SignOff { by, on }| on.as_ref().map_or_else(|| by.clone(), |on| format!("{by}, {on}"))),
            tested: !runs.is_empty(),
            figure,
            near_miss: behaviour.near_miss.as_ref().map(|name| requirement(name, &|_, case| case.near_miss)),
            edge_cases: behaviour
                .edge_cases
                .iter()
                .map(|name| requirement(name, &|_, case| case.edge_case.as_ref() == Some(name)))
                .collect(),
            phases: wanted.into_iter().map(|phase| requirement(phase, &|row, _| is_in(row, phase))).collect(),
        });
    }
    behaviours.sort_by_key(|behaviour| {
        let mut needs = behaviour.near_miss.iter().chain(&behaviour.edge_cases).chain(&behaviour.phases);
        (behaviour.tested, needs.all(|need| need.tested))
    });
    let strays: BTreeSet<&Name> =
        whole.rows().filter(|row| !row.facts.retracted && row.case().is_none()).map(|row| &row.key.case).collect();
    Ok(Some(ContractCoverage { title: title(contract), summary: summary(&behaviours, strays.len()), behaviours }))
}

fn title(contract: &Contract) -> String {
    let name = contract.title.as_deref().unwrap_or(&contract.dataset);
    let version = contract.version.as_ref().map(|version| format!(", version {version}")).unwrap_or_default();
    let component = contract.component.map(|component| format!(" ({component})")).unwrap_or_default();
    format!("{name}{version}{component}")
}

fn summary(behaviours: &[BehaviourCoverage], strays: usize) -> String {
    let share = |tested: Vec<bool>, what: &str| {
        let done = to_u32(tested.iter().filter(|&&tested| tested).count());
        (!tested.is_empty()).then(|| format!("{} {what}", ratio(done, to_u32(tested.len()))))
    };
    let needs =
        |of: fn(&BehaviourCoverage) -> &[Requirement]| behaviours.iter().flat_map(of).map(|need| need.tested).collect();
    let shares = [
        share(behaviours.iter().map(|behaviour| behaviour.tested).collect(), "behaviours"),
        share(needs(|behaviour| behaviour.near_miss.as_slice()), "near misses"),
        share(needs(|behaviour| &behaviour.edge_cases), "edge cases"),
        share(needs(|behaviour| &behaviour.phases), "phases"),
    ];
    let mut text = format!("Tested: {}.", shares.into_iter().flatten().collect::<Vec<_>>().join(", "));
    let unsigned = to_u32(behaviours.iter().filter(|behaviour| behaviour.signed_off.is_none()).count());
    if unsigned > 0 {
        text += &format!(" Not signed off: {}.", counted(unsigned, "behaviour"));
    }
    if strays > 0 {
        text += &format!(" Run, but not in the contract: {}.", counted(to_u32(strays), "case"));
    }
    text
}
