//! Which retractions take an import's rows away altogether.

use backsight_record::{Action, Audience, Catalog, Progress, Result};
use backsight_tables::Records;

/// A study counts every row that came after it, so none of those may vanish.
pub(crate) fn is_under_study(records: &Records, batch: &str, progress: &Progress) -> Result<bool> {
    let catalog = &records.catalog;
    let Some((stamp, _)) = catalog.batches.iter().find(|(stamp, _)| *stamp.batch == *batch) else { return Ok(false) };
    if catalog.studies.is_empty() {
        return Ok(false);
    }
    let datasets = records.datasets_of_batch(batch, progress)?;
    Ok(datasets.iter().flat_map(|dataset| catalog.studies_of(dataset)).any(|registered| registered <= stamp.time))
}

/// Whether an import gave an audience forecasts together with their outcomes, or runs, which have theirs.
pub(crate) fn can_undo(catalog: &Catalog, batch: &str, action: Action, audience: &Audience) -> bool {
    let Some((_, kinds)) = catalog.contents.get(&(batch.into(), audience.clone())) else { return false };
    matches!(action, Action::Import | Action::Demo)
        && ((kinds.contains("forecast") && kinds.contains("outcome")) || kinds.contains("run"))
}
