//! Sentences that the views share.

use backsight_record::words::{count, to_u32};
use backsight_view::{FigureTable, Finding};

/// More slices than this are in the table, but not in its chart.
pub(crate) const MOST_PLOTTED: usize = 40;

/// More lines than this on one chart cannot be told apart.
pub(crate) const MOST_CURVES: usize = 8;

/// The second sentence of a headline. `rival` follows "beats".
pub(crate) fn verdict(finding: Finding, rival: &str) -> String {
    match finding {
        Finding::Better => format!("That beats {rival}."),
        Finding::Worse => format!("That is worse than {rival}."),
        Finding::NotEstablished | Finding::Descriptive => "An edge is not established.".to_owned(),
    }
}

/// Which slices have a finding, in a sentence that starts with a space.
pub(crate) fn slice_findings(slices: Option<&FigureTable>, rival: &str) -> String {
    let Some(table) = slices.filter(|table| table.rows.len() > 1) else { return String::new() };
    let with = |finding: Finding| {
        let found = table.rows.iter().filter(|slice| slice.lead().claim.finding == finding);
        match found.map(|slice| slice.label.as_str()).collect::<Vec<_>>().as_slice() {
            [] => None,
            [only] => Some((*only).to_owned()),
            [first @ .., last] if first.len() < 3 => Some(format!("{} and {last}", first.join(", "))),
            many => Some(format!("{} of {}", many.len(), table.rows.len())),
        }
    };
    let by = table.heading.to_lowercase();
    match (with(Finding::Better), with(Finding::Worse)) {
        (None, None) => format!(" By {by}, none is shown to beat {rival}."),
        (Some(better), None) => format!(" By {by}, it beats {rival} in {better}."),
        (None, Some(worse)) => format!(" By {by}, it is worse than {rival} in {worse}."),
        (Some(better), Some(worse)) => format!(" By {by}, it beats {rival} in {better}, and is worse in {worse}."),
    }
}

/// " Showing the first 40 of 72.", where a chart was cut.
pub(crate) fn cut_note(which: &str, shown: usize, total: usize, noun: &str) -> String {
    if shown < total {
        format!(" Showing the {which} {shown} of {} {noun}.", count(to_u32(total)))
    } else {
        String::new()
    }
}
