//! The logs of one import, read together: a run may be spread over several files, or be in two of them.

use std::collections::HashSet;

use backsight_record::Result;
use backsight_record::words::{counted, to_u32};

use super::gather::{Log, Unfinished};
use super::junit_rounds::join_rounds;
use crate::Source;
use crate::text::bad_file;

/// Pages and rotated files go into the first log of their format, which then makes the runs of all.
fn join_parts(logs: &mut [&mut Log], has_empty_page: bool) -> Result<()> {
    for place in 0..logs.len() {
        let Some((log, later)) = logs[place..].split_first_mut() else { break };
        match log.unfinished.take() {
            Some(Unfinished::Traces(mut traces)) => {
                for other in later {
                    if let Some(Unfinished::Traces(more)) =
                        other.unfinished.take_if(|own| matches!(own, Unfinished::Traces(_)))
                    {
                        traces.absorb(more);
                        other.is_joined = true;
                    }
                }
                traces.make_runs(log)?;
            }
            Some(Unfinished::Scores(mut scores)) => {
                for other in later {
                    if let Some(Unfinished::Scores(more)) =
                        other.unfinished.take_if(|own| matches!(own, Unfinished::Scores(_)))
                    {
                        scores.absorb(more);
                        other.is_joined = true;
                    }
                }
                scores.make_runs(has_empty_page, log)?;
            }
            None => {}
        }
    }
    Ok(())
}

/// A run that two files hold under one id counts once, as the fuller file tells it.
fn drop_copies(logs: &mut [&mut Log]) {
    logs.sort_by_key(|log| std::cmp::Reverse((log.trials.len(), log.trials.iter().any(|trial| trial.at.is_some()))));
    let mut seen = HashSet::new();
    for log in logs {
        let before = log.trials.len();
        log.trials.retain(|trial| trial.id.as_ref().is_none_or(|id| !seen.contains(id)));
        seen.extend(log.trials.iter().filter_map(|trial| trial.id.clone()));
        if log.trials.len() < before {
            log.is_joined = true;
            log.warn(format!(
                "another file holds {} of it, counted once.",
                counted(to_u32(before - log.trials.len()), "run")
            ));
        }
    }
}

/// Makes a table of each log. Fails if the files hold no rows at all.
pub fn gather_logs(sources: &mut [Source]) -> Result<()> {
    let is_empty = |source: &Source| source.tables.is_empty() && source.log.is_none();
    let mut refusal =
        sources.iter().find(|source| is_empty(source)).map(|source| bad_file(&source.file.name, "its list is empty"));
    let mut logs: Vec<&mut Log> = sources.iter_mut().filter_map(|source| source.log.as_mut()).collect();
    join_parts(&mut logs, refusal.is_some())?;
    join_rounds(&mut logs);
    drop_copies(&mut logs);
    for source in sources.iter_mut() {
        let Some(log) = source.log.take() else { continue };
        let Log { format, passed_over, is_joined, .. } = log;
        let file = log.file.clone();
        let (tables, warnings) = log.into_tables();
        if let Some(why) = passed_over {
            source.warnings.push(format!("{file} was passed over: {why}."));
            refusal = Some(bad_file(&file, why));
        } else if tables.is_empty() && !is_joined {
            source.warnings.push(format!("{file} holds no runs."));
            refusal = Some(bad_file(&file, format!("it holds no runs (it was read as: {format})")));
        }
        source.tables.extend(tables);
        source.warnings.extend(warnings);
    }
    match refusal {
        Some(refusal) if sources.iter().all(|source| source.tables.is_empty()) => Err(refusal),
        _ => Ok(()),
    }
}
