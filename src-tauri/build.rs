//! Cargo never runs Tauri's `beforeBuildCommand`, so the UI that the binary embeds is built here.

use std::error::Error;
use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

const UI: &str = "../ui";
const SOURCES: [&str; 6] =
    ["src", "index.html", "package.json", "package-lock.json", "tsconfig.json", "vite.config.ts"];
/// It names every other built file by its hash, so it stands for them all.
const PAGE: &str = "dist/index.html";

fn main() -> Result<(), Box<dyn Error>> {
    let ui = Path::new(UI);
    for source in SOURCES.iter().chain(&[PAGE]) {
        println!("cargo::rerun-if-changed={UI}/{source}");
    }
    if last_change(&ui.join("node_modules/.package-lock.json")) < last_change(&ui.join("package-lock.json")) {
        npm(&["ci", "--include=dev", "--no-audit", "--no-fund"])?;
    }
    let changed = SOURCES.iter().filter_map(|source| last_change(&ui.join(source))).max().ok_or("ui/ is missing")?;
    if Some(changed) > last_change(&ui.join(PAGE)) {
        npm(&["run", "build"])?;
        // Cargo would take a page that is newer than the start of this script for a change, and build again.
        File::options().write(true).open(ui.join(PAGE))?.set_modified(changed)?;
    }
    tauri_build::build();
    Ok(())
}

/// Of a file, or of anything in a folder.
fn last_change(path: &Path) -> Option<SystemTime> {
    let inside = path.read_dir().into_iter().flatten().flatten().map(|entry| last_change(&entry.path()));
    inside.fold(path.metadata().and_then(|about| about.modified()).ok(), Ord::max)
}

fn npm(arguments: &[&str]) -> Result<(), Box<dyn Error>> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    // Any other value that the user has set would embed React's development build.
    let status = Command::new(program).args(arguments).env("NODE_ENV", "production").current_dir(UI).status();
    let status = status.map_err(|cause| format!("building the window needs Node.js and npm: {cause}"))?;
    if status.success() { Ok(()) } else { Err(format!("`npm {}` failed in ui/", arguments.join(" ")).into()) }
}
