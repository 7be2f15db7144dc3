//! The system against each of its baselines, paired by row (rule 4).

use backsight_stats::{ALPHA, MIN_UNITS, Turns, Units};
use backsight_tables::{Graded, parallel};
use backsight_view::{BaselineName, Finding, Veto};

use super::dependence::Dependence;
use super::pairing::Pairing;

/// A baseline's result on each row.
pub(crate) struct BaselineScores {
    pub name: BaselineName,
    pub values: Vec<f64>,
    pub kind: BaselineKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BaselineKind {
    /// Its values are hits and misses, so it has a count.
    Counted,
    Measured,
    /// It is the same whatever happened, as a coin is.
    Neutral,
}

/// What a forecaster said on each row, what followed, and about which subject.
pub(crate) struct Answers {
    pub said: Vec<f64>,
    pub outcomes: Vec<f64>,
    pub subjects: Vec<u32>,
}

impl Answers {
    pub fn new<R: Graded>(rows: &[&R], said: Vec<f64>, outcomes: Vec<f64>) -> Self {
        Self { said, outcomes, subjects: rows.iter().map(|row| row.facts().subject).collect() }
    }

    /// Under each grouping of the rows.
    fn turns(&self, units: &Units) -> Vec<Turns> {
        units.groupings().map(|periods| Turns::of(&self.said, &self.outcomes, &self.subjects, periods)).collect()
    }
}

/// The system's result on each row, and its baselines'.
pub(crate) struct PairedScores {
    pub ours: Vec<f64>,
    pub baselines: Vec<BaselineScores>,
    pub lower_is_better: bool,
    /// Given where forecasts are held against their own baselines, which luck can beat by a lasting lean.
    pub answers: Option<Answers>,
}

impl PairedScores {
    /// Against one baseline, where lower is better.
    pub fn of_losses(ours: Vec<f64>, name: BaselineName, theirs: Vec<f64>) -> Self {
        let baseline = BaselineScores { name, values: theirs, kind: BaselineKind::Measured };
        Self { ours, baselines: vec![baseline], lower_is_better: true, answers: None }
    }

    /// Against one baseline, where higher is better.
    pub fn of_gains(ours: Vec<f64>, name: BaselineName, theirs: Vec<f64>) -> Self {
        Self { lower_is_better: false, ..Self::of_losses(ours, name, theirs) }
    }
}

/// Which way the paired difference points, and each test that it must pass to be a finding.
pub(super) struct Leaning {
    pub finding: Finding,
    /// Of the paired test alone.
    paired_p_value: f64,
    /// The test that guards against dependence over time, and its p-value.
    guard: (Veto, f64),
    /// How many systems could each have been the one to show this by luck.
    systems: f64,
}

impl Leaning {
    /// Before the allowance for slices, or for systems.
    pub fn p_value(&self) -> f64 {
        self.paired_p_value.max(self.guard.1)
    }

    /// Bonferroni's bound needs no other system's result, so a filter cannot change the verdict.
    pub fn p_value_among_systems(&self) -> f64 {
        self.paired_p_value.max(self.guard.1 * self.systems).min(1.0)
    }

    /// In a family of slices that is tested at `threshold`.
    fn is_found(&self, threshold: f64) -> bool {
        self.p_value() <= threshold && self.p_value_among_systems() <= ALPHA
    }

    /// What overruled the paired test.
    pub fn veto(&self, threshold: f64) -> Option<Veto> {
        if self.paired_p_value > ALPHA || self.is_found(threshold) {
            None
        } else if self.guard.1 > ALPHA {
            Some(self.guard.0)
        } else if self.p_value() > threshold {
            Some(Veto::Slices)
        } else {
            Some(Veto::Systems)
        }
    }
}

pub(super) struct Standing {
    /// The strongest baseline first.
    pub pairings: Vec<Pairing>,
    /// It is against a forecaster's own baselines.
    pub is_own: bool,
    /// A baseline is another forecast, whose own errors may last. The turn test cannot see that, since both what
    /// was said and what came are measured from it.
    pub has_erring_baseline: bool,
    /// The turn test's p-value after each unit of a sequence, or else after the last. Empty where it decides nothing.
    turn_p_values: Vec<f64>,
    systems: f64,
}

/// `better` needs every baseline beaten, so it takes the largest p-value. `worse` is against the strongest.
fn direction(leads: impl Iterator<Item = (f64, Option<f64>)> + Clone) -> Option<(Finding, f64)> {
    let (least, p_value) = leads.clone().min_by(|a, b| a.0.total_cmp(&b.0))?;
    if least <= 0.0 {
        return Some((Finding::Worse, p_value?));
    }
    leads.into_iter().try_fold(0.0, |largest, (_, p_value)| Some(p_value?.max(largest))).map(|p| (Finding::Better, p))
}

impl Standing {
    pub fn of(paired_scores: Option<PairedScores>, dependence: &Dependence, systems: u32) -> Self {
        let mut standing = Self {
            pairings: Vec::new(),
            is_own: false,
            has_erring_baseline: false,
            turn_p_values: Vec::new(),
            systems: 1.0,
        };
        let Some(paired_scores) = paired_scores else { return standing };
        let pairings = parallel::each(paired_scores.ours.len(), &paired_scores.baselines, |baseline| {
            Pairing::of(&paired_scores, baseline, dependence)
        });
        standing.pairings = pairings.into_iter().flatten().collect();
        standing.pairings.sort_by(|a, b| a.lead.total_cmp(&b.lead));
        if paired_scores.answers.is_some() || paired_scores.baselines.iter().any(|baseline| baseline.name.is_common()) {
            standing.systems = f64::from(systems.max(1));
        }
        let Some(answers) = paired_scores.answers else { return standing };
        standing.is_own = true;
        standing.has_erring_baseline = paired_scores
            .baselines
            .iter()
            .any(|baseline| matches!(baseline.name, BaselineName::Reference(_) | BaselineName::LastValue));
        if dependence.sequence.is_some() {
            standing.turn_p_values =
                answers.turns(&dependence.units).iter().flat_map(Turns::anytime_p_values).collect();
        } else if standing
            .by(Pairing::plain_p_value)
            .is_some_and(|(finding, p)| finding == Finding::Better && p <= ALPHA)
        {
            standing.turn_p_values =
                vec![answers.turns(&dependence.units).iter().map(Turns::p_value).fold(0.0, f64::max)];
        }
        standing
    }

    fn by(&self, p_value: fn(&Pairing) -> Option<f64>) -> Option<(Finding, f64)> {
        let (finding, p) = direction(self.pairings.iter().map(|pairing| (pairing.lead, p_value(pairing))))?;
        // Over overlapping horizons, calls that follow past moves trail the hindsight majority by luck far more often
        // than the test allows (16% in simulation). So they must be worse than the neutral baseline as well.
        match self.pairings.iter().find(|pairing| pairing.confirms_worse) {
            Some(neutral) if finding == Finding::Worse && neutral.lead < 0.0 => {
                Some((finding, p.max(p_value(neutral)?)))
            }
            Some(_) if finding == Finding::Worse => Some((finding, 1.0)),
            _ => Some((finding, p)),
        }
    }

    /// `turn` is the turn test's p-value, at the time in question.
    fn guarded(&self, (finding, paired_p_value): (Finding, f64), turn: Option<&f64>) -> Leaning {
        let slow =
            self.by(Pairing::slow_p_value).filter(|(now, _)| *now == finding).map_or(1.0, |(_, p_value)| p_value);
        let turns = turn.copied().unwrap_or(0.0);
        let by_turns = finding == Finding::Better && self.is_own && !(self.has_erring_baseline && slow > turns);
        let guard = if by_turns { (Veto::Turns, turns) } else { (Veto::SlowDependence, slow) };
        Leaning { finding, paired_p_value, guard, systems: self.systems }
    }

    pub fn leaning(&self) -> Option<Leaning> {
        Some(self.guarded(self.by(Pairing::plain_p_value)?, self.turn_p_values.last()))
    }

    pub fn finding(&self, threshold: f64) -> Finding {
        let found = self.leaning().filter(|leaning| leaning.is_found(threshold));
        found.map_or(Finding::NotEstablished, |leaning| leaning.finding)
    }

    /// The place of the first day after which a confidence sequence showed a finding. Slow dependence is known only for
    /// the whole record, so it is judged as that stands now.
    pub fn first_found(&self, threshold: f64) -> Option<usize> {
        let is_found = |&day: &usize| {
            let leads = self.pairings.iter().map(|pairing| pairing.path[day]);
            let paired = direction(leads.map(|(lead, p_value)| (lead, Some(p_value))));
            paired.is_some_and(|paired| self.guarded(paired, self.turn_p_values.get(day)).is_found(threshold))
        };
        (MIN_UNITS - 1..self.pairings.first()?.path.len()).find(is_found)
    }
}
