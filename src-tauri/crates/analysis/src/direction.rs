//! Were the calls right more often than always calling one way?

use backsight_record::{BLANK, Metric, Result};
use backsight_tables::{ForecastRow, Grade, Graded, parallel};
use backsight_view::plot::{Intervals, Plot, Point, Shape};
use backsight_view::{BaselineName, ChartId, Figure, Filter, Measure, Panel, Slice, SystemId};

use crate::dashboard::{Dashboard, focused, prepared_systems};
use crate::figures::{Answers, BaselineKind, BaselineScores, GradedSample, PairedScores, Sample, rows_in, test_family};
use crate::headlines::{MOST_PLOTTED, cut_note, slice_findings, verdict};
use crate::query::Query;
use crate::reference::{paired_calls, test_against};
use crate::{Analysis, free_rule};

const ALWAYS_COMMONER: &str = "always calling the commoner outcome";
/// The default period is the finest that gives no more than this many.
const FITTING_PERIODS: usize = 20;
const MOST_PERIODS: usize = 120;

pub(crate) struct Direction;

impl Analysis {
    /// What Direction opens split by: a regime that the system in focus has several of, else a period that fits.
    pub fn usual_slices(&self, filter: &Filter, focus: Option<&SystemId>) -> Result<Option<&'static str>> {
        const FITTING_SLICES: usize = 12;
        self.check_dimensions(filter, [])?;
        let systems = prepared_systems(&Direction, &self.forecasts, filter, None)?;
        if focus.is_some_and(|focus| focus.reported) {
            return Ok(None);
        }
        let Some(shown) = focused(&systems, focus) else { return Ok(None) };
        let frame = &shown.table.frame;
        let mut period = frame.fitting_period(&shown.ids, FITTING_SLICES)?;
        // A record of many years fits none, and its chart over time shows them.
        if period == Some("year") && frame.distinct(&shown.ids, "year")? > FITTING_SLICES {
            period = None;
        }
        for dimension in ["regime", "trend", "volatility"].into_iter().chain(period) {
            if frame.has_dimension(dimension) && frame.distinct(&shown.ids, dimension)? > 1 {
                return Ok(Some(dimension));
            }
        }
        Ok(None)
    }
}

impl Dashboard for Direction {
    type Row = ForecastRow;
    const NEEDS: &str = "Direction needs forecasts (directions, scores or probabilities) and what happened.";

    fn prepare<'a>(&self, system: Sample<'a, ForecastRow>) -> Result<Option<Sample<'a, ForecastRow>>> {
        let has_only_others = system.rows().any(|row| row.has_answer()) && system.rows().all(|row| row.call.is_none());
        Ok((!has_only_others).then_some(system))
    }

    fn figures(&self, system: &Sample<ForecastRow>, parts: &[Sample<ForecastRow>]) -> Result<Vec<Vec<Figure>>> {
        let with_coverage = |(part, [accuracy, majority]): &(&Sample<ForecastRow>, [Figure; 2])| {
            vec![accuracy.clone(), GradedSample::new(part, Measure::Coverage).rate(Metric::Coverage), majority.clone()]
        };
        let judged: Vec<_> = parts.iter().zip(accuracies(system, parts)).collect();
        Ok(parallel::each(rows_in(parts), &judged, with_coverage))
    }

    fn overall(&self, system: &Sample<ForecastRow>) -> Result<Vec<Figure>> {
        let mut figures = self.figures(system, std::slice::from_ref(system))?.concat();
        free_rule::add(&mut figures[0], &GradedSample::new(system, Measure::Call));
        Ok(figures)
    }

    fn survey(&self, panel: &mut Panel, system: &Sample<ForecastRow>, query: &Query) -> Result<Vec<Figure>> {
        let (figures, added) =
            parallel::both(system.ids.len(), || self.overall(system), || add_timeline(panel, system, query));
        added?;
        figures
    }

    fn complete(&self, panel: &mut Panel, system: &Sample<ForecastRow>, query: &Query) -> Result<()> {
        let accuracy = panel.lead();
        (panel.headline, panel.detail) = match &accuracy.claim.baseline {
            None => (
                "No call has been graded yet.".to_owned(),
                "A call is graded once its question has settled.".to_owned(),
            ),
            Some(baseline) => {
                let rival = baseline.name.phrase();
                let slices = slice_findings(panel.slices.as_ref(), &baseline_phrase(system));
                let free = accuracy.claim.free_rule.as_ref().map_or_else(String::new, |rule| {
                    format!(", and {} {}", rule.baseline.name.phrase(), rule.baseline.text)
                });
                (
                    format!(
                        "{} {} right. {}",
                        accuracy.counts_of("call"),
                        accuracy.were(),
                        verdict(accuracy.claim.finding, &rival)
                    ),
                    format!("On the same questions, {rival} would have got {}{free}.{slices}", baseline.text),
                )
            }
        };

        let slices = panel.slices.as_ref().map_or(&[][..], |table| &table.rows);
        let overall = Point {
            overall: true,
            ..point(&Slice { label: "All calls".to_owned(), ..system.slice(panel.figures.clone()) })
        };
        let points = std::iter::once(overall).chain(slices.iter().take(MOST_PLOTTED).map(point)).collect();
        panel.plots.insert(
            0,
            Plot {
                id: ChartId::Intervals,
                title: if slices.is_empty() {
                    "Accuracy".to_owned()
                } else {
                    format!("Accuracy by {}", query.by.join(" and "))
                },
                note: format!(
                    "A finding rests on the paired difference from {}, not on whether an interval clears it.{}",
                    baseline_phrase(system),
                    cut_note("first", MOST_PLOTTED, slices.len(), "slices")
                ),
                shape: Shape::Intervals(intervals(points)),
            },
        );

        Ok(())
    }
}

/// Each part's accuracy, tested as one family, and its majority class.
fn accuracies(system: &Sample<ForecastRow>, parts: &[Sample<ForecastRow>]) -> Vec<[Figure; 2]> {
    let sides = sides(system);
    let graded_samples = GradedSample::of_each(parts, &Measure::Call);
    let rates = |graded_sample: &GradedSample<ForecastRow>| {
        let mut hits: Vec<f64> =
            graded_sample.counted.iter().map(|row| f64::from(row.happened() == Some(true))).collect();
        let up = hits.iter().filter(|&&rose| rose > 0.0).count() * 2 >= hits.len();
        if !up {
            for hit in &mut hits {
                *hit = 1.0 - *hit;
            }
        }
        let mut majority = graded_sample.rate_on(Metric::MajorityBaseline, &Measure::Always(up), &hits);
        majority.display.meaning = format!("Always calling {}, on the same questions", sides[usize::from(!up)]);
        (graded_sample.rate(Metric::Accuracy), majority)
    };
    let (mut accuracies, majorities): (Vec<Figure>, Vec<Figure>) =
        parallel::each(rows_in(parts), &graded_samples, rates).into_iter().unzip();
    test_calls(system, &graded_samples, &mut accuracies);
    accuracies.into_iter().zip(majorities).map(<[Figure; 2]>::from).collect()
}

/// Against the reference's calls, or else against always calling one way.
pub(crate) fn test_calls(
    system: &Sample<ForecastRow>,
    graded_samples: &[GradedSample<ForecastRow>],
    figures: &mut [Figure],
) {
    let sides = sides(system);
    match system.reference(&Measure::Call) {
        Some(name) => test_against(&name, graded_samples, figures, |rows| Some(paired_calls(rows, &name))),
        None => test_family(graded_samples, figures, |_, rows| Some(paired_scores(rows, sides))),
    }
}

/// What a finding about calls is against, in words.
pub(crate) fn baseline_phrase(system: &Sample<ForecastRow>) -> String {
    system.reference(&Measure::Call).map_or_else(|| ALWAYS_COMMONER.to_owned(), |name| name.phrase())
}

/// What the two outcomes are called.
pub(crate) fn sides(system: &Sample<ForecastRow>) -> [&'static str; 2] {
    if system.rows().any(|row| row.facts.is_move) { ["up", "down"] } else { ["yes", "no"] }
}

pub(crate) fn paired_scores(rows: &[&ForecastRow], sides: [&'static str; 2]) -> PairedScores {
    let ours: Vec<f64> = rows.iter().map(|row| f64::from(row.grade(&Measure::Call) == Grade::Hit)).collect();
    let rises: Vec<f64> = rows.iter().map(|row| f64::from(row.worst_outcome())).collect();
    let falls = rises.iter().map(|rose| 1.0 - rose).collect();
    let said = ours.iter().zip(&rises).map(|(hit, rose)| f64::from(hit == rose)).collect();
    let answers = Answers::new(rows, said, rises.clone());
    let always = |side: &'static str, values: Vec<f64>| BaselineScores {
        name: BaselineName::Always(side),
        values,
        kind: BaselineKind::Counted,
    };
    let coin = BaselineScores { name: BaselineName::Coin, values: vec![0.5; rows.len()], kind: BaselineKind::Neutral };
    PairedScores {
        ours,
        baselines: vec![always(sides[0], rises), always(sides[1], falls), coin],
        lower_is_better: false,
        answers: Some(answers),
    }
}

pub(crate) fn point(slice: &Slice) -> Point {
    let baseline = slice.figures.iter().find(|figure| figure.metric == Metric::MajorityBaseline).cloned();
    Point { baseline, ..slice.point() }
}

pub(crate) fn intervals(points: Vec<Point>) -> Intervals {
    Intervals { rate_name: "accuracy", baseline_name: Some("always the commoner outcome"), coin: true, points }
}

fn add_timeline(panel: &mut Panel, system: &Sample<ForecastRow>, query: &Query) -> Result<()> {
    panel.along = match &query.along {
        Some(along) => Some(along.clone()),
        None => system.table.frame.fitting_period(&system.ids, FITTING_PERIODS)?.map(str::to_owned),
    };
    let Some(along) = &panel.along else { return Ok(()) };
    let parts = system.split(&[along])?;
    let slices = parts.iter().zip(accuracies(system, &parts)).map(|(part, figures)| part.slice(figures.into()));
    let (undated, periods): (Vec<Slice>, Vec<Slice>) = slices.partition(|slice| slice.label == BLANK);
    let graded = undated.iter().map(|slice| slice.lead().n).find(|&calls| calls > 0);
    let undated_note =
        graded.map(|calls| format!(" Graded calls with no {along}, left out here: {calls}.")).unwrap_or_default();
    panel.plots.push(Plot {
        id: ChartId::Timeline,
        title: "Accuracy over time".to_owned(),
        note: format!(
            "By {along}. A hollow dot has too few units for an interval.{}{undated_note}",
            cut_note("last", MOST_PERIODS, periods.len(), "periods")
        ),
        shape: Shape::Timeline(intervals(
            periods[periods.len().saturating_sub(MOST_PERIODS)..].iter().map(point).collect(),
        )),
    });
    Ok(())
}
