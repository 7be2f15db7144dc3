//! Graders' records and the review queue as lines of text.

use backsight_api::words::{clipped, count, counted, ratio};
use backsight_api::{Grader, Graders, ReviewItem, ReviewQueue};

use crate::run_text::transcript;
use crate::text::{aligned, showing};

fn grader(grader: &Grader, limit: usize) -> Vec<String> {
    let parts = [grader.by.map(|by| by.to_string()), grader.grader.clone(), grader.version.clone()];
    let name: Vec<String> = parts.into_iter().flatten().collect();
    let earlier = if grader.latest { "" } else { " · an earlier version" };
    let title = format!("{} in {} · {} · {}{earlier}", grader.check, grader.dataset, name.join(" "), grader.trust);
    let agreement = &grader.agreement;
    let mut rows = Vec::new();
    let mut say = |label: &str, text: String| rows.push(vec![label.to_owned(), text]);
    for tallied in grader.tallies.iter().filter(|tallied| tallied.n > 0) {
        say(&tallied.kind.name().replace('_', "-"), format!("{} right", ratio(tallied.right, tallied.n)));
    }
    if agreement.n > 0 {
        let evidence = agreement.evidence_class.map(|class| format!(" · evidence: {class}")).unwrap_or_default();
        say("kappa", format!("{} over {}{evidence}", agreement.text, counted(agreement.n, "answer")));
        say(
            "false passes",
            format!(
                "{} that people failed",
                ratio(agreement.false_passes, agreement.false_passes + agreement.both_fail)
            ),
        );
        say(
            "false failures",
            format!(
                "{} that people passed",
                ratio(agreement.false_failures, agreement.false_failures + agreement.both_pass)
            ),
        );
    }
    if agreement.unpaired > 0 {
        say(
            "not counted",
            format!("{} with no pass or fail on one side, or on which people differ", count(agreement.unpaired)),
        );
    }
    grader.wants.iter().for_each(|want| say("wanting", want.clone()));
    for control in grader.controls.iter().filter(|control| !control.right).take(limit) {
        let got = control.got.map_or("not run", |got| got.name());
        say(
            &format!("control {}", control.id),
            format!(
                "{got}, and should be {}. {}",
                control.should,
                clipped(control.evidence.as_deref().unwrap_or_default(), 200)
            ),
        );
    }
    for one in grader.disagreements.iter().take(limit) {
        let said = one
            .person_said
            .as_ref()
            .or(one.grader_said.as_ref())
            .map(|said| format!(": {}", clipped(said, 120)))
            .unwrap_or_default();
        say(
            if one.false_pass { "false pass" } else { "false failure" },
            format!("{} on case {}, trial {}{said}", one.system, one.case, one.trial),
        );
    }
    [vec![title, grader.claim.clone()], aligned(rows), vec![String::new()]].concat()
}

pub fn graders(Graders { graders, waiting }: &Graders, limit: usize) -> Vec<String> {
    let mut lines: Vec<String> = graders.iter().flat_map(|one| grader(one, limit)).collect();
    if graders.is_empty() {
        lines.push("No check here has a model grader, controls or a person's verdict.".to_owned());
    }
    lines.push(format!("Waiting for a person: {}.", counted(*waiting, "answer")));
    lines
}

pub fn reviews(queue: &ReviewQueue) -> Vec<String> {
    let item = |item: &ReviewItem| {
        let title = format!("{} · {}: {}", item.id, item.check, item.question.as_deref().unwrap_or("does it pass?"));
        let said = transcript(
            [("Behaviour", item.behaviour.as_ref()), ("Request", item.request.as_ref())],
            item.transcript.as_ref(),
            item.abstention.as_ref(),
        );
        [vec![title], said, vec![String::new()]].concat()
    };
    let note = format!(
        "{} Give a verdict with: backsight review ID pass|fail",
        showing(queue.items.len(), queue.total, "answer")
    );
    queue.items.iter().flat_map(item).chain([note]).collect()
}
