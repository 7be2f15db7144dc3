//! The native menu. The page does the work: each id here is one of its commands (`ui/src/shell/commands.ts`).

use tauri::menu::{Menu, MenuBuilder, MenuEvent, MenuItem, Submenu, SubmenuBuilder};
use tauri::{AppHandle, Emitter, Wry};

use crate::sections::SECTIONS;

// Not `#[cfg]`, so that every platform compiles every menu.
const ON_MAC: bool = cfg!(target_os = "macos");

pub fn build(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let mut bar = MenuBuilder::new(app);
    if ON_MAC {
        bar = bar.item(&application(app)?);
    }
    bar = bar.item(&file(app)?).item(&edit(app)?).item(&view(app)?).item(&go(app)?);
    if ON_MAC {
        let window = SubmenuBuilder::new(app, "Window").minimize().maximize().fullscreen().separator().close_window();
        bar = bar.item(&window.build()?);
    }
    bar.item(&help(app)?).build()
}

pub fn handle(app: &AppHandle, event: MenuEvent) {
    match event.id().as_ref() {
        "quit" => app.exit(0),
        // It fails only when there is no window left to tell.
        command => drop(app.emit("menu", command)),
    }
}

fn keyed(app: &AppHandle, id: &str, text: &str, keys: &str) -> tauri::Result<MenuItem<Wry>> {
    MenuItem::with_id(app, id, text, true, Some(keys))
}

fn application(app: &AppHandle) -> tauri::Result<Submenu<Wry>> {
    SubmenuBuilder::new(app, "Backsight")
        .text("about", "About Backsight")
        .separator()
        .services()
        .separator()
        .hide()
        .hide_others()
        .show_all()
        .separator()
        .quit()
        .build()
}

fn file(app: &AppHandle) -> tauri::Result<Submenu<Wry>> {
    let menu = SubmenuBuilder::new(app, "&File")
        .text("new", "&New Store…")
        .item(&keyed(app, "open", "&Open Store…", "CmdOrCtrl+O")?)
        .text("recent", "Recent Store&s…")
        .text("connect", "Connect to a &Team Store…")
        .text("demo", "Open the &Demo")
        .separator()
        .item(&keyed(app, "import", "&Import…", "CmdOrCtrl+I")?)
        .text("import-folder", "Import a &Folder…")
        .text("run-suite", "&Run a Suite…")
        .text("check", "&Check Runs…")
        .text("save-examples", "Save the E&xample Suites…")
        .item(&keyed(app, "export", "&Export…", "CmdOrCtrl+E")?)
        .separator()
        .text("back-up", "&Back Up…")
        .text("restore", "Restore a Bac&kup…");
    if ON_MAC { menu.build() } else { menu.separator().item(&keyed(app, "quit", "&Quit", "Ctrl+Q")?).build() }
}

fn edit(app: &AppHandle) -> tauri::Result<Submenu<Wry>> {
    let mut menu = SubmenuBuilder::new(app, "&Edit");
    // On macOS a field's own undo works only through these.
    if ON_MAC {
        menu = menu.undo().redo().separator();
    }
    menu.cut().copy().paste().select_all().build()
}

fn view(app: &AppHandle) -> tauri::Result<Submenu<Wry>> {
    SubmenuBuilder::new(app, "&View")
        .item(&keyed(app, "palette", "&Commands…", "CmdOrCtrl+K")?)
        .text("clear-filter", "Clear the &Filter")
        .separator()
        .text("theme-system", "&System Theme")
        .text("theme-light", "&Light Theme")
        .text("theme-dark", "&Dark Theme")
        .build()
}

fn go(app: &AppHandle) -> tauri::Result<Submenu<Wry>> {
    let (back, forward) = if ON_MAC { ("Cmd+[", "Cmd+]") } else { ("Alt+Left", "Alt+Right") };
    let mut menu = SubmenuBuilder::new(app, "&Go")
        .item(&keyed(app, "back", "&Back", back)?)
        .item(&keyed(app, "forward", "&Forward", forward)?)
        .separator();
    for section in SECTIONS {
        if let [(page, _)] = section.pages {
            menu = menu.text(format!("go-{page}"), section.name);
            continue;
        }
        let mut items = SubmenuBuilder::new(app, section.name);
        for (page, name) in section.pages {
            items = items.text(format!("go-{page}"), name);
        }
        menu = menu.item(&items.build()?);
    }
    menu.build()
}

fn help(app: &AppHandle) -> tauri::Result<Submenu<Wry>> {
    let menu = SubmenuBuilder::new(app, "&Help")
        .item(&keyed(app, "keys", "&Keyboard Shortcuts", "CmdOrCtrl+/")?)
        .text("log", "Show the &Log");
    if ON_MAC { menu.build() } else { menu.text("about", "&About Backsight").build() }
}
