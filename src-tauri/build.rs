//! Cargo never runs Tauri's `beforeBuildCommand`, so the UI that the binary embeds is built here.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

const UI: &str = "../ui";
const SOURCES: [&str; 5] = ["src", "index.html", "package.json", "package-lock.json", "vite.config.ts"];

fn main() -> Result<(), Box<dyn Error>> {
    let ui = Path::new(UI);
    for source in SOURCES.iter().chain(&["dist"]) {
        println!("cargo::rerun-if-changed={UI}/{source}");
    }
    if last_change(&ui.join("node_modules/.package-lock.json")) < last_change(&ui.join("package-lock.json")) {
        npm(&["ci", "--no-audit", "--no-fund"])?;
    }
    if SOURCES.iter().any(|source| last_change(&ui.join(source)) > last_change(&ui.join("dist/index.html"))) {
        npm(&["run", "build"])?;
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
    let status = Command::new(program).args(arguments).current_dir(UI).status();
    let status = status.map_err(|cause| format!("building the window needs Node.js and npm: {cause}"))?;
    if status.success() { Ok(()) } else { Err(format!("`npm {}` failed in ui/", arguments.join(" ")).into()) }
}
