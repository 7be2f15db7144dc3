//! Did the agent pass its cases, every time?

pub(crate) mod checks;
pub(crate) mod corrected;
mod coverage;
mod floor;
pub(crate) mod lines;
mod over_time;
pub(crate) mod rates;

use backsight_record::words::{count, counted, listed, percent};
use backsight_record::{CheckKind, Metric, Result, RunStatus};
use backsight_tables::{KIND, RunRow};
use backsight_view::plot::{Intervals, Plot, Point, Shape};
use backsight_view::{ChartId, Exclusion, Figure, FigureTable, Group, Panel, Slice, TableId, exclusions};

use crate::dashboard::Dashboard;
use crate::figures::{Sample, figure_table, wording};
use crate::headlines::{MOST_PLOTTED, cut_note};
use crate::query::Query;

pub(crate) type Trials<'a> = Sample<'a, RunRow>;

pub(crate) struct Runs;

/// The kinds of result in a system, the one that leads first.
pub(crate) fn kinds(system: &Trials) -> Vec<CheckKind> {
    let has = |kind: &CheckKind| system.rows().any(|row| row.kind == *kind && !row.facts.retracted);
    [CheckKind::ModelDependent, CheckKind::Deterministic, CheckKind::Presentation].into_iter().filter(has).collect()
}

pub(crate) fn of_kind<'a>(system: &Trials<'a>, kind: CheckKind) -> Result<Trials<'a>> {
    let part = system.within(&Group::from([(KIND.to_owned(), kind.name().to_owned())]))?;
    Ok(Sample { label: kind.label().to_owned(), ..part })
}

/// Where a system has results of several kinds, those of the leading one.
pub(crate) fn leading<'a>(system: Trials<'a>) -> Result<Trials<'a>> {
    match kinds(&system).as_slice() {
        [first, _, ..] => of_kind(&system, *first),
        _ => Ok(system),
    }
}

/// "2 failed and 1 missing", of those non-passes that a test picks.
pub(crate) fn non_passes(figure: &Figure, test: impl Fn(RunStatus) -> bool) -> Option<String> {
    let picked = figure.non_passes.iter().rev().filter(|(status, _)| test(**status));
    listed(&picked.map(|(&status, &runs)| format!("{} {}", count(runs), wording::non_pass(status))).collect::<Vec<_>>())
}

impl Dashboard for Runs {
    type Row = RunRow;
    const NEEDS: &str =
        "Runs needs trials of cases, from an evaluation tool's log or a table with case and verdict columns.";

    fn prepare<'a>(&self, system: Trials<'a>) -> Result<Option<Trials<'a>>> {
        // With only routes, Routing has all that there is to say.
        if rates::is_unjudged(&system) && checks::found(&system, checks::is_score).is_empty() {
            return Ok(None);
        }
        leading(system).map(Some)
    }

    fn figures(&self, system: &Trials, parts: &[Trials]) -> Result<Vec<Vec<Figure>>> {
        let offered = rates::Offered::by(system);
        Ok(parts.iter().map(|part| offered.figures(part)).collect())
    }

    fn slices(&self, system: &Trials, by: &[impl AsRef<str>]) -> Result<Vec<Slice>> {
        // Split by kind, the other kinds can be shown too.
        let parts = if by.iter().any(|name| name.as_ref() == KIND) {
            system.whole()?.breakdown(by)?
        } else {
            system.breakdown(by)?
        };
        Ok(parts.iter().zip(self.figures(system, &parts)?).map(|(part, figures)| part.slice(figures)).collect())
    }

    fn add_across(&self, panel: &mut Panel, systems: &[&Trials], query: &Query) -> Result<()> {
        if let Some((plot, along)) = floor::plot(systems, query.along.as_deref())? {
            panel.plots.push(plot);
            panel.along = Some(along);
        }
        let point = |system: &&Trials| Point {
            label: system.id.system.clone(),
            overall: false,
            figure: rates::runs(system),
            baseline: None,
        };
        let systems: Vec<&Trials> = systems.iter().copied().filter(|system| !rates::is_unjudged(system)).collect();
        if systems.len() > 1 {
            let shown = &systems[systems.len().saturating_sub(MOST_PLOTTED)..];
            let note = format!(
                "Oldest first. Compare tests a difference, case by case.{}",
                cut_note("last", shown.len(), systems.len(), "systems")
            );
            panel.plots.push(intervals(
                ChartId::Systems,
                "Runs passed by system".to_owned(),
                note,
                shown.iter().map(point).collect(),
            ));
        }
        Ok(())
    }

    fn complete(&self, panel: &mut Panel, system: &Trials, query: &Query) -> Result<()> {
        let whole = system.whole()?;
        let kinds = kinds(&whole);
        if rates::is_unjudged(system) {
            (panel.headline, panel.detail) = summary_of_scores(&panel.figures);
            panel.tables.extend(checks::tables(&whole, &kinds)?);
            panel.cases = lines::of_system(&whole);
            return Ok(());
        }
        (panel.headline, panel.detail) = summary(&panel.figures, kinds.len() > 1);
        if kinds.len() > 1 {
            add_kinds(panel, &whole, &kinds)?;
        }
        if let Some(slices) = &panel.slices {
            let note = format!(
                "An interval needs five cases.{}",
                cut_note("first", MOST_PLOTTED, slices.rows.len(), "slices")
            );
            let points = slices.rows.iter().take(MOST_PLOTTED).map(Slice::point).collect();
            panel.plots.insert(
                0,
                intervals(ChartId::Intervals, format!("Runs passed by {}", query.by.join(" and ")), note, points),
            );
        }
        panel.plots.extend(over_time::plot(system, query)?);
        if system.rows().any(|row| row.criteria.is_some()) {
            add_profiles(panel, system)?;
        }
        panel.tables.extend(checks::tables(&whole, &kinds)?);
        panel.tables.extend(corrected::table(&whole));
        panel.tables.extend(checks::abstentions(system)?);
        panel.cases = lines::of_system(&whole);
        panel.coverage = coverage::of(&whole)?;
        Ok(())
    }
}

/// The headline is of the first kind, so the others are added to it.
fn add_kinds(panel: &mut Panel, whole: &Trials, kinds: &[CheckKind]) -> Result<()> {
    let mut rows = Vec::new();
    for &kind in kinds {
        let part = of_kind(whole, kind)?;
        rows.push(part.slice(vec![rates::runs(&part), rates::cases(&part)]));
    }
    for other in rows.iter().skip(1) {
        let passed = other.lead().counts_of(&format!("{} run", other.label.to_lowercase()));
        panel.headline += &format!(" Apart from those, {passed} passed.");
    }
    let note = Some("Results of different kinds are never added together.".to_owned());
    panel
        .tables
        .push(FigureTable { note, ..figure_table(TableId::Kinds, "By kind of result".to_owned(), "kind", rows) });
    Ok(())
}

fn add_profiles(panel: &mut Panel, system: &Trials) -> Result<()> {
    let mut clients = system.split(&["client"])?;
    clients.retain(|client| client.rows().any(|row| row.criteria.is_some()));
    let rows: Vec<Slice> = clients.iter().map(|client| client.slice(rates::criteria(client).into())).collect();
    for Slice { label, figures, .. } in rows.iter().take(3) {
        panel.detail += &format!(
            " For {label}, {} met the house's criteria and {} its own profile.",
            figures[0].display.counts, figures[1].display.counts
        );
    }
    let note = Some("A client's run passes only if it meets both.".to_owned());
    let table = figure_table(TableId::Profiles, "Client profiles".to_owned(), "client", rows);
    panel.tables.push(FigureTable { note, ..table });
    Ok(())
}

fn intervals(id: ChartId, title: String, note: String, points: Vec<Point>) -> Plot {
    Plot {
        id,
        title,
        note,
        shape: Shape::Intervals(Intervals { rate_name: "runs passed", baseline_name: None, coin: false, points }),
    }
}

fn summary_of_scores(figures: &[Figure]) -> (String, String) {
    let means = figures.iter().filter(|figure| figure.metric == Metric::MeanScore);
    let in_words = |figure: &Figure| {
        format!("{} is {} over {}.", figure.display.label, figure.display.value, counted(figure.n, "run"))
    };
    let detail = "No run has a pass or a fail, so there is no pass rate. A pass mark, or a contract, would give one.";
    (means.map(in_words).collect::<Vec<_>>().join(" "), detail.to_owned())
}

fn summary(figures: &[Figure], is_mixed: bool) -> (String, String) {
    let (runs, cases) = (&figures[0], &figures[1]);
    if runs.n == 0 {
        return ("No run is scored.".to_owned(), String::new());
    }
    let noun = match runs.kind {
        Some(kind) if is_mixed => format!("{} run", kind.label().to_lowercase()),
        _ => "run".to_owned(),
    };
    let in_cases =
        if cases.n < runs.n { format!(", and {} passed every time", cases.counts_of("case")) } else { String::new() };
    let trials = figures.iter().filter_map(|figure| figure.metric.trials()).max().unwrap_or(1);
    let luck = percent(0.9f64.powi(trials as i32), 0);
    let mut detail: Vec<String> =
        non_passes(runs, |_| true).map(|parts| format!("Of the runs, {parts}.")).into_iter().collect();
    detail.extend(exclusions(&runs.excluded).map(|aside| format!("Not counted: {aside}.")));
    if cases.k > Some(0) && runs.kind != Some(CheckKind::Deterministic) {
        detail.push(format!(
            "A case that fails one time in ten still passes {} {luck} of the time.",
            counted(trials, "run")
        ));
    }
    if let Some(right) = figures.iter().find(|figure| figure.metric == Metric::RightAbstentions && figure.n > 0) {
        detail.push(format!("Where there was no answer to be had, it abstained in {}.", right.counts_of("run")));
    }
    let open = runs.excluded.get(&Exclusion::Unresolved).map(|&open| format!(" Unresolved: {} more.", count(open)));
    let headline = format!("{} passed{in_cases}.{}", runs.counts_of(&noun), open.unwrap_or_default());
    (headline, detail.join(" "))
}
