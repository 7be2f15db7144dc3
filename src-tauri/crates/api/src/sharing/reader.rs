//! What a reader is told of the store that they have open, and accepting the issuer of a slice.

use backsight_record::words::counted;
use backsight_record::{Error, Moment, Progress, Result, Scope};
use backsight_store::{Manifest, Member, Seal, TeamRole, checkpoint};
use serde::Serialize;
use specta::Type;

use super::issuers::{self, Trust};
use super::slices::withheld;
use crate::Backsight;
use crate::store::access::IfAbsent;

#[derive(Debug, Clone, Serialize, Type)]
pub struct SliceInfo {
    pub client: String,
    pub issuer: String,
    pub issued_at: String,
    pub fingerprint: String,
    /// This reader has accepted that fingerprint. Until then, the issuer is unconfirmed.
    pub accepted: bool,
    /// This reader has accepted another key under the issuer's name.
    pub other_key: bool,
    /// Its signature, every link and every body hold, and it has no other key than its issuer's.
    pub verifies: bool,
    pub faults: Vec<String>,
    pub withheld: u32,
    pub checkpoint: String,
    /// All of that, in a sentence or three.
    pub text: String,
}

/// Whose view of the store this is.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Access {
    pub writable: bool,
    /// It has the house's own records: plans, decisions and notes.
    pub house: bool,
    /// The client that the house is previewing.
    pub preview: Option<String>,
    pub slice: Option<SliceInfo>,
    /// This login, in a team store.
    pub member: Option<Member>,
}

impl Backsight {
    /// Quick, unless the store is a slice that has not yet been verified whole.
    pub fn access(&self, progress: &Progress) -> Result<Access> {
        let (seal, member, is_whole) = self.with_store(IfAbsent::Fail, async |store| {
            Ok((store.seal().cloned(), store.member().cloned(), store.sees_house()))
        })?;
        let writable = self.check_whole().is_ok()
            && is_whole
            && member.as_ref().is_none_or(|member| member.role == TeamRole::Writer);
        Ok(Access {
            writable,
            house: is_whole && self.client.is_none(),
            preview: if is_whole { self.client.clone() } else { None },
            slice: seal.map(|seal| self.slice_info(seal, progress)).transpose()?,
            member,
        })
    }

    fn slice_info(&self, seal: Seal, progress: &Progress) -> Result<SliceInfo> {
        let snapshot = self.snapshot(&Scope::Everything, progress)?;
        let verification = match snapshot.verification.get() {
            Some(known) => known,
            None => self.verify_record(None, progress).map(|found| snapshot.verification.get_or_init(|| found))?,
        };
        let Manifest { client, issuer, issued_at, heads } = seal.manifest;
        let trust = issuers::trust(&seal.fingerprint, &issuer)?;
        let other_key = trust == Trust::OtherKey;
        let verifies = verification.consistent && !other_key;
        let issued_at = Moment::to_the_second(issued_at).written_in(snapshot.catalog().zone());
        let withheld = withheld(snapshot.catalog());
        let result = if verifies { "verifies" } else { "does not verify" };
        let mut sentences = vec![format!("The slice of {client}, from {issuer}, as of {issued_at}. It {result}.")];
        match trust {
            Trust::Accepted => {}
            Trust::Unconfirmed => sentences
                .push(format!("The issuer is unconfirmed until you accept its fingerprint, {}.", seal.fingerprint)),
            Trust::OtherKey => sentences.push(format!(
                "It is signed with another key than the one that you accepted for {issuer}, and may be forged. \
                 If they tell you of a new key, accept it with `accept FINGERPRINT --new-key`."
            )),
        }
        if withheld > 0 {
            sentences.push(format!("Withheld, as filed under the wrong client: {}.", counted(withheld, "import")));
        }
        let mut faults = verification.faults.clone();
        if other_key {
            faults.push(issuers::other_key_fault(&issuer));
        }
        Ok(SliceInfo {
            client,
            issuer,
            issued_at,
            fingerprint: seal.fingerprint,
            accepted: trust == Trust::Accepted,
            other_key,
            verifies,
            faults,
            withheld,
            checkpoint: checkpoint(&heads),
            text: sentences.join(" "),
        })
    }

    /// Takes the issuer's key as theirs, if this is the fingerprint that the slice is signed with. Where another
    /// key is accepted under that name, the reader must say that this is a new one.
    pub fn accept_issuer(&self, fingerprint: &str, is_new_key: bool, progress: &Progress) -> Result<String> {
        let slice =
            self.access(progress)?.slice.ok_or_else(|| Error::usage("The store is no slice, so it has no issuer."))?;
        let digits = |text: &str| text.to_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
        if digits(fingerprint) != digits(&slice.fingerprint) {
            return Err(Error::usage(
                "That is not the fingerprint that this slice is signed with, so nothing was accepted.",
            )
            .hint("Check it with the issuer. If it is theirs, this slice is not."));
        }
        issuers::accept(&slice.fingerprint, &slice.issuer, is_new_key)?;
        Ok(format!("Accepted the key of {}.", slice.issuer))
    }
}
