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
        let refuse = |verb: &str, rule: &str, advice: &str| {
            Err(format!("The profile {} would {verb} the house rule \"{rule}\". {advice}", self.name))
        };
        let only_defaults = "A profile can add checks under ids of its own, and can override only the house's defaults of tone and format.";
        let mut merged = Contract { audience: client.clone(), profile: Some(Box::new(self.clone())), ..house.clone() };
        for id in &self.remove {
            match house.checks.iter().find(|check| check.id == *id) {
                Some(check) if check.is_default => merged.checks.retain(|check| check.id != *id),
                None if !(house.floor && (&**id == "floor" || FloorCheck::named(id).is_some()))
                    && !house.cases.iter().any(|case| case.id == *id) =>
                {
                    return Err(format!(
                        "The profile {} removes \"{id}\", which the contract {} does not have.",
                        self.name, house.dataset
                    ));
                }
                _ => return refuse("remove", id, only_defaults),
            }
        }
        for own in &self.checks {
            let mut own = Check { of_profile: true, ..own.clone() };
            match house.checks.iter().find(|check| check.id == own.id) {
                Some(theirs) if theirs.is_default => merged.checks.retain(|check| check.id != own.id),
                Some(theirs) if tightens(&own, theirs) => own.id = format!("{} ({})", own.id, self.name).into(),
                Some(_) => return refuse("replace or loosen", &own.id, only_defaults),
                None => {}
            }
            merged.checks.push(own);
        }
        if !self.forbidden_tools.is_empty() {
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
        }
        for own in &self.behaviours {
            if house.behaviours.iter().any(|theirs| theirs.id == own.id) {
                return refuse(
                    "replace",
                    &format!("behaviour {}", own.id),
                    "Give the profile's behaviour a number of its own.",
                );
            }
            merged.behaviours.push(Behaviour { of_profile: true, ..own.clone() });
        }
        for own in &self.cases {
            if house.cases.iter().any(|theirs| theirs.id == own.id) {
                return refuse("replace", &format!("case {}", own.id), "Give the profile's case an id of its own.");
            }
            for (check, settings) in house
                .checks
                .iter()
                .filter(|check| !check.is_default)
                .filter_map(|check| Some((check, own.with.get(&check.id)?)))
            {
                let is_set = |key: &&String| check.rule.as_ref().is_some_and(|rule| rule.contains_key(*key));
                // Only what a case expects is the case's to say.
                let expectations =
                    ["expect", "facts", "important", "wanted", "read", "chain", "tier", "required_tools", "forbidden"];
                if let Some(key) = settings.keys().find(|key| is_set(key) || !expectations.contains(&key.as_str())) {
                    return refuse(
                        "loosen",
                        &check.id,
                        &format!("Its case {} sets {key}, which is the house's to set.", own.id),
                    );
                }
            }
            merged.cases.push(Case { of_profile: true, ..own.clone() });
        }
        if let Some(own) = self.documents.iter().find(|own| house.documents.iter().any(|theirs| theirs.id == own.id)) {
            return refuse("replace", &format!("document {}", own.id), "Give the profile's document an id of its own.");
        }
        merged.documents.extend(self.documents.iter().cloned());
        merged
            .controls
            .retain(|control| merged.checks.iter().any(|check| check.id == control.check && !check.of_profile));
        merged.controls.extend(self.controls.iter().map(|control| Control { of_profile: true, ..control.clone() }));
        merged.version =
            Some(format!("{} with {} {}", house.version.as_deref().unwrap_or("1"), self.name, self.version).into());
        merged.dangling().map_or(Ok(merged), |fault| Err(format!("In the profile {}, {fault}.", self.name)))
    }
}

impl Contract {
    /// The first reference to something that is not there.
    fn dangling(&self) -> Option<String> {
        let has_behaviour = |id: &Name| self.behaviours.iter().any(|behaviour| behaviour.id == *id);
        let has_case = |id: &Name| self.cases.iter().any(|case| case.id == *id);
        let has_check = |id: &Name| self.checks.iter().any(|check| check.id == *id);
        let own_cases = || self.cases.iter().filter(|case| case.of_profile);
        let behaviours =
            own_cases().map(|case| &case.behaviour).chain(self.checks.iter().flat_map(|check| &check.behaviours));
        let cases = self
            .checks
            .iter()
            .flat_map(|check| &check.cases)
            .chain(self.controls.iter().flat_map(|control| &control.case));
        let checks =
            own_cases().flat_map(|case| case.with.keys()).chain(self.controls.iter().map(|control| &control.check));
        let absent = behaviours.filter(|id| !has_behaviour(id)).map(|id| ("behaviour", id));
        let absent = absent.chain(cases.filter(|id| !has_case(id)).map(|id| ("case", id)));
        absent
            .chain(checks.filter(|id| !has_check(id)).map(|id| ("check", id)))
            .next()
            .map(|(noun, id)| format!("there is no {noun} \"{id}\""))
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
            (case.with, case.fixtures, case.context, case.request, case.follow_ups) = Default::default();
        }
        self.controls.retain(|control| control.of_profile);
        Self { fixtures: Settings::new(), documents: Vec::new(), ..self }
    }
}
