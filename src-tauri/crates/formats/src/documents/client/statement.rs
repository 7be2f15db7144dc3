//! One statement, in full.

use backsight_record::Zone;
use backsight_record::words::capitalised;
use backsight_view::Statement;
use maud::{Markup, Render, html};

pub(super) fn when(statement: &Statement, zone: Zone) -> String {
    statement.at.map_or_else(|| "No time recorded".to_owned(), |at| at.written_in(zone))
}

fn lines(label: &str, lines: impl IntoIterator<Item: Render>) -> Markup {
    let mut lines = lines.into_iter().peekable();
    html! {
        @if lines.peek().is_some() { dt { (label) } dd { @for line in lines { p { (line) } } } }
    }
}

pub(super) fn statement(number: usize, statement: &Statement, zone: Zone) -> Markup {
    let state = match statement.passed {
        Some(true) => "met",
        Some(false) => "failed",
        None => "open",
    };
    let mut about = vec![statement.system.clone(), statement.dataset.clone()];
    if statement.id != statement.asked {
        about.push(statement.id.clone());
    }
    about.push(format!("{} evidence", statement.evidence_class));
    about.extend(statement.timing.map(|timing| format!("timing: {timing}")));
    if statement.is_shared {
        about.push("shared with every client".to_owned());
    }
    html! {
        article.statement.retracted[statement.is_retracted] id={ "s" (number) } {
            h3 {
                span.note { (number) }
                span { (when(statement, zone)) }
                span.verdict.(state) { (capitalised(&statement.verdict.replace('_', " "))) }
            }
            p.note { (capitalised(statement.kind)) " · " (about.join(" · ")) }
            dl {
                (lines("Asked", [&statement.asked]))
                (lines("Said", [statement.said.as_deref().unwrap_or("No answer is in the record.")]))
                (lines("Evidence", &statement.grounds))
                (lines("Result", &statement.result))
                (lines("Checks", statement.verdicts.iter().map(ToString::to_string)))
                (lines("Notes", &statement.notes))
                (lines("Corrections", statement.corrections.iter().map(ToString::to_string)))
            }
        }
    }
}
