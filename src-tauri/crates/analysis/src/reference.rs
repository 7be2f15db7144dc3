//! Holding a system against the market, the consensus or another system that was named as the reference.

use backsight_record::Metric;
use backsight_record::words::to_u32;
use backsight_stats::{mean, mean_interval};
use backsight_tables::{ForecastRow, Grade, Graded};
use backsight_view::{BaselineName, Caveat, Figure, Finding, Measure, Narrowing, Rows, Scale};

use crate::figures::{Answers, BaselineKind, GradedSample, PairedScores, Sample, test_family, wording};

impl<'a> Sample<'a, ForecastRow> {
    /// Its reference, if that says anything of the rows that a measure is for.
    pub fn reference(&self, measure: &Measure) -> Option<BaselineName> {
        let is_used = self.table.has_references && !self.ignores_reference;
        if !is_used || !self.rows().any(|row| row.has_baseline(measure, false) && !row.facts.retracted) {
            return None;
        }
        Some(BaselineName::Reference(self.table.references.get(self.id.dataset.as_str()).cloned()))
    }

    /// Without the scored rows for which a baseline is not known.
    pub fn known_to(&self, baseline: &BaselineName, measure: &Measure) -> Self {
        let or_naive = !matches!(baseline, BaselineName::Reference(_));
        self.narrow(Narrowing::WithBaseline { measure: measure.clone(), or_naive })
    }
}

/// As `test_family`, for a baseline that some rows may lack. Each figure keeps its value, and its finding is on the
/// rows that have one.
pub(crate) fn test_against(
    baseline: &BaselineName,
    graded_samples: &[GradedSample<ForecastRow>],
    figures: &mut [Figure],
    paired_scores: impl Fn(&[&ForecastRow]) -> Option<PairedScores> + Sync,
) {
    let Some(first) = graded_samples.first() else { return };
    let samples: Vec<_> = graded_samples
        .iter()
        .map(|graded_sample| graded_sample.sample.known_to(baseline, &graded_sample.measure))
        .collect();
    let known = GradedSample::of_each(&samples, &first.measure);
    test_family(&known, figures, |_, rows| paired_scores(rows));
    for ((figure, all), known) in figures.iter_mut().zip(graded_samples).zip(&known) {
        let lacking = to_u32(all.counted.len() - known.counted.len());
        if lacking > 0 {
            let rows = Rows::new(lacking, ForecastRow::NOUN);
            figure.claim.limits.insert(0, Caveat::WithoutBaseline { rows, baseline: baseline.clone() });
        }
        if known.counted.is_empty() {
            figure.claim.text = wording::statement(figure);
        }
    }
}

/// Against the system's reference, which `paired_scores` is then given, or else against its usual baseline.
pub(crate) fn test_against_baseline(
    system: &Sample<ForecastRow>,
    graded_samples: &[GradedSample<ForecastRow>],
    figures: &mut [Figure],
    paired_scores: impl Fn(&[&ForecastRow], Option<&BaselineName>) -> Option<PairedScores> + Sync,
) {
    match graded_samples.first().and_then(|first| system.reference(&first.measure)) {
        Some(name) => test_against(&name, graded_samples, figures, |rows| paired_scores(rows, Some(&name))),
        None => test_family(graded_samples, figures, |_, rows| paired_scores(rows, None)),
    }
}

/// Of one row: the system's chance of yes, the reference's, and 1 if it happened.
struct Chances {
    ours: f64,
    theirs: f64,
    happened: f64,
}

/// An unanswered row is as bad as it could have been, and the reference as good. A scored row with no reference is a tie.
fn chances(row: &ForecastRow, said: Option<f64>) -> Chances {
    let happened = f64::from(row.worst_outcome());
    let ours = said.unwrap_or(1.0 - happened);
    Chances { ours, theirs: row.reference().or(said).unwrap_or(happened), happened }
}

fn of_probabilities(rows: &[&ForecastRow]) -> Vec<Chances> {
    rows.iter().map(|row| chances(row, row.on_scale(Scale::Probability))).collect()
}

/// To be ahead by more than a lasting lean, its departures from the reference must turn when the reference's errors do.
fn paired_scores(
    rows: &[&ForecastRow],
    all: &[Chances],
    name: &BaselineName,
    score: fn(f64, f64) -> f64,
) -> PairedScores {
    let ours = all.iter().map(|one| score(one.ours, one.happened)).collect();
    let theirs = all.iter().map(|one| score(one.theirs, one.happened)).collect();
    let departures = all.iter().map(|one| one.ours - one.theirs).collect();
    let errors = all.iter().map(|one| one.happened - one.theirs).collect();
    PairedScores {
        answers: Some(Answers::new(rows, departures, errors)),
        ..PairedScores::of_losses(ours, name.clone(), theirs)
    }
}

pub(crate) fn paired_briers(rows: &[&ForecastRow], name: &BaselineName) -> PairedScores {
    paired_scores(rows, &of_probabilities(rows), name, |chance, happened| (chance - happened).powi(2))
}

/// The side that a chance makes likelier: 1 for yes, 0 for no, and a half for neither.
pub(crate) fn side(chance: f64) -> f64 {
    if chance == 0.5 { 0.5 } else { f64::from(chance > 0.5) }
}

/// The reference calls its likelier side, and gets half a hit where it has none.
pub(crate) fn paired_calls(rows: &[&ForecastRow], name: &BaselineName) -> PairedScores {
    let as_calls = |row: &&ForecastRow| {
        let said = match row.grade(&Measure::Call) {
            Grade::Out(_) => None,
            grade => Some(f64::from((grade == Grade::Hit) == row.worst_outcome())),
        };
        let own = chances(row, said);
        Chances { theirs: side(own.theirs), ..own }
    };
    let all: Vec<Chances> = rows.iter().map(as_calls).collect();
    let mut calls = paired_scores(rows, &all, name, |call, happened| 1.0 - (call - happened).abs());
    calls.lower_is_better = false;
    if all.iter().all(|one| one.theirs != 0.5) {
        calls.baselines[0].kind = BaselineKind::Counted;
    }
    calls
}

/// Each row's departure from the reference times the reference's error, and its square, both over the mean square.
fn departures(all: &[Chances]) -> Option<Vec<(f64, f64)>> {
    let squares: Vec<f64> = all.iter().map(|one| (one.ours - one.theirs).powi(2)).collect();
    let scale = mean(&squares).filter(|&scale| scale > 1e-18)?;
    let product = |one: &Chances| (one.ours - one.theirs) * (one.happened - one.theirs);
    Some(all.iter().zip(squares).map(|(one, square)| (product(one) / scale, square / scale)).collect())
}

/// The slope of the reference's errors on the system's departures from it. A system can score worse, and still know
/// something that the reference does not.
pub(crate) fn added_information(parts: &[&Sample<ForecastRow>], name: &BaselineName) -> Vec<Figure> {
    let measure = Measure::Event(Scale::Probability);
    let samples: Vec<_> = parts.iter().map(|part| part.known_to(name, &measure)).collect();
    let graded_samples = GradedSample::of_each(&samples, &measure);
    let figure = |graded_sample: &GradedSample<ForecastRow>| {
        let Some(terms) = departures(&of_probabilities(&graded_sample.counted)) else {
            return graded_sample.statistic(
                Metric::AddedInformation,
                Err("No value, since it never departs from the reference".to_owned()),
                None,
            );
        };
        let slope = terms.iter().map(|(product, _)| product).sum::<f64>() / terms.len() as f64;
        let values: Vec<f64> = terms.iter().map(|(product, square)| slope + product - slope * square).collect();
        graded_sample.statistic(
            Metric::AddedInformation,
            Ok(Some(slope)),
            mean_interval(&values, &graded_sample.dependence.units),
        )
    };
    let mut figures: Vec<Figure> = graded_samples.iter().map(figure).collect();
    test_family(&graded_samples, &mut figures, |_, rows| {
        let ours = departures(&of_probabilities(rows))?.into_iter().map(|(product, _)| product).collect();
        let against_zero = PairedScores::of_gains(ours, name.clone(), vec![0.0; rows.len()]);
        Some(PairedScores { answers: paired_briers(rows, name).answers, ..against_zero })
    });
    for figure in &mut figures {
        figure.claim.text = format!("{} {}", wording::statement(figure), adds_in_words(figure));
    }
    figures
}

pub(crate) fn adds_in_words(added: &Figure) -> &'static str {
    match added.claim.finding {
        Finding::Better => "It knows something that the reference does not.",
        Finding::Worse => "Where it departs from the reference, it tends to go the wrong way.",
        Finding::NotEstablished | Finding::Descriptive => "It is not shown to add anything to the reference.",
    }
}
