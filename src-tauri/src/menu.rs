//! The native menu. The page does the work, as it does for its own buttons and shortcuts.

use tauri::menu::{Menu, MenuBuilder, MenuEvent, SubmenuBuilder};
use tauri::{AppHandle, Emitter, Wry};

pub fn build(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let file = SubmenuBuilder::new(app, "&File")
        .text("new", "&New Store…")
        .text("open", "&Open Store…")
        .text("connect", "Connect to a &Team Store…")
        .text("demo", "Open the &Demo")
        .separator()
        .text("import", "&Import…")
        .text("import-folder", "Import a &Folder…")
        .text("run-suite", "&Run a Suite…")
        .text("check", "&Check Runs…")
        .text("save-examples", "Save the Example &Suites…")
        .text("export", "&Export…")
        .separator()
        .text("back-up", "&Back Up…")
        .text("restore", "Restore a Bac&kup…")
        .separator()
        .text("quit", "&Quit")
        .build()?;
    let edit = SubmenuBuilder::new(app, "&Edit").cut().copy().paste().select_all().build()?;
    MenuBuilder::new(app).items(&[&file, &edit]).build()
}

pub fn handle(app: &AppHandle, event: MenuEvent) {
    match event.id().as_ref() {
        "quit" => app.exit(0),
        // It fails only when there is no window left to tell.
        action => drop(app.emit("menu", action)),
    }
}
