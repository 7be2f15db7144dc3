//! The flags that choose rows, which several commands share.

use backsight_api::{Condition, DateKind, Filter, Inequality, Sign};
use clap::Args;

#[derive(Clone)]
enum Test {
    Is(Condition),
    Compares(Inequality),
}

#[derive(Args)]
pub struct FilterFlags {
    /// Only rows with this value; several values of one dimension are alternatives. Also != > >= < <=
    #[arg(long = "where", value_name = "DIM=VALUE", value_parser = condition)]
    conditions: Vec<Test>,
    /// The first day, as YYYY-MM-DD, or counted back from today: 7d, 2w, 3m or 1y
    #[arg(long, value_name = "DATE")]
    from: Option<String>,
    /// The last day
    #[arg(long, value_name = "DATE")]
    to: Option<String>,
    /// Which of a forecast's dates those are of: due or made [default: due]
    #[arg(long, value_name = "KIND")]
    date: Option<DateKind>,
    /// Only each system's last forecast on each question
    #[arg(long)]
    last_only: bool,
}

impl FilterFlags {
    pub fn filter(&self) -> Filter {
        let mut filter = Filter {
            from: self.from.clone(),
            to: self.to.clone(),
            date: self.date,
            last_only: self.last_only,
            ..Filter::default()
        };
        for test in self.conditions.iter().cloned() {
            match test {
                Test::Is(condition) => filter.conditions.push(condition),
                Test::Compares(comparison) => filter.inequalities.push(comparison),
            }
        }
        filter
    }
}

pub fn pair(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

/// A name may hold `<` or `>`, so the sign is at the first `=` if there is one.
fn condition(text: &str) -> Result<Test, String> {
    let end = text
        .find('=')
        .or_else(|| text.find(['<', '>']))
        .ok_or("expected NAME=VALUE, or a comparison such as NAME>5")?;
    let (named, value) = text.split_at(end + 1);
    match Sign::ALL.iter().find_map(|&sign| Some((sign, named.strip_suffix(sign.name())?))) {
        Some((sign, dimension)) => Ok(Test::Compares(Inequality {
            dimension: dimension.trim().to_owned(),
            sign,
            value: value.trim().to_owned(),
        })),
        None => pair(text).map(|(dimension, value)| Test::Is(Condition { dimension, value })),
    }
}
