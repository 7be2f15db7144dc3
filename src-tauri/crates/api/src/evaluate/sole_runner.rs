//! Only one program at a time runs a plan. Two would each spend up to the cost cap, on the same trials.

use backsight_record::{Error, ErrorCode, Result, RunKey, digest};
use backsight_store::Reservation;
use tokio::runtime::Runtime;

use crate::Backsight;
use crate::store::access::{IfAbsent, runtime};

/// The right to run one system's round of a suite, until it is dropped.
pub(super) struct SoleRunner {
    /// Nothing only while it is being dropped.
    reservation: Option<Reservation>,
    /// A connection works only in the runtime that made it.
    runtime: Runtime,
}

impl SoleRunner {
    pub fn take(store: &Backsight, like: &RunKey) -> Result<Self> {
        let work = format!("run-{}", digest(&(&like.audience, &like.dataset, &like.system, &like.round)));
        let runtime = runtime()?;
        let reservation = runtime.block_on(async { store.open(IfAbsent::Fail).await?.reserve(&work).await })?;
        if reservation.is_none() {
            let message = format!("{} is already being run on {}, so nothing was started.", like.system, like.dataset);
            return Err(Error::new(ErrorCode::Conflict, message)
                .hint("Wait for that run to end, or stop it. To run more trials at once, give one run more jobs."));
        }
        Ok(Self { reservation, runtime })
    }

    pub fn check(&mut self) -> Result<()> {
        match &mut self.reservation {
            Some(reservation) => self.runtime.block_on(reservation.check()),
            None => Ok(()),
        }
    }
}

impl Drop for SoleRunner {
    fn drop(&mut self) {
        if let Some(reservation) = self.reservation.take() {
            self.runtime.block_on(reservation.release());
        }
    }
}
