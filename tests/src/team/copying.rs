//! Between a file and a team store, and between versions.

use super::*;

#[test]
fn a_copy_there_and_back_keeps_every_chain_and_what_is_withheld() {
    let owner = Seat::team();
    let (file, back) = (owner.at("own.backsight"), owner.at("back.backsight"));
    fill(&file);
    file.text("examples examples");
    file.text("import examples/trade/suite.toml examples/trade/runs.jsonl");
    let checkpoint = file.checkpoint();
    mentions(&file.text(&format!("copy --to {}", owner.store)), &[checkpoint.as_str()]);
    owner.text("copy --to back.backsight");
    for seat in [&owner, &back] {
        assert_eq!(seat.checkpoint(), checkpoint);
        assert_eq!(seat.batches(), file.batches());
        assert_eq!(seat.text("show trace"), file.text("show trace"));
        seat.text("verify");
    }

    owner.text("team grant alice client_reader --client Ash");
    assert_eq!(owner.login("alice").graded(), 2);
    assert_eq!(owner.server().sql("alice", "SELECT count(*) FROM backsight.withheld").unwrap(), "2");

    owner.import(calls("s", 0..1), "");
    assert_eq!(owner.json(&format!("verify --checkpoint {checkpoint}"))["newer"], 3);
    owner.text("backup --out back.backsight");
    assert_eq!(back.checkpoint(), owner.checkpoint());
}

#[test]
fn only_the_owner_copies_in_and_only_into_an_empty_store() {
    let owner = Seat::team();
    let file = owner.at("own.backsight");
    fill(&file);
    owner.text("team grant wanda writer");
    owner.text("team grant harry house_reader");
    let refused = |login: &str, cause: &str| {
        let before = owner.server().contents();
        mentions(&file.refusal(&format!("copy --to {}", owner.server().address(login))), &[cause]);
        assert_eq!(owner.server().contents(), before);
    };
    refused("wanda", "Only the store's owner");
    refused("harry", "only reads");
    owner.import(calls("s", 0..1), "");
    refused("owner", "already holds records");
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let owner = firm();
    owner.server().sql("owner", "UPDATE backsight.store SET format_version = 99").unwrap();
    owner.desk.write("in.csv", calls("s", 0..1));
    let before = owner.server().contents();
    for arguments in ["show direction", "import in.csv", "team setup", "team grant nemo writer", "backup --out copy"] {
        mentions(&owner.refusal(arguments), &["format version 99"]);
    }
    assert_eq!(owner.server().contents(), before);
}

#[test]
fn an_edit_by_the_servers_administrator_is_caught() {
    let owner = firm();
    let edit = "SET session_replication_role = replica; \
                UPDATE backsight_house.segment SET author = 'x' WHERE audience = 'client:Ash' AND sequence = 1";
    owner.server().sql("admin", edit).unwrap();
    let before = owner.server().contents();
    for login in ["owner", "alice"] {
        mentions(&printed(&owner.login(login).exits(1, "verify")), &["segment 1 of client:Ash"]);
        mentions(&owner.login(login).refusal("show direction"), &["damaged"]);
    }
    owner.desk.write("in.csv", calls("s", 0..1));
    mentions(&owner.refusal("import in.csv"), &["damaged"]);
    assert_eq!(owner.server().contents(), before);
}

#[test]
fn a_server_whose_clock_is_behind_the_record_backdates_nothing_for_a_client() {
    let owner = Seat::team();
    let ahead = "DO $$ DECLARE s backsight_house.segment; BEGIN \
                 s := ('house', 1, 1, '', decode(repeat('00', 32), 'hex'), 'batch', 'b', sha256(''), 'a', 9e15, '', ''); \
                 s.link := backsight.link_of(s); INSERT INTO backsight_house.segment SELECT s.*; END $$";
    owner.server().sql("owner", ahead).unwrap();
    let stamped = |audience: &str| {
        let append = format!("SELECT stamped_us = 9e15 FROM backsight.append('{audience}', 'k', 'c', sha256(''), '')");
        owner.server().sql("owner", &append).unwrap()
    };
    assert_eq!(["client:Ash", "shared", "house"].map(stamped), ["t", "t", "f"]);
}
