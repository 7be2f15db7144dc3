//! Two systems, paired on the questions that both answered.

use std::collections::HashSet;

use backsight_record::words::{clipped, count, counted};
use backsight_record::{Metric, Result};
use backsight_stats::{Estimate, MIN_UNITS, mean};
use backsight_tables::ForecastRow;
use backsight_view::plot::{Lines, Plot, Shape, Units};
use backsight_view::{BaselineName, Caveat, ChartId, ComparedOn, Exclusion, Figure, Measure, Panel, RowRule, Versus};

use super::scores;
use crate::dashboard::Dashboard;
use crate::figures::{
    BaselineKind, BaselineScores, GradedSample, PairedScores, Sample, days_of, sequential_test, test_family, wording,
};
use crate::headlines::slice_findings;
use crate::outcomes::WORST_BRIER;
use crate::query::Query;
use crate::timeline::{spots, through};

pub(crate) struct Compare {
    pub baseline: String,
    pub candidate: String,
    /// One that is about forecasts.
    pub on: ComparedOn,
    /// Those that the baseline is in.
    pub datasets: Vec<String>,
}

impl Compare {
    pub fn measure(&self) -> Measure {
        scores::measure(self.on)
    }

    fn result(&self, row: &ForecastRow, partner: Option<&ForecastRow>) -> Option<f64> {
        scores::result(self.on, row, partner)
    }

    pub fn paired_scores(&self, system: &Sample<ForecastRow>, rows: &[&ForecastRow]) -> PairedScores {
        let own = |row: &ForecastRow| self.result(row, system.partner(row));
        let of_partner = |row: &ForecastRow| self.result(system.partner(row)?, Some(row));
        let theirs: Vec<f64> = rows.iter().map(|row| of_partner(row).unwrap_or(0.0)).collect();
        let worst = match self.on {
            ComparedOn::Direction => 0.0,
            ComparedOn::Calibration => 1.0,
            ComparedOn::Outcomes => WORST_BRIER,
            // The score has no upper bound, so the worst that either side had stands in for one.
            _ => rows.iter().filter_map(|row| own(row)).chain(theirs.iter().copied()).fold(0.0, f64::max),
        };
        let baseline = BaselineScores {
            name: BaselineName::Other(self.baseline.clone()),
            values: theirs,
            kind: if self.on == ComparedOn::Direction { BaselineKind::Counted } else { BaselineKind::Measured },
        };
        PairedScores {
            ours: rows.iter().map(|row| own(row).unwrap_or(worst)).collect(),
            baselines: vec![baseline],
            lower_is_better: self.on != ComparedOn::Direction,
            answers: None,
        }
    }

    /// The candidate's result less the baseline's, on each row.
    pub fn differences(&self, system: &Sample<ForecastRow>, rows: &[&ForecastRow]) -> Vec<f64> {
        let paired_scores = self.paired_scores(system, rows);
        paired_scores.ours.iter().zip(&paired_scores.baselines[0].values).map(|(ours, theirs)| ours - theirs).collect()
    }

    /// Where accuracy and the Brier score favour different systems, a sentence that says so.
    fn disagreement(&self, system: &Sample<ForecastRow>, shown: &Figure) -> Result<Option<Caveat>> {
        let on = match self.on {
            ComparedOn::Calibration => ComparedOn::Direction,
            ComparedOn::Direction => ComparedOn::Calibration,
            _ => return Ok(None),
        };
        let other =
            Self { baseline: self.baseline.clone(), candidate: self.candidate.clone(), on, datasets: Vec::new() };
        let paired = system
            .without_rules()
            .with_rule(RowRule::Paired { other: self.baseline.clone(), measure: other.measure() })?;
        let paired_scores = other.paired_scores(&paired, &paired.arrived(&other.measure()).collect::<Vec<_>>());
        let (Some(ours), Some(theirs), Some(difference)) =
            (mean(&paired_scores.ours), mean(&paired_scores.baselines[0].values), &shown.claim.difference)
        else {
            return Ok(None);
        };
        // One is better higher and the other lower, so they disagree when both move the same way.
        if (ours - theirs) * difference.value.get() <= 1e-12 {
            return Ok(None);
        }
        let (name, metric) = if on == ComparedOn::Direction {
            ("Accuracy", Metric::Accuracy)
        } else {
            ("The Brier score", Metric::Brier)
        };
        Ok(Some(Caveat::OtherScoreDisagrees {
            name,
            before: wording::value(metric, theirs),
            after: wording::value(metric, ours),
        }))
    }

    /// The questions that a sample has both a score and a partner on.
    fn paired_strands(&self, sample: &Sample<ForecastRow>) -> HashSet<u32> {
        let paired = sample.rows().filter(|row| sample.partner(row).is_some() && self.result(row, None).is_some());
        paired.map(|row| row.facts.strand).collect()
    }

    /// The baseline's side of one of the candidate's parts.
    fn counterpart<'a>(
        &self,
        baseline: &Sample<'a, ForecastRow>,
        part: &Sample<ForecastRow>,
    ) -> Result<Sample<'a, ForecastRow>> {
        let alike = baseline.within(&part.group)?;
        // A dimension such as lead time can differ within a pair. The candidate's value then decides.
        if self.paired_strands(&alike) == self.paired_strands(part) {
            Ok(alike)
        } else {
            baseline.with_rule(RowRule::Beside(part.group.clone()))
        }
    }

    fn summary(&self, graded_sample: &GradedSample<ForecastRow>) -> Figure {
        let mut figure = scores::summary(self.on, graded_sample);
        figure.display.label = format!("{} of {}", figure.display.label, clipped(&figure.system, 32));
        figure
    }

    /// The candidate less the baseline, with bounds that hold however often they are read.
    fn anytime_difference(&self, graded_sample: &GradedSample<ForecastRow>) -> Figure {
        let differences = self.differences(graded_sample.sample, &graded_sample.counted);
        let value = mean(&graded_sample.dependence.units.means(&differences));
        let metric =
            if self.on == ComparedOn::Direction { Metric::AnytimeDifference } else { Metric::AnytimeScoreDifference };
        let estimate = sequential_test(&differences, &graded_sample.dependence.units).map(|test| {
            let Estimate { low, high, .. } = test.slow.estimate;
            Estimate { low: low.max(-1.0), high: high.min(1.0), ..test.slow.estimate }
        });
        graded_sample.statistic(metric, Ok(value), estimate)
    }

    fn add_sequence(&self, panel: &mut Panel, system: &Sample<ForecastRow>) -> Result<()> {
        // A confidence sequence needs a score from 0 to 1.
        if !matches!(self.on, ComparedOn::Direction | ComparedOn::Calibration) {
            return Ok(());
        }
        let thinned = system.with_rule(RowRule::Sequential(self.measure()))?;
        let graded_sample = GradedSample::new(&thinned, self.measure());
        let so_far = spots(&thinned, &days_of(&graded_sample.counted), MIN_UNITS, None, |stretch| {
            self.anytime_difference(&GradedSample::new(stretch, self.measure()))
        });
        if so_far.is_empty() {
            return Ok(());
        }
        // It has no finding of its own, since one question gets one verdict.
        panel.figures.push(self.anytime_difference(&graded_sample));
        let (units, ahead) =
            if self.on == ComparedOn::Direction { (Units::Points, "Above") } else { (Units::Plain, "Below") };
        panel.plots.push(Plot {
            id: ChartId::Sequence,
            title: "The difference so far".to_owned(),
            note: format!(
                "{ahead} zero, {} is ahead. The bounds hold on every day at once, and days weigh alike.",
                self.candidate
            ),
            shape: Shape::Lines(Lines {
                reference: Some(("no difference", 0.0, 0.0)),
                half: false,
                ..through(so_far, "difference", "95% confidence sequence", units)
            }),
        });
        Ok(())
    }
}

impl Dashboard for Compare {
    type Row = ForecastRow;
    const NEEDS: &str = super::NEEDS;

    fn prepare<'a>(&self, system: Sample<'a, ForecastRow>) -> Result<Option<Sample<'a, ForecastRow>>> {
        let is_candidate = system.id.system == self.candidate && self.datasets.contains(&system.id.dataset);
        is_candidate
            .then(|| system.with_rule(RowRule::Paired { other: self.baseline.clone(), measure: self.measure() }))
            .transpose()
    }

    fn figures(&self, system: &Sample<ForecastRow>, parts: &[Sample<ForecastRow>]) -> Result<Vec<Vec<Figure>>> {
        let other = system
            .peer(&self.baseline)?
            .with_rule(RowRule::Paired { other: self.candidate.clone(), measure: self.measure() })?;
        let counterparts: Vec<_> = parts.iter().map(|part| self.counterpart(&other, part)).collect::<Result<_>>()?;
        let mut graded_samples: Vec<_> = parts.iter().map(|part| GradedSample::new(part, self.measure())).collect();
        let theirs: Vec<_> = counterparts.iter().map(|part| GradedSample::new(part, self.measure())).collect();
        for (ours, theirs) in graded_samples.iter_mut().zip(&theirs) {
            ours.rest_on(theirs);
        }
        let mut summaries: Vec<Figure> =
            graded_samples.iter().map(|graded_sample| self.summary(graded_sample)).collect();
        test_family(&graded_samples, &mut summaries, |_, rows| Some(self.paired_scores(system, rows)));
        let differing = system.with_rule(RowRule::Differing)?;
        let levels = if self.on == ComparedOn::Ranges { " and at the same levels" } else { "" };
        for summary in summaries.iter_mut().filter(|summary| summary.n == 0) {
            summary.claim.next = Some(format!("Put the same questions to both systems, over the same days{levels}."));
        }
        let all = |((part, summary), theirs): ((&Sample<ForecastRow>, Figure), &GradedSample<ForecastRow>)| {
            let mut figures = vec![summary, Figure { group: part.group.clone(), ..self.summary(theirs) }];
            if self.on == ComparedOn::Direction {
                figures.push(
                    GradedSample::new(&differing.within(&part.group)?, Measure::Call).rate(Metric::Disagreements),
                );
            }
            Ok(figures)
        };
        parts.iter().zip(summaries).zip(&theirs).map(all).collect()
    }

    fn complete(&self, panel: &mut Panel, system: &Sample<ForecastRow>, query: &Query) -> Result<()> {
        let Self { baseline, candidate, .. } = self;
        panel.versus = Some(Versus { baseline: baseline.clone(), candidate: candidate.clone(), on: Some(self.on) });
        let (ours, theirs) = panel.sides();
        let finding = super::in_words(ours.claim.finding);
        let headline = match ours.k {
            _ if ours.n == 0 => "No question is scored for both.".to_owned(),
            Some(_) => format!("On the same questions, {} → {}. {finding}", theirs.display.counts, ours.display.counts),
            None => format!(
                "On the same {}, {} → {}. {finding}",
                counted(ours.n, "question"),
                theirs.display.value,
                ours.display.value
            ),
        };
        let alone = |figure: &Figure| count(figure.excluded.get(&Exclusion::Unpaired).copied().unwrap_or(0));
        let cut = match system.excluded_rows.common_period {
            Some((from, to)) if from <= to => {
                format!(" Their periods differ, and are cut to the common one: {from} to {to}.")
            }
            Some(_) => " Their periods do not overlap.".to_owned(),
            None => String::new(),
        };
        let slices = slice_findings(panel.slices.as_ref(), baseline);
        let detail = format!(
            "Scored without a pair: {} for {candidate}, and {} for {baseline}.{cut}{slices}",
            alone(ours),
            alone(theirs)
        );

        let has_pairs = ours.n > 0;
        let disagreement = self.disagreement(system, ours)?;
        panel.headline = headline;
        panel.detail = detail;
        if let Some(disagreement) = disagreement {
            panel.detail = format!("{disagreement}. {}", panel.detail);
            panel.lead_mut().claim.limits.insert(0, disagreement);
        }
        if self.on == ComparedOn::Direction && has_pairs {
            panel.plots.push(super::paired_plot(panel, &query.by, "Accuracy", "All pairs", true));
        }
        self.add_sequence(panel, system)
    }
}
