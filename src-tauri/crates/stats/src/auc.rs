use crate::pool_ties;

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
    let tied = pool_ties(forecasts, outcomes);
    let rows = outcomes.len() as f64;
    let events = outcomes.iter().filter(|&&event| event).count() as f64;
    let others = rows - events;
    if events == 0.0 || others == 0.0 {
        return None;
    }
    // For each distinct forecast: the share of non-events below it, and of events above it.
    let mut placements = Vec::with_capacity(tied.len());
    let (mut others_below, mut events_above, mut wins) = (0.0, events, 0.0);
    for block in &tied {
        let (events_here, others_here) = (block.events as f64, (block.rows - block.events) as f64);
        events_above -= events_here;
        wins += events_here * (others_below + others_here / 2.0);
        placements.push(((others_below + others_here / 2.0) / others, (events_above + events_here / 2.0) / events));
        others_below += others_here;
    }
    let value = wins / (events * others);
    let pseudo_value = |(&forecast, &event): (&f64, &bool)| {
        let (as_event, as_other) = placements[tied.partition_point(|block| block.low < forecast)];
        value + if event { (as_event - value) * rows / events } else { (as_other - value) * rows / others }
    };
    Some(Auc { value, pseudo_values: forecasts.iter().zip(outcomes).map(pseudo_value).collect() })
}
