//! What `verify` catches by itself, and what only a checkpoint does.

use backsight_api::{Anchoring, Backsight, Progress, Verification};

use super::*;

/// How many segments there are after each batch of [`Scratch`], counting each batch's note.
const AFTER_EACH_BATCH: [usize; 4] = [2, 7, 11, 13];

struct Scratch {
    desk: Desk,
    good: Vec<Segment>,
    /// After each batch.
    checkpoints: Vec<String>,
}

impl Scratch {
    fn new() -> Self {
        let desk = Desk::new();
        desk.write("calls.csv", "client,question,probability\nAcme,a,0.9\nBolt,b,0.2\n,c,0.4\n");
        let run = json!({ "kind": "run", "client": "Acme", "case": "c", "trial": 1, "answer": "Seven", "steps": [] });
        desk.write("run.jsonl", format!("{run}\n"));
        desk.write("outcomes.csv", "question,outcome\na,1\n");
        let after = |command: &str| {
            desk.text(command);
            checkpoint(&desk, "")
        };
        let checkpoints =
            ["zone Europe/London", "import calls.csv", "import run.jsonl", "import outcomes.csv"].map(after).to_vec();
        let good = segments(&desk.store());
        assert_eq!(good.len(), 13);
        Self { desk, good, checkpoints }
    }

    fn verify(&self, checkpoint: Option<&str>) -> Verification {
        Backsight::at(&self.desk.store()).unwrap().verify_against(checkpoint, &Progress::default()).unwrap()
    }

    /// The faults that it shows with no checkpoint. Not even the oldest checkpoint hides them.
    #[track_caller]
    fn caught(&self, changed: &[Segment], what: &str) -> String {
        rewrite(&self.desk.store(), changed);
        let (alone, anchored) = (self.verify(None), self.verify(Some(self.checkpoints[0].as_str())));
        assert_eq!((alone.answer, anchored.answer), (Anchoring::Failed, Anchoring::Failed), "{what}");
        alone.faults.join("\n")
    }

    /// It is consistent, and matches the checkpoints of its first `intact` segments and no later one.
    #[track_caller]
    fn caught_only_by_a_checkpoint(&self, changed: &[Segment], intact: usize) {
        rewrite(&self.desk.store(), changed);
        assert_eq!(self.verify(None).answer, Anchoring::Unanchored, "after {intact}");
        for (line, covered) in self.checkpoints.iter().zip(AFTER_EACH_BATCH) {
            let found = self.verify(Some(line.as_str()));
            let expected = match covered <= intact {
                true => (Anchoring::Matches, Some((changed.len() - covered) as u32)),
                false => (Anchoring::Failed, None),
            };
            assert_eq!((found.answer, found.newer), expected, "{line} after {intact}");
        }
    }
}

#[test]
fn verify_gives_one_of_three_answers() {
    let Scratch { desk, checkpoints, .. } = Scratch::new();
    mentions(&desk.text("verify"), &["No damage or edit was found: 13 segments", "could still have rebuilt it"]);
    for (line, newer) in checkpoints.iter().zip([11, 6, 2, 0]) {
        let said = desk.text(&format!("verify --checkpoint {line}"));
        mentions(&said, &[&format!("Matches the checkpoint, with {newer} newer segments")]);
    }
    let twin = Scratch::new();
    mentions(&faults(&desk, &format!("--checkpoint {}", twin.checkpoints[3])), &["another store's"]);
    let miscounted = checkpoints[1].replace("bs1-7-", "bs1-11-");
    mentions(&faults(&desk, &format!("--checkpoint {miscounted}")), &["first 11 segments"]);
    mentions(&desk.refusal(&format!("verify --checkpoint {}", &checkpoints[3][..30])), &["not a checkpoint"]);
}

#[test]
fn an_edit_of_any_column_of_any_segment_is_caught_at_its_place() {
    let scratch = Scratch::new();
    let edits: [fn(&mut Segment); 12] = [
        |segment| segment.audience = "client:Cole".to_owned(),
        |segment| segment.sequence += 100,
        |segment| segment.header_version += 1,
        |segment| segment.origin.push('0'),
        |segment| segment.previous[31] ^= 1,
        |segment| segment.kind = (if segment.kind == "trace" { "run" } else { "trace" }).to_owned(),
        |segment| segment.batch.push('0'),
        |segment| segment.body_hash[31] ^= 1,
        |segment| segment.author.push('s'),
        |segment| segment.time_us -= 1,
        |segment| segment.link[31] ^= 1,
        |segment| {
            let lines = segment.lines() + "\n";
            segment.set_lines(&lines);
        },
    ];
    for place in 0..scratch.good.len() {
        for (column, edit) in edits.iter().enumerate() {
            let mut changed = scratch.good.clone();
            edit(&mut changed[place]);
            let found = scratch.caught(&changed, &format!("column {column} of {}", scratch.good[place].place()));
            mentions(&found, &[&changed[place].place()]);
        }
    }
}

#[test]
fn the_loss_of_any_segment_or_of_any_batch_but_the_last_is_caught() {
    let scratch = Scratch::new();
    for lost in &scratch.good {
        let without = |is_lost: &dyn Fn(&Segment) -> bool| -> Vec<Segment> {
            scratch.good.iter().filter(|&segment| !is_lost(segment)).cloned().collect()
        };
        scratch.caught(&without(&|segment| segment == lost), &lost.place());
        let rest_of_chain = without(&|segment| segment.audience == lost.audience && segment.sequence >= lost.sequence);
        scratch.caught(&rest_of_chain, &format!("all from {}", lost.place()));
        if lost.batch != scratch.good[12].batch {
            scratch.caught(&without(&|segment| segment.batch == lost.batch), &format!("the batch of {}", lost.place()));
        }
    }
}

#[test]
fn any_two_segments_in_each_others_place_are_caught() {
    let scratch = Scratch::new();
    for (first, second) in (0..13).flat_map(|second| (0..second).map(move |first| (first, second))) {
        let (mut changed, one, other) = (scratch.good.clone(), &scratch.good[first], &scratch.good[second]);
        (changed[first].audience, changed[first].sequence) = (other.audience.clone(), other.sequence);
        (changed[second].audience, changed[second].sequence) = (one.audience.clone(), one.sequence);
        mentions(&scratch.caught(&changed, &one.place()), &[&one.place(), &other.place()]);
    }
}

#[test]
fn a_cut_within_a_batch_is_caught_and_one_between_batches_needs_a_checkpoint() {
    let scratch = Scratch::new();
    for length in 0..=13 {
        if length == 0 || AFTER_EACH_BATCH.contains(&length) {
            scratch.caught_only_by_a_checkpoint(&scratch.good[..length], length);
        } else {
            scratch.caught(&scratch.good[..length], &format!("the first {length}"));
        }
    }
}

#[test]
fn a_history_that_was_rebuilt_whole_needs_a_checkpoint() {
    let scratch = Scratch::new();
    for place in 0..scratch.good.len() {
        let mut rebuilt = scratch.good.clone();
        let lines = rebuilt[place].lines().replace("0.9", "0.1") + "\n";
        rebuilt[place].set_lines(&lines);
        relink(&mut rebuilt);
        scratch.caught_only_by_a_checkpoint(&rebuilt, place);
    }
}

#[test]
fn a_file_that_is_cut_short_never_verifies_and_is_never_written_to() {
    let Scratch { desk, .. } = Scratch::new();
    let whole = bytes(&desk, STORE);
    // The last page is the empty table of a slice's seal, whose end holds nothing.
    for length in (2048..whole.len() - 4096).step_by(4096) {
        desk.write(STORE, &whole[..length]);
        faults(&desk, "");
        mentions(&desk.refusal("import calls.csv --set system=another"), &["damaged"]);
        assert!(bytes(&desk, STORE) == whole[..length], "{length} bytes");
    }
}

#[test]
fn a_store_that_has_lost_its_id_fails_to_verify() {
    let Scratch { desk, .. } = Scratch::new();
    sql(&desk.store(), "DELETE FROM store");
    faults(&desk, "");
}
