//! The tutorial, followed from its own page.

use super::*;

/// Does what a line of the page says, and gives what it printed.
fn follow(desk: &Desk, folder: &mut std::path::PathBuf, line: &str) -> String {
    match line.split_once(' ').unwrap() {
        ("cd", path) => folder.push(path),
        // The desk has a store of its own.
        ("export", setting) => assert!(setting.starts_with("BACKSIGHT_STORE="), "{line}"),
        (program, arguments) => {
            assert_eq!(program, "backsight");
            let output = desk.command(arguments).current_dir(folder.as_path()).output().unwrap();
            assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
            return String::from_utf8(output.stdout).unwrap();
        }
    }
    String::new()
}

#[test]
fn the_tutorial_finds_the_flaw_and_shows_the_fix() {
    let page = std::fs::read_to_string(repository().join("docs").join("tutorial.md")).unwrap();
    let desk = Desk::new();
    let (mut folder, mut printed) = (desk.0.path().to_path_buf(), String::new());
    for block in page.split("```").skip(1).step_by(2) {
        let lines: Vec<&str> = block.lines().skip(1).collect();
        match block.lines().next().unwrap() {
            "sh" => printed = lines.iter().map(|line| follow(&desk, &mut folder, line)).collect(),
            "text" => mentions(&printed, &lines),
            kind => {
                assert_eq!((kind, lines.len()), ("diff", 2));
                let (old, new) = (lines[0].strip_prefix('-').unwrap(), lines[1].strip_prefix('+').unwrap());
                let source = std::fs::read_to_string(folder.join("agent.py")).unwrap();
                assert_eq!(source.matches(old).count(), 1);
                std::fs::write(folder.join("agent.py"), source.replace(old, new)).unwrap();
            }
        }
    }
    let runs = desk.show("runs");
    assert_eq!(counts(runs.of("v1").overall("run_pass_rate")), (12, 36));
    assert_eq!(counts(runs.of("v2").overall("run_pass_rate")), (36, 36));
    desk.text("verify");
}

#[test]
fn writing_the_examples_again_keeps_what_was_changed() {
    let desk = Desk::new();
    desk.text("examples here");
    desk.write("here/tutorial/agent.py", "mine");
    desk.text("examples here");
    assert_eq!(std::fs::read_to_string(desk.path("here/tutorial/agent.py")).unwrap(), "mine");
}
