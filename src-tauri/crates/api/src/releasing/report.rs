//! Gathering all that a report says of one system.

use std::path::Path;

use backsight_analysis::{Extent, GateRequest, Query};
use backsight_charts::Theme;
use backsight_files::write_whole;
use backsight_formats::report_html;
use backsight_record::words::capitalised;
use backsight_record::{Error, ErrorCode, Moment, Progress, Result, Scope};
use backsight_view::plot::Plot;
use backsight_view::{Filter, Readiness, ReportChart, ReportData, Reproduction, Section, Versus, View};

use crate::Backsight;
use crate::releasing::decide::{Pin, regate};
use crate::store::snapshot::Snapshot;

const VIEWS: [View; 8] = [
    View::Compare,
    View::Runs,
    View::Routing,
    View::Calibration,
    View::Direction,
    View::Estimates,
    View::Ranges,
    View::Ranking,
];
const CHART_WIDTH: u32 = 780;
const MOST_CHARTS_A_VIEW: usize = 2;

fn report_chart(plot: &Plot) -> Result<ReportChart> {
    let chart = backsight_charts::chart(
        plot,
        if plot.is_half() { CHART_WIDTH * 2 / 3 } else { CHART_WIDTH },
        None,
        Theme::Light,
    )?;
    Ok(ReportChart { title: plot.title.clone(), note: plot.note.clone(), alt: chart.alt, svg: chart.svg })
}

/// Nothing where the view has nothing to say of the system there.
fn section(
    snapshot: &Snapshot,
    readiness: &Readiness,
    dataset: &str,
    view: View,
    progress: &Progress,
) -> Result<Option<Section>> {
    let filter = Filter::default().with("dataset", dataset).with("system", &readiness.system);
    let versus =
        readiness.baseline.clone().map(|baseline| Versus { baseline, candidate: readiness.system.clone(), on: None });
    if view == View::Compare && versus.is_none() {
        return Ok(None);
    }
    let has_contract = snapshot.catalog().house_contract(&dataset.into()).is_some();
    let by = match view {
        View::Runs if has_contract => vec!["behaviour".to_owned()],
        View::Runs => vec!["case".to_owned()],
        _ => Vec::new(),
    };
    let panels = match snapshot.tables.report(&Query { filter, versus, by, ..Query::of(view) }, Extent::All, progress) {
        // The shipped version may have no rows left to compare with.
        Err(error) if error.code == ErrorCode::Usage && view == View::Compare => return Ok(None),
        report => report?.panels,
    };
    let Some(panel) =
        panels.into_iter().find(|panel| !panel.id.reported && panel.figures.first().is_some_and(|figure| figure.n > 0))
    else {
        return Ok(None);
    };
    let title = match &panel.versus {
        Some(versus) => format!("Against {}, in {dataset}", versus.baseline),
        None => format!("{} in {dataset}", capitalised(view.name())),
    };
    Ok(Some(Section {
        title,
        headline: format!("{} {}", panel.headline, panel.detail),
        report_charts: panel.plots.iter().take(MOST_CHARTS_A_VIEW).map(report_chart).collect::<Result<_>>()?,
        figures: panel.figures.into_iter().filter(|figure| figure.metric.trials().is_none()).collect(),
    }))
}

/// Says whether a report of the record as it stood at a decision shows what that decision stored.
fn note_on_reopened(pin: &Pin, snapshot: &Snapshot, readiness: &Readiness) -> Result<String> {
    let decision = &pin.decision;
    if Reproduction::of(decision, readiness) == Reproduction::Reproduced {
        return Ok("Everything here is as it stood when that was decided.".to_owned());
    }
    let caveat = Reproduction::of(decision, &regate(snapshot, decision)?).caveat(decision).unwrap_or_default();
    let stored: Vec<String> =
        decision.requirements.iter().map(|kept| format!("{}, {}: {}", kept.name, kept.state, kept.reason)).collect();
    Ok(format!(
        "{caveat} The record is as it stood then, \
        but what follows is not what the decision stored, which was this. {}",
        stored.join(" ")
    ))
}

impl Backsight {
    fn report_data(&self, request: &GateRequest, progress: &Progress) -> Result<ReportData> {
        let snapshot = self.snapshot(&Scope::Everything, progress)?;
        let releases = self.releases(progress)?;
        let last_decided = self.reopened_at().or(releases.decisions.first()).map(|decision| decision.system.clone());
        let request = GateRequest { system: request.system.clone().or(last_decided), ..request.clone() };
        let readiness =
            self.readiness(&request, progress)?.ok_or_else(|| Error::usage("The store has no system to report on."))?;
        let (decision, decision_note) = match self.pin.as_ref().filter(|pin| pin.decision.system == readiness.system) {
            Some(pin) => (Some(pin.line.clone()), Some(note_on_reopened(pin, &snapshot, &readiness)?)),
            None => readiness
                .since
                .clone()
                .filter(|since| since.decision.system == readiness.system)
                .map(|since| (since.decision, since.text))
                .unzip(),
        };
        let mut sections = Vec::new();
        for dataset in
            releases.candidates.iter().filter(|own| own.system == readiness.system).flat_map(|own| &own.datasets)
        {
            for view in VIEWS {
                progress.step("Drawing the report", 0, 0)?;
                sections.extend(section(&snapshot, &readiness, dataset, view, progress)?);
            }
        }
        Ok(ReportData {
            store: self.name(),
            at: Moment::to_the_second(snapshot.at).written_in(snapshot.catalog().zone()),
            studies: snapshot.tables.studies(snapshot.catalog(), Some(&readiness.system))?,
            readiness,
            decision,
            decision_note,
            sections,
        })
    }

    /// One HTML file: of a system as it stands, or with `decision` as it stood then. With no system, the last that was
    /// decided on. Says what was written.
    pub fn save_report(
        &self,
        request: &GateRequest,
        decision: Option<&str>,
        path: &Path,
        progress: &Progress,
    ) -> Result<String> {
        self.output_extension(path, &["html", "htm"])?;
        let then = decision.map(|decision| self.as_of(decision, progress)).transpose()?;
        let report = then.as_ref().unwrap_or(self).report_data(request, progress)?;
        write_whole(path, |out| out.write_all(report_html(&report).as_bytes()))?;
        Ok(format!("Wrote the report of {} to {}.", report.readiness.system, path.display()))
    }
}
