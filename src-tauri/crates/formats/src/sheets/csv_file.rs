//! The one CSV writer.

use std::borrow::Cow;
use std::io::{self, Write};

use backsight_record::Typed;

/// UTF-8 with a byte-order mark, without which Excel garbles it.
pub(crate) fn write_csv<'a>(
    out: &mut dyn Write,
    header: &[String],
    rows: impl Iterator<Item = Vec<Typed<'a>>>,
) -> io::Result<()> {
    out.write_all("\u{feff}".as_bytes())?;
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(header.iter().map(|name| guarded(name).into_owned()))?;
    for row in rows {
        writer.write_record(row.into_iter().map(|cell| match cell {
            Typed::Blank => String::new(),
            Typed::Number(number) => number.to_string(),
            Typed::Text(text) => guarded(text).into_owned(),
            Typed::Time(time) => guarded(&time.to_string()).into_owned(),
        }))?;
    }
    writer.flush()
}

/// Whether a spreadsheet would run it. Leading apostrophes count too, so that guarding can be undone exactly.
fn is_formula(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    let is_number = bare.parse::<f64>().is_ok_and(f64::is_finite);
    // A spreadsheet may pass over spaces and characters that do not show, and may take wide signs for plain ones.
    let is_unseen = |c: char| {
        c.is_whitespace()
            || c.is_control()
            || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
    };
    let has_sign = bare.trim_start_matches(is_unseen).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    (has_sign || bare.starts_with(['\t', '\r', '\n'])) && !is_number
}

fn guarded(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

pub(crate) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_guarded_and_numbers_are_not() {
        let cases = [
            ("=1+1", "'=1+1"),
            ("@a", "'@a"),
            ("\u{200b}=1", "'\u{200b}=1"),
            (" =1", "' =1"),
            ("-a", "'-a"),
            ("-inf", "'-inf"),
            ("'=b", "''=b"),
            ("-1.5", "-1.5"),
            ("'a", "'a"),
        ];
        for (text, written) in cases {
            assert_eq!(guarded(text), written);
            assert_eq!(unguarded(written), text);
        }
    }
}
