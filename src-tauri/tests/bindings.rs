use std::process::Command;

#[test]
fn the_typescript_bindings_are_up_to_date() {
    let fresh = format!("{}/bindings.ts", env!("CARGO_TARGET_TMPDIR"));
    let status = Command::new(env!("CARGO_BIN_EXE_backsight-desktop")).args(["--bindings", &fresh]).status().unwrap();
    assert!(status.success());
    let committed = include_str!("../../ui/src/bindings.ts");
    assert!(std::fs::read_to_string(fresh).unwrap() == committed, "ui/src/bindings.ts is stale: run `make bindings`");
}
