use std::time::Duration;

use backsight_api::words::{counted, to_u32};
use backsight_api::{
    AnnotateRequest, Backsight, Error, ErrorCode, ImportReport, ImportRequest, Progress, Query, RegimeRequest, Remedy,
    ResolveRequest, Result, Versus, View, default_store, issuer_fingerprint, record_schema,
};
use clap::CommandFactory;
use serde_json::json;

use crate::arguments::{Annotate, Arguments, Command, ImportFlags, Regime, Resolve};
use crate::terminal::{Output, interruptible, print_error, problem_lines, read_line, said};
use crate::{declare, import_text, overview, sharing_text, show, text};

pub fn run(arguments: &Arguments, progress: &Progress) -> Result<Output> {
    if let Command::Help(help) = &arguments.command {
        return help.run(Arguments::command());
    }
    let store = match &arguments.store {
        Some(path) => Backsight::at(path)?,
        None => Backsight::at(&default_store()?)?,
    };
    let store = match (&arguments.as_of, &arguments.as_client) {
        (Some(decision), _) => store.as_of(decision, progress)?,
        (_, Some(client)) => store.as_client(client, progress)?,
        _ => store,
    };
    let work = || carry_out(&store, arguments, progress);
    let mut output = match arguments.command {
        Command::Demo
        | Command::Import { .. }
        | Command::Settle
        | Command::Regime(_)
        | Command::Resolve(_)
        | Command::Retract(_)
        | Command::Invalidate(_)
        | Command::Refresh
        | Command::Export(_)
        | Command::Query(_)
        | Command::Saved(_)
        | Command::Backup { .. }
        | Command::Restore { .. }
        | Command::Copy { .. } => interruptible(progress, Some(Duration::from_secs(5)), work),
        // These write nothing that an interrupt could leave behind, or see to it themselves.
        _ => work(),
    }?;
    // A store that is not there, or cannot be read, has nothing to add to what the command said of it.
    if let Some(banner) = store.access(progress).ok().and_then(sharing_text::banner) {
        output.remarks.insert(0, banner);
    }
    // The program is about to end, and freeing a million rows one by one would only delay that.
    std::mem::forget(store);
    Ok(output)
}

fn carry_out(store: &Backsight, arguments: &Arguments, progress: &Progress) -> Result<Output> {
    match &arguments.command {
        Command::Demo => {
            let mut summary = backsight_demo::add_demo(store, progress)?;
            summary.push(format!("Store: {}", store.path().display()));
            said(summary)
        }
        Command::Import { paths, keep, reading } => {
            let keep = if *keep { paths.clone() } else { Vec::new() };
            imported(store.import(&ImportRequest { keep, ..import_request(paths, reading) }, progress)?)
        }
        Command::Sources { forget } => overview::sources(store, forget.as_deref(), progress),
        Command::Refresh => overview::refresh(store, progress),
        Command::Append(reading) => append(store, &import_request(&[], reading), arguments.json, progress),
        Command::Settle => {
            let report = store.settle(progress)?;
            Output::new(&report, report.summary.clone())
        }
        Command::Regime(flags) => regime(store, flags, progress),
        Command::Levels { levels, correct, tell_clients } => {
            let mut lines = Vec::new();
            if !levels.is_empty() {
                lines.push(store.set_levels(levels, correct.as_deref(), *tell_clients, progress)?);
            }
            let levels = store.levels()?;
            lines.extend(text::levels(&levels));
            Output::new(&json!({ "levels": levels }), lines)
        }
        Command::Resolve(flags) => resolve(store, flags, progress),
        Command::Compare { baseline, candidate, on, flags } => {
            let versus = Versus { baseline: baseline.clone(), candidate: candidate.clone(), on: *on };
            show::dashboard(store, Query { versus: Some(versus), ..Query::of(View::Compare) }, flags, progress)
        }
        Command::Check(check) => check.run(store, progress),
        Command::Run(run) => run.run(store, progress),
        Command::Review(review) => said(vec![review.run(store, progress)?]),
        Command::Register(register) => register.run(store, progress),
        Command::Gate(gate) => gate.run(store, progress),
        Command::Policy(policy) => policy.run(store, progress),
        Command::Declare(declare) => declare.run(store, progress),
        Command::AcceptGaps(accept) => accept.run(store, progress),
        Command::AcceptFall(accept) => accept.run(store, progress),
        Command::Versions { systems } => declare::versions(store, systems, progress),
        Command::Decide(decide) => decide.run(store, progress),
        Command::Report(report) => said(vec![report.run(store, progress)?]),
        Command::Checkpoint => {
            let checkpoint = store.checkpoint(progress)?;
            Output::new(&json!({ "checkpoint": checkpoint }), vec![checkpoint])
        }
        Command::Examples { folder } => said(backsight_demo::write_examples(folder)?),
        Command::Retract(retract) => retract.run(store, progress),
        Command::Annotate(flags) => said(vec![store.annotate(&annotation(flags), progress)?]),
        Command::Invalidate(flags) => {
            said(vec![store.annotate(&AnnotateRequest { invalid: true, ..annotation(flags) }, progress)?])
        }
        Command::Show { view, flags } => show::run(store, *view, flags, progress),
        Command::Explore(explore) => explore.run(store, arguments.json, progress),
        Command::Query(query) => query.run(store, arguments.json, progress),
        Command::Saved(saved) => saved.run(store, arguments.json, progress),
        Command::Export(export) => export.run(store, arguments.json, progress),
        Command::Schema => {
            let schema = record_schema();
            Output::new(&json!({ "schema": schema }), format!("{schema:#}").lines().map(str::to_owned).collect())
        }
        Command::Verify(verify) => verify.run(store, progress),
        Command::Slice(slice) => slice.run(store, arguments.json, progress),
        Command::Fingerprint => {
            let fingerprint = issuer_fingerprint()?;
            Output::new(&json!({ "fingerprint": fingerprint }), vec![fingerprint])
        }
        Command::Accept { fingerprint, new_key } => said(vec![store.accept_issuer(fingerprint, *new_key, progress)?]),
        Command::Backup { out } => said(vec![store.backup(out, progress)?]),
        Command::Restore { backup } => said(vec![store.restore(backup, progress)?]),
        Command::Copy { to } => said(vec![store.copy_to(to, progress)?]),
        Command::Help(help) => help.run(Arguments::command()),
        Command::Team(team) => team.run(store),
        Command::Zone { name } => {
            let zone = match name {
                Some(name) => store.set_zone(name, progress)?.to_string(),
                None => store.zone()?.to_string(),
            };
            Output::new(&json!({ "zone": zone }), vec![zone])
        }
    }
}

/// With no kind, it lists the rules.
fn regime(store: &Backsight, flags: &Regime, progress: &Progress) -> Result<Output> {
    let Some(kind) = flags.kind else {
        let rules = store.market(progress)?.rules;
        let lines = rules.iter().map(|rule| format!("{}: {}", rule.name, rule.text)).collect();
        return Output::new(&json!({ "rules": rules }), lines);
    };
    let request = RegimeRequest {
        kind,
        name: flags.name.clone(),
        series: flags.series.clone(),
        window: flags.window,
        band_percent: flags.band,
        levels: flags.at.clone(),
        tell_clients: flags.tell_clients,
    };
    said(store.add_regime(&request, progress)?)
}

fn resolve(store: &Backsight, flags: &Resolve, progress: &Progress) -> Result<Output> {
    let request = ResolveRequest {
        audience: flags.audience.clone(),
        dataset: flags.dataset.clone(),
        question: flags.question.clone(),
        outcome: flags.outcome.clone(),
        source: flags.source.clone(),
        explanation: flags.explanation.clone(),
        correct: flags.correct.clone(),
        tell_clients: flags.tell_clients,
    };
    said(vec![store.resolve(&request, progress)?])
}

fn annotation(flags: &Annotate) -> AnnotateRequest {
    AnnotateRequest {
        batch: flags.batch.clone(),
        text: flags.reason.clone(),
        invalid: false,
        run: flags.run.clone(),
        tell_clients: flags.tell_clients,
    }
}

fn import_request(paths: &[String], flags: &ImportFlags) -> ImportRequest {
    ImportRequest {
        paths: paths.to_vec(),
        table: flags.table,
        map: flags.map.clone(),
        set: flags.set.clone(),
        means: flags.means.clone(),
        list: flags.list.clone(),
        encoding: flags.encoding.clone(),
        dry_run: flags.dry_run,
        skip_bad: flags.skip_bad,
        correct: flags.correct.clone(),
        sheet: flags.sheet.clone(),
        auto: flags.auto,
        tell_clients: flags.tell_clients,
        keep: Vec::new(),
    }
}

fn imported(mut report: ImportReport) -> Result<Output> {
    report.warnings.extend(report.readings.iter().filter_map(import_text::supplied));
    let mut lines = Vec::new();
    if !report.formats.is_empty() {
        lines.push(format!("Read as: {}.", report.formats.join(", ")));
    }
    lines.extend(report.readings.iter().map(|reading| reading.sentence.clone()));
    lines.extend(report.preview.iter().flat_map(import_text::preview));
    lines.extend(report.summary.iter().cloned());
    lines.extend(import_text::counts(&report.figures));
    let lines = text::with_batch(&lines, report.batch.as_deref());
    let skipped = problem_lines(&report.problems).into_iter().map(|problem| format!("skipped: {problem}"));
    let remarks = report.warnings.iter().map(|warning| format!("warning: {warning}")).chain(skipped).collect();
    Ok(Output { remarks, ..Output::new(&report, lines)? })
}

/// JSON Lines, or CSV under its header. A bad line is reported and the pipe goes on, so that it costs no later forecast.
fn append(store: &Backsight, request: &ImportRequest, as_json: bool, progress: &Progress) -> Result<Output> {
    let mut header = None;
    let mut batches = Vec::new();
    let mut added = 0;
    let mut refused = 0;
    for (line, number) in std::iter::from_fn(|| read_line().transpose()).zip(1..) {
        let line = line?;
        let is_json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii_start().starts_with(b"{");
        if line.trim_ascii().is_empty() {
            continue;
        }
        if !is_json && header.is_none() && batches.is_empty() {
            header = Some(line);
            continue;
        }
        match store.append_line(header.as_deref(), &line, request, progress) {
            Ok(report) => {
                added += report.added;
                batches.push(report.batch.clone());
                let output = imported(ImportReport { readings: Vec::new(), ..report })?;
                Output { lines: if as_json { Vec::new() } else { vec![output.lines.join(" ")] }, ..output }
                    .print(false)?;
            }
            Err(mut error) => {
                error.problems.listed.iter_mut().for_each(|problem| problem.line = number);
                if error.code == ErrorCode::Unanswered {
                    error.message = "it can be read in more than one way.".to_owned();
                }
                error.message = format!("line {number}: {}", error.message);
                if error.code == ErrorCode::BadRows {
                    error.hint = None;
                }
                error.remedies.retain(|remedy| *remedy != Remedy::SkipBadRows);
                print_error(&error);
                refused += 1;
            }
        }
    }
    if refused > 0 {
        return Err(Error::new(
            ErrorCode::BadRows,
            format!("Refused {}, and stored {}.", counted(refused, "line"), counted(to_u32(batches.len()), "line")),
        ));
    }
    Output::new(&json!({ "added": added, "batches": batches }), Vec::new())
}
