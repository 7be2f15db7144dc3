//! Contracts and client profiles, in TOML. A mistake names its line, and an unknown key is a mistake.

mod entries;
mod words;

use std::collections::HashSet;

use backsight_checks::Configured;
use backsight_record::{
    Behaviour, Case, Check, CheckKind, CheckResult, Contract, Control, ControlKind, Document, FloorCheck, Grading,
    Judge, Labels, Layer, Maturity, Name, Profile, Result, Run, Settings, Split, Step, StepKind, TableKind,
};

use self::entries::{
    BehaviourEntry, CaseEntry, CheckEntry, ControlEntry, DocumentEntry, File, Head, ProfileHead, Word, json,
};
use self::words::Source;
use crate::native_run;
use crate::table::{Attached, Native, Row, Table};
use crate::text::bad_file;

const MOST_TRIALS: u32 = 1000;
const MOST_PLANNED: u64 = 1_000_000;

pub(crate) fn is_contract(text: &str) -> bool {
    let has = |heading: &str| {
        text.lines().any(|line| line.split('#').next().unwrap_or_default().replace([' ', '\t'], "") == heading)
    };
    // A table of a million rows is asked too, and seldom has either word.
    (text.contains("contract") && has("[contract]"))
        || (text.contains("profile") && has("[profile]") && text.contains("client"))
}

struct Reader<'a> {
    source: &'a Source<'a>,
    head: &'a Head,
    /// A profile has neither list, since it may refer to the house's.
    behaviours: Option<HashSet<Name>>,
    cases: Option<HashSet<Name>>,
    is_profile: bool,
}

impl Reader<'_> {
    fn behaviour(&self, entry: &BehaviourEntry) -> Result<Behaviour> {
        let Self { source, head, .. } = self;
        Ok(Behaviour {
            id: source.name(&entry.id)?,
            promise: source.name(&entry.promise)?.to_string(),
            edge_cases: entry.edge_cases.iter().map(|edge| edge.trim().to_owned()).collect(),
            near_miss: entry.near_miss.clone(),
            signed_off: source
                .sign_off(&entry.signed_off_by, &entry.signed_off_on)?
                .or(source.sign_off(&head.signed_off_by, &head.signed_off_on)?),
            of_profile: false,
        })
    }

    /// Fails unless a check can take these settings over its own.
    fn admit(&self, check: &str, over: &Settings, checks: &[Check], at: &Word) -> Result<()> {
        let wrong = |cause: String| self.source.wrong(at.span().start, format!("check {check}: {cause}"));
        if over.contains_key("type") {
            return Err(wrong("only the check itself says its type".to_owned()));
        }
        match checks.iter().find(|own| *own.id == *check).map(|own| own.settings(Some(over))) {
            Some(Some(settings)) => Configured::new(&settings).map(drop).map_err(wrong),
            Some(None) if !over.is_empty() => Err(wrong("it has no type, so it takes no settings".to_owned())),
            None if !self.is_profile => Err(wrong("there is no such check".to_owned())),
            _ => Ok(()),
        }
    }

    fn case(&self, entry: &CaseEntry, behaviours: &[Behaviour], checks: &[Check]) -> Result<Case> {
        let Self { source, head, .. } = self;
        let id = source.name(&entry.id)?;
        let behaviour = source.known(&entry.behaviour, self.behaviours.as_ref(), "behaviour")?;
        let wrong = |cause: String| Err(source.wrong(entry.id.span().start, format!("case {id} {cause}")));
        let edge_case = source.maybe(&entry.edge_case)?.map(|name| name.to_string());
        let lacks = |edge: &&String| behaviours.iter().any(|own| own.id == behaviour && !own.edge_cases.contains(edge));
        if let Some(edge) = edge_case.as_ref().filter(lacks) {
            return wrong(format!("tests \"{edge}\", which is not among the edge cases of behaviour {behaviour}"));
        }
        let expected = source.names(&entry.expected)?;
        let forbidden = source.names(&entry.forbidden)?;
        if let Some(skill) = expected.iter().find(|skill| forbidden.contains(skill)) {
            return wrong(format!("both expects and forbids {skill}"));
        }
        let trials = entry.trials.as_ref().or(head.trials.as_ref());
        if let Some(trials) = trials.filter(|trials| !(1..=MOST_TRIALS).contains(trials.get_ref())) {
            return Err(source.wrong(trials.span().start, "trials must be from 1 to 1,000"));
        }
        entry.with.iter().try_for_each(|(check, over)| self.admit(check, &json(over), checks, &entry.id))?;
        let layer = source.choice(&entry.layer)?.unwrap_or(Layer::SingleRequest);
        Ok(Case {
            behaviour,
            layer,
            phases: source.names(entry.phases.as_ref().unwrap_or(&head.phases))?,
            split: source.choice(&entry.split)?.unwrap_or(Split::Development),
            origin: source.choice(&entry.origin)?,
            configuration: source.maybe(&entry.configuration)?.or(source.maybe(&head.configuration)?),
            trials: match trials {
                // Deterministic software need run only once.
                Some(trials) if entry.trials.is_some() || layer != Layer::Tool => *trials.get_ref(),
                _ => 1,
            },
            states_trials: trials.is_some() || layer == Layer::Tool,
            near_miss: entry.near_miss,
            edge_case,
            request: entry.request.clone(),
            follow_ups: entry.follow_ups.clone(),
            expected,
            forbidden,
            abstain: entry.abstain,
            with: entry.with.iter().map(|(check, over)| (check.as_str().into(), json(over))).collect(),
            fixtures: json(&entry.fixtures),
            context: source.dims(&head.context)?.into_iter().chain(source.dims(&entry.context)?).collect(),
            as_of: source.time(&entry.as_of)?.or(source.time(&head.as_of)?),
            of_profile: false,
            id,
        })
    }

    fn check(&self, entry: &CheckEntry) -> Result<Check> {
        let source = self.source;
        let id = source.name(&entry.id)?;
        let rule = json(&entry.rule);
        let wrong = |cause: &str| source.wrong(entry.id.span().start, format!("check {id}: {cause}"));
        let kind_of_rule = rule.get("type").and_then(|kind| kind.as_str()).unwrap_or_default().to_owned();
        if rule.contains_key("type") {
            Configured::new(&rule).map_err(|cause| wrong(&cause))?;
        } else if let Some(key) = rule.keys().next() {
            return Err(wrong(&format!("unknown field `{key}`. A check with settings needs a type")));
        }
        let kind = source.choice(&entry.kind)?;
        let floor = source.choice(&entry.floor)?.or(FloorCheck::named(&id));
        if entry.default
            && (entry.serious || floor.is_some() || !["text", "command", ""].contains(&kind_of_rule.as_str()))
        {
            return Err(wrong("only a check of tone or format can be a default"));
        }
        if entry.min_kappa.is_some_and(|kappa| !(0.0..1.0).contains(&kappa.get())) {
            return Err(wrong("min_kappa must be at least 0, and below 1"));
        }
        let by = source.choice(&entry.by)?;
        if kind_of_rule == "command" && by.is_none_or(|by| by == Judge::Person) {
            return Err(wrong("a command must say what gives its verdicts: by = \"code\" or \"model\""));
        }
        // What an answer left out is reported apart from whether what it said was supported.
        let usual_maturity = if kind_of_rule == "coverage" { Maturity::Diagnostic } else { Maturity::Gate };
        Ok(Check {
            kind: kind.or(entry.default.then_some(CheckKind::Presentation)),
            maturity: source.choice(&entry.maturity)?.unwrap_or(usual_maturity),
            floor,
            serious: entry.serious,
            pass_at: entry.pass_at,
            lower_is_better: entry.lower_is_better,
            behaviours: entry
                .behaviours
                .iter()
                .map(|word| source.known(word, self.behaviours.as_ref(), "behaviour"))
                .collect::<Result<_>>()?,
            cases: entry
                .cases
                .iter()
                .map(|word| source.known(word, self.cases.as_ref(), "case"))
                .collect::<Result<_>>()?,
            rule: (!rule.is_empty()).then_some(rule),
            when: source.dims(&entry.when)?,
            digest: None,
            is_default: entry.default,
            grading: Grading {
                by,
                version: source.maybe(&entry.version)?,
                question: entry.question.clone(),
                min_kappa: entry.min_kappa,
                min_reviews: entry.min_reviews,
            },
            of_profile: false,
            id,
        }
        .sealed())
    }

    fn document(&self, entry: &DocumentEntry) -> Result<Document> {
        Ok(Document {
            id: self.source.name(&entry.id)?.to_string(),
            revision: self.source.maybe(&entry.revision)?.map(|revision| revision.to_string()),
            text: entry.text.clone(),
            available_at: self.source.time(&entry.available_at)?,
            source: entry.source.clone(),
            own: entry.own,
        })
    }

    fn control(&self, entry: &ControlEntry, checks: &[Check]) -> Result<Control> {
        let source = self.source;
        let id = source.name(&entry.id)?;
        let check = source.name(&entry.check)?;
        let kind = source.one_of(&entry.kind)?;
        let with = json(&entry.with);
        let wrong = |cause: String| source.wrong(entry.id.span().start, format!("control {id}: {cause}"));
        self.admit(&check, &with, checks, &entry.check)?;
        let mut fields = json(&entry.run);
        let (attached, mut transcript) =
            native_run::detach(&mut fields).map_err(|(field, _, expected)| wrong(format!("{field}: {expected}")))?;
        if let Some(key) = fields.keys().next() {
            return Err(wrong(format!("unknown field `{key}`")));
        }
        if let Some(request) = &entry.request {
            transcript.steps.insert(0, Step::new(StepKind::User, None, Some(request.clone())));
        }
        let run = Run {
            at: source.time(&entry.at)?,
            plan: attached.plan,
            cost: entry.cost,
            latency_ms: entry.latency_ms,
            error: source.maybe(&entry.error)?,
            response: attached.response,
            abstention: attached.abstention,
            labels: Labels { dims: source.dims(&entry.context)?, ..Labels::default() },
            ..Run::default()
        };
        let should = source.choice(&entry.should)?.unwrap_or(CheckResult::of(kind == ControlKind::KnownGood));
        let case = entry.case.as_ref().map(|word| source.known(word, self.cases.as_ref(), "case")).transpose()?;
        Ok(Control { id, check, kind, should, case, with, run, transcript, of_profile: false })
    }
}

fn entries(source: &Source, file: &File, head: &Head) -> Result<Contract> {
    let own = |ids: HashSet<Name>| file.profile.is_none().then_some(ids);
    let reader = Reader {
        source,
        head,
        behaviours: own(source.ids(file.behaviours.iter().map(|entry| &entry.id), "behaviour")?),
        cases: own(source.ids(file.cases.iter().map(|entry| &entry.id), "case")?),
        is_profile: file.profile.is_some(),
    };
    source.ids(file.checks.iter().map(|entry| &entry.id), "check")?;
    source.ids(file.controls.iter().map(|entry| &entry.id), "control")?;
    let behaviours: Vec<Behaviour> =
        file.behaviours.iter().map(|entry| reader.behaviour(entry)).collect::<Result<_>>()?;
    let checks: Vec<Check> = file.checks.iter().map(|entry| reader.check(entry)).collect::<Result<_>>()?;
    let cases: Vec<Case> =
        file.cases.iter().map(|entry| reader.case(entry, &behaviours, &checks)).collect::<Result<_>>()?;
    if cases.iter().map(|case| u64::from(case.trials)).sum::<u64>() > MOST_PLANNED {
        return Err(bad_file(source.file, "it plans more than the limit of 1,000,000 runs"));
    }
    Ok(Contract {
        audience: Default::default(),
        dataset: source.maybe(&head.name)?.ok_or_else(|| bad_file(source.file, "its [contract] has no name"))?,
        version: source.maybe(&head.version)?.or(Some("1".into())),
        title: head.title.clone(),
        component: source.choice(&head.component)?,
        floor: head.floor,
        tools: source.names(&head.tools)?,
        fixtures: json(&file.fixtures),
        documents: file.documents.iter().map(|entry| reader.document(entry)).collect::<Result<_>>()?,
        controls: file.controls.iter().map(|entry| reader.control(entry, &checks)).collect::<Result<_>>()?,
        profile: None,
        behaviours,
        cases,
        checks,
    })
}

/// A contract that holds only the profile.
fn profile(source: &Source, file: &File, own: &ProfileHead) -> Result<Contract> {
    let head = Head {
        name: Some(own.contract.clone()),
        version: own.version.clone(),
        trials: own.trials.clone(),
        as_of: own.as_of.clone(),
        signed_off_by: own.signed_off_by.clone(),
        signed_off_on: own.signed_off_on.clone(),
        ..Head::default()
    };
    let Contract { dataset, version, behaviours, cases, checks, documents, controls, .. } =
        entries(source, file, &head)?;
    let mut remove = source.names(&own.remove)?;
    if own.floor == Some(false) {
        remove.push("floor".into());
    }
    let name = source.name(&own.name)?;
    let version = version.unwrap_or_default();
    let forbidden_tools = source.names(&own.forbidden_tools)?;
    let profile = Profile { name, version, forbidden_tools, remove, behaviours, cases, checks, documents, controls };
    Ok(Contract { dataset, profile: Some(Box::new(profile)), ..Contract::default() })
}

/// A table of one row, so that its dataset and audience can be set as any file's can. A profile comes alone, to be
/// laid over the house's contract when it is stored.
pub(crate) fn read(text: &str, name: &str) -> Result<Table> {
    let source = Source { text, file: name };
    let file: File = toml::from_str(text).map_err(|cause| {
        source.wrong(cause.span().map_or(0, |span| span.start), cause.message().trim().trim_end_matches('.'))
    })?;
    let (contract, client) = match (&file.contract, &file.profile) {
        (Some(head), None) => (entries(&source, &file, head)?, "".into()),
        (None, Some(own)) if file.fixtures.is_empty() => (profile(&source, &file, own)?, source.name(&own.client)?),
        (None, Some(_)) => return Err(bad_file(name, "a profile's fixtures belong to its own cases")),
        _ => return Err(bad_file(name, "it needs either a [contract] or a [profile]")),
    };
    let mut table = Table::of_roles(name, Native::Log(TableKind::Runs), ["dataset", "client"], []);
    let cells = [&*contract.dataset, &*client].into_iter().collect();
    let attached = Attached { contract: Some(Box::new(contract)), ..Attached::default() };
    table.rows.push(Row { line: 1, cells, fault: None, attached: Some(Box::new(attached)) });
    Ok(table)
}
