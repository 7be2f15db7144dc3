//! One day's scores across names, against their moves.

/// For each value: how many are below it, and how many are not above it.
fn places(values: &[f64]) -> Vec<(f64, f64)> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let mut places = vec![(0.0, 0.0); values.len()];
    let mut below = 0.0;
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        let through = below + tied.len() as f64;
        for &row in tied {
            places[row] = (below, through);
        }
        below = through;
    }
    places
}

/// Ranks about their mean, scaled so that their squares sum to one. All 0 where the values are alike.
fn unit_ranks(values: &[f64]) -> Vec<f64> {
    let centred: Vec<f64> =
        places(values).iter().map(|(below, through)| below + through - values.len() as f64).collect();
    let length = centred.iter().map(|rank| rank * rank).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
    centred.into_iter().map(|rank| rank / length).collect()
}

/// Each name's part of Spearman's correlation, which is their sum.
pub fn spearman_parts(scores: &[f64], moves: &[f64]) -> Vec<f64> {
    unit_ranks(scores).into_iter().zip(unit_ranks(moves)).map(|(score, moved)| score * moved).collect()
}

/// Each name's part of the top fifth's mean move less the bottom fifth's. Tied names share the places that they straddle.
pub fn spread_parts(scores: &[f64], moves: &[f64]) -> Vec<f64> {
    let names = scores.len() as f64;
    let fifth = (names / 5.0).floor().max(1.0);
    // The weights sum to zero, so taking off the day's mean changes no sum, and keeps the market out of each part.
    let market = moves.iter().sum::<f64>() / names;
    let part = |((below, through), moved): ((f64, f64), &f64)| {
        let in_top = (through - below.max(names - fifth)).max(0.0);
        let in_bottom = (through.min(fifth) - below).max(0.0);
        (in_top - in_bottom) / (through - below) / fifth * (moved - market)
    };
    places(scores).into_iter().zip(moves).map(part).collect()
}
