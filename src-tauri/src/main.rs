//! The window's shell: menu, dialogs and typed commands. The logic is in `backsight-api`.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod dialogs;
mod menu;
mod sections;

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use backsight_api::Session;
use tauri::webview::PageLoadEvent;
use tauri::{AppHandle, Emitter, Manager, RunEvent};
use tauri_plugin_dialog::DialogExt;
use tauri_plugin_window_state::StateFlags;

/// As in the command line: it keeps the peak of a large import down.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const USAGE: &str =
    "Usage: backsight-desktop [STORE]\n\nOpens a store: by default BACKSIGHT_STORE, else the one in your data folder.";

static PAGE_HAS_LOADED: AtomicBool = AtomicBool::new(false);

fn main() -> Result<(), Box<dyn Error>> {
    backsight_api::serve_queries();
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let flag = arguments.first().and_then(|first| first.to_str()).filter(|first| first.starts_with('-'));
    match (flag, arguments.as_slice()) {
        (None, [] | [_]) => open_window(arguments.first().cloned())?,
        (Some("--bindings"), [_, file]) => commands::all().export(specta_typescript::Typescript::default(), file)?,
        (Some("--version" | "-V"), [_]) => println!("backsight-desktop {}", env!("CARGO_PKG_VERSION")),
        (Some("--help" | "-h"), [_]) => println!("{USAGE}"),
        _ => {
            eprintln!("{USAGE}");
            std::process::exit(2);
        }
    }
    Ok(())
}

fn open_window(store: Option<PathBuf>) -> tauri::Result<()> {
    backsight_api::start_log();
    let session = Session::start(store.map(from_anywhere));
    // The store is read while the web view starts, not after it.
    let early = Arc::clone(&session);
    std::thread::spawn(move || early.prepare());

    let size = tauri_plugin_window_state::Builder::new().with_state_flags(StateFlags::SIZE | StateFlags::MAXIMIZED);
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(size.build())
        .manage(session)
        .menu(menu::build)
        .on_menu_event(menu::handle)
        .on_page_load(|_, page| {
            PAGE_HAS_LOADED.store(matches!(page.event(), PageLoadEvent::Finished), Ordering::Relaxed);
        })
        .invoke_handler(commands::all().invoke_handler())
        .build(tauri::generate_context!())?
        .run(|app, event| {
            if let Some(path) = opened_from_finder(&event) {
                open_file(app, path);
            }
        });
    Ok(())
}

/// The page remembers a store by its path, and the next start may be in another folder. An address is left as it is.
fn from_anywhere(store: PathBuf) -> PathBuf {
    if store.is_file() { std::path::absolute(&store).unwrap_or(store) } else { store }
}

#[cfg(target_os = "macos")]
fn opened_from_finder(event: &RunEvent) -> Option<PathBuf> {
    let RunEvent::Opened { urls } = event else { return None };
    urls.iter().find_map(|url| url.to_file_path().ok())
}

/// Other systems pass the file as an argument.
#[cfg(not(target_os = "macos"))]
fn opened_from_finder(_: &RunEvent) -> Option<PathBuf> {
    None
}

/// The page takes it as it takes a drop, so that no store changes under a dialog. At launch there is no page to ask.
fn open_file(app: &AppHandle, path: PathBuf) {
    if PAGE_HAS_LOADED.load(Ordering::Relaxed) {
        drop(app.emit("opened", path));
        return;
    }
    let app = app.clone();
    std::thread::spawn(move || {
        let opened = app.state::<Arc<Session>>().open(&path);
        if let Err(error) = opened {
            app.dialog().message(error.to_string()).title("The store cannot be opened").show(|_| ());
        }
    });
}
