//! What the window is told of the store that it has open.

use std::collections::HashSet;

use backsight_record::words::to_u32;
use backsight_record::{Audience, Progress, Result, Revisable, RevisionMap};
use backsight_view::{DecisionLine, View};
use serde::Serialize;
use specta::Type;

use crate::environment::in_data_folder;
use crate::market::is_unsettled;
use crate::store::snapshot::filled;
use crate::{Access, Backsight};

pub(super) const DEMO_FILE: &str = "demo.backsight";

#[derive(Debug, Clone, Serialize, Type)]
pub struct StoreInfo {
    pub name: String,
    pub path: String,
    pub zone: String,
    /// It is the window's own demo store, which takes no imports.
    pub demo: bool,
    /// The synthetic demo is in it, perhaps beside other records.
    pub holds_demo: bool,
    /// Changes whenever any figure might.
    pub revision: String,
    /// The dashboards that have data.
    pub views: Vec<View>,
    pub forecasts: u32,
    pub runs: u32,
    /// Prices or rules would settle or label calls, and this reader may store that.
    pub unsettled: bool,
    pub prices: u32,
    pub reported: u32,
    pub contracts: u32,
    pub policies: u32,
    /// Studies and transfer cards.
    pub studies: u32,
    pub failures: u32,
    pub decisions: u32,
    /// The decision that the whole window is reopened at.
    pub as_of: Option<DecisionLine>,
    pub clients: u32,
    pub access: Access,
    pub team: Option<TeamInfo>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct TeamInfo {
    /// How its certificate is checked, as an address's query. It holds no password.
    pub tls: String,
    /// It has an earlier format version, and can only be read until its owner upgrades it.
    pub outdated: bool,
}

pub(super) fn is_demo(store: &Backsight) -> bool {
    in_data_folder(DEMO_FILE).is_ok_and(|demo| demo == store.path)
}

fn standing<T: Revisable>(histories: &RevisionMap<T>) -> u32 {
    to_u32(histories.values().filter(|entry| entry.stands()).count())
}

pub(super) fn describe(store: &Backsight, progress: &Progress) -> Result<StoreInfo> {
    let snapshot = store.refresh(progress)?;
    let access = store.access(progress)?;
    let catalog = snapshot.catalog();
    let records = &snapshot.tables.records;
    Ok(StoreInfo {
        name: store.name(),
        path: store.path.display().to_string(),
        zone: catalog.zone().to_string(),
        demo: is_demo(store),
        holds_demo: catalog.holds_demo(),
        revision: format!(
            "{}{}",
            snapshot.at.timestamp_micros(),
            store.reopened_at().map_or("", |decision| &decision.id)
        ),
        views: snapshot.tables.views(),
        forecasts: snapshot.tables.recorded_forecasts(),
        unsettled: access.writable && *filled(&snapshot.is_unsettled, || is_unsettled(records, progress))?,
        prices: to_u32(records.price_count(progress)?),
        runs: to_u32(snapshot.tables.recorded_runs().count()),
        reported: to_u32(records.reported(progress)?.len()),
        contracts: to_u32(catalog.contracts.len()),
        policies: standing(&catalog.policies),
        studies: standing(&catalog.studies) + standing(&catalog.cards),
        failures: standing(&catalog.failures),
        decisions: to_u32(catalog.decisions.len()),
        as_of: store.reopened_at().cloned(),
        clients: to_u32(
            catalog.audiences.values().flatten().filter_map(Audience::client).collect::<HashSet<_>>().len(),
        ),
        access,
        team: store
            .team
            .as_ref()
            .map(|team| TeamInfo { tls: team.tls_settings().to_owned(), outdated: team.is_outdated() }),
    })
}
