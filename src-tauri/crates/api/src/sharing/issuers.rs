//! The key that this user signs slices with, and the issuers whose keys they have accepted. Neither is in any store.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use backsight_files::PendingFile;
use backsight_record::words::cause_of;
use backsight_record::{Error, ErrorCode, Result};
use backsight_store::IssuerKey;
use unicode_normalization::UnicodeNormalization;

use crate::environment::in_data_folder;
use crate::paths::create_parent;

const ACCEPTED: &str = "accepted-issuers.txt";

fn failed(path: &Path, cause: &std::io::Error) -> Error {
    Error::new(ErrorCode::Io, format!("Cannot use {}: {}.", path.display(), cause_of(cause)))
}

fn key_file() -> Result<PathBuf> {
    let named = std::env::var_os("BACKSIGHT_KEY").filter(|path| !path.is_empty());
    named.map_or_else(|| in_data_folder("issuer.key"), |path| Ok(path.into()))
}

pub(crate) fn existing_key() -> Result<Option<IssuerKey>> {
    let path = key_file()?;
    let text = match std::fs::read_to_string(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        text => text.map_err(|cause| failed(&path, &cause))?,
    };
    let seed = hex::decode(text.trim()).ok().and_then(|seed| <[u8; 32]>::try_from(seed).ok());
    let seed = seed.ok_or_else(|| {
        Error::new(ErrorCode::BadFile, format!("{} is not an issuer's key, and was left as it is.", path.display()))
    })?;
    Ok(Some(IssuerKey::from_seed(&seed)))
}

/// Made when it is first needed, in a file that only its owner can read. On Windows it is as private as its folder.
pub(crate) fn key() -> Result<IssuerKey> {
    if let Some(key) = existing_key()? {
        return Ok(key);
    }
    let path = key_file()?;
    let make = || {
        create_parent(&path).map_err(|cause| failed(&path, &cause))?;
        let seed = hex::encode(rand::random::<[u8; 32]>());
        PendingFile::written(&path, |out| writeln!(out, "{seed}")).map_err(|cause| failed(&path, &cause))?.add()
    };
    // Another program may have made one meanwhile, and then that is the key.
    let made = make();
    existing_key()?.ok_or_else(|| made.err().unwrap_or_else(|| Error::internal("the key was not kept")))
}

/// Of this user's key, to give to a client by some other way than the slice.
pub fn issuer_fingerprint() -> Result<String> {
    Ok(key()?.fingerprint())
}

/// What this reader knows of the key that a slice is signed with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Trust {
    Accepted,
    Unconfirmed,
    /// An issuer of that name is accepted, and this key is not one of theirs.
    OtherKey,
}

/// A name without the differences that a reader would overlook: case, spacing, punctuation, Unicode form, and
/// characters that do not show.
fn plain_name(name: &str) -> String {
    // Unicode counts these two blanks as letters.
    let fillers = ['\u{115f}', '\u{1160}'];
    let folded = name.nfkc().collect::<String>().to_uppercase().to_lowercase();
    folded.nfkc().filter(|letter| letter.is_alphanumeric() && !fillers.contains(letter)).collect()
}

/// Each fingerprint with its issuer's name. A list that cannot be read is an error, or it would let any key pass.
fn accepted_issuers() -> Result<Vec<(String, String)>> {
    let Ok(path) = in_data_folder(ACCEPTED) else { return Ok(Vec::new()) };
    let lines = match std::fs::read_to_string(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        lines => lines.map_err(|cause| failed(&path, &cause))?,
    };
    let mut issuers = Vec::new();
    for (fingerprint, name) in lines.lines().filter_map(|line| line.trim().split_once(' ')) {
        // A line that was edited by hand may have lost its quotes.
        let name = serde_json::from_str::<String>(name).unwrap_or_else(|_| name.to_owned());
        issuers.push((fingerprint.to_owned(), name));
    }
    Ok(issuers)
}

/// A key is accepted under one name, so that one issuer cannot sign as another.
pub(crate) fn trust(fingerprint: &str, issuer: &str) -> Result<Trust> {
    let plain = plain_name(issuer);
    let mut namesakes = accepted_issuers()?;
    namesakes.retain(|(_, name)| plain_name(name) == plain);
    if namesakes.iter().any(|(key, name)| key == fingerprint && name == issuer) {
        Ok(Trust::Accepted)
    } else if namesakes.is_empty() || namesakes.iter().any(|(key, _)| key == fingerprint) {
        Ok(Trust::Unconfirmed)
    } else {
        Ok(Trust::OtherKey)
    }
}

/// The fault of a slice that has [`Trust::OtherKey`].
pub(crate) fn other_key_fault(issuer: &str) -> String {
    format!("it is signed as {issuer}, with another key than the one that you accepted under that name")
}

/// An issuer's earlier keys stay accepted, so that its earlier slices still verify.
pub(crate) fn accept(fingerprint: &str, issuer: &str, is_new_key: bool) -> Result<()> {
    match trust(fingerprint, issuer)? {
        Trust::Accepted => return Ok(()),
        Trust::OtherKey if !is_new_key => {
            let message = format!("You have accepted another key for {issuer}, so nothing was accepted.");
            return Err(Error::new(ErrorCode::Conflict, message).hint(
                "Ask them, by a way that you already trust, whether they have a new key. If so, accept the \
                 fingerprint that they give you with --new-key.",
            ));
        }
        Trust::OtherKey | Trust::Unconfirmed => {}
    }
    let path = in_data_folder(ACCEPTED)?;
    let add = || {
        create_parent(&path)?;
        let mut list = std::fs::OpenOptions::new().create(true).append(true).open(&path)?;
        writeln!(list, "{fingerprint} {}", serde_json::Value::from(issuer))
    };
    add().map_err(|cause| failed(&path, &cause))
}

#[cfg(test)]
mod tests {
    use super::plain_name;

    #[test]
    fn names_that_a_reader_would_take_for_one_are_one() {
        for lookalike in ["ACME  Ltd.", "Ａcme Ltd", "Ac\u{200b}me Ltd", "Acme\u{3164}Ltd"] {
            assert_eq!(plain_name(lookalike), plain_name("Acme Ltd"), "{lookalike}");
        }
        assert_ne!(plain_name("Acme 2 Ltd"), plain_name("Acme Ltd"));
    }
}
