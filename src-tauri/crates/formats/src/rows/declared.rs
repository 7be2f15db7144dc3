//! Whose rows they are and what evidence they are is never overruled by a flag, and "no value" is no client.

use std::collections::HashSet;

use backsight_record::words::clipped;
use backsight_record::{Audience, BLANK, Error, EvidenceClass, Remedy, Result};

use crate::cells::is_absent;
use crate::table::plain_name;
use crate::{Layout, Role, Table};

/// Whether a client's name is only a way of writing that there is none.
pub(super) fn names_nobody(name: &str) -> bool {
    const OTHER_WORDS: [&str; 11] =
        [BLANK, "(blank)", "(null)", "n.a.", "n\\a", "nil", "undefined", "unknown", "--", "–", "?"];
    if is_absent(name) || OTHER_WORDS.iter().any(|word| name.eq_ignore_ascii_case(word)) {
        return true;
    }
    !name.is_ascii() && Audience::Client(name.into()).folded().client().is_some_and(is_absent)
}

/// What a cell or a flag says, where two of them can disagree.
#[derive(PartialEq)]
enum Declared {
    Audience(Audience),
    Evidence(EvidenceClass),
}

/// Nothing for a blank, or for text of another kind: a column named `evidence` often holds sources.
fn declared(role: Role, text: &str) -> Option<Declared> {
    if role == Role::Evidence {
        return text.parse().ok().map(Declared::Evidence);
    }
    let audience = match role {
        Role::Client if names_nobody(text) => return None,
        Role::Client => Audience::for_client(text).ok()?,
        _ => text.parse::<Audience>().ok()?,
    };
    Some(Declared::Audience(audience.folded()))
}

pub(super) struct GivenRoles<'a> {
    /// Those that were given a column, or were told to take none.
    pub mapped: &'a [Role],
    /// Roles with their columns, as they were for the last file of this shape.
    pub remembered: &'a [(String, String)],
}

/// The columns that have a role, or that would have it but for a fixed value.
fn columns_of(table: &Table, layout: &Layout, roles: &GivenRoles, role: Role) -> Vec<usize> {
    if roles.mapped.contains(&role) || !layout.columns(role).is_empty() {
        return layout.columns(role).to_vec();
    }
    let remembered = roles.remembered.iter().filter(|(name, _)| Role::named_by(name) == Some(role));
    let mut headings: Vec<String> = remembered.map(|(_, heading)| plain_name(heading)).collect();
    headings.push(role.name().to_owned());
    let is_shadowed =
        |&column: &usize| headings.contains(&plain_name(&table.columns[column].name)) && layout.is_free(column);
    (0..table.columns.len()).filter(is_shadowed).collect()
}

/// The columns with no role that hold a client's name, whatever their headings.
fn columns_naming(table: &Table, layout: &Layout, client: &str) -> Vec<usize> {
    let names_it =
        |&column: &usize| layout.is_free(column) && table.values(column).any(|cell| cell.eq_ignore_ascii_case(client));
    (0..table.columns.len()).filter(names_it).collect()
}

/// The line and the text of the first cell that says otherwise than a flag. In a column that names clients, a blank
/// says that its row is the house's.
fn first_contradiction<'a>(table: &'a Table, column: usize, role: Role, flag: &Declared) -> Option<(u32, &'a str)> {
    let mut seen = HashSet::new();
    let mut blank = None;
    let mut agrees = false;
    for row in table.good_rows() {
        let cell = row.cell(column);
        if !seen.insert(cell) {
            continue;
        }
        match declared(role, cell) {
            None if role != Role::Evidence && names_nobody(cell) => blank = blank.or(Some((row.line, cell))),
            None | Some(Declared::Evidence(EvidenceClass::Unstated)) => {}
            Some(stated) if stated == *flag => agrees = true,
            Some(_) => return Some((row.line, cell)),
        }
    }
    if agrees && *flag != Declared::Audience(Audience::House) { blank } else { None }
}

/// Fails for the whole table, since skipping the rows that disagree would hide that the flag is wrong.
pub(super) fn check_flags(table: &Table, layout: &Layout, roles: &GivenRoles) -> Result<()> {
    let pairs = [
        (Role::Client, Role::Client),
        (Role::Client, Role::Audience),
        (Role::Audience, Role::Audience),
        (Role::Audience, Role::Client),
        (Role::Evidence, Role::Evidence),
    ];
    for (set, read) in pairs {
        let Some(value) = layout.fixed(set) else { continue };
        let Some(flag) = declared(set, value) else { continue };
        let mut columns = columns_of(table, layout, roles, read);
        if read == Role::Client
            && !roles.mapped.contains(&read)
            && matches!(flag, Declared::Audience(Audience::Client(_)))
        {
            columns.extend(columns_naming(table, layout, value.strip_prefix("client:").unwrap_or(value)));
        }
        for column in columns {
            if let Some((line, cell)) = first_contradiction(table, column, read, &flag) {
                let found = if cell.is_empty() { "a blank".to_owned() } else { format!("\"{}\"", clipped(cell, 80)) };
                let message = format!(
                    "The {set} is set to \"{value}\", but line {line} of {} has {found} in the column {}, so nothing was stored.",
                    table.file, table.columns[column].name
                );
                let hint = format!("Leave the {set} to the column. If that means something else, take its role away.");
                let refusal = Error::usage(message).hint(hint).remedy(Remedy::MapRole { role: read.to_string() });
                return Err(refusal.remedy(Remedy::FreeRole { role: read.to_string() }));
            }
        }
    }
    Ok(())
}
