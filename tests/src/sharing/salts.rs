//! A body's hash goes to a client even when the body does not.

use super::*;

#[test]
fn the_hash_of_a_clients_body_cannot_be_worked_out_from_its_records() {
    let hashes = || {
        let desk = Desk::new();
        forecast(&desk, "Acme", &["a"]);
        let mut own = segments(&desk.store());
        own.retain(|segment| segment.audience == "client:Acme");
        own.into_iter().map(|segment| segment.body_hash).collect::<Vec<_>>()
    };
    let (first, second) = (hashes(), hashes());
    assert!(!first.is_empty() && first.iter().all(|hash| !second.contains(hash)));
}
