//! Seeded damage to a sample of each format. It may be read or refused, and must never panic.

use backsight_api::{Backsight, ErrorCode, ImportRequest, Progress};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::{CLEAN, gzipped, sample};
use crate::support::*;

const MARKS: &[u8] = b"\",;:\n\t-+.e09%(){}[]\\/T \xc3\xff\0";
const TEXTS: [&str; 7] = [
    CLEAN,
    "Title\nEvent;Date;Chance (%);Result\nA;13.01.2020 14:30;62,5;won\nB;Jan 2nd, 2020;(20);lost\nTotal;;82;\n",
    "Date,Close/Last,Open,High,Low\n01/13/2020,\"$3,288.13\",1,2,1\n1577923200000,$3257.85,1,2,1\n43833.5,.,1,2,1\n",
    "Test,Attempt,Result,Cost (USD)\n001,1,PASS,$0.01\n001,2,FAIL,$0.02\n",
    r#"{"data":[{"id":"é","m":{"p":0.6},"result":true},{"id":"b","m":{"p":0.2},"result":NaN}],"n":2}"#,
    r#"{"question":{"0":"a","1":"b"},"probability":{"0":0.6,"1":0.2}}"#,
    "{\"kind\":\"forecast\",\"question\":\"q\",\"probability\":0.8,\"dims\":{\"a\":\"b\"}}\n{\"kind\":\"run\",\"case\":\"c\",\"plan\":[\"a\"]}\n",
];

type Edit = (Index, u8, u8);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((any::<Index>(), 0..10u8, any::<u8>()), 1..5)
}

fn damaged(mut file: Vec<u8>, edits: &[Edit]) -> Vec<u8> {
    for (place, kind, byte) in edits {
        let (at, mark) = (place.index(file.len()), MARKS[usize::from(*byte) % MARKS.len()]);
        match kind {
            0 => file.truncate(at + 1),
            1 if file.len() > 1 => file = [&file[..at], &file[at + 1..]].concat(),
            2 => file.insert(at, mark),
            3..=6 => file[at] = mark,
            _ => file[at] = *byte,
        }
    }
    file
}

#[track_caller]
fn survives(file: Vec<u8>) {
    let desk = Desk::new();
    desk.write("in.csv", file);
    let paths = vec![desk.path("in.csv").display().to_string()];
    let request = ImportRequest { paths, dry_run: true, skip_bad: true, auto: true, ..ImportRequest::default() };
    if let Err(error) = Backsight::at(&desk.store()).unwrap().import(&request, &Progress::default()) {
        assert_ne!(error.code, ErrorCode::Internal, "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_text_never_panics(text in prop::sample::select(TEXTS.to_vec()), edits in edits()) {
        survives(damaged(text.as_bytes().to_vec(), &edits));
    }

    #[test]
    fn damaged_gzip_never_panics(inside: bool, edits in edits()) {
        survives(if inside { gzipped(damaged(CLEAN.as_bytes().to_vec(), &edits)) } else { damaged(gzipped(CLEAN), &edits) });
    }

    #[test]
    fn damaged_workbooks_never_panic(name in prop::sample::select(vec!["plain.xlsx", "dressed.xlsx"]), edits in edits()) {
        survives(damaged(sample(name), &edits));
    }

    #[test]
    fn damaged_parquet_never_panics(name in prop::sample::select(vec!["plain", "typed", "spark", "nested", "sessions"]), edits in edits()) {
        survives(damaged(sample(&format!("{name}.parquet")), &edits));
    }
}
