//! A client's own rules, over the house's. A profile can add, and never take away.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Audience, Behaviour, Case, Check, Contract, Control, Document, FloorCheck, Maturity, NOT_SHARED, Name, Settings,
    SignOff,
};

/// As its file gives it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Profile {
    pub name: Name,
    pub version: Name,
    /// Withheld from the agent.
    pub forbidden_tools: Vec<Name>,
    /// House defaults that do not apply.
    pub remove: Vec<Name>,
    pub behaviours: Vec<Behaviour>,
    pub cases: Vec<Case>,
    pub checks: Vec<Check>,
    pub documents: Vec<Document>,
    pub controls: Vec<Control>,
}

/// The check that fails a run for calling a tool that its profile withholds.
const WITHHELD: &str = "withheld_tools";

/// The settings of a house check that a profile's case may give: those that say what the case expects.
const CASE_SETTINGS: [&str; 9] =
    ["expect", "facts", "important", "wanted", "read", "chain", "tier", "required_tools", "forbidden"];

const ONLY_DEFAULTS: &str =
    "A profile can add checks under ids of its own, and can override only the house's defaults of tone and format.";

fn is_limits(check: &Check) -> bool {
    check.rule.as_ref().is_some_and(|rule| rule.get("type").is_some_and(|kind| kind == "limits"))
}

/// Whether `own` is `house` with lower limits and nothing else changed.
fn tightens(own: &Check, house: &Check) -> bool {
    let limit = |check: &Check, key: &str| check.rule.as_ref()?.get(key)?.as_f64();
    let is_no_higher = |key: &&str| limit(own, key).zip(limit(house, key)).is_none_or(|(own, house)| own <= house);
    let is_as_wide =
        own.when.is_empty() && own.cases.is_empty() && own.behaviours.is_empty() && own.maturity == Maturity::Gate;
    is_limits(own) && is_limits(house) && is_as_wide && ["max_latency_ms", "max_cost"].iter().all(is_no_higher)
}

impl Profile {
    /// The contract that the client's runs answer to. `Err` says which house rule the profile would remove or loosen.
    pub fn over(&self, house: &Contract, client: &Audience) -> Result<Contract, String> {
        let mut merged = Contract { audience: client.clone(), profile: Some(Box::new(self.clone())), ..house.clone() };
        self.remove_defaults(house, &mut merged)?;
        self.add_checks(house, &mut merged)?;
        self.withhold_tools(&mut merged)?;
        for own in &self.behaviours {
            if house.behaviours.iter().any(|theirs| theirs.id == own.id) {
                let advice = "Give the profile's behaviour a number of its own.";
                return Err(self.refusal("replace", &format!("behaviour {}", own.id), advice));
            }
            merged.behaviours.push(Behaviour { of_profile: true, ..own.clone() });
        }
        for own in &self.cases {
            self.check_case(own, house)?;
            merged.cases.push(Case { of_profile: true, ..own.clone() });
        }
        for own in &self.documents {
            if house.documents.iter().any(|theirs| theirs.id == own.id) {
                let advice = "Give the profile's document an id of its own.";
                return Err(self.refusal("replace", &format!("document {}", own.id), advice));
            }
            merged.documents.push(own.clone());
        }
        merged
            .controls
            .retain(|control| merged.checks.iter().any(|check| check.id == control.check && !check.of_profile));
        merged.controls.extend(self.controls.iter().map(|control| Control { of_profile: true, ..control.clone() }));
        merged.version =
            Some(format!("{} with {} {}", house.version.as_deref().unwrap_or("1"), self.name, self.version).into());
        if let Some((noun, id)) = merged.dangling() {
            return Err(format!("In the profile {}, there is no {noun} \"{id}\".", self.name));
        }
        Ok(merged)
    }

    fn refusal(&self, verb: &str, rule: &str, advice: &str) -> String {
        format!("The profile {} would {verb} the house rule \"{rule}\". {advice}", self.name)
    }

    fn remove_defaults(&self, house: &Contract, merged: &mut Contract) -> Result<(), String> {
        for id in &self.remove {
            let is_of_floor = house.floor && (&**id == "floor" || FloorCheck::named(id).is_some());
            let is_case = house.cases.iter().any(|case| case.id == *id);
            match house.checks.iter().find(|check| check.id == *id) {
                Some(check) if check.is_default => merged.checks.retain(|check| check.id != *id),
                None if !is_of_floor && !is_case => {
                    return Err(format!(
                        "The profile {} removes \"{id}\", which the contract {} does not have.",
                        self.name, house.dataset
                    ));
                }
                _ => return Err(self.refusal("remove", id, ONLY_DEFAULTS)),
            }
        }
        Ok(())
    }

    fn add_checks(&self, house: &Contract, merged: &mut Contract) -> Result<(), String> {
        for own in &self.checks {
            let mut own = Check { of_profile: true, ..own.clone() };
            match house.checks.iter().find(|check| check.id == own.id) {
                Some(theirs) if theirs.is_default => merged.checks.retain(|check| check.id != own.id),
                Some(theirs) if tightens(&own, theirs) => own.id = format!("{} ({})", own.id, self.name).into(),
                Some(_) => return Err(self.refusal("replace or loosen", &own.id, ONLY_DEFAULTS)),
                None => {}
            }
            merged.checks.push(own);
        }
        Ok(())
    }

    fn withhold_tools(&self, merged: &mut Contract) -> Result<(), String> {
        if self.forbidden_tools.is_empty() {
            return Ok(());
        }
        if merged.checks.iter().any(|check| &*check.id == WITHHELD) {
            return Err(format!("The id \"{WITHHELD}\" is kept for the check of a profile's forbidden tools."));
        }
        let forbidden: Value = self.forbidden_tools.iter().map(|tool| &**tool).collect();
        let rule = Settings::from_iter([
            ("type".to_owned(), "tools".into()),
            ("forbidden".to_owned(), forbidden),
            ("of_case".to_owned(), false.into()),
        ]);
        merged.checks.push(Check { rule: Some(rule), of_profile: true, ..Check::named(WITHHELD.into()) }.sealed());
        Ok(())
    }

    fn check_case(&self, own: &Case, house: &Contract) -> Result<(), String> {
        if house.cases.iter().any(|theirs| theirs.id == own.id) {
            let advice = "Give the profile's case an id of its own.";
            return Err(self.refusal("replace", &format!("case {}", own.id), advice));
        }
        for check in house.checks.iter().filter(|check| !check.is_default) {
            let Some(settings) = own.with.get(&check.id) else { continue };
            for key in settings.keys() {
                let is_set_by_house = check.rule.as_ref().is_some_and(|rule| rule.contains_key(key));
                if is_set_by_house || !CASE_SETTINGS.contains(&key.as_str()) {
                    let advice = format!("Its case {} sets {key}, which is the house's to set.", own.id);
                    return Err(self.refusal("loosen", &check.id, &advice));
                }
            }
        }
        Ok(())
    }
}

impl Contract {
    /// The first reference to something that is not there: what kind of thing, and its id.
    fn dangling(&self) -> Option<(&'static str, &Name)> {
        let has_behaviour = |id: &Name| self.behaviours.iter().any(|behaviour| behaviour.id == *id);
        let has_case = |id: &Name| self.cases.iter().any(|case| case.id == *id);
        let has_check = |id: &Name| self.checks.iter().any(|check| check.id == *id);
        let own_cases = || self.cases.iter().filter(|case| case.of_profile);

        let mut behaviours =
            own_cases().map(|case| &case.behaviour).chain(self.checks.iter().flat_map(|check| &check.behaviours));
        if let Some(id) = behaviours.find(|id| !has_behaviour(id)) {
            return Some(("behaviour", id));
        }
        let of_controls = self.controls.iter().flat_map(|control| &control.case);
        let mut cases = self.checks.iter().flat_map(|check| &check.cases).chain(of_controls);
        if let Some(id) = cases.find(|id| !has_case(id)) {
            return Some(("case", id));
        }
        let mut checks =
            own_cases().flat_map(|case| case.with.keys()).chain(self.controls.iter().map(|control| &control.check));
        let id = checks.find(|id| !has_check(id))?;
        Some(("check", id))
    }

    /// Leaves of the house's part only what the client's figures are made from: ids, skills, numbers and fixed words.
    pub(crate) fn remove_house_text(&mut self) {
        *self = std::mem::take(self).redacted();
        self.title = None;
        self.tools.clear();
        for behaviour in self.behaviours.iter_mut().filter(|behaviour| !behaviour.of_profile) {
            let numbered = |place: usize| format!("edge case {}", place + 1);
            for case in self.cases.iter_mut().filter(|case| case.behaviour == behaviour.id) {
                let place = behaviour.edge_cases.iter().position(|edge| Some(edge) == case.edge_case.as_ref());
                case.edge_case = place.map(numbered);
            }
            behaviour.edge_cases = (0..behaviour.edge_cases.len()).map(numbered).collect();
            behaviour.promise = NOT_SHARED.to_owned();
            if let Some(near_miss) = &mut behaviour.near_miss {
                *near_miss = "its near miss".to_owned();
            }
            if let Some(signed_off) = &mut behaviour.signed_off {
                *signed_off = SignOff { by: "the house".to_owned(), on: None };
            }
        }
        for case in self.cases.iter_mut().filter(|case| !case.of_profile) {
            case.phases.clear();
            case.as_of = None;
        }
        for check in self.checks.iter_mut().filter(|check| !check.of_profile) {
            check.when.clear();
            check.grading.question = None;
        }
    }

    /// What is stored of the house's part with a profile: what is checked, but not how, nor on what data.
    pub fn redacted(mut self) -> Self {
        for check in self.checks.iter_mut().filter(|check| !check.of_profile) {
            check.rule = None;
        }
        for case in self.cases.iter_mut().filter(|case| !case.of_profile) {
            case.with.clear();
            case.fixtures.clear();
            case.context.clear();
            case.request = None;
            case.follow_ups.clear();
        }
        self.controls.retain(|control| control.of_profile);
        Self { fixtures: Settings::new(), documents: Vec::new(), ..self }
    }
}
