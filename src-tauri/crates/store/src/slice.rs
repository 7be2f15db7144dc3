//! A client's chain and the shared one, in a file of their own under the issuer's signature.

use std::path::Path;

use backsight_files::PendingFile;
use backsight_record::{Error, Instant, Progress, Result, Scope};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::chain::{Sight, is_part_of};
use crate::fault::AtStore;
use crate::open::Making;
use crate::{Backend, Head, Store, Verification, within};

/// Signed before the manifest, so that the signature can mean nothing else.
const PURPOSE: &[u8] = b"backsight-slice-1\n";

/// What the issuer signs. The heads cover every segment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub client: String,
    /// The name that the issuer gave. Only the key shows who they are.
    pub issuer: String,
    pub issued_at: Instant,
    pub heads: Vec<Head>,
}

/// An Ed25519 key.
pub struct IssuerKey(SigningKey);

/// 128 bits of the public key's SHA-256, in groups that can be read aloud.
fn fingerprint(public_key: &[u8]) -> String {
    Sha256::digest(public_key)[..16].chunks(2).map(hex::encode).collect::<Vec<_>>().join("-")
}

fn signed_bytes(manifest: &str) -> Vec<u8> {
    [PURPOSE, manifest.as_bytes()].concat()
}

impl IssuerKey {
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self(SigningKey::from_bytes(seed))
    }

    pub fn fingerprint(&self) -> String {
        fingerprint(self.0.verifying_key().as_bytes())
    }
}

#[derive(Debug, Clone)]
pub struct Seal {
    pub manifest: Manifest,
    pub fingerprint: String,
    is_signed: bool,
}

impl Seal {
    pub(crate) fn read((manifest, public_key, signature): (String, Vec<u8>, Vec<u8>)) -> Result<Self, String> {
        let is_signed = match (VerifyingKey::try_from(public_key.as_slice()), Signature::from_slice(&signature)) {
            (Ok(key), Ok(signature)) => key.verify_strict(&signed_bytes(&manifest), &signature).is_ok(),
            _ => false,
        };
        Ok(Self {
            is_signed,
            manifest: serde_json::from_str(&manifest).map_err(|_| "the slice's manifest cannot be read")?,
            fingerprint: fingerprint(&public_key),
        })
    }

    pub(crate) fn fault(&self, heads: &[Head]) -> Option<String> {
        let Manifest { client, issuer, heads: signed, .. } = &self.manifest;
        let differing = heads.iter().chain(signed).find(|head| !heads.contains(head) || !signed.contains(head));
        let fault = match differing {
            _ if !self.is_signed => "its signature does not match its manifest".to_owned(),
            Some(head) => format!("the {} chain does not end where its issuer signed it", head.audience),
            None if heads.is_empty() || within(heads.to_vec(), &Scope::Client(client.clone())) != heads => {
                "it holds other chains than that client's".to_owned()
            }
            None => return None,
        };
        Some(format!("it claims to be the slice of {client} from {issuer}, and does not verify: {fault}"))
    }
}

impl Store {
    /// Set where the file is a slice. Nothing is read from one whose seal does not hold.
    pub fn seal(&self) -> Option<&Seal> {
        self.seal.as_ref()
    }

    async fn fill_slice(
        &mut self,
        slice: &mut Self,
        manifest: &Manifest,
        key: &IssuerKey,
        progress: &Progress,
    ) -> Result<()> {
        slice.execute("BEGIN IMMEDIATE").await?;
        slice.set_origin(&self.origin().await?).await?;
        for head in &manifest.heads {
            self.send(slice, head, 0, Sight::Client, progress).await?;
        }
        let text = serde_json::to_string(manifest).map_err(Error::internal)?;
        let signature = key.0.sign(&signed_bytes(&text));
        if let Backend::File(connection) = &mut slice.backend {
            let seal = sqlx::query("INSERT INTO slice VALUES (1, ?, ?, ?)")
                .bind(text)
                .bind(key.0.verifying_key().to_bytes().to_vec());
            seal.bind(signature.to_bytes().to_vec()).execute(connection).await.at(&slice.path)?;
        }
        slice.execute("COMMIT").await
    }

    /// The chains up to the manifest's heads, in a new file that nothing else has ever been in.
    pub async fn draft_slice(
        &mut self,
        manifest: &Manifest,
        key: &IssuerKey,
        path: &Path,
        progress: &Progress,
    ) -> Result<PendingFile> {
        let (draft, mut slice) = Store::begin(path, Making::Slice).await?;
        let filled = self.fill_slice(&mut slice, manifest, key, progress).await;
        filled.and(slice.close().await).map(|()| draft)
    }

    /// Why this slice is not an earlier one with more added. Or else how many segments it adds, and whether it withholds
    /// any of the earlier one's records.
    async fn beyond(&mut self, earlier: &mut Self, progress: &Progress) -> Result<Result<(usize, bool), String>> {
        let not_a_slice = |store: &Self| Error::usage(format!("{} is not a slice.", store.path.display()));
        let own = self.seal.clone().ok_or_else(|| not_a_slice(self))?;
        let other = earlier.seal.clone().ok_or_else(|| not_a_slice(earlier))?;
        if own.manifest.client != other.manifest.client {
            return Ok(Err(format!("the earlier slice is that of {}", other.manifest.client)));
        }
        if own.fingerprint != other.fingerprint {
            return Ok(Err(format!("the earlier slice was signed with another key, {}", other.fingerprint)));
        }
        let mut withholds = false;
        let mut newer: i64 = own.manifest.heads.iter().map(|head| head.sequence).sum();
        for head in earlier.heads(&Scope::Everything).await? {
            let Some(own) =
                own.manifest.heads.iter().find(|own| own.audience == head.audience && own.sequence >= head.sequence)
            else {
                return Ok(Err(format!(
                    "the {} chain stops short of the earlier slice's segment {}",
                    head.audience, head.sequence
                )));
            };
            let ours = self.segments(own, 0).await?;
            let theirs = earlier.segments(&head, 0).await?;
            if let Some((segment, _)) = ours.iter().zip(&theirs).find(|(ours, theirs)| ours.link != theirs.link) {
                return Ok(Err(segment.at("is not what the earlier slice has there")));
            }
            let now = self.read_whole(own, progress).await?;
            let then = earlier.read_whole(&head, progress).await?;
            for ((now, then), segment) in now.iter().zip(&then).zip(&ours) {
                if !is_part_of(&now.records, &then.records) {
                    return Ok(Err(segment.at("is restated with records that the earlier slice does not have")));
                }
                withholds |= now.records.len() < then.records.len();
            }
            newer -= head.sequence;
        }
        Ok(Ok((newer as usize, withholds)))
    }

    /// Verifies a slice, and that it holds all of an earlier one.
    pub async fn extends(&mut self, earlier: &mut Self, progress: &Progress) -> Result<Verification> {
        let verification = self.verify(progress).await?;
        if !verification.consistent {
            return Ok(verification);
        }
        let newer = self.beyond(earlier, progress).await?;
        let when = earlier
            .seal
            .as_ref()
            .map(|seal| seal.manifest.issued_at.format("%F %R UTC").to_string())
            .unwrap_or_default();
        let withholds_more = matches!(newer, Ok((_, true)));
        let mut verification =
            verification.anchored(&format!("Extends the slice of {when}"), newer.map(|(segments, _)| segments));
        if verification.consistent && withholds_more {
            verification.summary += " Some of it has since been withheld, as filed under the wrong client.";
        }
        Ok(verification)
    }
}
