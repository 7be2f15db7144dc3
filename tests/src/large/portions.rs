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

#[cfg(unix)]
#[test]
fn an_interrupted_import_stores_nothing_and_says_so() {
    use std::io::Write;
    use std::process::{Command, Stdio};

    let desk = Desk::with("question,probability\na,0.5\n");
    let before = desk.text("checkpoint");
    let mut import = desk.command("import -").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the import has begun by the time that this returns.
    import.stdin.as_mut().unwrap().write_all(table(HEADER, (0..ROWS).map(line)).as_bytes()).unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", import.id())]).status().unwrap().success());
    let output = import.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    mentions(&String::from_utf8_lossy(&output.stderr), &["Cancelled. Nothing was stored."]);
    assert_eq!(desk.text("checkpoint"), before);
    assert!(!desk.path("test.backsight-wal").exists());
}
