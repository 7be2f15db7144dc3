use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use specta::Type;

use crate::words::to_u32;
use crate::{Error, ErrorCode, Result};

#[derive(Debug, Clone, Serialize, Type)]
pub struct ProgressInfo {
    pub stage: String,
    pub done: u32,
    /// 0 when unknown.
    pub total: u32,
}

/// Shared between long work and whoever watches or cancels it.
#[derive(Debug, Default)]
pub struct Progress {
    info: Mutex<Option<ProgressInfo>>,
    cancelled: AtomicBool,
    has_stored: AtomicBool,
}

impl Progress {
    /// Reports a step, and fails if the work was cancelled. Cheap enough to call for every row.
    pub fn step(&self, stage: &str, done: usize, total: usize) -> Result<()> {
        if done.is_multiple_of(1024) || total < 1024 { self.report(stage, done, total) } else { self.check() }
    }

    /// As `step`, for steps that are few and far apart.
    pub fn report(&self, stage: &str, done: usize, total: usize) -> Result<()> {
        let info = ProgressInfo { stage: stage.to_owned(), done: to_u32(done), total: to_u32(total) };
        *self.info.lock().unwrap_or_else(PoisonError::into_inner) = Some(info);
        self.check()
    }

    /// For steps that several threads take: each call reports one more as done.
    pub fn counting<'a>(&'a self, stage: &'a str, total: usize) -> impl Fn() -> Result<()> + Sync + 'a {
        let done = AtomicUsize::new(0);
        move || self.report(stage, done.fetch_add(1, Ordering::Relaxed), total)
    }

    /// Fails if the work was cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::new(ErrorCode::Cancelled, "Cancelled. Nothing was stored."))
        } else {
            Ok(())
        }
    }

    pub fn info(&self) -> Option<ProgressInfo> {
        self.info.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// What the work does from here follows from what it has stored, and must not be cut short.
    pub fn note_stored(&self) {
        self.has_stored.store(true, Ordering::Relaxed);
    }

    pub fn has_stored(&self) -> bool {
        self.has_stored.load(Ordering::Relaxed)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}
