//! Clients, slices and members as lines of text.

use backsight_api::words::{clipped, count, counted, listed, to_u32};
use backsight_api::{Access, ClientLine, ClientPage, Member, SlicePlan, WithholdingPlan};

use crate::text::aligned;

/// What must be said of the store before anything from it is read.
pub fn banner(access: Access) -> Option<String> {
    let preview = access
        .preview
        .map(|client| format!("A preview of what {client} sees. The house's own store still holds everything."));
    access.slice.map(|slice| slice.text).or(preview)
}

pub fn plan(plan: &SlicePlan) -> Vec<String> {
    let row = |label: &str, items: &[String]| {
        vec![label.to_owned(), if items.is_empty() { "nothing".to_owned() } else { items.join(", ") }]
    };
    let mut rows = vec![
        row("Its own", &plan.own),
        row("Shared", &plan.shared),
        row("Datasets", &plan.datasets),
        row("Systems", &plan.systems),
        row("Authors", &plan.authors),
    ];
    if plan.withheld > 0 {
        let imports = counted(plan.withheld, "import");
        rows.push(row("Withheld", &[format!("{imports} filed under the wrong client, as hashes only")]));
    }
    rows.extend(plan.notes.iter().map(|note| row("Note", std::slice::from_ref(note))));
    let mut issuer = vec![plan.issuer.clone()];
    issuer.extend(plan.fingerprint.clone());
    rows.push(row("Issuer", &issuer));
    rows.push(row("Checkpoint", std::slice::from_ref(&plan.checkpoint)));
    let opening =
        format!("The slice of {} holds this, and no row of the house's or of any other client's:", plan.client);
    [vec![plan.headline.clone(), opening], aligned(rows)].concat()
}

pub fn withholding(plan: &WithholdingPlan) -> Vec<String> {
    let clients = listed(&plan.clients).unwrap_or_default();
    let mut lines = vec![format!("Batch {} would be withheld from {clients}, for good.", plan.batch)];
    if let Some(forecasts) = plan.unsettled_in_words() {
        lines.push(format!("It would unsettle {forecasts}, from other batches."));
    }
    if plan.shared {
        lines.push("Every client could still read its shared rows, as retracted.".to_owned());
    }
    lines
}

pub fn members(members: &[Member]) -> Vec<String> {
    aligned(members.iter().map(|member| vec![member.login.clone(), member.role.to_string(), member.clients.join(", ")]))
}

pub fn clients(clients: &[ClientLine]) -> Vec<String> {
    let header = ["Client", "Forecasts", "Runs", "Profiles", "Last recorded", "Withheld", "Slices issued"]
        .map(str::to_owned)
        .to_vec();
    let row = |line: &ClientLine| {
        vec![
            line.client.clone(),
            count(line.forecasts),
            count(line.runs),
            line.profiles.join(", "),
            line.last_recorded.clone().unwrap_or_default(),
            count(line.withheld),
            count(to_u32(line.slices.len())),
        ]
    };
    if clients.is_empty() {
        vec!["No record belongs to a client.".to_owned()]
    } else {
        aligned(std::iter::once(header).chain(clients.iter().map(row)))
    }
}

pub fn page(page: &ClientPage) -> Vec<String> {
    let mut table = Vec::new();
    if !page.results.is_empty() {
        table.push(["System", "Dataset", "House criteria", "Its profile", "Evidence"].map(str::to_owned).to_vec());
    }
    let results = page.results.iter().map(|result| {
        let own = result.own.as_ref().map_or_else(|| "none".to_owned(), |figure| figure.briefly());
        vec![
            result.system.clone(),
            result.dataset.clone(),
            result.house.briefly(),
            own,
            result.house.evidence_class.to_string(),
        ]
    });
    table.extend(results);
    let timeline = page.timeline.iter().flat_map(|entry| {
        let head = vec![
            entry.at.clone().unwrap_or_default(),
            entry.verdict.clone(),
            format!("{} on {} · {}", entry.system, clipped(&entry.asked, 100), entry.evidence_class),
        ];
        let more = entry
            .said
            .iter()
            .chain(&entry.grounds)
            .chain(&entry.checks)
            .map(|text| vec![String::new(), String::new(), format!("  {}", clipped(text, 160))]);
        std::iter::once(head).chain(more)
    });
    let mut note = format!("Showing {} of {}, newest first.", count(to_u32(page.timeline.len())), count(page.total));
    if page.undated > 0 {
        note += &format!(" Left out for having no date: {}.", count(page.undated));
    }
    [vec![page.headline.clone()], aligned(table), vec![String::new()], aligned(timeline), vec![note]].concat()
}
