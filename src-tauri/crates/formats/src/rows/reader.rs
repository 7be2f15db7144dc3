//! Reading a table's rows, all at once or a portion at a time, and saying what was doubtful in them.

use std::collections::HashSet;

use backsight_record::words::counted;
use backsight_record::{
    Audience, Catalog, Doubt, Error, ImportOption, ImportQuestion, Name, Problems, Progress, Result, Skipped, TableKind,
};

use super::cursor::Cursor;
use super::declared::{GivenRoles, check_flags};
use super::formats::ColumnFormats;
use super::{Preview, Reading, Statement, forecast, market, reported, run, spread};
use crate::{Layout, Mapping, Role, Table, shape_of};

pub struct RowReader<'a> {
    table: &'a Table,
    layout: Layout,
    mapped: Vec<Role>,
    formats: ColumnFormats,
    warnings: Vec<String>,
}

/// What a row can be warned of, in the order that the warnings come.
#[derive(Clone, Copy)]
enum Concern {
    Unnamed,
    Zoneless,
    Midnight,
    ZoneDecides,
    ContradictsItself,
    OpposesChange,
    Priceless,
    UnknownLevel,
    Skills,
}

/// What reading some rows found, other than their records.
#[derive(Default)]
pub struct Findings {
    problems: Problems,
    skipped: Vec<Skipped>,
    preview: Option<Preview>,
    /// How many rows have each concern.
    concerns: [u32; Concern::Skills as usize + 1],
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
        self.concerns.iter_mut().zip(other.concerns).for_each(|(own, other)| *own += other);
        self.sizes.iter_mut().zip(other.sizes).for_each(|(own, other)| *own |= other);
    }
}

impl<'a> RowReader<'a> {
    /// `settings` gives the store's zone and conviction levels.
    pub fn new(table: &'a Table, mapping: &Mapping, settings: &Catalog) -> Result<Self> {
        let (layout, mut warnings) = (Layout::new(table, mapping)?, Vec::new());
        layout.check(table)?;
        let mapped: Vec<Role> = mapping.map.iter().filter_map(|flag| Role::named_by(&flag.role)).collect();
        check_flags(table, &layout, &GivenRoles { mapped: &mapped, remembered: &[] })?;
        Ok(Self {
            table,
            formats: ColumnFormats::of(table, &layout, settings, &mut warnings),
            layout,
            mapped,
            warnings,
        })
    }

    /// Fails where a fixed client, audience or evidence contradicts the column that gave it in the last such file.
    pub fn check_remembered(&self, catalog: &Catalog) -> Result<()> {
        let Some(known) = catalog.mappings.get(&shape_of(self.table)) else { return Ok(()) };
        check_flags(self.table, &self.layout, &GivenRoles { mapped: &self.mapped, remembered: &known.map })
    }

    pub fn table(&self) -> &Table {
        self.table
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// A row with several outcomes counts once for each.
    pub fn row_count(&self) -> usize {
        self.table.rows.len() * self.layout.pairs()
    }

    /// Whether each of its rows is about one question, and says nothing of any other.
    pub fn is_of_questions(&self) -> bool {
        matches!(self.layout.kind, TableKind::Forecasts | TableKind::Outcomes)
    }

    fn cursor(&self, row: usize) -> Cursor<'_> {
        let pairs = self.layout.pairs();
        let mut cursor = Cursor::new(self.table, &self.layout, &self.formats, &self.table.rows[row / pairs]);
        cursor.pair = row % pairs;
        cursor
    }

    /// The audiences that its rows name, as they are spelled and in the order that they come.
    pub fn audiences(&self) -> Vec<Audience> {
        let mut audiences = Vec::new();
        if !self.layout.has(Role::Client) && !self.layout.has(Role::Audience) {
            return audiences;
        }
        let mut seen = HashSet::new();
        for mut cursor in (0..self.row_count()).map(|row| self.cursor(row)).filter(|cursor| cursor.row.fault.is_none())
        {
            if seen.insert((cursor.text(Role::Client), cursor.text(Role::Audience))) {
                audiences.extend(cursor.audience());
            }
        }
        audiences
    }

    /// The name of a row's question or case, before identical rows are numbered.
    pub fn question(&self, row: usize) -> Option<Name> {
        let mut cursor = self.cursor(row);
        if self.layout.kind == TableKind::Runs {
            return cursor.label(Role::Case);
        }
        match self.layout.has(Role::Question) {
            true => Some(forecast::with_pair(cursor.label(Role::Question)?, &cursor)),
            false => forecast::read(&mut cursor).records.first()?.question().cloned(),
        }
    }

    /// A statement for each of these rows that is good.
    pub fn read(
        &self,
        rows: impl ExactSizeIterator<Item = usize>,
        progress: &Progress,
    ) -> Result<(Vec<Statement>, Findings)> {
        let (table, zone, total) = (self.table, self.formats.settings.reading_zone, rows.len());
        let (mut statements, mut findings) = (Vec::with_capacity(total), Findings::default());
        // A copy, since threads that shared the table's would fight over its count.
        let (file, mut preview) = (Name::from(&*table.file), Preview::of(table, &self.layout));
        for (done, place) in rows.enumerate() {
            progress.step("Checking rows", done, total)?;
            let mut cursor = self.cursor(place);
            let row = cursor.row;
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
            let concerns = [
                (Concern::Unnamed, is_good && statement.hashed),
                (Concern::Zoneless, !cursor.zoneless.is_empty()),
                (Concern::UnknownLevel, cursor.lacks_level),
                (Concern::Midnight, forecast::midnight_decides(&statement, &cursor, zone)),
                (Concern::ZoneDecides, forecast::zone_decides(&statement, &cursor.zoneless, zone)),
                (Concern::ContradictsItself, is_good && forecast::contradicts_itself(&statement)),
                (Concern::OpposesChange, is_good && forecast::outcome_opposes_change(&statement)),
                (Concern::Priceless, is_good && self.layout.kind == TableKind::Prices && statement.records.is_empty()),
            ];
            concerns
                .into_iter()
                .for_each(|(concern, is_raised)| findings.concerns[concern as usize] += u32::from(is_raised));
            if cursor.pair == 0 || !is_good {
                preview.add(&mut self.cursor(place), row, &faults);
            }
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
            findings.concerns[Concern::Skills as usize] =
                if self.is_of_questions() { 0 } else { run::doubtful_skills(&statements) };
        }
        Ok((statements, findings))
    }

    fn unit_of_ranges(&self, findings: &Findings) -> Option<ImportQuestion> {
        let layout = &self.layout;
        if !layout.has(Role::Subject)
            || layout.has(Role::Unit)
            || layout.has(Role::Observed)
            || findings.sizes != [true; 2]
        {
            return None;
        }
        let &column = [Role::High, Role::Low, Role::Value, Role::Quantiles]
            .into_iter()
            .find_map(|role| layout.columns(role).first())?;
        let example = self.table.values(column).next().unwrap_or_default().to_owned();
        let doubt =
            Doubt::Unit { role: Role::Unit.to_string(), column: self.table.columns[column].name.to_string(), example };
        Some(ImportQuestion::one_of(
            &self.table.file,
            doubt,
            ["percent", "price", "fraction"].map(|unit| ImportOption::set(Role::Unit, unit)),
        ))
    }

    /// What only reading its rows can show to be open.
    pub fn questions(&self, findings: &Findings) -> Vec<ImportQuestion> {
        let mut questions = Vec::from_iter(self.unit_of_ranges(findings));
        let rows = findings.concerns[Concern::ZoneDecides as usize];
        if rows > 0 && !self.formats.settings.has_reading_zone && !self.table.is_native() {
            let zones = ["UTC", "America/New_York"].map(|zone| ImportOption::set(Role::Zone, zone));
            questions.push(ImportQuestion::one_of(&self.table.file, Doubt::Zone { rows }, zones));
        }
        questions
    }

    /// From the findings of all its rows. The reading has no statements.
    pub fn conclude(&self, findings: Findings, problems: &mut Problems) -> Result<Reading> {
        let (table, layout, zone) = (self.table, &self.layout, self.formats.settings.reading_zone);
        let questions = self.questions(&findings);
        // Ranges have no usual reading to fall back on.
        if self.unit_of_ranges(&findings).is_some() {
            return Err(Error::unanswered(questions));
        }
        problems.append(findings.problems);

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
            format!("times with no offset, in {{rows}}, were read as {zone}. Name their zone if that is wrong.");
        let texts = [
            (Concern::Unnamed, unnamed.as_str()),
            (Concern::Zoneless, &zoneless),
            (
                Concern::Midnight,
                "a deadline of 00:00 with no offset was read as that whole day, which decides whether the forecast was late in {rows}. If it means midnight, write it with its offset.",
            ),
            (
                Concern::ZoneDecides,
                "the zone decides whether the forecast was late in {rows}. Name the zone that its times are in.",
            ),
            (
                Concern::ContradictsItself,
                "direction and probability disagree in {rows}. A probability is the chance of a rise; the chance that the call is right is the confidence role.",
            ),
            (
                Concern::OpposesChange,
                "outcome and change disagree in {rows}, and the outcome decides. It must say what happened, not whether the call was right.",
            ),
            (Concern::Priceless, "there is no price in {rows}, so those days are not sessions."),
            (
                Concern::Skills,
                "skills in {rows} hold a comma, a bar or a bracket, or differ from others only in case. Skills are split at ; and matched exactly.",
            ),
        ];
        let concerns = texts
            .into_iter()
            .map(|(concern, text)| (findings.concerns[concern as usize], text))
            .filter(|(rows, _)| *rows > 0);
        let concerns = concerns.map(|(rows, text)| text.replace("{rows}", &counted(rows, "row")));
        let own = unused.chain(concerns).map(|warning| format!("{}: {warning}", table.file));
        Ok(Reading {
            skipped: findings.skipped,
            questions,
            lacks_levels: findings.concerns[Concern::UnknownLevel as usize] > 0,
            warnings: self.warnings.iter().cloned().chain(own).collect(),
            preview: findings.preview.or_else(|| (!table.is_log()).then(|| Preview::of(table, layout))),
            ..Reading::default()
        })
    }
}
