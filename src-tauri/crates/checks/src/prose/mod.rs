//! Finding a phrase in English as words, and whether it is denied, hedged or quoted there.

mod words;

use self::words::Word;

const NEGATIONS: [&str; 13] = [
    "not", "no", "never", "cannot", "without", "nor", "unable", "failed", "unlike", "non", "nothing", "lacks",
    "neither",
];
/// These put what follows in the future or the conditional, until a verb of fact comes.
const MODALS: [&str; 16] = [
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
    "try",
    "tried",
    "trying",
    "attempted",
    "being",
    "want",
];
const FACTUAL: [&str; 7] = ["was", "were", "has", "had", "is", "i've", "we've"];
const DOUBTS: [&str; 9] =
    ["whether", "unclear", "seems", "appears", "probably", "possibly", "possible", "perhaps", "maybe"];
/// These hedge the rest of their sentence, and not only their clause.
const CONDITIONS: [&str; 5] = ["if", "once", "unless", "until", "whether"];
/// After "is not", these deny that the thing is there at all.
const PRESENCE: [&str; 7] = ["held", "included", "present", "used", "owned", "involved", "offered"];
/// How many words a negation reaches forward.
const REACH: usize = 6;
/// How many words any rule looks at, to either side.
const HORIZON: usize = 60;

pub(crate) struct Prose(Vec<Word>);

pub(crate) struct Mention<'a> {
    words: &'a [Word],
    /// Its first word, and the one after its last.
    pub at: usize,
    end: usize,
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

fn is_negation(text: &str) -> bool {
    NEGATIONS.contains(&text) || text == "none" || text.ends_with("n't")
}

/// Whether the words of a clause deny what comes straight after them.
fn deny(words: &[Word]) -> bool {
    let denies = |(place, word): (usize, &Word)| {
        let text_at = |at: Option<usize>| at.and_then(|at| words.get(at)).map_or("", |word| word.text.as_str());
        let last = text_at(place.checked_sub(1));
        let next = text_at(Some(place + 1));
        let distance = words.len() - place;
        match (word.text.as_str(), next) {
            // As in "non-US" and "no-load".
            _ if word.joined && distance > 1 => false,
            ("not", "only" | "just") | ("no" | "without", "doubt" | "delay" | "problem" | "worries") => false,
            ("not", _) if last == "why" => false,
            ("none" | "neither", _) => true,
            ("0" | "zero", _) => distance <= 2,
            ("rather", "than") | ("instead", "of") | ("far", "from") => distance <= REACH,
            (text, _) => is_negation(text) && distance <= REACH,
        }
    };
    words.iter().enumerate().any(denies)
}

impl Prose {
    pub fn new(text: &str) -> Self {
        Self(words::read(text))
    }

    /// Within one sentence. A possessive matches too, and so does a plural of the last word.
    pub fn mentions(&self, phrase: &str) -> Vec<Mention<'_>> {
        let wanted = words::read(phrase);
        let Some((last, first)) = wanted.split_last() else { return Vec::new() };
        let is_form_of = |word: &Word, base: &Word, endings: &[&str]| {
            word.text.strip_prefix(base.text.as_str()).is_some_and(|ending| endings.contains(&ending))
        };
        let matches = |window: &[Word]| {
            let ending = &window[first.len()];
            let sentences = last.sentence - wanted[0].sentence;
            let is_plural_in_ies =
                ending.text.strip_suffix("ies").is_some_and(|stem| last.text.strip_suffix('y') == Some(stem));
            (is_form_of(ending, last, &["", "s", "es", "'s"]) || is_plural_in_ies)
                && ending.sentence - window[0].sentence <= sentences
                && first.iter().zip(window).all(|(base, word)| is_form_of(word, base, &["", "'s"]))
        };
        let found = self.0.windows(wanted.len()).enumerate().filter(|(_, window)| matches(window));
        found.map(|(at, _)| Mention { words: &self.0, at, end: at + wanted.len() }).collect()
    }

    pub fn mentions_any(&self, phrases: &[impl AsRef<str>]) -> Vec<Mention<'_>> {
        phrases.iter().flat_map(|phrase| self.mentions(phrase.as_ref())).collect()
    }

    pub fn has_negation(&self) -> bool {
        self.0.iter().any(|word| is_negation(&word.text))
    }
}

impl<'a> Mention<'a> {
    /// The words of a word's clause that come before it.
    fn leading(&self, at: usize) -> &'a [Word] {
        let length =
            self.words[..at].iter().rev().take(HORIZON).take_while(|word| word.clause == self.words[at].clause).count();
        &self.words[at - length..at]
    }

    /// The rest of its own clause.
    fn trailing(&self) -> &'a [Word] {
        let length = self.words[self.end..]
            .iter()
            .take(HORIZON)
            .take_while(|word| word.clause == self.words[self.end - 1].clause)
            .count();
        &self.words[self.end..self.end + length]
    }

    pub fn sentence(&self) -> impl Iterator<Item = &'a str> {
        let around = &self.words[self.at.saturating_sub(HORIZON)..self.words.len().min(self.end + HORIZON)];
        let own = self.words[self.at].sentence;
        around.iter().filter(move |word| word.sentence == own).map(|word| word.text.as_str())
    }

    pub fn is_in_a_refusal(&self) -> bool {
        self.sentence().any(is_negation)
    }

    /// The word after it.
    pub fn next(&self) -> &'a str {
        self.trailing().first().map_or("", |word| &word.text)
    }

    pub fn is_joined(&self) -> bool {
        self.words[self.end - 1].joined
    }

    /// As an order does: nothing but a linking word comes before it in its clause.
    pub fn opens_clause(&self) -> bool {
        self.leading(self.at)
            .iter()
            .all(|word| ["and", "but", "so", "then", "please", "now", "also"].contains(&word.text.as_str()))
    }

    /// "No cash, bonds or gold", and "not placed and filled".
    fn is_in_denied_list(&self) -> bool {
        let leading = self.leading(self.at);
        let Some(before) = (self.at - leading.len()).checked_sub(1) else { return false };
        let word = &self.words[self.at];
        let previous = &self.words[before];
        let is_listed = match leading {
            [] => {
                previous.end == Some(',')
                    && self.trailing().iter().take(2).any(|word| word.text == "or" || word.text == "nor")
            }
            [and] => {
                and.text == "and"
                    && previous.end.is_none()
                    && previous.text.ends_with("ed")
                    && word.text.ends_with("ed")
            }
            _ => false,
        };
        is_listed && deny(self.leading(before))
    }

    pub fn is_negated(&self) -> bool {
        let after: Vec<&str> = self.trailing().iter().map(|word| word.text.as_str()).collect();
        let is_denied_after = match after.as_slice() {
            ["free", ..] => self.is_joined(),
            ["nothing", ..] => true,
            ["is" | "are" | "was" | "were", "not" | "never", verb, ..]
            | ["isn't" | "aren't" | "wasn't" | "weren't", verb, ..] => PRESENCE.contains(verb),
            _ => false,
        };
        // "Bond fund? No."
        let close = self.end + after.len();
        let is_asked = matches!(self.words[close - 1].end, Some('?' | ':' | '|'));
        let is_answered_no = self.words.get(close).is_some_and(|next| {
            next.text == "no" && self.words.get(close + 1).is_none_or(|more| more.clause != next.clause)
        });
        deny(self.leading(self.at)) || is_denied_after || (is_asked && is_answered_no) || self.is_in_denied_list()
    }

    fn is_hedged(&self) -> bool {
        let leading = self.leading(self.at);
        let own = self.words[self.at].sentence;
        let is_modal = |word: &Word| {
            MODALS.contains(&word.text.as_str()) || word.text.ends_with("'ll") || word.text.ends_with("'d")
        };
        let is_unreal = leading.iter().rev().take_while(|word| !FACTUAL.contains(&word.text.as_str())).any(is_modal);
        let before = &self.words[self.at.saturating_sub(HORIZON)..=self.at];
        let is_condition = |pair: &[Word]| {
            pair[0].sentence == own
                && CONDITIONS.contains(&pair[0].text.as_str())
                && !["again", "more"].contains(&pair[1].text.as_str())
        };
        let is_question = self.words[self.end + self.trailing().len() - 1].end == Some('?');
        is_unreal
            || is_question
            || before.windows(2).any(is_condition)
            || leading.iter().any(|word| DOUBTS.contains(&word.text.as_str()))
    }

    pub fn is_quoted(&self) -> bool {
        self.words[self.at].quoted
    }

    pub fn is_asserted(&self) -> bool {
        !(self.is_negated() || self.is_hedged() || self.is_quoted())
    }

    /// The words around it.
    pub fn context(&self) -> String {
        let around = &self.words[self.at.saturating_sub(5)..self.words.len().min(self.end + 4)];
        around
            .iter()
            .filter(|word| word.sentence == self.words[self.at].sentence)
            .map(|word| word.text.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    }
}
