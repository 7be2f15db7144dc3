//! What each column of several outcomes is for, where only its heading says.

use backsight_record::{Name, are_on_a_scale};

/// What is left of each heading without the start and the end that they share: `home` of `p_home`, `H` of `B365H`.
pub(crate) fn labels_in(headings: &[&str]) -> Vec<Name> {
    let Some(&first) = headings.first() else { return Vec::new() };
    let is_break = |letter: char| !letter.is_alphanumeric();
    let is_shared_end = |end: &&str| headings.iter().all(|heading| heading.len() > end.len() && heading.ends_with(end));
    let end = first.match_indices(is_break).map(|(place, _)| &first[place..]).find(is_shared_end).unwrap_or_default();
    let stems: Vec<&str> = headings.iter().map(|heading| &heading[..heading.len() - end.len()]).collect();

    let mut labels = stems.clone();
    for (length, _) in stems[0].char_indices().skip(1) {
        let start = &first[..length];
        let rests: Option<Vec<&str>> =
            stems.iter().map(|stem| stem.strip_prefix(start).filter(|rest| !rest.is_empty())).collect();
        let Some(rests) = rests else { break };
        let starts_a_word =
            |rest: &&str| rest.starts_with(|letter: char| letter.is_uppercase() || letter.is_ascii_digit());
        let is_between_words = start.ends_with(char::is_lowercase) && rests.iter().all(starts_a_word);
        if start.ends_with(is_break) || is_between_words || are_on_a_scale(&rests) {
            labels = rests;
        }
    }
    labels.into_iter().map(Name::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_lose_only_what_is_no_part_of_a_label() {
        let cases = [
            ("B365H B365D B365A", "H D A"),
            ("prob1_outcome probtie_outcome prob2_outcome", "1 tie 2"),
            ("p_increase p_decrease", "increase decrease"),
            ("ProbRed ProbGreen", "Red Green"),
            ("cat car cow", "cat car cow"),
            ("é_1 é_10", "1 10"),
        ];
        for (headings, labels) in cases {
            assert_eq!(labels_in(&Vec::from_iter(headings.split(' '))).join(" "), labels);
        }
    }
}
