//! A candidate against a baseline, paired on what both were asked.

mod choice;
mod forecasts;
mod paired;
mod routes;
mod runs;

use backsight_record::{ComparedOn, Finding, Result, Versus};

use self::choice::Choice;
use crate::report::{Extent, Query, Report, report};
use crate::tables::Tables;

const NEEDS: &str = "Compare needs two systems that answered the same questions or ran the same cases, in one dataset.";

impl Tables {
    pub(crate) fn compare(&self, query: &Query, extent: Extent) -> Result<Report> {
        let Some(choice) = Choice::of(self, query)? else {
            return Ok(Report { empty: Some(NEEDS.to_owned()), ..Report::default() });
        };
        match choice.on {
            ComparedOn::Runs => report(&runs::Compare(choice), &self.runs, query, extent),
            ComparedOn::Routing => report(&routes::Compare(choice), &self.routes, query, extent),
            on => {
                let Choice { baseline, candidate, datasets, .. } = choice;
                report(&forecasts::Compare { baseline, candidate, on, datasets }, &self.forecasts, query, extent)
            }
        }
    }
}

impl Choice {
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
