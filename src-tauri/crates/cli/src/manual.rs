//! The man page and the shells' completions, made from the arguments so that neither can fall behind them.

use backsight_api::{Error, Result};
use clap::{Arg, Command, Subcommand};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use serde_json::json;

use crate::terminal::Output;

const ENVIRONMENT: [(&str, &str); 4] = [
    ("BACKSIGHT_STORE", "The store, where --store is not given."),
    ("BACKSIGHT_AUTHOR", "The name that batches are recorded under, in place of your login."),
    ("BACKSIGHT_KEY", "The file of the key that slices are signed with, in place of the one in your data folder."),
    ("PGPASSWORD", "The password of a team store."),
];

#[derive(Subcommand)]
pub enum Help {
    /// Print the script that completes these commands in a shell
    Completions { shell: Shell },
    /// Print the man page of every command, as roff
    Manual,
}

impl Help {
    pub fn run(&self, command: Command) -> Result<Output> {
        let mut bytes = Vec::new();
        let field = match self {
            Self::Completions { shell } => {
                let mut command = command.mut_args(completable);
                command = command.mut_subcommands(|command| command.mut_args(completable));
                clap_complete::generate(*shell, &mut command, "backsight", &mut bytes);
                "script"
            }
            Self::Manual => {
                write_page(&mut bytes, command).map_err(Error::internal)?;
                "manual"
            }
        };
        let text = String::from_utf8_lossy(&bytes);
        Output::new(&json!({ field: text }), text.lines().map(str::to_owned).collect())
    }
}

/// zsh would take the colon in `FILE|postgres://…` for the end of the value's name.
fn completable(argument: Arg) -> Arg {
    let has_colon = argument.get_value_names().unwrap_or_default().iter().any(|name| name.contains(':'));
    if has_colon { argument.value_name("STORE") } else { argument }
}

fn write_page(page: &mut Vec<u8>, command: Command) -> std::io::Result<()> {
    let man = Man::new(command.clone());
    let release = concat!("Backsight ", env!("CARGO_PKG_VERSION"));
    Roff::new().control("TH", ["BACKSIGHT", "1", "\"\"", release, "User Commands"]).to_writer(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    man.render_options_section(page)?;
    Roff::new().control("SH", ["COMMANDS"]).to_writer(page)?;
    for subcommand in command.get_subcommands() {
        write_command(page, "backsight", subcommand)?;
    }
    let mut end = Roff::new();
    end.control("SH", ["ENVIRONMENT"]);
    for (name, meaning) in ENVIRONMENT {
        end.control("TP", []).text([bold(name)]).text([roman(meaning)]);
    }
    end.control("SH", ["EXIT STATUS"]).text(command.get_after_help().map(|help| roman(help.to_string())).as_slice());
    end.control("SH", ["SEE ALSO"]).text([bold("backsight-desktop"), roman("(1)")]).to_writer(page)
}

/// Without the options that every command shares, which the page gives once.
fn write_command(page: &mut Vec<u8>, parent: &str, command: &Command) -> std::io::Result<()> {
    let name = format!("{parent} {}", command.get_name());
    let mut alone = command.clone().bin_name(name.as_str()).disable_help_flag(true);
    let mut head = Roff::new();
    head.control("SS", [name.as_str()]).text([roman(alone.render_usage().to_string())]);
    if let Some(about) = command.get_long_about().or(command.get_about()) {
        head.control("PP", []).text([roman(about.to_string())]);
    }
    head.to_writer(page)?;
    let mut options = Vec::new();
    Man::new(alone).render_options_section(&mut options)?;
    // They come under a heading that would end the section of commands.
    page.extend(options.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.starts_with(b".SH")).flatten());
    if let Some(more) = command.get_after_long_help().or(command.get_after_help()) {
        let mut table = Roff::new();
        table.control("PP", []).control("nf", []).text([roman(more.to_string())]).control("fi", []).to_writer(page)?;
    }
    command.get_subcommands().try_for_each(|inner| write_command(page, &name, inner))
}
