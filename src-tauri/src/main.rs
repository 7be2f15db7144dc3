//! The window's shell: menu, dialogs and typed commands. The logic is in `backsight-api`.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod dialogs;
mod menu;

use std::error::Error;
use std::path::PathBuf;

use backsight_api::Session;

/// As in the command line: it keeps the peak of a large import down.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const USAGE: &str =
    "Usage: backsight-desktop [STORE]\n\nOpens a store: by default BACKSIGHT_STORE, else the one in your data folder.";

fn main() -> Result<(), Box<dyn Error>> {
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
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(Session::start(store))
        .menu(menu::build)
        .on_menu_event(menu::handle)
        .invoke_handler(commands::all().invoke_handler())
        .run(tauri::generate_context!())
}
