//! Figures and rows as lines of text.

use backsight_api::words::{clipped, count, counted, to_u32, visible};
use backsight_api::{
    Basis, BatchInfo, ConvictionLevel, Figure, FigureTable, Finding, History, Market, Panel, Queue, QueueItem, RowPage,
    Slice, exclusions,
};
use unicode_width::UnicodeWidthStr;

/// Lines of cells in aligned columns.
pub fn aligned(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
    let rows: Vec<Vec<String>> = rows.into_iter().map(|row| row.iter().map(|cell| visible(cell)).collect()).collect();
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let padded = |(cell, &width): (&String, &usize)| format!("  {cell}{}", " ".repeat(width - cell.width()));
    rows.iter().map(|row| row.iter().zip(&widths).filter(|(_, width)| **width > 0).map(padded).collect()).collect()
}

/// "Showing 20 of 1,200 rows."
pub fn showing(shown: usize, total: u32, noun: &str) -> String {
    format!("Showing {} of {}.", count(to_u32(shown)), counted(total, noun))
}

/// What a command did, and then the batch that it stored, if any.
pub fn with_batch(summary: &[String], batch: Option<&str>) -> Vec<String> {
    summary.iter().cloned().chain(batch.map(|batch| format!("Batch: {batch}"))).collect()
}

/// A rate has its counts first, and a mean its value.
fn number(figure: &Figure) -> String {
    let shown = &figure.display;
    let interval = shown.interval.as_ref().map(|interval| format!(" ({interval})")).unwrap_or_default();
    match figure.k {
        _ if figure.basis == Basis::Reported && figure.n == 0 => shown.value.clone(),
        Some(_) => format!("{}, {}{interval}", shown.counts, shown.value),
        None => format!("{}{interval} over {}", shown.value, count(figure.n)),
    }
}

fn finding(figure: &Figure) -> String {
    match (&figure.why, &figure.claim.baseline) {
        (Some(why), _) => why.clone(),
        (None, Some(baseline)) => {
            format!("{} against {} ({})", figure.claim.finding.label(), baseline.name, baseline.text)
        }
        (None, None) if figure.claim.finding == Finding::Descriptive => String::new(),
        (None, None) => figure.claim.finding.label().to_owned(),
    }
}

pub fn panel(panel: &Panel, with_tables: bool) -> Vec<String> {
    let first = panel.lead();
    let timing = match &first.rows.measure {
        _ if panel.id.reported => " · reported, not recomputed".to_owned(),
        measure if measure.is_of_routes() || measure.is_of_runs() => String::new(),
        _ => format!(" · {}", first.timing),
    };
    let title = format!("{} · evidence: {}{timing} · {}", first.subject(), first.evidence_class, first.standing);
    let mut lines = vec![title, panel.headline.clone(), panel.detail.clone(), String::new()];
    lines.extend(aligned(
        panel.figures.iter().map(|figure| vec![figure.display.label.clone(), number(figure), finding(figure)]),
    ));
    let breakdown = first.parts_in_words();
    let claim = &first.claim;
    let mut notes = Vec::new();
    let mut note = |name: &str, text: String| notes.push(vec![name.to_owned(), text]);
    if !breakdown.is_empty() {
        note(&format!("Of {}", count(first.total)), breakdown);
    }
    note("Claim", claim.text.clone());
    if let Some(difference) = &claim.difference {
        note("Difference", difference.text.clone());
    }
    if let Some(interval) = &first.interval {
        note("Intervals", format!("95%, {}", interval.method));
    }
    for limit in &claim.limits {
        note("Limit", limit.to_string());
    }
    if let Some(next) = &claim.next {
        note("Next", next.clone());
    }
    lines.push(String::new());
    lines.extend(aligned(notes));
    if with_tables {
        for figures in panel.slices.iter().chain(&panel.tables) {
            lines.extend([String::new(), figures.title.clone()]);
            lines.extend(table(figures));
            lines.extend(figures.note.iter().map(|note| format!("  {note}")));
        }
    }
    lines.push(String::new());
    lines
}

pub fn leaderboard(panel: &Panel) -> Vec<String> {
    let rows = panel.slices.iter().flat_map(|table| &table.rows);
    let is_known = |place: usize| place == 0 || rows.clone().any(|row| row.figures[place].value.is_some());
    let known = |row: &Slice, written: fn(&Figure) -> String| {
        Vec::from_iter(
            row.figures.iter().enumerate().filter(|(place, _)| is_known(*place)).map(|(_, figure)| written(figure)),
        )
    };
    let labels = rows.clone().take(1).flat_map(|row| known(row, |figure| figure.display.label.clone()));
    let has_findings = rows.clone().any(|row| row.lead().claim.finding != Finding::Descriptive);
    let header = ["Rank", "System", ""]
        .map(str::to_owned)
        .into_iter()
        .chain(labels)
        .chain(["Answered", "Evidence", if has_findings { "Finding" } else { "" }].map(str::to_owned));
    let lines = panel.leaders.iter().zip(rows.clone()).map(|(leader, row)| {
        let mark = if leader.among_best { "among the best" } else { "" };
        let name = format!("{}{}", clipped(&leader.system, 100), if leader.is_reference { " (reference)" } else { "" });
        let named = [leader.rank.map_or_else(|| "unranked".to_owned(), count), name, mark.to_owned()];
        let answered = format!("{} of {}", count(leader.answered), count(leader.asked));
        named
            .into_iter()
            .chain(known(row, number))
            .chain([answered, row.lead().evidence_class.to_string(), finding(row.lead())])
            .collect()
    });
    let opening = vec![panel.headline.clone(), panel.detail.clone(), String::new()];
    [opening, aligned(std::iter::once(header.collect()).chain(lines)), vec![String::new()]].concat()
}

/// A line has room for three figures. `--json` has them all.
fn table(table: &FigureTable) -> Vec<String> {
    let Some(first) = table.rows.first() else { return Vec::new() };
    let heading = |text: &str, needed: bool| if needed { text.to_owned() } else { String::new() };
    let any = |test: fn(&Figure) -> bool| table.rows.iter().any(|row| test(row.lead()));
    let is_various = table.rows.iter().any(|row| row.lead().display.label != first.lead().display.label);
    let header = std::iter::once(table.heading.clone())
        .chain(
            first
                .figures
                .iter()
                .take(3)
                .map(|figure| if is_various { "Value".to_owned() } else { figure.display.label.clone() }),
        )
        .chain([
            heading("Finding", any(|figure| figure.claim.finding != Finding::Descriptive)),
            "Evidence".to_owned(),
            heading("Excluded", any(|figure| !figure.excluded.is_empty())),
            heading("Stood in", table.rows.iter().any(|row| !row.stand_ins.is_empty())),
            heading("Kind", any(|figure| figure.maturity.is_some())),
            heading("Flag", table.rows.iter().any(|row| row.flag.is_some())),
        ]);
    let rows = table.rows.iter().map(|row| {
        let first = row.lead();
        let stand_ins: Vec<String> = row
            .stand_ins
            .iter()
            .map(|figure| format!("{} ({})", figure.display.label, figure.display.counts))
            .collect();
        let finding = heading(first.claim.finding.label(), first.claim.finding != Finding::Descriptive);
        let kind = first
            .kind
            .zip(first.maturity)
            .map(|(kind, maturity)| format!("{}, {maturity}", kind.label().to_lowercase()));
        let cells = std::iter::once(clipped(&row.label, 100)).chain(row.figures.iter().take(3).map(number));
        cells
            .chain([
                finding,
                first.evidence_class.to_string(),
                exclusions(&first.excluded).unwrap_or_default(),
                stand_ins.join(", "),
                kind.unwrap_or_default(),
                row.flag.clone().unwrap_or_default(),
            ])
            .collect()
    });
    aligned(std::iter::once(header.collect()).chain(rows))
}

pub fn rows(page: &RowPage) -> Vec<String> {
    let header = page.columns.iter().map(|column| column.id.clone()).collect();
    let cells = page
        .rows
        .iter()
        .map(|row| row.cells.iter().map(|cell| clipped(cell.as_deref().unwrap_or_default(), 40)).collect());
    aligned(std::iter::once(header).chain(cells)).into_iter().chain([page_note(page)]).collect()
}

pub fn page_note(page: &RowPage) -> String {
    showing(page.rows.len(), page.total, "row")
}

pub fn history(history: &History) -> Vec<String> {
    let events = history.events.iter().map(|event| {
        let changes = event.changes.iter().map(|change| match &change.old {
            Some(old) => format!("{}: {old} → {}", change.name, change.new),
            None => format!("{}: {}", change.name, change.new),
        });
        let details: Vec<String> =
            changes.chain(event.reason.iter().map(|reason| format!("reason: {reason}"))).collect();
        let what = format!("{}{}", event.what, if event.retracted { " (retracted)" } else { "" });
        vec![event.at.clone(), event.author.clone(), event.batch.clone(), what, details.join("; ")]
    });
    std::iter::once(history.title.clone()).chain(aligned(events)).chain([String::new()]).collect()
}

pub fn batches(batches: &[BatchInfo]) -> Vec<String> {
    let header = ["Batch", "Time", "Author", "Action", "Clients", "Files", "Summary"].map(str::to_owned).to_vec();
    let row = |batch: &BatchInfo| {
        let reason = batch.reason.as_ref().map(|reason| format!(" Reason: {reason}")).unwrap_or_default();
        let standing = if batch.retracted.is_some() {
            " (retracted)"
        } else if batch.invalid.is_some() {
            " (invalid)"
        } else {
            ""
        };
        let action = format!("{}{standing}", batch.action);
        vec![
            batch.id.clone(),
            batch.at.clone(),
            batch.author.clone(),
            action,
            Vec::from_iter(batch.audiences.iter().map(|audience| audience.strip_prefix("client:").unwrap_or(audience)))
                .join(", "),
            batch.files.join(", "),
            format!("{}{reason}", batch.summary),
        ]
    };
    aligned(std::iter::once(header).chain(batches.iter().map(row)))
}

pub fn levels(levels: &[ConvictionLevel]) -> Vec<String> {
    aligned(levels.iter().map(|level| vec![level.name.clone(), level.confidence.to_string()]))
}

pub fn market(market: &Market) -> Vec<String> {
    let header = ["Subject", "Audience", "Prices", "First", "Last", "Adjusted", "Calls"].map(str::to_owned).to_vec();
    let series = market.series.iter().map(|series| {
        let adjusted = if series.adjusted { "yes" } else { "no" }.to_owned();
        vec![
            series.subject.clone(),
            series.audience.clone(),
            count(series.prices),
            series.first.clone(),
            series.last.clone(),
            adjusted,
            count(series.calls),
        ]
    });
    let rules = market
        .rules
        .iter()
        .map(|rule| format!("  {}: {}", rule.name, rule.text))
        .chain([format!("  {}", counted(market.periods, "dated period"))]);
    let prices = [aligned(std::iter::once(header).chain(series)), market.settlement.clone()].concat();
    let sections = [("Prices", prices), ("Regimes", rules.collect()), ("Conviction levels", levels(&market.levels))];
    sections
        .into_iter()
        .flat_map(|(title, lines)| [vec![title.to_owned()], lines, vec![String::new()]].concat())
        .collect()
}

pub fn queue(queue: &Queue) -> Vec<String> {
    let item = |item: &QueueItem| {
        let parts = [
            Some(item.question.clone()),
            item.claim.clone(),
            item.due_at.as_ref().map(|due| format!("due {due}")),
            item.overdue_days.map(|days| format!("overdue by {}", counted(days, "day"))),
            item.outcome.clone(),
        ];
        let title: Vec<String> = parts.into_iter().flatten().collect();
        let said = item
            .forecasts
            .iter()
            .map(|one| vec![format!("{} said {}", one.system, one.said), one.note.clone().unwrap_or_default()]);
        let jump = item.jump.iter().map(|jump| {
            let advice = format!(
                "{}. If that move is real, resolve it as {}; if it was a split, as void.",
                jump.prices, jump.confirming
            );
            vec!["Looks like a split".to_owned(), advice]
        });
        let later = [("Explained later", &item.explanation), ("Source", &item.source)]
            .into_iter()
            .filter_map(|(name, text)| Some(vec![name.to_owned(), text.clone()?]));
        std::iter::once(title.join(" · ")).chain(aligned(said.chain(jump).chain(later))).collect::<Vec<_>>()
    };
    let mut lines = vec![
        format!("Waiting for a person: {}, {} overdue.", counted(queue.open_total, "claim"), count(queue.overdue)),
        String::new(),
    ];
    lines.extend(queue.open.iter().flat_map(item));
    if !queue.settled.is_empty() {
        lines.extend(
            [String::new(), "Settled".to_owned(), String::new()].into_iter().chain(queue.settled.iter().flat_map(item)),
        );
    }
    lines
}
