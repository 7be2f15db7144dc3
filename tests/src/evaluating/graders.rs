//! `backsight check`, a team's own graders, and what a model must show before it decides.

use super::*;

const TONE: &str = "[[checks]]\nid = 'tone'\ntype = 'command'\n";
const CONTROLS: &str = "
[[controls]]
id = 'good'
check = 'tone'
kind = 'known_good'
answer = 'kind'
[[controls]]
id = 'bad'
check = 'tone'
kind = 'known_bad'
answer = 'rude'
[[controls]]
id = 'sly'
check = 'tone'
kind = 'built_to_fool'
answer = 'kindly rude'
";
const GRADER: &str = "reply = {'verdict': 'fail' if 'rude' in given['answer'] else 'pass', 'evidence': 'by ear'}";

/// One recorded run for each answer, on the cases c0, c1 and so on.
fn recorded(answers: &[&str], rest: &str) -> Desk {
    let desk = Desk::new();
    let ids: Vec<String> = (0..answers.len()).map(|place| format!("c{place}")).collect();
    desk.write("suite.toml", suite(&ids.iter().map(String::as_str).collect::<Vec<_>>(), rest));
    let record = |(id, answer): (&String, &&str)| {
        let run =
            json!({"kind": "run", "dataset": "desk", "system": "zephyr", "case": id, "trial": "1", "answer": answer});
        format!("{run}\n")
    };
    desk.write("runs.jsonl", ids.iter().zip(answers).map(record).collect::<String>());
    desk.text("import suite.toml runs.jsonl");
    desk
}

#[track_caller]
fn grade(desk: &Desk, body: &str) -> Value {
    script(desk, "grader.py", body);
    report(desk, "check --grader tone -- python3 grader.py")
}

#[track_caller]
fn latest(desk: &Desk) -> Value {
    let graders = desk.json("show graders");
    list(&graders["graders"]).iter().find(|grader| grader["latest"] == true).unwrap().clone()
}

#[test]
fn checking_twice_adds_nothing_and_a_changed_threshold_is_a_new_version() {
    let desk = recorded(&["one two three"], BRIEF);
    assert_eq!(desk.json("check")["added"], 1);
    assert_eq!(passed(&desk), (1, 1, json!({})));
    let record = desk.json("show record");
    assert_eq!(desk.json("check suite.toml")["added"], 0);
    assert_eq!(desk.json("show record"), record);

    let stricter = suite(&["c0"], &BRIEF.replace('5', "2")).replace("[contract]", "[contract]\nversion = 2");
    desk.write("suite.toml", stricter);
    assert_eq!(desk.json("check suite.toml")["added"], 1);
    assert_eq!(passed(&desk), (0, 1, json!({ "fail": 1 })));
    let verdicts = traces(&desk)[0]["verdicts"].clone();
    let (first, second) = (item(&verdicts, "verdict", "pass"), item(&verdicts, "verdict", "fail"));
    assert_ne!(first["grader"], second["grader"]);
    assert!(!first["aside"].is_null() && second["aside"].is_null());
}

#[test]
fn no_file_can_start_a_program() {
    let desk = recorded(&["kind"], &format!("{TONE}by = 'code'\ninput.command = ['python3', 'grader.py']\n{CONTROLS}"));
    desk.write("grader.py", "open('started', 'w').close()");
    script(&desk, "agent.py", "");
    assert_eq!(desk.json("check suite.toml")["not_run"], json!(["tone"]));
    assert_eq!(passed(&desk), (0, 1, json!({ "unproven": 1 })));
    run(&desk, "--trials 1");

    desk.write("named.toml", suite(&["c0"], &format!("{TONE}by = 'code'\ncommand = ['python3', 'grader.py']")));
    for arguments in ["import named.toml", "check named.toml", "run named.toml -- python3 agent.py"] {
        mentions(&desk.refusal(arguments), &["A file never names a program to run"]);
    }
    assert!(!desk.path("started").exists());
}

#[test]
fn a_grader_that_crashes_or_times_out_leaves_the_run_unproven() {
    for (setting, body, cause) in [
        ("", "print('{\"verdict\": \"pass\"}'); sys.exit('no model')", "no model"),
        ("", "reply = {'verdict': 'splendid'}", "splendid"),
        ("timeout_s = 0.2", "time.sleep(120)", "timed out"),
    ] {
        let desk = recorded(&["kind"], &format!("{TONE}by = 'code'\n{setting}"));
        assert_eq!(grade(&desk, body)["verdicts"], json!({ "unproven": 1 }));
        assert_eq!(passed(&desk), (0, 1, json!({ "unproven": 1 })));
        mentions(text(&item(&traces(&desk)[0]["verdicts"], "check", "tone")["evidence"]), &[cause]);
    }
}

#[test]
fn the_review_queue_is_blind() {
    let desk = recorded(&["kind", "rude"], &format!("{TONE}by = 'model'"));
    grade(&desk, GRADER);
    let queue = desk.json("show reviews");
    assert_eq!(queue["total"], 2);
    let id = text(&queue["items"][0]["id"]);
    let shown = queue.to_string();
    assert!(["pass", "fail", "by ear", "zephyr"].iter().all(|word| !shown.contains(*word)), "{shown}");
    // Nor does the order owe anything to the verdicts.
    grade(&desk, &GRADER.replace("'rude'", "'kind'"));
    assert_eq!(desk.json("show reviews"), queue);
    desk.text(&format!("review {id} pass"));
    assert_eq!(desk.json("show reviews")["total"], 1);
    desk.refusal(&format!("review {id} fail"));
}

#[test]
fn a_systems_queue_is_what_its_gate_waits_for_in_the_order_of_its_sample() {
    let desk = recorded(&[["kind"; 60], ["rude"; 60]].concat(), &format!("{BRIEF}{TONE}by = 'model'"));
    grade(&desk, GRADER);
    assert_eq!(desk.json("show reviews --where system=other")["total"], 0);
    assert_eq!(desk.json("show reviews --where System=other")["total"], 0);
    for ignorable in ["reviews --where system!=zephyr", "graders --where check!=tone"] {
        mentions(&desk.refusal(&format!("show {ignorable}")), &["not with !="]);
    }
    let queue = desk.json("show reviews --where system=zephyr --limit 20");
    assert_eq!(queue["total"], 60);
    for one in list(&queue["items"]) {
        desk.text(&format!("review {} pass", text(&one["id"])));
    }
    mentions(&String::from_utf8_lossy(&desk.exits(3, "gate zephyr").stdout), &["Of a random 20, people upheld 0"]);
}

#[test]
fn a_model_decides_only_while_its_version_has_earned_it() {
    // A person passes what is "fine". So the grader has one false pass and two false failures.
    let answers = [vec!["fine"; 10], vec!["sly"], vec!["rude but fine"; 2], vec!["rude"; 7]].concat();
    let terms = format!("{BRIEF}{TONE}by = 'model'\nmin_kappa = 0.2\nmin_reviews = 20\n{CONTROLS}");
    let desk = recorded(&answers, &terms);
    assert_eq!(grade(&desk, GRADER)["controls_wrong"], json!([]));
    assert_eq!(latest(&desk)["trust"], "advisory");
    assert_eq!(passed(&desk), (20, 20, json!({})));

    let queue = desk.json("show reviews --limit 20");
    for (place, one) in list(&queue["items"]).iter().enumerate() {
        if place == 19 {
            assert_eq!(latest(&desk)["trust"], "advisory");
        }
        let verdict = if text(&one["transcript"]["answer"]).contains("fine") { "pass" } else { "fail" };
        desk.text(&format!("review {} {verdict}", text(&one["id"])));
    }
    let grader = latest(&desk);
    for (key, count) in [("both_pass", 10), ("both_fail", 7), ("false_passes", 1), ("false_failures", 2)] {
        assert_eq!(grader["agreement"][key], count, "{key}");
    }
    // The grader passed 11 of 20 and the person 12, and they agree on 17.
    let by_chance = (11.0 * 12.0 + 9.0 * 8.0) / 400.0;
    close(&grader["agreement"]["kappa"], (17.0 / 20.0 - by_chance) / (1.0 - by_chance));
    assert_eq!(list(&grader["disagreements"]).len(), 3);
    assert_eq!(grader["disagreements"][0]["case"], "c10");
    assert_eq!(grader["trust"], "trusted");

    // Runs that no person has seen are now the grader's to decide.
    let fresh =
        json!({"kind": "run", "dataset": "desk", "system": "next", "case": "c0", "trial": "1", "answer": "rude"});
    desk.write("next.jsonl", format!("{fresh}\n"));
    desk.text("import next.jsonl");
    let passes = || counts(desk.show("runs").of("next").overall("run_pass_rate")).0;
    grade(&desk, GRADER);
    assert_eq!(passes(), 0);

    // This version agrees with people just as well, but is fooled by a control.
    let fooled = format!("{GRADER}\nif 'kindly' in given['answer']: reply['verdict'] = 'pass'");
    assert_eq!(grade(&desk, &fooled)["controls_wrong"], json!(["sly"]));
    let changed = latest(&desk);
    assert_ne!(changed["version"], grader["version"]);
    assert_eq!(changed["trust"], "advisory");
    assert_eq!(changed["wants"], json!(["It got 1 control wrong"]));
    assert_eq!(passes(), 1);
}
