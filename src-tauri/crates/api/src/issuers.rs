//! The key that this user signs slices with, and the issuers whose keys they have accepted. Neither is in any store.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use backsight_record::words::cause_of;
use backsight_record::{Error, ErrorCode, Result};
use backsight_store::IssuerKey;

use crate::access::in_data_folder;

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
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        writeln!(draft, "{}", hex::encode(rand::random::<[u8; 32]>()))?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(&path).map(drop).map_err(|cause| cause.error)
    };
    // Another program may have made one meanwhile, and then that is the key.
    let made = make();
    existing_key()?.ok_or_else(|| {
        made.err().map_or_else(|| Error::internal("the key was not kept"), |cause| failed(&path, &cause))
    })
}

/// Of this user's key, to give to a client by some other way than the slice.
pub fn issuer_fingerprint() -> Result<String> {
    Ok(key()?.fingerprint())
}

/// A key is accepted under one name, so that one issuer cannot sign as another.
fn entry(fingerprint: &str, issuer: &str) -> String {
    format!("{fingerprint} {}", serde_json::Value::from(issuer))
}

pub(crate) fn is_accepted(fingerprint: &str, issuer: &str) -> bool {
    let accepted = in_data_folder(ACCEPTED).ok().and_then(|path| std::fs::read_to_string(path).ok());
    accepted.is_some_and(|lines| lines.lines().any(|line| line.trim() == entry(fingerprint, issuer)))
}

pub(crate) fn accept(fingerprint: &str, issuer: &str) -> Result<()> {
    let path = in_data_folder(ACCEPTED)?;
    let add = || {
        path.parent().map(std::fs::create_dir_all).transpose()?;
        writeln!(std::fs::OpenOptions::new().create(true).append(true).open(&path)?, "{}", entry(fingerprint, issuer))
    };
    if is_accepted(fingerprint, issuer) { Ok(()) } else { add().map_err(|cause| failed(&path, &cause)) }
}
