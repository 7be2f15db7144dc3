use backsight_record::{Scope, digest};
use backsight_view::Measure;

use super::*;
use crate::cache::VERSION;
use crate::{Grade, Graded};

const NOON: &str = "2024-03-01T12:00:00Z";

fn cache_in(folder: &tempfile::TempDir) -> Cache {
    Cache::of(folder.path(), "store".into(), &Scope::Everything)
}

/// With a settled question and one that is settled before it falls due, at noon.
fn cached(folder: &tempfile::TempDir) -> Arc<Records> {
    let run = json!({ "system": "s", "case": "c", "trial": "1", "plan": ["quote"], "cost": 0.5 });
    let of_run = |more: Value| {
        let mut fields = json!({ "system": "s", "case": "c", "trial": "1" });
        fields.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        fields
    };
    let batch = [
        &settled("a", "2023-12-01", json!({ "desk": "fx" }))[..],
        &settled("soon", NOON, json!({})),
        &[
            record("run", run),
            record("expectation", of_run(json!({ "expected": "quote" }))),
            record("verdict", of_run(json!({ "check": "sums", "by": "code", "verdict": "fail" }))),
        ],
    ];
    let records = Arc::into_inner(stored(vec![batch.concat()], Some(cache_in(folder)))).unwrap();
    Arc::new(records.taken_as_large())
}

#[test]
fn an_early_settlement_counts_once_it_falls_due() {
    let folder = tempfile::tempdir().unwrap();
    let records = cached(&folder);
    let scored = |at: &str| {
        let tables = tables_at(&records, at);
        assert!(cache_in(&folder).open("forecasts").is_some());
        tables.forecasts.rows.iter().filter(|row| row.grade(&Measure::Call) == Grade::Hit).count()
    };
    assert_eq!(tables_at(&records, "2024-03-01T11:00:00Z").expires, Some(time(NOON)));
    assert_eq!(["2024-03-01T11:59:59Z", NOON, "2024-03-01T11:59:59Z"].map(scored), [1, 2, 1]);
}

#[test]
fn cached_tables_are_those_that_were_built() {
    let folder = tempfile::tempdir().unwrap();
    let records = cached(&folder);
    let cells = |tables: Tables| {
        let frames = [&tables.forecasts.frame, &tables.runs.frame, &tables.routes.frame];
        frames.map(|frame| format!("{:?}", frame.cells(&[0], &frame.listed).unwrap()))
    };
    let built = cells(tables_at(&records, NOON));
    assert!(cache_in(&folder).open("runs").is_some());
    assert_eq!(cells(tables_at(&records, NOON)), built);
    assert!(Tables::cache_agrees(&records, time(NOON), &Progress::default()).unwrap());
}

#[test]
fn a_header_that_misnames_its_columns_disagrees_with_the_record() {
    let folder = tempfile::tempdir().unwrap();
    let records = cached(&folder);
    tables_at(&records, NOON);
    let mut file = cache_in(&folder).open("forecasts").unwrap();
    let mut header: Value = file.header().unwrap();
    let frames = Vec::from_iter((0..).map_while(|place| file.frame(place)));
    header["columns"].as_array_mut().unwrap().swap(0, 1);
    assert!(cache_in(&folder).write("forecasts", &header, &Vec::from_iter(&frames)));
    assert!(!Tables::cache_agrees(&records, time(NOON), &Progress::default()).unwrap());
}

/// It holds no figure to a right value. It only notices that what is cached has changed.
#[test]
fn the_version_is_raised_when_the_cached_frames_change() {
    let folder = tempfile::tempdir().unwrap();
    tables_at(&cached(&folder), NOON);
    let mut contents = Vec::new();
    for name in ["forecasts", "runs"] {
        let mut file = cache_in(&folder).open(name).unwrap();
        // The first frame names the segments, whose prints are random here.
        for frame in (1..).map_while(|place| file.frame(place)) {
            for column in frame.columns() {
                let cells = Vec::from_iter((0..column.len()).map(|row| column.get(row).unwrap().to_string()));
                contents.push(format!("{} {cells:?}", column.name()));
            }
        }
    }
    assert_eq!((VERSION, &*digest(&contents)), (5, "0c8c87a5f9ed"), "raise VERSION, and then pin both here");
}
