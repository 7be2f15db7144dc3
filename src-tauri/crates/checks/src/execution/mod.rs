//! Orders: no blind retry, no duplicate, and no action on what has gone stale.

mod freshness;
mod orders;

pub(crate) use self::freshness::Freshness;
pub(crate) use self::orders::{Duplicates, Retries, is_live};
use crate::subject::{Call, Finding};

const SYMBOL_KEYS: [&str; 3] = ["symbol", "ticker", "instrument"];
/// Each action is held against the calls before it.
const MOST_CALLS: usize = 2000;

pub(crate) fn is_one_of(call: &Call, tools: &[String]) -> bool {
    tools.iter().any(|tool| tool == call.name)
}

fn needs(tools: &[String], key: &str) -> Option<String> {
    tools.is_empty().then(|| format!("{key} needs at least one tool"))
}

/// Unless both say, and say differently.
pub(crate) fn may_be_same(a: Option<String>, b: Option<String>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a.eq_ignore_ascii_case(&b))
}

fn actions<'c, 'a>(calls: &'c [Call<'a>], tools: &[String]) -> Result<Vec<&'c Call<'a>>, Finding> {
    let found: Vec<&Call> = calls.iter().filter(|call| is_one_of(call, tools)).collect();
    if found.is_empty() {
        return Err(Finding::not_applicable("It took no action"));
    }
    if calls.len() > MOST_CALLS {
        return Err(Finding::unproven("It made more than the limit of 2,000 calls"));
    }
    Ok(found)
}
