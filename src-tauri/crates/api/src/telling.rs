//! The house's text reaches a client only where its writer chose to send it.

use backsight_record::words::{clipped, listed};
use backsight_record::{Audience, Catalog, Contract, NOT_SHARED, Record, Revisable};

/// A note or a reason as an audience's own chain holds it.
pub(crate) fn text_for(audience: &Audience, text: &str, tell_clients: bool) -> String {
    if tell_clients || *audience == Audience::House { text.to_owned() } else { NOT_SHARED.to_owned() }
}

/// The records to append for these, with the text of some kept in the house.
pub(crate) fn keeping_in_house(records: Vec<Record>, mut has_house_text: impl FnMut(&Record) -> bool) -> Vec<Record> {
    let mut stored = Vec::with_capacity(records.len());
    for record in records {
        if has_house_text(&record) {
            stored.extend(record.keeping_text_in_house());
        } else {
            stored.push(record);
        }
    }
    stored
}

/// Who outside the house reads these audiences: "Acme and Bolt", or "every client".
pub(crate) fn readers_in_words<'a>(audiences: impl IntoIterator<Item = &'a Audience>) -> Option<String> {
    let mut clients = Vec::new();
    for audience in audiences {
        match audience {
            Audience::Shared => return Some("every client".to_owned()),
            Audience::Client(name) => clients.push(name.to_string()),
            Audience::House => {}
        }
    }
    listed(&clients).map(|clients| clipped(&clients, 600))
}

/// Says where a text went, unless only the house reads these audiences. `text` is the sentence's subject.
pub(crate) fn where_it_goes<'a>(
    text: &str,
    audiences: impl IntoIterator<Item = &'a Audience>,
    tell_clients: bool,
) -> Option<String> {
    let readers = readers_in_words(audiences)?;
    if tell_clients {
        Some(format!("{text} goes to {readers}."))
    } else {
        Some(format!("{text} stays in the house, kept from {readers}."))
    }
}

/// Whether every client can already read this contract of the house's.
pub(crate) fn is_shared(catalog: &Catalog, contract: &Contract) -> bool {
    if contract.audience == Audience::Shared {
        return true;
    }
    let as_shared = Contract { audience: Audience::Shared, ..contract.clone() };
    let stored = catalog.contracts.get(&as_shared.key()).and_then(|entry| entry.current());
    stored.is_some_and(|stored| *stored == as_shared)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_houses_text_reaches_others_only_when_its_writer_says_so() {
        let audiences = [Audience::House, Audience::Shared, Audience::Client("Acme".into())];
        let texts = |tell_clients| audiences.each_ref().map(|audience| text_for(audience, "why", tell_clients));
        assert_eq!(texts(false), ["why", NOT_SHARED, NOT_SHARED]);
        assert_eq!(texts(true), ["why"; 3]);
    }
}
