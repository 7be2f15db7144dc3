//! The team store on a real PostgreSQL, and what must hold of a file and a team store alike.

/// Makes two tests of each function that takes a [`Seat`]: one on a file, and one on a team store.
macro_rules! on_both {
    ($($test:ident),+) => {
        mod on_a_file {
            $(#[test]
            fn $test() {
                super::$test(&crate::team::Seat::file());
            })+
        }

        mod on_a_server {
            $(#[test]
            fn $test() {
                super::$test(&crate::team::Seat::team());
            })+
        }
    };
}

mod alike;
mod connections;
mod copying;
mod durability;
mod guessing;
mod plain_sql;
mod pooling;
mod relay;
mod roles;
mod runners;
mod secrets;
pub mod server;
mod upgrading;

use std::process::{Command, Output};
use std::sync::Arc;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub use self::server::Server;
use crate::support::*;

const CALLS: &str = "system,client,question,probability,outcome";

/// Somebody at a desk, using one store of either kind. Its methods are those of [`Desk`].
#[derive(Clone)]
pub struct Seat {
    pub desk: Arc<Desk>,
    /// A file's path, or an address with its password.
    pub store: String,
    server: Option<Arc<Server>>,
}

impl Seat {
    pub fn file() -> Self {
        let desk = Arc::new(Desk::new());
        Self { store: desk.store().display().to_string(), desk, server: None }
    }

    /// The login `owner`, at a database that is not set up yet.
    pub fn on(server: Server) -> Self {
        Self { store: server.address("owner"), desk: Arc::new(Desk::new()), server: Some(Arc::new(server)) }
    }

    /// The owner of an empty team store.
    pub fn team() -> Self {
        let owner = Self::on(Server::start());
        owner.text("team setup");
        owner
    }

    pub fn server(&self) -> &Server {
        self.server.as_deref().unwrap()
    }

    /// The same desk, using another store.
    pub fn at(&self, store: &str) -> Self {
        Self { store: store.to_owned(), ..self.clone() }
    }

    pub fn login(&self, login: &str) -> Self {
        self.at(&self.server().address(login))
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.desk.command(arguments);
        server::without_settings(&mut command);
        command.env("BACKSIGHT_STORE", &self.store).env("XDG_DATA_HOME", self.desk.path("home"));
        command
    }

    #[track_caller]
    pub fn exits(&self, status: i32, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {}", printed(&output));
        output
    }

    #[track_caller]
    pub fn text(&self, arguments: &str) -> String {
        String::from_utf8(self.exits(0, arguments).stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    pub fn refusal(&self, arguments: &str) -> String {
        printed(&self.exits(2, arguments))
    }

    #[track_caller]
    pub fn import(&self, file: impl AsRef<[u8]>, flags: &str) -> Value {
        self.desk.write("in.csv", file);
        self.json(&format!("import in.csv {flags}"))
    }

    #[track_caller]
    pub fn show(&self, arguments: &str) -> Figures {
        Figures::new(self.json(&format!("show {arguments}")))
    }

    #[track_caller]
    fn checkpoint(&self) -> String {
        self.text("checkpoint").trim().to_owned()
    }

    /// How many calls it sees graded, where there is one system.
    #[track_caller]
    fn graded(&self) -> u64 {
        counts(self.show("direction").overall("accuracy")).1
    }

    #[track_caller]
    fn batches(&self) -> Vec<Value> {
        list(&self.json("show record")["batches"]).to_vec()
    }
}

fn printed(output: &Output) -> String {
    format!("{}{}", String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr))
}

/// Calls that were right, shared among eight clients. Their questions are the system's own, and compress badly.
fn calls(system: &str, rows: std::ops::Range<usize>) -> String {
    let question = |n: usize| hex::encode(Sha256::digest(format!("{system} {n}").as_bytes()));
    table(CALLS, rows.map(|n| format!("{system},Client{},{},0.7,1", n % 8, question(n))))
}

/// One call of the house's, two of Ash's and four of Birch's, and a batch that is withheld from Ash.
fn fill(seat: &Seat) {
    let clients = ["", "Ash", "Ash", "Birch", "Birch", "Birch", "Birch"];
    seat.import(table(CALLS, clients.iter().enumerate().map(|(n, client)| format!("s,{client},q{n},0.7,1"))), "");
    let misfiled = seat.import(format!("{CALLS}\ns,Ash,misfiled,0.7,1\n"), "");
    seat.text(&format!("retract {} --wrong-client --reason Birch's", text(&misfiled["batch"])));
}

/// The owner of a filled store, in which every login but `nemo` has a role.
fn firm() -> Seat {
    let owner = Seat::team();
    fill(&owner);
    for grant in
        ["wanda writer", "harry house_reader", "alice client_reader --client Ash", "bob client_reader --client Birch"]
    {
        owner.text(&format!("team grant {grant}"));
    }
    owner
}
