//! One view under one filter: what every dashboard shares.

use backsight_record::words::capitalised;
use backsight_record::{Progress, Result};
use backsight_tables::{Graded, Table, parallel};
use backsight_view::plot::{Intervals, Plot, Shape};
use backsight_view::{ChartId, Figure, Filter, Panel, Slice, SystemId, TableId};

use crate::figures::{Sample, figure_table};
use crate::headlines::MOST_PLOTTED;
use crate::query::{Extent, Query, Report};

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
        let parts = system.breakdown(by)?;
        Ok(parts.iter().zip(self.figures(system, &parts)?).map(|(part, figures)| part.slice(figures)).collect())
    }
}

/// The systems under a filter that a view is for, as it measures them.
pub(crate) fn prepared_systems<'a, D: Dashboard>(
    dashboard: &D,
    table: &'a Table<D::Row>,
    filter: &Filter,
    progress: Option<&'a Progress>,
) -> Result<Vec<Sample<'a, D::Row>>> {
    let mut systems = Vec::new();
    for system in Sample::systems(table, filter)? {
        systems.extend(dashboard.prepare(Sample { progress, ..system })?);
    }
    Ok(systems)
}

/// The system that was asked for, or else the latest.
pub(crate) fn focused<'s, 'a, R: Graded>(
    systems: &'s [Sample<'a, R>],
    asked: Option<&SystemId>,
) -> Option<&'s Sample<'a, R>> {
    systems.iter().find(|system| Some(&system.id) == asked).or_else(|| latest(systems.iter()))
}

pub(crate) fn report<D: Dashboard>(
    dashboard: &D,
    table: &Table<D::Row>,
    query: &Query,
    extent: Extent,
    progress: &Progress,
) -> Result<Report> {
    let systems = prepared_systems(dashboard, table, &query.filter, Some(progress))?;
    let mut report = Report::default();
    let Some(focus) = focused(&systems, query.focus.as_ref()) else {
        let is_filtered = query.filter != Filter::default();
        report.empty =
            Some(if is_filtered { format!("Nothing matches this filter. {}", D::NEEDS) } else { D::NEEDS.to_owned() });
        return Ok(report);
    };
    for system in &systems {
        progress.check()?;
        let in_focus = system.id == focus.id;
        if !in_focus && extent == Extent::Focus {
            report.systems.extend(dashboard.overall(system)?.into_iter().next());
            continue;
        }
        let heading = query.by.join(" and ");
        let mut panel = Panel::new(system.id.clone(), Vec::new());
        let slices = || if query.by.is_empty() { Ok(None) } else { dashboard.slices(system, &query.by).map(Some) };
        let figures = || match extent {
            Extent::Figures => dashboard.overall(system),
            _ => dashboard.survey(&mut panel, system, query),
        };
        let (figures, slices) = parallel::both(system.ids.len(), figures, slices);
        panel.figures = figures?;
        panel.slices = slices?.map(|rows| figure_table(TableId::Slices, format!("By {heading}"), &heading, rows));
        let peers: Vec<_> = systems.iter().filter(|peer| peer.id.dataset == system.id.dataset).collect();
        let leads = if focus.id.dataset == system.id.dataset {
            in_focus
        } else {
            latest(peers.iter().copied()).is_some_and(|peer| peer.id == system.id)
        };
        progress.check()?;
        if extent != Extent::Figures {
            if leads {
                dashboard.add_across(&mut panel, &peers, query)?;
            }
            dashboard.complete(&mut panel, system, query)?;
            if leads && query.filter.values_of("system").count() > 1 {
                lead_with_systems(dashboard, &mut panel, &peers)?;
            }
        }
        report.systems.extend(panel.figures.first().cloned());
        show_rules(&mut panel, table, &query.by);
        report.panels.push(panel);
    }
    Ok(report)
}

/// Whoever names several systems wants a chart of them all.
fn lead_with_systems<D: Dashboard>(dashboard: &D, panel: &mut Panel, systems: &[&Sample<D::Row>]) -> Result<()> {
    if let Some(place) = panel.plots.iter().position(|plot| plot.id == ChartId::Systems) {
        panel.plots[..=place].rotate_right(1);
        return Ok(());
    }
    let mut points = Vec::new();
    for system in systems.iter().take(MOST_PLOTTED) {
        let point = Slice { label: system.id.system.clone(), ..system.slice(dashboard.overall(system)?) }.point();
        if point.figure.metric == panel.lead().metric {
            points.push(point);
        }
    }
    if points.len() > 1 {
        let plot = Plot {
            id: ChartId::Systems,
            title: format!("{} by system", panel.lead().display.label),
            note: "Each is on its own rows. The leaderboard ranks them on those that they share.".to_owned(),
            shape: Shape::Intervals(Intervals { rate_name: "score", baseline_name: None, coin: false, points }),
        };
        panel.plots.insert(0, plot);
    }
    Ok(())
}

/// A derived regime's rule stands beside whatever is sliced by it.
fn show_rules<R>(panel: &mut Panel, table: &Table<R>, by: &[String]) {
    let rules: Vec<String> = by
        .iter()
        .filter_map(|name| Some(format!("{}: {}.", capitalised(name), table.rules.get(name.as_str())?)))
        .collect();
    if !rules.is_empty()
        && let Some(slices) = &mut panel.slices
    {
        slices.note = Some(rules.join(" "));
        for plot in panel.plots.iter_mut().filter(|plot| plot.id == ChartId::Intervals) {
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
