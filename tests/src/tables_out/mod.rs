//! Tables out in every format, read back by other readers and by Backsight; the whole record; and its schema.

mod formats;
mod record;
mod round_trips;

const FORMATS: [&str; 4] = ["csv", "xlsx", "parquet", "jsonl"];
