//! The suites, the agent and the table that ship with Backsight, for a team to copy and change.

use std::path::Path;

use backsight_files::write_whole;
use backsight_record::{Error, ErrorCode, Result};

pub(crate) const TRADE_SUITE: &str = include_str!("../../../../examples/trade/suite.toml");
pub(crate) const BROKER: &str = include_str!("../../../../examples/trade/broker.toml");
pub(crate) const TRADE_RUNS: &str = include_str!("../../../../examples/trade/runs.jsonl");

const FILES: [(&str, &str); 7] = [
    ("import/tips.csv", include_str!("../../../../examples/import/tips.csv")),
    ("trade/suite.toml", TRADE_SUITE),
    ("trade/broker.toml", BROKER),
    ("trade/runs.jsonl", TRADE_RUNS),
    ("tutorial/suite.toml", include_str!("../../../../examples/tutorial/suite.toml")),
    ("tutorial/agent.py", include_str!("../../../../examples/tutorial/agent.py")),
    ("tutorial/grader.py", include_str!("../../../../examples/tutorial/grader.py")),
];

/// Says what was done. A file that is already there is never replaced.
pub fn write_examples(folder: &Path) -> Result<Vec<String>> {
    let write = |(name, text): (&str, &str)| {
        let path = folder.join(name);
        if path.exists() {
            return Ok(format!("Left {} as it is.", path.display()));
        }
        let unmade =
            |cause| Error::new(ErrorCode::Io, format!("Cannot make a folder in {}: {cause}.", folder.display()));
        path.parent().map(std::fs::create_dir_all).transpose().map_err(unmade)?;
        write_whole(&path, |out| out.write_all(text.as_bytes()))?;
        Ok(format!("Wrote {}.", path.display()))
    };
    FILES.into_iter().map(write).collect()
}
