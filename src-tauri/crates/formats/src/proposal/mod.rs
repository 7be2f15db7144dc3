//! Roles proposed from a table's headings and values. Each comes with its reason, so that none is taken in silence.

mod profile;

use std::collections::HashSet;

use backsight_record::{Name, Result, TableKind, digest};
use serde::Serialize;
use specta::Type;

use self::profile::Profile;
use crate::table::plain_name;
use crate::{Assignment, Layout, Mapping, Role, Table};

const OUTCOMES: [&str; 14] = [
    "outcome",
    "result",
    "obs",
    "observed",
    "actual",
    "happened",
    "resolved",
    "resolution",
    "label",
    "y",
    "truth",
    "won",
    "occurred",
    "realized",
];
const CHANCES: [&str; 12] = [
    "prob",
    "probability",
    "probabilities",
    "p",
    "chance",
    "likelihood",
    "forecast",
    "prediction",
    "predicted",
    "pred",
    "estimate",
    "pct",
];
const MOST_KEY_CANDIDATES: usize = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Proposed {
    pub role: String,
    /// A column, or with `fixed` one value for every row.
    pub value: String,
    pub fixed: bool,
    /// "Its values are from 0 to 1."
    pub why: String,
    /// The file cannot show it, so it is only offered, and a person must settle it.
    pub doubtful: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Proposal {
    pub table: TableKind,
    /// Beyond the roles that columns take by name, and those that were given.
    pub roles: Vec<Proposed>,
}

impl Proposed {
    pub fn assignment(&self) -> Assignment {
        Assignment { role: self.role.clone(), value: self.value.clone() }
    }
}

/// The same for files with the same headings, whatever their order, case and spacing.
pub fn shape_of(table: &Table) -> Name {
    let mut headings: Vec<String> = table.columns.iter().map(|column| plain_name(&column.name)).collect();
    headings.sort_unstable();
    digest(&headings)
}

struct Proposer<'a> {
    table: &'a Table,
    layout: Layout,
    mapping: Mapping<'a>,
    profiles: Vec<Profile<'a>>,
    /// With the place of each one's column.
    roles: Vec<(Role, Option<usize>, Proposed)>,
}

impl Proposer<'_> {
    fn has(&self, role: Role) -> bool {
        self.layout.has(role) || self.roles.iter().any(|(own, ..)| *own == role)
    }

    fn is_open(&self, role: Role) -> bool {
        !self.has(role)
            && role.applies_to(self.layout.kind)
            && self.mapping.map.iter().all(|flag| Role::named_by(&flag.role) != Some(role))
    }

    fn columns(&self, role: Role) -> Vec<usize> {
        self.layout
            .columns(role)
            .iter()
            .copied()
            .chain(self.roles.iter().filter(|(own, ..)| *own == role).filter_map(|(_, place, _)| *place))
            .collect()
    }

    /// The places of the columns with no role yet that pass a test.
    fn free(&self, test: impl Fn(&Profile) -> bool) -> Vec<usize> {
        let is_free = |place: usize| {
            self.layout.roles_of(place).next().is_none() && self.roles.iter().all(|(_, own, _)| *own != Some(place))
        };
        self.profiles
            .iter()
            .filter(|profile| is_free(profile.place) && test(profile))
            .map(|profile| profile.place)
            .collect()
    }

    fn give(&mut self, role: Role, places: &[usize], why: &str) {
        for &place in places.iter().filter(|_| self.is_open(role)).collect::<Vec<_>>() {
            let proposed = Proposed {
                role: role.to_string(),
                value: self.profiles[place].name.to_owned(),
                fixed: false,
                why: why.to_owned(),
                doubtful: false,
            };
            self.roles.push((role, Some(place), proposed));
        }
    }

    fn first(&mut self, role: Role, why: &str, test: impl Fn(&Profile) -> bool) {
        let places = self.free(test);
        self.give(role, &places[..places.len().min(1)], why);
    }

    fn fix(&mut self, role: Role, value: &str, why: &str, doubtful: bool) {
        if self.is_open(role) {
            self.roles.push((
                role,
                None,
                Proposed {
                    role: role.to_string(),
                    value: value.to_owned(),
                    fixed: true,
                    why: why.to_owned(),
                    doubtful,
                },
            ));
        }
    }

    fn any_of(&self, role: Role, test: impl Fn(&Profile) -> bool) -> bool {
        self.columns(role).into_iter().any(|place| test(&self.profiles[place]))
    }

    fn outcomes(&mut self) {
        let is_move = |column: &Profile| {
            column.is_number()
                && column.says(&["return", "ret", "change", "chg", "move"])
                && !column.says(&["market", "benchmark", "index", "expected", "predicted", "forecast"])
        };
        self.first(Role::Change, "Its heading names a move, and its values are numbers.", is_move);
        self.first(Role::Settled, "Its values say settled or pending.", |column| column.is_settled_or_pending());
        // Beside calls, a result may say whether the call was right, which is not what happened.
        let has_calls =
            !self.free(|column| column.is_call() && !column.says(&OUTCOMES)).is_empty() || self.has(Role::Direction);
        let is_what_happened = |column: &Profile| {
            column.is_outcome()
                && column.says(&OUTCOMES)
                && !(has_calls && !column.is_call() && column.says(&["result", "won"]))
        };
        if !self.has(Role::Change) {
            self.first(Role::Outcome, "Its heading names a result, and its values are yes or no.", is_what_happened);
        }
    }

    fn answers(&mut self) {
        let is_answered = |this: &Self| {
            [Role::Probability, Role::Direction, Role::Score, Role::Low, Role::Value]
                .into_iter()
                .any(|role| this.has(role))
        };
        // A probability is the chance of a rise.
        let is_of_a_fall = |column: &Profile| column.says(&["down", "bearish"]);
        if !is_answered(self) {
            let mut named = self.free(|column| {
                column.says(&CHANCES)
                    && !is_of_a_fall(column)
                    && (column.is_share()
                        || ((column.is_bare_percent()
                            || column.has_number(|number| number > 0.0 && number < 1.0 && number != 0.5))
                            && column.says(&CHANCES[..6])))
            });
            let first = named.first().copied();
            named.retain(|&place| {
                first.is_none_or(|first| first == place || !self.profiles[place].complements(&self.profiles[first]))
            });
            self.give(Role::Probability, &named, "Its heading names a chance, and its values are in range.");
        }
        if !is_answered(self) {
            self.first(Role::Direction, "Its values are calls, such as up and down.", |column| {
                column.is_call() && !column.says(&OUTCOMES)
            });
        }
        if self.has(Role::Direction) {
            self.first(Role::Confidence, "Its heading names a confidence.", |column| {
                column.says(&["confidence", "conf", "certainty"]) && (column.is_share() || column.is_bare_percent())
            });
        }
        if !is_answered(self) {
            let shares = self.free(|column| column.is_share() && !is_of_a_fall(column));
            let binary = self.free(|column| column.is_outcome());
            if self.has(Role::Outcome) || self.has(Role::Change) || binary.len() == 1 {
                self.give(Role::Probability, &shares, "Its values are from 0 to 1.");
            }
        }
        if !is_answered(self) {
            self.give(
                Role::Score,
                &self.free(|column| column.is_number() && column.says(&["score"]) && !column.says(&OUTCOMES)),
                "Its heading names a score.",
            );
        }
        if let ([only], true) =
            (self.free(|column| column.is_outcome()).as_slice(), self.has(Role::Probability) && !self.has(Role::Change))
        {
            self.give(Role::Outcome, &[*only], "It is the only column of yes and no.");
            // It could as well say who played at home.
            self.roles
                .iter_mut()
                .filter(|(role, place, _)| *role == Role::Outcome && *place == Some(*only))
                .for_each(|(.., proposed)| proposed.doubtful = true);
        }
    }

    fn units(&mut self) {
        if self.any_of(Role::Change, |column| column.says(&["pct", "percent"]) && !column.has_percent_signs()) {
            self.fix(Role::Unit, "percent", "The heading of the moves says percent.", false);
        } else if self.any_of(Role::Change, |column| {
            !column.has_percent_signs() && column.has_number(|number| number.abs() > 1.0)
        }) {
            self.fix(
                Role::Unit,
                "percent",
                "Some moves are above 1, so they may be percents. The file does not say.",
                true,
            );
        }
        if [Role::Probability, Role::Confidence]
            .into_iter()
            .any(|role| self.any_of(role, |column| column.is_bare_percent()))
            && !self.layout.has(Role::Unit)
        {
            let is_said = [Role::Probability, Role::Confidence]
                .into_iter()
                .any(|role| self.any_of(role, |column| column.says(&["pct", "percent"])));
            self.fix(Role::ProbabilityUnit, "percent", "Its chances run above 1, as percents do.", !is_said);
        }
        if self.has(Role::Score) && !self.has(Role::Probability) && !self.has(Role::Direction) {
            let is_signed = self.any_of(Role::Score, |column| column.has_number(|score| score < 0.0));
            for (role, level) in [
                (Role::BullishAt, if is_signed { "0.1" } else { "55" }),
                (Role::BearishAt, if is_signed { "-0.1" } else { "45" }),
            ] {
                self.fix(
                    role,
                    level,
                    "A score calls up or down only beyond a level, which the file does not give.",
                    true,
                );
            }
        }
    }

    fn times(&mut self) {
        let named: [(Role, &[&str]); 4] = [
            (Role::KnownAt, &["known", "resolved", "settled"]),
            (Role::ClosesAt, &["close", "closes", "closing", "deadline", "cutoff"]),
            (
                Role::DueAt,
                &[
                    "due",
                    "end",
                    "resolve",
                    "resolves",
                    "resolution",
                    "target",
                    "expiry",
                    "expires",
                    "event",
                    "game",
                    "match",
                ],
            ),
            (
                Role::MadeAt,
                &[
                    "made",
                    "created",
                    "forecast",
                    "predicted",
                    "prediction",
                    "timestamp",
                    "issued",
                    "saved",
                    "logged",
                    "asof",
                    "submitted",
                ],
            ),
        ];
        for (role, words) in named {
            self.first(role, "Its heading says which time it is.", |column| column.is_time() && column.says(words));
        }
        // A call with no outcome beside it waits for prices, which need to know when it was made.
        let role = if self.has(Role::Outcome) || self.has(Role::Change) { Role::DueAt } else { Role::MadeAt };
        self.first(role, "It holds the file's dates.", |column| {
            column.is_time() && column.says(&["date", "day", "time", "datetime"])
        });
    }

    /// Whether no two rows of one system, made at one time, agree in all these columns.
    fn identifies(&self, places: &[usize]) -> bool {
        let all = [places, &self.columns(Role::System), &self.columns(Role::MadeAt)].concat();
        let mut seen = HashSet::new();
        self.table.rows.iter().filter(|row| row.fault.is_none()).all(|row| {
            places.iter().any(|&place| !row.cell(place).is_empty())
                && seen.insert(all.iter().map(|&place| row.cell(place)).collect::<Vec<_>>())
        })
    }

    fn question(&mut self) {
        let ids = self.free(|column| {
            column.says(&["question", "id", "qid", "event", "market", "title"])
                && !column.is_time()
                && !column.is_share()
        });
        if let Some(id) = ids.into_iter().find(|&place| self.identifies(&[place])) {
            return self.give(Role::Question, &[id], "It tells the rows apart.");
        }
        if self.has(Role::Subject) && (self.has(Role::DueAt) || self.has(Role::MadeAt)) {
            return;
        }
        let (day, mut texts) = (self.columns(Role::DueAt), self.free(|column| column.is_text()));
        texts.truncate(MOST_KEY_CANDIDATES);
        let pairs = texts.iter().enumerate().flat_map(|(nth, &a)| texts[nth + 1..].iter().map(move |&b| vec![a, b]));
        // Both sides of a match name it, even where one alone happens to tell these rows apart.
        let is_match = |pair: &Vec<usize>| {
            pair.iter().all(|&place| self.profiles[place].says(&["team", "home", "away", "player"]))
        };
        let keys = pairs
            .clone()
            .filter(is_match)
            .chain(texts.iter().map(|&place| vec![place]))
            .chain([Vec::new()])
            .chain(pairs);
        let key = keys.map(|key| [day.clone(), key].concat()).find(|key| !key.is_empty() && self.identifies(key));
        self.give(Role::Question, &key.unwrap_or_default(), "It is needed to tell the rows apart.");
    }

    fn names(&mut self) {
        self.first(Role::System, "Its heading names who answered.", |column| {
            column.is_text()
                && column.distinct() <= 100
                && column.says(&["model", "forecaster", "agent", "version"])
                && !column.says(&["status", "reason", "note"])
        });
        self.first(Role::Subject, "Its heading names what the rows are about.", |column| {
            column.is_text() && column.says(&["ticker", "symbol", "asset", "instrument"])
        });
    }

    fn runs(&mut self) {
        self.first(Role::Verdict, "Its values are passes and failures.", is_verdict);
        self.first(Role::Case, "Its heading names a test.", |column| {
            column.says(&["case", "test", "task", "scenario", "testcase"]) && !column.is_verdict()
        });
        self.first(Role::Case, "Its heading names the row.", |column| {
            column.says(&["id", "name", "question", "prompt"])
        });
        self.first(Role::Trial, "Its heading names a repeat.", |column| {
            column.says(&["attempt", "epoch", "repeat", "try", "run"]) && !column.is_time()
        });
        self.first(Role::At, "It holds the file's dates.", |column| column.is_time());
        self.first(Role::Cost, "Its heading names a cost.", |column| {
            column.is_number() && column.says(&["cost", "usd"])
        });
        self.first(Role::LatencyMs, "Its heading names milliseconds.", |column| {
            column.is_number() && column.says(&["ms"])
        });
    }
}

fn is_verdict(column: &Profile) -> bool {
    column.is_verdict() && (!column.is_outcome() || column.says(&["pass", "passed", "success"]))
}

/// Nothing is proposed for a format that says what its own columns are.
pub fn propose(table: &Table, mapping: Mapping) -> Result<Proposal> {
    let mut layout = Layout::new(table, mapping)?;
    if table.is_native() {
        return Ok(Proposal { table: layout.kind, roles: Vec::new() });
    }
    let profiles: Vec<Profile> = (0..table.columns.len()).map(|place| Profile::of(table, place)).collect();
    if mapping.table.is_none() && layout.check(table).is_err() {
        let answers = profiles.iter().any(|column| {
            column.is_share()
                || (column.is_call() && !column.says(&OUTCOMES))
                || (column.is_bare_percent() && column.says(&CHANCES))
                || (column.is_number() && column.says(&CHANCES[..6]))
        });
        let kind = [
            (profiles.iter().any(is_verdict), TableKind::Runs),
            (answers && layout.kind == TableKind::Outcomes, TableKind::Forecasts),
        ]
        .into_iter()
        .find(|(fits, _)| *fits);
        layout = kind
            .and_then(|(_, kind)| Layout::new(table, Mapping { table: Some(kind), ..mapping }).ok())
            .unwrap_or(layout);
    } else if mapping.table.is_none()
        && layout.kind == TableKind::Outcomes
        && profiles.iter().any(|column| {
            column.says(&CHANCES[..10]) && (column.is_share() || column.is_bare_percent() || column.is_call())
        })
    {
        layout = Layout::new(table, Mapping { table: Some(TableKind::Forecasts), ..mapping })?;
    }
    let mut proposer = Proposer { table, layout, mapping, profiles, roles: Vec::new() };
    proposer.names();
    match proposer.layout.kind {
        TableKind::Runs => proposer.runs(),
        TableKind::Forecasts | TableKind::Outcomes => {
            proposer.outcomes();
            proposer.answers();
            proposer.units();
            proposer.times();
            proposer.question();
        }
        _ => proposer.roles.clear(),
    }
    Ok(Proposal {
        table: proposer.layout.kind,
        roles: proposer.roles.into_iter().map(|(.., proposed)| proposed).collect(),
    })
}
