//! What is written for others to read: a report, and the gate's result for a CI job.

use super::*;

#[test]
fn a_report_has_its_sections_in_order_and_needs_nothing_else() {
    let desk = Desk::new();
    runs(&desk, "v1", "fppppp");
    desk.import(calls("v1", &marks(40, 0)), "--set evidence=replay --set dataset=calls");
    register(&desk, FAILURE);
    let decision = desk.json("decide v1 ship --reason Deadline");
    desk.text("report v1 --out report.html");
    let report = read(&desk, "report.html");
    let titles =
        ["Open failures", "Decision", "Requirements", "Figures and charts", "Claims", "What is not claimed", "Methods"];
    let places = titles.map(|title| report.find(&format!("<h2>{title}</h2>")).unwrap());
    assert!(places.is_sorted());
    mentions(&report, &["It sold", "Shipped against the gate", "Deadline", "5 of 6", "<svg", "<h2>Checkpoint</h2>"]);
    mentions(&report, &[text(&decision["id"])]);
    for outside in ["<script", "<link", "<img", "<iframe", "@import", "href=\"http", "url(http"] {
        assert!(!report.contains(outside), "{outside}");
    }
}

#[test]
fn that_forecasts_are_scored_is_shown_by_a_count_and_not_by_their_score() {
    let desk = Desk::with("question,probability,outcome\na,0.7,1\nb,0.4,0\nc,0.6,\n");
    desk.text("report unnamed --out report.html");
    let report = read(&desk, "report.html");
    let row = report.split("<tr>").find(|row| row.contains("<b>Forecasts are scored</b>")).unwrap();
    mentions(row, &["2 of 3 forecasts are scored."]);
    assert!(!row.contains("0.125"), "{row}");
}

#[test]
fn the_report_of_a_decision_holds_nothing_that_came_later() {
    let desk = Desk::new();
    runs(&desk, "v1", &thirty(""));
    let decision = desk.json("decide v1 ship --reason Ready");
    runs_as(&desk, "v1", "f", SECOND_TRIAL);
    register(&desk, FAILURE);
    desk.text(&format!("--as-of {} report --out then.html", text(&decision["id"])));
    desk.text("report v1 --out now.html");
    let [then, today] = ["then.html", "now.html"].map(|name| read(&desk, name));
    mentions(&then, &["Ship v1", "30 of 30 runs passed", text(&decision["checkpoint"])]);
    assert!(!then.contains("It sold"));
    mentions(&today, &["Hold v1", "30 of 31 runs passed", "It sold"]);
}

#[test]
fn nothing_is_written_over_the_store() {
    let desk = Desk::new();
    runs(&desk, "v1", "pppppp");
    for command in ["report v1 --out", "gate v1 --markdown", "gate v1 --junit"] {
        mentions(&desk.refusal(&format!("{command} test.backsight")), &["the store itself"]);
    }
    desk.text("verify");
}

#[test]
fn a_ci_job_gets_a_line_for_each_requirement_and_fails_on_an_unproven_one() {
    let desk = Desk::new();
    runs(&desk, "v2", "pppppf");
    let rules = "{ kind = 'gates' }, { kind = 'size', size = 7 }, \
        { kind = 'evidence', evidence = 'live', maturity = 'diagnostic' }";
    require(&desk, rules);
    desk.exits(FAILED, "gate v2 --markdown gate.md --junit gate.xml");
    let summary = read(&desk, "gate.md");
    assert!(summary.starts_with("# Hold v2: 1 of 3 blocking requirements failed, and 1 unproven."));
    mentions(&summary, &["| Failed | Every run passes", "| Unproven | At least 7", "| Met | No run is missing"]);
    mentions(&summary, &["does not block", "replay, exploratory", "Case c5: 0 of 1"]);

    let junit = read(&desk, "gate.xml");
    mentions(&junit, &["tests=\"4\" failures=\"2\" errors=\"0\" skipped=\"1\"", "<failure type=\"unproven\""]);
    let tags = ["<testcase ", "<failure ", "<skipped "];
    assert_eq!(tags.map(|tag| junit.matches(tag).count()), [4, 2, 1]);
}

#[test]
fn hostile_text_stays_text() {
    const HOSTILE: &str = "<script>alert(1)</script>|[a](http://x)&\"\u{1b}[31m\u{ffff}]]>";
    let desk = Desk::new();
    let (cell, quoted) = (HOSTILE.replace('"', "\"\""), json!(HOSTILE));
    let row =
        |n: usize| format!("\"{cell}\",\"{cell}\",\"{cell}{n}\",\"{cell}\",{}", if n < 2 { "fail" } else { "pass" });
    desk.import(table("system,dataset,case,check,verdict", (0..6).map(row)), REPLAY);
    let own = format!("id = {quoted}\ndataset = {quoted}");
    let plans = [
        format!("[[failure]]\n{own}\nsystem = {quoted}\nwords = {quoted}\nserious = true"),
        format!(
            "[[study]]\n{own}\nsystem = {quoted}\nhypothesis = {quoted}\nmetric = 'run_pass_rate'\nthreshold = 0.5"
        ),
        format!("[[card]]\n{own}\nboundary = 'model'\nchange = {quoted}\nbaseline = 'v1'\ncandidate = {quoted}"),
        "local = 'run_pass_rate'\ndownstream = 'run_pass_rate'".to_owned(),
        format!("[policy]\nid = {quoted}"),
    ];
    register(&desk, &plans.join("\n"));

    let gate = desk.exits(FAILED, &format!("gate {HOSTILE} --markdown gate.md --junit gate.xml"));
    let mut printed = vec![String::from_utf8(gate.stdout).unwrap()];
    printed.push(desk.text(&format!("decide {HOSTILE} ship --reason {HOSTILE}")));
    printed.push(desk.text(&format!("report {HOSTILE} --out report.html")));
    for view in ["studies", "cards", "failures", "maturity", "policies", "decisions"] {
        printed.push(desk.text(&format!("show {view}")));
    }
    for output in printed {
        assert!(output.contains("alert(1)") && !output.contains('\u{1b}'), "{output}");
    }
    for name in ["report.html", "gate.md", "gate.xml"] {
        let file = read(&desk, name);
        mentions(&file, &["&lt;script"]);
        for raw in ["<script", "]]>", "&\"", "\u{1b}", "\u{ffff}"] {
            assert!(!file.contains(raw), "{raw:?} in {name}");
        }
    }
    let summary = read(&desk, "gate.md");
    assert!(!summary.contains("[a](") && !summary.contains("http://"));
    for line in summary.lines().filter(|line| line.starts_with('|')) {
        assert_eq!(line.replace("\\|", "").matches('|').count(), 6, "{line}");
    }
}
