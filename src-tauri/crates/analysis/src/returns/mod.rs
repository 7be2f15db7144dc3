//! What following the calls would have added up to, against holding.

mod daily;

use backsight_record::{Direction, Error, Finite, Metric, Result};
use backsight_stats::{Estimate, max_drawdown, mean, mean_interval, sharpe};
use backsight_tables::ForecastRow;
use backsight_view::plot::{Line, Lines, Plot, Shape, Units};
use backsight_view::{BaselineName, Caveat, ChartId, Figure, Measure, Panel};

use self::daily::Daily;
use crate::dashboard::Dashboard;
use crate::figures::{Answers, BaselineKind, BaselineScores, GradedSample, PairedScores, Sample, widen};
use crate::headlines::{slice_findings, verdict};
use crate::query::Query;
use crate::reference::{side, test_against_baseline};
use crate::timeline::{MOST_POINTS, spots, spread, x_of};

const MOST_COST_BPS: f64 = 10_000.0;

pub(crate) struct Returns {
    cost: Finite,
}

impl Returns {
    pub fn at_cost(cost_bps: Option<Finite>) -> Result<Self> {
        let cost = cost_bps.or(Finite::new(0.0)).filter(|cost| (0.0..=MOST_COST_BPS).contains(&cost.get()));
        cost.map(|cost| Self { cost }).ok_or_else(|| Error::usage("A cost must be from 0 to 10,000 basis points."))
    }

    fn graded_sample<'a>(&self, sample: &'a Sample<'a, ForecastRow>) -> GradedSample<'a, ForecastRow> {
        let mut graded_sample = GradedSample::new(sample, Measure::Trade(self.cost));
        graded_sample.limit(Caveat::NoTradingResult);
        let huge_moves =
            graded_sample.counted.iter().filter(|row| row.change().is_some_and(|change| change.abs() > 1.0));
        if huge_moves.count() * 20 > graded_sample.counted.len() {
            graded_sample.limit(Caveat::MovesOver100Percent);
        }
        graded_sample
    }

    /// An unanswered row was on the wrong side. Where its move is not known, that was of the usual size.
    fn paired_scores(&self, rows: &[&ForecastRow]) -> PairedScores {
        let sizes: Vec<f64> = rows.iter().filter_map(|row| Some(row.change()?.abs())).collect();
        let usual = mean(&sizes).unwrap_or(0.0);
        let (mut ours, mut held, mut positions) = (Vec::new(), Vec::new(), Vec::new());
        for row in rows {
            let (earned, moved, position) = match (row.trade(self.cost.get()), row.call) {
                (Ok((earned, moved)), Some(Direction::Up)) => (earned, moved, 1.0),
                (Ok((earned, moved)), Some(Direction::Down)) => (earned, moved, -1.0),
                (Ok((earned, moved)), _) => (earned, moved, 0.0),
                (Err(_), _) => {
                    let moved = row.change().unwrap_or(if row.worst_outcome() { usual } else { -usual }) * 1e4;
                    (-moved.abs() - self.cost.get(), moved, -moved.signum())
                }
            };
            ours.push(earned);
            held.push(moved);
            positions.push(position);
        }
        let answers = Answers::new(rows, positions, held.clone());
        let baseline = |name, values, kind| BaselineScores { name, values, kind };
        PairedScores {
            baselines: vec![
                baseline(BaselineName::BuyAndHold, held, BaselineKind::Measured),
                baseline(BaselineName::StayingOut, vec![0.0; ours.len()], BaselineKind::Neutral),
            ],
            ours,
            lower_is_better: false,
            answers: Some(answers),
        }
    }

    /// Against taking the reference's likelier side, at the same cost. Where it gave none, it was on the right one.
    fn against_reference(&self, rows: &[&ForecastRow], name: &BaselineName) -> PairedScores {
        let mut paired = self.paired_scores(rows);
        let mut values = Vec::new();
        if let Some(Answers { said, outcomes, .. }) = &mut paired.answers {
            for ((row, position), &moved) in rows.iter().zip(said).zip(outcomes.iter()) {
                let theirs = row.reference().map_or(moved.signum(), |chance| 2.0 * side(chance) - 1.0);
                values.push(theirs * moved - theirs.abs() * self.cost.get());
                *position -= theirs;
            }
        }
        paired.baselines = vec![BaselineScores { name: name.clone(), values, kind: BaselineKind::Measured }];
        paired
    }

    /// P&L, Sharpe ratio and drawdown: the calls', then buy-and-hold's.
    fn summaries(&self, graded_sample: &GradedSample<ForecastRow>) -> Vec<Figure> {
        let daily = Daily::of(&graded_sample.counted, self.cost.get());
        let metrics = [
            [Metric::CumulativePnl, Metric::Sharpe, Metric::MaxDrawdown],
            [Metric::HoldPnl, Metric::HoldSharpe, Metric::HoldDrawdown],
        ];
        let Some(daily) = daily else {
            return metrics
                .concat()
                .into_iter()
                .map(|metric| {
                    graded_sample.statistic(metric, Err("No value, since some calls have no date".to_owned()), None)
                })
                .collect();
        };
        let summarise = |([pnl, ratio, drawdown], returns): ([Metric; 3], &Vec<f64>)| {
            [
                graded_sample.statistic(pnl, Ok(Some(returns.iter().sum())), None),
                annual_sharpe(graded_sample, ratio, &daily, returns),
                graded_sample.statistic(drawdown, Ok(Some(max_drawdown(returns))), None),
            ]
        };
        metrics.into_iter().zip(&daily.returns).flat_map(summarise).collect()
    }
}

/// `returns` is one of the two series of `daily`.
fn annual_sharpe(graded_sample: &GradedSample<ForecastRow>, metric: Metric, daily: &Daily, returns: &[f64]) -> Figure {
    let Some(periods_a_year) = daily.periods_a_year() else { return graded_sample.statistic(metric, Ok(None), None) };
    let root = periods_a_year.sqrt();
    let annualised = |Estimate { value, low, high, standard_error }: Estimate| Estimate {
        value: value * root,
        low: low * root,
        high: high * root,
        standard_error: standard_error * root,
    };
    let units = backsight_stats::Units::new(&daily.days).overlapping(daily.overlap).in_time();
    let sharpe = sharpe(returns);
    let estimate = sharpe.as_ref().and_then(|sharpe| mean_interval(&sharpe.pseudo_values, &units)).map(annualised);
    let mut figure = graded_sample.statistic(metric, Ok(sharpe.map(|sharpe| sharpe.ratio * root)), estimate);
    let caveat = Caveat::Annualised { periods_a_year };
    figure.display.meaning = caveat.to_string();
    figure.claim.limits.push(caveat);
    figure
}

fn running_sums(values: &[f64]) -> Vec<f64> {
    let mut sum = 0.0;
    let mut sums = Vec::with_capacity(values.len());
    for value in values {
        sum += value;
        sums.push(sum);
    }
    sums
}

impl Dashboard for Returns {
    type Row = ForecastRow;
    const NEEDS: &str =
        "Returns needs calls and the moves that followed: a column of changes, or prices to settle from.";

    fn prepare<'a>(&self, system: Sample<'a, ForecastRow>) -> Result<Option<Sample<'a, ForecastRow>>> {
        let has_moves = system.rows().any(|row| row.call.is_some() && row.change().is_some());
        Ok(has_moves.then_some(system))
    }

    fn figures(&self, system: &Sample<ForecastRow>, parts: &[Sample<ForecastRow>]) -> Result<Vec<Vec<Figure>>> {
        let graded_samples: Vec<_> = parts.iter().map(|part| self.graded_sample(part)).collect();
        let mean_return = |graded_sample: &GradedSample<ForecastRow>| {
            graded_sample.mean_of(Metric::MeanReturn, &self.paired_scores(&graded_sample.counted).ours)
        };
        let mut means: Vec<Figure> = graded_samples.iter().map(mean_return).collect();
        test_against_baseline(system, &graded_samples, &mut means, |rows, reference| match reference {
            Some(name) => Some(self.against_reference(rows, name)),
            None => Some(self.paired_scores(rows)),
        });
        let with_summaries = |(graded_sample, mean): (&GradedSample<ForecastRow>, Figure)| {
            let mut summaries = self.summaries(graded_sample);
            if mean.claim.veto.is_some() {
                let ratios = summaries.iter_mut().filter(|figure| figure.metric == Metric::Sharpe);
                ratios.for_each(|ratio| widen(ratio, 0.0));
            }
            [vec![mean], summaries].concat()
        };
        Ok(graded_samples.iter().zip(means).map(with_summaries).collect())
    }

    fn complete(&self, panel: &mut Panel, system: &Sample<ForecastRow>, _: &Query) -> Result<()> {
        let first = panel.lead();
        let rival = first.claim.baseline.as_ref().map_or_else(String::new, |baseline| baseline.name.phrase());
        panel.headline = format!(
            "The calls averaged {} over {}. {}",
            first.display.value,
            first.display.counts,
            verdict(first.claim.finding, &rival)
        );
        let slices = slice_findings(panel.slices.as_ref(), "its baselines");
        panel.detail = format!(
            "At {} bps a trade. The Sharpe ratio is {}.{slices}",
            self.cost,
            panel.figures_of(Metric::Sharpe).map(|sharpe| sharpe.display.meaning.to_lowercase()).collect::<String>()
        );
        let Some(daily) =
            Daily::of(&self.graded_sample(system).counted, self.cost.get()).filter(|daily| daily.days.len() > 1)
        else {
            return Ok(());
        };
        let line = |(name, returns): (&str, &Vec<f64>)| {
            let sums = running_sums(returns);
            Line {
                name: name.to_owned(),
                points: spread(0, sums.len() - 1, MOST_POINTS)
                    .into_iter()
                    .map(|last| (x_of(daily.days[last]), sums[last]))
                    .collect(),
            }
        };
        let so_far = |stretch: &Sample<ForecastRow>| {
            let graded_sample = self.graded_sample(stretch);
            // With the whole line's shares of capital, so that each spot is on the line.
            let last = graded_sample.counted.iter().filter_map(|row| row.facts.day).max();
            let days = daily.days.partition_point(|day| Some(*day) <= last);
            graded_sample.statistic(Metric::CumulativePnl, Ok(Some(daily.returns[0][..days].iter().sum())), None)
        };
        let shared = match daily.shares.as_slice() {
            [] | [1] => String::new(),
            [shares] => {
                format!(" Up to {shares} days' positions are open at once, so each day has 1/{shares} of the capital.")
            }
            horizons => format!(
                " Each of its {} horizons has capital in proportion to its calls times their length.",
                horizons.len()
            ),
        };
        panel.plots.push(Plot {
            id: ChartId::Pnl,
            title: "Cumulative P&L".to_owned(),
            note: format!("Each day's questions share the capital equally, and gains are not compounded.{shared}"),
            shape: Shape::Lines(Lines {
                share_axis: None,
                units: Units::BasisPoints,
                lines: ["the calls", "buy-and-hold"].into_iter().zip(&daily.returns).map(line).collect(),
                band: None,
                reference: Some(("staying out", 0.0, 0.0)),
                spots: spots(system, &daily.days, 1, None, so_far),
                half: false,
            }),
        });
        Ok(())
    }
}
