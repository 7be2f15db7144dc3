//! Reading a table's rows, all at once or a portion at a time, and saying what was doubtful in them.

use std::collections::HashSet;

use backsight_record::words::counted;
use backsight_record::{
    Audience, Catalog, Doubt, Error, ImportOption, ImportQuestion, Name, Problems, Progress, Result, Skipped, TableKind,
};

use super::concerns::{Concern, contradicts_itself, midnight_decides, outcome_opposes_change, zone_decides};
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

/// What reading some rows found, other than their records.
#[derive(Default)]
pub struct Findings {
    problems: Problems,
    skipped: Vec<Skipped>,
    preview: Option<Preview>,
    /// How many rows have each concern.
    concerns: [u32; Concern::ALL.len()],
    /// Some range could be a fraction of a move.
    has_small_range: bool,
    /// Some range is too large to be one.
    has_large_range: bool,
}

impl Findings {
    /// Takes in those of other rows of the same table.
    pub fn absorb(&mut self, mut other: Self) {
        self.problems.merge(other.problems);
        self.skipped.append(&mut other.skipped);
        match (&mut self.preview, other.preview) {
            (Some(own), Some(other)) => own.absorb(other),
            (Some(_), None) => {}
            (own, other) => *own = other,
        }
        for (own, other) in self.concerns.iter_mut().zip(other.concerns) {
            *own += other;
        }
        self.has_small_range |= other.has_small_range;
        self.has_large_range |= other.has_large_range;
    }
}

impl<'a> RowReader<'a> {
    /// `settings` gives the store's zone and conviction levels.
    pub fn new(table: &'a Table, mapping: &Mapping, settings: &Catalog) -> Result<Self> {
        let layout = Layout::new(table, mapping)?;
        layout.check(table)?;
        let mapped: Vec<Role> = mapping.map.iter().filter_map(|flag| Role::named_by(&flag.role)).collect();
        check_flags(table, &layout, &GivenRoles { mapped: &mapped, remembered: &[] })?;
        let formats = ColumnFormats::of(table, &layout, settings);
        let warnings = formats.warnings(table, &layout);
        Ok(Self { table, layout, mapped, formats, warnings })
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
        self.layout.is_of_questions()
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
        if self.layout.has(Role::Question) {
            return Some(forecast::with_pair(cursor.label(Role::Question)?, &cursor));
        }
        forecast::read(&mut cursor).records.first()?.question().cloned()
    }

    /// A statement for each of these rows that is good.
    pub fn read(
        &self,
        rows: impl ExactSizeIterator<Item = usize>,
        progress: &Progress,
    ) -> Result<(Vec<Statement>, Findings)> {
        let table = self.table;
        let zone = self.formats.settings.reading_zone;
        let total = rows.len();
        let mut statements = Vec::with_capacity(total);
        let mut findings = Findings::default();
        let mut preview = Preview::of(table, &self.layout);
        // A copy, since threads that shared the table's name would contend for its reference count.
        let file = Name::from(&*table.file);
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
            let faults = match row.fault.as_deref() {
                Some(fault) => vec![fault.clone()],
                None => std::mem::take(&mut cursor.problems),
            };
            let is_good = faults.is_empty();
            let concerns = [
                (Concern::Unnamed, is_good && statement.hashed),
                (Concern::Zoneless, !cursor.zoneless.is_empty()),
                (Concern::UnknownLevel, cursor.lacks_level),
                (Concern::Midnight, midnight_decides(&statement, &cursor, zone)),
                (Concern::ZoneDecides, zone_decides(&statement, &cursor.zoneless, zone)),
                (Concern::ContradictsItself, is_good && contradicts_itself(&statement)),
                (Concern::OpposesChange, is_good && outcome_opposes_change(&statement)),
                (Concern::Priceless, is_good && self.layout.kind == TableKind::Prices && statement.records.is_empty()),
            ];
            for (concern, is_raised) in concerns {
                findings.concerns[concern as usize] += u32::from(is_raised);
            }
            if cursor.pair == 0 || !is_good {
                preview.add(&mut self.cursor(place), &faults);
            }
            if is_good {
                for is_large in spread::sizes(&statement) {
                    findings.has_large_range |= is_large;
                    findings.has_small_range |= !is_large;
                }
                statements.push(statement);
            } else {
                for problem in faults {
                    findings.problems.push(problem);
                }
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
        let is_mixed = findings.has_small_range && findings.has_large_range;
        if !is_mixed || !layout.has(Role::Subject) || layout.has_any(&[Role::Unit, Role::Observed]) {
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

    /// The roles that would change figures, but need a flag, and that a plain column is named like.
    fn unused_roles(&self) -> Vec<Role> {
        if self.table.is_native() {
            return Vec::new();
        }
        let matters = |role: Role| match role {
            Role::Conviction | Role::Claim | Role::EvidenceAt | Role::EvidenceCount => true,
            Role::Error | Role::Configuration | Role::Abstention | Role::Forbidden | Role::Serious => {
                self.layout.kind == TableKind::Runs
            }
            _ => false,
        };
        let named = self.layout.kept.iter().filter_map(|&column| Role::named_by(&self.table.columns[column].name));
        named.filter(|&role| matters(role) && !self.layout.has(role)).collect()
    }

    /// From the findings of all its rows. The reading has no statements.
    pub fn conclude(&self, findings: Findings, problems: &mut Problems) -> Result<Reading> {
        let (table, layout) = (self.table, &self.layout);
        let questions = self.questions(&findings);
        // Ranges have no usual reading to fall back on.
        if self.unit_of_ranges(&findings).is_some() {
            return Err(Error::unanswered(questions));
        }
        problems.append(findings.problems);

        let file = &table.file;
        let mut warnings = self.warnings.clone();
        for role in self.unused_roles() {
            warnings.push(format!(
                "{file}: the column {role} is only a dimension. To use it, give it the role of that name."
            ));
        }
        for concern in Concern::ALL {
            let rows = findings.concerns[concern as usize];
            if rows > 0
                && let Some(warning) =
                    concern.warning(&counted(rows, "row"), layout.kind, self.formats.settings.reading_zone)
            {
                warnings.push(format!("{file}: {warning}"));
            }
        }
        let preview = match findings.preview {
            None if !table.is_log() => Some(Preview::of(table, layout)),
            preview => preview,
        };
        Ok(Reading {
            skipped: findings.skipped,
            questions,
            lacks_levels: findings.concerns[Concern::UnknownLevel as usize] > 0,
            warnings,
            preview,
            ..Reading::default()
        })
    }
}
