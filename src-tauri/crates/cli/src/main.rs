//! The command line: parse, call the api, print.

mod arguments;
mod commands;
mod custody;
mod custody_text;
mod evaluate;
mod grader_text;
mod release;
mod release_text;
mod run_text;
mod show;
mod terminal;
mod text;

use std::process::ExitCode;

use clap::Parser;

use crate::terminal::Status;

/// An import frees many small records as it builds large lists, and this allocator reuses the one for the other.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let arguments = arguments::Arguments::parse();
    match terminal::with_progress(|progress| commands::run(&arguments, progress))
        .and_then(|output| output.print(arguments.json))
    {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            terminal::print_error(&error);
            ExitCode::from(Status::BadUsageOrInput as u8)
        }
    }
}
