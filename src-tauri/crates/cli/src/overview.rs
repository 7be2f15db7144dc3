//! Overview and sources.

use backsight_api::words::counted;
use backsight_api::{Alert, Backsight, Figure, Leader, Overview, Progress, Result};
use serde_json::json;

use crate::terminal::{Output, Status};
use crate::text::aligned;

fn alert_lines(alert: &Alert) -> [Vec<String>; 2] {
    let place =
        alert.figure.as_ref().map(|figure| format!(" · {} · evidence: {}", figure.subject(), figure.evidence_class));
    let label = if alert.accepted.is_some() { "Accepted" } else { alert.label };
    [
        vec![label.to_owned(), alert.text.clone()],
        vec![String::new(), format!("{}{}", alert.detail, place.unwrap_or_default())],
    ]
}

pub fn show(store: &Backsight, progress: &Progress) -> Result<Output> {
    let Overview { attention, leaderboards, gate, waiting, news } = store.overview(progress)?;
    let mut lines = vec![attention.headline.clone(), attention.watched.clone(), String::new()];
    lines.extend(aligned(attention.alerts.iter().flat_map(alert_lines)));
    let mut parts: Vec<Vec<String>> = leaderboards
        .iter()
        .map(|board| vec!["Leaders".to_owned(), format!("{} {}", board.headline, board.detail)])
        .collect();
    parts.extend(gate.iter().map(|gate| vec!["Ship or hold".to_owned(), gate.headline.clone()]));
    parts.push(vec![
        "Waiting".to_owned(),
        format!("{} and {}", counted(waiting.claims, "claim"), counted(waiting.reviews, "review")),
    ]);
    parts.push(vec!["In the last week".to_owned(), news.text.clone()]);
    lines.push(String::new());
    lines.extend(aligned(parts));

    let figures: Vec<&Figure> = attention.alerts.iter().flat_map(|alert| &alert.figure).collect();
    let leaders: Vec<&Leader> =
        leaderboards.iter().flat_map(|board| &board.leaders).filter(|leader| leader.among_best).collect();
    let gate = gate
        .map(|gate| json!({ "system": gate.system, "recommendation": gate.recommendation, "headline": gate.headline }));
    let shown = json!({
        "figures": figures, "headline": attention.headline, "watched": attention.watched, "alerts": attention.alerts,
        "leaders": leaders, "gate": gate, "waiting": waiting, "news": news,
    });
    Output::new(&shown, lines)
}

pub fn sources(store: &Backsight, forget: Option<&str>, progress: &Progress) -> Result<Output> {
    let mut lines = Vec::new();
    if let Some(id) = forget {
        lines.push(store.forget_source(id)?);
    }
    let sources = store.sources(progress)?;
    for source in &sources {
        lines.push(format!("{}  {} {}", source.id, source.paths.join(" "), source.flags.join(" ")));
        let quiet = if source.is_quiet { ", which is a long time for it" } else { "" };
        lines.push(format!(
            "  {}. Last read {}. Last new {}{quiet}.",
            counted(source.files, "file"),
            source.last_read,
            source.last_new
        ));
        lines.extend(source.faults.iter().map(|fault| format!("  {fault}")));
    }
    if sources.is_empty() {
        lines.push("No source is kept. Keep one with `backsight import PATH --keep`.".to_owned());
    }
    Output::new(&json!({ "sources": sources }), lines)
}

pub fn refresh(store: &Backsight, progress: &Progress) -> Result<Output> {
    let done = store.refresh_sources(progress)?;
    let mut lines =
        if done.summary.is_empty() { vec!["Nothing new was stored.".to_owned()] } else { done.summary.clone() };
    lines.extend(done.faults.iter().map(|fault| format!("Not read: {fault}")));
    Ok(Output {
        status: if done.faults.is_empty() { Status::Done } else { Status::BadUsageOrInput },
        ..Output::new(&done, lines)?
    })
}
