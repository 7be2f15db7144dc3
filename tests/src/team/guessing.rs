//! A client's login gets the same answer to a right guess about others as to a wrong one.

use super::*;

/// Queries in which `GUESS` stands for a name, each with a name that is in the store and one that is not.
const GUESSES: [(&str, &str, &str); 5] = [
    ("SELECT FROM backsight.segment WHERE audience = 'GUESS'", "client:Birch", "client:Cedar"),
    ("SELECT FROM backsight.segment WHERE kind = 'GUESS'", "batch", "patch"),
    ("SELECT FROM backsight.withheld WHERE audience = 'GUESS'", "client:Ash", "client:Elm"),
    ("SELECT FROM backsight.member WHERE login = 'GUESS'::regrole", "harry", "nemo"),
    ("SELECT FROM backsight.readable_segments('GUESS')", "client:Birch", "client:Cedar"),
];

/// What the plan, its estimates and the rows tell a login, with the guess itself taken out.
fn answers(server: &Server, login: &str, query: &str, guess: &str) -> String {
    let query = query.replace("GUESS", guess);
    let explain = format!("SET enable_seqscan = off; EXPLAIN (ANALYZE, TIMING off, SUMMARY off) {query}");
    let plan = server.sql(login, &explain).unwrap();
    // A login is shown by its number.
    let plan: Vec<&str> = plan.lines().filter(|line| !line.contains("(login)")).collect();
    format!("{plan:?} {:?}", server.sql(login, &query)).replace(guess, "")
}

/// Whether a client that neither name belongs to can tell the two apart.
fn told_apart(server: &Server, (query, right, wrong): (&str, &str, &str)) -> bool {
    let login = if right == "client:Ash" { "bob" } else { "alice" };
    answers(server, login, query, right) != answers(server, login, query, wrong)
}

pub(super) fn confirms_a_clients_name(server: &Server) -> bool {
    told_apart(server, GUESSES[0])
}

#[test]
fn neither_a_plan_nor_its_estimates_confirm_a_guess() {
    let owner = firm();
    owner.server().sql("admin", "ANALYZE").unwrap();
    for guess in GUESSES {
        assert!(!told_apart(owner.server(), guess), "{guess:?}");
    }
}

#[test]
fn no_part_of_a_clients_query_is_tried_on_a_hidden_row() {
    let owner = firm();
    // The division is made only once a row has passed the first test.
    let failing = "SELECT FROM backsight.segment WHERE audience = 'client:Birch' \
                   AND time_us = (SELECT 1 / (random() * 0)::bigint)";
    assert_eq!(owner.server().sql("alice", failing), Ok(String::new()));
    mentions(&owner.server().sql("bob", failing).unwrap_err(), &["division by zero"]);
    for table in ["segment", "withheld", "member", "reservation"] {
        let refusal = owner.server().sql("alice", &format!("EXPLAIN TABLE backsight_house.{table}")).unwrap_err();
        mentions(&refusal, &["permission denied"]);
    }
}

#[test]
fn a_client_reader_that_could_reach_the_tables_through_another_role_is_refused() {
    let owner = firm();
    for role in ["harry", "pg_read_all_data"] {
        owner.server().sql("admin", &format!("GRANT {role} TO nemo")).unwrap();
        mentions(&owner.refusal("team grant nemo client_reader --client Ash"), &["cannot confine", role]);
        owner.server().sql("admin", &format!("REVOKE {role} FROM nemo")).unwrap();
    }
    owner.server().sql("admin", "GRANT nemo TO alice").unwrap();
    mentions(&owner.refusal("team grant nemo house_reader"), &["cannot confine", "alice"]);
}
