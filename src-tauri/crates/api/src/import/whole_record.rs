//! Importing what `export record` wrote. It becomes the store that it came from, with its chains as they were.

use std::io::BufReader;
use std::path::Path;

use backsight_record::words::{cause_of, counted, to_u32};
use backsight_record::{Error, ErrorCode, Progress, Result};
use backsight_store::{Store, is_exported_record};

use super::{ImportReport, ImportRequest};
use crate::Backsight;
use crate::paths::first_bytes;
use crate::store::access::{IfAbsent, block_on};

pub(super) const FORMAT: &str = "Backsight record";

/// A pipe is never looked into, since it cannot be read twice.
pub(super) fn is_whole_record(path: &Path) -> bool {
    path.is_file() && first_bytes(path, 4096).is_ok_and(|start| is_exported_record(&start))
}

impl Backsight {
    pub(super) fn import_record(
        &self,
        path: &Path,
        files: usize,
        request: &ImportRequest,
        progress: &Progress,
    ) -> Result<ImportReport> {
        if files > 1 || request.says_how_to_read() {
            return Err(Error::usage(format!(
                "{} is a whole record, which comes in alone and with no roles.",
                path.display()
            )));
        }
        self.check_writable()?;
        let file = std::fs::File::open(path).map_err(|cause| {
            Error::new(ErrorCode::BadFile, format!("Cannot read {}: {}.", path.display(), cause_of(&cause)))
        })?;
        let segments = block_on(async {
            let (_draft, mut source) = Store::of_lines(BufReader::new(file), path, progress).await?;
            let copy = async {
                if request.dry_run {
                    return Ok(i64::from(source.verify(progress).await?.segments));
                }
                let mut store = self.open(IfAbsent::Create).await?;
                let copied = source.copy_to(&mut store, true, progress).await;
                store.close().await.and(copied)
            };
            let copied = copy.await;
            source.close().await.and(copied)
        })?;
        let segments = counted(to_u32(segments as usize), "segment");
        let summary = if request.dry_run {
            format!(
                "It is a whole record of {segments}. It can go into an empty store, or into an earlier state of its own."
            )
        } else {
            format!("Added {segments} of the record, with their authors and times as they were.")
        };
        Ok(ImportReport {
            dry_run: request.dry_run,
            formats: vec![FORMAT.to_owned()],
            summary: vec![summary],
            ..ImportReport::default()
        })
    }
}
