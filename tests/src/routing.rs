use serde_json::{Value, json};

use crate::support::*;

fn heat_map(figures: &Figures) -> &Value {
    let plots = figures.0["panels"].as_array().unwrap().iter().flat_map(|panel| panel["plots"].as_array().unwrap());
    plots.into_iter().find(|plot| plot["id"] == "heat_map").unwrap()
}

#[test]
fn empty_plans_are_misses_and_repeated_calls_take_up_places() {
    let desk = Desk::with("case,expected,plan\n1,a,a;b\n2,a,b;b;b;a\n3,a,\n4,a,b; a\n5,,c\n");
    let routing = desk.show("routing");
    assert_eq!(
        ["plan_inclusion", "top1", "top3"].map(|metric| counts(routing.overall(metric))),
        [(3, 4), (1, 4), (2, 4)]
    );
    assert_eq!(routing.overall("top1")["excluded"], json!({ "not_applicable": 1 }));
    assert_eq!(desk.json("show routing --rows misses")["pages"][0]["total"], 1);
}

#[test]
fn calling_every_skill_beats_no_baseline() {
    let desk = Desk::with(&table("case,expected,plan", (0..60).map(|n| format!("{n},s{},s0;s1;s2", n % 3))));
    let inclusion = desk.show("routing").overall("plan_inclusion").clone();
    assert_eq!((counts(&inclusion), finding(&inclusion)), ((60, 60), "not_established"));
}

#[test]
fn the_heat_map_puts_the_weakest_first_and_marks_each_change_of_version() {
    let rows = [(0, "v9", "good"), (31, "v9", "good"), (60, "v10", "other")];
    let rows = rows.into_iter().flat_map(|(at, version, called)| {
        [format!("1,{},{version},fine,fine", day(at)), format!("2,{},{version},good,{called}", day(at))]
    });
    let file = table("case,at,version,expected,plan", rows);
    let as_systems = Desk::new();
    as_systems.import(&file, "--map system=version");
    for (desk, versions) in [(Desk::with(&file), ["v9", "v10"]), (as_systems, ["v9", "v10"])] {
        let routing = desk.show("routing --along month");
        let map = heat_map(&routing);
        assert_eq!(map["rows"], json!(["good", "fine"]));
        let columns = json!([{ "label": "2020-01", "version": versions[0] }, { "label": "2020-02", "version": null }, { "label": "2020-03", "version": versions[1] }]);
        assert_eq!(map["columns"], columns);
        let broken =
            map["cells"].as_array().unwrap().iter().find(|cell| cell["row"] == 0 && cell["column"] == 2).unwrap();
        assert_eq!(counts(&broken["figure"]), (0, 1));
        let by_version = desk.show("routing --along version");
        assert_eq!(
            heat_map(&by_version)["columns"]
                .as_array()
                .unwrap()
                .iter()
                .map(|column| &column["label"])
                .collect::<Vec<_>>(),
            versions
        );
    }
}

#[test]
fn rows_of_one_run_must_agree_on_its_plan() {
    mentions(
        &Desk::new().import_refusal("case,trial,expected,plan\n1,1,a,a\n1,1,b,b\n", ""),
        &["line 3", "column plan"],
    );
}
