//! Running suites, checking runs and reviewing answers.

use backsight_api::{CheckReport, CheckRequest, Filter, Graders, ReviewQueue, ReviewRequest, RunReport, RunRequest};

use crate::dialogs;

commands! {
    fn choose_suite(_session, window) -> Option<String> {
        Ok(dialogs::suite_file(&window))
    }

    fn choose_program(_session, window) -> Option<String> {
        Ok(dialogs::program_file(&window))
    }

    fn save_examples(_session, window) -> Option<Vec<String>> {
        let Some(folder) = dialogs::folder(&window, "Save the example suites in") else { return Ok(None) };
        backsight_demo::write_examples(folder.as_ref()).map(Some)
    }

    fn check(session, _window, request: CheckRequest) -> CheckReport {
        if request.suite.is_some() || request.profile.is_some() {
            session.bring(|store, progress| store.check(&request, progress))
        } else {
            session.write(|store, progress| store.check(&request, progress))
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
}
