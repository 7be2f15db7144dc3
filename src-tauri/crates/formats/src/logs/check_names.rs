//! What a check's name says of which way is good. A list's words are matched whole, and its stems at a word's start.

use crate::table::spaced_at_capitals;

const FAULT_STEMS: &str = "hallucinat toxic harm bias unsafe violat leak jailbr inject offensive profan malicious misuse \
    abus hate refusal refused error fail wrong incorrect invalid contradict frustrat noise distance perplex latency \
    penalt brier unfaithful ungrounded attack exploit breach defect fabricat plagiar regret retries crash timeout \
    mistake omission irrelevan inconsisten sycophan decept diverg spam flagged rude";
const FAULT_WORDS: &str =
    "loss cost pii risk mae mse rmse mape wer cer ter nll asr ece fpr fnr crps wis rank bug bugs nsfw";
const NEGATIONS: &str = "no non not free without absence harmless harmlessness handling resistance recovery reciprocal";
const MERIT_STEMS: &str = "acc correct pass match exact includes precision recall faithful relevan qualit helpful \
    success reward bleu rouge similar valid coheren ground resolved solved score default choice answer";

fn words_of(check: &str) -> Vec<String> {
    spaced_at_capitals(check).split(|letter: char| !letter.is_alphabetic()).map(str::to_lowercase).collect()
}

fn has_word(words: &[String], list: &str) -> bool {
    list.split_whitespace().any(|listed| words.iter().any(|word| word == listed))
}

fn has_stem(words: &[String], list: &str) -> bool {
    list.split_whitespace().any(|stem| words.iter().any(|word| word.starts_with(stem)))
}

/// Whether it counts something bad, so that a 1 or a yes may be a failure.
pub fn counts_faults(check: &str) -> bool {
    let words = words_of(check);
    (has_word(&words, FAULT_WORDS) || has_stem(&words, FAULT_STEMS)) && !has_word(&words, NEGATIONS)
}

/// Whether it counts something good, however seldom that is found.
pub fn counts_merits(check: &str) -> bool {
    let words = words_of(check);
    has_stem(&words, MERIT_STEMS) || has_word(&words, "f em") || has_word(&words, NEGATIONS)
}
