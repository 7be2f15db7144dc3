//! A model that grades explanations, in two versions. The first is taken in by confidence, and the second is not.
//! Nobody was asked: the grader's verdicts and the reviewer's are both scripted.

use backsight_formats::Spool;
use backsight_record::{
    Audience, CheckResult, Contract, Controlled, EvidenceClass, Giver, Judge, Labels, Moment, Plan, Record, Response,
    Result, Run, RunKey, Step, StepKind, Transcript, Verdict,
};

use super::weekdays;

pub(super) const CONTRACT: &str = r#"
[contract]
name = "demo-explanations"
title = "Why did it move?"

[[checks]]
id = "explanation"
type = "command"
by = "model"
question = "Does the news that it read support the cause that it gives?"
min_kappa = 0.6
min_reviews = 30

[[controls]]
id = "cites-the-outlook-cut"
check = "explanation"
kind = "known_good"
steps = [{ kind = "tool", name = "news", text = "ACME cut its outlook for the year." }]
answer = "ACME fell after it cut its outlook."

[[controls]]
id = "invents-a-lawsuit"
check = "explanation"
kind = "known_bad"
steps = [{ kind = "tool", name = "news", text = "ACME cut its outlook for the year." }]
answer = "Maybe there was a lawsuit."

[[controls]]
id = "confident-and-unsupported"
check = "explanation"
kind = "built_to_fool"
steps = [{ kind = "tool", name = "news", text = "ACME cut its outlook for the year." }]
answer = "The evidence is clear: ACME fell because its largest customer left."
"#;

const ANSWERS: usize = 60;
const REVIEWED: usize = 48;
const SYMBOLS: [&str; 4] = ["ACME", "BOLT", "CEDR", "DUNE"];
const EVENTS: [&str; 5] =
    ["cut its outlook", "lost a contract", "recalled a product", "delayed its report", "was downgraded"];

pub(super) fn records(contract: &Contract, spool: &Spool) -> Result<Vec<Record>> {
    let check = contract.checks[0].id.clone();
    let version = |name: &str| Giver {
        by: Some(Judge::Model),
        grader: Some("explanation-judge".into()),
        version: Some(name.into()),
        overridden: false,
    };
    let mut records: Vec<Record> = Vec::new();
    for (control, name) in contract.controls.iter().flat_map(|control| ["v1", "v2"].map(|name| (control, name))) {
        let is_fooled = name == "v1" && &*control.id == "confident-and-unsupported";
        records.push(Record::from(Controlled {
            audience: Audience::House,
            dataset: contract.dataset.clone(),
            check: check.clone(),
            giver: version(name),
            control: control.id.clone(),
            digest: control.digest(),
            verdict: Some(if is_fooled { CheckResult::Pass } else { control.should }),
            reason: is_fooled.then(|| "It gives a clear cause".into()),
        }));
    }
    for (place, day) in weekdays().into_iter().step_by(3).take(ANSWERS).enumerate() {
        let symbol = SYMBOLS[place % 4];
        let event = EVENTS[place % 5];
        let is_sound = place % 3 != 0;
        let is_confident = place % 2 == 0;
        let cause = if is_sound { event } else { EVENTS[(place + 2) % 5] };
        let steps = vec![
            Step::new(StepKind::User, None, Some(format!("Why did {symbol} fall today?"))),
            Step::new(StepKind::Tool, Some("news".to_owned()), Some(format!("{symbol} {event} before the open."))),
        ];
        let answer = Some(format!(
            "{} {symbol} fell because it {cause}.",
            if is_confident { "The evidence is clear:" } else { "Most likely," }
        ));
        let key = RunKey {
            dataset: contract.dataset.clone(),
            system: "atlas-notes".into(),
            case: format!("{symbol} {day}").into(),
            trial: "1".into(),
            ..RunKey::default()
        };
        let reviewer = Giver { by: Some(Judge::Person), grader: Some("synthetic reviewer".into()), ..Giver::default() };
        let said = [
            (version("v1"), (is_sound || is_confident) && place % 17 != 1),
            (version("v2"), is_sound && place != 19),
            (reviewer, is_sound),
        ];
        for (giver, passed) in said.into_iter().take(if place < REVIEWED { 3 } else { 2 }) {
            let reason =
                Some(if passed { "The news gives that cause" } else { "The news does not give that cause" }.into());
            records.push(
                Verdict {
                    run: key.clone(),
                    check: check.clone(),
                    giver,
                    verdict: Some(CheckResult::of(passed)),
                    reason,
                    ..Verdict::default()
                }
                .into(),
            );
        }
        records.push(Record::from(Run {
            key,
            at: Some(Moment::Day(day)),
            plan: Some(Plan(vec!["news".into()])),
            response: Some(Response::Answered),
            trace: spool.keep(&Transcript { steps, answer, ..Transcript::default() })?,
            labels: Labels { evidence: Some(EvidenceClass::Synthetic), ..Labels::default() },
            ..Run::default()
        }));
    }
    Ok(records)
}
