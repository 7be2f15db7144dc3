//! Whether the record is whole: by itself, against a checkpoint, or against an earlier slice.

use std::path::Path;

use backsight_record::{Error, ErrorCode, Progress, Result, Scope};
use backsight_store::{Store, Verification, checkpoint};
use backsight_tables::Tables;

use crate::Backsight;
use crate::sharing::issuers::{Trust, other_key_fault, trust};
use crate::store::access::IfAbsent;

/// A store too damaged to open has failed to verify, which is an answer and no error.
fn answered(verification: Result<Verification>) -> Result<Verification> {
    match verification {
        Err(error) if error.code == ErrorCode::Damaged => Ok(Verification::new(0, vec![error.message])),
        result => result,
    }
}

impl Backsight {
    /// A slice that is whole still fails if it has an accepted issuer's name and another key.
    fn with_issuer_checked(&self, verification: Verification) -> Result<Verification> {
        if !verification.consistent || self.team.is_some() {
            return Ok(verification);
        }
        let seal = self.with_store(IfAbsent::Fail, async |store| Ok(store.seal().cloned()))?;
        if let Some(seal) = seal
            && trust(&seal.fingerprint, &seal.manifest.issuer)? == Trust::OtherKey
        {
            return Ok(Verification::new(verification.segments, vec![other_key_fault(&seal.manifest.issuer)]));
        }
        Ok(verification)
    }

    pub fn verify(&self, progress: &Progress) -> Result<Verification> {
        self.verify_against(None, progress)
    }

    /// With a checkpoint, also that the record leads through it.
    pub fn verify_against(&self, checkpoint: Option<&str>, progress: &Progress) -> Result<Verification> {
        let verification = self.with_issuer_checked(self.verify_record(checkpoint, progress)?)?;
        if !verification.consistent || !self.cache(&Scope::Everything).is_some_and(|cache| cache.exists()) {
            return Ok(verification);
        }
        if Tables::cache_agrees(&*self.records(progress)?, self.evaluation_time(), progress)? {
            return Ok(verification);
        }
        let fault = "the cache did not agree with the record, so figures shown from it may have been wrong. \
            It was removed, and the record itself is whole";
        Ok(Verification::new(verification.segments, vec![fault.to_owned()]))
    }

    /// The store alone, without its cache or what this reader knows of its issuer.
    pub(crate) fn verify_record(&self, checkpoint: Option<&str>, progress: &Progress) -> Result<Verification> {
        let scope = self.confined(&Scope::Everything);
        answered(self.with_store(IfAbsent::Fail, async |store| store.verify_within(&scope, checkpoint, progress).await))
    }

    /// That this slice holds all of an earlier one, from the same issuer.
    pub fn verify_extends(&self, earlier: &Path, progress: &Progress) -> Result<Verification> {
        let earlier = Self::existing(earlier)?;
        let verification = answered(self.with_store(IfAbsent::Fail, async |store: &mut Store| {
            if store.seal().is_none() || earlier.team.is_some() {
                return Err(Error::usage("Only a slice can be held against an earlier slice.")
                    .hint("Hold a store against a checkpoint."));
            }
            let mut earlier = earlier.open(IfAbsent::Fail).await?;
            let verification = store.extends(&mut earlier, progress).await;
            earlier.close().await.and(verification)
        }))?;
        self.with_issuer_checked(verification)
    }

    /// A short line that stands for the whole record, to keep elsewhere.
    pub fn checkpoint(&self, progress: &Progress) -> Result<String> {
        Ok(checkpoint(&self.refresh(progress)?.heads))
    }
}
