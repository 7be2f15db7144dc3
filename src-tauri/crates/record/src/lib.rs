//! The vocabulary: records, scopes and figures, and what makes them valid. No I/O and no clock.

// So that `named_enum!` can name this crate wherever it is used.
extern crate self as backsight_record;

mod audience;
mod batch;
mod books;
mod cases;
mod catalog;
mod check_meaning;
mod claim;
mod contract;
mod control;
mod conviction;
mod declaration;
mod entry;
mod error;
mod evidence;
mod exchange;
mod figure;
mod filter;
mod forecast;
mod governance;
mod house_text;
mod import_question;
mod market;
mod merge;
mod moment;
mod number;
mod panel;
mod plans;
pub mod plot;
mod profile;
mod progress;
mod record;
mod remedy;
mod reported;
mod run;
mod selection;
mod spread;
mod text_form;
mod trace;
mod undo;
mod verdict;
pub mod words;

pub use audience::*;
pub use batch::*;
pub use books::{QuestionRecords, RunRecords, of_run, referred};
pub use cases::*;
pub use catalog::{Catalog, Contents};
pub use check_meaning::{CheckMeaning, ScoreMeaning};
pub use claim::*;
pub use contract::*;
pub use control::*;
pub use conviction::*;
pub use declaration::*;
pub use entry::{Book, Entry, Revision, Withdrawal, enter, restore_text};
pub use error::*;
pub use evidence::*;
pub use exchange::*;
pub use figure::*;
pub use filter::*;
pub use forecast::*;
pub use governance::*;
pub use house_text::*;
pub use import_question::{Doubt, ImportOption, ImportQuestion};
pub use market::*;
pub use merge::*;
pub use moment::*;
pub use number::*;
pub use panel::*;
pub use plans::*;
pub use profile::*;
pub use progress::*;
pub use record::*;
pub use remedy::Remedy;
pub use reported::*;
pub use run::*;
#[doc(hidden)]
pub use schemars;
pub use selection::*;
pub use spread::*;
use text_form::as_text;
pub use trace::*;
pub use undo::{Returned, returned_runs};
pub use verdict::*;

/// A short hash of anything's JSON, to tell its versions apart.
pub fn digest(value: &impl serde::Serialize) -> Name {
    use sha2::Digest;
    hex::encode(&sha2::Sha256::digest(serde_json::to_vec(value).unwrap_or_default())[..6]).into()
}
