//! Which is best: every system of a dataset, on the questions or cases that they share.

mod board;
mod field;

use backsight_record::{Error, Metric, Progress, Result};
use backsight_tables::{ForecastRow, Grade, Graded, RunRow, Table, parallel};
use backsight_view::plot::{Axes, Plot, Scatter, Shape, Spot, Units};
use backsight_view::{ChartId, ComparedOn, Figure, Filter, Measure, Panel, Slice};

use self::board::board;
use self::field::{Entrant, Field};
use crate::calibration::{Calibration, overlay};
use crate::compare::scores;
use crate::dashboard::Dashboard;
use crate::direction::Direction;
use crate::estimates::Estimates;
use crate::figures::{GradedSample, Sample};
use crate::query::{Extent, Query, Report};
use crate::runs::{Trials, leading, rates};
use crate::{Analysis, outcomes, ranges};

const NEEDS: &str = "A leaderboard needs two or more systems that are scored in one dataset.";

/// Where as many systems give each kind of answer, the first of these is the fairest test.
const KINDS: [ComparedOn; 5] =
    [ComparedOn::Calibration, ComparedOn::Outcomes, ComparedOn::Ranges, ComparedOn::Estimates, ComparedOn::Direction];

/// With its finding against the reference, or else its own baselines.
fn score(on: ComparedOn, system: &Sample<ForecastRow>) -> Result<Vec<Figure>> {
    let alone = std::slice::from_ref(system);
    let figures = match on {
        ComparedOn::Calibration => Calibration.figures(system, alone)?,
        ComparedOn::Outcomes => outcomes::figures(system, alone),
        ComparedOn::Estimates => Estimates.figures(system, alone)?,
        ComparedOn::Direction => Direction.figures(system, alone)?,
        _ => return Ok(vec![ranges::wis(&GradedSample::new(system, Measure::Quantiles))]),
    };
    Ok(figures.into_iter().flatten().take(1).collect())
}

fn of_forecasts(systems: &[&Sample<ForecastRow>]) -> Result<Option<Panel>> {
    let givers = |&on: &ComparedOn| {
        systems.iter().filter(|system| system.rows().any(|row| scores::result(on, row, None).is_some())).count()
    };
    let Some(on) = KINDS.into_iter().rev().max_by_key(givers).filter(|on| givers(on) > 1) else { return Ok(None) };
    // An interval score at one level says nothing of another.
    let are_alike = |one: &Sample<ForecastRow>, other: &Sample<ForecastRow>| {
        on != ComparedOn::Ranges || ranges::levels(one) == ranges::levels(other)
    };
    let field = Field::of(systems, &scores::measure(on), are_alike);
    let losses = |entrant: &Entrant<ForecastRow>| {
        let result =
            |strand: &u32| scores::result(on, entrant.sample.table.row(entrant.shared[strand]), None).unwrap_or(0.0);
        field
            .shared
            .iter()
            .map(result)
            .map(|result| if on == ComparedOn::Direction { 1.0 - result } else { result })
            .collect()
    };
    let figures = parallel::try_each(field.entrants.iter().collect(), |entrant| score(on, &entrant.sample))?;
    let Some(mut panel) = board(&field, on, figures, field.ranked().map(losses).collect()) else { return Ok(None) };
    if on == ComparedOn::Calibration {
        panel.plots.extend(overlay(&Vec::from_iter(field.ranked().map(|entrant| &entrant.sample))));
    }
    Ok(Some(panel))
}

fn quality_against_cost(panel: &Panel) -> Option<Plot> {
    let spot = |row: &Slice| {
        let cost = row.figures.iter().find(|figure| figure.metric == Metric::MeanCost)?.value?;
        Some(Spot { x: cost.get(), label: row.label.clone(), figure: row.lead().clone() })
    };
    let ranked = panel
        .slices
        .iter()
        .flat_map(|table| &table.rows)
        .zip(&panel.leaders)
        .filter(|(_, leader)| leader.rank.is_some());
    let spots: Vec<Spot> = ranked.filter_map(|(row, _)| spot(row)).collect();
    (spots.len() > 1).then(|| Plot {
        id: ChartId::Cost,
        title: "Quality against cost".to_owned(),
        note: "Higher and further left is better. Each bar is a 95% interval.".to_owned(),
        shape: Shape::Scatter(Scatter {
            axes: Axes { x: "Mean cost of a run", y: "Runs passed" },
            y_units: Units::Share,
            diagonal: None,
            cloud: Vec::new(),
            of_cloud: None,
            spots,
        }),
    })
}

fn of_runs(systems: &[&Trials]) -> Result<Option<Panel>> {
    let judged: Vec<&Trials> = systems.iter().copied().filter(|system| !rates::is_unjudged(system)).collect();
    let mut field = Field::of(&judged, &Measure::Passed, |_, _| true);
    // Results of different kinds are never added together.
    for entrant in &mut field.entrants {
        entrant.sample = leading(entrant.sample.within(&entrant.sample.group)?)?;
    }
    // Each shared case's share of runs that did not pass.
    let losses = |entrant: &Entrant<RunRow>| {
        let mut cases: foldhash::HashMap<u32, (f64, f64)> = Default::default();
        for row in entrant.sample.rows().filter(|row| !matches!(row.grade(&Measure::Passed), Grade::Out(_))) {
            let (misses, runs) = cases.entry(row.facts.strand).or_default();
            *misses += f64::from(row.grade(&Measure::Passed) == Grade::Miss);
            *runs += 1.0;
        }
        field.shared.iter().map(|strand| cases.get(strand).map_or(0.0, |(misses, runs)| misses / runs)).collect()
    };
    let figures = |Entrant { sample, .. }: &Entrant<RunRow>| {
        vec![rates::runs(sample), rates::cost(sample), rates::latency(sample, Metric::MedianLatencyMs)]
    };
    let figures = field.entrants.iter().map(figures).collect();
    let Some(mut panel) = board(&field, ComparedOn::Runs, figures, field.ranked().map(losses).collect()) else {
        return Ok(None);
    };
    panel.plots.extend(quality_against_cost(&panel));
    Ok(Some(panel))
}

fn each_dataset<R: Graded>(
    table: &Table<R>,
    filter: &Filter,
    progress: &Progress,
    rank: fn(&[&Sample<R>]) -> Result<Option<Panel>>,
) -> Result<Vec<Panel>> {
    let systems = Sample::systems(table, filter)?;
    let mut panels = Vec::new();
    for dataset in systems.chunk_by(|a, b| a.id.dataset == b.id.dataset).filter(|dataset| dataset.len() > 1) {
        progress.check()?;
        panels.extend(rank(&Vec::from_iter(dataset))?);
    }
    Ok(panels)
}

impl Analysis {
    /// A panel for each dataset, the one that ranks most systems first.
    pub(crate) fn leaderboard(&self, query: &Query, extent: Extent, progress: &Progress) -> Result<Report> {
        if !query.by.is_empty() {
            return Err(
                Error::usage("A leaderboard is by system, and cannot be split again.").hint("Filter it to one group.")
            );
        }
        let mut panels = each_dataset(&self.forecasts, &query.filter, progress, of_forecasts)?;
        panels.extend(each_dataset(&self.runs, &query.filter, progress, of_runs)?);
        panels.sort_by_key(|panel| {
            std::cmp::Reverse(panel.leaders.iter().filter(|leader| leader.rank.is_some()).count())
        });
        let systems = panels.iter().map(|panel| panel.lead().clone()).collect();
        let empty = panels.is_empty().then(|| NEEDS.to_owned());
        if extent == Extent::Focus && !panels.is_empty() {
            let focus = query.focus.as_ref();
            let exact = panels.iter().position(|panel| Some(&panel.id) == focus);
            let of_dataset =
                || panels.iter().position(|panel| focus.is_some_and(|focus| focus.dataset == panel.id.dataset));
            let place = exact.or_else(of_dataset).unwrap_or(0);
            panels = vec![panels.swap_remove(place)];
        }
        Ok(Report { systems, panels, empty })
    }
}
