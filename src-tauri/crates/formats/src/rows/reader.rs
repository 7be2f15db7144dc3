//! Reading a table's rows, all at once or a portion at a time, and saying what was doubtful in them.

use std::collections::HashSet;

use backsight_record::words::counted;
use backsight_record::{Audience, Error, Ledger, Name, Problems, Progress, Result, Skipped, TableKind};

use super::cursor::Cursor;
use super::declared::{GivenRoles, check_flags};
use super::habits::Habits;
use super::{Preview, Reading, Statement, forecast, market, reported, run, spread};
use crate::{Layout, Mapping, Role, Table, shape_of};

pub struct RowReader<'a> {
    table: &'a Table,
    layout: Layout,
    mapped: Vec<Role>,
    habits: Habits<'a>,
    warnings: Vec<String>,
}

/// What a row can be warned of, in the order that the warnings come.
#[derive(Clone, Copy)]
enum Doubt {
    Unnamed,
    Zoneless,
    Midnight,
    ZoneDecides,
    ContradictsItself,
    OpposesChange,
    Priceless,
    Skills,
}

/// What reading some rows found, other than their records.
#[derive(Default)]
pub struct Findings {
    problems: Problems,
    skipped: Vec<Skipped>,
    preview: Option<Preview>,
    /// How many rows have each doubt.
    doubts: [u32; Doubt::Skills as usize + 1],
    /// Whether some range could be a fraction of a move, and whether some could not.
    sizes: [bool; 2],
}

impl Findings {
    /// Takes in those of other rows of the same table.
    pub fn absorb(&mut self, mut other: Self) {
        self.problems.merge(other.problems);
        self.skipped.append(&mut other.skipped);
        match (&mut self.preview, other.preview) {
            (Some(own), Some(other)) => own.absorb(other),
            (own, other) => *own = own.take().or(other),
        }
        self.doubts.iter_mut().zip(other.doubts).for_each(|(own, other)| *own += other);
        self.sizes.iter_mut().zip(other.sizes).for_each(|(own, other)| *own |= other);
    }
}

impl<'a> RowReader<'a> {
    /// `settings` gives the store's zone and conviction levels.
    pub fn new(table: &'a Table, mapping: Mapping, settings: &'a Ledger) -> Result<Self> {
        let (layout, mut warnings) = (Layout::new(table, mapping)?, Vec::new());
        layout.check(table)?;
        let mapped: Vec<Role> = mapping.map.iter().filter_map(|flag| Role::named_by(&flag.role)).collect();
        check_flags(table, &layout, &GivenRoles { mapped: &mapped, remembered: &[] })?;
        Ok(Self { table, habits: Habits::of(table, &layout, settings, &mut warnings), layout, mapped, warnings })
    }

    /// Fails where a fixed client, audience or evidence contradicts the column that gave it in the last such file.
    pub fn check_remembered(&self, ledger: &Ledger) -> Result<()> {
        let Some(known) = ledger.mappings.get(&shape_of(self.table)) else { return Ok(()) };
        check_flags(self.table, &self.layout, &GivenRoles { mapped: &self.mapped, remembered: &known.map })
    }

    pub fn row_count(&self) -> usize {
        self.table.rows.len()
    }

    /// Whether each of its rows is about one question, and says nothing of any other.
    pub fn is_of_questions(&self) -> bool {
        matches!(self.layout.kind, TableKind::Forecasts | TableKind::Outcomes)
    }

    fn cursor(&self, row: usize) -> Cursor<'_> {
        Cursor::new(self.table, &self.layout, &self.habits, &self.table.rows[row])
    }

    /// The audiences that its rows name, as they are spelled and in the order that they come.
    pub fn audiences(&self) -> Vec<Audience> {
        let mut audiences = Vec::new();
        if !self.layout.has(Role::Client) && !self.layout.has(Role::Audience) {
            return audiences;
        }
        let mut seen = HashSet::new();
        for row in (0..self.row_count()).filter(|&row| self.table.rows[row].fault.is_none()) {
            let mut cursor = self.cursor(row);
            if seen.insert((cursor.text(Role::Client), cursor.text(Role::Audience))) {
                audiences.extend(cursor.audience());
            }
        }
        audiences
    }

    /// The name of a row's question, before identical rows are numbered.
    pub fn question(&self, row: usize) -> Option<Name> {
        match self.layout.has(Role::Question) {
            true => self.cursor(row).label(Role::Question),
            false => forecast::read(&mut self.cursor(row)).records.first()?.question().cloned(),
        }
    }

    /// A statement for each of these rows that is good.
    pub fn read(
        &self,
        rows: impl ExactSizeIterator<Item = usize>,
        progress: &Progress,
    ) -> Result<(Vec<Statement>, Findings)> {
        let (table, zone, total) = (self.table, self.habits.settings.reading_zone(), rows.len());
        let (mut statements, mut findings) = (Vec::with_capacity(total), Findings::default());
        // A copy, since threads that shared the table's would fight over its count.
        let (file, mut preview) = (Name::from(&*table.file), Preview::of(table, &self.layout));
        for (done, place) in rows.enumerate() {
            progress.step("Checking rows", done, total)?;
            let (mut cursor, row) = (self.cursor(place), &table.rows[place]);
            cursor.file = &file;
            let statement = match self.layout.kind {
                TableKind::Runs => run::read(&mut cursor)?,
                TableKind::Reported => reported::read(&mut cursor),
                TableKind::Prices => market::price(&mut cursor),
                TableKind::Regimes => market::period(&mut cursor),
                TableKind::Forecasts | TableKind::Outcomes => forecast::read(&mut cursor),
            };
            if let Some(error) = cursor.bad_flag.take() {
                return Err(error);
            }
            let faults =
                row.fault.as_deref().map_or_else(|| std::mem::take(&mut cursor.problems), |fault| vec![fault.clone()]);
            let is_good = faults.is_empty();
            let doubts = [
                (Doubt::Unnamed, is_good && statement.hashed),
                (Doubt::Zoneless, !cursor.zoneless.is_empty()),
                (Doubt::Midnight, forecast::midnight_decides(&statement, &cursor, zone)),
                (Doubt::ZoneDecides, forecast::zone_decides(&statement, &cursor.zoneless, zone)),
                (Doubt::ContradictsItself, is_good && forecast::contradicts_itself(&statement)),
                (Doubt::OpposesChange, is_good && forecast::outcome_opposes_change(&statement)),
                (Doubt::Priceless, is_good && self.layout.kind == TableKind::Prices && statement.records.is_empty()),
            ];
            doubts.into_iter().for_each(|(doubt, is_raised)| findings.doubts[doubt as usize] += u32::from(is_raised));
            preview.add(&mut self.cursor(place), row, &faults);
            if is_good {
                spread::sizes(&statement).for_each(|is_large| findings.sizes[usize::from(is_large)] = true);
                statements.push(statement);
            } else {
                faults.into_iter().for_each(|problem| findings.problems.push(problem));
                findings.skipped.push(cursor.skipped());
            }
        }
        if !table.is_log() {
            findings.preview = Some(preview);
            findings.doubts[Doubt::Skills as usize] =
                if self.is_of_questions() { 0 } else { run::doubtful_skills(&statements) };
        }
        Ok((statements, findings))
    }

    /// From the findings of all its rows. The reading has no statements.
    pub fn conclude(&self, findings: Findings, problems: &mut Problems) -> Result<Reading> {
        let (table, layout, zone) = (self.table, &self.layout, self.habits.settings.reading_zone());
        problems.append(findings.problems);
        if layout.has(Role::Subject)
            && !layout.has(Role::Unit)
            && !layout.has(Role::Observed)
            && findings.sizes == [true; 2]
        {
            return Err(Error::usage(format!(
                "Some ranges in {} could be fractions of a move, and others cannot.",
                table.file
            ))
            .hint("Say what they are: --set unit=percent, price or fraction."));
        }

        let unused = layout
            .kept
            .iter()
            .filter_map(|&column| Role::named_by(&table.columns[column].name).filter(|role| !layout.has(*role)));
        let unused = unused.filter(|role| {
            let of_runs =
                matches!(role, Role::Error | Role::Configuration | Role::Abstention | Role::Forbidden | Role::Serious);
            (matches!(role, Role::Conviction | Role::Claim | Role::EvidenceAt | Role::EvidenceCount)
                || (of_runs && layout.kind == TableKind::Runs))
                && !table.is_native()
        });
        let unused = unused
            .map(|role| format!("the column {role} is only a dimension. To use it, give it the role of that name."));

        let key = if layout.kind == TableKind::Runs { "case" } else { "question" };
        let unnamed = format!(
            "nothing names the {key} of {{rows}}, so each is known by its cells, and an edited row will count as a new one. Give the {key} role to a column."
        );
        let zoneless =
            format!("times with no offset, in {{rows}}, were read as {zone}. Set the zone role if that is wrong.");
        let texts = [
            (Doubt::Unnamed, unnamed.as_str()),
            (Doubt::Zoneless, &zoneless),
            (
                Doubt::Midnight,
                "a deadline of 00:00 with no offset was read as that whole day, which decides whether the forecast was late in {rows}. If it means midnight, write it with its offset.",
            ),
            (
                Doubt::ZoneDecides,
                "the zone decides whether the forecast was late in {rows}. Say which it is: --set zone=NAME.",
            ),
            (
                Doubt::ContradictsItself,
                "direction and probability disagree in {rows}. A probability is the chance of a rise; the chance that the call is right is the confidence role.",
            ),
            (
                Doubt::OpposesChange,
                "outcome and change disagree in {rows}, and the outcome decides. It must say what happened, not whether the call was right.",
            ),
            (Doubt::Priceless, "there is no price in {rows}, so those days are not sessions."),
            (
                Doubt::Skills,
                "skills in {rows} hold a comma, a bar or a bracket, or differ from others only in case. Skills are split at ; and matched exactly.",
            ),
        ];
        let doubts = texts
            .into_iter()
            .map(|(doubt, text)| (findings.doubts[doubt as usize], text))
            .filter(|(rows, _)| *rows > 0);
        let doubts = doubts.map(|(rows, text)| text.replace("{rows}", &counted(rows, "row")));
        let own = unused.chain(doubts).map(|warning| format!("{}: {warning}", table.file));
        Ok(Reading {
            skipped: findings.skipped,
            warnings: self.warnings.iter().cloned().chain(own).collect(),
            preview: findings.preview.or_else(|| (!table.is_log()).then(|| Preview::of(table, layout))),
            ..Reading::default()
        })
    }
}
