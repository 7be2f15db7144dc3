//! Appending a batch, under the write lock.

use std::collections::HashSet;
use std::sync::Arc;

use backsight_formats::Spool;
use backsight_record::{Audience, Batch, Catalog, Name, Progress, Record, Result, Scope, Stamp, Trace};
use backsight_store::Writer;
use backsight_tables::{PackedRecords, Records};

use crate::Backsight;
use crate::environment::{author, now};
use crate::store::access::IfAbsent;
use crate::store::reading::read_on;

/// The records of a batch, and the house's note on it.
pub(crate) type Appendix = (Vec<Record>, Batch);

/// The transcripts of these records' runs that the store lacks, by audience.
fn new_traces(catalog: &Catalog, records: &[Record]) -> Vec<(Audience, Name)> {
    let of_run = |record: &Record| match record {
        Record::Run(run) => Some((run.key.audience.clone(), run.trace.clone()?)),
        Record::HouseText(copy) => Some((Audience::House, copy.trace()?.clone())),
        _ => None,
    };
    let mut seen = HashSet::new();
    let mut new: Vec<_> = records
        .iter()
        .filter_map(of_run)
        .filter(|key| !catalog.traces.contains_key(key) && seen.insert(key.clone()))
        .collect();
    new.sort_by(|a, b| a.0.cmp(&b.0));
    new
}

/// All of one batch.
pub(crate) struct Outgoing<'a> {
    /// Records of the bulk kinds that are packed already.
    pub packed: PackedRecords,
    pub records: &'a [Record],
    /// Holds the transcripts of its runs.
    pub spool: &'a Spool,
    pub note: Batch,
}

impl Backsight {
    /// `stored` is what the writer read.
    pub(crate) async fn commit(
        &self,
        writer: Writer<'_>,
        stored: &Records,
        batch: Outgoing<'_>,
        progress: &Progress,
    ) -> Result<Stamp> {
        let Outgoing { packed: PackedRecords { bodies, columns }, records, spool, note } = batch;
        let trace = |(audience, id): (Audience, Name)| Ok(Trace { audience, transcript: spool.transcript(&id)?, id });
        let traces = new_traces(&stored.catalog, records).into_iter().map(trace);
        let stamp = writer.commit((bodies, records), traces, note, &author(), now(), progress).await?;
        if let Some(cache) = self.cache(&Scope::Everything)
            && let Err(error) = columns.save(&cache, stored.is_large())
        {
            tracing::warn!("The batch is stored, and its columns are not cached: {error}");
        }
        Ok(stamp)
    }

    /// Works while holding the write lock, on a record that is up to date and whose every body has been checked.
    pub(crate) fn writing<T>(
        &self,
        records: &mut Arc<Records>,
        if_absent: IfAbsent,
        progress: &Progress,
        work: impl AsyncFnOnce(Writer<'_>, &Arc<Records>) -> Result<T>,
    ) -> Result<T> {
        self.check_whole()?;
        self.with_store(if_absent, async |store| {
            let mut writer = store.write().await?;
            read_on(records, self.cache(&Scope::Everything), async |earlier| writer.read(earlier, progress).await)
                .await?;
            records.check_bodies(progress)?;
            work(writer, records).await
        })
    }

    /// Decides what to append while holding the write lock, so that two writers cannot both add one thing.
    pub(crate) fn append<T>(
        &self,
        if_absent: IfAbsent,
        progress: &Progress,
        decide: impl FnOnce(&Arc<Records>) -> Result<(T, Option<Appendix>)>,
    ) -> Result<(T, Option<Stamp>)> {
        self.append_with(&mut Arc::default(), &Spool::default(), if_absent, progress, decide)
    }

    /// As `append`, going on from a record that was read earlier. The transcripts of the batch's runs are in the spool.
    pub(crate) fn append_with<T>(
        &self,
        earlier: &mut Arc<Records>,
        spool: &Spool,
        if_absent: IfAbsent,
        progress: &Progress,
        decide: impl FnOnce(&Arc<Records>) -> Result<(T, Option<Appendix>)>,
    ) -> Result<(T, Option<Stamp>)> {
        self.writing(earlier, if_absent, progress, async |writer, stored| {
            let (value, appendix) = decide(stored)?;
            let Some((records, note)) = appendix else { return Ok((value, None)) };
            let batch = Outgoing { packed: PackedRecords::default(), records: &records, spool, note };
            Ok((value, Some(self.commit(writer, stored, batch, progress).await?)))
        })
    }
}
