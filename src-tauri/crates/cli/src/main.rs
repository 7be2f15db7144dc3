//! The command line: parse, call the api, print.

mod arguments;
mod commands;
mod declare;
mod evaluate;
mod explore;
mod export;
mod filter_flags;
mod grader_text;
mod import_text;
mod manual;
mod overview;
mod question_text;
mod release;
mod release_text;
mod run_text;
mod sharing;
mod sharing_text;
mod show;
mod terminal;
mod text;
mod view_flags;

use std::process::ExitCode;

use clap::Parser;

use crate::terminal::Status;

/// An import frees many small records as it builds large lists, and this allocator reuses the one for the other.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// clap repeats an argument that it does not understand, and an address may have a password in it.
fn without_password(error: clap::Error) -> clap::Error {
    let said = error.to_string();
    let is_repeated = |argument: &str| backsight_api::may_hold_password(argument) && said.contains(argument);
    if error.use_stderr() && std::env::args_os().any(|argument| is_repeated(&argument.to_string_lossy())) {
        let message = "An address is in the wrong place. Give a team store with --store, or to `copy` with --to.\n";
        return clap::Error::raw(error.kind(), message);
    }
    error
}

fn main() -> ExitCode {
    backsight_api::serve_queries();
    backsight_api::start_log();
    let arguments = arguments::Arguments::try_parse().unwrap_or_else(|error| without_password(error).exit());
    let run = || terminal::with_progress(|progress| commands::run(&arguments, progress))?.print(arguments.json);
    match backsight_api::catch_panic(run) {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            terminal::print_error(&error);
            ExitCode::from(Status::BadUsageOrInput as u8)
        }
    }
}
