//! The page's commands. Each calls one function of the api, off the main thread.

use std::sync::Arc;

use backsight_api::{
    AcceptFallRequest, AcceptRequest, AnnotateRequest, Attention, BatchInfo, CasePage, Chart, CheckReport,
    CheckRequest, ClientLine, ClientPage, ConvictionLevel, CriterionPart, Dashboard, DecisionDetail, DecisionLine,
    DecisionRequest, DeclareRequest, Destination, DimensionValues, Dimensions, Error, ExportPlan, ExportReport,
    ExportRequest, Failure, Failures, Filter, GateRequest, Graders, Grid, GridRequest, History, ImportPreview,
    ImportReport, ImportRequest, Inspection, Log, Market, Maturities, Member, Metric, News, PictureOptions, Plans,
    PolicyAnswers, Query, Queue, Readiness, Refreshed, RegimeRequest, RegisterRequest, Registered, Releases,
    ResolveRequest, Result, RetractRequest, Retracted, ReviewQueue, ReviewRequest, RowPage, RowQuery, RowTable, Ruling,
    RunDetail, RunReport, RunRequest, SavedLine, SavedView, Selection, Session, SlicePlan, SliceRequest, SourceLine,
    Sql, SqlPage, SqlTable, Status, Studies, Study, SystemId, TeamRole, Theme, Verification, Vocabulary, Waiting,
    WithholdRequest, WithholdingPlan, read_log, read_plan_files, zone_names,
};
use tauri::{Manager, WebviewWindow};

use crate::dialogs;

/// Declares each command, and lists them all for Tauri and for the TypeScript bindings.
macro_rules! commands {
    ($(fn $name:ident($session:ident, $window:ident $(, $argument:ident: $type:ty)*) -> $output:ty $body:block)+) => {
        $(
            #[tauri::command]
            #[specta::specta]
            async fn $name(window: WebviewWindow $(, $argument: $type)*) -> Result<$output, Error> {
                let ($session, $window) = (window.state::<Arc<Session>>().inner().clone(), window);
                tauri::async_runtime::spawn_blocking(move || $body).await.map_err(Error::internal)?
            }
        )+

        pub fn all() -> tauri_specta::Builder<tauri::Wry> {
            tauri_specta::Builder::new()
                .disable_serde_phases()
                .constant("METRICS", Metric::table())
                .constant("SIDEBAR", crate::sections::SECTIONS)
                .commands(tauri_specta::collect_commands![$($name),+])
        }
    };
}

commands! {
    fn status(session, _window) -> Status {
        Ok(session.status())
    }

    fn cancel(session, _window) -> () {
        session.cancel();
        Ok(())
    }

    fn log(_session, _window) -> Log {
        read_log()
    }

    fn settle(session, _window) -> () {
        session.write(|store, progress| store.settle(progress)).map(drop)
    }

    fn open_store(session, window) -> bool {
        dialogs::store_to_read(&window, "Open a store").map_or(Ok(false), |path| session.open(&path).map(|()| true))
    }

    fn open_store_at(session, _window, path: String) -> () {
        session.open(std::path::Path::new(&path))
    }

    fn new_store(session, window) -> bool {
        dialogs::store_to_write(&window, "New store", "forecasts").map_or(Ok(false), |path| session.create(&path).map(|()| true))
    }

    fn open_demo(session, _window) -> () {
        session.open_demo(backsight_demo::add_demo)
    }

    fn choose_import(session, window) -> Option<Inspection> {
        dialogs::files_to_import(&window).map(|paths| session.inspect(paths)).transpose()
    }

    fn choose_import_folder(session, window) -> Option<Inspection> {
        dialogs::folder(&window, "Import a folder").map(|path| session.inspect(vec![path])).transpose()
    }

    fn inspect(session, _window, paths: Vec<String>) -> Inspection {
        session.inspect(paths)
    }

    fn preview_import(session, _window, request: ImportRequest) -> ImportPreview {
        session.preview_import(&request)
    }

    fn import_files(session, _window, request: ImportRequest) -> ImportReport {
        session.import(&request)
    }

    fn usual_slices(session, _window, filter: Filter, focus: Option<SystemId>) -> Option<String> {
        session.read(|store, progress| store.usual_slices(&filter, focus.as_ref(), progress))
    }

    fn attention(session, _window) -> Attention {
        session.read(|store, progress| store.attention(progress))
    }

    fn waiting(session, _window) -> Waiting {
        session.read(|store, progress| store.waiting(progress))
    }

    fn news(session, _window, since: Option<String>) -> News {
        session.read(|store, progress| store.news(since.as_deref(), progress))
    }

    fn save_digest(session, window, from: Option<String>, to: Option<String>, format: String) -> Option<String> {
        let Some(path) = dialogs::digest_file(&window, &format) else { return Ok(None) };
        session.read(|store, progress| store.save_digest(from.as_deref(), to.as_deref(), &path, progress)).map(Some)
    }

    fn accept_falls(session, _window, request: AcceptFallRequest) -> Registered {
        session.write(|store, progress| store.accept_falls(&request, progress))
    }

    fn sources(session, _window) -> Vec<SourceLine> {
        session.read(|store, progress| store.sources(progress))
    }

    fn refresh_sources(session, _window) -> Refreshed {
        session.refresh_sources()
    }

    fn forget_source(session, _window, id: String) -> String {
        session.write(|store, _| store.forget_source(&id))
    }

    fn dimensions(session, _window, filter: Filter) -> Dimensions {
        session.read(|store, progress| store.dimensions(&filter, progress))
    }

    fn dimension_values(session, _window, filter: Filter, dimension: String, search: String) -> DimensionValues {
        session.read(|store, progress| store.dimension_values(&filter, &dimension, &search, progress))
    }

    fn dashboard(session, _window, query: Query) -> Dashboard {
        session.dashboard(&query)
    }

    fn chart(session, _window, query: Query, id: String, width: u32, most_height: Option<u32>, theme: Theme) -> Chart {
        session.read(|store, progress| store.chart(&query, &id, (width, most_height), theme, progress))
    }

    fn save_chart(session, window, query: Query, id: String, options: PictureOptions, format: String) -> Option<String> {
        let Some(path) = dialogs::chart_file(&window, &format!("{}-{id}", query.view), &format) else { return Ok(None) };
        session.read(|store, progress| store.save_chart(&query, Some(&id), &options, &path, progress))?;
        Ok(Some(path.display().to_string()))
    }

    fn rows(session, _window, query: RowQuery) -> RowPage {
        session.read(|store, progress| store.rows(&query, progress))
    }

    fn history(session, _window, filter: Filter, table: RowTable, row: u32) -> History {
        session.read(|store, progress| store.history(&filter, table, row, progress))
    }

    fn cases(session, _window, query: Query, search: String, offset: u32, limit: u32) -> CasePage {
        session.read(|store, progress| store.cases(&query, &search, offset, limit, progress))
    }

    fn run(session, _window, filter: Filter, table: RowTable, row: u32) -> RunDetail {
        session.read(|store, progress| store.run(&filter, table, row, progress))
    }

    fn grid(session, _window, filter: Filter, request: GridRequest) -> Grid {
        session.read(|store, progress| store.grid(&filter, &request, progress))
    }

    fn query(session, _window, filter: Filter, sql: Sql) -> SqlPage {
        session.read(|store, progress| store.query(&filter, &sql, false, progress))
    }

    fn query_tables(session, _window, filter: Filter) -> Vec<SqlTable> {
        session.read(|store, progress| store.query_tables(&filter, progress))
    }

    fn saved_views(session, _window) -> Vec<SavedLine> {
        session.read(|store, _| store.saved_views())
    }

    fn save_view(session, _window, view: SavedView) -> String {
        session.read(|store, _| store.save_view(view))
    }

    fn forget_view(session, _window, name: String) -> String {
        session.read(|store, _| store.forget_view(&name))
    }

    fn plan_export(session, _window, request: ExportRequest) -> ExportPlan {
        session.read(|store, progress| store.plan_export(&request, progress))
    }
    fn export_table(session, window, request: ExportRequest, format: String) -> Option<ExportReport> {
        let Some(path) = dialogs::export_file(&window, request.table.name(), &format) else { return Ok(None) };
        session.read(|store, progress| store.export(&request, Destination::File(&path), progress)).map(Some)
    }
    fn batches(session, _window) -> Vec<BatchInfo> {
        session.read(|store, progress| store.batches(progress))
    }

    fn retract(session, _window, request: RetractRequest) -> Retracted {
        session.write(|store, progress| store.retract(&request, progress))
    }

    fn undo_import(session, _window, batch: String) -> Retracted {
        session.write(|store, progress| store.undo_import(&batch, progress))
    }

    fn annotate(session, _window, request: AnnotateRequest) -> String {
        session.write(|store, progress| store.annotate(&request, progress))
    }

    fn choose_suite(_session, window) -> Option<String> { Ok(dialogs::suite_file(&window)) }

    fn choose_program(_session, window) -> Option<String> { Ok(dialogs::program_file(&window)) }

    fn save_examples(_session, window) -> Option<Vec<String>> {
        dialogs::folder(&window, "Save the example suites in").map(|folder| backsight_demo::write_examples(folder.as_ref())).transpose()
    }

    fn check(session, _window, request: CheckRequest) -> CheckReport {
        match request.suite.is_some() || request.profile.is_some() {
            true => session.bring(|store, progress| store.check(&request, progress)),
            false => session.write(|store, progress| store.check(&request, progress)),
        }
    }

    fn run_suite(session, _window, request: RunRequest) -> RunReport {
        session.bring(|store, progress| store.run_suite(&request, progress))
    }

    fn graders(session, _window, filter: Filter) -> Graders {
        session.read(|store, progress| store.graders(&filter, progress))
    }

    fn reviews(session, _window, filter: Filter, offset: u32) -> ReviewQueue {
        session.read(|store, progress| store.reviews(&filter, offset, 1, progress))
    }

    fn review(session, _window, request: ReviewRequest) -> String {
        session.write(|store, progress| store.review(&request, progress))
    }

    fn releases(session, _window) -> Releases {
        session.read(|store, progress| store.releases(progress))
    }
    fn readiness(session, _window, request: GateRequest) -> Option<Readiness> {
        session.read(|store, progress| store.readiness(&request, progress))
    }
    fn decide(session, _window, request: DecisionRequest) -> DecisionLine {
        session.write(|store, progress| store.decide(&request, progress))
    }
    fn write_policy(session, _window, answers: PolicyAnswers, amend: Option<String>) -> Registered {
        session.write(|store, progress| store.write_policy(&answers, amend, progress))
    }
    fn declare(session, _window, request: DeclareRequest) -> Registered {
        session.write(|store, progress| store.declare(&request, progress))
    }
    fn accept_gaps(session, _window, request: AcceptRequest) -> Registered {
        session.write(|store, progress| store.accept_gaps(&request, progress))
    }
    fn order_versions(session, _window, systems: Vec<String>) -> Registered {
        session.write(|store, progress| store.order_versions(&systems, progress))
    }
    fn decision(session, _window, id: String) -> DecisionDetail {
        session.read(|store, progress| store.decision(&id, progress))
    }
    fn reopen(session, _window, decision: Option<String>) -> () {
        session.reopen(decision.as_deref())
    }
    fn save_report(session, window, request: GateRequest, decision: Option<String>) -> Option<String> {
        let Some(path) = dialogs::page_file(&window, "Save report", "report") else { return Ok(None) };
        session.read(|store, progress| store.save_report(&request, decision.as_deref(), &path, progress))?;
        Ok(Some(path.display().to_string()))
    }
    fn register(session, _window, request: RegisterRequest) -> Registered {
        session.write(|store, progress| store.register(&request, progress))
    }
    fn choose_plans(_session, window) -> Option<Plans> {
        dialogs::plan_files(&window).map(|paths| read_plan_files(&paths)).transpose()
    }
    fn vocabulary(session, _window) -> Vocabulary {
        session.read(|store, progress| store.vocabulary(progress))
    }
    fn studies(session, _window) -> Studies {
        session.read(|store, progress| store.studies(progress))
    }
    fn draft_study(session, _window, filter: Filter, rows: Selection, metric: Metric) -> Study {
        session.read(|store, progress| store.draft_study(&filter, &rows, metric, progress))
    }
    fn start_study(session, _window, filter: Filter, rows: Selection, metric: Metric) -> Registered {
        session.write(|store, progress| store.start_study(&filter, &rows, metric, progress))
    }
    fn export_cards(session, window, ids: Vec<String>) -> Option<String> {
        let Some(path) = dialogs::cards_file(&window) else { return Ok(None) };
        session.read(|store, progress| store.export_cards(&ids, &path, progress))?;
        Ok(Some(path.display().to_string()))
    }
    fn failures(session, _window) -> Failures {
        session.read(|store, progress| store.failures(progress))
    }
    fn draft_failure(session, _window, filter: Filter, table: RowTable, row: u32) -> Failure {
        session.read(|store, progress| store.draft_failure(&filter, table, row, progress))
    }
    fn maturities(session, _window) -> Maturities {
        session.read(|store, progress| store.maturities(progress))
    }
    fn criterion(session, _window, ruling: Ruling) -> Vec<CriterionPart> {
        session.read(|store, progress| store.criterion(&ruling, progress))
    }
    fn verify(session, _window) -> Verification {
        session.read(|store, progress| store.verify(progress))
    }

    fn verify_against(session, _window, checkpoint: String) -> Verification {
        session.read(|store, progress| store.verify_against(Some(&checkpoint), progress))
    }
    fn verify_extends(session, window) -> Option<Verification> {
        let Some(earlier) = dialogs::store_to_read(&window, "Choose the earlier slice") else { return Ok(None) };
        session.read(|store, progress| store.verify_extends(&earlier, progress)).map(Some)
    }
    fn checkpoint(session, _window) -> String {
        session.read(|store, progress| store.checkpoint(progress))
    }
    fn back_up(session, window) -> Option<String> {
        let Some(path) = dialogs::store_to_write(&window, "Back up to", "backup") else { return Ok(None) };
        session.read(|store, progress| store.backup(&path, progress)).map(Some)
    }
    fn restore(session, window) -> Option<String> {
        let Some(from) = dialogs::store_to_read(&window, "Choose a backup") else { return Ok(None) };
        dialogs::store_to_write(&window, "Restore as", "restored").map(|to| session.restore(&from, &to)).transpose()
    }
    fn plan_withholding(session, _window, batch: String) -> WithholdingPlan {
        session.read(|store, progress| store.plan_withholding(&batch, progress))
    }
    fn retract_misfiled(session, _window, request: WithholdRequest) -> Retracted {
        session.write(|store, progress| store.retract_misfiled(&request, progress))
    }
    fn clients(session, _window) -> Vec<ClientLine> {
        session.read(|store, progress| store.clients(progress))
    }
    fn client_page(session, _window, filter: Filter, search: String, offset: u32, limit: u32) -> ClientPage {
        session.read(|store, progress| store.client_page(&filter, &search, offset, limit, progress))
    }
    fn save_client_record(session, window, filter: Filter) -> Option<String> {
        let Some(path) = dialogs::page_file(&window, "Save the client's record", "record") else { return Ok(None) };
        session.read(|store, progress| store.save_client_record(&filter, &path, progress)).map(Some)
    }
    fn view_as(session, _window, client: Option<String>) -> () {
        session.view_as(client.as_deref())
    }
    fn plan_slice(session, _window, request: SliceRequest) -> SlicePlan {
        session.read(|store, progress| store.plan_slice(&request, progress))
    }
    fn issue_slice(session, window, request: SliceRequest) -> Option<String> {
        let Some(path) = dialogs::store_to_write(&window, "Save the slice", "slice") else { return Ok(None) };
        session.write(|store, progress| store.issue_slice(&request, &path, progress)).map(Some)
    }
    fn accept_issuer(session, _window, fingerprint: String, new_key: bool) -> String {
        session.write(|store, progress| store.accept_issuer(&fingerprint, new_key, progress))
    }
    fn upgrade_team(session, _window) -> String {
        session.write(|store, _| store.set_up_team())
    }
    fn connect(session, _window, address: String, password: Option<String>, set_up: bool) -> () {
        session.connect(&address, password.as_deref(), set_up)
    }
    fn copy_to_team(session, _window, address: String, password: Option<String>) -> String {
        session.copy_to_team(&address, password.as_deref())
    }
    fn members(session, _window) -> Vec<Member> {
        session.read(|store, _| store.members())
    }
    fn grant(session, _window, login: String, role: TeamRole, clients: Vec<String>) -> String {
        session.write(|store, _| store.grant(&login, role, &clients))
    }
    fn revoke(session, _window, login: String) -> String {
        session.write(|store, _| store.revoke(&login))
    }
    fn queue(session, _window, filter: Filter) -> Queue {
        session.read(|store, progress| store.queue(&filter, progress))
    }

    fn resolve(session, _window, request: ResolveRequest) -> String {
        session.write(|store, progress| store.resolve(&request, progress))
    }

    fn market(session, _window) -> Market {
        session.read(|store, progress| store.market(progress))
    }

    fn add_regime(session, _window, request: RegimeRequest) -> Vec<String> {
        session.write(|store, progress| store.add_regime(&request, progress))
    }

    fn set_levels(session, _window, levels: Vec<ConvictionLevel>, correct: Option<String>, tell_clients: bool) -> String {
        session.write(|store, progress| store.set_levels(&levels, correct.as_deref(), tell_clients, progress))
    }

    fn zones(_session, _window) -> Vec<String> {
        Ok(zone_names())
    }

    fn set_zone(session, _window, zone: String) -> () {
        session.write(|store, progress| store.set_zone(&zone, progress)).map(drop)
    }
}
