//! One client's record for a period, as a page. All of it but the fingerprint comes from that client's scope.

use std::path::Path;

use backsight_analysis::{Extent, Query};
use backsight_files::{PendingFile, cannot_write};
use backsight_formats::{client_pages, is_client_page};
use backsight_record::words::{counted, to_u32};
use backsight_record::{Error, Moment, Progress, Result};
use backsight_store::checkpoint;
use backsight_view::{ClientRecord, DateKind, Figure, Filter, View};

use super::issuers;
use super::slices::withheld;
use crate::Backsight;
use crate::paths::first_bytes;
use crate::store::snapshot::Snapshot;

const VIEWS: [View; 4] = [View::Direction, View::Calibration, View::Estimates, View::Ranges];
/// Past this, the statements would not all fit in memory as pages.
const MOST_STATEMENTS: usize = 500_000;

/// Each system's leading figure in each view, and its runs against the house's criteria and the profile's.
fn figures(snapshot: &Snapshot, filter: &Filter, progress: &Progress) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for result in snapshot.tables.profile_results(filter)? {
        figures.extend(result.own.into_iter().chain([result.house]));
    }
    for view in snapshot.tables.views().into_iter().filter(|view| VIEWS.contains(view)) {
        let query = Query { filter: filter.clone(), ..Query::of(view) };
        let panels = snapshot.tables.report(&query, Extent::Figures, progress)?.panels;
        figures.extend(
            panels.iter().filter(|panel| !panel.id.reported).filter_map(|panel| panel.figures.first().cloned()),
        );
    }
    figures.retain(|figure| figure.n > 0);
    figures.sort_by(|a, b| (&a.dataset, &a.system).cmp(&(&b.dataset, &b.system)));
    Ok(figures)
}

fn left_out(snapshot: &Snapshot, listed: usize, is_dated: bool) -> Result<Vec<String>> {
    let all = snapshot.tables.said_under(&Filter::default())?;
    let undated = if is_dated { all.partition_point(|said| said.at.is_none()) } else { 0 };
    let skipped = snapshot.catalog().skipped.values().filter(|entry| entry.stands()).count();
    let counts = [
        (to_u32(all.len() - listed - undated), "statement", "made outside this period"),
        (to_u32(undated), "statement", "with no time recorded, and so in no period"),
        (snapshot.tables.holdings(|_| true).missing, "answer", "owed and never recorded, in the whole record"),
        (to_u32(skipped), "row", "that an import could not read, in the whole record"),
        (withheld(snapshot.catalog()), "import", "withheld, as filed under the wrong client"),
    ];
    let counts = counts.into_iter().filter(|(rows, ..)| *rows > 0);
    Ok(counts.map(|(rows, noun, why)| format!("{} {why}.", counted(rows, noun))).collect())
}

/// A part's name is not one that a person chose, so it replaces only an earlier such page.
fn check_part(path: &Path) -> Result<()> {
    if first_bytes(path, 20_000).is_ok_and(|start| !is_client_page(&start)) {
        return Err(Error::usage(format!("{} is there already, and was left as it is.", path.display()))
            .hint("Choose another name."));
    }
    Ok(())
}

impl Backsight {
    /// A slice's own, else that of the last slice that this client was issued, else that of this user's key.
    fn fingerprint_for(&self, client: &str, progress: &Progress) -> Result<Option<String>> {
        let access = self.access(progress)?;
        if !access.house {
            return Ok(access.slice.map(|slice| slice.fingerprint));
        }
        let records = self.records(progress)?;
        match records.catalog.issued.iter().rfind(|(_, issued)| issued.client == client) {
            Some((_, issued)) => Ok(Some(issued.fingerprint.clone())),
            None if access.writable => Ok(Some(issuers::key()?.fingerprint())),
            None => Ok(None),
        }
    }

    /// The filter has a client and dates, which are those on which things were said. A long record gets a file for each
    /// period, beside this one.
    pub fn save_client_record(&self, filter: &Filter, path: &Path, progress: &Progress) -> Result<String> {
        self.output_extension(path, &["html", "htm"])?;
        if filter.names().any(|name| !name.eq_ignore_ascii_case("client"))
            || !filter.inequalities.is_empty()
            || filter.last_only
        {
            return Err(Error::usage("A client's record is whole for its period, and takes no other filter."));
        }
        let filter = &Filter { date: Some(DateKind::Made), ..filter.clone() };
        self.forget_if_stale()?;
        let snapshot = self.snapshot(&filter.scope()?, progress)?;
        let client = self.client_in(&snapshot, filter)?;
        if snapshot.tables.said_under(filter)?.len() > MOST_STATEMENTS {
            return Err(Error::usage("A client's record can list at most 500,000 statements at a time.")
                .hint("Choose a shorter period."));
        }
        let zone = snapshot.tables.zone;
        let days = filter.days(snapshot.tables.today())?;
        let period = days.map(|days| match (&filter.from, &filter.to) {
            (Some(_), None) => format!("from {}", days.start()),
            (None, _) => format!("up to {}", days.end()),
            _ => format!("from {} to {}", days.start(), days.end()),
        });
        let mut statements = self.statements(&snapshot, filter, "", progress)?;
        let undated = statements.partition_point(|statement| statement.at.is_none());
        statements.rotate_left(undated);
        let contracts = snapshot.catalog().contracts.values();
        let record = ClientRecord {
            holdings: snapshot.tables.holdings_in_words(&client),
            profiles: contracts.filter_map(|entry| Some(entry.current()?.profile.as_ref()?.name.to_string())).collect(),
            figures: figures(&snapshot, filter, progress)?,
            left_out: left_out(&snapshot, statements.len(), period.is_some())?,
            checkpoint: checkpoint(&snapshot.heads),
            fingerprint: self.fingerprint_for(&client, progress)?,
            made_at: Moment::to_the_second(snapshot.at).written_in(zone),
            client,
            period,
            zone,
            statements,
        };
        let mut pending = Vec::new();
        for (name, page) in client_pages(&record, &path.file_name().unwrap_or_default().to_string_lossy()) {
            progress.check()?;
            let place = name.map_or_else(|| path.to_owned(), |name| path.with_file_name(name));
            if place != path {
                check_part(&place)?;
            }
            let written = PendingFile::written(&place, |out| out.write_all(page.as_bytes()));
            pending.push(written.map_err(|cause| cannot_write(&place, &cause))?);
        }
        let parts = match to_u32(pending.len() - 1) {
            0 => String::new(),
            parts => format!(" They are in {} beside it, one for each period.", counted(parts, "file")),
        };
        pending.into_iter().try_for_each(PendingFile::replace)?;
        let statements = counted(to_u32(record.statements.len()), "statement");
        Ok(format!("Wrote the record of {} to {}, with {statements}.{parts}", record.client, path.display()))
    }
}
