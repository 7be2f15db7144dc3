//! Two systems' routing of the same cases.

use backsight_record::{BLANK, Result};
use backsight_tables::RouteRow;
use backsight_view::plot::{Intervals, Plot, Point, Shape};
use backsight_view::{ChartId, Depth, Figure, Measure, Panel, Slice, TableId};

use super::paired::rates;
use super::{NEEDS, SystemPair, in_words};
use crate::dashboard::Dashboard;
use crate::figures::{Sample, figure_table};
use crate::headlines::{MOST_PLOTTED, cut_note, slice_findings};
use crate::query::Query;
use crate::routing::metric_of;

pub(super) struct Compare(pub SystemPair);

impl Dashboard for Compare {
    type Row = RouteRow;
    const NEEDS: &str = NEEDS;

    fn prepare<'a>(&self, system: Sample<'a, RouteRow>) -> Result<Option<Sample<'a, RouteRow>>> {
        self.0.matched(system)
    }

    fn figures(&self, system: &Sample<RouteRow>, parts: &[Sample<RouteRow>]) -> Result<Vec<Vec<Figure>>> {
        let theirs = self.0.counterparts(system, parts)?;
        let mut figures = vec![Vec::new(); parts.len()];
        for &depth in Depth::ALL {
            let pairs = rates(parts, &theirs, &Measure::Routed(depth), metric_of(depth));
            for (figures, pair) in figures.iter_mut().zip(pairs) {
                figures.extend(pair);
            }
        }
        Ok(figures)
    }

    fn complete(&self, panel: &mut Panel, system: &Sample<RouteRow>, _: &Query) -> Result<()> {
        panel.versus = Some(self.0.versus());
        let (ours, theirs) = panel.sides();
        panel.headline = format!(
            "{} → {} expected skills were in the plan. {}",
            theirs.display.counts,
            ours.display.counts,
            in_words(ours.claim.finding)
        );
        let mut skills = self.slices(system, &["skill"])?;
        skills.retain(|skill| skill.label != BLANK && skill.lead().n > 0);
        for skill in &mut skills {
            skill.figures.truncate(2);
        }
        let change =
            |skill: &Slice| skill.lead().claim.difference.as_ref().map_or(0.0, |difference| difference.value.get());
        skills.sort_by(|a, b| change(a).total_cmp(&change(b)));
        let point = |skill: &Slice| Point { baseline: Some(skill.sides().1.clone()), ..skill.point() };
        panel.plots.push(Plot {
            id: ChartId::Intervals,
            title: "Plan inclusion by skill".to_owned(),
            note: format!(
                "Regressions first. A finding rests on the paired difference.{}",
                cut_note("first", MOST_PLOTTED, skills.len(), "skills")
            ),
            shape: Shape::Intervals(Intervals {
                rate_name: "candidate",
                baseline_name: Some("baseline"),
                coin: false,
                points: skills.iter().take(MOST_PLOTTED).map(point).collect(),
            }),
        });
        let table = figure_table(TableId::Skills, "Skills, regressions first".to_owned(), "skill", skills);
        panel.detail = slice_findings(panel.slices.as_ref().or(Some(&table)), &self.0.baseline).trim().to_owned();
        panel.tables.push(table);
        Ok(())
    }
}
