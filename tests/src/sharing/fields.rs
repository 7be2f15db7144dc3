//! Every field that can enter a client's chain or the shared one, with why it may. The table is held to the record's
//! schema, so a new kind or field fails here until somebody has said whose it is.

use std::collections::BTreeSet;

use self::Why::*;
use super::*;

/// Never in any chain but the house's.
pub const HOUSE_ONLY: &[&str] = &[
    "acceptance",
    "accepted_fall",
    "batch",
    "card",
    "decision",
    "failure",
    "house_question_text",
    "house_text",
    "issued",
    "mapping",
    "policy",
    "regime_rule",
    "ruling",
    "study",
    "version_order",
];

enum Why {
    /// It came in a row or a profile that names this audience, or was imported as shared.
    Own,
    /// A number, a time, a hash, a batch's id or one of Backsight's fixed words.
    NoText,
    /// The id of something that the client's own rows are judged by. Its figures cannot be made without it.
    Id,
    /// Backsight's own words about the client's own row.
    Derived,
    /// It is left out or replaced unless it is the client's own, or its writer chose to send it. `house_text.rs` plants
    /// a marker in each.
    OnlyIfSent,
    /// A setting of the whole store, which says where it is made that every client reads it.
    ForEveryClient,
    /// Records of the other kinds.
    Records,
}

/// By kind of record, or in capitals by the schema's name for a part of one.
const FIELDS: &[(&str, Why, &str)] = &[
    ("question", Own, "audience dataset question subject exchange benchmark claim"),
    ("question", NoText, "closes_at due_at zone horizon roster"),
    ("forecast", Own, "audience dataset question system made_at probability direction confidence score"),
    ("forecast", Own, "bullish_at bearish_at low high level quantiles of_price conviction note reason"),
    ("forecast", Own, "evidence evidence_at evidence_count knowledge_cutoff cluster regime dims"),
    ("forecast", Own, "chances ordered estimate of_move reference reference_chances"),
    ("outcome", Own, "audience dataset question outcome_label"),
    ("outcome", NoText, "outcome change observed known_at beside_forecast"),
    ("outcome", OnlyIfSent, "source explanation regime dims"),
    ("price", Own, "audience subject at price adjusted bar_seconds"),
    ("period", Own, "audience subject from to regime"),
    ("settlement", Own, "audience dataset question made_at"),
    ("settlement", NoText, "outcome change start end closes_at due_at phase split"),
    ("settlement", Derived, "source"),
    ("Quote", NoText, "day price"),
    ("regimes", Own, "audience dataset question made_at"),
    ("regimes", OnlyIfSent, "regimes"),
    ("RegimeLabel", OnlyIfSent, "value rule"),
    ("RegimeLabel", NoText, "house_only"),
    ("level", ForEveryClient, "name confidence"),
    ("setting", NoText, "zone reading_zone"),
    ("reported", Own, "audience dataset system run metric group value n low high at notes"),
    ("reported", Own, "evidence cluster regime dims"),
    ("run", Own, "audience cluster regime caveats"),
    ("run", Id, "dataset system case trial round configuration versions plan"),
    ("run", NoText, "at due_at cost latency_ms response nature cached evidence"),
    ("run", OnlyIfSent, "error abstention trace dims"),
    ("Abstention", OnlyIfSent, "reason state policy"),
    ("planned", Own, "audience cluster regime"),
    ("planned", Id, "dataset system case trial round"),
    ("planned", NoText, "at evidence"),
    ("planned", OnlyIfSent, "dims"),
    ("expectation", Own, "audience dataset system case trial round expected forbidden dims"),
    ("verdict", Own, "audience dims"),
    ("verdict", Id, "dataset system case trial round check grader version"),
    ("verdict", NoText, "by overridden verdict score serious waived nature"),
    ("verdict", OnlyIfSent, "reason"),
    ("controlled", Own, "audience control"),
    ("controlled", Id, "dataset check grader version"),
    ("controlled", NoText, "by overridden digest verdict"),
    ("controlled", OnlyIfSent, "reason"),
    ("trace", Own, "audience"),
    ("trace", OnlyIfSent, "id transcript"),
    ("Transcript", OnlyIfSent, "steps answer output citations"),
    ("Step", OnlyIfSent, "kind name arguments text error at duration_ms"),
    ("Citation", OnlyIfSent, "document revision quote claim"),
    ("trace_index", NoText, "audience sequence traces"),
    ("contract", Own, "audience profile"),
    ("contract", Id, "dataset version"),
    ("contract", NoText, "component floor"),
    ("contract", OnlyIfSent, "title behaviours cases checks tools fixtures documents controls"),
    ("Profile", Own, "name version forbidden_tools remove behaviours cases checks documents controls"),
    ("Behaviour", Id, "id"),
    ("Behaviour", NoText, "of_profile"),
    ("Behaviour", OnlyIfSent, "promise edge_cases near_miss signed_off"),
    ("SignOff", OnlyIfSent, "by on"),
    ("Case", Id, "id behaviour configuration expected forbidden"),
    ("Case", NoText, "layer split origin trials states_trials near_miss abstain of_profile"),
    ("Case", OnlyIfSent, "request follow_ups edge_case phases with fixtures context as_of"),
    ("Check", Id, "id behaviours cases"),
    ("Check", NoText, "kind maturity floor serious pass_at lower_is_better digest is_default of_profile"),
    ("Check", OnlyIfSent, "rule when grading"),
    ("Grading", Id, "version"),
    ("Grading", NoText, "by min_kappa min_reviews"),
    ("Grading", OnlyIfSent, "question"),
    ("Document", OnlyIfSent, "id revision text available_at source own"),
    ("Control", OnlyIfSent, "id check kind should case with run transcript of_profile"),
    ("maturity", Id, "audience dataset check"),
    ("maturity", NoText, "maturity"),
    ("declaration", Own, "audience dataset system"),
    ("declaration", NoText, "evidence knowledge_cutoff reference"),
    ("Reclassing", NoText, "from to"),
    ("annotation", Own, "audience"),
    ("annotation", Id, "run"),
    ("annotation", NoText, "batch invalid"),
    ("annotation", OnlyIfSent, "text"),
    ("correction", Own, "audience"),
    ("correction", OnlyIfSent, "reason"),
    ("retraction", Own, "audience"),
    ("retraction", NoText, "batch undoes"),
    ("return", NoText, "audience batch under_study"),
    ("return", Own, "dataset system"),
    ("check_meaning", Id, "dataset check"),
    ("check_meaning", NoText, "audience meaning stated"),
    ("retraction", OnlyIfSent, "reason"),
    ("replacement", NoText, "audience batch"),
    ("skipped", Own, "audience dataset"),
    ("skipped", NoText, "table row"),
    ("withholding", NoText, "audience batch sequence"),
    ("withholding", Records, "kept"),
];

fn definition_of(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix("#/$defs/")
}

/// The fields that the schema allows outside the house, each with its kind or part.
struct Fields<'a> {
    definitions: &'a Value,
    /// The definitions that have been entered, or that are kinds of record and so have their own turn.
    seen: BTreeSet<&'a str>,
    found: BTreeSet<(&'a str, &'a str)>,
}

impl<'a> Fields<'a> {
    fn walk(&mut self, owner: &'a str, schema: &'a Value) {
        let definitions = self.definitions;
        if let Some(name) = definition_of(schema)
            && self.seen.insert(name)
        {
            self.walk(name, &definitions[name]);
        }
        for (field, inner) in schema["properties"].as_object().into_iter().flatten() {
            self.found.insert((owner, field.as_str()));
            self.walk(owner, inner);
        }
        for keyword in ["oneOf", "anyOf", "allOf", "prefixItems"] {
            for inner in schema[keyword].as_array().into_iter().flatten() {
                self.walk(owner, inner);
            }
        }
        for keyword in ["items", "additionalProperties"] {
            if schema[keyword].is_object() {
                self.walk(owner, &schema[keyword]);
            }
        }
    }
}

#[test]
fn every_field_that_can_reach_a_client_has_a_reason_to() {
    let schema = backsight_api::record_schema();
    let mut kinds = Vec::new();
    for variant in list(&schema["oneOf"]) {
        // The headers of an exported record have no one kind, and are no records.
        if let Some(kind) = variant["properties"]["kind"]["const"].as_str() {
            kinds.push((kind, definition_of(variant).unwrap()));
        }
    }
    for kind in HOUSE_ONLY {
        assert!(kinds.iter().any(|(known, _)| known == kind), "there is no kind {kind}");
    }

    let definitions = &schema["$defs"];
    let seen = kinds.iter().map(|(_, definition)| *definition).collect();
    let mut fields = Fields { definitions, seen, found: BTreeSet::new() };
    for &(kind, definition) in &kinds {
        if !HOUSE_ONLY.contains(&kind) {
            fields.walk(kind, &definitions[definition]);
        }
    }
    let mut classified = BTreeSet::new();
    for (owner, _, names) in FIELDS {
        for name in names.split(' ') {
            assert!(classified.insert((*owner, name)), "{owner}.{name} is in the table twice");
        }
    }
    let new: Vec<_> = fields.found.difference(&classified).collect();
    assert!(new.is_empty(), "say why a client may be sent {new:?}, or keep it in the house");
    let gone: Vec<_> = classified.difference(&fields.found).collect();
    assert!(gone.is_empty(), "the record no longer has {gone:?}");
}
