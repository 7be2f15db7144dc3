use crate::Block;
use crate::isotonic::{add_to, sortable};

/// The chance that an event's forecast is above a non-event's, ties counting half. From 0 to 1; 0.5 is no skill.
#[derive(Debug, Clone, PartialEq)]
pub struct Auc {
    pub value: f64,
    /// The value plus each row's influence on it (DeLong, DeLong and Clarke-Pearson, 1988). Their mean is the value,
    /// and its variance the value's, so they can be clustered like any other rows.
    pub pseudo_values: Vec<f64>,
}

/// `None` unless both outcomes occur.
pub fn auc(forecasts: &[f64], outcomes: &[bool]) -> Option<Auc> {
    ties_and_auc(forecasts, outcomes).1
}

/// The blocks that [`crate::pool_ties`] gives, and the area, from one sort.
pub fn ties_and_auc(forecasts: &[f64], outcomes: &[bool]) -> (Vec<Block>, Option<Auc>) {
    let rows = forecasts.iter().zip(outcomes).zip(0..);
    let mut ranked: Vec<(u64, u32, bool)> =
        rows.map(|((&forecast, &event), row)| (sortable(forecast), row, event)).collect();
    ranked.sort_unstable_by_key(|&(forecast, ..)| forecast);
    let mut tied = Vec::with_capacity(ranked.len());
    ranked.iter().for_each(|&(forecast, _, event)| add_to(&mut tied, forecast, event));
    let area = area(&tied, &ranked, outcomes);
    (tied, area)
}

fn area(tied: &[Block], ranked: &[(u64, u32, bool)], outcomes: &[bool]) -> Option<Auc> {
    let rows = outcomes.len() as f64;
    let events = outcomes.iter().filter(|&&event| event).count() as f64;
    let others = rows - events;
    if events == 0.0 || others == 0.0 {
        return None;
    }
    let (mut others_below, mut wins) = (0.0, 0.0);
    let sides = |block: &Block| (block.events as f64, (block.rows - block.events) as f64);
    for (events_here, others_here) in tied.iter().map(sides) {
        wins += events_here * (others_below + others_here / 2.0);
        others_below += others_here;
    }
    let value = wins / (events * others);

    let mut pseudo_values = vec![0.0; ranked.len()];
    let mut ranked = ranked.iter();
    let (mut others_below, mut events_above) = (0.0, events);
    for block in tied {
        let (events_here, others_here) = sides(block);
        events_above -= events_here;
        // The share of non-events below it, and of events above it.
        let as_event = (others_below + others_here / 2.0) / others;
        let as_other = (events_above + events_here / 2.0) / events;
        let by_outcome = [value + (as_other - value) * rows / others, value + (as_event - value) * rows / events];
        for &(_, row, event) in ranked.by_ref().take(block.rows as usize) {
            pseudo_values[row as usize] = by_outcome[usize::from(event)];
        }
        others_below += others_here;
    }
    Some(Auc { value, pseudo_values })
}
