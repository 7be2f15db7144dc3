use super::*;

#[test]
fn rows_far_apart_are_held_against_each_other() {
    let desk = Desk::new();
    let with = |last: String| table(HEADER, (0..3_000).map(line).chain([last]));
    let refusal = desk.import_refusal(with(line(0).replace("0.005", "0.5")), "");
    mentions(&refusal, &["same key disagree", "3002", "line 2 has"]);
    assert!(!desk.store().exists());
    let report = desk.import(with(line(0)), "");
    assert_eq!((&report["added"], &report["repeated"]), (&3_000.into(), &1.into()));
}

#[test]
fn bad_rows_are_all_counted_and_told_in_the_files_order() {
    // The last of them is read first, with its question's other row.
    let rows = (0..3_000).map(|row| if row % 40 == 39 { line(row).replace("replay", "maybe") } else { line(row) });
    let file = table(HEADER, rows.chain([line(0).replace("replay", "maybe")]));
    let report = Desk::new().import(file, "--skip-bad");
    assert_eq!((&report["skipped"], &report["added"]), (&76.into(), &2_925.into()));
    let lines: Vec<u64> = list(&report["problems"]["listed"]).iter().map(|one| one["line"].as_u64().unwrap()).collect();
    assert_eq!(lines, Vec::from_iter((0..50).map(|nth| nth * 40 + 41)));
}

#[test]
fn a_large_store_knows_its_rows_in_any_order() {
    let desk = large();
    let changed = |row: usize| if row == 20_001 { line(row).replace(regime(row), "odd") } else { line(row) };
    let file = table(HEADER, (0..ROWS + 10).rev().map(changed));
    mentions(&desk.import_refusal(&file, ""), &["1 conflict", "q20001"]);
    let report = desk.import(&file, "--correct relabelled");
    let counts = ["added", "already_there", "corrected"].map(|field| report[field].as_u64().unwrap());
    assert_eq!(counts, [10, ROWS as u64, 1]);

    let rehearsed = desk.import(table(HEADER, [line(ROWS + 10)]), "--dry-run");
    assert_eq!(rehearsed["figures"][0]["total"], ROWS + 11);
    assert_eq!(desk.show("direction").overall("accuracy")["total"], ROWS + 10);
}

#[test]
fn identical_rows_with_no_name_count_once_each() {
    let rows = |count: usize| (0..count).map(|row| format!("0.{},{}", row % 900 + 100, row / 900 % 2));
    let desk = Desk::with(&table("probability,outcome", rows(2_700)));
    let report = desk.import(table("probability,outcome", rows(3_000).rev()), "");
    assert_eq!((&report["added"], &report["already_there"]), (&300.into(), &2_700.into()));
}

#[test]
fn conflicts_are_told_in_the_files_order() {
    let desk = Desk::with(&table(HEADER, (0..3_000).map(line)));
    let changed = |row: usize| match row % 200 {
        0 => line(row).replace(regime(row), "odd"),
        100 => line(row).replace(",S0,", ",T0,"),
        _ => line(row),
    };
    let report = desk.import_refusal(table(HEADER, (0..3_000).map(changed)), "");
    let places = [2, 102, 202, 302, 402, 502].map(|line| report.find(&format!("line {line},")).unwrap());
    assert!(places.is_sorted(), "{report}");
}

/// Sends a signal to an import that is under way.
#[cfg(target_os = "linux")]
fn signalled(mut import: std::process::Command, signal: &str) -> std::process::Output {
    use std::io::Write;
    use std::process::{Command, Stdio};

    let mut import = import.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the import has begun by the time that this returns.
    import.stdin.as_mut().unwrap().write_all(table(HEADER, (0..ROWS).map(line)).as_bytes()).unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", import.id())]).status().unwrap().success());
    import.wait_with_output().unwrap()
}

/// A command, whatever signals the tests themselves were started ignoring.
#[cfg(target_os = "linux")]
fn with_signals(desk: &Desk, arguments: &str, signals: &[&str]) -> std::process::Command {
    let (plain, mut command) = (desk.command(arguments), std::process::Command::new("env"));
    command.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.arg("--default-signal").args(signals).arg(plain.get_program()).args(plain.get_args());
    command
}

#[cfg(target_os = "linux")]
#[test]
fn an_import_under_nohup_outlives_its_terminal() {
    let desk = Desk::new();
    assert!(signalled(with_signals(&desk, "import -", &["--ignore-signal=HUP"]), "HUP").status.success());
    assert_eq!(desk.show("direction").overall("accuracy")["total"], ROWS);
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_import_stores_nothing_and_says_so() {
    let desk = Desk::with("question,probability\na,0.5\n");
    let before = desk.text("checkpoint");
    let output = signalled(with_signals(&desk, "import -", &[]), "INT");
    assert_eq!(output.status.code(), Some(2));
    mentions(&String::from_utf8_lossy(&output.stderr), &["Cancelled. Nothing was stored."]);
    assert_eq!(desk.text("checkpoint"), before);
    assert!(!desk.path("test.backsight-wal").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupt_after_a_retraction_is_stored_leaves_no_settlement_stale() {
    let calls = (0..5_000).map(|n| format!("q{n},X,2020-01-02,up"));
    let desk = Desk::with(&table("question,subject,made_at,direction", calls));
    desk.import("subject,date,close\nX,2020-01-02,10\nX,2020-01-03,11\nX,2020-01-06,12\n", "");
    desk.text("settle");
    let misprint = desk.import("subject,date,close\nX,2020-01-03,9\n", "--correct misprint");
    desk.text("settle");
    assert_eq!(counts(desk.show("direction").overall("accuracy")), (0, 5_000));

    let mut retract = with_signals(&desk, &format!("retract {} --reason mistaken", text(&misprint["batch"])), &[]);
    let mut child = retract.stdout(std::process::Stdio::null()).spawn().unwrap();
    // SQLite's log is empty until the retraction is committed.
    let is_stored = || desk.path("test.backsight-wal").metadata().is_ok_and(|log| log.len() > 0);
    while !is_stored() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    if child.try_wait().unwrap().is_none() {
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    }
    child.wait().unwrap();
    assert_eq!(counts(desk.show("direction").overall("accuracy")), (5_000, 5_000));
}
