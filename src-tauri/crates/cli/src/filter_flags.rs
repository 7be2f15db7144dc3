//! The flags that choose rows, which several commands share.

use backsight_api::{Condition, Filter};
use clap::Args;

#[derive(Args)]
pub struct FilterFlags {
    /// Only rows with this value; several values of one dimension are alternatives
    #[arg(long = "where", value_name = "DIM=VALUE", value_parser = condition)]
    conditions: Vec<Condition>,
    /// The first day, as YYYY-MM-DD
    #[arg(long, value_name = "DATE")]
    from: Option<String>,
    /// The last day
    #[arg(long, value_name = "DATE")]
    to: Option<String>,
    /// Only each system's last forecast on each question
    #[arg(long)]
    last_only: bool,
}

impl FilterFlags {
    pub fn filter(&self) -> Filter {
        Filter {
            conditions: self.conditions.clone(),
            from: self.from.clone(),
            to: self.to.clone(),
            last_only: self.last_only,
        }
    }
}

pub fn pair(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

fn condition(text: &str) -> Result<Condition, String> {
    pair(text).map(|(dimension, value)| Condition { dimension, value })
}
