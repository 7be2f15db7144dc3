use super::*;

/// Accuracy over a half, on the rows that `window` leaves.
fn policy(window: &str) -> String {
    format!(
        "[policy]\nid = 'own'\nrequirements = [{{ kind = 'threshold', metric = 'accuracy', at_least = 0.5{window} }}]\n"
    )
}

fn gate(desk: &Desk, status: i32) -> String {
    String::from_utf8(desk.exits(status, "gate v1").stdout).unwrap()
}

#[test]
fn a_fall_holds_under_every_policy_until_it_is_accepted_and_a_further_one_holds_again() {
    let desk = fallen();
    mentions(&gate(&desk, 1), &["has been worse since", "backsight accept-fall v1"]);
    // Its bar is met throughout, so that only the fall can hold it.
    desk.write("policy.toml", policy("").replace("0.5", "0.2"));
    desk.text("register policy.toml");
    gate(&desk, 1);
    desk.refusal("accept-fall v1");
    let accepted = desk.json("accept-fall v1 --reason A␣feed␣was␣down");
    mentions(&gate(&desk, 0), &["tester accepted that: A feed was down"]);
    assert_eq!(alerts(&desk)[0]["accepted"]["reason"], "A feed was down");
    desk.retract(&accepted);
    gate(&desk, 1);

    desk.text("accept-fall v1 --reason again");
    desk.import(calls("v1", 65..73, 18), "");
    gate(&desk, 0);
    desk.import(calls("v1", 73..76, 3), "");
    mentions(&gate(&desk, 1), &[&format!("worse since {}", day(74))]);
}

#[test]
fn a_requirement_can_look_at_the_last_days_or_the_last_round() {
    for (window, counts) in [("last_days = 10", "250 of 500"), ("last_round = true", "18 of 50")] {
        let desk = fallen();
        desk.text("accept-fall v1 --reason known");
        desk.write("policy.toml", policy(&format!(", {window}")));
        desk.text("register policy.toml");
        let output = desk.command("gate v1").output().unwrap();
        assert!(!output.status.success(), "{window}");
        mentions(&String::from_utf8(output.stdout).unwrap(), &[counts]);
    }
}
