//! The house's text reaches a client only where its writer chose to send it. SECRET is planted in each such text.

use backsight_record::NOT_SHARED;

use super::fields::HOUSE_ONLY;
use super::*;

const RUN: &str = "run every-text.toml --profile own-case.toml --system v1 -- python3 echo.py";
const GRADE: &str = "check --grader tone -- python3 echo.py";

/// What each figure of a view comes to.
#[track_caller]
fn values(desk: &Desk, arguments: &str) -> Vec<Value> {
    let value = |figure: &Value| {
        let parts = ["metric", "group", "k", "n", "total", "value", "excluded", "non_passes"];
        parts.iter().map(|part| figure[*part].clone()).collect::<Value>()
    };
    desk.show(arguments).all().iter().map(value).collect()
}

/// The house, reading with all of its own text, gets the figures that Acme gets from its slice.
#[track_caller]
fn assert_same_figures(desk: &Desk, view: &str) {
    let of_house = values(desk, &format!("{view} --where audience=client:Acme"));
    assert!(!of_house.is_empty());
    assert_eq!(values(desk, &format!("{view} {IN_SLICE}")), of_house);
}

/// Writes each kind of note and reason, on Acme's rows and on shared ones. Returns the texts.
fn write_notes(desk: &Desk, flags: &str) -> [&'static str; 7] {
    let both = batch_of(desk, "import two-clients.csv");
    desk.text(&format!("annotate {both} --reason SECRET-note {flags}"));
    add(
        desk,
        "fix.csv",
        "question,client,probability\na1,Acme,0.65\n",
        &format!("--correct SECRET-correction {flags}"),
    );
    let slip = forecast(desk, "Acme", &["slip"]);
    desk.text(&format!("retract {slip} --reason SECRET-retraction {flags}"));
    let void = add(desk, "void.csv", "question,client,probability\nvoid,Acme,0.6\n", "");
    desk.text(&format!("invalidate {void} --reason SECRET-invalidation {flags}"));

    let shared = add(desk, "shared.csv", "question,probability,outcome\nall,0.7,1\n", "--set audience=shared");
    desk.text(&format!("annotate {shared} --reason SECRET-shared {flags}"));
    let gone = add(desk, "gone.csv", "question,probability\ngone,0.7\n", "--set audience=shared");
    desk.text(&format!("retract {gone} --reason SECRET-withdrawal {flags}"));
    desk.text("levels high=0.8");
    desk.text(&format!("levels high=0.9 --correct SECRET-level {flags}"));
    [
        "SECRET-note",
        "SECRET-correction",
        "SECRET-retraction",
        "SECRET-invalidation",
        "SECRET-shared",
        "SECRET-withdrawal",
        "SECRET-level",
    ]
}

#[test]
fn notes_and_reasons_stay_in_the_house_and_the_client_sees_that_there_was_one() {
    let desk = with_client_files();
    let texts = write_notes(&desk, "");
    assert_not_sent(&desk, &["SECRET", "Bravo"]);
    assert_eq!(desk.json("slice Acme --dry-run")["notes"], json!([]));
    mentions(&desk.text(&format!("{IN_SLICE} show history")), &["Forecast corrected", "retracted", NOT_SHARED]);
    mentions(&limits(desk.show(&format!("direction {IN_SLICE}")).overall("accuracy")), &["has not shared"]);

    mentions(&desk.json("show record").to_string(), &texts);
    mentions(&desk.text("show history"), &["SECRET-correction", "SECRET-retraction", "SECRET-invalidation"]);
    let of_house = limits(desk.show("direction").overall("accuracy"));
    mentions(&of_house, &["SECRET-note", "SECRET-shared"]);
    assert!(!of_house.contains("has not shared"), "{of_house}");
}

#[test]
fn notes_and_reasons_go_to_the_clients_that_are_told() {
    let desk = with_client_files();
    let texts = write_notes(&desk, "--tell-clients");
    mentions(&sent_to_acme(&desk), &texts);
}

#[test]
fn a_note_that_was_kept_can_be_sent_later_and_once() {
    let desk = with_client_files();
    let batch = batch_of(&desk, "import two-clients.csv");
    let annotate = format!("annotate {batch} --reason Delayed");
    mentions(&desk.text(&annotate), &["stays in the house", "Acme and Bravo"]);
    for _ in 0..2 {
        desk.text(&format!("{annotate} --tell-clients"));
    }
    assert_eq!(sent_to_acme(&desk).matches("Delayed").count(), 1);
}

#[test]
fn an_outcome_for_everyone_settles_each_client_and_keeps_its_text() {
    let desk = with_client_files();
    desk.text("import same-question.csv");
    let report = desk.json("import same-question-outcome.csv");
    assert_eq!((&report["settled"], &report["text_for"]), (&json!(2), &json!(["client:Acme", "client:Bravo"])));
    assert_not_sent(&desk, &["Bravo", "pnl_note"]);
    assert_same_figures(&desk, "direction");
    assert_eq!(counts(desk.show("direction --by pnl_note").slice("accuracy", "pnl_note", "BRAVO made 2m")), (2, 2));
    assert_eq!(desk.json("import same-question-outcome.csv")["batch"], json!(null));

    // A new system's rows restate the outcome, here with the source that an export gave them.
    desk.text("export forecasts --out all.csv --columns question,client,probability,outcome,source");
    desk.text("import all.csv --set system=again");
    assert_not_sent(&desk, &["Bravo"]);

    desk.text("import same-question-outcome.csv --tell-clients");
    mentions(&sent_to_acme(&desk), &["Bravo fill report", "BRAVO made 2m"]);
    assert_eq!(desk.json("import same-question-outcome.csv --tell-clients")["batch"], json!(null));
}

#[test]
fn retracting_an_outcome_takes_its_kept_text_too() {
    let desk = with_client_files();
    desk.text("import same-question.csv");
    desk.retract(&desk.json("import same-question-outcome.csv"));
    desk.text("export forecasts --status all --out all.csv");
    assert!(!String::from_utf8(bytes(&desk, "all.csv")).unwrap().contains("fill report"));
}

#[test]
fn a_clients_own_rows_keep_their_text() {
    let desk = Desk::new();
    add(&desk, "calls.csv", "client,question,probability,desk\nAcme,a,0.9,own-desk\n", "");
    add(&desk, "outcomes.csv", "client,question,outcome,source,remark\nAcme,a,1,own-source,own-remark\n", "");
    add(&desk, "runs.jsonl", &run_of("Acme", "desk", "v1", "own-answer"), "");
    mentions(&sent_to_acme(&desk), &["own-desk", "own-source", "own-remark", "own-answer"]);
}

#[test]
fn one_outcome_never_settles_two_claims() {
    let desk = with_client_files();
    desk.text("import two-claims.csv --map claim=claim");
    let resolve = "resolve q1 yes --source SECRET-source --explanation SECRET-explanation";
    for command in [resolve, "import same-question-outcome.csv"] {
        mentions(&desk.refusal(command), &["different claims", "client:Acme", "client:Bravo"]);
    }
    desk.text(&format!("{resolve} --audience client:Bravo"));
    assert_eq!(desk.json("show queue")["open"][0]["audience"], "client:Acme");

    desk.text(&format!("{resolve} --audience client:Acme"));
    desk.text("resolve q1 no --source SECRET-later --correct SECRET-reason --audience client:Acme");
    assert_not_sent(&desk, &["SECRET", "Bravo"]);
    assert_same_figures(&desk, "direction");
    let queue = desk.json("show queue");
    let settled = item(&queue["settled"], "audience", "client:Acme");
    assert_eq!((text(&settled["source"]), text(&settled["explanation"])), ("SECRET-later", "SECRET-explanation"));

    desk.text("resolve q1 no --source SECRET-later --audience client:Acme --tell-clients");
    mentions(&sent_to_acme(&desk), &["SECRET-later"]);
}

#[test]
fn an_outcome_for_everyone_gives_no_client_a_claim() {
    let desk = with_client_files();
    desk.text("import same-question.csv");
    let refusal = desk.import_refusal("question,outcome,claim\nq1,1,Bravo merges\n", "--as outcomes --map claim=claim");
    mentions(&refusal, &["a claim that it does not have"]);
}

#[test]
fn an_outcome_for_everyone_tells_no_client_of_a_subject_unless_asked_to() {
    let desk = with_client_files();
    desk.text("import same-question.csv");
    for role in ["subject", "benchmark"] {
        let file = format!("question,outcome,{role}\nq1,1,SECRET\n");
        mentions(&desk.import_refusal(&file, "--as outcomes"), &[role, "was not told of"]);
        desk.import(&file, &format!("--as outcomes --map {role}="));
    }
    assert_not_sent(&desk, &["SECRET"]);
    desk.import("question,outcome,subject\nq1,1,Oil\n", "--as outcomes --tell-clients");
    desk.import("question,outcome,subject\nq1,1,Oil\n", "--as outcomes");
}

#[test]
fn the_houses_regimes_stay_in_the_house() {
    let desk = Desk::with("subject,date,close\nHOUSEINDEX,2025-03-03,4100\nHOUSEINDEX,2025-03-04,4400\n");
    let calls = "audience,question,made_at,direction,outcome\nclient:Acme,a,2025-03-04,up,1\nshared,b,2025-03-04,up,\n";
    desk.import(calls, "");
    desk.import("regime,from,to\nSECRET,2025-01-01,2025-12-31\n", "");
    let rule = "regime threshold --series HOUSEINDEX --at 4000,4300";
    mentions(&desk.text(rule), &["stays in the house"]);
    assert_not_sent(&desk, &["HOUSEINDEX", "cut at", "and above", "SECRET"]);
    assert_eq!(
        counts(desk.show("direction --by houseindex").slice("accuracy", "houseindex", "4300 and above")),
        (1, 1)
    );
    assert_eq!(counts(desk.show("direction --by regime").slice("accuracy", "regime", "SECRET")), (1, 1));
    assert_eq!(desk.json("settle")["batch"], json!(null));

    desk.text(&format!("{rule} --tell-clients"));
    assert_not_sent(&desk, &["SECRET"]);
    let by_index = desk.show(&format!("direction --by houseindex {IN_SLICE}"));
    assert_eq!(counts(by_index.slice("accuracy", "houseindex", "4300 and above")), (1, 1));
}

#[test]
fn no_text_of_the_houses_contract_goes_with_a_profile() {
    let desk = with_client_files();
    desk.text("run house.toml --profile profile.toml -- python3 echo.py");
    assert_not_sent(&desk, &["SECRET", "Bravo"]);
    assert_same_figures(&desk, "runs");
    mentions(&desk.text("show runs"), &["SECRET_TITLE", "SECRET_PROMISE"]);
    mentions(&desk.text("show trace"), &["SECRET_HELDOUT"]);
    assert_eq!(desk.json("import house.toml profile.toml")["batch"], json!(null));
}

#[test]
fn nor_does_any_that_an_agent_a_grader_or_a_reviewer_repeats() {
    let desk = with_client_files();
    desk.text(RUN);
    desk.text(GRADE);
    let waiting = desk.json("show reviews")["items"][0].clone();
    mentions(&waiting["transcript"].to_string(), &["SECRET"]);
    desk.text(&format!("review {} fail --reason SECRET-review", text(&waiting["id"])));
    assert_not_sent(&desk, &["SECRET"]);
    mentions(&sent_to_acme(&desk), &["Acme's own promise", "Acme's own request"]);
    assert_same_figures(&desk, "runs");

    mentions(&desk.text("show trace"), &["SECRET request", "SECRET other account", "SECRET crash", "SECRET-review"]);
    mentions(&desk.text(GRADE), &["No verdict is new"]);
    desk.text("verify");
}

#[test]
fn a_profiles_own_case_keeps_its_transcript_where_the_house_gave_it_nothing() {
    let desk = with_client_files();
    let contract = String::from_utf8(bytes(&desk, "every-text.toml")).unwrap();
    let bare =
        contract.replace("positions = { holder = \"SECRET holder\" }", "").replace("tools = [\"SECRET_tool\"]", "");
    desk.write("every-text.toml", bare);
    desk.text(RUN);
    assert_not_sent(&desk, &["SECRET"]);
    let traces = desk.json(&format!("{IN_SLICE} show trace --where case=own"));
    mentions(&traces["runs"][0]["transcript"].to_string(), &["Acme's own request"]);
}

#[test]
fn a_contract_that_is_shared_goes_whole() {
    let desk = with_client_files();
    desk.text("import house.toml --set audience=shared");
    desk.text("run house.toml --profile profile.toml -- python3 echo.py");
    issue(&desk, SLICE);
    mentions(&desk.text(&format!("{IN_SLICE} show trace")), &["SECRET_PROMISE", "SECRET_DEVREQ"]);
}

#[test]
fn a_ruling_on_one_clients_check_reaches_no_other() {
    let desk = Desk::new();
    let runs = [run_of("Acme", "desk", "v1", "7"), run_of("Bolt", "desk", "v1", "7").replace("tone", "SECRET")];
    add(&desk, "runs.jsonl", &runs.concat(), "");
    desk.write(
        "plans.toml",
        "[[maturity]]\ndataset = 'desk'\ncheck = 'SECRET'\nto = 'diagnostic'\nruns = 5\nreason = 'Noisy'\n",
    );
    desk.text("register plans.toml");
    assert!(places_of(&desk, STORE, "SECRET").contains(&"maturity".to_owned()));
    assert_not_sent(&desk, &["SECRET"]);
}

#[test]
fn a_slice_holds_no_kind_that_is_the_houses_alone() {
    let desk = stores::rich();
    stores::add_private(&desk);
    for line in sent_to_acme(&desk).lines() {
        let record: Value = serde_json::from_str(line).unwrap();
        assert!(!HOUSE_ONLY.contains(&text(&record["kind"])), "{line}");
    }
}
