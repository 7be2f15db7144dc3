//! A client's record: pages that need nothing else, run nothing, and print.

mod parts;
mod statement;

use backsight_record::words::{count, counted, listed, to_u32};
use backsight_view::{ClientRecord, Statement};
use maud::{Markup, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use self::parts::{MOST_A_PAGE, Part, parts};
use self::statement::{statement, when};
use super::report::{figure_cell, finding, page};

const STYLE: &str = include_str!("client.css");
const KIND: &str = "Backsight client record";

/// Whether a file that starts so is one of these pages.
pub fn is_client_page(start: &[u8]) -> bool {
    String::from_utf8_lossy(start).contains(&format!(">{KIND}<"))
}

/// `record.html` has parts such as `record-2025-Q1.html`.
fn file_of(part: &Part, main: &str) -> String {
    let (stem, ending) = main.rsplit_once('.').unwrap_or((main, "html"));
    format!("{stem}-{}.{ending}", part.label)
}

fn link_to(file: &str) -> String {
    const KEPT: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(file, KEPT).to_string()
}

fn breaches(record: &ClientRecord, parts: &[Part], main: &str) -> Markup {
    let numbered = record.statements.iter().zip(1usize..);
    let breaching: Vec<(&Statement, usize)> = numbered.filter(|(one, _)| one.breaches().next().is_some()).collect();
    let checked = record.statements.iter().filter(|one| one.verdicts.iter().any(|verdict| verdict.of_profile)).count();
    let checked = counted(to_u32(checked), "statement");
    let link = |number: usize| {
        let file = parts.iter().rfind(|part| part.start < number).map(|part| link_to(&file_of(part, main)));
        format!("{}#s{number}", file.unwrap_or_default())
    };
    html! {
        h2 { "Breaches of its profile" }
        @match listed(&record.profiles) {
            None => p { "This client has no profile, so nothing was checked against one." },
            Some(profiles) if breaching.is_empty() => p { "None was found in the " (checked) " checked against " (profiles) "." },
            Some(profiles) => {
                div.box.failed { p.lead { (count(to_u32(breaching.len()))) " of the " (checked) " checked against " (profiles) " broke a rule." } }
                table.breaches {
                    thead { tr { th { "Statement" } th { "When" } th { "Rule, and what was found" } } }
                    tbody { @for &(one, number) in &breaching {
                        tr {
                            td { a href=(link(number)) { (number) } small { (one.system) } }
                            td { (when(one, record.zone)) @if one.is_retracted { small { "Since retracted" } } }
                            td { @for breach in one.breaches() { p { (breach) } } }
                        }
                    } }
                }
            },
        }
    }
}

fn figures(record: &ClientRecord) -> Markup {
    html! {
        h2 { "Figures" }
        @if record.figures.is_empty() {
            p { "Nothing in this period has been scored." }
        } @else {
            table.figures {
                thead { tr { th { "System and metric" } th { "Figure" } th { "Finding" } } }
                tbody { @for figure in &record.figures {
                    tr {
                        td { b { (figure.display.label) } small { (figure.subject()) } }
                        (figure_cell(Some(figure)))
                        td { (finding(figure)) }
                    }
                } }
            }
            p.note { "Ranges in brackets are 95% intervals. “Not established” never means equal." }
        }
    }
}

fn checkpoint(record: &ClientRecord) -> Markup {
    html! {
        div.together {
            h2 { "What ties this to a slice" }
            dl {
                dt { "Checkpoint" } dd.checkpoint { (record.checkpoint) }
                dt { "Fingerprint" }
                @match &record.fingerprint {
                    Some(fingerprint) => dd.checkpoint { (fingerprint) },
                    None => dd { "Not known to whoever made this page. Ask the issuer for it." },
                }
            }
            p.note {
                "This page is not signed. A slice of this client's record is, with the key of that fingerprint. Open one in \
                 Backsight, and verify it against this checkpoint: it then holds all that this page was made from."
            }
        }
    }
}

fn document(record: &ClientRecord, period: &str, body: Markup) -> String {
    let body = html! {
        header {
            p.note { (KIND) }
            h1 { (record.client) }
            p.note { "What was said " (period) ", as of " (record.made_at) ". Times are in " (record.zone) "." }
        }
        (body)
    };
    page(&format!("{}: what was said {period}", record.client), STYLE, body)
}

fn statements(record: &ClientRecord, start: usize, some: &[Statement]) -> Markup {
    html! {
        h2 { "Every statement, oldest first" }
        @if some.is_empty() { p { "The record has none for this period." } }
        @for (one, number) in some.iter().zip(start + 1..) { (statement(number, one, record.zone)) }
    }
}

/// Each part with its file's name, and last the main page, which is to be called `main`.
pub fn client_pages<'a>(
    record: &'a ClientRecord,
    main: &'a str,
) -> impl Iterator<Item = (Option<String>, String)> + 'a {
    let parts = parts(&record.statements, record.zone);
    let body = html! {
        p.lead { (counted(to_u32(record.statements.len()), "statement")) @if record.period.is_some() { " in this period" } "." }
        p { (record.holdings) }
        (breaches(record, &parts, main))
        (figures(record))
        h2 { "What is left out" }
        ul {
            @for line in &record.left_out { li { (line) } }
            li { "The house's own records and other clients', and anything that was said but never recorded." }
            li { "The steps inside each run, which a slice has." }
        }
        (checkpoint(record))
        @if parts.is_empty() {
            (statements(record, 0, &record.statements))
        } @else {
            h2 { "Every statement, by period" }
            p.note { "There are over " (count(to_u32(MOST_A_PAGE))) ", so each period has a file of its own. Keep them beside this one." }
            ul { @for part in &parts {
                li { a href=(link_to(&file_of(part, main))) { (file_of(part, main)) } ": " (counted(to_u32(part.statements.len()), "statement")) }
            } }
        }
    };
    let main_page = document(record, record.period.as_deref().unwrap_or("at any time"), body);
    let part_page = move |part: Part| {
        let body = html! {
            p {
                "Statements " (part.start + 1) " to " (part.start + part.statements.len()) " of " (record.statements.len()) ". "
                a href=(link_to(main)) { (main) } " has the breaches, the figures and what is left out."
            }
            (checkpoint(record))
            (statements(record, part.start, part.statements))
        };
        (Some(file_of(&part, main)), document(record, &format!("in {}", part.label), body))
    };
    parts.into_iter().map(part_page).chain([(None, main_page)])
}
