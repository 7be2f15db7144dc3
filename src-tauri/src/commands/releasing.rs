//! The gate, decisions, studies, failures and maturities.

use backsight_api::{
    AcceptRequest, CriterionPart, DecisionDetail, DecisionLine, DecisionRequest, DeclareRequest, Failure, Failures,
    Filter, GateRequest, Maturities, Metric, Plans, PolicyAnswers, Readiness, RegisterRequest, Registered, Releases,
    RowTable, Ruling, Selection, Studies, Study, Vocabulary, read_plan_files,
};

use crate::dialogs;

commands! {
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
}
