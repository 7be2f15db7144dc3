//! Transcripts wait in a temporary file between being read and being stored, so that a log need not fit in memory.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use backsight_record::{Error, ErrorCode, Name, Result, Transcript};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

/// Clones share one file, which is made when it is first needed and goes when the last is dropped.
#[derive(Debug, Clone, Default)]
pub struct Spool(Arc<Mutex<Contents>>);

#[derive(Debug, Default)]
struct Contents {
    file: Option<File>,
    length: u64,
    /// Each value's start and length in the file, by its id.
    places: HashMap<Name, (u64, usize)>,
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Io, format!("Cannot keep transcripts in the temporary folder: {cause}."))
        .hint("It needs about as much free space as the log takes.")
}

impl Spool {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the SHA-256 of its JSON, which is its id.
    pub(crate) fn put(&self, value: &impl Serialize) -> Result<Name> {
        let bytes = serde_json::to_vec(value).map_err(Error::internal)?;
        let id = Name::from(hex::encode(Sha256::digest(&bytes)));
        let Contents { file, length, places } = &mut *self.contents();
        if !places.contains_key(&id) {
            let file = match file {
                Some(file) => file,
                None => file.insert(tempfile::tempfile().map_err(failed)?),
            };
            file.seek(SeekFrom::Start(*length)).and_then(|_| file.write_all(&bytes)).map_err(failed)?;
            places.insert(id.clone(), (*length, bytes.len()));
            *length += bytes.len() as u64;
        }
        Ok(id)
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, id: &str) -> Result<T> {
        let Contents { file, places, .. } = &mut *self.contents();
        let (file, &(start, length)) =
            file.as_mut().zip(places.get(id)).ok_or_else(|| Error::internal("a transcript was lost"))?;
        let mut bytes = vec![0; length];
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).map_err(failed)?;
        serde_json::from_slice(&bytes).map_err(failed)
    }

    /// Its id, unless there is nothing in it.
    pub fn keep(&self, transcript: &Transcript) -> Result<Option<Name>> {
        if *transcript == Transcript::default() { Ok(None) } else { self.put(transcript).map(Some) }
    }

    pub fn transcript(&self, id: &str) -> Result<Transcript> {
        self.get(id)
    }
}
