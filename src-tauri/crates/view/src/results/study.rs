//! How a study stands, and the ladder of its claim.

use backsight_record::{Authorship, EvidenceClass, Finite, Standing, Study, named_enum};
use serde::Serialize;
use specta::Type;

use crate::{Figure, Filter, Finding};

named_enum! {
    Course {
        /// Nothing in its population is scored yet.
        Waiting = "waiting",
        /// Short of its size, and so not judged.
        Running = "running",
        Judged = "judged",
        /// Read whenever anyone looks, by a confidence sequence.
        OpenEnded = "open_ended",
    }
}

/// The result under one text of a study.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Protocol {
    pub study: Study,
    pub authorship: Authorship,
    /// What this amendment changed: "size: 100 → 200".
    pub changes: Vec<String>,
    pub course: Course,
    /// Exploratory if it was registered too late for any of its rows.
    pub standing: Standing,
    pub supports: Option<EvidenceClass>,
    /// The result in a sentence.
    pub headline: String,
    /// "Accuracy of atlas-v3 against its own baselines, where regime is calm"
    pub design: String,
    /// Null where the system has no row in the population.
    pub figure: Option<Figure>,
    /// What the figure's rows are opened under.
    pub filter: Filter,
    /// Scored rows so far, to hold against the size.
    pub reached: u32,
    /// "120 of 200 forecasts"
    pub progress: String,
    /// Null where no row records a cost.
    pub spent: Option<Finite>,
    /// "4.20 of a cap of 5.00"
    pub spend: String,
    pub over_cap: bool,
    /// How the value stands to the expected range.
    pub expectation: Option<String>,
}

impl Protocol {
    /// It was registered in time, and came out worse than its baseline.
    pub fn is_worse(&self) -> bool {
        self.standing == Standing::Registered
            && self.figure.as_ref().is_some_and(|figure| figure.claim.finding == Finding::Worse)
    }
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct StudyResult {
    pub id: String,
    /// The first as it was registered, then each amendment. The last is the one in force.
    pub protocols: Vec<Protocol>,
    /// The studies ever registered on its system, this one and withdrawn ones among them.
    pub tried: u32,
}

named_enum! {
    Footing {
        Earned = "earned",
        /// A stronger class was earned.
        Covered = "covered",
        Next = "next",
        Unearned = "unearned",
    }
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Rung {
    pub class: EvidenceClass,
    pub footing: Footing,
    /// The studies that earned it.
    pub studies: Vec<String>,
}

/// One claim, and how far its studies have taken it.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Ladder {
    pub system: String,
    pub claim: String,
    pub earned: Option<EvidenceClass>,
    /// What it amounts to so far, in a sentence.
    pub text: String,
    /// From synthetic to live.
    pub rungs: Vec<Rung>,
    /// What the next class needs. Null at the top.
    pub needs: Option<String>,
    pub studies: Vec<String>,
}
