//! Text that a person typed into a form or a flag.

use backsight_record::{Error, Name, Result};

/// A form's optional text, unless it is blank.
pub(crate) fn given(text: &Option<String>) -> Option<Name> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(Name::from)
}

pub(crate) fn required_reason(reason: &str) -> Result<String> {
    match reason.trim() {
        "" => Err(Error::usage("A reason is needed, and stays in the record.")),
        reason if reason.len() > 10_000 => Err(Error::usage("A reason can have at most 10,000 bytes.")),
        reason => Ok(reason.to_owned()),
    }
}
