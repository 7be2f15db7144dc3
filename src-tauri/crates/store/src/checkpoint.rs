//! A short line that stands for the whole of a store at one moment.

use sha2::{Digest, Sha256};

use crate::Head;

/// `bs1-SEGMENTS-HASH`. Each head's link covers its whole chain, so the hash of the heads covers every segment.
pub fn checkpoint(heads: &[Head]) -> String {
    let (mut hasher, mut ordered) = (Sha256::new(), heads.iter().collect::<Vec<_>>());
    ordered.sort_by_key(|head| &head.audience);
    for part in ordered.iter().flat_map(|head| [&head.audience, &head.link]) {
        hasher.update((part.len() as u64).to_be_bytes());
        hasher.update(part);
    }
    let segments = heads.iter().fold(0i64, |total, head| total.saturating_add(head.sequence));
    format!("bs1-{segments}-{}", hex::encode(&hasher.finalize()[..16]))
}
