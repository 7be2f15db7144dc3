mod figures;
mod once;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;

pub use figures::*;
pub use once::once_in_a_run;
use serde_json::Value;
use tempfile::TempDir;

pub fn binary(name: &str) -> PathBuf {
    let test = std::env::current_exe().unwrap();
    test.parent().unwrap().with_file_name(format!("{name}{}", std::env::consts::EXE_SUFFIX))
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A public data file. They are not part of the project, so only CI insists on them.
pub fn real_data(file: &str) -> Option<String> {
    let path = repository().with_file_name("shared").join("data").join(file);
    if !path.exists() {
        assert!(std::env::var_os("CI").is_none(), "{} is absent", path.display());
        // Written directly, since the test harness hides `eprintln!` when a test passes.
        std::io::Write::write_all(&mut std::io::stderr(), format!("skipped: {file} is absent\n").as_bytes()).unwrap();
        return None;
    }
    Some(path.display().to_string())
}

/// The `n`th day from 2020-01-01.
pub fn day(n: usize) -> String {
    (chrono::NaiveDate::from_ymd_opt(2020, 1, 1).unwrap() + chrono::Days::new(n as u64)).to_string()
}

pub fn table(header: &str, rows: impl IntoIterator<Item = String>) -> String {
    std::iter::once(header.to_owned()).chain(rows).map(|line| line + "\n").collect()
}

/// The demo takes seconds to make, so tests get copies of one.
pub fn demo() -> &'static [u8] {
    static DEMO: OnceLock<Vec<u8>> = OnceLock::new();
    DEMO.get_or_init(|| once_in_a_run("demo", make_demo))
}

fn make_demo() -> Vec<u8> {
    let desk = Desk::new();
    desk.text("demo");
    std::fs::read(desk.store()).unwrap()
}

/// A folder with a store in it, and the command line to use on it.
pub struct Desk(pub TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(file: &str) -> Self {
        let desk = Self::new();
        desk.import(file, "");
        desk
    }

    pub fn with_demo() -> Self {
        let desk = Self::new();
        desk.write("test.backsight", demo());
        desk
    }

    /// With no store of its own, and the demo ready for a window to open.
    pub fn beside_demo() -> Self {
        let desk = Self::new();
        std::fs::create_dir_all(desk.path("home/backsight")).unwrap();
        desk.write("home/backsight/demo.backsight", demo());
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn store(&self) -> PathBuf {
        self.path("test.backsight")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    /// Arguments are split at spaces; `␣` stands for a space within one.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(binary("backsight"));
        command.current_dir(&self.0).env("BACKSIGHT_STORE", self.store()).env("BACKSIGHT_AUTHOR", "tester");
        command.env("XDG_DATA_HOME", self.path("data")).env("BACKSIGHT_CACHE", self.path("cache"));
        command.args(arguments.split_whitespace().map(|argument| argument.replace('␣', " ")));
        command
    }

    #[track_caller]
    pub fn exits(&self, status: i32, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        output
    }

    #[track_caller]
    pub fn text(&self, arguments: &str) -> String {
        String::from_utf8(self.exits(0, arguments).stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    /// The message of a command that must be refused.
    #[track_caller]
    pub fn refusal(&self, arguments: &str) -> String {
        let output = self.exits(2, arguments);
        assert!(output.stdout.is_empty());
        String::from_utf8(output.stderr).unwrap()
    }

    #[track_caller]
    pub fn import(&self, file: impl AsRef<[u8]>, flags: &str) -> Value {
        self.write("in.csv", file);
        self.json(&format!("import in.csv {flags}"))
    }

    #[track_caller]
    pub fn import_refusal(&self, file: impl AsRef<[u8]>, flags: &str) -> String {
        self.write("in.csv", file);
        self.refusal(&format!("import in.csv {flags}"))
    }

    #[track_caller]
    pub fn import_real(&self, path: &str, flags: &str) -> Value {
        self.json(&format!("import {} {flags}", path.replace(' ', "␣")))
    }

    pub fn retract(&self, import: &Value) {
        self.text(&format!("retract {} --reason mistaken", import["batch"].as_str().unwrap()));
    }

    #[track_caller]
    pub fn show(&self, arguments: &str) -> Figures {
        Figures::new(self.json(&format!("show {arguments}")))
    }

    /// A CSV file's rows, each as an object.
    pub fn read_csv(&self, name: &str) -> Vec<Value> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        let header = reader.headers().unwrap().clone();
        reader.records().map(|row| header.iter().zip(&row.unwrap()).collect()).collect()
    }
}
