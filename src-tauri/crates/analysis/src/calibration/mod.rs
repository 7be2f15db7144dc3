//! Do the numbers mean what they say?

mod bands;
mod diagram;
mod scored;
pub(crate) mod scores;

use backsight_record::{Metric, Result};
use backsight_tables::{ForecastRow, parallel};
use backsight_view::{Figure, Finding, Measure, Panel, Scale};

pub(crate) use self::bands::round_step;
use self::scored::Scored;
use crate::dashboard::Dashboard;
use crate::figures::{Draft, Sample, rows_in};
use crate::headlines::{slice_findings, verdict};
use crate::query::Query;

pub(crate) struct Calibration;

/// The best scale that a system's answers are on. One that never answered is shown, as all missing.
pub(crate) fn scale_of(system: &Sample<ForecastRow>) -> Option<Scale> {
    let any_live = system.rows().any(|row| !row.facts.retracted);
    let rows = || system.rows().filter(move |row| !any_live || !row.facts.retracted);
    let has = |scale: &Scale| rows().any(|row| row.scale == Some(*scale));
    Scale::ALL
        .iter()
        .copied()
        .find(has)
        .or_else(|| rows().all(|row| row.call.is_none() && row.range.is_none()).then_some(Scale::Probability))
}

impl Dashboard for Calibration {
    type Row = ForecastRow;
    const NEEDS: &str = "Calibration needs probabilities, calls with a confidence, or scores, and what happened.";

    fn prepare<'a>(&self, system: Sample<'a, ForecastRow>) -> Result<Option<Sample<'a, ForecastRow>>> {
        Ok(scale_of(&system).map(|_| system))
    }

    fn figures(&self, system: &Sample<ForecastRow>, parts: &[Sample<ForecastRow>]) -> Result<Vec<Vec<Figure>>> {
        Ok(match scale_of(system).unwrap_or(Scale::Probability) {
            Scale::Score => scores::of_ranks(parts),
            scale => {
                let drafts = Draft::of_each(parts, &Measure::Event(scale));
                let scored = parallel::each(rows_in(parts), &drafts, |draft| Scored::new(draft, scale));
                scores::of_probabilities(&drafts, &scored, has_confidence(system))
            }
        })
    }

    fn survey(&self, panel: &mut Panel, system: &Sample<ForecastRow>, _: &Query) -> Result<Vec<Figure>> {
        let scale = scale_of(system).unwrap_or(Scale::Probability);
        let drafts = [Draft::new(system, Measure::Event(scale))];
        let scored = [Scored::new(&drafts[0], scale)];
        let [whole] = &scored;
        let plots = || match scale {
            _ if whole.values.is_empty() => {}
            Scale::Score => bands::add(panel, whole),
            _ => {
                diagram::add(panel, whole);
                panel.detail = lean(whole);
            }
        };
        let figures = || match scale {
            Scale::Score => scores::of_ranks(std::slice::from_ref(system)),
            _ => scores::of_probabilities(&drafts, &scored, has_confidence(system)),
        };
        Ok(parallel::both(system.ids.len(), plots, figures).1.concat())
    }

    fn complete(&self, panel: &mut Panel, system: &Sample<ForecastRow>, _: &Query) -> Result<()> {
        (panel.headline, panel.detail) = headline(panel, scale_of(system).unwrap_or(Scale::Probability));
        Ok(())
    }
}

fn has_confidence(system: &Sample<ForecastRow>) -> bool {
    system.rows().any(|row| row.stated(Scale::Confidence).is_some())
}

/// What was said on the whole, beside what happened.
fn lean(scored: &Scored) -> String {
    let [said, happened] = diagram::said_and_happened(scored.draft, &scored.values).map(|figure| figure.display);
    match scored.scale {
        Scale::Confidence => {
            format!(
                "Mean confidence was {}, and {} calls ({}) were right.",
                said.value, happened.counts, happened.value
            )
        }
        _ => format!(
            "The mean forecast was {}, and {} events ({}) happened.",
            said.value, happened.counts, happened.value
        ),
    }
}

fn headline(panel: &Panel, scale: Scale) -> (String, String) {
    let first = panel.lead();
    let (value, counts) = (&first.display.value, &first.display.counts);
    if first.n == 0 {
        return (
            "No forecast has been scored yet.".to_owned(),
            "A forecast is scored once its question has settled.".to_owned(),
        );
    }
    if scale == Scale::Score {
        let slices = slice_findings(panel.slices.as_ref(), "chance");
        return (
            format!("AUC is {value} over {counts}. {}", verdict(first.claim.finding, "chance")),
            format!("These scores rank but are not probabilities, so they get no Brier score.{slices}"),
        );
    }
    let value_of = |metric: Metric| {
        panel.figures.iter().find(|figure| figure.metric == metric).map_or("undefined", |figure| &figure.display.value)
    };
    let finding = match first.claim.finding {
        Finding::NotEstablished => "Skill over the base rate is not established.".to_owned(),
        finding => verdict(finding, "the base rate"),
    };
    let lean = &panel.detail;
    (
        format!("The Brier score is {value} over {counts}. {finding}"),
        format!(
            "{lean} Miscalibration costs {} and discrimination saves {}.{}",
            value_of(Metric::Mcb),
            value_of(Metric::Dsc),
            slice_findings(panel.slices.as_ref(), "its own base rate")
        ),
    )
}
