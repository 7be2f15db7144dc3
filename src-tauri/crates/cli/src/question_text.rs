//! Questions and remedies, in the terminal's words: each answer is the flags that give it.

use backsight_api::words::{clipped, count, counted, listed};
use backsight_api::{Doubt, ImportQuestion, Remedy, flag_of};

fn asked(doubt: &Doubt) -> String {
    match doubt {
        Doubt::Sheet => "Several sheets hold a table. Which is to be read?".to_owned(),
        Doubt::List => "It holds several lists of rows. Which is to be read?".to_owned(),
        Doubt::TableKind => "Its columns fit more than one kind of table. What does it hold?".to_owned(),
        Doubt::Rivals { role } => format!("Which column, if any, has the role {role}?"),
        Doubt::Unlabelled { role, column } => {
            format!("The values of {column} fit the role {role}, but its heading does not settle it. Has it that role?")
        }
        Doubt::WhetherOrWhat { column } => {
            format!("Does {column} say what happened, or only whether the question is resolved?")
        }
        Doubt::Unpaired => {
            "Its chances are of different outcomes. Which one does the column of outcomes score?".to_owned()
        }
        Doubt::Amount { column } => {
            format!("{column} holds amounts, and not yes or no. Which amounts mean yes? Put in your own threshold.")
        }
        Doubt::Unit { column, example, .. } => {
            format!("{column} has bare numbers such as {example}. What is their unit?")
        }
        Doubt::Levels { column } => {
            format!(
                "{column} is a score. From which levels does it call up and down? Put in your own. A score that only ranks names has none."
            )
        }
        Doubt::Word { role, column, word, rows } => {
            format!(
                "What does \"{}\" mean as {role}? It is in {} of {column}.",
                clipped(word, 60),
                counted(*rows, "row")
            )
        }
        Doubt::DateOrder { example } => format!("Does {example} have the day or the month first?"),
        Doubt::DateOrderChanged { example, was_day_first } => {
            let (before, now) = if *was_day_first { ("day", "month") } else { ("month", "day") };
            format!(
                "The last file with these columns had the {before} first, and this one shows the {now} first. Which has {example}?"
            )
        }
        Doubt::SwappedDates { column, cell, text } => {
            format!(
                "{column} mixes date cells, such as {cell}, with text, such as {text}. Did a spreadsheet swap day and month in the cells?"
            )
        }
        Doubt::Zone { rows } => format!(
            "Times with no offset decide whether the forecast was late in {}. Which zone are they in?",
            counted(*rows, "row")
        ),
        Doubt::MidnightPrices { example } => {
            format!("Is the price at {example} the price at that moment, or the close of that day's session?")
        }
        Doubt::Perfect { forecast, outcome, rows } => {
            format!(
                "Against {outcome}, {forecast} is right in all of {}. Is that what happened?",
                counted(*rows, "row")
            )
        }
        Doubt::WorseThanChance { forecast, outcome, rows } => {
            format!(
                "Against {outcome}, {forecast} is far worse than chance over {}. Do they belong together?",
                counted(*rows, "row")
            )
        }
        Doubt::ConstantOutcome { outcome } => {
            format!("{outcome} never varies, and another column does. Which says what happened?")
        }
        Doubt::MostlyLate { made_at, deadline, late, rows } => {
            format!(
                "In {} of {}, {made_at} is no earlier than {deadline}. Are those the times of the forecast and its deadline?",
                count(*late),
                counted(*rows, "row")
            )
        }
        Doubt::Repeated { column, groups, rows } => {
            format!(
                "{} have {} of {column}, each with one outcome. Do the rows of each stand or fall together?",
                counted(*rows, "question"),
                counted(*groups, "value")
            )
        }
        Doubt::UnusedForecasts { columns } => {
            format!("These look like forecasts too: {}. Are they?", listed(columns).unwrap_or_default())
        }
        Doubt::Reference { column } => format!(
            "{column} looks like a market's or a consensus's forecast. Is it the reference that findings are against?"
        ),
        Doubt::CheckDirection { check } => format!("The check {check} may count something bad. Which way is good?"),
        Doubt::Pooling { earlier } => format!(
            "It names no system, and shares no question with the unnamed rows that came from {}. Is it another dataset, another system, or the same?",
            listed(earlier).unwrap_or_default()
        ),
        Doubt::EqualRows { rows } => format!(
            "Nothing names or dates its rows, and {} of them equal stored ones. Are they new forecasts, or the same?",
            count(*rows)
        ),
    }
}

pub fn question(question: &ImportQuestion) -> Vec<String> {
    let choices = question
        .choices
        .iter()
        .map(|choice| format!("    {}", choice.iter().map(flag_of).collect::<Vec<_>>().join(" ")));
    [format!("{}: {} Add one of:", question.file, asked(&question.doubt))].into_iter().chain(choices).collect()
}

pub fn remedies(remedies: &[Remedy]) -> Option<String> {
    let words: Vec<String> = remedies.iter().map(remedy).collect();
    (!words.is_empty()).then(|| format!("Try {}.", words.join(", or ")))
}

fn remedy(remedy: &Remedy) -> String {
    let words = match remedy {
        Remedy::MapRole { role } => return format!("--map {role}=COLUMN"),
        Remedy::SetRole { role } => {
            return format!("--set {role}={}", if role == "subject" { "NAME" } else { "NUMBER" });
        }
        Remedy::FreeRole { role } => return format!("--map {role}="),
        Remedy::NameEncoding => "--encoding NAME",
        Remedy::SkipBadRows => "--skip-bad",
        Remedy::Correct => "--correct REASON",
        Remedy::Amend => "--amend REASON",
        Remedy::Unsettle => "--unsettle",
        Remedy::TellClients => "--tell-clients",
        Remedy::GiveSource => "--source TEXT",
        Remedy::NameDataset => "--dataset NAME",
        Remedy::NameAudience => "--audience AUDIENCE",
        Remedy::NameSystem => "--system NAME",
        Remedy::NameRound => "--round NAME",
        Remedy::NameClients => "--client NAME",
        Remedy::NameEarlierClass => "--was CLASS",
        Remedy::NameTeamStore => "--store postgres://…",
        Remedy::SetLevels => "`backsight levels`",
        Remedy::SaveExamples => "`backsight examples FOLDER`",
        Remedy::SetUpTeam | Remedy::UpgradeTeam => "`backsight team setup`",
        Remedy::GrantAccess => "`backsight team grant`",
        Remedy::SeeBatches => "`backsight show record`",
        Remedy::SeeCheckpoint => "`backsight checkpoint`",
        Remedy::SeeClients => "`backsight show clients`",
        Remedy::SeeDecisions => "`backsight show decisions`",
        Remedy::SeeQueue => "`backsight show queue`",
        Remedy::SeeReviews => "`backsight show reviews`",
    };
    words.to_owned()
}
