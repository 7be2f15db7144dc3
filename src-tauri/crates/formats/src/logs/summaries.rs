//! Figures that were published without their rows, in the two shapes that are known.

use backsight_record::words::{clipped, decimal};
use backsight_record::{Name, Result, TableKind};
use serde_json::Value;

use super::Reader;
use super::gather::Log;
use super::json::{either, items, number, text};
use super::walk::Route;
use crate::Role;
use crate::table::{Attached, Native, Row, Table};

/// One run's figures.
pub(super) struct Summary {
    table: Table,
    /// The cells that each of its rows starts with.
    run: [Option<String>; 4],
}

impl Summary {
    pub fn new(
        file: &str,
        dataset: Option<String>,
        system: Option<String>,
        run: Option<String>,
        at: Option<String>,
    ) -> Self {
        use Role::*;
        let roles = [Dataset, System, Run, At, Metric, Value, N, Low, High].map(Role::name);
        Self {
            table: Table::of_roles(file, Native::Log(TableKind::Reported), roles, []),
            run: [dataset, system, run, at],
        }
    }

    pub fn add(&mut self, metric: &str, value: &Value, n: &Value) {
        self.add_with(metric, [value, n, &Value::Null, &Value::Null], Attached::default());
    }

    /// The numbers are the value, its n, and the ends of its interval.
    fn add_with(&mut self, metric: &str, numbers: [&Value; 4], attached: Attached) {
        let cells = self.run.iter().cloned().chain([Some(metric.to_owned())]).chain(numbers.map(text));
        let cells = cells.map(Option::unwrap_or_default).collect();
        self.table.rows.push(Row { line: 1, cells, fault: None, attached: Some(Box::new(attached)) });
    }

    pub fn into_table(self) -> Table {
        self.table
    }
}

/// A benchmark's primary and secondary metrics, with slices in their names.
fn benchmark(published: &Value, file: &str) -> Summary {
    let field = |key: &str| text(&published[key]);
    let mut summary =
        Summary::new(file, field("benchmark_id"), field("agent_version"), field("run_id"), field("completed_at"));
    let notes: Vec<Name> = field("notes").map(|notes| clipped(&notes, 2000).into()).into_iter().collect();
    let baselines = items(&published["baselines"]).iter().filter_map(|baseline| {
        Some(format!("Its baseline {} scores {}", text(&baseline["name"])?, number(&baseline["primary_value"])?).into())
    });
    let primary = (&published["metrics"]["primary"], notes.iter().cloned().chain(baselines).collect());
    let secondary = items(&published["metrics"]["secondary"]).iter().map(|metric| (metric, notes.clone()));
    for (metric, caveats) in std::iter::once(primary).chain(secondary).filter(|(metric, _)| metric.is_object()) {
        let name = text(&metric["name"]).unwrap_or_default();
        let sliced = |prefix: &str| {
            name.strip_prefix(prefix)
                .filter(|slice| *slice != "accuracy" && *slice != "inclusion" && !metric["n"].is_null())
        };
        let known = [("accuracy_", "accuracy"), ("plan_", "plan_inclusion"), ("top1_", "top1"), ("top3_", "top3")];
        let (name, group) = match known.into_iter().find_map(|(prefix, name)| Some((name, sliced(prefix)?))) {
            Some((name, slice)) => {
                let is_month = format!("{slice}-01").parse::<chrono::NaiveDate>().is_ok();
                let plain = (if is_month { "month" } else { "category" }, slice);
                let (dimension, value) = slice.strip_prefix("skill_").map_or(plain, |skill| ("skill", skill));
                (name, [(dimension.into(), value.into())].into())
            }
            None => (name.as_str(), Default::default()),
        };
        // A rate of the whole run is over all of its samples.
        let n =
            if metric["n"].is_null() && name.ends_with("_accuracy") { &published["n_samples"] } else { &metric["n"] };
        summary.add_with(
            name,
            [&metric["value"], n, &metric["ci_low"], &metric["ci_high"]],
            Attached { caveats, group, ..Attached::default() },
        );
    }
    summary
}

/// Which metric the run's gate rested on, if it had a gate.
fn gate_caveat(published: &Value, metric: &str) -> Option<Name> {
    let required = text(&published["required_metric"])?;
    let verb = if published["passed"].as_bool()? { "passed" } else { "failed" };
    if required != metric {
        return Some(format!("The run {verb} its gate on {required} alone. This metric is not gated").into());
    }
    let mark =
        number(&published["fail_threshold"]).map(|mark| format!(", at {}", decimal(mark, 2))).unwrap_or_default();
    Some(format!("The run {verb} its gate, which is this metric alone{mark}").into())
}

/// A suite's means over its cases, with one of them as a gate.
fn suite(published: &Value, file: &str) -> Summary {
    let agent = &published["provenance"]["agent"];
    let build = text(&agent["build_commit"]).map(|commit| commit.chars().take(7).collect());
    let system = text(&agent["model"]).into_iter().chain(build).reduce(|model, build| format!("{model} {build}"));
    let dataset = text(either(published, &["dataset", "experiment", "suite"]));
    let mut summary = Summary::new(file, dataset, system, text(&published["run_id"]), text(&published["generated_at"]));
    for (metric, value) in published["metrics"].as_object().into_iter().flatten() {
        let mut attached = Attached::default();
        attached.caveats.extend(gate_caveat(published, metric));
        if published["provenance"]["consistent"] == false {
            attached.caveats.push("Its provenance checks do not agree".into());
        }
        summary.add_with(metric, [value, &published["record_count"], &Value::Null, &Value::Null], attached);
    }
    summary
}

pub(super) struct Summaries;

impl Reader for Summaries {
    fn route(&self) -> Route {
        Route { pieces: &[], skipped: &[] }
    }

    fn take(&mut self, _: &str, published: Value, line: u32, log: &mut Log) -> Result<()> {
        let read = if published["benchmark_id"].is_null() { suite } else { benchmark };
        let mut table = read(&published, &log.file).into_table();
        table.rows.iter_mut().for_each(|row| row.line = line);
        if table.rows.is_empty() {
            log.fault(line, "metrics", "", "at least one metric");
        }
        log.summaries.push(table);
        Ok(())
    }
}
