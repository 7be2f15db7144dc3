//! What each role can do with the command line.

use super::*;

#[test]
fn only_the_databases_owner_sets_it_up_and_only_once() {
    let owner = Seat::on(Server::start());
    mentions(&owner.refusal("show direction"), &["not set up", "team setup"]);
    mentions(&owner.login("wanda").refusal("team setup"), &["Only the store's owner"]);
    mentions(&owner.text("team setup"), &["Set up"]);
    fill(&owner);
    let before = owner.server().contents();
    mentions(&owner.text("team setup"), &["already set up"]);
    assert_eq!(owner.server().contents(), before);
}

#[test]
fn each_role_reads_its_part() {
    let owner = firm();
    for (login, graded) in [("owner", 7), ("wanda", 7), ("harry", 7), ("alice", 2), ("bob", 4)] {
        assert_eq!(owner.login(login).graded(), graded, "{login}");
        owner.login(login).text("verify");
    }
    mentions(&owner.login("nemo").refusal("show direction"), &["no role"]);
    assert_eq!(owner.login("harry").checkpoint(), owner.checkpoint());

    let alice = owner.login("alice");
    assert_eq!(alice.show("direction"), owner.show("direction --as-client Ash"));
    mentions(&alice.text("show record"), &["Withheld"]);
    for view in ["show record", "show clients", "show forecasts", "team members"] {
        assert!(owner.text(view).contains("Birch") && !alice.text(view).contains("Birch"), "{view}");
    }
    let asked = |client: &str| alice.refusal(&format!("show record --as-client {client}")).replace(client, "");
    assert_eq!(asked("Birch"), asked("Cedar"));
}

#[test]
fn only_writers_write_and_only_the_owner_grants() {
    let owner = firm();
    let batch = owner.import(calls("s", 0..1), "");
    owner.desk.write("in.csv", calls("s", 1..2));
    let before = owner.server().contents();
    let retract = format!("retract {} --reason Slip", text(&batch["batch"]));
    for login in ["harry", "alice"] {
        for arguments in ["import in.csv", retract.as_str(), "decide s hold --reason Early", "slice Ash --out a.slice"]
        {
            mentions(&owner.login(login).refusal(arguments), &["only reads"]);
        }
    }
    for login in ["wanda", "harry", "alice", "nemo"] {
        for arguments in ["team grant nemo writer", "team revoke bob"] {
            mentions(&owner.login(login).refusal(arguments), &["refused"]);
        }
    }
    mentions(&owner.login("alice").refusal("backup --out part.backsight"), &["only a part"]);
    assert_eq!(owner.server().contents(), before);
    assert!(!owner.desk.path("a.slice").exists() && !owner.desk.path("part.backsight").exists());

    owner.login("wanda").text("import in.csv");
    assert_eq!(owner.batches()[0]["author"], "wanda", "the login, whatever BACKSIGHT_AUTHOR says");
}

#[test]
fn a_grant_replaces_the_last_and_a_revocation_leaves_nothing() {
    let owner = firm();
    let (wanda, server) = (owner.login("wanda"), owner.server());
    owner.text("team grant wanda client_reader --client Ash --client Birch");
    assert_eq!(wanda.graded(), 6);
    mentions(&server.sql("wanda", "SELECT backsight.lock_chains()").unwrap_err(), &["permission denied"]);
    let members = owner.json("team members");
    let listed = json!({ "login": "wanda", "role": "client_reader", "clients": ["Ash", "Birch"], "is_owner": false });
    assert_eq!((list(&members["members"]).len(), item(&members["members"], "login", "wanda")), (5, &listed));

    owner.text("team revoke wanda");
    mentions(&wanda.refusal("show direction"), &["no role"]);
    mentions(&server.sql("wanda", "TABLE backsight.segment").unwrap_err(), &["permission denied"]);
    // PostgreSQL drops only a login that has no rights left.
    server.sql("admin", "DROP ROLE wanda").unwrap();
    owner.text("verify");
}

#[test]
fn a_grant_that_could_not_hold_is_refused() {
    let owner = firm();
    owner.server().sql("admin", "ALTER ROLE nemo BYPASSRLS; CREATE ROLE deputy LOGIN IN ROLE owner").unwrap();
    let before = owner.server().contents();
    for (arguments, cause) in [
        ("grant admin client_reader --client Ash", "cannot confine"),
        ("grant nemo client_reader --client Ash", "cannot confine"),
        ("grant deputy house_reader", "cannot confine"),
        ("grant ghost writer", "no login"),
        ("grant bob client_reader --client Cedar", "no client"),
        ("grant bob client_reader", "needs its clients"),
        ("grant bob house_reader --client Ash", "no other role"),
        ("revoke owner", "always a writer"),
    ] {
        mentions(&owner.refusal(&format!("team {arguments}")), &[cause]);
    }
    assert_eq!(owner.server().contents(), before);
}
