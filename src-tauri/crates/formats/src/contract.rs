//! Contracts, in TOML. A mistake names its line, and an unknown key is a mistake.

use std::collections::HashSet;

use backsight_record::{
    Behaviour, Case, Check, Contract, Error, Expected, Finite, FloorCheck, Layer, Maturity, Name, Result, SignOff,
    Split, TableKind,
};
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::table::{Attached, Native, Row, Table, plain_name};
use crate::text::bad_file;

const MOST_TRIALS: u32 = 1000;
const MOST_PLANNED: u64 = 1_000_000;

/// Text, a number or a date, with its place.
type Word = Spanned<Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    contract: Head,
    #[serde(default, alias = "behaviors", alias = "behaviour")]
    behaviours: Vec<BehaviourEntry>,
    #[serde(default, alias = "case")]
    cases: Vec<CaseEntry>,
    #[serde(default, alias = "check")]
    checks: Vec<CheckEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Head {
    name: Word,
    version: Option<Word>,
    title: Option<String>,
    component: Option<Word>,
    #[serde(default)]
    floor: bool,
    trials: Option<Spanned<u32>>,
    configuration: Option<Word>,
    #[serde(default)]
    phases: Vec<Word>,
    signed_off_by: Option<String>,
    signed_off_on: Option<Word>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BehaviourEntry {
    id: Word,
    promise: String,
    #[serde(default)]
    edge_cases: Vec<String>,
    near_miss: Option<String>,
    signed_off_by: Option<String>,
    signed_off_on: Option<Word>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseEntry {
    id: Word,
    #[serde(alias = "behavior")]
    behaviour: Word,
    layer: Option<Word>,
    phases: Option<Vec<Word>>,
    split: Option<Word>,
    origin: Option<Word>,
    configuration: Option<Word>,
    trials: Option<Spanned<u32>>,
    #[serde(default)]
    near_miss: bool,
    edge_case: Option<Word>,
    request: Option<String>,
    #[serde(default)]
    follow_ups: Vec<String>,
    #[serde(default)]
    expected: Vec<Word>,
    #[serde(default)]
    forbidden: Vec<Word>,
    #[serde(default)]
    abstain: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CheckEntry {
    id: Word,
    kind: Option<Word>,
    maturity: Option<Word>,
    floor: Option<Word>,
    #[serde(default)]
    serious: bool,
    pass_at: Option<Finite>,
    #[serde(default)]
    lower_is_better: bool,
    #[serde(default, alias = "behaviors")]
    behaviours: Vec<Word>,
    #[serde(default)]
    cases: Vec<Word>,
}

pub(crate) fn is_contract(text: &str) -> bool {
    text.lines().any(|line| line.split('#').next().unwrap_or_default().replace([' ', '\t'], "") == "[contract]")
}

struct Source<'a> {
    text: &'a str,
    file: &'a str,
}

impl Source<'_> {
    fn wrong(&self, at: usize, cause: impl std::fmt::Display) -> Error {
        let line = self.text.bytes().take(at).filter(|&byte| byte == b'\n').count() + 1;
        bad_file(self.file, format!("on line {line}, {cause}"))
    }

    fn name(&self, word: &Word) -> Result<Name> {
        match word.get_ref() {
            Value::String(text) if !text.trim().is_empty() => Ok(text.trim().into()),
            // As it was written, so that 3.10 is not 3.1.
            Value::Integer(_) | Value::Float(_) | Value::Datetime(_) => {
                Ok(self.text.get(word.span()).unwrap_or_default().into())
            }
            _ => Err(self.wrong(word.span().start, "a name or a number is needed")),
        }
    }

    fn maybe(&self, word: &Option<Word>) -> Result<Option<Name>> {
        word.as_ref().map(|word| self.name(word)).transpose()
    }

    fn names(&self, words: &[Word]) -> Result<Vec<Name>> {
        words.iter().map(|word| self.name(word)).collect()
    }

    fn choice<T: std::str::FromStr<Err = Expected>>(&self, word: &Option<Word>) -> Result<Option<T>> {
        let parse = |word: &Word| {
            let name = self.name(word)?;
            plain_name(&name)
                .parse()
                .map_err(|expected| self.wrong(word.span().start, format!("\"{name}\" is not allowed: {expected}")))
        };
        word.as_ref().map(parse).transpose()
    }

    /// The ids of one kind of entry, which must differ.
    fn ids<'w>(&self, words: impl Iterator<Item = &'w Word>, noun: &str) -> Result<HashSet<Name>> {
        let mut ids = HashSet::new();
        for word in words {
            let id = self.name(word)?;
            if !ids.insert(id.clone()) {
                return Err(self.wrong(word.span().start, format!("there is already a {noun} \"{id}\"")));
            }
        }
        Ok(ids)
    }

    fn known(&self, word: &Word, ids: &HashSet<Name>, noun: &str) -> Result<Name> {
        let id = self.name(word)?;
        if ids.contains(&id) {
            Ok(id)
        } else {
            Err(self.wrong(word.span().start, format!("there is no {noun} \"{id}\"")))
        }
    }

    fn sign_off(&self, by: &Option<String>, on: &Option<Word>) -> Result<Option<SignOff>> {
        let on = self.maybe(on)?.map(|on| on.to_string());
        Ok(by.clone().filter(|by| !by.trim().is_empty()).map(|by| SignOff { by, on }))
    }

    fn case(&self, entry: &CaseEntry, head: &Head, behaviours: &[Behaviour]) -> Result<Case> {
        let (id, named) = (self.name(&entry.id)?, self.name(&entry.behaviour)?);
        let wrong = |cause: String| Err(self.wrong(entry.id.span().start, format!("case {id} {cause}")));
        let Some(behaviour) = behaviours.iter().find(|behaviour| behaviour.id == named) else {
            return Err(self.wrong(entry.behaviour.span().start, format!("there is no behaviour \"{named}\"")));
        };
        let edge_case = self.maybe(&entry.edge_case)?.map(|name| name.to_string());
        if let Some(edge) = edge_case.as_ref().filter(|edge| !behaviour.edge_cases.contains(edge)) {
            return wrong(format!("tests \"{edge}\", which is not among the edge cases of behaviour {named}"));
        }
        let (expected, forbidden) = (self.names(&entry.expected)?, self.names(&entry.forbidden)?);
        if let Some(skill) = expected.iter().find(|skill| forbidden.contains(skill)) {
            return wrong(format!("both expects and forbids {skill}"));
        }
        let trials = entry.trials.as_ref().or(head.trials.as_ref());
        if let Some(trials) = trials.filter(|trials| !(1..=MOST_TRIALS).contains(trials.get_ref())) {
            return Err(self.wrong(trials.span().start, "trials must be from 1 to 1,000"));
        }
        let layer = self.choice(&entry.layer)?.unwrap_or(Layer::SingleRequest);
        Ok(Case {
            behaviour: named,
            layer,
            phases: self.names(entry.phases.as_ref().unwrap_or(&head.phases))?,
            split: self.choice(&entry.split)?.unwrap_or(Split::Development),
            origin: self.choice(&entry.origin)?,
            configuration: self.maybe(&entry.configuration)?.or(self.maybe(&head.configuration)?),
            // Deterministic software need run only once.
            trials: trials
                .filter(|_| entry.trials.is_some() || layer != Layer::Tool)
                .map_or(1, |trials| *trials.get_ref()),
            near_miss: entry.near_miss,
            edge_case,
            request: entry.request.clone(),
            follow_ups: entry.follow_ups.clone(),
            expected,
            forbidden,
            abstain: entry.abstain,
            id,
        })
    }

    fn contract(&self, File { contract: head, behaviours, cases, checks }: &File) -> Result<Contract> {
        let behaviour_ids = self.ids(behaviours.iter().map(|entry| &entry.id), "behaviour")?;
        let case_ids = self.ids(cases.iter().map(|entry| &entry.id), "case")?;
        self.ids(checks.iter().map(|entry| &entry.id), "check")?;
        let behaviour = |entry: &BehaviourEntry| {
            Ok(Behaviour {
                id: self.name(&entry.id)?,
                promise: entry.promise.trim().to_owned(),
                edge_cases: entry.edge_cases.iter().map(|edge| edge.trim().to_owned()).collect(),
                near_miss: entry.near_miss.clone(),
                signed_off: self
                    .sign_off(&entry.signed_off_by, &entry.signed_off_on)?
                    .or(self.sign_off(&head.signed_off_by, &head.signed_off_on)?),
            })
        };
        let check = |entry: &CheckEntry| {
            let id = self.name(&entry.id)?;
            Ok(Check {
                kind: self.choice(&entry.kind)?,
                maturity: self.choice(&entry.maturity)?.unwrap_or(Maturity::Gate),
                floor: self.choice(&entry.floor)?.or(FloorCheck::named(&id)),
                serious: entry.serious,
                pass_at: entry.pass_at,
                lower_is_better: entry.lower_is_better,
                behaviours: entry
                    .behaviours
                    .iter()
                    .map(|word| self.known(word, &behaviour_ids, "behaviour"))
                    .collect::<Result<_>>()?,
                cases: entry.cases.iter().map(|word| self.known(word, &case_ids, "case")).collect::<Result<_>>()?,
                id,
            })
        };
        let behaviours: Vec<Behaviour> = behaviours.iter().map(behaviour).collect::<Result<_>>()?;
        let cases: Vec<Case> = cases.iter().map(|entry| self.case(entry, head, &behaviours)).collect::<Result<_>>()?;
        if cases.iter().map(|case| u64::from(case.trials)).sum::<u64>() > MOST_PLANNED {
            return Err(bad_file(self.file, "it plans more than the limit of 1,000,000 runs"));
        }
        Ok(Contract {
            audience: Default::default(),
            dataset: self.name(&head.name)?,
            version: self.maybe(&head.version)?.or(Some("1".into())),
            title: head.title.clone(),
            component: self.choice(&head.component)?,
            floor: head.floor,
            checks: checks.iter().map(check).collect::<Result<_>>()?,
            behaviours,
            cases,
        })
    }
}

/// A table of one row, so that its dataset and audience can be set as any file's can.
pub(crate) fn read(text: &str, file: &str) -> Result<Table> {
    let source = Source { text, file };
    let parsed = toml::from_str(text).map_err(|cause| {
        source.wrong(cause.span().map_or(0, |span| span.start), cause.message().trim().trim_end_matches('.'))
    })?;
    let contract = source.contract(&parsed)?;
    let mut table = Table::of_roles(file, Native::Log(TableKind::Runs), ["dataset"], []);
    let cells = [&*contract.dataset].into_iter().collect();
    let attached = Attached { contract: Some(Box::new(contract)), ..Attached::default() };
    table.rows.push(Row { line: 1, cells, fault: None, attached: Some(Box::new(attached)) });
    Ok(table)
}
