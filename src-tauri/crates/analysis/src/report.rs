//! One view under one filter: what every dashboard shares.

use backsight_record::words::{capitalised, count, counted, tally};
use backsight_record::{
    Depth, Figure, FigureTable, Filter, Finding, Finite, Panel, Result, Slice, SystemId, Versus, View,
};
use backsight_tables::{Graded, Table, parallel};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::figures::{Sample, figure_table};
use crate::{Analysis, calibration, direction, edge, ranges, reported, returns, routing, runs};

/// More slices than this are in the table, but not in its chart.
pub(crate) const MOST_PLOTTED: usize = 40;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Query {
    pub view: View,
    pub filter: Filter,
    /// The dimensions to slice by.
    pub by: Vec<String>,
    /// The dimension that the over-time chart or the heat map runs along. By default, a period that fits.
    pub along: Option<String>,
    /// What the heat map shows. By default, plan inclusion.
    pub depth: Option<Depth>,
    /// For returns: what a trade costs, in basis points. By default, nothing.
    pub cost_bps: Option<Finite>,
    /// For a comparison. By default, the latest system that shares questions with another.
    pub versus: Option<Versus>,
    /// By default, the latest system.
    pub focus: Option<SystemId>,
}

impl Query {
    /// The whole of a view, with every default.
    pub fn of(view: View) -> Self {
        Self {
            view,
            filter: Filter::default(),
            by: Vec::new(),
            along: None,
            depth: None,
            cost_bps: None,
            versus: None,
            focus: None,
        }
    }
}

/// Which systems get a whole panel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Focus,
    All,
    /// Every system, but only its figures: no headline, plots or tables of the view's own.
    Figures,
}

#[derive(Debug, Clone, Default)]
pub struct Report {
    /// Each system's first figure.
    pub systems: Vec<Figure>,
    pub panels: Vec<Panel>,
    /// With no panels: what the view needs.
    pub empty: Option<String>,
}

/// What makes one view differ from another.
pub(crate) trait Dashboard: Sync {
    type Row: Graded;
    const NEEDS: &str;

    /// The system as this view measures it, or nothing if the view is not for it.
    fn prepare<'a>(&self, system: Sample<'a, Self::Row>) -> Result<Option<Sample<'a, Self::Row>>>;

    /// The figures of some parts of a system, tested as one family. The first of each carries the finding.
    fn figures(&self, system: &Sample<Self::Row>, parts: &[Sample<Self::Row>]) -> Result<Vec<Vec<Figure>>>;

    fn overall(&self, system: &Sample<Self::Row>) -> Result<Vec<Figure>> {
        Ok(self.figures(system, std::slice::from_ref(system))?.concat())
    }

    /// The overall figures. Meanwhile it adds the plots and tables that need none of them.
    fn survey(&self, _panel: &mut Panel, system: &Sample<Self::Row>, _query: &Query) -> Result<Vec<Figure>> {
        self.overall(system)
    }

    /// Adds the headline, and the other plots and tables.
    fn complete(&self, panel: &mut Panel, system: &Sample<Self::Row>, query: &Query) -> Result<()>;

    /// Adds what spans all the systems of a dataset, to the one panel of it that leads.
    fn add_across(&self, _panel: &mut Panel, _systems: &[&Sample<Self::Row>], _query: &Query) -> Result<()> {
        Ok(())
    }

    fn slices(&self, system: &Sample<Self::Row>, by: &[impl AsRef<str>]) -> Result<Vec<Slice>> {
        let parts = system.split(by)?;
        Ok(parts.iter().zip(self.figures(system, &parts)?).map(|(part, figures)| part.slice(figures)).collect())
    }
}

impl Analysis {
    pub fn report(&self, query: &Query, extent: Extent) -> Result<Report> {
        self.check_dimensions(&query.filter, query.by.iter().chain(&query.along))?;
        match query.view {
            View::Calibration => report(&calibration::Calibration, &self.forecasts, query, extent),
            View::Direction => {
                self.with_reported(report(&direction::Direction, &self.forecasts, query, extent)?, query, extent)
            }
            View::Edge => report(&edge::Edge, &self.forecasts, query, extent),
            View::Returns => report(&returns::Returns::at_cost(query.cost_bps)?, &self.forecasts, query, extent),
            View::Ranges => report(&ranges::Ranges, &self.forecasts, query, extent),
            View::Routing => self.with_reported(report(&routing::Routing, &self.routes, query, extent)?, query, extent),
            View::Runs => report(&runs::Runs, &self.runs, query, extent),
            View::Reported => self.with_reported(
                Report { empty: Some(reported::NEEDS.to_owned()), ..Report::default() },
                query,
                extent,
            ),
            // The two systems are the comparison's to name, whatever the filter bar holds.
            View::Compare => self.compare(&Query { filter: query.filter.without("system"), ..query.clone() }, extent),
        }
    }
}

pub(crate) fn report<D: Dashboard>(
    dashboard: &D,
    table: &Table<D::Row>,
    query: &Query,
    extent: Extent,
) -> Result<Report> {
    let prepared =
        Sample::systems(table, &query.filter)?.into_iter().filter_map(|system| dashboard.prepare(system).transpose());
    let systems: Vec<_> = prepared.collect::<Result<_>>()?;
    let mut report = Report::default();
    let Some(focus) =
        systems.iter().find(|system| Some(&system.id) == query.focus.as_ref()).or_else(|| latest(systems.iter()))
    else {
        let is_filtered = query.filter != Filter::default();
        report.empty =
            Some(if is_filtered { format!("Nothing matches this filter. {}", D::NEEDS) } else { D::NEEDS.to_owned() });
        return Ok(report);
    };
    for system in &systems {
        let (in_focus, rows) = (system.id == focus.id, system.ids.len());
        if !in_focus && extent == Extent::Focus {
            report.systems.extend(dashboard.overall(system)?.into_iter().next());
            continue;
        }
        let (heading, mut panel) = (query.by.join(" and "), Panel::new(system.id.clone(), Vec::new()));
        let slices = || (!query.by.is_empty()).then(|| dashboard.slices(system, &query.by)).transpose();
        let figures = || match extent {
            Extent::Figures => dashboard.overall(system),
            _ => dashboard.survey(&mut panel, system, query),
        };
        let (figures, slices) = parallel::both(rows, figures, slices);
        let (figures, slices) = (figures?, slices?);
        panel.figures = figures;
        panel.slices = slices.map(|rows| figure_table("slices", format!("By {heading}"), &heading, rows));
        let peers: Vec<_> = systems.iter().filter(|peer| peer.id.dataset == system.id.dataset).collect();
        let leads = if focus.id.dataset == system.id.dataset {
            in_focus
        } else {
            latest(peers.iter().copied()).is_some_and(|peer| peer.id == system.id)
        };
        if extent != Extent::Figures {
            if leads {
                dashboard.add_across(&mut panel, &peers, query)?;
            }
            dashboard.complete(&mut panel, system, query)?;
        }
        report.systems.extend(panel.figures.first().cloned());
        show_rules(&mut panel, table, &query.by);
        report.panels.push(panel);
    }
    Ok(report)
}

/// A derived regime's rule stands beside whatever is sliced by it.
fn show_rules<R>(panel: &mut Panel, table: &Table<R>, by: &[String]) {
    let rules: Vec<String> = by
        .iter()
        .filter_map(|name| Some(format!("{}: {}.", capitalised(name), table.rules.get(name.as_str())?)))
        .collect();
    if let Some(slices) = panel.slices.as_mut().filter(|_| !rules.is_empty()) {
        slices.note = Some(rules.join(" "));
        for plot in panel.plots.iter_mut().filter(|plot| plot.id == "intervals") {
            plot.note = format!("{} {}", rules.join(" "), plot.note);
        }
    }
}

/// The newest version, in the dataset whose rows that stand end last. Of several datasets, it is the one that began
/// last, and then the first.
pub(crate) fn latest<'s, 'a, R: Graded>(systems: impl Iterator<Item = &'s Sample<'a, R>>) -> Option<&'s Sample<'a, R>> {
    let systems: Vec<&Sample<R>> = systems.collect();
    let mut dataset = &systems.first()?.id.dataset;
    if systems.iter().any(|system| system.id.dataset != *dataset) {
        let recency = |system: &&&Sample<R>| {
            let days = || system.rows().map(R::facts).filter(|facts| !facts.retracted).map(|facts| facts.day);
            (days().max(), days().flatten().min())
        };
        dataset = &systems.iter().rev().max_by_key(recency)?.id.dataset;
    }
    let stands = |system: &Sample<R>| system.rows().any(|row| !row.facts().retracted);
    let of_dataset = systems.iter().copied().filter(|system| system.id.dataset == *dataset);
    of_dataset.max_by_key(|system| (stands(system), system.table.versions.place(&system.id.system)))
}

/// The second sentence of a headline. `rival` follows "beats".
pub(crate) fn verdict(finding: Finding, rival: &str) -> String {
    match finding {
        Finding::Better => format!("That beats {rival}."),
        Finding::Worse => format!("That is worse than {rival}."),
        Finding::NotEstablished | Finding::Descriptive => "An edge is not established.".to_owned(),
    }
}

/// Which slices have a finding, in a sentence that starts with a space.
pub(crate) fn slice_findings(slices: Option<&FigureTable>, rival: &str) -> String {
    let Some(table) = slices.filter(|table| table.rows.len() > 1) else { return String::new() };
    let with = |finding: Finding| {
        let found = table.rows.iter().filter(|slice| slice.figures[0].claim.finding == finding);
        match found.map(|slice| slice.label.as_str()).collect::<Vec<_>>().as_slice() {
            [] => None,
            [only] => Some((*only).to_owned()),
            [first @ .., last] if first.len() < 3 => Some(format!("{} and {last}", first.join(", "))),
            many => Some(counted(tally(many.len()), "slice")),
        }
    };
    let by = table.heading.to_lowercase();
    match (with(Finding::Better), with(Finding::Worse)) {
        (None, None) => format!(" By {by}, no slice is shown to beat {rival}."),
        (Some(better), None) => format!(" By {by}, it beats {rival} in {better}."),
        (None, Some(worse)) => format!(" By {by}, it is worse than {rival} in {worse}."),
        (Some(better), Some(worse)) => format!(" By {by}, it beats {rival} in {better}, and is worse in {worse}."),
    }
}

/// " Showing the first 40 of 72.", where a chart was cut.
pub(crate) fn cut_note(which: &str, shown: usize, total: usize, noun: &str) -> String {
    if shown < total {
        format!(" Showing the {which} {shown} of {} {noun}.", count(tally(total)))
    } else {
        String::new()
    }
}
