//! Did the agent call the skills that each case expected?

pub(crate) mod baselines;
mod falls;
mod skill_map;

use std::collections::BTreeMap;

use backsight_record::{BLANK, Finite, Metric, Name, Result};
use backsight_tables::RouteRow;
use backsight_view::plot::{Intervals, Plot, Shape};
use backsight_view::{ChartId, Depth, Figure, FigureTable, Finding, Measure, Narrowing, Panel, Slice, TableId};

use self::baselines::Baselines;
use crate::dashboard::Dashboard;
use crate::figures::{GradedSample, Sample, figure_table, test_family};
use crate::headlines::{MOST_PLOTTED, cut_note, slice_findings, verdict};
use crate::query::Query;

const MOST_STAND_INS: usize = 3;

pub(crate) struct Routing;

pub(crate) fn metric_of(depth: Depth) -> Metric {
    match depth {
        Depth::Anywhere => Metric::PlanInclusion,
        Depth::First => Metric::Top1,
        Depth::FirstThree => Metric::Top3,
    }
}

/// Sorts the weakest first, and what has no value last.
pub(crate) fn weakness(figure: &Figure) -> f64 {
    figure.value.map_or(f64::INFINITY, Finite::get)
}

impl Dashboard for Routing {
    type Row = RouteRow;
    const NEEDS: &str = "Routing needs runs, each with the skill that was expected and the plan that the agent made.";

    fn prepare<'a>(&self, system: Sample<'a, RouteRow>) -> Result<Option<Sample<'a, RouteRow>>> {
        let expects = system.rows().any(|row| row.expected.is_some() || row.forbidden.is_some());
        Ok(expects.then_some(system))
    }

    fn figures(&self, system: &Sample<RouteRow>, parts: &[Sample<RouteRow>]) -> Result<Vec<Vec<Figure>>> {
        let baselines = Baselines::for_parts(system, parts);
        let mut figures = vec![Vec::new(); parts.len()];
        for &depth in Depth::ALL {
            let graded_samples: Vec<_> =
                parts.iter().map(|part| GradedSample::new(part, Measure::Routed(depth))).collect();
            let mut rates: Vec<Figure> =
                graded_samples.iter().map(|graded_sample| graded_sample.rate(metric_of(depth))).collect();
            test_family(&graded_samples, &mut rates, |place, rows| Some(baselines[place].paired_scores(rows, depth)));
            figures.iter_mut().zip(rates).for_each(|(figures, rate)| figures.push(rate));
        }
        if system.rows().any(|row| row.forbidden.is_some()) {
            figures.iter_mut().zip(parts).for_each(|(figures, part)| figures.push(near_misses(part)));
        }
        Ok(figures)
    }

    fn slices(&self, system: &Sample<RouteRow>, by: &[impl AsRef<str>]) -> Result<Vec<Slice>> {
        let parts = system.breakdown(by)?;
        let slice = |(part, figures): (&Sample<RouteRow>, _)| {
            let stand_ins = if part.group.contains_key("skill") { stand_ins(part) } else { Vec::new() };
            Slice { stand_ins, ..part.slice(figures) }
        };
        let mut slices: Vec<Slice> = parts.iter().zip(self.figures(system, &parts)?).map(slice).collect();
        if matches!(by, [only] if only.as_ref() == "skill") {
            slices.sort_by(|a, b| weakness(a.lead()).total_cmp(&weakness(b.lead())));
        }
        Ok(slices)
    }

    fn add_across(&self, panel: &mut Panel, systems: &[&Sample<RouteRow>], query: &Query) -> Result<()> {
        let depth = query.depth.unwrap_or(Depth::Anywhere);
        if !systems.iter().any(|system| system.rows().any(|row| row.expected.is_some())) {
            return Ok(());
        }
        let (plot, along) = skill_map::plot(systems, query.along.as_deref(), depth)?;
        panel.along = Some(along);
        panel.plots.push(plot);
        let falls = falls::find(systems, depth)?;
        if !falls.is_empty() {
            let note = "By more than chance, with the case as the unit, and allowing for the number of skills.";
            let table = figure_table(TableId::Falls, "Skills that fell between versions".to_owned(), "skill", falls);
            panel.tables.push(FigureTable { note: Some(note.to_owned()), ..table });
        }
        Ok(())
    }

    fn complete(&self, panel: &mut Panel, system: &Sample<RouteRow>, query: &Query) -> Result<()> {
        let mut skills = self.slices(system, &["skill"])?;
        skills.retain(|skill| skill.label != BLANK);
        let falls =
            panel.tables.iter().flat_map(|table| &table.rows).filter(|fall| fall.sides().1.system == system.id.system);
        let flags: BTreeMap<String, Option<String>> =
            falls.map(|fall| (fall.label.clone(), fall.flag.clone())).collect();
        let flag = |skill: &mut Slice| skill.flag = flags.get(&skill.label).cloned().flatten();
        skills.iter_mut().for_each(flag);
        if query.by == ["skill"]
            && let Some(table) = &mut panel.slices
        {
            table.rows.iter_mut().for_each(flag);
        }

        panel.headline = headline(panel.lead());
        let weakest = weakest_in_words(&skills).unwrap_or_default();
        panel.detail = format!("{weakest}{}", slice_findings(panel.slices.as_ref(), "its baselines")).trim().to_owned();
        if !flags.is_empty() {
            let fallen: Vec<&str> = flags.keys().map(String::as_str).collect();
            panel.detail += &format!(" Fell by more than chance: {}.", fallen.join(", "));
        }
        if let Some(near) = panel.figures.iter().find(|figure| figure.metric == Metric::NearMiss) {
            panel.detail += &format!(" {} near misses were avoided.", near.display.counts);
        }
        panel.plots.push(Plot {
            id: ChartId::Intervals,
            title: "Plan inclusion by skill".to_owned(),
            note: format!(
                "Weakest first. An interval needs five cases.{}",
                cut_note("weakest", MOST_PLOTTED, skills.len(), "skills")
            ),
            shape: Shape::Intervals(Intervals {
                rate_name: "plan inclusion",
                baseline_name: None,
                coin: false,
                points: skills.iter().filter(|skill| skill.lead().n > 0).take(MOST_PLOTTED).map(Slice::point).collect(),
            }),
        });
        if query.by != ["skill"] {
            panel.tables.push(figure_table(TableId::Skills, "Skills, weakest first".to_owned(), "skill", skills));
        }
        Ok(())
    }
}

fn headline(inclusion: &Figure) -> String {
    if inclusion.n == 0 {
        return "No expected skill is scored.".to_owned();
    }
    let finding = inclusion.claim.finding;
    let rival = if finding == Finding::Better { "both baselines" } else { "a baseline" };
    format!("{} expected skills were in the plan. {}", inclusion.display.counts, verdict(finding, rival))
}

/// `skills` are weakest first. Nothing if even the first was never missed.
fn weakest_in_words(skills: &[Slice]) -> Option<String> {
    let skill = skills.first().filter(|skill| skill.lead().k < Some(skill.lead().n))?;
    let instead = match skill.stand_ins.first() {
        Some(figure) => format!("; {} most often stood in", figure.display.label),
        None => String::new(),
    };
    Some(format!("The weakest skill is {}, at {}{instead}.", skill.label, skill.lead().display.counts))
}

/// Among the plans that lacked a skill, the commonest skills that their runs did not expect.
fn stand_ins(skill: &Sample<RouteRow>) -> Vec<Figure> {
    let missed = skill.narrow(Narrowing::Graded { measure: Measure::Routed(Depth::Anywhere), hit: false });
    let figure = |other: &Name| {
        let mut figure = GradedSample::new(&missed, Measure::StandIn(other.to_string())).rate(Metric::StandIn);
        figure.display.label = other.to_string();
        figure
    };
    commonest(missed.rows().flat_map(|row| &row.unexpected)).into_iter().take(MOST_STAND_INS).map(figure).collect()
}

/// Each distinct skill, commonest first and then by name.
fn commonest<'a>(skills: impl Iterator<Item = &'a Name>) -> Vec<&'a Name> {
    let mut counts: BTreeMap<&Name, usize> = BTreeMap::new();
    skills.for_each(|skill| *counts.entry(skill).or_default() += 1);
    let mut ranked: Vec<(&Name, usize)> = counts.into_iter().collect();
    ranked.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    ranked.into_iter().map(|(skill, _)| skill).collect()
}

fn near_misses(part: &Sample<RouteRow>) -> Figure {
    GradedSample::new(part, Measure::Quiet).rate(Metric::NearMiss)
}

/// The rows of each skill that was expected at all.
fn expected_skills<'a>(sample: &Sample<'a, RouteRow>) -> Result<Vec<Sample<'a, RouteRow>>> {
    Ok(sample.split(&["skill"])?.into_iter().filter(|skill| skill.rows().any(|row| row.expected.is_some())).collect())
}
