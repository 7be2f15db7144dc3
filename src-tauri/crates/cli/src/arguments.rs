//! These spellings are a contract: add to them, never change them.

use std::path::PathBuf;

use backsight_api::{Assignment, ComparedOn, ConvictionLevel, Finite, Meaning, RegimeKind, Role, TableKind};
use clap::{Args, Parser, Subcommand, ValueHint};

use crate::declare::{AcceptFall, AcceptGaps, Declare, Policy};
use crate::evaluate::{Check, Review, Run};
use crate::explore::{Explore, SqlQuery};
use crate::export::{Export, Saved};
use crate::filter_flags::pair;
use crate::manual::Help;
use crate::release::{Decide, Gate, Register, Report};
use crate::sharing::{Retract, Slice, Team, Verify};
use crate::view_flags::{Subject, ViewFlags};

/// Keeps these apart from each command's own flags.
const FOR_ANY: &str = "For any command";

/// Keeps the record of what a forecasting agent said and did, and says how much it proves.
#[derive(Parser)]
#[command(
    name = "backsight",
    version,
    after_help = "Exit status: 0 done or ship; 1 hold, or verification failed; 2 bad usage or input; 3 hold only for lack of evidence."
)]
pub struct Arguments {
    /// The store's file, or a team store's postgres:// address [default: BACKSIGHT_STORE, else one in your data folder]
    #[arg(long, global = true, help_heading = FOR_ANY, value_name = "FILE|postgres://…")]
    pub store: Option<PathBuf>,
    /// Print one JSON object and nothing else
    #[arg(long, global = true, help_heading = FOR_ANY)]
    pub json: bool,
    /// Read the store as it stood at a decision
    #[arg(long, global = true, help_heading = FOR_ANY, value_name = "DECISION")]
    pub as_of: Option<String>,
    /// Preview the store as one client sees it
    #[arg(long, global = true, help_heading = FOR_ANY, value_name = "CLIENT", conflicts_with = "as_of")]
    pub as_client: Option<String>,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Fill the store with the synthetic demo
    Demo,
    /// Add files or folders to the store, all or nothing
    #[command(after_long_help = roles_help())]
    Import {
        /// Files, folders, patterns in quotes, or - for standard input
        #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
        paths: Vec<String>,
        /// Keep these paths as a source, for `refresh` and the window to read again
        #[arg(long)]
        keep: bool,
        #[command(flatten)]
        reading: ImportFlags,
    },
    /// Store each line of standard input as it comes, so that forecasts are witnessed
    Append(ImportFlags),
    /// Settle calls from the store's prices, and derive their regimes
    Settle,
    /// Derive a regime from a series, using only what was known when each call was made
    Regime(Regime),
    /// Print the conviction levels, or set some. Every client can read them
    Levels {
        #[arg(value_name = "NAME=CONFIDENCE", value_parser = level)]
        levels: Vec<ConvictionLevel>,
        /// Change what a level means, for every forecast that names it
        #[arg(long, value_name = "REASON")]
        correct: Option<String>,
        /// Send that reason to every client
        #[arg(long, requires = "correct")]
        tell_clients: bool,
    },
    /// Settle a claim that no price settles
    Resolve(Resolve),
    /// Two systems, paired on the questions or cases that both were given
    Compare {
        baseline: String,
        candidate: String,
        /// direction, calibration, outcomes, estimates, ranges, runs or routing [default: calibration where both give probabilities, else the first that both answer in]
        #[arg(long)]
        on: Option<ComparedOn>,
        #[command(flatten)]
        flags: ViewFlags,
    },
    /// Apply a suite's checks to the recorded runs, and append their verdicts
    Check(Check),
    /// Run an agent over a suite's cases, and check each run
    Run(Run),
    /// Give a person's verdict on an answer from the blind queue
    Review(Review),
    /// Register or amend studies, transfer cards, failures, maturity rulings and policies
    Register(Register),
    /// Ship or hold: one system against its policy
    Gate(Gate),
    /// Write a policy from two answers: which version is in use, and what is good enough
    Policy(Policy),
    /// Correct or supply the evidence class or the knowledge cutoff of a system's rows, or name it as the reference
    Declare(Declare),
    /// Say that a system's rows with no result hide nothing, so that the gate stops counting them against it
    AcceptGaps(AcceptGaps),
    /// Say that a system's standing falls need not hold it
    AcceptFall(AcceptFall),
    /// List the imports that were kept with --keep
    Sources {
        /// Stop reading this one
        #[arg(long, value_name = "ID")]
        forget: Option<String>,
    },
    /// Read what is new in the kept sources
    Refresh,
    /// Print the order of versions, or correct it
    Versions {
        /// Two or more, the oldest first
        #[arg(value_name = "SYSTEM")]
        systems: Vec<String>,
    },
    /// Record a decision to ship or to hold, with its reason
    Decide(Decide),
    /// Write a release report, a digest of a period, or a client's record
    Report(Report),
    /// Print a short line that stands for the whole record, to keep elsewhere
    Checkpoint,
    /// Write the example suites, profile and agent into a folder. It replaces no file
    Examples { folder: PathBuf },
    /// Withdraw a batch, such as an import, a rule, a review or a plan. It stays in the record
    Retract(Retract),
    /// Put a note beside every figure made from a batch
    Annotate(Annotate),
    /// Say that a batch must not count. It stays in the record
    Invalidate(Annotate),
    /// Print a dashboard, rows, or the record's log
    Show {
        view: Subject,
        #[command(flatten)]
        flags: ViewFlags,
    },
    /// Print one metric by one dimension down and another across, with every cell tested as one family
    Explore(Explore),
    /// Run SQL over forecasts, runs, verdicts, routes and prices
    Query(SqlQuery),
    /// List the views that were saved with --save, or run one again
    Saved(Saved),
    /// Write a table to a file or a pipe
    Export(Export),
    /// Check every hash and chain, and hold them to a checkpoint or an earlier slice
    Verify(Verify),
    /// Write a client's records and the shared ones to a signed file of their own
    Slice(Slice),
    /// Print the fingerprint of the key that your slices are signed with
    Fingerprint,
    /// Accept the issuer of a slice, by the fingerprint that they gave you
    Accept {
        fingerprint: String,
        /// You have accepted another key under this name, and the issuer has told you of a new one
        #[arg(long)]
        new_key: bool,
    },
    /// Copy the store to a file, or bring an earlier backup up to date
    Backup {
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Give the store what a backup has and it lacks. Nothing stored is replaced
    Restore { backup: PathBuf },
    /// Copy the store into an empty one, with its chains intact
    Copy {
        #[arg(long, value_name = "FILE|postgres://…")]
        to: PathBuf,
    },
    /// Set up a team store on PostgreSQL, and say who may use it
    #[command(subcommand)]
    Team(Team),
    /// Print the JSON Schema of the record's format
    Schema,
    /// Print or set the time zone in which the store's days are cut
    Zone {
        /// Such as America/New_York
        name: Option<String>,
    },
    #[command(flatten)]
    Help(Help),
}

#[derive(Args)]
pub struct ImportFlags {
    /// forecasts, outcomes, prices, regimes, runs or reported [default: what the roles suggest]
    #[arg(long = "as", value_name = "TABLE")]
    pub table: Option<TableKind>,
    /// Give a role to a column. For one of several outcomes: chance.LABEL, odds.LABEL, reference.LABEL or outcome.LABEL
    #[arg(long, value_name = "ROLE=COLUMN", value_parser = assignment)]
    pub map: Vec<Assignment>,
    /// Give a role one value for every row
    #[arg(long, value_name = "ROLE=VALUE", value_parser = assignment)]
    pub set: Vec<Assignment>,
    /// Say what a word means in a role's column, as in direction:overweight=up, outcome:'>0.2'=yes or check:toxicity=zero_passes
    #[arg(long, value_name = "ROLE:WORD=MEANING", value_parser = meaning)]
    pub means: Vec<Meaning>,
    /// Which list of a JSON document, by its dotted path [default: the only one with rows]
    #[arg(long, value_name = "PATH")]
    pub list: Option<String>,
    /// How its text is encoded, such as shift_jis [default: detected]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
    /// Which sheet of a workbook [default: the only one with a table]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// Give roles as for the last file with these columns, or as its headings and values suggest
    #[arg(long)]
    pub auto: bool,
    /// Say what would happen, and store nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Take the good rows, and record how many were left
    #[arg(long)]
    pub skip_bad: bool,
    /// Replace values that conflict with the store's
    #[arg(long, value_name = "REASON")]
    pub correct: Option<String>,
    /// Send that reason, and the text of outcomes that name no client, to the clients that they touch
    #[arg(long)]
    pub tell_clients: bool,
}

#[derive(Args)]
pub struct Annotate {
    /// The batch's id, as `import` and `show record` print it
    pub batch: String,
    #[arg(long, visible_alias = "note", value_name = "TEXT")]
    pub reason: String,
    /// Only this one of its reported runs, by its id or the start of it
    #[arg(long, value_name = "ID")]
    pub run: Option<String>,
    /// Send the text to the batch's clients
    #[arg(long)]
    pub tell_clients: bool,
}

#[derive(Args)]
pub struct Regime {
    /// trend, volatility or threshold; with none, lists the rules
    pub kind: Option<RegimeKind>,
    /// The dimension to make [default: the kind, or for a threshold the series]
    #[arg(long, requires = "kind")]
    pub name: Option<String>,
    /// The subject whose prices decide [default: each call's own]
    #[arg(long, value_name = "SUBJECT", requires = "kind")]
    pub series: Option<String>,
    /// How many sessions to look back [default: 20]
    #[arg(long, value_name = "SESSIONS", requires = "kind")]
    pub window: Option<u32>,
    /// For a trend: the move that counts as one [default: 2]
    #[arg(long, value_name = "PERCENT", requires = "kind")]
    pub band: Option<Finite>,
    /// For a threshold: where to cut
    #[arg(long, value_name = "20,30", value_delimiter = ',', allow_hyphen_values = true, requires = "kind")]
    pub at: Vec<Finite>,
    /// Send its name, series, cuts and labels to the clients whose calls it labels
    #[arg(long, requires = "kind")]
    pub tell_clients: bool,
}

#[derive(Args)]
pub struct Resolve {
    /// As `show queue` prints it
    pub question: String,
    /// yes, no, tie, void or unknowable; one of several outcomes, by its label; or the amount that came
    #[arg(allow_negative_numbers = true)]
    pub outcome: String,
    /// Where the outcome can be checked
    #[arg(long, value_name = "TEXT")]
    pub source: Option<String>,
    #[arg(long, value_name = "TEXT")]
    pub explanation: Option<String>,
    #[arg(long)]
    pub dataset: Option<String>,
    /// house, shared or client:NAME [default: each that forecast it]
    #[arg(long)]
    pub audience: Option<String>,
    /// Replace an earlier outcome
    #[arg(long, value_name = "REASON")]
    pub correct: Option<String>,
    /// Send the source, the explanation and that reason to the clients whose forecasts it settles
    #[arg(long)]
    pub tell_clients: bool,
}

fn assignment(text: &str) -> Result<Assignment, String> {
    pair(text).map(|(role, value)| Assignment { role, value })
}

/// The word may hold `=`, as `<=0.2` does.
fn meaning(text: &str) -> Result<Meaning, String> {
    let parts = text.split_once(':').and_then(|(role, rest)| Some((role, rest.rsplit_once('=')?)));
    let (role, (word, meaning)) = parts.ok_or("expected ROLE:WORD=MEANING")?;
    Ok(Meaning { role: role.to_owned(), word: word.to_owned(), meaning: meaning.to_owned() })
}

fn level(text: &str) -> Result<ConvictionLevel, String> {
    let (name, confidence) = pair(text)?;
    let confidence = confidence.strip_suffix('%').map_or_else(|| confidence.clone(), |percent| format!("{percent}e-2"));
    Ok(ConvictionLevel {
        name,
        confidence: confidence.parse().map_err(|_| "expected a confidence from 0 to 1, or a percent")?,
    })
}

fn roles_help() -> String {
    let mut roles = Vec::new();
    for info in TableKind::ALL.iter().flat_map(|&table| Role::describe_all(table)) {
        let mark = if Role::named_by(&info.role).is_some_and(Role::taken_by_name) { "" } else { "*" };
        roles.push((format!("{}{mark}", info.role), info.help));
    }
    roles.sort();
    roles.dedup();
    let lines: Vec<String> = roles.iter().map(|(role, help)| format!("  {role:<18}{help}")).collect();
    format!(
        "Roles (a column named like one takes it, unless the role is marked *; every other column is kept as a dimension):\n{}",
        lines.join("\n")
    )
}
