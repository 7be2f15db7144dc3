//! Figures as a table: each number with its counts, its evidence and its claim.

use std::collections::BTreeSet;

use backsight_analysis::{Extent, Query};
use backsight_record::{BLANK, ColumnType, Finite, Progress, Result, Typed, TypedColumn};
use backsight_view::{Figure, View};

use super::ExportRequest;
use super::whole::{ExportTable, text_or_blank};
use crate::store::snapshot::Snapshot;

const HEADER: [&str; 27] = [
    "view",
    "dataset",
    "system",
    "slice",
    "metric",
    "label",
    "value",
    "k",
    "n",
    "total",
    "excluded",
    "low",
    "high",
    "interval_method",
    "evidence",
    "timing",
    "basis",
    "standing",
    "finding",
    "baseline",
    "baseline_value",
    "difference",
    "difference_low",
    "difference_high",
    "claim",
    "limits",
    "settings",
];

pub(super) struct Line {
    view: &'static str,
    figure: Figure,
    slice: String,
    excluded: String,
    baseline: String,
    limits: String,
    /// CSV has no other place for them.
    settings: String,
}

impl Line {
    fn of(view: &'static str, settings: &[String], figure: &Figure) -> Self {
        let slice = figure.group.iter().map(|(dimension, value)| format!("{dimension}={value}"));
        let excluded = figure.excluded.iter().map(|(reason, rows)| format!("{reason}={rows}"));
        let why = figure.why.iter().map(|why| format!("{why}."));
        let limits = why.chain(figure.claim.limits.iter().map(|limit| format!("{limit}.")));
        Self {
            view,
            settings: settings.join("; "),
            figure: figure.clone(),
            slice: Vec::from_iter(slice).join("; "),
            excluded: Vec::from_iter(excluded).join("; "),
            baseline: figure.claim.baseline.as_ref().map(|baseline| baseline.name.to_string()).unwrap_or_default(),
            limits: Vec::from_iter(limits).join(" "),
        }
    }
}

pub(super) fn lines(snapshot: &Snapshot, request: &ExportRequest, progress: &Progress) -> Result<Vec<Line>> {
    if let Some(grid) = &request.grid {
        let cells = snapshot.tables.grid(&request.filter, grid, progress)?.cells;
        return Ok(cells.iter().map(|cell| Line::of("explore", &request.filter.in_words(), &cell.figure)).collect());
    }
    let queries: Vec<Query> = match &request.query {
        Some(query) => vec![query.clone()],
        None => {
            let views = snapshot.tables.views().into_iter();
            views.filter(|view| !matches!(view, View::Compare | View::Leaderboard)).map(Query::of).collect()
        }
    };
    let mut lines: Vec<Line> = Vec::new();
    for query in queries {
        let query = Query { filter: request.filter.clone(), ..query };
        let report = snapshot.tables.report(&query, Extent::All, progress)?;
        let panels = report
            .panels
            .iter()
            .filter(|panel| !panel.id.reported || query.view == View::Reported || request.query.is_some());
        let settings = [query.filter_in_force().in_words(), query.settings_in_words()].concat();
        for figure in panels.flat_map(|panel| panel.all_figures()) {
            lines.push(Line::of(query.view.name(), &settings, figure));
        }
    }
    Ok(lines)
}

fn row(Line { view, figure, slice, excluded, baseline: baseline_name, limits, settings }: &Line) -> Vec<Typed<'_>> {
    let number = |value: Option<Finite>| value.map_or(Typed::Blank, |value| Typed::Number(value.get()));
    let count = |rows: Option<u32>| rows.map_or(Typed::Blank, |rows| Typed::Number(f64::from(rows)));
    let interval = figure.interval.as_ref();
    let baseline = figure.claim.baseline.as_ref();
    let difference = figure.claim.difference.as_ref();
    let named =
        [*view, &figure.dataset, &figure.system, slice, figure.metric.name(), &figure.display.label].map(text_or_blank);
    let counted = [
        number(figure.value),
        count(figure.k),
        count(Some(figure.n)),
        count(Some(figure.total)),
        text_or_blank(excluded),
    ];
    let bounded = [
        number(interval.map(|own| own.low)),
        number(interval.map(|own| own.high)),
        text_or_blank(interval.map_or("", |own| &own.method)),
    ];
    let standing = [
        figure.evidence_class.name(),
        figure.timing.name(),
        figure.basis.name(),
        figure.standing.name(),
        figure.claim.finding.name(),
        baseline_name,
    ]
    .map(text_or_blank);
    let compared = [
        baseline.map(|own| own.value),
        difference.map(|own| own.value),
        difference.and_then(|own| own.low),
        difference.and_then(|own| own.high),
    ]
    .map(number);
    [
        &named[..],
        &counted,
        &bounded,
        &standing,
        &compared,
        &[text_or_blank(&figure.claim.text), text_or_blank(limits), text_or_blank(settings)],
    ]
    .concat()
}

/// Each dimension that they are split by has a column too.
pub(super) fn table(lines: &[Line]) -> ExportTable<'_> {
    let mut table = ExportTable::of_rows("figure", &HEADER, &Vec::from_iter(lines.iter().map(row)));
    let dimensions: BTreeSet<&String> = lines.iter().flat_map(|line| line.figure.group.keys()).collect();
    for dimension in dimensions {
        let is_taken = HEADER.iter().any(|heading| heading.eq_ignore_ascii_case(dimension));
        let name = if is_taken { format!("by.{dimension}") } else { dimension.clone() };
        let values = lines.iter().map(|line| line.figure.group.get(dimension).map(String::as_str));
        let cells = values.map(|value| Typed::text(value.filter(|value| *value != BLANK)));
        table.columns.push(TypedColumn::new(&name, ColumnType::Text, cells).retyped());
    }
    table
}
