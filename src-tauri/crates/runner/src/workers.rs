//! The workers of a run: each takes the next planned trial, runs it, and checks it.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use backsight_formats::Spool;
use backsight_record::{Case, Contract, Finite, Instant, Moment, Name, Planned, Progress, Result, Run, Verdict};

use crate::conversation;
use crate::judging::Judging;
use crate::program::Program;

const TIMEOUT_S: f64 = 120.0;
/// The component under which a run records which program it was.
pub const COMMAND: &str = "command";

/// What the workers share.
pub struct Queue<'a> {
    pub waiting: std::vec::IntoIter<(&'a Case, Planned)>,
    pub spent: f64,
    /// Why no more will start.
    pub halt: Option<String>,
}

/// A run with its verdicts, and the way to tell its worker that they are stored.
pub type Finished = (Run, Vec<Verdict>, Sender<()>);

pub struct Runner<'a> {
    pub timeout_s: Option<Finite>,
    pub cost_cap: Option<Finite>,
    pub configuration: Option<Name>,
    pub clock: fn() -> Instant,
    pub contract: &'a Contract,
    pub program: Program<'a>,
    pub version: Name,
    /// Earlier runs of this plan were made by another program.
    pub is_mixed: bool,
    pub spool: Spool,
    pub queue: Mutex<Queue<'a>>,
    pub progress: &'a Progress,
}

impl<'a> Runner<'a> {
    pub fn queue(&self) -> MutexGuard<'_, Queue<'a>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next(&self) -> Option<(&'a Case, Planned)> {
        let mut queue = self.queue();
        if let Some(cap) = self.cost_cap.filter(|cap| queue.spent >= cap.get() - 1e-12 && queue.waiting.len() > 0) {
            queue.halt = Some(format!(
                "Stopped at the cost cap of {cap}, with {} spent. Going on needs a higher one.",
                (queue.spent * 1e6).round() / 1e6
            ));
        }
        if queue.halt.is_some() || self.progress.is_cancelled() { None } else { queue.waiting.next() }
    }

    pub fn work(&self, results: &Sender<Finished>) -> Result<()> {
        let allowed = Duration::from_secs_f64(self.timeout_s.map_or(TIMEOUT_S, Finite::get));
        let judgings = Judging::built_in(self.contract);
        while let Some((case, Planned { key, labels, .. })) = self.next() {
            let mut blank = Run {
                key,
                labels,
                at: Some(Moment::to_the_second((self.clock)())),
                configuration: self.configuration.clone(),
                versions: [(COMMAND.into(), self.version.clone())].into(),
                ..Run::default()
            };
            if self.is_mixed {
                blank.caveats.push("The agent's command or source changed while this system was being run".into());
            }
            let Some((mut run, transcript, spent)) =
                conversation::run_trial(&self.program, self.contract, case, blank, allowed, self.progress)?
            else {
                break;
            };
            self.queue().spent += spent;
            if self.cost_cap.is_some() && run.cost.is_none() && run.error.is_none() {
                self.queue().halt =
                    Some("Stopped, since the agent reports no cost, and so the cap cannot be kept.".to_owned());
            }
            run.trace = self.spool.keep(&transcript)?;
            let verdicts = judgings
                .iter()
                .filter(|judging| judging.applies_to(&run))
                .map(|judging| judging.verdict(&run, &transcript, self.progress))
                .collect::<Result<_>>()?;
            // The next starts only once this one is stored, so a kill loses nothing but what is in flight.
            let (stored, is_stored) = channel();
            if results.send((run, verdicts, stored)).is_err() || is_stored.recv().is_err() {
                break;
            }
        }
        Ok(())
    }
}
