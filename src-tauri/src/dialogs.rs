//! Native file dialogs. Each blocks until it is closed, so none may run on the main thread.

use std::path::PathBuf;

use tauri::{WebviewWindow, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder};

const STORE: (&str, &[&str]) = ("Backsight stores", &["backsight"]);
const IMPORTED: &[&str] = &[
    "csv", "tsv", "txt", "xlsx", "xls", "xlsm", "ods", "parquet", "gz", "json", "jsonl", "ndjson", "eval", "xml",
    "toml",
];

fn unfiltered(window: &WebviewWindow, title: &str) -> FileDialogBuilder<Wry> {
    window.dialog().file().set_parent(window).set_title(title)
}

fn dialog(window: &WebviewWindow, title: &str, (kind, extensions): (&str, &[&str])) -> FileDialogBuilder<Wry> {
    unfiltered(window, title).add_filter(kind, extensions)
}

fn pick_several(dialog: FileDialogBuilder<Wry>) -> Option<Vec<String>> {
    Some(dialog.blocking_pick_files()?.iter().map(ToString::to_string).collect())
}

/// The first extension is added to a name that has none.
fn save(window: &WebviewWindow, title: &str, filter: (&str, &[&str]), stem: &str) -> Option<PathBuf> {
    let extension = filter.1.first()?;
    let path = dialog(window, title, filter)
        .set_file_name(format!("{stem}.{extension}"))
        .blocking_save_file()?
        .into_path()
        .ok()?;
    // The dialog asked about replacing only the name as typed.
    let completed = path.with_extension(extension);
    Some(if path.extension().is_none() && !completed.exists() { completed } else { path })
}

pub fn store_to_read(window: &WebviewWindow, title: &str) -> Option<PathBuf> {
    dialog(window, title, STORE).add_filter("All files", &["*"]).blocking_pick_file()?.into_path().ok()
}

pub fn store_to_write(window: &WebviewWindow, title: &str, stem: &str) -> Option<PathBuf> {
    save(window, title, STORE, stem)
}

pub fn files_to_import(window: &WebviewWindow) -> Option<Vec<String>> {
    pick_several(
        dialog(window, "Import files", ("Tables, logs and contracts", IMPORTED)).add_filter("All files", &["*"]),
    )
}

pub fn folder(window: &WebviewWindow, title: &str) -> Option<String> {
    Some(unfiltered(window, title).blocking_pick_folder()?.to_string())
}

pub fn suite_file(window: &WebviewWindow) -> Option<String> {
    Some(dialog(window, "Choose a suite or a profile", ("TOML", &["toml"])).blocking_pick_file()?.to_string())
}

pub fn program_file(window: &WebviewWindow) -> Option<String> {
    Some(unfiltered(window, "Choose a program").blocking_pick_file()?.to_string())
}

pub fn export_file(window: &WebviewWindow, table: &str, format: &str) -> Option<PathBuf> {
    save(window, &format!("Export {table}"), (format, &[format]), table)
}

pub fn chart_file(window: &WebviewWindow, stem: &str, format: &str) -> Option<PathBuf> {
    save(window, "Save chart", ("Pictures", &[format]), stem)
}

pub fn digest_file(window: &WebviewWindow, format: &str) -> Option<PathBuf> {
    save(window, "Save a digest", ("Pages", &[format]), "digest")
}

pub fn plan_files(window: &WebviewWindow) -> Option<Vec<String>> {
    pick_several(dialog(window, "Import plans", ("Plans and cards", &["toml", "json", "csv"])))
}

pub fn cards_file(window: &WebviewWindow) -> Option<PathBuf> {
    save(window, "Export cards", ("JSON or CSV", &["json", "csv"]), "cards")
}

pub fn page_file(window: &WebviewWindow, title: &str, stem: &str) -> Option<PathBuf> {
    save(window, title, ("HTML", &["html"]), stem)
}
