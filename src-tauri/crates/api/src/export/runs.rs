//! Runs with what was asked and answered, and their verdicts, as tables.

use std::collections::BTreeMap;

use backsight_analysis::Listing;
use backsight_formats::Role;
use backsight_record::{ColumnType, Progress, Result, Typed, TypedColumn};
use backsight_tables::{FILE_PREFIX, Judged, RowId, RunRow, Table};

use super::tables::{column, heading, listed};
use super::whole::{ExportTable, Wanted};
use crate::Backsight;
use crate::store::snapshot::Snapshot;

pub(crate) const TRANSCRIPT_COLUMNS: [&str; 3] = ["request", "answer", "citations"];
/// What a verdict's row says of its run.
const OF_RUN: [&str; 9] = ["dataset", "system", "case", "trial", "round", "at", "evidence", "client", "audience"];

/// One for each of `TRANSCRIPT_COLUMNS`.
type RunTexts = [Option<String>; 3];

/// A file's own column of that name keeps it.
fn text_headings(listing: &Listing) -> [String; 3] {
    let is_taken =
        |name: &str| listing.columns.iter().any(|id| heading(id, &listing.columns).eq_ignore_ascii_case(name));
    TRANSCRIPT_COLUMNS.map(|name| if is_taken(name) { format!("run.{name}") } else { name.to_owned() })
}

impl Backsight {
    /// Transcripts are read only if one of these columns is wanted.
    pub(super) fn run_texts(
        &self,
        snapshot: &Snapshot,
        listing: &Listing,
        wanted: Wanted,
        progress: &Progress,
    ) -> Result<Vec<RunTexts>> {
        if !text_headings(listing).iter().any(|name| wanted(name)) {
            return Ok(Vec::new());
        }
        let exchanges = self.exchanges(snapshot, &listing.ids, progress)?.into_iter();
        Ok(exchanges
            .map(|said| [said.request, said.answer, Some(said.citations.join("\n")).filter(|all| !all.is_empty())])
            .collect())
    }
}

fn nearest_verdict(status: Typed<'_>) -> Typed<'_> {
    match status {
        Typed::Text("error") => Typed::Text("fail"),
        Typed::Text("missing" | "stale") => Typed::Text("unproven"),
        Typed::Text("retracted") => Typed::Text("not_applicable"),
        own => own,
    }
}

pub(super) fn table<'a>(listing: &Listing<'a>, texts: &'a [RunTexts], wanted: Wanted) -> Result<ExportTable<'a>> {
    let mut table = listed(listing, "run", wanted)?;
    let own_columns = listing.columns.iter().take_while(|id| !id.starts_with(FILE_PREFIX)).count();
    for (place, name) in text_headings(listing).iter().enumerate() {
        let cells = texts.iter().map(|texts| Typed::text(texts[place].as_deref()));
        table.columns.insert(own_columns + place, TypedColumn::new(name, ColumnType::Text, cells));
    }
    let verdicts = listing.frame.cells_of(&listing.ids, "status")?.into_iter().map(nearest_verdict);
    let status = listing.columns.iter().position(|id| id == "status").unwrap_or_default();
    table.columns.insert(status + 1, TypedColumn::new(Role::Verdict.name(), ColumnType::Text, verdicts));
    Ok(table)
}

/// The verdict that stands on each check of each run that stands.
pub(super) fn verdicts<'a>(runs: &'a Table<RunRow>, listing: &Listing<'a>, wanted: Wanted) -> Result<ExportTable<'a>> {
    let standing = listing.ids.iter().filter(|&&id| !runs.row(id).facts.retracted);
    let (ids, verdicts): (Vec<RowId>, Vec<&Judged>) =
        standing.flat_map(|&id| runs.row(id).checks.iter().map(move |judged| (id, judged))).unzip();
    let mut columns: Vec<TypedColumn> =
        OF_RUN.iter().map(|id| column(listing, &ids, id, wanted)).collect::<Result<_>>()?;
    let mut add = |name: &str, declared: ColumnType, cell: fn(&'a Judged) -> Typed<'a>| {
        let rows = if wanted(name) { verdicts.as_slice() } else { &[] };
        columns.push(TypedColumn::new(name, declared, rows.iter().map(|&judged| cell(judged))));
    };
    add("check", ColumnType::Text, |judged| Typed::Text(&judged.check));
    add("verdict", ColumnType::Text, |judged| Typed::text(judged.result.map(|result| result.name())));
    add("score", ColumnType::Number, |judged| Typed::number(judged.score));
    add("decides", ColumnType::Number, |judged| Typed::Number(judged.aside().is_none().into()));
    add("serious", ColumnType::Number, |judged| Typed::Number(judged.serious.into()));
    add("kind", ColumnType::Text, |judged| Typed::Text(judged.kind.name()));
    add("judge", ColumnType::Text, |judged| Typed::text(judged.giver.by.map(|by| by.name())));
    add("grader", ColumnType::Text, |judged| Typed::text(judged.giver.grader.as_deref()));
    add("grader_version", ColumnType::Text, |judged| Typed::text(judged.giver.version.as_deref()));
    add("reason", ColumnType::Text, |judged| Typed::text(judged.reason.as_deref()));
    Ok(ExportTable { noun: "verdict", columns, height: ids.len(), left_out: BTreeMap::new() })
}
