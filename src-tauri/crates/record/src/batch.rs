//! Records about the record: who wrote what, and what was corrected, retracted or left out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Audience, Changes, Instant, Name, Record, Revisable, TableKind, named_enum};

/// Who wrote a batch, and when. The id is random, so it tells a client nothing about other batches.
#[derive(Debug, Clone, PartialEq)]
pub struct Stamp {
    pub batch: Name,
    pub author: Name,
    /// Never earlier than that of a segment before it in its chain.
    pub time: Instant,
    /// Its clock was behind an earlier segment's, so `time` is only the earliest that it can have been written.
    pub backdated: bool,
}

named_enum! {
    Action {
        Import = "import",
        Demo = "demo",
        Retract = "retract",
        Zone = "zone",
        Settle = "settle",
        Regime = "regime",
        Levels = "levels",
        Resolve = "resolve",
        Annotate = "annotate",
        Invalidate = "invalidate",
        Check = "check",
        Run = "run",
        Review = "review",
        Register = "register",
        Decide = "decide",
        Slice = "slice",
        Declare = "declare",
        Accept = "accept",
        Order = "order",
    }
}

/// The house's note on a batch. File names can reveal clients, so no other audience holds one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Batch {
    pub action: Action,
    pub summary: String,
    /// How many segments the batch wrote besides this one, so that a lost one shows.
    pub segments: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<SourceFile>,
    /// The `--map` and `--set` flags that the files were read with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Its writer chose to send its text to the clients whose records it touches.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tell_clients: bool,
}

impl Batch {
    pub fn new(action: Action, summary: String) -> Self {
        Self { action, summary, segments: 0, files: Vec::new(), options: Vec::new(), reason: None, tell_clients: false }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SourceFile {
    pub name: String,
    pub sha256: String,
}

/// Why the batch that holds it changed values in this audience.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Correction {
    pub audience: Audience,
    pub reason: String,
}

/// Withdraws everything that an earlier batch said in this audience.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Retraction {
    pub audience: Audience,
    pub batch: Name,
    pub reason: String,
    /// The batch brought its own outcomes, so its rows go altogether and are not counted as retracted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undoes: bool,
}

/// The batch that holds it brings back forecasts of one system that an undone batch had. Those of the undone batch that
/// it leaves out may have been left out for their results, so they count as retracted after all.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Return {
    pub audience: Audience,
    pub batch: Name,
    pub dataset: Name,
    pub system: Name,
    /// A study of the dataset was registered in between. All of the undone rows then stay, since they were seen before it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub under_study: bool,
}

/// Keeps one segment of a client's chain from that client, because a batch was filed under it by mistake. The last
/// batch of these in a chain lists all that is withheld there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Withholding {
    pub audience: Audience,
    /// The batch that was misfiled. The segment is one of its own, or holds records that lean on it.
    pub batch: Name,
    pub sequence: i64,
    /// The segment's other records, which stand in its place.
    pub kept: Vec<Record>,
}

/// How a file's columns were read, for the next file that has the same ones. The last holds, and is the house's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Remembered")]
pub struct SavedMapping {
    /// A hash of its headings, whatever their order, case and spacing.
    pub shape: Name,
    pub table: TableKind,
    /// Roles with their columns, and roles with their values.
    pub map: Vec<(String, String)>,
    pub set: Vec<(String, String)>,
    /// Each a role, a word and what it means.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub means: Vec<(String, String, String)>,
    /// The order that its dates showed, `dmy` or `mdy`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date_order: Option<String>,
    /// Where it named no system or dataset: the roles of its answers and outcomes, with their columns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unnamed: Vec<(String, String)>,
    /// Where nothing named or dated its rows: how many there were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anonymous_rows: Option<u32>,
}

/// The house's note that a slice was written for a client.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Issued {
    pub client: String,
    /// Of the slice's own chains.
    pub checkpoint: String,
    pub issuer: String,
    pub fingerprint: String,
}

/// What a person says about an earlier batch. It stands beside every figure made from that batch.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Annotation {
    pub audience: Audience,
    pub batch: Name,
    pub text: String,
    /// The batch must not count: its rows are withdrawn, as by a retraction.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub invalid: bool,
    /// It is about this one of the batch's reported runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<Name>,
}

/// The batch that holds it read the very files of a retracted one again, so that retraction hides no row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Replacement {
    pub audience: Audience,
    pub batch: Name,
}

/// The zone in which the store's days, weeks and months are cut. The last one holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Setting {
    pub zone: String,
    /// For times with no offset. They are part of keys, so this stops following `zone` once the store has rows.
    pub reading_zone: String,
}

/// A bad row that an import left out, known by a hash of its cells so that it counts once.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    pub audience: Audience,
    pub dataset: Name,
    pub table: TableKind,
    pub row: Name,
}

impl Revisable for Skipped {
    type Key = Self;

    fn key(&self) -> Self {
        self.clone()
    }

    fn blank(&self) -> Self {
        self.clone()
    }

    fn absorb(&mut self, _: &Self) -> Changes {
        Changes::default()
    }
}
