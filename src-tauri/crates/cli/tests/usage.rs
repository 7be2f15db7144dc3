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
