//! Seeded properties. They call the api in this process, which is much quicker than a command each.

use backsight_api::{
    Backsight, Basis, Drill, Figure, ImportRequest, Metric, Part, Progress, Query, RowQuery, Theme, View,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

const HEADER: &str = "question,system,regime,made_at,due_at,probability,outcome";

type Drawn = (i32, &'static str, usize, usize, Option<i32>, &'static str);

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() }
}

/// Forecasts with every kind of exclusion among them.
fn rows() -> impl Strategy<Value = Vec<String>> {
    let outcome = prop::sample::select(vec!["1", "1", "1", "0", "0", "0", "0.5", "void", ""]);
    let row = (
        0..2,
        prop::sample::select(vec!["a", "b", ""]),
        0..8usize,
        0..12usize,
        prop::option::weighted(0.9, 0..=10),
        outcome,
    );
    prop::collection::vec(row, 0..60).prop_map(|rows| {
        let line = |((system, regime, lead, due, tenths, outcome), n): (Drawn, usize)| {
            let probability = tenths.map(|tenths| (f64::from(tenths) / 10.0).to_string()).unwrap_or_default();
            format!("q{n},s{system},{regime},{},{},{probability},{outcome}", day(due * 9 + 10 - lead), day(due * 9 + 9))
        };
        rows.into_iter().zip(0..).map(line).collect()
    })
}

fn import(desk: &Desk, file: impl AsRef<[u8]>, skip_bad: bool) -> backsight_api::Result<Option<String>> {
    desk.write("in.csv", file);
    let request =
        ImportRequest { paths: vec![desk.path("in.csv").display().to_string()], skip_bad, ..ImportRequest::default() };
    Ok(Backsight::at(&desk.store())?.import(&request, &Progress::default())?.batch)
}

fn query(view: View) -> Query {
    Query { by: Vec::from_iter((view != View::Leaderboard).then(|| "regime".to_owned())), ..Query::of(view) }
}

fn figures(store: &Backsight, view: View) -> Vec<Figure> {
    let panels = store.report(&query(view), &Progress::default()).unwrap().panels;
    let tables = panels.iter().flat_map(|panel| panel.slices.iter().chain(&panel.tables));
    let sliced = tables.flat_map(|table| &table.rows).flat_map(|slice| slice.figures.iter().chain(&slice.stand_ins));
    panels.iter().flat_map(|panel| &panel.figures).chain(sliced).cloned().collect()
}

/// Each count of a figure, and each mark of the view's charts, opens as many rows as it says.
pub fn counts_open_their_rows(store: &Backsight, view: View, every: usize) {
    let progress = &Progress::default();
    let opened = |figure: &Figure, part| {
        let drill = Some(Drill { selection: figure.rows.clone(), part });
        store.rows(&RowQuery { drill, ..RowQuery::default() }, progress).unwrap().total
    };
    let has_rows = |figure: &Figure| {
        let drill = Some(Drill { selection: figure.rows.clone(), part: Part::Total });
        let is_reported = figure.basis == Basis::Reported;
        assert!(!is_reported || store.rows(&RowQuery { drill, ..RowQuery::default() }, progress).is_err());
        assert_eq!(figure.display.breakdown.is_empty(), is_reported);
        !is_reported
    };
    for figure in figures(store, view).iter().step_by(every).filter(|figure| has_rows(figure)) {
        assert_eq!(figure.display.breakdown.iter().map(|count| count.count).sum::<u32>(), figure.total);
        for count in &figure.display.breakdown {
            assert_eq!(opened(figure, count.part), count.count, "{} of {:?}", count.label, figure.rows);
        }
    }
    for info in store.dashboard(&query(view), progress).unwrap().panel.iter().flat_map(|panel| &panel.charts) {
        for mark in store
            .chart(&query(view), info.id.name(), (800, None), Theme::Dark, progress)
            .unwrap()
            .marks
            .iter()
            .step_by(every)
            .filter(|mark| has_rows(&mark.figure))
        {
            assert_eq!(
                opened(&mark.figure, mark.part),
                if mark.figure.n > 0 { mark.figure.n } else { mark.figure.total },
                "{}",
                mark.label
            );
        }
    }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn counts_add_up_and_open_their_rows(rows in rows()) {
        let desk = Desk::new();
        import(&desk, table(HEADER, rows.clone()), false).unwrap();
        let store = Backsight::at(&desk.store()).unwrap();
        for (view, first) in [(View::Calibration, Metric::Brier), (View::Direction, Metric::Accuracy)] {
            let figures = figures(&store, view);
            for figure in &figures {
                prop_assert_eq!(figure.n + figure.excluded.values().sum::<u32>(), figure.total);
            }
            for sliced in [false, true] {
                let totals = figures.iter().filter(|figure| figure.metric == first && figure.group.is_empty() != sliced).map(|figure| figure.total);
                prop_assert_eq!(totals.sum::<u32>() as usize, rows.len());
            }
            counts_open_their_rows(&store, view, 4);
        }
    }

    #[test]
    fn row_order_changes_nothing((rows, shuffled) in rows().prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle())), named: bool) {
        let file = |rows: Vec<String>| match named {
            true => table(HEADER, rows),
            false => table("probability,outcome", rows.iter().map(|row| row.splitn(6, ',').last().unwrap().to_owned())),
        };
        let (one, other) = (Desk::new(), Desk::new());
        import(&one, file(rows), false).unwrap();
        import(&other, file(shuffled.clone()), false).unwrap();
        for view in [View::Calibration, View::Direction] {
            let [ours, theirs] = [&one, &other].map(|desk| figures(&Backsight::at(&desk.store()).unwrap(), view));
            prop_assert_eq!(ours, theirs);
        }
        prop_assert_eq!(import(&one, file(shuffled), false).unwrap(), None);
    }

    #[test]
    fn brier_is_mcb_less_dsc_plus_unc(rows in rows()) {
        let desk = Desk::new();
        import(&desk, table(HEADER, rows), false).unwrap();
        let figures = figures(&Backsight::at(&desk.store()).unwrap(), View::Calibration);
        for brier in figures.iter().filter(|figure| figure.metric == Metric::Brier && figure.n > 0) {
            let part = |metric| figures.iter().find(|figure| figure.metric == metric && figure.rows == brier.rows).unwrap().value.unwrap().get();
            prop_assert!((brier.value.unwrap().get() - (part(Metric::Mcb) - part(Metric::Dsc) + part(Metric::Unc))).abs() < 1e-12);
        }
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn no_file_causes_a_panic_or_an_internal_error(rows in rows(), edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6)) {
        let mut file = table(HEADER, rows.into_iter().take(4)).into_bytes();
        for (place, byte) in edits {
            *place.get_mut(&mut file) = *b"\",;\n\r-.e9%{\xff".get(usize::from(byte) % 24).unwrap_or(&byte);
        }
        let desk = Desk::new();
        match import(&desk, file, true) {
            Ok(_) => drop(figures(&Backsight::at(&desk.store()).unwrap(), View::Direction)),
            Err(error) => prop_assert_ne!(error.code, backsight_api::ErrorCode::Internal, "{}", error),
        }
    }
}
