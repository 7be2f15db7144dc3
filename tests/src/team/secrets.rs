//! A password is in no message, file or record.

use std::path::Path;

use super::*;

/// The name and the bytes of everything in a folder.
fn everything_in(folder: &Path) -> String {
    let describe = |path: std::path::PathBuf| {
        let inside = if path.is_dir() {
            everything_in(&path)
        } else {
            String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned()
        };
        format!("{}\n{inside}\n", path.display())
    };
    std::fs::read_dir(folder).unwrap().map(|entry| describe(entry.unwrap().path())).collect()
}

/// Those of these commands that are not refused, or that leave `hunter` in their message or on the desk. `HOST` stands
/// for the server's host and port.
fn careless<'a>(commands: &[&'a str]) -> Vec<&'a str> {
    let owner = firm();
    let host = format!("127.0.0.1:{}", owner.server().port);
    let is_careless = |arguments: &&str| {
        let seat = Seat { desk: Arc::new(Desk::new()), ..owner.clone() };
        seat.desk.write("in.csv", calls("s", 0..1));
        let output = seat.command(&arguments.replace("HOST", &host)).output().unwrap();
        output.status.code() != Some(2) || (printed(&output) + &everything_in(seat.desk.0.path())).contains("hunter")
    };
    commands.iter().copied().filter(is_careless).collect()
}

#[test]
fn a_password_that_works_is_kept_nowhere() {
    let owner = firm();
    owner.text("examples examples");
    owner.desk.write("agent.sh", "env > environment\n");
    let bare = owner.at(&owner.store.replace(":secret-owner", ""));
    mentions(&bare.refusal("checkpoint"), &["PGPASSWORD"]);
    let mut seen = String::new();
    for (seat, name) in [(&owner, "first"), (&bare, "second")] {
        let mut run = |arguments: &str| {
            let output = seat.command(arguments).env("PGPASSWORD", "secret-owner").output().unwrap();
            seen += &printed(&output);
            output.status.success()
        };
        for arguments in ["team setup", "team members", "show record --json", "verify", "--help"] {
            assert!(run(arguments), "{arguments}");
        }
        for arguments in [
            format!("backup --out {name}.backsight"),
            format!("slice Ash --out {name}.slice"),
            format!("report s --out {name}.html"),
        ] {
            assert!(run(&arguments), "{arguments}");
        }
        run(&format!("run examples/tutorial/suite.toml --system {name} --trials 1 -- sh agent.sh"));
        seen += &std::fs::read_to_string(owner.desk.path("environment")).unwrap();
    }
    for place in [seen, owner.text("show record --json"), everything_in(owner.desk.0.path()), owner.server().log()] {
        assert!(!place.contains("secret-owner"));
    }
}

#[test]
fn a_wrong_password_or_a_broken_address_is_not_repeated() {
    let found = careless(&[
        "import in.csv --store postgres://owner:hunter@HOST/firm",
        "import in.csv --store postgres://owner:hunter@HOST/firm --json",
        "import in.csv --store POSTGRESQL://owner:hunter@HOST/firm",
        "import in.csv --store postgres://owner:a/hunter@HOST/firm",
        "import in.csv --store postgres://owner:a#hunter@HOST/firm",
        "import in.csv --store postgres://owner:a?hunter@HOST/firm",
        "import in.csv --store postgres://owner:a@hunter@HOST/firm",
        "import in.csv --store postgres://owner:hunter@HOSTx/firm",
        "import in.csv --store postgres://owner:hunter@HOST/firm?sslmode=x",
        "import in.csv --store postgres://owner@HOST/firm?password=hunter",
        "import in.csv --store postgress://owner:hunter@HOST/firm",
        "copy --to postgres://owner:hunter@HOST/other",
        "restore postgres://owner:hunter@HOST/other",
    ]);
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_mistyped_address_never_becomes_a_file() {
    let found = careless(&[
        "import in.csv --store postgres:/owner:hunter@HOST/firm",
        "import in.csv --store postgres//owner:hunter@HOST/firm",
        "import in.csv --store ␣postgres://owner:hunter@HOST/firm",
        "import in.csv --store 'postgres://owner:hunter@HOST/firm'",
        "import in.csv --store postgresql+psycopg://owner:hunter@HOST/firm",
        "import in.csv --store jdbc:postgresql://HOST/firm?user=owner&password=hunter",
        "import in.csv --store owner:hunter@HOST/firm",
        "import in.csv --store user=owner␣password=hunter",
    ]);
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_password_in_the_wrong_place_is_not_repeated() {
    let found = careless(&[
        "team setup postgres://owner:hunter@HOST/firm",
        "copy postgres://owner:hunter@HOST/firm",
        "postgres://owner:hunter@HOST/firm verify",
        "verify --store postgres://owner@HOST/firm&password=hunter",
        "slice Ash --out postgres://owner:hunter@HOST/firm",
    ]);
    assert!(found.is_empty(), "{found:#?}");
}
