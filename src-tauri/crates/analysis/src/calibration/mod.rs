//! Do the numbers mean what they say?

mod answer;
mod bands;
mod diagnosis;
mod diagram;
mod groups;
mod recalibration;
mod scored;
pub(crate) mod scores;

use backsight_record::{Metric, Result};
use backsight_tables::{ForecastRow, parallel};
use backsight_view::{BaselineName, Diagnosis, Figure, Finding, Measure, Panel, Scale};

pub(crate) use self::bands::round_step;
pub(crate) use self::diagram::{PROBABILITY_AXES, bin_stretch};
pub(crate) use self::groups::overlay;
use self::scored::Scored;
use crate::dashboard::Dashboard;
use crate::figures::{GradedSample, Sample, rows_in};
use crate::headlines::{slice_findings, verdict};
use crate::outcomes;
use crate::query::Query;
use crate::reference::adds_in_words;

pub(crate) struct Calibration;

/// The best scale that a system's answers are on. One that never answered is shown, as all missing.
pub(crate) fn scale_of(system: &Sample<ForecastRow>) -> Option<Scale> {
    let any_live = system.rows().any(|row| !row.facts.retracted);
    let rows = || system.rows().filter(move |row| !any_live || !row.facts.retracted);
    let has = |scale: &Scale| rows().any(|row| row.scale == Some(*scale));
    Scale::ALL.iter().copied().find(has).or_else(|| rows().all(|row| !row.has_answer()).then_some(Scale::Probability))
}

impl Dashboard for Calibration {
    type Row = ForecastRow;
    const NEEDS: &str = "Calibration needs probabilities, calls with a confidence, or scores, and what happened.";

    fn prepare<'a>(&self, system: Sample<'a, ForecastRow>) -> Result<Option<Sample<'a, ForecastRow>>> {
        Ok((scale_of(&system).is_some() || outcomes::are_given(&system)).then_some(system))
    }

    fn figures(&self, system: &Sample<ForecastRow>, parts: &[Sample<ForecastRow>]) -> Result<Vec<Vec<Figure>>> {
        Ok(match scale_of(system) {
            None if outcomes::are_given(system) => outcomes::figures(system, parts),
            Some(Scale::Score) => scores::of_ranks(system, parts),
            scale => {
                let scale = scale.unwrap_or(Scale::Probability);
                let graded_samples = GradedSample::of_each(parts, &Measure::Event(scale));
                let scored =
                    parallel::each(rows_in(parts), &graded_samples, |graded_sample| Scored::new(graded_sample, scale));
                scores::of_probabilities(
                    &graded_samples,
                    &scored,
                    has_confidence(system),
                    reference_of(system).as_ref(),
                )
            }
        })
    }

    fn survey(&self, panel: &mut Panel, system: &Sample<ForecastRow>, query: &Query) -> Result<Vec<Figure>> {
        let mut figures = match scale_of(system) {
            Some(scale) => survey_of_yes_or_no(panel, system, scale, query)?,
            None => Vec::new(),
        };
        if outcomes::are_given(system) {
            figures.extend(outcomes::figures(system, std::slice::from_ref(system)).concat());
            outcomes::add_tables(panel, system);
        }
        Ok(figures)
    }

    fn add_across(&self, panel: &mut Panel, systems: &[&Sample<ForecastRow>], _: &Query) -> Result<()> {
        panel.plots.extend(overlay(systems));
        Ok(())
    }

    fn complete(&self, panel: &mut Panel, system: &Sample<ForecastRow>, _: &Query) -> Result<()> {
        (panel.headline, panel.detail) = headline(panel, scale_of(system));
        groups::add_slices(panel);
        Ok(())
    }
}

fn reference_of(system: &Sample<ForecastRow>) -> Option<BaselineName> {
    system.reference(&Measure::Event(Scale::Probability))
}

/// It leaves the diagnosis as the panel's headline, and what follows from it as its detail.
fn survey_of_yes_or_no(
    panel: &mut Panel,
    system: &Sample<ForecastRow>,
    scale: Scale,
    query: &Query,
) -> Result<Vec<Figure>> {
    let graded_samples = [GradedSample::new(system, Measure::Event(scale))];
    let scored = [Scored::new(&graded_samples[0], scale)];
    let [whole] = &scored;
    let plots = || {
        if whole.values.is_empty() {
            return Ok(());
        }
        if scale == Scale::Score {
            bands::add(panel, whole);
            return Ok(());
        }
        diagram::add(panel, whole);
        groups::add_periods(panel, whole, query)
    };
    let figures = || match scale {
        Scale::Score => scores::of_ranks(system, std::slice::from_ref(system)),
        _ => scores::of_probabilities(&graded_samples, &scored, has_confidence(system), reference_of(system).as_ref()),
    };
    let (plotted, figures) = parallel::both(system.ids.len(), plots, figures);
    plotted?;
    let mut figures = figures.concat();
    if let Some(diagnosis) = figures[0].claim.diagnosis
        && !whole.values.is_empty()
    {
        let (headline, cited) = answer::headline(whole, diagnosis);
        // A fault of the whole is shown by the whole's counts.
        (panel.headline, panel.detail) = if cited.is_none() && diagnosis.is_fault() {
            (format!("{headline} {}", lean(whole)), String::new())
        } else {
            (headline, format!(" {}", lean(whole)))
        };
        figures.extend(cited);
        if diagnosis.is_fault()
            && diagnosis != Diagnosis::Uneven
            && let Some((tested, advice)) = recalibration::add(panel, whole)
        {
            panel.detail += &format!(" {advice}");
            figures.extend(tested);
        }
    }
    Ok(figures)
}

fn has_confidence(system: &Sample<ForecastRow>) -> bool {
    system.rows().any(|row| row.stated(Scale::Confidence).is_some())
}

/// What was said on the whole, beside what happened.
fn lean(scored: &Scored) -> String {
    let [said, happened] =
        diagram::said_and_happened(scored.graded_sample, &scored.values).map(|figure| figure.display);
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

fn headline(panel: &Panel, scale: Option<Scale>) -> (String, String) {
    let first = panel.lead();
    let (value, counts) = (&first.display.value, &first.display.counts);
    if first.n == 0 {
        return (
            "No forecast has been scored yet.".to_owned(),
            "A forecast is scored once its question has settled.".to_owned(),
        );
    }
    if scale == Some(Scale::Score) {
        let rival = first.claim.baseline.as_ref().map_or("chance".to_owned(), |baseline| baseline.name.phrase());
        let slices = slice_findings(panel.slices.as_ref(), &rival);
        return (
            format!("AUC is {value} over {counts}. {}", verdict(first.claim.finding, &rival)),
            format!("These scores rank but are not probabilities, so they get no Brier score.{slices}"),
        );
    }
    let baseline = first.claim.baseline.as_ref().map(|baseline| &baseline.name);
    let (rival, of_slices) = match baseline {
        None | Some(BaselineName::BaseRate) => ("the base rate".to_owned(), "its own base rate".to_owned()),
        Some(name) => (name.phrase(), name.phrase()),
    };
    let finding = match first.claim.finding {
        Finding::NotEstablished => format!("Skill over {rival} is not established."),
        finding => verdict(finding, &rival),
    };
    let score = format!("The Brier score is {value} over {counts}. {finding}");
    let slices = slice_findings(panel.slices.as_ref(), &of_slices);
    if scale.is_none() {
        let likeliest = panel.figures_of(Metric::LikeliestHappened).next().map(|figure| figure.display.counts.as_str());
        return (score, format!("Its likeliest outcome came {} times.{slices}", likeliest.unwrap_or_default()));
    }
    let adds = panel.figures_of(Metric::AddedInformation).next().map(|added| format!(" {}", adds_in_words(added)));
    (panel.headline.clone(), format!("{score}{}{}{slices}", adds.unwrap_or_default(), panel.detail))
}
