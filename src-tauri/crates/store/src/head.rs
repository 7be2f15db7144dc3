//! Where each chain ends.

use backsight_record::{Audience, Scope};
use serde::{Deserialize, Serialize};

/// The last segment of one audience's chain.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, sqlx::FromRow)]
pub struct Head {
    pub audience: String,
    pub sequence: i64,
    /// In hexadecimal.
    pub link: String,
}

/// The heads that a scope can see. A client with no chain of its own sees none, not even the shared one.
pub fn within(mut heads: Vec<Head>, scope: &Scope) -> Vec<Head> {
    if let Scope::Client(name) = scope {
        let known: Vec<Audience> = heads.iter().filter_map(|head| head.audience.parse().ok()).collect();
        let client = Audience::Client(name.as_str().into()).spelled_as_in(&known);
        let visible = [client, Audience::Shared].map(|audience| audience.to_string());
        let is_known = heads.iter().any(|head| head.audience == visible[0]);
        heads.retain(|head| is_known && visible.contains(&head.audience));
    }
    heads
}

pub(crate) fn has_house(heads: &[Head]) -> bool {
    heads.iter().any(|head| head.audience == Audience::House.to_string())
}
