//! Two copies of one `run`.

use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use super::*;

on_both!(a_second_copy_of_a_run_spends_nothing, a_killed_run_does_not_block_the_next);

const SUITE: &str = "[contract]\nname = 'desk'\n[[behaviours]]\nid = 1\npromise = 'Quotes'\n\
                     [[cases]]\nid = 'a'\nbehaviour = 1\nrequest = 'Quote'\n";
/// The first of its calls waits for as long as there is a file `hold`.
const AGENT: &str = "import json, os, time
first = not os.path.exists('calls')
with open('calls', 'a') as calls: calls.write('x')
while first and os.path.exists('hold'): time.sleep(0.01)
print(json.dumps({'answer': 'Fine.', 'cost': 1}))
";
const RUN: &str = "run suite.toml --system v1 --cost-cap 2 -- python3 agent.py";

fn agent_calls(seat: &Seat) -> usize {
    std::fs::read(seat.desk.path("calls")).unwrap_or_default().len()
}

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(90), "still waiting");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A run that is in its first trial.
fn held_run(seat: &Seat) -> Child {
    for (name, content) in [("suite.toml", SUITE), ("agent.py", AGENT), ("hold", "")] {
        seat.desk.write(name, content);
    }
    let run = seat.command(RUN).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| agent_calls(seat) == 1);
    run
}

fn a_second_copy_of_a_run_spends_nothing(seat: &Seat) {
    let mut first = held_run(seat);
    mentions(&seat.refusal(RUN), &["v1 is already being run"]);
    assert_eq!(agent_calls(seat), 1);
    seat.text("run suite.toml --system v2 --trials 1 -- python3 agent.py");

    std::fs::remove_file(seat.desk.path("hold")).unwrap();
    assert!(first.wait().unwrap().success());
    mentions(&seat.text(RUN), &["Already there: 2 runs", "cost cap"]);
    assert_eq!(agent_calls(seat), 3, "two of v1, and one of v2");
    let mut files = std::fs::read_dir(seat.desk.0.path()).unwrap().map(|file| file.unwrap().path());
    assert!(!files.any(|file| file.extension().is_some_and(|extension| extension == "lock")));
}

fn a_killed_run_does_not_block_the_next(seat: &Seat) {
    let mut killed = held_run(seat);
    killed.kill().unwrap();
    killed.wait().unwrap();
    std::fs::remove_file(seat.desk.path("hold")).unwrap();
    mentions(&seat.text(RUN), &["Ran 2 of 3"]);
}

#[test]
fn a_run_that_loses_its_lock_starts_no_more() {
    let owner = Seat::team();
    let mut run = held_run(&owner);
    let cut = "SELECT pg_terminate_backend(pid, 60000) FROM pg_locks WHERE locktype = 'advisory'";
    assert_eq!(owner.server().sql("admin", cut).unwrap(), "t");
    std::fs::remove_file(owner.desk.path("hold")).unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(2));
    assert_eq!(agent_calls(&owner), 1);
    mentions(&owner.text(RUN), &["Already there: 1 run"]);
}
