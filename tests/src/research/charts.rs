//! Charts that stand alone.

use super::*;

fn desk() -> Desk {
    let row = |n: usize| {
        format!(
            "q{},{},{},0.{},{}",
            n / 3,
            day(n / 3),
            ["ant", "bee", "cat"][n % 3],
            n % 7 + 2,
            [0.01, -0.02][n / 3 % 2]
        )
    };
    Desk::with(&table("question,due_at,system,probability,change", (0..90).map(row)))
}

fn saved(desk: &Desk, arguments: &str) -> String {
    desk.text(&format!("{arguments} --chart out.svg"));
    std::fs::read_to_string(desk.path("out.svg")).unwrap()
}

#[test]
fn asking_for_two_systems_draws_two() {
    let desk = desk();
    for view in ["calibration", "direction"] {
        let svg = saved(&desk, &format!("show {view} --where system=ant --where system=bee"));
        mentions(&svg, &["\nant\n", "\nbee\n", "2 systems"]);
        assert!(!svg.contains("\ncat\n"));
    }
}

#[test]
fn a_chart_has_the_size_asked_for_and_can_leave_out_its_title() {
    let desk = desk();
    mentions(&saved(&desk, "show calibration --size 700x640"), &["width=\"700\" height=\"640\"", "Reliability"]);
    let bare = saved(&desk, "show calibration --size 500x420 --no-title");
    mentions(&bare, &["width=\"500\" height=\"420\"", "evidence: unstated"]);
    assert!(!bare.contains("Reliability"));
    mentions(&desk.refusal("show calibration --chart out.svg --size 90000"), &["from 240 to 4000"]);
    desk.text("show calibration --chart out.pdf");
    assert!(std::fs::read(desk.path("out.pdf")).unwrap().starts_with(b"%PDF"));
}

#[test]
fn a_chart_or_an_export_states_its_settings_and_no_filter_that_it_ignored() {
    let desk = desk();
    mentions(&saved(&desk, "show returns --cost 7"), &["a trading cost of 7 bps"]);
    let compared = saved(&desk, "compare ant bee --where system=cat --from 2020-01-02");
    mentions(&compared, &["bee against ant", "from 2020-01-02"]);
    assert!(!compared.contains("system is cat"));
    desk.text("export figures --view returns --cost 7 --where system=ant --out out.csv");
    assert_eq!(desk.read_csv("out.csv")[0]["settings"], "system is ant; a trading cost of 7 bps");
}
