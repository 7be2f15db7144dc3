//! Answers that give a chance to each of several outcomes.

use crate::{Changes, Name, Probability};

/// Each outcome's label with its chance, in the order that they were given.
pub type Chances = Vec<(Name, Probability)>;

/// Outcomes that have an order, from one end to the other. The words of one step name the same outcome.
const SCALES: [&[&[&str]]; 3] = [
    &[
        &["home", "h", "1", "home_win", "win"],
        &["draw", "d", "x", "tie"],
        &["away", "a", "2", "away_win", "loss", "lose"],
    ],
    &[
        &["large_decrease"],
        &["down", "decrease", "fall", "bearish", "below", "miss", "cut"],
        &["flat", "stable", "unchanged", "neutral", "normal", "inline", "hold"],
        &["up", "increase", "rise", "bullish", "above", "beat", "hike"],
        &["large_increase"],
    ],
    &[&["very_low"], &["low"], &["medium", "moderate"], &["high"], &["very_high"]],
];

fn plain(label: &str) -> String {
    label.trim().to_lowercase().replace([' ', '-'], "_")
}

fn step_on(scale: &[&[&str]], label: &str) -> Option<usize> {
    let label = plain(label);
    scale.iter().position(|words| words.contains(&label.as_str()))
}

/// The known scale on which each of these labels has a step of its own, and those steps.
fn known_scale(labels: &[&str]) -> Option<(&'static [&'static [&'static str]], Vec<usize>)> {
    SCALES.into_iter().find_map(|scale| {
        let steps: Vec<usize> = labels.iter().map(|label| step_on(scale, label)).collect::<Option<_>>()?;
        let are_apart = steps.iter().enumerate().all(|(place, step)| !steps[..place].contains(step));
        are_apart.then_some((scale, steps))
    })
}

/// Which of some labels a word names, whatever its case. `H` names `home` where the labels are those of a match.
pub fn place_of_label(labels: &[&str], word: &str) -> Option<usize> {
    let is_same = |label: &&str| crate::same_cell(&label.to_lowercase(), &word.trim().to_lowercase());
    let exact = labels.iter().position(|label| *label == word);
    if let Some(place) = exact.or_else(|| labels.iter().position(is_same)) {
        return Some(place);
    }
    let (scale, steps) = known_scale(labels)?;
    let step = step_on(scale, word)?;
    steps.iter().position(|&own| own == step)
}

/// The same chances from one end of their scale to the other, if their labels show that they have an order.
pub fn in_known_order(chances: &Chances) -> Option<Chances> {
    let labels: Vec<&str> = chances.iter().map(|(label, _)| &**label).collect();
    let (_, steps) = known_scale(&labels)?;
    let mut stepped: Vec<_> = steps.into_iter().zip(chances.iter().cloned()).collect();
    stepped.sort_by_key(|(step, _)| *step);
    Some(stepped.into_iter().map(|(_, chance)| chance).collect())
}

/// Whether they are steps of one known scale, such as home, draw and away.
pub fn are_on_a_scale(labels: &[&str]) -> bool {
    known_scale(labels).is_some()
}

/// Whether so many chances, each rounded to a whole percent, can have had a sum of one.
pub fn is_whole(sum: f64, chances: usize) -> bool {
    (sum - 1.0).abs() <= (0.005 * chances as f64).min(0.05) + 1e-9
}

/// "home:0.5;draw:0.3;away:0.2"
pub fn chances_as_cell(chances: &Chances) -> String {
    Vec::from_iter(chances.iter().map(|(label, chance)| format!("{label}:{chance}"))).join(";")
}

pub(crate) fn absorb(field: &str, known: &mut Chances, stated: &Chances, changes: &mut Changes) {
    for (label, chance) in stated {
        let place = known.iter().position(|(own, _)| own == label);
        changes.field(&format!("{field} {label}"), &mut place.map(|place| known[place].1), &Some(*chance));
        match place {
            Some(place) => known[place].1 = *chance,
            None => known.push((label.clone(), *chance)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_names_a_label_only_on_a_scale_that_all_the_labels_are_on() {
        assert_eq!(place_of_label(&["Home", "Draw", "Away"], "A"), Some(2));
        assert_eq!(place_of_label(&["1", "2", "3"], "2.0"), Some(1));
        assert_eq!(place_of_label(&["a", "b", "c", "d"], "D"), Some(3));
        assert_eq!(place_of_label(&["a", "b", "c", "d"], "draw"), None);
    }
}
