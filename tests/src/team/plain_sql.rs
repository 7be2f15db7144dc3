//! What the database itself holds each login to, with no Backsight in between.

use super::*;

const AUDIENCES: &str = "SELECT string_agg(DISTINCT audience, ' ') FROM backsight.segment";
const APPEND: &str = "backsight.append('client:Ash', 'forecast', 'by hand', sha256(''), '')";
const CHANGES: [&str; 18] = [
    "UPDATE backsight_house.segment SET author = 'x'",
    "DELETE FROM backsight_house.segment",
    "TRUNCATE backsight_house.segment",
    "INSERT INTO backsight_house.segment SELECT * FROM backsight_house.segment",
    "COPY backsight_house.segment FROM STDIN",
    "DELETE FROM backsight_house.withheld",
    "TRUNCATE backsight_house.withheld",
    "INSERT INTO backsight_house.withheld SELECT * FROM backsight_house.segment",
    "UPDATE backsight_house.member SET role = 'writer'",
    "INSERT INTO backsight_house.member VALUES ('nemo', 'writer')",
    "UPDATE backsight.store SET begun = false",
    "SELECT backsight.admit('nemo', 'writer', '{}')",
    "ALTER TABLE backsight_house.segment DISABLE ROW LEVEL SECURITY",
    "DROP TRIGGER only_grows ON backsight_house.segment",
    "CREATE TABLE backsight.mine ()",
    "SET ROLE owner",
    "SET SESSION AUTHORIZATION owner",
    "SET session_replication_role = replica",
];

#[track_caller]
fn denied(server: &Server, login: &str, statement: &str) {
    let refusal = server.sql(login, statement).expect_err(statement);
    assert!(refusal.contains("permission denied") || refusal.contains("must be owner"), "{statement}: {refusal}");
}

#[test]
fn a_clients_login_reads_its_own_rows_and_the_shared_ones() {
    let owner = firm();
    let server = owner.server();
    owner.text("zone America/New_York");
    assert_eq!(server.sql("harry", AUDIENCES).unwrap(), "client:Ash client:Birch house shared");

    // Membership of a writer's role lets it take that name, which must gain it nothing.
    server.sql("admin", "GRANT wanda TO alice; ANALYZE").unwrap();
    for before in [
        "",
        "SET ROLE wanda;",
        "SET backsight.login = 'owner'; SET application_name = 'owner';",
        "CREATE TEMP TABLE member AS SELECT oid AS login, 'writer' AS role FROM pg_roles; \
         CREATE TEMP TABLE pg_roles AS SELECT to_regrole('owner')::oid AS oid, session_user AS rolname; \
         SET search_path = pg_temp, backsight, pg_catalog;",
    ] {
        assert_eq!(server.sql("alice", &format!("{before} {AUDIENCES}")).unwrap(), "client:Ash shared", "{before}");
    }
    mentions(&server.sql("alice", &format!("SET ROLE wanda; SELECT {APPEND}")).unwrap_err(), &["only a writer"]);
    mentions(&server.sql("alice", &format!("SET row_security = off; {AUDIENCES}")).unwrap_err(), &["row-level"]);

    let copied = server.sql("alice", "COPY (SELECT audience FROM backsight.segment) TO STDOUT").unwrap();
    assert!(copied.contains("client:Ash") && !copied.contains("Birch") && !copied.contains("house"), "{copied}");
    assert_eq!(server.sql("alice", "TABLE backsight.member").unwrap(), "alice|client_reader|{client:Ash}");
    let statistics = "SELECT count(*) > 0 FROM pg_stats WHERE schemaname LIKE 'backsight%' AND tablename <> 'store'";
    assert_eq!(["admin", "alice"].map(|login| server.sql(login, statistics).unwrap()), ["t", "f"]);
}

#[test]
fn a_clients_login_gets_no_withheld_body() {
    let owner = firm();
    let server = owner.server();
    let bodies = "SELECT count(*) FROM backsight.segment JOIN backsight.withheld USING (audience, sequence)";
    assert_eq!(["harry", "alice"].map(|login| server.sql(login, bodies).unwrap()), ["2", "0"]);
    let headers = "SELECT count(*), sum(length(body)) FROM backsight.withheld";
    assert_eq!(["alice", "bob"].map(|login| server.sql(login, headers).unwrap()), ["2|0", "0|"]);
}

#[test]
fn no_member_changes_anything_and_no_reader_appends_or_locks() {
    let owner = firm();
    let (server, append) = (owner.server(), format!("SELECT {APPEND}"));
    let before = server.contents();
    for login in ["alice", "harry", "wanda"] {
        for statement in CHANGES {
            denied(server, login, statement);
            // Nor through the view of the same name, whatever reason PostgreSQL gives.
            server.sql(login, &statement.replace("backsight_house.", "backsight.")).expect_err(statement);
        }
    }
    for login in ["alice", "harry", "nemo"] {
        for statement in [
            append.as_str(),
            "SELECT backsight.withhold('client:Ash', 1)",
            "SELECT backsight.lock_chains()",
            "SELECT FROM backsight.store FOR UPDATE",
            "BEGIN; LOCK backsight.segment",
            "BEGIN; LOCK backsight_house.segment",
            "SELECT backsight.reserve('run')",
        ] {
            denied(server, login, statement);
        }
    }
    assert_eq!(server.contents(), before);
}

#[test]
fn even_the_owner_cannot_edit_delete_or_backdate() {
    let owner = firm();
    let server = owner.server();
    let before = server.contents();
    let backdated = "DO $$ DECLARE s backsight_house.segment; BEGIN \
                     SELECT * INTO s FROM backsight_house.segment WHERE audience = 'house' ORDER BY sequence DESC LIMIT 1; \
                     s.sequence := s.sequence + 1; s.previous := s.link; s.link := backsight.link_of(s); \
                     INSERT INTO backsight_house.segment SELECT s.*; END $$";
    for statement in [
        "UPDATE backsight_house.segment SET author = 'x'",
        "DELETE FROM backsight_house.segment",
        "TRUNCATE backsight_house.segment",
        "DELETE FROM backsight_house.withheld",
        backdated,
    ] {
        mentions(&server.sql("owner", statement).unwrap_err(), &["the record only grows"]);
    }
    assert_eq!(server.contents(), before);
}

#[test]
fn appending_stamps_the_login_and_the_servers_clock_and_links_the_chain() {
    let owner = firm();
    let server = owner.server();
    let clock = || server.sql("admin", "SELECT (extract(epoch FROM clock_timestamp()) * 1e6)::bigint").unwrap();
    let last = "SELECT link FROM backsight_house.segment WHERE audience = 'client:Ash' ORDER BY sequence DESC LIMIT 1";
    let (link, before) = (server.sql("admin", last).unwrap(), clock());
    server.sql("wanda", &format!("SELECT {APPEND}")).unwrap();
    let stamped = format!(
        "SELECT author, time_us BETWEEN {before} AND {}, previous FROM backsight_house.segment WHERE batch = 'by hand'",
        clock()
    );
    assert_eq!(server.sql("admin", &stamped).unwrap(), format!("wanda|t|{link}"));
}

#[test]
fn a_body_that_is_withheld_with_no_record_of_it_fails_the_houses_verification() {
    let owner = firm();
    let is_refused = owner.server().sql("wanda", "SELECT backsight.withhold('client:Birch', 1)").is_err();
    let verifies = |login: &str| owner.login(login).command("verify").output().unwrap().status.success();
    assert_eq!((verifies("owner"), verifies("bob")), (is_refused, is_refused));
}
