//! English text as words, clauses and sentences.

const CONJUNCTIONS: [&str; 7] = ["but", "and", "however", "although", "though", "so", "because"];

#[derive(Debug)]
pub(super) struct Word {
    pub text: String,
    pub clause: usize,
    pub sentence: usize,
    pub quoted: bool,
    /// A hyphen joins it to the next.
    pub joined: bool,
    /// The mark that ends its clause, if it is the last word there.
    pub end: Option<char>,
}

/// Whether each character is between quotation marks. One that is never closed opens nothing.
fn quoted(line: &[char]) -> Vec<bool> {
    let mut within = vec![false; line.len()];
    let mut open = None;
    let is_word = |at: Option<usize>| at.and_then(|at| line.get(at)).is_some_and(|c| c.is_alphanumeric());
    for (at, &c) in line.iter().enumerate() {
        let is_double = matches!(c, '"' | '“' | '”');
        match open {
            Some((from, double)) if (double && is_double) || (!double && c == '\'' && !is_word(Some(at + 1))) => {
                within[from..at].fill(true);
                open = None;
            }
            None if is_double || (matches!(c, '\'' | '‘') && !is_word(at.checked_sub(1)) && is_word(Some(at + 1))) => {
                open = Some((at, is_double))
            }
            _ => {}
        }
    }
    within
}

pub(super) fn read(text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut clause = 0;
    let mut sentence = 0;
    let mut is_introduced = false;
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        // A block quote that nothing introduces is only emphasis.
        let is_block = line.starts_with('>') && is_introduced;
        is_introduced = is_block || line.ends_with(':');
        let chars: Vec<char> = line.chars().map(|c| if c == '’' { '\'' } else { c }).chain([' ']).collect();
        let quoted = quoted(&chars);
        let mut word = String::new();
        for (at, &c) in chars.iter().enumerate() {
            let last = at.checked_sub(1).map_or(' ', |before| chars[before]);
            let next = chars.get(at + 1).copied().unwrap_or(' ');
            let in_number = last.is_ascii_digit()
                && !word.is_empty()
                && (c == '%' || (matches!(c, '.' | ',' | ':') && next.is_ascii_digit()));
            if matches!(c, '-' | '−' | '–') && !last.is_alphanumeric() && last != '%' && next.is_ascii_digit() {
                word.push('-');
                continue;
            }
            if c == ' ' && last.is_ascii_digit() && next == '%' {
                word.push('%');
            } else if c.is_alphanumeric() || in_number || (c == '\'' && !word.is_empty() && next.is_alphabetic()) {
                word.extend(c.to_lowercase());
                continue;
            }
            if !word.is_empty() {
                clause += usize::from(CONJUNCTIONS.contains(&word.as_str()));
                let joined = c == '-' && next.is_alphanumeric();
                words.push(Word {
                    text: std::mem::take(&mut word),
                    clause,
                    sentence,
                    quoted: is_block || quoted[at - 1],
                    joined,
                    end: None,
                });
            }
            let is_dash = matches!(c, '-' | '–') && last == ' ' && next == ' ';
            if is_dash || matches!(c, ',' | ';' | ':' | '.' | '!' | '?' | '—' | '(' | ')' | '|') {
                if let Some(ended) = words.last_mut()
                    && ended.clause == clause
                {
                    ended.end = Some(c);
                }
                clause += 1;
            }
            sentence += usize::from(matches!(c, '.' | '!' | '?' | ';') && !next.is_alphanumeric());
        }
        clause += 1;
        sentence += 1;
    }
    words
}
