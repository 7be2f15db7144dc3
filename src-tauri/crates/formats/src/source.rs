//! From a file to its tables. The format is recognised by content.

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use backsight_record::{Progress, Result, SourceFile};
use sha2::{Digest, Sha256};

use crate::logs::{self, Recognised};
use crate::text::{bad_file, decode, decoding, read_bytes};
use crate::{Pick, Spool, Table, columnar, contract, csv_reader, earnings_kit, gzip, hubverse, json_lines, workbook};

const TABLE_EXTENSIONS: [&str; 10] = ["csv", "tsv", "json", "jsonl", "ndjson", "eval", "xlsx", "xls", "ods", "parquet"];

/// A file, read. JSON Lines with several kinds of record gives a table for each.
#[derive(Debug)]
pub struct Source {
    pub file: SourceFile,
    pub tables: Vec<Table>,
    pub warnings: Vec<String>,
    /// What it was recognised as, if it is more than a table.
    pub format: Option<&'static str>,
    /// Of a workbook: the sheet that was read, and all that hold a table.
    pub sheet: Option<String>,
    pub sheets: Vec<String>,
}

/// `-` is standard input.
pub fn read_source(path: &Path) -> Result<Source> {
    read_source_into(path, &Spool::default(), &Progress::default())
}

/// Its transcripts go into the spool.
pub fn read_source_into(path: &Path, spool: &Spool, progress: &Progress) -> Result<Source> {
    read_picking(path, Pick::Only, spool, progress)
}

/// Whether it must be unpacked before there is any text in it. It is left at its start.
fn is_packed(mut file: impl Read + Seek) -> bool {
    let mut start = Vec::new();
    file.by_ref().take(4).read_to_end(&mut start).ok();
    let is_signed = [gzip::SIGNATURE, columnar::SIGNATURE, workbook::OLD_SIGNATURE]
        .iter()
        .any(|signature| start.starts_with(signature));
    let is_packed = is_signed || (start.starts_with(b"PK") && workbook::is_zipped_workbook(&mut file));
    file.rewind().is_ok() && is_packed
}

/// As `read_source_into`, with a choice of sheet if it is a workbook.
pub fn read_picking(path: &Path, sheet: Pick, spool: &Spool, progress: &Progress) -> Result<Source> {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    let name = if path == Path::new("-") { "standard input".to_owned() } else { name };
    // A log is read as a stream, so it has no limit of size. A pipe cannot be read twice, so it is held whole.
    if let Some(mut file) = (path != Path::new("-") && path.is_file())
        .then(|| File::open(path).ok())
        .flatten()
        .filter(|file| !is_packed(file))
    {
        return match logs::read(&file, &name, spool, progress)? {
            Some(log) => Ok(Source::of_log(log, hash_of(&mut file).map_err(|cause| bad_file(&name, cause))?, name)),
            None => Source::of_text(&read_bytes(path, &name)?, name, spool),
        };
    }
    Source::picked(&read_bytes(path, &name)?, name, sheet, spool)
}

fn hash_of(file: &mut File) -> std::io::Result<String> {
    let (mut hasher, mut chunk) = (Sha256::new(), vec![0; 1 << 20]);
    file.rewind()?;
    loop {
        match file.read(&mut chunk)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            length => hasher.update(&chunk[..length]),
        }
    }
}

impl Source {
    pub fn of(bytes: &[u8], name: String) -> Result<Self> {
        Self::spooled(bytes, name, &Spool::default())
    }

    /// Its transcripts go into the spool.
    pub fn spooled(bytes: &[u8], name: String, spool: &Spool) -> Result<Self> {
        Self::picked(bytes, name, Pick::Only, spool)
    }

    fn picked(bytes: &[u8], name: String, sheet: Pick, spool: &Spool) -> Result<Self> {
        if !bytes.starts_with(gzip::SIGNATURE) {
            return Self::unpacked(bytes, name, sheet, spool);
        }
        let inner = name.strip_suffix(".gz").unwrap_or(&name).to_owned();
        let source = Self::unpacked(&gzip::unpack(bytes, &name)?, inner, sheet, spool)?;
        Ok(Self { file: SourceFile { name, ..source.file }, ..source })
    }

    fn unpacked(bytes: &[u8], name: String, sheet: Pick, spool: &Spool) -> Result<Self> {
        if is_packed(Cursor::new(bytes)) && !bytes.starts_with(gzip::SIGNATURE) {
            let mut source = Self::empty(name, hex::encode(Sha256::digest(bytes)));
            let table = if bytes.starts_with(columnar::SIGNATURE) {
                columnar::read(bytes, &source.file.name)?
            } else {
                let picked = workbook::read(bytes, &source.file.name, sheet, &mut source.warnings)?;
                (source.sheet, source.sheets) = (Some(picked.sheet), picked.sheets);
                picked.table
            };
            return source.with_table(table, spool);
        }
        match logs::read(Cursor::new(bytes), &name, spool, &Progress::default())? {
            Some(log) => Ok(Self::of_log(log, hex::encode(Sha256::digest(bytes)), name)),
            None => Self::of_text(bytes, name, spool),
        }
    }

    fn of_log(Recognised { format, tables, warnings }: Recognised, sha256: String, name: String) -> Self {
        Self { tables, warnings, format: Some(format), ..Self::empty(name, sha256) }
    }

    fn empty(name: String, sha256: String) -> Self {
        Self {
            file: SourceFile { name, sha256 },
            tables: Vec::new(),
            warnings: Vec::new(),
            format: None,
            sheet: None,
            sheets: Vec::new(),
        }
    }

    /// A plain table may still be one that another tool, or Backsight, wrote.
    fn with_table(mut self, mut table: Table, spool: &Spool) -> Result<Self> {
        if logs::is_langfuse_export(&table) {
            return Ok(Self::of_log(logs::read_langfuse(table, spool)?, self.file.sha256, self.file.name));
        }
        csv_reader::recognise_export(&mut table, &mut self.warnings);
        self.tables = vec![Table { spool: spool.clone(), ..hubverse::recognise(table, &mut self.warnings) }];
        Ok(self)
    }

    fn of_text(bytes: &[u8], name: String, spool: &Spool) -> Result<Self> {
        let (source, hash) = std::thread::scope(|scope| {
            let hash = scope.spawn(|| hex::encode(Sha256::digest(bytes)));
            (Self::unhashed(bytes, name, spool), hash.join())
        });
        let sha256 = hash.map_err(|_| backsight_record::Error::internal("the file could not be hashed"))?;
        source.map(|source| Self { file: SourceFile { sha256, ..source.file }, ..source })
    }

    fn unhashed(bytes: &[u8], name: String, spool: &Spool) -> Result<Self> {
        let (mut warnings, mut format, sha256) = (Vec::new(), None, String::new());
        let text = decode(bytes, &name, &mut warnings)?;
        let mut tables = match text.trim_start().as_bytes() {
            [] => return Err(bad_file(&name, "it is empty")),
            _ if text.len() < 200
                && ["[]", "{\"data\":[]", "{\"traces\":[]"]
                    .iter()
                    .any(|start| text.replace(char::is_whitespace, "").starts_with(start)) =>
            {
                return Err(bad_file(&name, "its list is empty"));
            }
            [b'{', ..] => earnings_kit::read(&text, &name)
                .map_or_else(|| json_lines::read(&text, &name, spool, &mut warnings), |table| Ok(vec![table]))?,
            [b'[', rest @ ..] if rest.trim_ascii_start().starts_with(b"{") => {
                json_lines::read(&text, &name, spool, &mut warnings)?
            }
            _ if name.to_lowercase().ends_with(".toml") || contract::is_contract(&text) => {
                format = Some("Contract");
                vec![contract::read(&text, &name)?]
            }
            [b'<', ..] if name.to_lowercase().ends_with(".xml") || text.trim_start().starts_with("<?xml") => {
                return Err(bad_file(
                    &name,
                    "it is XML, but does not start with a JUnit testsuites or testsuite element",
                ));
            }
            _ => {
                let mut table = csv_reader::read(&text, &name, &mut warnings)?;
                csv_reader::unguard_export(&mut table);
                return Self { warnings, ..Self::empty(name, sha256) }.with_table(table, spool);
            }
        };
        for table in &mut tables {
            table.spool = spool.clone();
            csv_reader::recognise_export(table, &mut warnings);
        }
        Ok(Self { tables, warnings, format, ..Self::empty(name, sha256) })
    }
}

/// XML and TOML files have many other uses, so only a report or a contract is taken from a folder.
fn is_wanted(file: &Path) -> bool {
    let start = || {
        let (mut raw, mut text) = (Vec::new(), Vec::new());
        File::open(file)?.take(logs::START_BYTES).read_to_end(&mut raw)?;
        decoding(&raw, raw.as_slice()).read_to_end(&mut text).map(|_| text)
    };
    match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "xml" => start().is_ok_and(|start| logs::is_junit(&start)),
        "toml" => start().is_ok_and(|start| contract::is_contract(&String::from_utf8_lossy(&start))),
        "gz" => file
            .file_stem()
            .and_then(|stem| Path::new(stem).extension())
            .is_some_and(|inner| TABLE_EXTENSIONS.iter().any(|known| inner.eq_ignore_ascii_case(known))),
        // Excel leaves one of these beside a workbook that is open.
        _ if file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"~$")) => false,
        other => TABLE_EXTENSIONS.contains(&other),
    }
}

/// A file itself, or the tables in a folder and the folders within it, in the order of their names.
pub fn files_under(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let name = path.display().to_string();
    let mut files = Vec::new();
    let is_hidden =
        |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(|entry| !is_hidden(entry)) {
        let file = entry.map_err(|cause| bad_file(&name, cause))?.into_path();
        if file.is_file() && is_wanted(&file) {
            files.push(file);
        }
    }
    if files.is_empty() {
        Err(bad_file(
            &name,
            format!("no file in it ends in .{}, or is a JUnit report or a contract", TABLE_EXTENSIONS.join(", .")),
        ))
    } else {
        Ok(files)
    }
}
