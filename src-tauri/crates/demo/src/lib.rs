//! A seeded, synthetic year of one agent in three versions. It goes through the same reconciliation as any import.

mod calls;
mod claims;
mod evaluations;
mod examples;
mod graders;
mod harness;
mod markets;
mod release;
mod runs;
mod signals;

use backsight_api::{
    Backsight, ExportRequest, Exported, Filter, Query, RegimeRequest, RetractRequest, SavedView, View,
};
use backsight_formats::Reading;
use backsight_record::{
    Action, Audience, Batch, ErrorCode, EvidenceClass, Labels, Name, Progress, Record, RegimeKind, Result,
};
use chrono::{Datelike, NaiveDate};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

pub use self::examples::write_examples;

const DATASET: &str = "demo";
const CLIENTS: [&str; 2] = ["Alder Capital", "Birch Pensions"];

/// Each version runs for four months.
fn version_on(day: NaiveDate) -> usize {
    day.month0() as usize / 4
}

fn system(version: usize) -> Name {
    format!("atlas-v{}", version + 1).into()
}

fn weekdays() -> Vec<NaiveDate> {
    let year = NaiveDate::from_ymd_opt(2025, 1, 2).into_iter().flat_map(|first| first.iter_days());
    year.take_while(|day| day.year() == 2025).filter(|day| day.weekday().number_from_monday() <= 5).collect()
}

fn normal(random: &mut ChaCha8Rng) -> f64 {
    random.sample(StandardNormal)
}

fn rounded(value: f64, places: i32) -> f64 {
    (value * 10f64.powi(places)).round() / 10f64.powi(places)
}

/// Half the work is the house's, and a quarter each client's.
fn audience(place: usize) -> Audience {
    CLIENTS.get(place % 4).map_or(Audience::House, |&client| Audience::Client(client.into()))
}

fn labels(regime: Option<&str>, dim: (&str, &str)) -> Labels {
    Labels {
        evidence: Some(EvidenceClass::Synthetic),
        cluster: None,
        regime: regime.map(Name::from),
        dims: [(dim.0.into(), dim.1.into())].into(),
    }
}

/// Fills the store with the demo, unless it has it, and says what was done.
pub fn add_demo(store: &Backsight, progress: &Progress) -> Result<Vec<String>> {
    let summary = add_records(store, progress)?;
    // Saved views are kept outside the store, and the demo is whole without one.
    save_a_view(store).ok();
    Ok(summary)
}

fn save_a_view(store: &Backsight) -> Result<()> {
    if !store.saved_views()?.is_empty() {
        return Ok(());
    }
    let filter = Filter::default().with("system", "atlas-v3");
    let query = Query { filter: filter.clone(), by: vec!["regime".to_owned()], ..Query::of(View::Direction) };
    let request = ExportRequest { query: Some(query), ..ExportRequest::of(Exported::Figures, filter) };
    store.save_view(SavedView { name: "demo-regimes".to_owned(), request, format: "csv".to_owned(), out: None })?;
    Ok(())
}

fn add_records(store: &Backsight, progress: &Progress) -> Result<Vec<String>> {
    store.check_writable()?;
    let has_release = match store.has_contract(release::DATASET, progress) {
        Err(error) if error.code == ErrorCode::NoStore => None,
        found => Some(found?),
    };
    if let Some(has_release) = has_release
        && store.batches(progress)?.iter().any(|batch| batch.action == Action::Demo)
    {
        // An earlier release's demo lacks that part.
        return if has_release {
            Ok(vec!["The store already has the synthetic demo.".to_owned()])
        } else {
            release::add(store, &Progress::default())
        };
    }
    let add = |records: Vec<Record>, reason: Option<&str>, progress: &Progress| {
        let note = Batch { reason: reason.map(str::to_owned), ..Batch::new(Action::Demo, String::new()) };
        store.store_readings(Reading::of_records(records, DATASET), &Default::default(), note, progress)
    };
    // Levels that the store already has keep their meaning.
    let known = store.levels()?;
    let levels: Vec<_> =
        calls::levels().into_iter().filter(|level| known.iter().all(|other| other.name != level.name)).collect();
    store.set_levels(&levels, None, false, progress)?;
    let calls::Year { records, misfiled, revised } = calls::year();
    let mut summary =
        add([records, claims::year(), runs::year(), markets::spring(), signals::summer()].concat(), None, progress)?
            .summary;
    // From here it is too late to cancel: half a demo would pass for a whole one.
    let progress = &Progress::default();
    if let Some(batch) = add(misfiled, None, progress)?.batch {
        let reason = "A test symbol's calls were filed by mistake.".to_owned();
        store.retract(&RetractRequest { batch, reason, tell_clients: true }, progress)?;
    }
    summary.extend(store.settle(progress)?.summary.into_iter().take(1));
    add(revised, Some("The exchange revised a close."), progress)?;
    let rule = RegimeRequest {
        kind: RegimeKind::Threshold,
        name: Some("fear".to_owned()),
        series: Some(calls::FEAR_INDEX.to_owned()),
        window: None,
        band_percent: None,
        levels: calls::fear_levels(),
        tell_clients: true,
    };
    store.add_regime(&rule, progress)?;
    summary.extend(evaluations::add(store, progress)?);
    summary.extend(release::add(store, progress)?);
    summary.push("All of it is synthetic, in the datasets whose names start with \"demo\".".to_owned());
    Ok(summary)
}
