use crate::named_enum;

named_enum! {
    TableKind {
        Forecasts = "forecasts",
        Outcomes = "outcomes",
        Runs = "runs",
        Prices = "prices",
        Regimes = "regimes",
        Reported = "reported",
    }
}
