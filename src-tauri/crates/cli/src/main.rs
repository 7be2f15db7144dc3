//! The command line: parse, call the api, print.

mod arguments;
mod commands;
mod evaluate;
mod grader_text;
mod run_text;
mod show;
mod terminal;
mod text;

use std::process::ExitCode;

use clap::Parser;

/// An import frees many small records as it builds large lists, and this allocator reuses the one for the other.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit statuses are a contract.
const VERIFICATION_FAILED: u8 = 1;
const BAD_USAGE_OR_INPUT: u8 = 2;

fn main() -> ExitCode {
    let arguments = arguments::Arguments::parse();
    match terminal::with_progress(|progress| commands::run(&arguments, progress))
        .and_then(|output| output.print(arguments.json))
    {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(VERIFICATION_FAILED),
        Err(error) => {
            terminal::print_error(&error);
            ExitCode::from(BAD_USAGE_OR_INPUT)
        }
    }
}
