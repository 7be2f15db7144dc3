//! A candidate against a baseline, paired on what both were asked.

pub(crate) mod forecasts;
pub(crate) mod paired;
mod pairing;
mod routes;
mod runs;
pub(crate) mod scores;

use backsight_record::{Progress, Result};
use backsight_view::plot::{Intervals, Plot, Point, Shape};
use backsight_view::{ChartId, ComparedOn, Figure, Finding, Panel, Versus};

use self::pairing::SystemPair;
use crate::Analysis;
use crate::dashboard::report;
use crate::headlines::{MOST_PLOTTED, cut_note};
use crate::query::{Extent, Query, Report};

const NEEDS: &str = "Compare needs two systems that answered the same questions or ran the same cases, in one dataset.";

impl Analysis {
    pub(crate) fn compare(&self, query: &Query, extent: Extent, progress: &Progress) -> Result<Report> {
        let Some(pairing) = SystemPair::of(self, query)? else {
            return Ok(Report { empty: Some(NEEDS.to_owned()), ..Report::default() });
        };
        match pairing.on {
            ComparedOn::Runs => report(&runs::Compare(pairing), &self.runs, query, extent, progress),
            ComparedOn::Routing => report(&routes::Compare(pairing), &self.routes, query, extent, progress),
            on => {
                let SystemPair { baseline, candidate, datasets, .. } = pairing;
                report(
                    &forecasts::Compare { baseline, candidate, on, datasets },
                    &self.forecasts,
                    query,
                    extent,
                    progress,
                )
            }
        }
    }
}

impl SystemPair {
    fn versus(&self) -> Versus {
        Versus { baseline: self.baseline.clone(), candidate: self.candidate.clone(), on: Some(self.on) }
    }
}

/// The second sentence of a headline.
fn in_words(finding: Finding) -> &'static str {
    match finding {
        Finding::Better => "The candidate is better.",
        Finding::Worse => "The candidate is worse.",
        Finding::NotEstablished | Finding::Descriptive => "A difference is not established.",
    }
}

/// The candidate's rate beside the baseline's: overall, and in each slice that was asked for.
fn paired_plot(panel: &Panel, by: &[String], title: &str, overall: &str, coin: bool) -> Plot {
    let point = |label: &str, figures: &[Figure], overall| Point {
        label: label.to_owned(),
        overall,
        figure: figures[0].clone(),
        baseline: Some(figures[1].clone()),
    };
    let slices = panel.slices.as_ref().map_or(&[][..], |table| &table.rows);
    let sliced = slices.iter().take(MOST_PLOTTED).map(|slice| point(&slice.label, &slice.figures, false));
    let points = std::iter::once(point(overall, &panel.figures, true)).chain(sliced).collect();
    Plot {
        id: ChartId::Intervals,
        title: if slices.is_empty() { title.to_owned() } else { format!("{title} by {}", by.join(" and ")) },
        note: format!(
            "A finding rests on the paired difference.{}",
            cut_note("first", MOST_PLOTTED, slices.len(), "slices")
        ),
        shape: Shape::Intervals(Intervals { rate_name: "candidate", baseline_name: Some("baseline"), coin, points }),
    }
}
