//! Slow fixtures, made once in a run of the tests.

use std::fs::File;
use std::path::Path;

/// What `make` gives. cargo-nextest starts a process for each test, so under it the first leaves a file for the rest.
pub fn once_in_a_run(name: &str, make: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    let Ok(run) = std::env::var("NEXTEST_RUN_ID") else { return make() };
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let lock = File::create(file.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    if let Some(made) = std::fs::read(&file).unwrap_or_default().strip_prefix(run.as_bytes()) {
        return made.to_vec();
    }
    let made = make();
    std::fs::write(file, [run.as_bytes(), &made].concat()).unwrap();
    made
}
