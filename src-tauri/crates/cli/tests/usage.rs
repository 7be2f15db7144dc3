//! Having a test here also makes `cargo test` build the binary that the `tests` package drives.

use std::process::Command;

#[test]
fn bad_usage_exits_with_two_and_prints_nothing() {
    let misuses: [&[&str]; 4] =
        [&[], &["show", "nothing"], &["import", "a.csv", "--map", "probability"], &["retract", "abcdef"]];
    for arguments in misuses {
        let output = Command::new(env!("CARGO_BIN_EXE_backsight")).args(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments:?}");
        assert!(output.stdout.is_empty() && !output.stderr.is_empty(), "{arguments:?}");
    }
}

/// The store is one that every other command refuses.
#[cfg(test)]
fn printed(arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_backsight"));
    let output = command.args(["--store", "no://such/store"]).args(arguments).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn completions_are_printed_intact() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = printed(&["completions", shell]);
        let json: serde_json::Value = serde_json::from_str(&printed(&["completions", shell, "--json"])).unwrap();
        assert!(script.lines().eq(json["script"].as_str().unwrap().lines().map(str::trim_end)), "{shell}");
        assert!(script.contains("skip-bad") && !script.contains(":FILE|postgres:"), "{shell}");
    }
}

#[test]
fn the_manual_has_every_command_and_gives_shared_options_once() {
    let page = printed(&["manual"]).replace("\\-", "-");
    for part in [".TH BACKSIGHT 1", ".SS \"backsight import\"", "--skip-bad", ".SS \"backsight team grant\""] {
        assert!(page.contains(part), "{part}");
    }
    assert_eq!(page.matches("Print one JSON object").count(), 1);
    assert_eq!(page.matches(".SH OPTIONS").count(), 1);
}
