//! Runs an agent over cases, and judges what it did. It knows nothing of a store.
//!
//! A program runs only because the person asking named it. Nothing in a store or a file can start one.

mod conversation;
mod judging;
mod program;
mod workers;

pub use self::judging::{Judging, case_of, is_command, type_of};
pub use self::program::Program;
pub use self::workers::{COMMAND, Finished, Queue, Runner};
