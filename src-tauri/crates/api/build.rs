//! Names this build's way of making a cache, so that one made by other code is never read.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;

const SOURCES: [&str; 6] = [
    "../record/src",
    "../store/src",
    "../analysis/src/frame",
    "../analysis/src/tables",
    "src/cache",
    "../../../Cargo.lock",
];

fn add(path: &Path, hasher: &mut DefaultHasher) {
    let mut inside: Vec<_> = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    inside.sort();
    inside.iter().for_each(|path| add(path, hasher));
    hasher.write(&std::fs::read(path).unwrap_or_default());
}

fn main() {
    let mut hasher = DefaultHasher::new();
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        add(Path::new(source), &mut hasher);
    }
    println!("cargo::rustc-env=BACKSIGHT_CACHE_MAKER={:016x}", hasher.finish());
}
