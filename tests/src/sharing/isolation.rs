//! Nothing that a client is given depends on anyone else's records. Every function of the api is asked.

use std::collections::BTreeSet;

use backsight_api::{
    AcceptFallRequest, AcceptRequest, AnnotateRequest, Backsight, CheckRequest, CheckResult, Choice, Condition,
    ConvictionLevel, DecisionRequest, DeclareRequest, Destination, Drill, EvidenceClass, ExportRequest, ExportStatus,
    Exported, Filter, Finite, GateRequest, GoodEnough, GridRequest, ImportRequest, Part, PictureOptions, PolicyAnswers,
    Progress, Query, RegimeKind, RegimeRequest, RegisterRequest, Resolution, ResolveRequest, RetractRequest,
    ReviewRequest, RowQuery, RowTable, Ruling, RunRequest, SavedView, SliceRequest, Sql, TeamRole, Theme, Versus, View,
    WithholdRequest,
};
use backsight_record::{Action, Batch};

use super::stores::{Hidden, add_private, rich};
use super::surface::{Log, functions, timeless};
use super::*;

/// The name that is noted is the one that is called.
macro_rules! ask {
    ($log:ident, $store:ident.$function:ident($($argument:expr),*)) => {{
        let answer = $store.$function($($argument),*);
        $log.note(stringify!($function), answer)
    }};
}

macro_rules! asks {
    ($log:ident, $($store:ident.$function:ident($($argument:expr),*)),+ $(,)?) => {{
        $(let _ = ask!($log, $store.$function($($argument),*));)+
    }};
}

macro_rules! refused {
    ($log:ident, $($store:ident.$function:ident($($argument:expr),*)),+ $(,)?) => {{
        $(let message = ask!($log, $store.$function($($argument),*)).unwrap_err().message;
        let whys = ["can only be read", "only ever read", "only a part of a store"];
        assert!(whys.iter().any(|why| message.contains(*why)), "{}: {message}", stringify!($function));)+
    }};
}

fn only(dimension: &str, value: &str) -> Filter {
    let condition = Condition { dimension: dimension.to_owned(), value: value.to_owned() };
    Filter { conditions: vec![condition], ..Filter::default() }
}

fn views(log: &mut Log, store: &Backsight, desk: &Desk, filter: &Filter) {
    let (progress, picture) = (&Progress::default(), &desk.path("chart.svg"));
    for &view in View::ALL {
        let versus =
            (view == View::Compare).then(|| Versus { baseline: "v1".into(), candidate: "v2".into(), on: None });
        let query = &Query { filter: filter.clone(), versus, ..Query::of(view) };
        asks!(log, store.report(&Query { by: vec![MARKER.to_owned()], ..query.clone() }, progress));
        let report = ask!(log, store.report(query, progress));
        let panels = report.map(|report| report.panels).unwrap_or_default();
        assert!(!panels.is_empty() || *filter != Filter::default(), "the store has nothing for {view}");
        for panel in panels {
            let query = &Query { focus: Some(panel.id.clone()), ..query.clone() };
            asks!(log, store.dashboard(query, progress), store.cases(query, "", 0, 50, progress));
            for plot in &panel.plots {
                asks!(
                    log,
                    store.chart(query, plot.id.name(), (700, None), Theme::Light, progress),
                    store.save_chart(
                        query,
                        Some(plot.id.name()),
                        &PictureOptions { theme: Theme::Dark, width: None, height: None, titled: true },
                        picture,
                        progress
                    ),
                );
                log.file(picture);
            }
            let Some(figure) = panel.figures.first() else { continue };
            let drill = Some(Drill { selection: figure.rows.clone(), part: Part::Total });
            asks!(
                log,
                store.rows(&RowQuery { filter: filter.clone(), drill, limit: 100, ..RowQuery::default() }, progress),
                store.draft_study(filter, &figure.rows, figure.metric, progress),
            );
        }
    }
}

fn rows(log: &mut Log, store: &Backsight, desk: &Desk, filter: &Filter) {
    let (progress, export) = (&Progress::default(), &desk.path("export.csv"));
    asks!(
        log,
        store.dimensions(filter, progress),
        store.queue(filter, progress),
        store.usual_slices(filter, None, progress),
        store.graders(filter, progress),
        store.reviews(filter, 0, 50, progress),
    );
    for dimension in ["client", "audience", "dataset", "system", "subject", "sector", "regime", "height", MARKER] {
        asks!(log, store.dimension_values(filter, dimension, "", progress));
    }
    for search in ["", MARKER] {
        let query = RowQuery { filter: filter.clone(), search: search.to_owned(), limit: 100, ..RowQuery::default() };
        asks!(log, store.rows(&query, progress), store.trials(filter, search, progress));
    }
    // Past the client's last row, where the house's tables go on.
    for (&table, row) in RowTable::ALL.iter().flat_map(|table| (0..40).map(move |row| (table, row))) {
        asks!(
            log,
            store.history(filter, table, row, progress),
            store.run(filter, table, row, progress),
            store.draft_failure(filter, table, row, progress),
        );
    }
    for &table in Exported::ALL {
        let request = ExportRequest::of(table, filter.clone());
        let lines = &desk.path("export.jsonl");
        asks!(log, store.plan_export(&request, progress), store.export(&request, Destination::File(lines), progress));
        log.file(lines);
    }
    for table in ask!(log, store.query_tables(filter, progress)).unwrap() {
        let sql = Sql { text: format!("SELECT * FROM {}", table.name), ..Sql::default() };
        assert!(ask!(log, store.query(filter, &sql, true, progress)).is_ok() || *filter != Filter::default());
    }
    for rows in [None, Some("system"), Some(MARKER)] {
        asks!(
            log,
            store.grid(filter, &GridRequest { rows: rows.map(str::to_owned), ..GridRequest::default() }, progress)
        );
    }
    for &status in ExportStatus::ALL {
        for columns in [vec![], vec![MARKER.to_owned()]] {
            let request = ExportRequest {
                status,
                columns: columns.to_vec(),
                ..ExportRequest::of(Exported::Forecasts, filter.clone())
            };
            asks!(log, store.export(&request, Destination::File(export), progress));
            log.file(export);
        }
    }
}

fn the_rest(log: &mut Log, store: &Backsight, desk: &Desk, hidden: &Hidden) {
    let progress = &Progress::default();
    let line = ask!(log, store.checkpoint(progress)).unwrap();
    let ruling =
        |dataset: &str| Ruling { dataset: dataset.into(), check: "numbers".into(), runs: Some(5), ..Ruling::default() };
    asks!(
        log,
        store.path(),
        store.create(),
        store.zone(),
        store.levels(),
        store.reopened_at(),
        store.access(progress),
        store.verify(progress),
        store.verify_against(Some(line.as_str()), progress),
        store.verify_extends(&desk.path(SLICE), progress),
        store.batches(progress),
        store.clients(progress),
        store.market(progress),
        store.attention(progress),
        store.waiting(progress),
        store.news(Some("2000-01-01T00:00:00Z"), progress),
        store.overview(progress),
        store.sources(progress),
        store.saved_views(),
        store.saved_view(MARKER),
        store.forget_view(MARKER),
        store.releases(progress),
        store.studies(progress),
        store.failures(progress),
        store.maturities(progress),
        store.vocabulary(progress),
        store.criterion(&ruling("desk"), progress),
        store.criterion(&ruling(MARKER), progress),
        store.decision(&hidden.decision, progress),
        store.inspect(
            &ImportRequest { paths: vec![desk.path("bolt.csv").display().to_string()], ..Default::default() },
            progress
        ),
        store.preview_import(
            &ImportRequest { paths: vec![desk.path("bolt.csv").display().to_string()], ..Default::default() },
            progress
        ),
    );
    let digest = desk.path("digest.md");
    asks!(log, store.save_digest(None, None, &digest, progress));
    log.file(&digest);
    log.opened("at", Backsight::at(&desk.path(SLICE)));
    log.opened("connect", Backsight::connect("no address", None));
    log.opened("today", Ok(store.today()));
    log.opened("as_of", store.as_of(&hidden.decision, progress));
    for client in ["Acme", "Bolt", "Cole"] {
        let (filter, page) = (&only("client", client), &desk.path("record.html"));
        asks!(
            log,
            store.client_page(filter, "", 0, 100, progress),
            store.client_page(filter, MARKER, 0, 100, progress)
        );
        assert_eq!(ask!(log, store.save_client_record(filter, page, progress)).is_ok(), client == "Acme");
        log.file(page);
        log.opened("as_client", store.as_client(client, progress));
    }
    let [cards, markdown, junit, report] =
        ["cards.json", "gate.md", "gate.xml", "report.html"].map(|name| desk.path(name));
    for ids in [vec![], vec![format!("{MARKER}-card")]] {
        asks!(log, store.export_cards(&ids, &cards, progress));
        log.file(&cards);
    }
    for (system, policy) in [(None, None), (Some("beta"), None), (Some("v2"), Some(format!("{MARKER}-policy")))] {
        let request = &GateRequest { system: system.map(str::to_owned), policy, baseline: None };
        if let Ok(Some(readiness)) = ask!(log, store.readiness(request, progress)) {
            asks!(log, store.write_gate(&readiness, Some(markdown.as_path()), Some(junit.as_path())));
            log.file(&markdown);
            log.file(&junit);
        }
        for decision in [None, Some(hidden.decision.as_str())] {
            asks!(log, store.save_report(request, decision, &report, progress));
            log.file(&report);
        }
    }
}

fn writes(log: &mut Log, store: &Backsight, desk: &Desk, hidden: &Hidden) {
    let (progress, all, elsewhere) = (&Progress::default(), &Filter::default(), &desk.path("elsewhere.backsight"));
    let import = ImportRequest { paths: vec![desk.path("bolt.csv").display().to_string()], ..ImportRequest::default() };
    let review = |id: &str| ReviewRequest { id: id.to_owned(), verdict: CheckResult::Pass, reason: None };
    let waiting = store.reviews(all, 0, 1, progress).unwrap().items.remove(0).id;
    let direction =
        store.report(&Query { filter: only("system", "v1"), ..Query::of(View::Direction) }, progress).unwrap();
    let figure = &direction.panels[0].figures[0];
    // No slice can be issued under this name, so this user's own key is safe even if the refusal is lost.
    let slice = SliceRequest { client: "Acme".into(), issuer: Some("two\nlines".into()), checkpoint: None };
    let annotation = AnnotateRequest {
        batch: hidden.batch.clone(),
        text: "Late".into(),
        invalid: false,
        run: None,
        tell_clients: false,
    };
    let retraction = RetractRequest { batch: hidden.batch.clone(), reason: "Mistaken".into(), tell_clients: false };
    let withholding = WithholdRequest { batch: hidden.batch.clone(), reason: "Mistaken".into(), unsettle: false };
    let decision_request = DecisionRequest {
        system: "beta".into(),
        choice: Choice::Hold,
        reason: "Slow".into(),
        ..DecisionRequest::default()
    };
    let (system, reason) = ("v1".to_owned(), "Known".to_owned());
    let evidence = Some(EvidenceClass::Live);
    let declaration = DeclareRequest {
        reference: false,
        system: system.clone(),
        dataset: None,
        evidence,
        was: None,
        knowledge_cutoff: None,
        reason: reason.clone(),
    };
    let fall = AcceptFallRequest { system: system.clone(), dataset: None, reason: reason.clone(), checkpoint: None };
    let acceptance = AcceptRequest { system: system.clone(), dataset: None, gaps: vec![], reason, checkpoint: None };
    let answers = PolicyAnswers { system, in_use: None, good_enough: GoodEnough::Strict };
    let level = ConvictionLevel { name: "high".into(), confidence: Finite::new(0.9).unwrap() };
    let regime = RegimeRequest {
        kind: RegimeKind::Trend,
        name: None,
        series: None,
        window: None,
        band_percent: None,
        levels: vec![],
        tell_clients: false,
    };
    let resolution = ResolveRequest {
        audience: None,
        dataset: None,
        question: "merger".into(),
        outcome: Resolution::Yes.to_string(),
        source: Some("A filing".into()),
        explanation: None,
        correct: None,
        tell_clients: false,
    };
    refused!(
        log,
        store.import(&import, progress),
        store.append_line(Some(b"question,probability\n"), b"new,0.5", &ImportRequest::default(), progress),
        store.check_writable(),
        store.store_readings(vec![], &Default::default(), Batch::new(Action::Demo, String::new()), progress),
        store.settle(progress),
        store.add_regime(&regime, progress),
        store.set_levels(&[level], None, false, progress),
        store.set_zone("UTC", progress),
        store.resolve(&resolution, progress),
        store.check(&CheckRequest::default(), progress),
        store.run_suite(&RunRequest::default(), progress),
        store.review(&review(&waiting), progress),
        store.register(&RegisterRequest::default(), progress),
        store.start_study(&only("system", "v1"), &figure.rows, figure.metric, progress),
        store.decide(&decision_request, progress),
        store.declare(&declaration, progress),
        store.accept_gaps(&acceptance, progress),
        store.accept_falls(&fall, progress),
        store.refresh_sources(progress),
        store.order_versions(&["v2".into(), "v1".into()], progress),
        store.write_policy(&answers, None, progress),
        store.annotate(&annotation, progress),
        store.retract(&retraction, progress),
        store.retract_misfiled(&withholding, progress),
        store.plan_withholding(&hidden.batch, progress),
        store.undo_import(&hidden.batch, progress),
        store.plan_slice(&slice, progress),
        store.issue_slice(&slice, elsewhere, progress),
        store.backup(elsewhere, progress),
        store.copy_to(elsewhere, progress),
        store.restore(&desk.path("earlier.backsight"), progress),
        store.grant("login", TeamRole::Writer, &[]),
        store.revoke("login"),
    );
    assert!(ask!(log, store.forget_source("any")).is_err());
    // No view can be saved under this name, so this user's own list is safe.
    let request = ExportRequest::of(Exported::Forecasts, Filter::default());
    assert!(
        ask!(log, store.save_view(SavedView { name: String::new(), request, format: "csv".into(), out: None }))
            .is_err()
    );
    assert!(ask!(log, store.set_up_team()).is_err() && ask!(log, store.members()).is_err());
    assert!(ask!(log, store.accept_issuer("0000", false, progress)).is_err());
    assert!(ask!(log, store.review(&review(&hidden.review), progress)).is_err());
    asks!(log, store.import(&ImportRequest { dry_run: true, ..import.clone() }, progress));
    asks!(log, store.has_contract("default", progress));
    assert!(backsight_demo::add_demo(store, progress).is_err());
    assert!(!elsewhere.exists());
}

/// All that Acme can learn, in the preview and from a slice, with what tells one desk from another taken out.
fn observed(desk: &Desk, hidden: &Hidden) -> Log {
    let fingerprint = text(&issue(desk, SLICE)["fingerprint"]).to_owned();
    desk.write("bolt.csv", "client,system,question,made_at,probability\nBolt,v1,q0,2020-01-01,0.95\n");
    let (mut log, before) = (Log::default(), [STORE, SLICE].map(|name| bytes(desk, name)));
    let preview = Backsight::at(&desk.store()).unwrap().as_client("Acme", &Progress::default()).unwrap();
    for store in [preview, Backsight::at(&desk.path(SLICE)).unwrap()] {
        for filter in [Filter::default(), only("client", "Bolt"), only("audience", "house")] {
            views(&mut log, &store, desk, &filter);
            rows(&mut log, &store, desk, &filter);
        }
        the_rest(&mut log, &store, desk, hidden);
        writes(&mut log, &store, desk, hidden);
    }
    assert!([STORE, SLICE].map(|name| bytes(desk, name)) == before, "a file was written to");
    let folder = desk.0.path().file_name().unwrap().to_str().unwrap();
    for (function, answer) in &mut log.0 {
        *answer = answer.replace(folder, "").replace(&fingerprint, "");
        // These say when the slice was issued.
        if ["access", "verify_extends"].contains(&*function) {
            *answer = timeless(&answer.replace("issued_at: \"", "as of ").replace("slice of 2", "as of 2"));
        }
        // This says when it was asked, less a week.
        if *function == "overview" {
            *answer = timeless(&answer.replace("News { since: \"", "as of "));
        }
    }
    log
}

#[test]
fn no_function_tells_a_client_anything_of_private_records() {
    backsight_api::run_queries_in(binary("backsight"));
    let (plain, private) = (rich(), Desk::new());
    duplicate(&plain, STORE, "earlier.backsight");
    for name in [STORE, "earlier.backsight"] {
        private.write(name, bytes(&plain, STORE));
    }
    let hidden = add_private(&private);
    let [without, with] = std::thread::scope(|scope| {
        let hidden = &hidden;
        [&plain, &private].map(|desk| scope.spawn(move || observed(desk, hidden))).map(|work| work.join().unwrap())
    });
    for (without, with) in without.0.iter().zip(&with.0) {
        assert_eq!(without, with);
    }
    assert_eq!(without.0.len(), with.0.len());

    let called: BTreeSet<String> = with.0.iter().map(|(function, _)| function.to_string()).collect();
    assert_eq!(called, functions(), "every public function of `Backsight` must be asked in this test");

    assert_nowhere(&private, SLICE, MARKER);
    assert_nowhere(&private, SLICE, "Bolt");
    assert_nowhere(&private, SLICE, "Cole");
    let in_the_house = places_of(&private, STORE, MARKER);
    let kinds = "bytes annotation batch card contract controlled correction decision expectation failure forecast \
        issued outcome period planned policy price question regimes reported retraction ruling run settlement study \
        trace verdict";
    for kind in kinds.split_whitespace() {
        assert!(in_the_house.iter().any(|place| place == kind), "no marker was planted in {kind}");
    }
}
