//! A store with something of every kind for Acme, and records that are none of Acme's business.

use super::*;

const PLANS: &str = "
[[study]]
id = 'MARKER'
hypothesis = 'MARKER'
dataset = 'default'
system = 'v2'
metric = 'accuracy'
size = 12
[[card]]
id = 'MARKER-card'
boundary = 'memory'
change = 'MARKER'
dataset = 'desk'
baseline = 'beta'
candidate = 'delta'
local = 'check_pass_rate'
local_check = 'numbers'
downstream = 'run_pass_rate'
[[failure]]
id = 'MARKER-failure'
words = 'MARKER'
serious = true
dataset = 'desk'
system = 'beta'
case = 'quote'
[[maturity]]
dataset = 'MARKER'
check = 'numbers'
runs = 5
false_positives = 0
reason = 'MARKER'
[policy]
id = 'MARKER-policy'
requirements = [{ kind = 'complete' }]
";

/// v1 and v2 each call twelve questions, of which every third goes down. v1 abstains on one, and gets 6 of 11.
fn calls(client: &str, sector: &str) -> String {
    let row = |n: usize| {
        let (system, question, tenths) = (n % 2 + 1, n / 2, n % 7 + 2);
        let (made, due, change) = (day(2 * question), day(2 * question + 1), ["0.01", "0.02", "-0.01"][question % 3]);
        format!("{client},v{system},q{question},{made},{due},0.{tenths},{change},{sector}{}", question % 2)
    };
    table("client,system,question,made_at,due_at,probability,change,sector", (0..24).map(row))
}

/// The house's prices of a subject, and two calls and a range on it.
pub fn priced(desk: &Desk, client: &str, subject: &str) -> String {
    let with = |rows: &str| rows.replace("WHO", client).replace("WHAT", subject);
    let prices = "subject,at,price\nWHAT,2025-03-03,100\nWHAT,2025-03-04,102\nWHAT,2025-03-05,99\n";
    add(desk, "prices.csv", &with(prices), "");
    let calls = "client,system,subject,made_at,horizon,direction,low,high,level\n\
        WHO,priced,WHAT,2025-03-03,1,up,,,\nWHO,priced,WHAT,2025-03-04,1,up,,,\n\
        WHO,ranged,WHAT,2025-03-03,1,,0.01,0.03,0.8\n";
    add(desk, "calls.csv", &with(calls), "")
}

pub fn rich() -> Desk {
    let desk = Desk::new();
    desk.text("zone America/New_York");
    for client in ["Acme", "Cole", ""] {
        add(&desk, "calls.csv", &calls(client, "s"), "");
    }
    add(&desk, "shared.csv", "audience,system,question,probability,outcome\nshared,open,all,0.7,1\n", "");
    priced(&desk, "Acme", "G");
    desk.text("regime threshold --series G --at 101 --name height --tell-clients");
    desk.text("settle");
    for name in ["suite.toml", "profile.toml", "runs.jsonl"] {
        desk.write(name, fixture(name));
    }
    desk.text("import suite.toml profile.toml runs.jsonl");
    let more = add(&desk, "more.jsonl", &run_of("Acme", "desk", "delta", "It is 7"), "");
    desk.text("check");
    desk.text(&format!("annotate {more} --reason Quiet --tell-clients"));
    add(&desk, "reported.csv", &fixture("reported.csv"), "--set client=Acme");
    let claim = "client,question,claim,due_at,probability\nAcme,merger,It merges,2025-04-01,0.6\n";
    add(&desk, "claims.csv", claim, "--map claim=claim --set dataset=claims");
    let estimates = "client,question,estimate,reference,observed\nAcme,sales,4.5,4,5\n";
    add(&desk, "estimates.csv", estimates, "--set dataset=estimates");
    let ranked = (0..15).map(|n| format!("Acme,r{n},N{},{},0.{}1,0.0{}", n % 5, day(n / 5), n % 10, n * 7 % 10));
    add(&desk, "ranked.csv", &table("client,question,subject,due_at,score,change", ranked), "--set dataset=ranked");
    desk
}

/// The ids of things that only the house and Bolt may know of.
pub struct Hidden {
    pub batch: String,
    pub review: String,
    pub decision: String,
}

/// Adds records of Bolt's and of the house's to a copy of [`rich`], with the marker wherever text can go.
pub fn add_private(desk: &Desk) -> Hidden {
    let marked = |words: &str| words.replace("MARKER", MARKER);
    let command = |arguments: &str| desk.text(&marked(arguments));
    let import = |name: &str, content: &str, flags: &str| add(desk, &marked(name), &marked(content), &marked(flags));

    let with_bad_row = calls("Bolt", MARKER).replace("sector", MARKER) + "Bolt,MARKER,bad,,,7,,\n";
    let batch = import("MARKER.csv", &with_bad_row, "--skip-bad");
    import("MARKER.csv", &calls("", MARKER), "--set dataset=MARKER");
    import("fix.csv", "client,question,change,source\nBolt,q0,0.09,MARKER\n", "--correct MARKER --tell-clients");
    command(&format!("annotate {batch} --reason MARKER"));
    priced(desk, "Bolt", MARKER);
    priced(desk, "", &marked("MARKER2"));
    import("periods.csv", "client,regime,from,to\nBolt,MARKER,2020-01-01,2025-12-31\n", "");
    command("settle");
    import(
        "rumour.csv",
        "client,question,claim,probability\nBolt,MARKER,MARKER,0.5\n",
        "--map claim=claim --set dataset=claims",
    );
    command("resolve MARKER yes --source MARKER");

    import("own.toml", &fixture("suite.toml").replace("desk", MARKER).replace("Quotes", MARKER), "");
    import("bolt.toml", &fixture("profile.toml").replace("Acme", "Bolt").replace("quick", MARKER), "");
    let planned = json!({ "kind": "planned", "dataset": MARKER, "system": MARKER, "case": "unknown", "trial": 1 });
    let runs = [run_of("Bolt", "desk", MARKER, MARKER), run_of("", MARKER, MARKER, MARKER), planned.to_string()];
    import("bolt.jsonl", &(runs.concat() + "\n"), "");
    import("routes.csv", "client,system,case,expected,plan\nBolt,MARKER,c,MARKER,MARKER\n", "");
    command("check");
    let waiting = |filter: &str| {
        text(&desk.json(&marked(&format!("show reviews --where {filter}")))["items"][0]["id"]).to_owned()
    };
    command(&format!("review {} fail --reason MARKER", waiting("client=Bolt")));
    let review = waiting("dataset=MARKER");
    let reported = import("theirs.csv", &fixture("reported.csv").replace("vendor", MARKER), "--set client=Bolt");
    command(&format!("invalidate {reported} --reason MARKER"));

    for flag in ["--tell-clients", "--wrong-client"] {
        let slip = import("slip.csv", "client,question,probability\nBolt,MARKER-slip,0.5\n", "");
        command(&format!("retract {slip} {flag} --reason MARKER"));
    }
    desk.write("plans.toml", marked(PLANS));
    command("register plans.toml");
    let decision = text(&desk.json(&marked("decide beta hold --reason MARKER"))["id"]).to_owned();
    let mut as_another = desk.command(&marked("slice Bolt --out bolt.backsight --issuer MARKER"));
    assert!(as_another.env("BACKSIGHT_AUTHOR", MARKER).output().unwrap().status.success());
    Hidden { batch, review, decision }
}
