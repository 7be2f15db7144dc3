use backsight_formats::{Interpretation, Preview, Table};
use backsight_record::words::{counted, listed, to_u32};
use backsight_record::{ImportOption, Problems};
use backsight_view::Figure;
use serde::Serialize;
use specta::Type;

use super::flag_of;

/// How a plain table was read.
#[derive(Debug, Clone, Serialize, Type)]
pub struct FileReading {
    pub file: String,
    /// With each heading in backticks.
    pub sentence: String,
    /// The roles that were neither given nor taken by name.
    pub supplied: Vec<ImportOption>,
    /// They are those of the last file with these columns.
    pub remembered: bool,
    /// What that file was given, and this one was not.
    pub not_carried: Vec<ImportOption>,
}

#[derive(Debug, Clone, Default, Serialize, Type)]
pub struct ImportReport {
    /// Null where nothing was stored.
    pub batch: Option<String>,
    pub dry_run: bool,
    /// Rows read, bad ones included.
    pub rows: u32,
    /// What the files were recognised as, where they are more than tables.
    pub formats: Vec<String>,
    /// New forecasts, runs, prices, periods, contracts and reported figures.
    pub added: u32,
    pub outcomes_added: u32,
    /// Those that the store held, or outcomes where there are only those.
    pub already_there: u32,
    /// Earlier forecasts that gained an outcome.
    pub settled: u32,
    pub corrected: u32,
    /// Records that gained a value where they had a blank.
    pub filled: u32,
    /// Rows that say only what another row of this import says.
    pub repeated: u32,
    pub skipped: u32,
    /// The same in sentences.
    pub summary: Vec<String>,
    pub warnings: Vec<String>,
    /// Why rows were skipped.
    pub problems: Problems,
    /// In a dry run: how the first table's rows would be read.
    pub preview: Option<Preview>,
    /// In a dry run: the first figure of each system in the files, as it would then stand. Their rows cannot be opened.
    pub figures: Vec<Figure>,
    /// One for each way in which its plain tables were read.
    pub readings: Vec<FileReading>,
    /// The flags that would read the first table in the same way.
    pub flags: Vec<String>,
    /// Who its reason or its outcomes' text would reach, if clients are told: `shared` or `client:NAME`.
    pub text_for: Vec<String>,
}

/// "2 forecasts, 1 run and 3 outcomes", leaving out the zeros.
fn listed_counts(counts: &[(u32, &str)]) -> Option<String> {
    let parts: Vec<String> = counts.iter().filter(|(n, _)| *n > 0).map(|&(n, noun)| counted(n, noun)).collect();
    listed(&parts)
}

impl ImportReport {
    pub(super) fn add_table(&mut self, table: &Table, reading: &Interpretation) {
        if self.rows == 0 {
            self.flags = reading.mapping.options().iter().map(flag_of).collect();
        }
        self.rows += to_u32(table.row_count());
        let phrases = reading.sentence(table).into_iter();
        let sentence: String =
            phrases.map(|phrase| if phrase.is_column { format!("`{}`", phrase.text) } else { phrase.text }).collect();
        let option = |role: &str, value: &str, fixed: bool| {
            if fixed { ImportOption::set(role, value) } else { ImportOption::map(role, value) }
        };
        let supplied: Vec<ImportOption> =
            reading.proposed.iter().map(|one| option(&one.role, &one.value, one.fixed)).collect();
        if !sentence.is_empty()
            && self.readings.iter().all(|known| known.sentence != sentence || known.supplied != supplied)
        {
            let not_carried = reading.last_time.iter().map(|one| option(&one.role, &one.value, true)).collect();
            self.readings.push(FileReading {
                file: table.file.to_string(),
                sentence,
                supplied,
                remembered: reading.is_remembered,
                not_carried,
            });
        }
    }

    /// `added` and `known` count the records of each kind that are new, and that the store held.
    pub(super) fn summarise(&mut self, added: &[(u32, &str)], known: &[(u32, &str)]) {
        let tense = |done: &'static str, would: &'static str| if self.dry_run { would } else { done };
        let sentence =
            |opening: &str, counts: &[(u32, &str)]| listed_counts(counts).map(|counts| format!("{opening} {counts}."));
        let add = tense("Added", "Would add");
        let sentences = [
            sentence(add, added).or_else(|| (self.corrected + self.filled == 0).then(|| format!("{add} nothing."))),
            sentence("Already there:", known),
            sentence(tense("Settled", "Would settle"), &[(self.settled, "earlier forecast")]),
            sentence(tense("Corrected", "Would correct"), &[(self.corrected, "record")]),
            sentence(tense("Filled blanks in", "Would fill blanks in"), &[(self.filled, "record")]),
            sentence("Counted once:", &[(self.repeated, "repeated row")]),
            sentence(tense("Skipped", "Would skip"), &[(self.skipped, "bad row")]),
        ];
        self.summary = sentences.into_iter().flatten().collect();
    }
}
