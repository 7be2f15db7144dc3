//! The zone in which a store's days are cut.

use std::sync::Arc;

use backsight_record::{
    Action, Audience, Batch, Catalog, Error, ErrorCode, Progress, Record, Result, Scope, Setting, Zone, zone_named,
};
use backsight_tables::Records;

use crate::Backsight;
use crate::store::access::IfAbsent;

impl Backsight {
    /// The zone in which days are cut: UTC until another is set, and for a store that is yet to be made.
    pub fn zone(&self) -> Result<Zone> {
        Ok(self.settings()?.zone())
    }

    /// The shared chain alone, which holds the settings.
    pub(crate) fn settings(&self) -> Result<Catalog> {
        let shared = self.with_store(IfAbsent::Fail, async |store| {
            let mut heads = store.heads(&self.confined(&Scope::Everything)).await?;
            heads.retain(|head| head.audience == Audience::Shared.to_string());
            let segments = store.read(Default::default(), &heads, &Progress::default()).await?.0;
            let governing = segments.list().iter().filter(|segment| Record::GOVERNING.contains(&segment.kind));
            governing.map(|segment| segments.open(segment)).collect()
        });
        match shared {
            Err(error) if error.code == ErrorCode::NoStore => Ok(Catalog::default()),
            segments => Ok(Catalog::new(segments?)),
        }
    }

    pub fn set_zone(&self, name: &str, progress: &Progress) -> Result<Zone> {
        let zone =
            zone_named(name).map_err(|expected| Error::usage(format!("\"{name}\" is not a zone: {expected}.")))?;
        let decide = |stored: &Arc<Records>| {
            let catalog = &stored.catalog;
            let note = Batch::new(Action::Zone, format!("Set the store's zone to {zone}."));
            let has_rows = catalog.holds(&["forecast", "outcome", "run"]) || stored.has_timed_prices(progress)?;
            let setting = Setting {
                zone: zone.to_string(),
                reading_zone: if has_rows { catalog.reading_zone() } else { zone }.to_string(),
            };
            Ok((zone, (catalog.zone() != zone).then(|| (vec![setting.into()], note))))
        };
        Ok(self.append(IfAbsent::Create, progress, decide)?.0)
    }
}
