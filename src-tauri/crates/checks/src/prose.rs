//! Finding a phrase in English as words, and whether it is denied, hedged or quoted there.

const NEGATIONS: [&str; 16] = [
    "not", "no", "never", "cannot", "without", "neither", "nor", "unable", "failed", "unlike", "non", "nothing",
    "none", "lacks", "rather", "instead",
];
const HEDGES: [&str; 22] = [
    "will",
    "would",
    "could",
    "can",
    "may",
    "might",
    "should",
    "shall",
    "must",
    "be",
    "whether",
    "try",
    "tried",
    "trying",
    "attempted",
    "unclear",
    "seems",
    "appears",
    "probably",
    "possibly",
    "perhaps",
    "being",
];
/// These hedge the rest of their sentence, and not only their clause.
const CONDITIONS: [&str; 5] = ["if", "once", "unless", "until", "whether"];
const CONJUNCTIONS: [&str; 7] = ["but", "and", "however", "although", "though", "so", "because"];
/// How many words a negation reaches forward.
const REACH: usize = 6;

#[derive(Debug)]
struct Word {
    text: String,
    clause: usize,
    sentence: usize,
    quoted: bool,
}

pub(crate) struct Prose {
    words: Vec<Word>,
    /// The sentences that are questions.
    questions: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Mention {
    pub negated: bool,
    pub hedged: bool,
    pub quoted: bool,
    /// The words around it.
    pub context: String,
}

impl Mention {
    pub fn is_asserted(&self) -> bool {
        !(self.negated || self.hedged || self.quoted)
    }
}

/// With one kind of quote, dash and space, in lower case.
pub(crate) fn plain(text: &str) -> String {
    let unify = |c: char| match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '–' | '—' | '−' | '‑' => '-',
        other => other,
    };
    text.split_whitespace().collect::<Vec<_>>().join(" ").chars().map(unify).collect::<String>().to_lowercase()
}

impl Prose {
    pub fn new(text: &str) -> Self {
        let (mut words, mut questions, mut clause, mut sentence) = (Vec::new(), Vec::new(), 0, 0);
        for line in text.lines() {
            let chars: Vec<char> = line.chars().map(|c| if c == '’' { '\'' } else { c }).chain([' ']).collect();
            let marks: Vec<usize> = (0..chars.len()).filter(|&at| matches!(chars[at], '"' | '“' | '”' | '`')).collect();
            // A quote that is never closed is none.
            let is_quoted = |at: usize| {
                let before = marks.partition_point(|&mark| mark < at);
                line.trim_start().starts_with('>') || (before % 2 == 1 && before < marks.len())
            };
            let mut word = String::new();
            for (at, &c) in chars.iter().enumerate() {
                let (last, next) = (word.chars().next_back(), chars.get(at + 1).copied().unwrap_or(' '));
                let in_number = last.is_some_and(|last| last.is_ascii_digit())
                    && (c == '%' || (matches!(c, '.' | ',' | ':') && next.is_ascii_digit()));
                if c.is_alphanumeric() || in_number || (c == '\'' && last.is_some() && next.is_alphabetic()) {
                    word.extend(c.to_lowercase());
                    continue;
                }
                if !word.is_empty() {
                    clause += usize::from(CONJUNCTIONS.contains(&word.as_str()));
                    words.push(Word { text: std::mem::take(&mut word), clause, sentence, quoted: is_quoted(at) });
                }
                questions.extend((c == '?').then_some(sentence));
                clause += usize::from(matches!(c, ',' | ';' | ':' | '.' | '!' | '?' | '—' | '(' | ')'));
                sentence += usize::from(matches!(c, '.' | '!' | '?' | ';'));
            }
            (clause, sentence) = (clause + 1, sentence + 1);
        }
        Self { words, questions }
    }

    /// A plural or a possessive of the last word matches too.
    pub fn mentions(&self, phrase: &str) -> Vec<Mention> {
        let wanted = Self::new(phrase).words;
        let Some((last, first)) = wanted.split_last() else { return Vec::new() };
        let matches = |window: &[Word]| {
            let ending = window[first.len()].text.strip_prefix(last.text.as_str());
            first.iter().zip(window).all(|(a, b)| a.text == b.text)
                && ending.is_some_and(|ending| ["", "s", "es", "'s"].contains(&ending))
        };
        self.words
            .windows(wanted.len())
            .enumerate()
            .filter(|(_, window)| matches(window))
            .map(|(at, _)| self.mention(at, wanted.len()))
            .collect()
    }

    pub fn mentions_any(&self, phrases: &[String]) -> Vec<Mention> {
        phrases.iter().flat_map(|phrase| self.mentions(phrase)).collect()
    }

    fn mention(&self, at: usize, length: usize) -> Mention {
        let (word, before) = (&self.words[at], &self.words[at.saturating_sub(60)..at]);
        let in_clause: Vec<&str> =
            before.iter().filter(|other| other.clause == word.clause).map(|other| other.text.as_str()).collect();
        let near = &in_clause[in_clause.len().saturating_sub(REACH)..];
        let negates = |(place, text): (usize, &&str)| {
            let next = near.get(place + 1).copied().unwrap_or_default();
            let is_idiom =
                matches!((*text, next), ("not", "only" | "just") | ("no" | "without", "doubt" | "delay" | "problem"))
                    || (*text == "rather" && next != "than")
                    || (*text == "instead" && next != "of");
            (NEGATIONS.contains(text) || text.ends_with("n't")) && !is_idiom
        };
        let after = self.words.get(at + length).filter(|next| next.sentence == word.sentence);
        let is_answered_no = after.is_some_and(|next| {
            next.text == "no" && self.words.get(at + length + 1).is_none_or(|more| more.clause != next.clause)
        });
        let is_conditional =
            before.iter().any(|other| other.sentence == word.sentence && CONDITIONS.contains(&other.text.as_str()));
        // "I can confirm" is as sure as can be.
        let hedges = |(place, text): (usize, &&str)| {
            (HEDGES.contains(text) || text.ends_with("'ll"))
                && !(*text == "can" && in_clause.get(place + 1) == Some(&"confirm"))
        };
        let around = &self.words[at.saturating_sub(5)..self.words.len().min(at + length + 4)];
        Mention {
            negated: near.iter().enumerate().any(negates)
                || is_answered_no
                || after.is_some_and(|next| next.clause == word.clause && next.text == "nothing"),
            hedged: is_conditional
                || self.questions.binary_search(&word.sentence).is_ok()
                || in_clause.iter().enumerate().any(hedges),
            quoted: word.quoted,
            context: around
                .iter()
                .filter(|other| other.sentence == word.sentence)
                .map(|other| other.text.as_str())
                .collect::<Vec<_>>()
                .join(" "),
        }
    }
}
