//! How a table's rows sit beside those that the store, and the import's other files, already have.

use std::collections::HashSet;

use backsight_formats::{Interpretation, Mapping, Role, RowReader, are_other_columns, shape_of};
use backsight_record::{
    Catalog, Doubt, ImportOption, ImportQuestion, Name, Progress, QuestionRecords, Record, Result, RunRecords,
    SavedMapping,
};
use backsight_tables::{Records, keys_of};

use super::ImportReport;
use super::prepare::PreparedTable;

const MOST_ROWS_TRIED: usize = 1000;

fn names_in(reader: &RowReader, most: usize) -> HashSet<Name> {
    (0..reader.row_count().min(most)).filter_map(|row| reader.question(row)).collect()
}

/// All that the store has of some questions, or of some cases.
fn stored_about(
    reader: &RowReader,
    names: &HashSet<Name>,
    stored: &Records,
    progress: &Progress,
) -> Result<(QuestionRecords, RunRecords)> {
    if reader.is_of_questions() {
        Ok((stored.questions(&keys_of(names), progress)?, RunRecords::default()))
    } else {
        Ok((QuestionRecords::default(), stored.runs(&keys_of(names), progress)?))
    }
}

/// Rows that came in by their headings alone keep their keys, or a growing file would be stored twice.
pub(super) fn keep_stored_keys(
    prepared: &mut PreparedTable,
    given: &Mapping,
    stored: &Records,
    progress: &Progress,
) -> Result<()> {
    let catalog = &stored.catalog;
    let PreparedTable { table, reading, .. } = prepared;
    if !reading.replaces_headings || !catalog.holds(&["forecast", "run"]) {
        return Ok(());
    }
    let keys_under = |mapping: &Mapping| -> Result<Vec<Record>> {
        let reader = RowReader::new(table, mapping, catalog)?;
        let records = reader
            .read(0..reader.row_count().min(MOST_ROWS_TRIED), progress)?
            .0
            .into_iter()
            .flat_map(|statement| statement.records);
        Ok(records.filter(|record| matches!(record, Record::Forecast(_) | Record::Run(_))).collect())
    };
    let plain = RowReader::new(table, given, catalog)?;
    let (of_questions, of_cases) = stored_about(&plain, &names_in(&plain, MOST_ROWS_TRIED), stored, progress)?;
    let is_stored = |record: &Record| match record {
        Record::Forecast(forecast) => of_questions.forecasts.get(&forecast.key).is_some_and(|entry| entry.stands()),
        Record::Run(run) => of_cases.runs.get(&run.key).is_some_and(|entry| entry.stands()),
        _ => false,
    };
    if keys_under(given)?.iter().any(is_stored)
        && !keys_under(&reading.mapping).is_ok_and(|records| records.iter().any(is_stored))
    {
        *reading = Interpretation { mapping: given.clone(), ..Interpretation::default() };
    }
    Ok(())
}

/// Two files that name no system would become one, which is right only if they are one source.
pub(super) fn ask_before_pooling(tables: &mut [PreparedTable], stored: &Records, progress: &Progress) -> Result<()> {
    let catalog = &stored.catalog;
    if tables.len() < 2 && catalog.mappings.values().all(|known| known.unnamed.is_empty()) {
        return Ok(());
    }
    let memories: Vec<Option<SavedMapping>> =
        tables.iter().map(|one| one.reading.to_remember(&one.table, catalog)).collect();
    for (place, own) in memories.iter().enumerate() {
        let Some(own) = own else { continue };
        let was_pooled = catalog.mappings.get(&own.shape).is_some_and(|known| known.unnamed == own.unnamed);
        if was_pooled {
            continue;
        }
        let beside: Vec<usize> = (0..place)
            .filter(|&other| memories[other].as_ref().is_some_and(|other| are_other_columns(own, other)))
            .collect();
        let remembered =
            catalog.mappings.values().filter(|known| are_other_columns(own, known)).min_by_key(|known| &known.shape);
        let earlier = remembered.or_else(|| memories[*beside.first()?].as_ref());
        let reader_of = |place: usize| RowReader::new(&tables[place].table, &tables[place].reading.mapping, catalog);
        let (Some(earlier), Ok(reader)) = (earlier, reader_of(place)) else { continue };

        let names = names_in(&reader, usize::MAX);
        let (of_questions, of_cases) = stored_about(&reader, &names, stored, progress)?;
        let is_shared =
            of_questions.forecasts.iter().any(|(key, entry)| entry.stands() && names.contains(&key.question.question))
                || of_cases.runs.iter().any(|(key, entry)| entry.stands() && names.contains(&key.case))
                || beside.iter().any(|&other| {
                    reader_of(other).is_ok_and(|other| !names_in(&other, usize::MAX).is_disjoint(&names))
                });
        if !is_shared {
            let file = tables[place].table.file.to_string();
            let stem = file.split('.').next().unwrap_or(&file);
            let doubt = Doubt::Pooling { earlier: earlier.unnamed.iter().map(|(_, column)| column.clone()).collect() };
            let choices = [
                ImportOption::set(Role::Dataset, stem),
                ImportOption::set(Role::System, stem),
                ImportOption::set(Role::System, "unnamed"),
            ];
            tables[place].reading.questions.push(ImportQuestion::one_of(&file, doubt, choices));
        }
    }
    Ok(())
}

/// Rows with no name and no date are known by their cells. A file that holds all of the last one is that one, grown. One
/// that holds only some of it may be a new day's, which happens to repeat them.
pub(super) fn equal_rows(
    reader: &RowReader,
    own: &SavedMapping,
    catalog: &Catalog,
    report: &ImportReport,
) -> Option<ImportQuestion> {
    let last = catalog.mappings.get(&shape_of(reader.table()))?.anonymous_rows?;
    let is_open = own.anonymous_rows.is_some() && !reader.layout().has(Role::EqualRows);
    if !is_open || report.already_there == 0 || report.already_there >= last {
        return None;
    }
    let choices = ["new", "same"].map(|answer| ImportOption::set(Role::EqualRows, answer));
    Some(ImportQuestion::one_of(&reader.table().file, Doubt::EqualRows { rows: report.already_there }, choices))
}
