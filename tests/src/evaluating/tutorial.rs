//! The tutorial's example files. `crate::manual` follows its page.

use super::*;

#[test]
fn writing_the_examples_again_keeps_what_was_changed() {
    let desk = Desk::new();
    desk.text("examples here");
    desk.write("here/tutorial/agent.py", "mine");
    desk.text("examples here");
    assert_eq!(std::fs::read_to_string(desk.path("here/tutorial/agent.py")).unwrap(), "mine");
}
