use crate::named_enum;

named_enum! {
    /// How close to real use the rows were made, weakest first. Declared on import, never guessed.
    EvidenceClass {
        Unstated = "unstated",
        Synthetic = "synthetic",
        Fixture = "fixture",
        Replay = "replay",
        Paper = "paper",
        Shadow = "shadow",
        Live = "live",
    }
}

named_enum! {
    /// How well it is shown that a forecast came before its outcome, weakest first. Derived, never imported.
    Timing {
        Untimed = "untimed",
        Declared = "declared",
        Witnessed = "witnessed",
    }
}

named_enum! {
    /// Where a figure's number comes from.
    Basis {
        Recomputed = "recomputed",
        /// Published without its rows.
        Reported = "reported",
    }
}

named_enum! {
    /// Whether a figure was promised beforehand.
    Standing {
        Exploratory = "exploratory",
        /// It is the primary metric of a study that was registered in time.
        Registered = "registered",
    }
}
