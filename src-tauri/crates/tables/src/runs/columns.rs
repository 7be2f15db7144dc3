//! From joined runs to their columns.

use backsight_record::{Plan, Response, Result};
use polars::prelude::DataFrame;

use super::join::Joined;
use crate::frame::{FrameBuilder, Layout};

/// The dimension that keeps deterministic, model-dependent and presentation results apart.
pub const KIND: &str = "result_kind";

/// The columns that runs and their expected skills share.
pub(super) fn described<'a, T>(
    frame: FrameBuilder<'a, T>,
    of: impl Fn(&'a T) -> &'a Joined + Copy,
) -> FrameBuilder<'a, T> {
    let case = move |row: &'a T| of(row).row.case();
    frame
        .dimension("behaviour", move |row| case(row).map(|case| &case.behaviour))
        .dimension("layer", move |row| case(row).map(|case| case.layer.name()))
        .dimension("split", move |row| case(row).map(|case| case.split.name()))
        .dimension("origin", move |row| Some(case(row)?.origin?.name()))
        .dimension("configuration", move |row| of(row).run.configuration.as_ref())
        .dimension("round", move |row| of(row).row.key.sitting())
        .time("at", move |row| of(row).run.at)
        .time("due_at", move |row| of(row).run.due_at)
        .splitting()
        .dimension("regime", move |row| of(row).run.labels.regime.as_ref())
        .dimension("evidence", move |row| Some(of(row).row.facts.evidence.name()))
        .dimension("client", move |row| of(row).row.key.audience.client())
        .audience(move |row| &of(row).row.key.audience)
        .dimension("cluster", move |row| of(row).run.labels.cluster.as_ref())
        .number("cost", move |row| of(row).row.cost)
        .number("latency_ms", move |row| of(row).row.latency_ms)
}

pub(super) fn columns(joined: &[Joined]) -> Result<(DataFrame, Layout)> {
    let frame = FrameBuilder::new(joined)
        .dimension("dataset", |j| Some(&j.row.key.dataset))
        .dimension("system", |j| Some(&j.row.key.system))
        .dimension("case", |j| Some(&j.row.key.case))
        .dimension("trial", |j| Some(&j.row.key.trial))
        .text("status", |j| Some(j.row.status.name()))
        .text("why", |j| j.row.why.as_ref())
        .dimension(KIND, |j| Some(j.row.kind.name()))
        .dimension("response", |j| j.row.response.map(Response::name))
        .text("plan", |j| j.run.plan.as_ref().map(Plan::to_string));
    described(frame, |j| j).finish(|j| [Some(&j.dims), None], |j| j.row.facts.day)
}
