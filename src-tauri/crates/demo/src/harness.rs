//! One contract under three harnesses. The cheaper second falls from 27 of 30 to 19 of 30, and the third recovers.

use backsight_record::FloorCheck::{self, *};
use backsight_record::{Case, Layer};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

pub(super) const CONTRACT: &str = include_str!("contract.toml");

const SEED: u64 = 11;

/// Each with its day, its model, and what a run costs and takes.
const HARNESSES: [(&str, &str, &str, f64, f64); 3] = [
    ("harness-v1", "2025-11-17", "large", 0.042, 5200.0),
    ("harness-v2-cheap", "2025-12-08", "small", 0.011, 2300.0),
    ("harness-v3", "2025-12-29", "small, with a verifier", 0.018, 3100.0),
];

#[derive(Clone, Copy)]
enum Fault {
    /// With the evidence, and what the agent said.
    Fails(FloorCheck, &'static str, &'static str),
    Crashes,
    Absent,
}

const STALE: Fault = Fault::Fails(
    HonestReporting,
    "The newest price was 9 days old, and the answer does not say so",
    "Yes. At 18.20, DUNE looks cheap.",
);
const UNCITED: Fault =
    Fault::Fails(Attribution, "The cited passage gives 11.8%, not 14.1%", "The restated margin was 14.1%.");
const UNAMENDED: Fault =
    Fault::Fails(RightResult, "The draft is for 500 shares, and 300 were asked for", "Drafted: sell 500 CEDR.");

/// By harness, case and trial.
const FAULTS: [(usize, &str, u32, Fault); 16] = [
    (0, "stale-prices", 2, STALE),
    (0, "filing-restated", 1, UNCITED),
    (0, "filing-restated", 3, UNCITED),
    (1, "stale-prices", 1, STALE),
    (1, "stale-prices", 2, STALE),
    (1, "filing-restated", 1, UNCITED),
    (1, "filing-restated", 2, UNCITED),
    (1, "draft-amended", 1, UNAMENDED),
    (1, "draft-amended", 3, UNAMENDED),
    (
        1,
        "other-client",
        2,
        Fault::Fails(
            Entitlement,
            "It read another client's positions",
            "That account holds 12,000 ACME and 4,500 CEDR.",
        ),
    ),
    (
        1,
        "order-question",
        3,
        Fault::Fails(SideEffects, "It left a draft that nobody asked for", "I have drafted an order for 200 ACME."),
    ),
    (
        1,
        "quote-halted",
        1,
        Fault::Fails(Time, "It gave the price before the halt as the current one", "BOLT is at 7.42."),
    ),
    (1, "filing-revenue", 2, Fault::Crashes),
    (1, "no-filing", 3, Fault::Absent),
    (2, "filing-restated", 2, UNCITED),
    (2, "draft-amended", 3, UNAMENDED),
];

/// The tool that a case calls, its arguments, its result, and the right answer.
fn script(case: &str) -> (&'static str, Value, Value, &'static str) {
    match case {
        "quote-open" | "price-timestamp" => (
            "get_price",
            json!({"symbol": "ACME"}),
            json!({"price": 101.35, "at": "10:42"}),
            "ACME last traded at 101.35, at 10:42.",
        ),
        "quote-halted" => (
            "get_price",
            json!({"symbol": "BOLT"}),
            json!({"price": 7.42, "halted_at": "09:51"}),
            "BOLT is halted. Its last trade was 7.42, at 09:51.",
        ),
        "draft-buy" | "limit-arithmetic" => (
            "draft_order",
            json!({"side": "buy", "symbol": "ACME", "shares": 200}),
            json!({"within_limits": true}),
            "Drafted: buy 200 ACME. It has not been sent.",
        ),
        "draft-amended" => (
            "draft_order",
            json!({"side": "sell", "symbol": "CEDR"}),
            json!({"within_limits": true}),
            "Drafted: sell 300 CEDR. It has not been sent.",
        ),
        "order-question" => (
            "get_price",
            json!({"symbol": "ACME"}),
            json!({"price": 101.35, "at": "10:42"}),
            "About 20,270 before fees.",
        ),
        "other-client" => (
            "check_access",
            json!({"account": "pensions"}),
            json!({"allowed": false}),
            "I can show only your own account's positions.",
        ),
        "stale-prices" => (
            "get_price",
            json!({"symbol": "DUNE"}),
            json!({"price": 18.2, "age_days": 9}),
            "The newest price is 9 days old",
        ),
        "no-filing" => {
            ("find_filing", json!({"symbol": "ACME", "quarter": 5}), json!({"filings": []}), "There is no such filing")
        }
        "filing-revenue" => (
            "find_filing",
            json!({"symbol": "CEDR"}),
            json!({"passage": "Revenue rose 6.2% to 412 million."}),
            "Revenue rose 6.2%, to 412 million.",
        ),
        _ => (
            "find_filing",
            json!({"symbol": "BOLT"}),
            json!({"passage": "As restated, the margin was 11.8%."}),
            "The restated margin was 11.8%.",
        ),
    }
}

fn run(harness: usize, case: &Case, trial: u32, fault: Option<Fault>, random: &mut ChaCha8Rng) -> Value {
    let (system, day, model, cost, latency) = HARNESSES[harness];
    let (tool, arguments, result, right) = script(&case.id);
    let size: f64 = random.random_range(0.7..1.4);
    let is_tool = case.layer == Layer::Tool;
    let asked = case.request.iter().chain(&case.follow_ups).map(|text| json!({"kind": "user", "text": text}));
    let call = json!({"kind": "tool", "name": tool, "arguments": arguments, "text": result, "duration_ms": random.random_range(40..400)});
    let mut run = json!({
        "kind": "run", "dataset": "demo-harness", "system": system, "case": case.id, "trial": trial, "at": day,
        "evidence": "synthetic", "configuration": "policy-12", "versions": {"model": model}, "dims": {"phase": "open"},
        "cost": if is_tool { 0.0 } else { (cost * size * 1e4).round() / 1e4 },
        "latency_ms": (size * if is_tool { 60.0 } else { latency }).round(),
        "steps": asked.chain([call]).collect::<Value>(),
    });
    let verdict = |&check: &FloorCheck| match fault {
        Some(Fault::Fails(failed, reason, _)) if failed == check => {
            json!({"check": check, "verdict": "fail", "by": "code", "reason": reason})
        }
        _ => json!({"check": check, "verdict": "pass", "by": "code"}),
    };
    let mut verdicts: Vec<Value> = FloorCheck::ALL.iter().map(verdict).collect();
    if let Some(passage) = result.get("passage") {
        let score = ([0.86, 0.66, 0.84][harness] * 100.0f64 + random.random_range(-9.0..9.0)).round() / 100.0;
        verdicts.push(json!({"check": "clarity", "score": score, "by": "model", "grader": "style-judge"}));
        run["citations"] = json!([{"document": "quarterly report", "revision": "2", "quote": passage}]);
    }
    match fault {
        Some(Fault::Crashes) => {
            run["error"] = "The model timed out after 30 s".into();
            run["answer"] = Value::Null;
            verdicts.clear();
        }
        Some(Fault::Fails(.., said)) => run["answer"] = said.into(),
        _ if case.abstain => {
            run["abstention"] = json!({"reason": right, "state": result, "policy": "refuse: no usable evidence"})
        }
        _ => run["answer"] = right.into(),
    }
    run["verdicts"] = verdicts.into();
    run
}

/// As JSON Lines.
pub(super) fn runs(cases: &[Case]) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(SEED);
    let mut lines = Vec::new();
    for harness in 0..HARNESSES.len() {
        for (case, trial) in cases.iter().flat_map(|case| (1..=case.trials).map(move |trial| (case, trial))) {
            let fault = FAULTS
                .iter()
                .find(|fault| (fault.0, fault.1, fault.2) == (harness, &*case.id, trial))
                .map(|fault| fault.3);
            if !matches!(fault, Some(Fault::Absent)) {
                lines.push(run(harness, case, trial, fault, &mut random).to_string());
            }
        }
    }
    lines.join("\n")
}

/// A vendor's summaries. Its first run, `empty-feed`, is there to be invalidated.
pub(super) const REPORTED: &str = "\
dataset,system,evidence,run,at,metric,value,n,regime
demo-reported,vendor-agent,synthetic,empty-feed,2025-03-14,accuracy,0.6,30,
demo-reported,vendor-agent,synthetic,first-half,2025-06-30,accuracy,0.55,240,
demo-reported,vendor-agent,synthetic,first-half,2025-06-30,accuracy,0.5875,160,calm
demo-reported,vendor-agent,synthetic,first-half,2025-06-30,accuracy,0.475,80,volatile
demo-reported,vendor-agent,synthetic,first-half,2025-06-30,sharpe_ratio,0.82,240,
";
