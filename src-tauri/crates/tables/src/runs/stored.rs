//! The typed rows of runs and routes as frames, and back. What rows share is in frames of its own, by number.

use std::num::NonZeroU32;
use std::sync::Arc;

use backsight_record::words::to_u32;
use backsight_record::{Catalog, CheckKind, Error, Instant, Name, Response, Result, RunKey, RunStatus};
use polars::prelude::DataFrame;

use super::join::contracts_in;
use super::{Judged, RouteRow, RunFrames, RunRow};
use crate::cache::shared_rows;
use crate::columns::{columnar, in_chunks, named_columns, to_frame};
use crate::interner::{Interner, numbered};
use crate::{Clock, Facts, RowContext};

/// How a run stands, as the views or the gate read it.
struct RunStanding {
    status: RunStatus,
    why: Option<Name>,
    checks: u32,
    awaits_review: bool,
}

struct StoredRun {
    key: RunKey,
    item: u32,
    cluster: u32,
    context: u32,
    clock: u32,
    reading: RunStanding,
    for_gate: Option<RunStanding>,
    kind: CheckKind,
    criteria: Option<(RunStatus, RunStatus)>,
    response: Option<Response>,
    cost: Option<f64>,
    latency_ms: Option<f64>,
    falls_due: Option<Instant>,
    has_plan: bool,
    has_route: bool,
    crashed: bool,
    trace: Option<Name>,
    place: Option<u32>,
}

struct StoredRoute {
    run: u32,
    strand: u32,
    context: u32,
    expected: Option<Name>,
    forbidden: Option<Name>,
    unknown: Option<RunStatus>,
    plan: Vec<Name>,
    unexpected: Vec<Name>,
    is_withdrawn: bool,
}

struct ListedCheck {
    list: u32,
    judged: Judged,
}

named_columns!(RunStatus);

columnar! {
    RunStanding { status, why, checks, awaits_review }
    StoredRun {
        key, item, cluster, context, clock, reading, for_gate, kind, criteria, response, cost, latency_ms,
        falls_due, has_plan, has_route, crashed, trace, place,
    }
    StoredRoute { run, strand, context, expected, forbidden, unknown, plan, unexpected, is_withdrawn }
    ListedCheck { list, judged }
}

pub(super) const FRAMES: usize = 7;

fn check_lists(frame: &DataFrame) -> Result<Vec<Arc<[Judged]>>> {
    // The first list is the empty one, which has no row.
    let mut lists: Vec<Vec<Judged>> = vec![Vec::new()];
    for check in in_chunks(frame) {
        let ListedCheck { list, judged } = check?;
        if list as usize == lists.len() {
            lists.push(Vec::new());
        }
        lists
            .get_mut(list as usize)
            .ok_or_else(|| Error::internal("the lists of checks are out of order"))?
            .push(judged);
    }
    Ok(lists.into_iter().map(Arc::from).collect())
}

impl RunFrames {
    /// The same rows always give the same frames.
    pub fn to_frames(&self) -> Result<[DataFrame; FRAMES]> {
        let context: Interner<RowContext> = Interner::default();
        let clocks: Interner<Clock> = Interner::default();
        let lists: Interner<[Judged]> = Interner::of(vec![Arc::default()]);
        let reading = |row: &RunRow| RunStanding {
            status: row.status,
            why: row.why.clone(),
            checks: lists.number(&row.checks),
            awaits_review: row.awaits_review,
        };
        let run = |row: &RunRow| StoredRun {
            key: row.key.clone(),
            item: row.facts.item,
            cluster: row.facts.cluster.map_or(0, NonZeroU32::get),
            context: context.number(&row.facts.context),
            clock: clocks.number(&row.facts.clock),
            reading: reading(row),
            for_gate: row.for_gate.as_deref().map(reading),
            kind: row.kind,
            criteria: row.criteria.map(Into::into),
            response: row.response,
            cost: row.cost,
            latency_ms: row.latency_ms,
            falls_due: row.falls_due,
            has_plan: row.has_plan,
            has_route: row.has_route,
            crashed: row.crashed,
            trace: row.trace.clone(),
            place: row.place.map(to_u32),
        };
        let route = |row: &RouteRow| StoredRoute {
            run: row.run,
            strand: row.facts.strand,
            context: context.number(&row.facts.context),
            expected: row.expected.clone(),
            forbidden: row.forbidden.clone(),
            unknown: row.unknown,
            plan: row.plan.clone(),
            unexpected: row.unexpected.clone(),
            is_withdrawn: row.is_withdrawn,
        };
        let runs = to_frame(&Vec::from_iter(self.runs.iter().map(run)))?;
        let routes = to_frame(&Vec::from_iter(self.routes.iter().map(route)))?;
        let mut checks = Vec::new();
        for (judged, list) in lists.into_values().iter().zip(0..) {
            checks.extend(judged.iter().map(|judged| ListedCheck { list, judged: judged.clone() }));
        }
        Ok([
            runs,
            routes,
            to_frame(&checks)?,
            to_frame(context.into_values().iter().map(|shared| &**shared))?,
            to_frame(clocks.into_values().iter().map(|shared| &**shared))?,
            self.run_frame.clone(),
            self.route_frame.clone(),
        ])
    }

    pub fn from_frames(frames: [DataFrame; FRAMES], catalog: &Catalog) -> Result<Self> {
        let [stored_runs, stored_routes, checks, context, clocks, run_frame, route_frame] = frames;
        let incomplete = || Error::internal("a cached row is incomplete");
        let context: Vec<Arc<RowContext>> = shared_rows(&context).ok_or_else(incomplete)?;
        let clocks: Vec<Arc<Clock>> = shared_rows(&clocks).ok_or_else(incomplete)?;
        let lists = check_lists(&checks)?;
        let contracts = contracts_in(catalog);
        let mut runs: Vec<RunRow> = Vec::with_capacity(stored_runs.height());
        for (stored, id) in in_chunks::<StoredRun>(&stored_runs).zip(0..) {
            let stored = stored?;
            let owner = catalog.contract_for(&stored.key.audience, &stored.key.dataset).map(|entry| entry.first());
            let governing = owner.and_then(|owner| contracts.get(&(&owner.audience, &owner.dataset)));
            let mut row = RunRow {
                key: stored.key,
                facts: Facts {
                    id,
                    item: stored.item,
                    strand: stored.item,
                    cluster: NonZeroU32::new(stored.cluster),
                    subject: 0,
                    shares_subject: false,
                    context: numbered(&context, stored.context)?,
                    clock: numbered(&clocks, stored.clock)?,
                },
                status: stored.reading.status,
                why: stored.reading.why,
                kind: stored.kind,
                checks: numbered(&lists, stored.reading.checks)?,
                criteria: stored.criteria.map(Into::into),
                response: stored.response,
                cost: stored.cost,
                latency_ms: stored.latency_ms,
                contract: governing.map(|governing| governing.contract.clone()),
                for_gate: None,
                awaits_review: stored.reading.awaits_review,
                falls_due: stored.falls_due,
                has_plan: stored.has_plan,
                has_route: stored.has_route,
                crashed: stored.crashed,
                trace: stored.trace,
                place: stored.place.map(|place| place as usize),
            };
            if let Some(RunStanding { status, why, checks, awaits_review }) = stored.for_gate {
                let checks = numbered(&lists, checks)?;
                row.for_gate = Some(Box::new(RunRow { status, why, checks, awaits_review, ..row.clone() }));
            }
            runs.push(row);
        }
        let mut routes = Vec::with_capacity(stored_routes.height());
        for (stored, id) in in_chunks::<StoredRoute>(&stored_routes).zip(0..) {
            let StoredRoute {
                run,
                strand,
                context: shared,
                expected,
                forbidden,
                unknown,
                plan,
                unexpected,
                is_withdrawn,
            } = stored?;
            let of = runs.get(run as usize).ok_or_else(incomplete)?;
            let facts = Facts { id, strand, context: numbered(&context, shared)?, ..of.facts.clone() };
            routes.push(RouteRow {
                key: of.key.clone(),
                facts,
                expected,
                forbidden,
                run,
                unknown,
                plan,
                unexpected,
                is_withdrawn,
            });
        }
        Ok(Self { runs, run_frame, routes, route_frame })
    }
}
