//! One set of columns from the rows of several.

use std::collections::BTreeSet;

use backsight_record::words::tally;
use rayon::prelude::*;

use super::arrange::DERIVED_PREFIX;
use super::column::{BLANK_CODE, Column, Dictionary};
use super::{Columns, RowId};

const UNSEEN: u32 = u32::MAX;

/// A row of one of the parts.
pub(crate) type Source = (u32, RowId);

fn gathered(parts: &[&Column], order: &[Source]) -> Column {
    if let Some(first) = parts.first().filter(|first| first.is_constant() && parts.iter().all(|part| part == *first)) {
        return (*first).clone();
    }
    if parts.iter().any(|part| part.is_numeric) {
        return Column::of_numbers(order.iter().map(|&(part, row)| parts[part as usize].number(row)));
    }
    let mut dictionary = Dictionary::default();
    let mut recoded: Vec<Vec<u32>> = parts.iter().map(|part| vec![UNSEEN; part.values as usize + 1]).collect();
    let code = |&(part, row): &Source| {
        let column = parts[part as usize];
        let old = column.code(row);
        let new = &mut recoded[part as usize][old as usize];
        if *new == UNSEEN {
            *new = column.bytes(old).map_or(BLANK_CODE, |value| dictionary.code(value));
        }
        *new
    };
    let codes: Vec<u32> = order.iter().map(code).collect();
    dictionary.into_column(&codes)
}

impl Columns {
    /// These rows, in this order, exactly as if they had been built together. There must be at least one. A column
    /// is dropped if it `is_optional` and none of them has a value in it.
    pub fn merged(parts: &[&Self], order: &[Source], is_optional: impl Fn(&str) -> bool + Sync) -> Self {
        let names: BTreeSet<&String> = parts.iter().flat_map(|part| part.by_name.keys()).collect();
        let names: Vec<&String> = names.into_iter().filter(|name| !name.starts_with(DERIVED_PREFIX)).collect();
        let gather = |name: &&String| {
            let column = gathered(&parts.iter().map(|part| part.get(name)).collect::<Vec<_>>(), order);
            (column.values > 0 || !is_optional(name)).then(|| ((*name).clone(), column))
        };
        Self {
            rows: tally(order.len()),
            own: parts.first().map(|part| part.own.clone()).unwrap_or_default(),
            by_name: names.par_iter().with_max_len(1).filter_map(gather).collect(),
        }
    }
}
