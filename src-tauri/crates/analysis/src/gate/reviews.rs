//! Runs that only a model grader fails. They never fail a release, and never drop out of its counts.

use backsight_record::words::{count, counted, listed, to_u32};
use backsight_record::{CheckResult, RunStatus, digest};
use backsight_stats::plain_wilson;
use backsight_tables::{Graded, Judged, RunRow};
use backsight_view::WayOut;

use super::judgement::{Judgement, unproven};
use crate::runs::Trials;

/// Up to this share of the runs are only noted.
const MOST_NOTED: f64 = 0.05;
const LEAST_SAMPLE: usize = 20;

pub(super) struct ModelFailures<'a> {
    runs: usize,
    /// In the review queue's order, which does not depend on the answers or the verdicts.
    unreviewed: Vec<&'a RunRow>,
    /// How many at the head of that order have all been reviewed. Nobody chose those, so they are a random sample.
    sampled: usize,
    upheld: usize,
    /// How many of the first [`LEAST_SAMPLE`] have not been reviewed.
    lacking: usize,
}

impl<'a> ModelFailures<'a> {
    pub fn of(runs: &Trials<'a>) -> Self {
        let is_counted = |row: &&RunRow| !row.facts.retracted && row.status != RunStatus::NotApplicable;
        let live: Vec<&RunRow> = runs.rows().map(RunRow::confirmed).filter(is_counted).collect();
        let is_other_failure = |judged: &Judged| {
            judged.aside().is_none()
                && judged.result == Some(CheckResult::Fail)
                && !judged.by_model
                && !judged.reviews_a_failure
        };
        let mut failures = Vec::new();
        for &row in &live {
            let is_reviewed =
                row.checks.iter().any(|judged| judged.reviews_a_failure) && !row.checks.iter().any(is_other_failure);
            if row.awaits_review || is_reviewed {
                let checks = row.checks.iter().filter(|judged| judged.excused || judged.reviews_a_failure);
                failures.push((checks.map(|judged| digest(&(&row.key, &judged.check))).min(), row));
            }
        }
        failures.sort_by(|a, b| a.0.cmp(&b.0));
        let ordered = || failures.iter().map(|&(_, row)| row);
        let sample = || ordered().take_while(|row| !row.awaits_review);
        Self {
            runs: live.len(),
            unreviewed: ordered().filter(|row| row.awaits_review).collect(),
            sampled: sample().count(),
            upheld: sample().filter(|row| row.status != RunStatus::Pass).count(),
            lacking: ordered().take(LEAST_SAMPLE).filter(|row| row.awaits_review).count(),
        }
    }

    pub fn unreviewed(&self) -> u32 {
        to_u32(self.unreviewed.len())
    }

    fn has_sample(&self) -> bool {
        self.sampled >= LEAST_SAMPLE
    }

    /// How many of the unreviewed ones are taken as real: all, or with a sample the cautious end of its upheld share.
    fn taken_as_real(&self) -> u32 {
        if !self.has_sample() {
            return self.unreviewed();
        }
        let upheld = plain_wilson(self.upheld as f64 / self.sampled as f64, to_u32(self.sampled));
        let share = upheld.map_or(1.0, |estimate| estimate.high);
        (f64::from(self.unreviewed()) * share).ceil() as u32
    }

    /// How many of the unreviewed ones the sample shows to be passes.
    pub fn credited(&self) -> u32 {
        self.unreviewed().saturating_sub(self.taken_as_real())
    }

    pub fn are_few(&self) -> bool {
        f64::from(self.taken_as_real()) <= MOST_NOTED * self.runs as f64 + 1e-9
    }

    /// Whether a person has done enough for the gate to rest on them.
    pub fn are_weighed(&self) -> bool {
        self.are_few() || self.has_sample()
    }

    pub fn in_words(&self) -> String {
        let unreviewed =
            format!("A model grader alone fails {} that no person has reviewed.", counted(self.unreviewed(), "run"));
        if !self.has_sample() {
            return unreviewed;
        }
        format!(
            "{unreviewed} Of a random {}, people upheld {}, so up to {} of the rest may be real failures.",
            count(to_u32(self.sampled)),
            count(to_u32(self.upheld)),
            count(self.taken_as_real())
        )
    }

    /// An unproven judgement that gives `reason`, and names the failures to review next.
    pub fn holding(&self, reason: &str) -> Judgement {
        let drawn = if self.has_sample() { LEAST_SAMPLE } else { self.lacking };
        let name = |row: &&RunRow| match &*row.key.trial {
            "1" => row.key.case.to_string(),
            trial => format!("{} (trial {trial})", row.key.case),
        };
        let next: Vec<String> = self.unreviewed.iter().take(drawn).map(name).collect();
        let remedy = format!(
            "Have a person review the model's failures, starting with these, drawn at random: {}. Or make that check a diagnostic.",
            listed(&next).unwrap_or_default()
        );
        unproven(format!("{reason} {}", self.in_words()).trim(), remedy).offering(WayOut::Review)
    }
}
