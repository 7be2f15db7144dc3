//! A team store that an earlier release set up.

use backsight_api::Session;

use super::guessing::confirms_a_clients_name;
use super::*;

/// As [`firm`], from the dump of one that format version 3 set up.
fn earlier_firm() -> Seat {
    let owner = Seat::on(Server::start());
    let dump = repository().join("fixtures/stores/v3/team.sql");
    server::succeed(owner.server().psql("admin", "firm").arg("-f").arg(dump));
    owner
}

#[track_caller]
fn each_role_reads(owner: &Seat) {
    for (login, graded) in [("owner", 7), ("wanda", 7), ("harry", 7), ("alice", 2), ("bob", 4)] {
        assert_eq!(owner.login(login).graded(), graded, "{login}");
        owner.login(login).text("verify");
    }
}

#[test]
fn a_version_3_team_store_is_read_as_it_is_and_only_its_owner_upgrades_it() {
    let owner = earlier_firm();
    let (before, checkpoint) = (owner.server().contents(), owner.checkpoint());
    assert_eq!(checkpoint, include_str!("../../../fixtures/stores/v3/team.checkpoint").trim());
    each_role_reads(&owner);
    owner.text("backup --out before.backsight");
    owner.desk.write("in.csv", calls("s", 0..1));
    for login in ["owner", "wanda"] {
        mentions(&owner.login(login).refusal("import in.csv"), &["can only be read", "team setup"]);
    }
    for login in ["wanda", "alice", "admin"] {
        mentions(&owner.login(login).refusal("team setup"), &["Only the store's owner"]);
    }
    assert_eq!(owner.server().contents(), before);
    assert!(confirms_a_clients_name(owner.server()));

    mentions(&owner.text("team setup"), &["Upgraded"]);
    assert_eq!(owner.checkpoint(), checkpoint);
    each_role_reads(&owner);
    assert!(!confirms_a_clients_name(owner.server()));
    assert_eq!(list(&owner.json("team members")["members"]).len(), 5);
    owner.login("wanda").text("import in.csv");
    mentions(&owner.login("harry").refusal("import in.csv"), &["only reads"]);
}

#[test]
fn an_upgrade_waits_until_a_client_reader_that_it_could_not_confine_is_revoked() {
    let owner = earlier_firm();
    owner.server().sql("admin", "GRANT harry TO alice").unwrap();
    mentions(&owner.refusal("team setup"), &["alice", "cannot confine"]);
    owner.text("team revoke alice");
    mentions(&owner.text("team setup"), &["Upgraded"]);
}

#[test]
fn the_window_is_told_that_a_team_store_is_outdated_until_it_is_upgraded() {
    let owner = earlier_firm();
    let session = Arc::new(Session::default());
    session.connect(&format!("{}?sslmode=disable", owner.store), None, false).unwrap();
    assert!(session.status().store.unwrap().team.unwrap().outdated);
    session.write(|store, _| store.set_up_team()).unwrap();
    assert!(!session.status().store.unwrap().team.unwrap().outdated);
}
