//! Roles that nobody typed: remembered from the last file with the same columns, or else proposed from this one's.

use backsight_formats::{Assignment, Layout, Mapping, Proposal, Proposed, Role, Table, propose, shape_of};
use backsight_record::{Error, Ledger, Remembered, Result, TableKind};

use super::ImportRequest;

/// These say whose rows they are and how far to trust them, which the next file need not share.
const NEVER_CARRIED: [Role; 9] = [
    Role::System,
    Role::Dataset,
    Role::Evidence,
    Role::Client,
    Role::Audience,
    Role::Subject,
    Role::Round,
    Role::Run,
    Role::MadeAt,
];

/// How one table is read.
pub(super) struct Settled {
    pub table: Option<TableKind>,
    pub map: Vec<Assignment>,
    pub set: Vec<Assignment>,
    pub warning: Option<String>,
}

/// For a shell, in quotes where it needs them.
fn flag(name: &str, Assignment { role, value }: &Assignment) -> String {
    let is_plain = value.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-./:".contains(letter));
    if is_plain {
        format!("--{name} {role}={value}")
    } else {
        format!("--{name} '{role}={}'", value.replace('\'', "'\\''"))
    }
}

fn flags_of<'a>(roles: impl Iterator<Item = &'a Proposed>) -> String {
    roles.map(|one| flag(if one.fixed { "set" } else { "map" }, &one.assignment())).collect::<Vec<_>>().join(" ")
}

impl Settled {
    pub fn mapping(&self) -> Mapping<'_> {
        Mapping { table: self.table, map: &self.map, set: &self.set }
    }

    pub fn flags(&self) -> Vec<String> {
        let map = self.map.iter().map(|one| flag("map", one));
        self.table
            .map(|table| format!("--as {table}"))
            .into_iter()
            .chain(map)
            .chain(self.set.iter().map(|one| flag("set", one)))
            .collect()
    }

    /// Nothing where there is nothing to remember.
    pub fn to_remember(&self, table: &Table) -> Option<Remembered> {
        let pairs = |given: &[Assignment]| given.iter().map(|one| (one.role.clone(), one.value.clone())).collect();
        let kind = Layout::new(table, self.mapping())
            .ok()
            .filter(|_| !table.is_native() && self.map.len() + self.set.len() > 0)?
            .kind;
        Some(Remembered { shape: shape_of(table), table: kind, map: pairs(&self.map), set: pairs(&self.set) })
    }
}

/// What was remembered for a table's shape, less the roles that are given now. What is never carried over is doubtful.
pub(super) fn remembered(ledger: &Ledger, table: &Table, given: Mapping) -> Option<Proposal> {
    let known =
        ledger.mappings.get(&shape_of(table)).filter(|known| given.table.is_none_or(|kind| kind == known.table))?;
    let is_given =
        |role: &str| given.map.iter().chain(given.set).any(|one| Role::named_by(&one.role) == Role::named_by(role));
    // Chances that are all under 1 may be fractions this time, whatever the last file had.
    let has_percents = || {
        let is_chance = |role: &str| matches!(Role::named_by(role), Some(Role::Probability | Role::Confidence));
        let map: Vec<Assignment> = known
            .map
            .iter()
            .filter(|(role, _)| is_chance(role))
            .map(|(role, value)| Assignment { role: role.clone(), value: value.clone() })
            .collect();
        propose(table, Mapping { table: Some(known.table), map: &map, set: &[] })
            .is_ok_and(|now| now.roles.iter().any(|one| Role::named_by(&one.role) == Some(Role::ProbabilityUnit)))
    };
    let is_doubtful = |role: Role, value: &str| {
        NEVER_CARRIED.contains(&role) || (role == Role::ProbabilityUnit && value == "percent" && !has_percents())
    };
    let proposed = |((role, value), fixed): (&(String, String), bool)| Proposed {
        role: role.clone(),
        value: value.clone(),
        fixed,
        why: "So it was for the last file with these columns.".to_owned(),
        doubtful: fixed && Role::named_by(role).is_some_and(|role| is_doubtful(role, value)),
    };
    let all = known.map.iter().map(|pair| (pair, false)).chain(known.set.iter().map(|pair| (pair, true)));
    Some(Proposal { table: known.table, roles: all.filter(|((role, _), _)| !is_given(role)).map(proposed).collect() })
}

/// A table that can be read as it is given is read so, unless `auto` is asked for: its rows' keys must not change
/// under a script that imports it daily. `recall` reads the store, and is called only where it is needed.
pub(super) fn settle(
    table: &Table,
    request: &ImportRequest,
    recall: impl FnOnce(Mapping) -> Result<Option<Proposal>>,
) -> Result<Settled> {
    let given = Mapping { table: request.table, map: &request.map, set: &request.set };
    let mut settled =
        Settled { table: request.table, map: request.map.clone(), set: request.set.clone(), warning: None };
    let layout = Layout::new(table, given)?;
    let (refusal, file) = (layout.check(table).err(), &table.file);
    if table.is_native() || (!request.auto && !request.map.is_empty()) {
        return Ok(settled);
    }
    if !request.auto && refusal.is_none() {
        let is_unscored = layout.kind == TableKind::Outcomes
            || (layout.kind == TableKind::Forecasts && !layout.has(Role::Outcome) && !layout.has(Role::Change));
        let proposal = is_unscored.then(|| propose(table, given)).transpose()?;
        let missed = proposal
            .iter()
            .flat_map(|proposal| &proposal.roles)
            .filter(|one| ["outcome", "change", "probability", "direction"].contains(&one.role.as_str()));
        settled.warning = Some(flags_of(missed)).filter(|flags| !flags.is_empty()).map(|flags| {
            format!(
                "{file}: a column that was kept as a dimension may have a role: {flags}. With --auto it is given one."
            )
        });
        return Ok(settled);
    }
    let recalled = recall(given)?.filter(|recalled| recalled.roles.iter().any(|one| !one.doubtful));
    let is_recalled = recalled.is_some();
    let proposal = recalled.map_or_else(|| propose(table, given), Ok)?;
    let (doubtful, sure): (Vec<&Proposed>, Vec<&Proposed>) = proposal.roles.iter().partition(|one| one.doubtful);
    sure.iter().for_each(|one| {
        if one.fixed { settled.set.push(one.assignment()) } else { settled.map.push(one.assignment()) }
    });
    settled.table = Some(proposal.table);
    if let Some(doubt) = doubtful.first().filter(|_| !is_recalled) {
        let hint = format!(
            "Say what is right. If it is this, add: {}. The rest would be read as: {}",
            flags_of(doubtful.iter().copied()),
            flags_of(sure.into_iter())
        );
        return Err(Error::usage(format!("{file} leaves its {} open. {}", doubt.role, doubt.why))
            .hint(hint.trim_end_matches(" The rest would be read as: ").to_owned()));
    }
    if let Some(refusal) =
        refusal.filter(|_| Layout::new(table, settled.mapping()).and_then(|layout| layout.check(table)).is_err())
    {
        return Err(refusal);
    }
    let source = if is_recalled {
        "remembered from the last file with these columns"
    } else {
        "proposed from its headings and values"
    };
    let left = if doubtful.is_empty() {
        String::new()
    } else {
        format!(" Not carried over: {}.", flags_of(doubtful.into_iter()))
    };
    settled.warning = (!sure.is_empty())
        .then(|| format!("{file}: read with the roles {source}: {}.{left}", flags_of(sure.into_iter())));
    Ok(settled)
}
