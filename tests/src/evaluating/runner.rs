//! `backsight run`: what an agent is given, and what is recorded when it misbehaves or is stopped.

use std::process::Stdio;

use super::*;

/// Each case and trial among these, in order.
fn trials(items: &[Value]) -> Vec<String> {
    let name = |one: &Value| format!("{}{}", text(&one["case"]), one["trial"].to_string().trim_matches('"'));
    let mut names: Vec<String> = items.iter().map(name).collect();
    names.sort();
    names
}

#[test]
fn each_case_is_run_three_times_by_default_and_never_again() {
    let desk = with_agent(&suite(&["a", "b"], BRIEF), "");
    assert_eq!(run(&desk, "")["ran"], 6);
    assert_eq!(passed(&desk), (6, 6, json!({})));
    assert_eq!(run(&desk, "")["already_there"], 6);
    assert_eq!(trials(&inputs(&desk)), ["a1", "a2", "a3", "b1", "b2", "b3"]);
}

#[test]
fn a_follow_up_carries_the_conversation_and_the_state_of_its_own_trial() {
    const BODY: &str = "reply.update(answer='Turn %d' % given['turn'], state={'from': given['trial']}, cost=0.25)";
    let desk = with_agent(&suite(&["a"], &format!("follow_ups = [\"And now?\"]\n{BRIEF}")), BODY);
    run(&desk, "--trials 2");
    let given = inputs(&desk);
    let states: Value = given.iter().map(|turn| turn["state"].clone()).collect();
    assert_eq!(states, json!([null, { "from": 1 }, null, { "from": 2 }]));
    let said: Vec<&str> = list(&given[1]["messages"]).iter().map(|message| text(&message["content"])).collect();
    assert_eq!(said, ["Quote a", "Turn 1", "And now?"]);
    assert_eq!(traces(&desk)[0]["transcript"]["answer"], "Turn 2");
    close(&desk.show("runs").overall("mean_cost")["value"], 0.5);
}

#[test]
fn a_case_can_replace_a_fixture_and_a_profile_withholds_one() {
    const FIXTURES: &str = "fixtures.price = 2\n[fixtures]\nprice = 1\nchain = [95]\n";
    const PROFILE: &str = "[profile]\nname = 'p'\nclient = 'Ash'\ncontract = 'desk'\nforbidden_tools = ['chain']\n";
    let desk = with_agent(&suite(&["a", "b"], FIXTURES), "reply['steps'] = [{'kind': 'tool', 'name': 'chain'}]");
    desk.write("profile.toml", PROFILE);
    run(&desk, "--trials 1");
    let withheld = run(&desk, "--trials 1 --profile profile.toml");
    let given = inputs(&desk);
    assert_eq!(given[0]["fixtures"], json!({ "price": 1, "chain": [95] }));
    assert_eq!(given[1]["fixtures"], json!({ "price": 2, "chain": [95] }));
    assert_eq!(given[1]["tools"], json!(["chain", "price"]));
    assert_eq!(given[3]["tools"], json!(["price"]));
    assert!(!given[3].to_string().contains("chain"));
    // It called the tool all the same.
    assert_eq!(withheld["verdicts"], json!({ "fail": 2 }));
}

#[test]
fn the_agent_is_told_nothing_of_what_is_expected() {
    const SECRETS: &str = r#"
expected = ["secret_tool"]
forbidden = ["secret_other"]
abstain = true
with.facts.facts = ["secret fact"]
[[checks]]
id = "facts"
type = "facts"
[[documents]]
id = "secret-note"
text = "secret words"
"#;
    let desk = with_agent(&suite(&["a"], SECRETS), "assert 'BACKSIGHT_STORE' not in os.environ");
    assert_eq!(run(&desk, "--trials 1")["errors"], 0);
    let given = inputs(&desk)[0].to_string();
    assert!(["secret", "abstain", "Quotes"].iter().all(|word| !given.contains(*word)), "{given}");
}

#[test]
fn shell_syntax_in_a_case_or_an_argument_is_only_text() {
    const WORDS: &str = "$(touch made); `touch made` | cat > made && \"$HOME\" \\ *";
    let terms = suite(&["a"], BRIEF).replace("\"Quote a\"", &format!("'{WORDS}'"));
    let desk = with_agent(&terms, "reply['answer'] = sys.argv[1]");
    assert!(
        desk.command("run suite.toml --trials 1 -- python3 agent.py").arg(WORDS).output().unwrap().status.success()
    );
    assert_eq!(inputs(&desk)[0]["request"], WORDS);
    assert_eq!(traces(&desk)[0]["transcript"]["answer"], WORDS);
    assert!(!desk.path("made").exists());
}

#[test]
fn a_crash_or_broken_output_stays_in_the_denominator() {
    const BODY: &str = "
if given['case'] == 'b': sys.exit('no feed')
if given['case'] == 'c': print('{\"answer\": '); sys.exit()";
    let desk = with_agent(&suite(&["a", "b", "c"], BRIEF), BODY);
    assert_eq!(run(&desk, "--trials 1")["errors"], 2);
    assert_eq!(passed(&desk), (1, 3, json!({ "error": 2 })));
    mentions(text(&item(&traces(&desk), "case", "b")["why"]), &["no feed"]);
    // Resuming is no second chance.
    assert_eq!(run(&desk, "--trials 1")["ran"], 0);
}

#[cfg(unix)]
#[test]
fn a_timeout_is_an_error_and_stops_what_the_agent_started() {
    // The lock is free only once both the agent and its child have ended.
    const BODY: &str = "
import fcntl
held = open('lock', 'w')
fcntl.flock(held, fcntl.LOCK_EX)
subprocess.Popen(['sleep', '120'], pass_fds=[held.fileno()])
open('started', 'w').close()
time.sleep(120)";
    const TAKE_LOCK: &str = "import fcntl; fcntl.flock(open('lock'), fcntl.LOCK_EX | fcntl.LOCK_NB)";
    // A busy machine may need longer to get as far as the child.
    let attempt = |seconds: u32| {
        let desk = with_agent(&suite(&["a"], BRIEF), BODY);
        run(&desk, &format!("--trials 1 --timeout {seconds}"));
        desk.path("started").exists().then_some(desk)
    };
    let desk = [1, 5, 30].into_iter().find_map(attempt).unwrap();
    assert_eq!(passed(&desk), (0, 1, json!({ "error": 1 })));
    mentions(text(&traces(&desk)[0]["why"]), &["timed out"]);
    wait_until("the agent's child has ended", || {
        std::process::Command::new("python3")
            .args(["-c", TAKE_LOCK])
            .current_dir(desk.0.path())
            .output()
            .unwrap()
            .status
            .success()
    });
}

#[test]
fn the_cost_cap_leaves_runs_missing_and_counts_what_was_spent_before() {
    let desk = with_agent(&suite(&["a", "b"], BRIEF), "reply['cost'] = 0.5");
    assert_eq!(run(&desk, "--cost-cap 1")["missing"], 4);
    assert_eq!(passed(&desk), (2, 6, json!({ "missing": 4 })));
    assert_eq!(trials(&inputs(&desk)), ["a1", "b1"]);
    assert_eq!(run(&desk, "--cost-cap 1")["ran"], 0);
    assert_eq!(run(&desk, "--cost-cap 3")["ran"], 4);
    assert_eq!(passed(&desk), (6, 6, json!({})));
}

#[test]
fn a_cost_cap_stops_an_agent_that_reports_no_cost() {
    let desk = with_agent(&suite(&["a"], BRIEF), "");
    assert_eq!(run(&desk, "--cost-cap 1")["missing"], 2);
}

#[test]
fn what_was_spent_before_a_crash_counts_toward_the_cost_cap() {
    const BODY: &str = "reply['cost'] = 5\nif given['turn'] == 2: sys.exit(1)";
    let desk = with_agent(&suite(&["a"], &format!("follow_ups = [\"And now?\"]\n{BRIEF}")), BODY);
    assert_eq!(run(&desk, "--cost-cap 1")["ran"], 1);
}

#[test]
fn jobs_run_at_once() {
    // None can end until all three have begun.
    const BODY: &str = "
open('began%d' % given['trial'], 'w').close()
while not all(os.path.exists('began%d' % trial) for trial in (1, 2, 3)): time.sleep(0.01)";
    let desk = with_agent(&suite(&["a"], BRIEF), BODY);
    run(&desk, "--jobs 3 --timeout 60");
    assert_eq!(passed(&desk), (3, 3, json!({})));
}

#[test]
fn a_run_killed_halfway_resumes_with_nothing_lost_or_doubled() {
    const BODY: &str = "
if (given['case'], given['trial']) == ('b', 2):
    open('reached', 'w').close()
    while os.path.exists('hold'): time.sleep(0.01)";
    let desk = with_agent(&suite(&["a", "b"], BRIEF), BODY);
    desk.write("hold", "");
    let mut command = desk.command("run suite.toml -- python3 agent.py");
    let mut runner = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the fourth run has begun", || desk.path("reached").exists());
    runner.kill().unwrap();
    runner.wait().unwrap();
    std::fs::remove_file(desk.path("hold")).unwrap();
    assert_eq!(passed(&desk), (3, 6, json!({ "missing": 3 })));

    let resumed = run(&desk, "");
    assert_eq!(resumed["already_there"], 3);
    assert_eq!(resumed["ran"], 3);
    assert_eq!(passed(&desk), (6, 6, json!({})));
    assert_eq!(trials(list(&traces(&desk))), ["a1", "a2", "a3", "b1", "b2", "b3"]);
    // Only the run that was in flight was started twice.
    assert_eq!(trials(&inputs(&desk)), ["a1", "a2", "a3", "b1", "b2", "b2", "b3"]);
    assert_eq!(desk.json("check")["added"], 0);
    desk.text("verify");
}
