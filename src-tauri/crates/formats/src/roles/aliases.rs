//! Other headings for a role.

use backsight_record::TableKind;

use super::Role;

impl Role {
    /// The headings that price files and tables of periods or reported figures use for it, the preferred first.
    pub(crate) fn aliases(self, table: TableKind) -> &'static [&'static str] {
        match (table, self) {
            (TableKind::Prices, Self::Price) => &[
                "adj_close",
                "adjusted_close",
                "adjclose",
                "adj._close",
                "adj_close**",
                "closeadj",
                "close_adj",
                "adj_price",
                "adjusted_price",
                "price",
                // After `price`, since Backsight's own export has a yes or no under this heading.
                "adjusted",
                "close",
                "close*",
                "close/last",
                "last",
                "<close>",
                "zamkniecie",
                "zuletzt",
                "px_last",
            ],
            (TableKind::Prices, Self::At) => &[
                "at",
                "date",
                "observation_date",
                "datetime",
                "timestamp",
                "time",
                "<date>",
                "data",
                "datum",
                "dates",
                "snapped_at",
                "open_time",
            ],
            (TableKind::Prices | TableKind::Regimes, Self::Subject) => &["subject", "symbol", "ticker", "<ticker>"],
            (TableKind::Regimes, Self::From) => &["from", "start", "start_date"],
            (TableKind::Regimes, Self::To) => &["to", "end", "end_date"],
            (TableKind::Reported, Self::Metric) => &["metric"],
            (TableKind::Reported, Self::N) => &["n", "count", "n_samples"],
            (TableKind::Reported, Self::Run) => &["run", "run_id"],
            (TableKind::Reported, Self::At) => &["at", "date"],
            (TableKind::Reported, Self::Low) => &["low", "ci_low"],
            (TableKind::Reported, Self::High) => &["high", "ci_high"],
            (TableKind::Reported, Self::Note) => &["note", "notes"],
            _ => &[],
        }
    }
}
