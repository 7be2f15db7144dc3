//! A proposed reading, held against the rows that it gives. What it would be hard to believe of a forecaster is more
//! likely a wrong column.

use std::collections::{BTreeMap, HashMap, HashSet};

use backsight_record::words::to_u32;
use backsight_record::{
    Catalog, Direction, Doubt, Forecast, ImportOption, ImportQuestion, Progress, Record, Resolution, TableKind, Zone,
};

use super::answers::is_no_chance;
use super::clues::Clues;
use super::clues_of;
use crate::cells::{is_absent, yes_or_no};
use crate::{Layout, Mapping, Role, RowReader, Statement, Table};

pub(super) const LEAST_ROWS: usize = 20;
/// These go with a forecast, and are no rival to it.
const COMPANIONS: [&str; 10] = ["lower", "upper", "low", "high", "lo", "hi", "min", "max", "ci", "base"];
const MOST_SAMPLED: usize = 5000;

/// One forecast beside what happened.
struct Scored {
    /// A call counts as certainty.
    chance: f64,
    happened: bool,
}

struct Sample<'a> {
    table: &'a Table,
    layout: &'a Layout,
    mapping: &'a Mapping,
    proposed: &'a [Role],
    clues: Vec<Clues<'a>>,
    statements: Vec<Statement>,
}

pub(super) fn questions(table: &Table, mapping: &Mapping, proposed: &[Role], notes: &Catalog) -> Vec<ImportQuestion> {
    let Ok(reader) = RowReader::new(table, mapping, notes) else { return Vec::new() };
    if reader.layout().kind != TableKind::Forecasts {
        return Vec::new();
    }
    // An odd step meets each chance of a row in turn, where it has two or four.
    let rows = (0..reader.row_count()).step_by(reader.row_count().div_ceil(MOST_SAMPLED) | 1);
    let Ok((statements, findings)) = reader.read(rows, &Progress::default()) else { return Vec::new() };
    let mut questions = reader.questions(&findings);
    if table.row_count() >= LEAST_ROWS && !proposed.is_empty() {
        let sample = Sample { table, layout: reader.layout(), mapping, proposed, clues: clues_of(table), statements };
        let doubts = [
            sample.constant_outcome().or_else(|| sample.incredible_score()),
            sample.mostly_late(notes.zone()),
            sample.repeated(),
            sample.unused(),
        ];
        questions.extend(
            doubts.into_iter().flatten().map(|(doubt, choices)| ImportQuestion::new(&table.file, doubt, choices)),
        );
    }
    questions
}

/// The cells that name a row's question, or failing those its place.
type RowKey<'a> = (Vec<&'a str>, usize);
/// A doubt, with the choices that would settle it.
type Doubted = Option<(Doubt, Vec<Vec<ImportOption>>)>;

fn forecasts(statement: &Statement) -> impl Iterator<Item = &Forecast> {
    statement
        .records
        .iter()
        .filter_map(|record| if let Record::Forecast(forecast) = record { Some(forecast) } else { None })
}

fn happened(statement: &Statement) -> Option<bool> {
    statement.records.iter().find_map(|record| match record {
        Record::Outcome(outcome) => outcome.outcome.or(outcome.change.map(Resolution::of_change))?.happened(),
        _ => None,
    })
}

impl Sample<'_> {
    fn role_among(&self, roles: &[Role]) -> Option<Role> {
        roles.iter().copied().find(|&role| !self.layout.columns(role).is_empty())
    }

    fn heading(&self, role: Role) -> String {
        self.layout.columns(role).iter().map(|&column| self.clues[column].name).collect::<Vec<_>>().join(", ")
    }

    /// The options that say that a role is as it was proposed.
    fn confirm(&self, roles: &[Role]) -> Vec<ImportOption> {
        let of = |&role: &Role| {
            self.layout.columns(role).iter().map(move |&column| ImportOption::map(role, self.clues[column].name))
        };
        roles.iter().filter(|role| self.proposed.contains(role)).flat_map(of).collect()
    }

    fn free(&self) -> impl Iterator<Item = &Clues<'_>> {
        self.clues.iter().filter(|column| self.layout.is_free(column.place))
    }

    /// A choice for each free column that could take a role.
    fn others(&self, role: Role, test: impl Fn(&Clues) -> bool) -> Vec<Vec<ImportOption>> {
        self.free()
            .filter(|column| test(column))
            .take(6)
            .map(|column| vec![ImportOption::map(role, column.name)])
            .collect()
    }

    fn constant_outcome(&self) -> Doubted {
        let outcomes: Vec<bool> = self.statements.iter().filter_map(happened).collect();
        let mut choices = self.others(Role::Outcome, |column| column.is_outcome() && column.distinct() > 1);
        let is_constant = outcomes.len() >= LEAST_ROWS && outcomes.iter().all(|&outcome| outcome == outcomes[0]);
        if !self.proposed.contains(&Role::Outcome) || !is_constant || choices.is_empty() {
            return None;
        }
        choices.push(self.confirm(&[Role::Outcome, Role::Probability, Role::Direction]));
        Some((Doubt::ConstantOutcome { outcome: self.heading(Role::Outcome) }, choices))
    }

    fn by_system(&self) -> BTreeMap<&str, Vec<Scored>> {
        let mut systems: BTreeMap<&str, Vec<Scored>> = BTreeMap::new();
        for statement in &self.statements {
            let Some(happened) = happened(statement) else { continue };
            for forecast in forecasts(statement) {
                let chance = match (forecast.answer.probability, forecast.answer.call()) {
                    (Some(chance), _) => chance.get(),
                    (None, Some(Direction::Up)) => 1.0,
                    (None, Some(Direction::Down)) => 0.0,
                    _ => continue,
                };
                // Systems that a column names share their columns, so one bad system among them is only that.
                let system = if self.layout.has(Role::System) { "" } else { &*forecast.key.system };
                systems.entry(system).or_default().push(Scored { chance, happened });
            }
        }
        systems
    }

    fn incredible_score(&self) -> Doubted {
        let answer = self.role_among(&[Role::Probability, Role::Direction, Role::Score])?;
        let outcome = self.role_among(&[Role::Outcome, Role::Change])?;
        let doubted = [outcome, answer].into_iter().find(|role| self.proposed.contains(role))?;
        let systems = self.by_system();
        let enough = || systems.values().filter(|scored| scored.len() >= LEAST_ROWS);
        let is_perfect = |scored: &&Vec<Scored>| {
            // Easy questions can all fall on a forecast's side. Moves do not.
            let margin = if outcome == Role::Change { 0.5 } else { 0.02 };
            scored.iter().all(|one| one.chance == 0.5 || (one.chance - f64::from(one.happened)).abs() < margin)
                && scored.iter().any(|one| one.chance != 0.5)
        };
        let (forecast, heading) = (self.heading(answer), self.heading(outcome));
        let doubt = match (enough().find(is_perfect), enough().find(|scored| is_far_worse_than_chance(scored, answer)))
        {
            (Some(scored), _) => Doubt::Perfect { forecast, outcome: heading, rows: to_u32(scored.len()) },
            (_, Some(scored)) => Doubt::WorseThanChance { forecast, outcome: heading, rows: to_u32(scored.len()) },
            _ => return None,
        };
        let mut choices = self.others(doubted, |column| match doubted {
            Role::Outcome => column.is_outcome() && column.distinct() > 1,
            Role::Change => column.has_number(|change| change < 0.0),
            Role::Probability => column.is_share(),
            _ => column.is_call(),
        });
        if doubted == outcome {
            choices.push(vec![ImportOption::map(outcome, "")]);
        }
        choices.push(self.confirm(&[answer, outcome]));
        Some((doubt, choices))
    }

    fn mostly_late(&self, zone: Zone) -> Doubted {
        let limit = self.role_among(&[Role::ClosesAt, Role::DueAt])?;
        let doubted = [Role::MadeAt, limit].into_iter().find(|role| self.proposed.contains(role))?;
        let is_late = |statement: &Statement| {
            let Record::Question(question) = statement.records.first()? else { return None };
            let zone = question.zone.unwrap_or(zone);
            let made_at = forecasts(statement).next()?.key.made_at?;
            Some(made_at.span(zone).surely_not_before(question.deadline()?.span(zone)))
        };
        let timed: Vec<bool> = self.statements.iter().filter_map(is_late).collect();
        let late = timed.iter().filter(|&&is_late| is_late).count();
        if timed.len() < LEAST_ROWS || late * 2 <= timed.len() {
            return None;
        }
        let mut choices = self.others(doubted, |column| column.is_time());
        choices.extend([vec![ImportOption::map(doubted, "")], self.confirm(&[Role::MadeAt, limit])]);
        let (made_at, deadline) = (self.heading(Role::MadeAt), self.heading(limit));
        Some((Doubt::MostlyLate { made_at, deadline, late: to_u32(late), rows: to_u32(timed.len()) }, choices))
    }

    /// If each value of a column has one outcome: how many values there are, and how many questions.
    fn groups_with_one_outcome(&self, column: usize, outcome: usize) -> Option<(usize, usize)> {
        let settled = self.layout.columns(Role::Settled).first().copied();
        let naming: &[Role] = if self.layout.has(Role::Question) {
            &[Role::Question]
        } else {
            &[Role::Subject, Role::DueAt, Role::ClosesAt, Role::MadeAt]
        };
        let key = self.layout.columns_of(naming);
        let is_hashed = !self.layout.has(Role::Question) && !self.layout.has(Role::Subject);
        let mut groups: HashMap<&str, (&str, HashSet<RowKey>)> = HashMap::new();
        for (place, row) in self.table.good_rows().enumerate() {
            if is_absent(row.cell(outcome))
                || row.cell(column).is_empty()
                || yes_or_no(row.cell_if(settled)) == Ok(false)
            {
                continue;
            }
            let (first, questions) =
                groups.entry(row.cell(column)).or_insert_with(|| (row.cell(outcome), HashSet::new()));
            if *first != row.cell(outcome) {
                return None;
            }
            questions.insert((row.cells_in(&key), if is_hashed { place } else { 0 }));
        }
        let mut repeats: HashMap<&str, usize> = HashMap::new();
        for (outcome, questions) in groups.values() {
            *repeats.entry(outcome).or_default() += questions.len() - 1;
        }
        // With a rare outcome, a few repeats agree by chance.
        let is_telling = repeats.values().filter(|&&repeats| repeats >= 5).count() > 1 && groups.len() > 2;
        is_telling.then(|| (groups.len(), groups.len() + repeats.values().sum::<usize>()))
    }

    fn repeated(&self) -> Doubted {
        let &outcome = self.layout.columns(Role::Outcome).first()?;
        if self.layout.names_outcomes || self.layout.has(Role::Cluster) || self.mapping.speaks_of(Role::Cluster) {
            return None;
        }
        let is_name = |column: &&Clues| {
            (column.is_text() || column.says(&["id"])) && self.layout.roles_of(column.place).all(Role::is_label)
        };
        let found = self
            .clues
            .iter()
            .filter(is_name)
            .filter_map(|column| Some((self.groups_with_one_outcome(column.place, outcome)?, column.name)));
        let ((groups, rows), column) = found.min_by_key(|&((groups, _), _)| groups)?;
        let choices = [column, ""].map(|column| vec![ImportOption::map(Role::Cluster, column)]).into();
        Some((Doubt::Repeated { column: column.to_owned(), groups: to_u32(groups), rows: to_u32(rows) }, choices))
    }

    fn unused(&self) -> Doubted {
        if !self.proposed.contains(&Role::Probability) {
            return None;
        }
        let &used = self.layout.columns(Role::Probability).first()?;
        let is_alike = |column: &&Clues| {
            column.is_share()
                && !is_no_chance(column)
                && !column.says(&COMPANIONS)
                && self.clues[used].runs_with(column, self.table)
        };
        let columns: Vec<String> = self.free().filter(is_alike).map(|column| column.name.to_owned()).collect();
        if columns.is_empty() || self.layout.has(Role::ChanceOf) || self.layout.columns(Role::Outcome).len() > 1 {
            return None;
        }
        let only = self.confirm(&[Role::Probability]);
        let all = only
            .iter()
            .cloned()
            .chain(columns.iter().map(|column| ImportOption::map(Role::Probability, column)))
            .collect();
        Some((Doubt::UnusedForecasts { columns }, vec![all, only]))
    }
}

/// Three standard errors past a coin's squared error, and by a margin that no overconfidence explains.
fn is_far_worse_than_chance(scored: &[Scored], answer: Role) -> bool {
    let (coin, least) = if answer == Role::Probability { (0.25, 0.33) } else { (0.5, 0.65) };
    let errors: Vec<f64> = scored.iter().map(|one| (one.chance - f64::from(one.happened)).powi(2)).collect();
    let n = errors.len() as f64;
    let mean = errors.iter().sum::<f64>() / n;
    let variance = errors.iter().map(|error| (error - mean).powi(2)).sum::<f64>() / (n - 1.0);
    mean > least && mean - coin > 3.0 * (variance / n).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Assignment, csv_reader};

    #[test]
    fn of_two_perfect_systems_the_same_one_is_doubted_every_time() {
        let mut text = String::from("question,a,b,outcome\n");
        for row in 0..30 {
            let chance = if row % 2 == 1 { "0.99" } else { "0.01" };
            let second = if row < 25 { chance } else { "" };
            text += &format!("q{row},{chance},{second},{}\n", row % 2);
        }
        let table = csv_reader::read(&text, "perfect.csv", &mut Vec::new()).unwrap();
        let map = vec![Assignment::new(Role::Probability, "a"), Assignment::new(Role::Probability, "b")];
        let mapping = Mapping { map, ..Mapping::default() };
        for _ in 0..20 {
            let asked = questions(&table, &mapping, &[Role::Outcome], &Catalog::default());
            assert!(asked.iter().any(|question| matches!(question.doubt, Doubt::Perfect { rows: 30, .. })));
        }
    }
}
