//! The page's commands, by subject. Each calls one function of the api, off the main thread.

use std::sync::Arc;

use backsight_api::{Metric, Session};
use tauri::{Manager, WebviewWindow};

/// Declares commands. Each names the session and the window, and then the arguments that the page gives it.
macro_rules! commands {
    ($(fn $name:ident($session:ident, $window:ident $(, $argument:ident: $type:ty)*) -> $output:ty $body:block)+) => {
        $(
            #[tauri::command]
            #[specta::specta]
            pub(super) async fn $name(
                window: tauri::WebviewWindow $(, $argument: $type)*
            ) -> Result<$output, backsight_api::Error> {
                let ($session, $window) = (super::session_of(&window), window);
                tauri::async_runtime::spawn_blocking(move || $body).await.map_err(backsight_api::Error::internal)?
            }
        )+
    };
}

// These come after the macro, since a macro is seen only by what follows it.
mod evaluating;
mod exploring;
mod importing;
mod market;
mod overview;
mod record;
mod releasing;
mod sharing;
mod stores;
mod views;

fn session_of(window: &WebviewWindow) -> Arc<Session> {
    window.state::<Arc<Session>>().inner().clone()
}

/// Saves writing a module's name before each of its commands.
macro_rules! collect_by_module {
    ($($module:ident: $($name:ident),+;)+) => {
        tauri_specta::collect_commands![$($($module::$name),+),+]
    };
}

/// Every command, for Tauri and for the TypeScript bindings, which keep this order. The compiler reports one that is
/// left out as unused.
pub fn all() -> tauri_specta::Builder<tauri::Wry> {
    let listed = collect_by_module! {
        stores: status, cancel, log, settle, open_store, open_store_at, new_store, open_demo;
        importing: choose_import, choose_import_folder, inspect, preview_import, import_files;
        overview: usual_slices, attention, waiting, news, save_digest, accept_falls, sources, refresh_sources,
            forget_source;
        views: dimensions, dimension_values, dashboard, chart, save_chart, rows, history, cases, run;
        exploring: grid, query, query_tables, saved_views, save_view, forget_view, plan_export, export_table;
        record: batches, retract, undo_import, annotate;
        evaluating: choose_suite, choose_program, save_examples, check, run_suite, graders, reviews, review;
        releasing: releases, readiness, decide, write_policy, declare, accept_gaps, order_versions, decision, reopen,
            save_report, register, choose_plans, vocabulary, studies, draft_study, start_study, export_cards, failures,
            draft_failure, maturities, criterion;
        sharing: verify, verify_against, verify_extends, checkpoint, back_up, restore, plan_withholding,
            retract_misfiled, clients, client_page, save_client_record, view_as, plan_slice, issue_slice, accept_issuer,
            upgrade_team, connect, copy_to_team, members, grant, revoke;
        market: queue, resolve, market, add_regime, set_levels, zones, set_zone;
    };
    tauri_specta::Builder::new()
        .disable_serde_phases()
        .constant("METRICS", Metric::table())
        .constant("SIDEBAR", crate::sections::SECTIONS)
        .commands(listed)
}
