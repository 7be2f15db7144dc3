//! Whose a row is: flags that contradict a column, spellings of one name, and names that are none.

use super::*;

#[track_caller]
fn clients(desk: &Desk) -> Vec<String> {
    list(&desk.json("show clients")["clients"]).iter().map(|line| text(&line["client"]).to_owned()).collect()
}

#[test]
fn a_flag_that_contradicts_a_column_is_refused() {
    let desk = with_client_files();
    mentions(&desk.refusal("import two-clients.csv --set client=Acme"), &["line 3", "Bravo", "nothing was stored"]);
    mentions(&desk.refusal("import profile.toml house.toml --set client=Bravo"), &["Acme", "nothing was stored"]);
    for (column, cell, flags) in [
        ("client", "Bravo", "--set audience=client:Acme"),
        ("client", "Bravo", "--set audience=shared"),
        ("Client", "Bravo", "--set client=Acme"),
        ("customer", "Bravo", "--map client=customer --set audience=client:Acme"),
        ("audience", "house", "--set audience=shared"),
        ("audience", "house", "--set client=Acme"),
        ("audience", "client:Bravo", "--set client=Acme"),
        ("evidence", "synthetic", "--set evidence=live"),
    ] {
        let file = format!("question,probability,{column}\na,0.5,\nb,0.5,{cell}\n");
        mentions(&desk.import_refusal(file, &format!("{flags} --skip-bad")), &["line 3", cell, "nothing was stored"]);
    }
    desk.write("runs.jsonl", run_of("Bravo", "desk", "v1", "It is 7"));
    for flag in ["client=Acme", "evidence=live"] {
        mentions(&desk.refusal(&format!("import runs.jsonl --set {flag}")), &["nothing was stored"]);
    }
    assert!(!desk.store().exists());
}

#[test]
fn so_is_one_that_contradicts_the_column_that_named_the_client_last_time() {
    let desk = Desk::new();
    desk.import("question,customer,probability\na,Acme,0.5\n", "--map client=customer");
    let refusal = desk.import_refusal("question,customer,probability\nb,Bravo,0.5\n", "--set client=Acme");
    mentions(&refusal, &["Bravo", "customer", "nothing was stored"]);
}

#[test]
fn a_flag_may_agree_with_a_column_or_fill_a_blank_one() {
    let desk = Desk::new();
    for rows in ["a,0.5,ACME,live\ne,0.5,Acme,\n", "b,0.5,,unstated\nc,0.5,N/A,A filing\n"] {
        let file = format!("question,probability,client,evidence\n{rows}");
        assert_eq!(desk.import(file, "--set client=Acme --set evidence=live")["added"], 2);
    }
    assert_eq!(
        desk.import("question,probability,client\nd,0.5,python\n", "--map client= --set client=Acme")["added"],
        1
    );
    assert_eq!(clients(&desk), ["Acme"]);
}

#[test]
fn spellings_of_one_name_are_one_client() {
    let desk = with_client_files();
    desk.text("import nfd.csv");
    desk.text("import nfc.csv");
    let both = desk.import("client,question,probability\nAcme,a,0.5\nACME,b,0.5\n", "");
    mentions(&both["warnings"].to_string(), &["ACME", "is read as the client"]);
    desk.import("audience,question,probability\nclient:acme,c,0.5\n", "");
    desk.import("question,probability\nd,0.5\n", "--set client=aCME");
    assert_eq!(clients(&desk), ["Acme", "Soci\u{e9}t\u{e9}"]);

    for place in ["--where client=acme", "--as-client ACME"] {
        assert_eq!(desk.show(&format!("direction {place}")).overall("accuracy")["total"], 4);
    }
    assert_eq!(desk.json(&format!("slice acme --out {SLICE}"))["client"], "Acme");
    assert_eq!(desk.json(&format!("{IN_SLICE} verify"))["slice"]["client"], "Acme");
}

#[test]
fn a_profile_runs_for_its_client_however_it_spells_the_name() {
    let desk = with_client_files();
    forecast(&desk, "ACME", &["a"]);
    desk.text("run house.toml --profile profile.toml -- python3 echo.py");
    assert_eq!(clients(&desk), ["ACME"]);
    assert_eq!(desk.json("check --where client=acme")["runs"], 2);
}

#[test]
fn a_store_that_has_two_spellings_keeps_both() {
    let desk = Desk::with("client,question,probability\nAcme,a,0.9\nBolt,b,0.9\nBolt,c,0.9\n");
    let mut all = segments(&desk.store());
    for segment in all.iter_mut().filter(|segment| segment.audience == "client:Bolt") {
        let lines = segment.lines().replace("Bolt", "acme");
        segment.set_lines(&lines);
        segment.audience = "client:acme".to_owned();
    }
    relink(&mut all);
    rewrite(&desk.store(), &all);
    desk.text("verify");
    forecast(&desk, "acme", &["d"]);
    assert_eq!(clients(&desk), ["Acme", "acme"]);
    for (name, rows) in [("Acme", 1), ("acme", 3)] {
        assert_eq!(desk.show(&format!("direction --where client={name}")).overall("accuracy")["total"], rows);
    }
}

#[test]
fn no_value_is_no_client() {
    let desk = Desk::new();
    let blanks = ["N/A", "n/a", "#N/A", "NA", "null", "None", "NaN", "-", "(none)", "undefined", "\u{200b}"];
    let rows = blanks.iter().enumerate().map(|(n, blank)| format!("q{n},0.5,{blank}"));
    assert_eq!(desk.import(table("question,probability,client", rows), "")["added"], blanks.len());
    for flag in ["client=N/A", "audience=client:null"] {
        mentions(&desk.import_refusal("question,probability\na,0.5\n", &format!("--set {flag}")), &["a client's name"]);
    }
    assert!(clients(&desk).is_empty());
}

#[test]
fn a_flag_hands_over_no_row_that_any_column_gives_to_another() {
    let desk = Desk::new();
    for (heading, other, found) in [("client", "", "a blank"), ("Account holder", "Bravo", "Bravo")] {
        let file = format!("question,probability,{heading}\na,0.5,Acme\nb,0.5,{other}\n");
        mentions(&desk.import_refusal(file, "--set client=Acme"), &["line 3", found, heading]);
    }
}
