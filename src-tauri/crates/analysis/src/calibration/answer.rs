//! The calibration view's opening: the diagnosis, and the counts that show it.

use backsight_record::words::{decimal, percent};
use backsight_record::{Finite, Metric};
use backsight_stats::{BINS, bin_of};
use backsight_view::{Diagnosis, Figure, Narrowing, Scale};

use super::diagnosis::{BIAS_MARGIN, SLOPE_MARGINS, in_words, worst_bin};
use super::scored::Scored;
use crate::figures::GradedSample;

/// Fewer forecasts than this illustrate nothing.
const LEAST_SHOWN: usize = 20;

/// The forecasts that show a fault best: the least and the most that they said, and that in words.
fn telling_stretch(scored: &Scored, diagnosis: Diagnosis) -> Option<(Finite, Finite, String)> {
    if diagnosis == Diagnosis::Uneven {
        let bin = worst_bin(scored)?;
        let own = || scored.values.iter().copied().filter(|&said| bin_of(said, BINS) == bin);
        let low = own().reduce(f64::min)?;
        let high = own().reduce(f64::max)?;
        return Some((Finite::new(low)?, Finite::new(high)?, format!("{} to {}", percent(low, 0), percent(high, 0))));
    }
    if !matches!(diagnosis, Diagnosis::Overconfident | Diagnosis::Underconfident) {
        return None;
    }
    let ends = [(0.9, 1.0), (0.0, 0.1), (0.8, 1.0), (0.0, 0.2), (0.7, 1.0), (0.0, 0.3), (0.6, 1.0), (0.0, 0.4)];
    let shows_it = |&(low, high): &(f64, f64)| {
        let rows = scored.values.iter().zip(&scored.outcomes).filter(|(said, _)| (low..=high).contains(*said));
        let (count, gap) =
            rows.fold((0, 0.0), |(count, gap), (said, &happened)| (count + 1, gap + f64::from(happened) - said));
        let overshoots = (gap < 0.0) == (low > 0.0);
        count >= LEAST_SHOWN && overshoots == (diagnosis == Diagnosis::Overconfident)
    };
    let (low, high) = ends.into_iter().find(shows_it)?;
    let words =
        if low > 0.0 { format!("{} or more", percent(low, 0)) } else { format!("{} or less", percent(high, 0)) };
    Some((Finite::new(low)?, Finite::new(high)?, words))
}

/// The headline, and the figure that it cites, if it cites one of its own.
pub(super) fn headline(scored: &Scored, diagnosis: Diagnosis) -> (String, Option<Figure>) {
    let system = scored.sample();
    let subject = if system.id.system == "unnamed" { "It" } else { &system.id.system };
    let opening = format!("{subject} {}", in_words(diagnosis));
    if diagnosis == Diagnosis::Calibrated {
        let (least, most) = (decimal(*SLOPE_MARGINS.start(), 2), decimal(*SLOPE_MARGINS.end(), 2));
        let points = decimal(BIAS_MARGIN * 100.0, 0);
        return (format!("{opening}, to within {points} points on the whole and a slope of {least} to {most}."), None);
    }
    let Some((low, high, words)) = telling_stretch(scored, diagnosis) else { return (format!("{opening}."), None) };
    let within = system.narrow(Narrowing::Between { scale: scored.scale, low, high });
    let mut figure = GradedSample::new(&within, scored.graded_sample.measure.clone()).rate(Metric::ObservedRate);
    let came = if scored.scale == Scale::Confidence { "it was right" } else { "it happened" };
    let shown = &mut figure.display;
    let headline = format!("{opening}. When it said {words}, {came} {} times ({}).", shown.counts, shown.value);
    shown.label = format!("{}, at {words}", shown.label);
    (headline, Some(figure))
}
