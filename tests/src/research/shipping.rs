//! The new figures in studies, at the gate and in slices.

use super::*;

fn gate(desk: &Desk, system: &str, metric: &str) -> Value {
    desk.write(
        "policy.toml",
        format!("[policy]\nid = \"{metric}\"\nrequirements = [{{ kind = \"edge\", metric = \"{metric}\" }}]\n"),
    );
    desk.text("register policy.toml");
    let output = desk.command(&format!("gate {system} --json")).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

#[test]
fn the_gate_holds_a_system_that_beats_the_base_rate_and_not_the_market() {
    let flags = "--map probability=agent_prob --set system=agent";
    assert_eq!(gate(&desk_of("market", flags).0, "agent", "brier")["recommendation"], "ship");
    assert_eq!(
        gate(&desk_of("market", &format!("{flags} --map reference=market_prob")).0, "agent", "brier")["recommendation"],
        "hold"
    );
}

#[test]
fn each_kind_of_answer_has_its_figure_in_a_study_at_the_gate_and_in_a_slice() {
    let cases = [
        ("outcomes", "", "calibration", "multiclass_brier"),
        ("estimates", "--auto --map reference=consensus", "estimates", "mae"),
        ("ranking", "", "ranking", "rank_ic"),
    ];
    for (case, flags, view, metric) in cases {
        let desk = Desk::new();
        desk.write("study.toml", format!("[[study]]\nid = \"s\"\nhypothesis = \"It helps\"\nsystem = \"agent\"\ndataset = \"default\"\nmetric = \"{metric}\"\nsize = 40\n"));
        desk.text("register study.toml");
        desk.import(
            text(&reference(case)["table"]),
            &format!("{flags} --set system=agent --set client=acme --set evidence=replay --set knowledge_cutoff=none"),
        );
        let studied = desk.json("show studies")["studies"][0]["protocols"][0].clone();
        assert_eq!((text(&studied["figure"]["metric"]), text(&studied["standing"])), (metric, "registered"));
        assert!(studied["figure"]["claim"]["baseline"].is_object(), "{studied}");

        let shown = desk.show(view).overall(metric).clone();
        assert_eq!(gate(&desk, "agent", metric)["requirements"][0]["figure"]["value"], shown["value"], "{metric}");
        desk.text("slice acme --out acme.backsight");
        assert_eq!(desk.show(&format!("{view} --store acme.backsight")).overall(metric)["value"], shown["value"]);
    }
}
