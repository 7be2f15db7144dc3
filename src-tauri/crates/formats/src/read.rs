//! From a file to its tables.

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::Path;

use backsight_record::{Progress, Result, SourceFile};
use encoding_rs::{Encoding, UTF_8};
use sha2::{Digest, Sha256};

use crate::format::{Container, START_BYTES, TextFormat, container_of, text_format_of};
use crate::logs::{self, Log};
use crate::text::{bad_file, decoding, detect, encoding_named, read_text, text_start};
use crate::{
    Source, Spool, Table, columnar, contract, csv_reader, folder, gzip, json_lines, known, own_export, workbook,
};

/// Logs are read as streams, and have no such limit.
const MOST_FILE_BYTES: u64 = 2 << 30;

#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// `-` is standard input.
    Path(&'a Path),
    Bytes {
        bytes: &'a [u8],
        name: &'a str,
    },
}

/// Each is for the formats that leave it open.
#[derive(Debug, Clone, Copy, Default)]
pub struct ReadOptions<'a> {
    pub sheet: Option<&'a str>,
    pub list: Option<&'a str>,
    pub encoding: Option<&'a str>,
}

struct Reader<'a> {
    name: &'a str,
    path: Option<&'a Path>,
    options: &'a ReadOptions<'a>,
    spool: &'a Spool,
    progress: &'a Progress,
}

fn too_large(name: &str) -> backsight_record::Error {
    bad_file(name, "it is larger than the limit of 2 GiB").hint("Split it and import the parts.")
}

/// For what cannot be read twice, as a pipe cannot, and for what is read whole.
pub(crate) fn read_bytes(source: impl Read, name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MOST_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| bad_file(name, cause))?;
    if bytes.len() as u64 > MOST_FILE_BYTES { Err(too_large(name)) } else { Ok(bytes) }
}

pub(crate) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| bad_file(&path.display().to_string(), cause))
}

fn hash_of(mut file: impl Read) -> std::io::Result<String> {
    let mut hasher = Sha256::new();
    let mut chunk = vec![0; 1 << 20];
    loop {
        match file.read(&mut chunk)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            length => hasher.update(&chunk[..length]),
        }
    }
}

/// Its transcripts go into the spool.
pub fn read_source(input: Input, options: &ReadOptions, spool: &Spool, progress: &Progress) -> Result<Source> {
    let path = match input {
        Input::Bytes { bytes, name } => return Reader { name, path: None, options, spool, progress }.bytes(bytes),
        Input::Path(path) => path,
    };
    if path == Path::new("-") {
        let name = "standard input";
        return Reader { name, path: None, options, spool, progress }.bytes(&read_bytes(std::io::stdin(), name)?);
    }
    let name = &*path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    let reader = Reader { name, path: Some(path), options, spool, progress };
    let mut file = open(path)?;
    if !path.is_file() {
        return reader.bytes(&read_bytes(file, name)?);
    }
    if container_of(&mut file, name)? == Some(Container::Gzip) {
        return reader.bytes(&read_whole(file, name)?);
    }
    let source = reader.read(&mut file)?;
    let sha256 = file.rewind().and_then(|()| hash_of(file)).map_err(|cause| bad_file(name, cause))?;
    Ok(Source { file: SourceFile { name: name.to_owned(), sha256 }, ..source })
}

/// Refuses a file past the limit before any of it is read.
fn check_length(file: &mut impl Seek, name: &str) -> Result<()> {
    let length = file.seek(std::io::SeekFrom::End(0)).map_err(|cause| bad_file(name, cause))?;
    file.rewind().map_err(|cause| bad_file(name, cause))?;
    if length > MOST_FILE_BYTES { Err(too_large(name)) } else { Ok(()) }
}

fn read_whole(mut file: impl Read + Seek, name: &str) -> Result<Vec<u8>> {
    check_length(&mut file, name)?;
    read_bytes(file, name)
}

impl Reader<'_> {
    /// A file is known by the hash of what it unpacks to.
    fn bytes(&self, bytes: &[u8]) -> Result<Source> {
        let is_packed = container_of(Cursor::new(bytes), self.name)? == Some(Container::Gzip);
        let unpacked = if is_packed { Some(gzip::unpack(bytes, self.name)?) } else { None };
        let inner_name = if is_packed { self.name.strip_suffix(".gz").unwrap_or(self.name) } else { self.name };
        let bytes = unpacked.as_deref().unwrap_or(bytes);
        let source = Reader { name: inner_name, ..*self }.read(Cursor::new(bytes))?;
        Ok(Source {
            file: SourceFile { name: self.name.to_owned(), sha256: hex::encode(Sha256::digest(bytes)) },
            ..source
        })
    }

    fn read(&self, mut file: impl Read + Seek) -> Result<Source> {
        let name = self.name;
        let mut source = Source::default();
        match container_of(&mut file, name)? {
            Some(Container::Gzip) => return Err(bad_file(name, "it is compressed twice")),
            Some(Container::Parquet) => source.tables.push(columnar::read_parquet(read_whole(file, name)?, name)?),
            Some(Container::Arrow) => source.tables.push(columnar::read_arrow(&read_whole(file, name)?, name)?),
            Some(Container::Workbook) => {
                workbook::read(&read_whole(file, name)?, name, self.options.sheet, &mut source)?
            }
            Some(Container::Archive) => source.log = Some(logs::read_archive(file, self.new_log(), self.progress)?),
            None => self.read_text(file, &mut source)?,
        }
        for table in std::mem::take(&mut source.tables) {
            self.recognise(table, &mut source)?;
        }
        source.format = source.format.or(source.log.as_ref().map(|log| log.format));
        Ok(source)
    }

    fn new_log(&self) -> Log {
        Log::new(self.name, self.path, self.spool)
    }

    fn encoding(&self, mut file: impl Read + Seek, source: &mut Source) -> Result<&'static Encoding> {
        if let Some(label) = self.options.encoding {
            return encoding_named(label);
        }
        let mut mark = Vec::new();
        let broken = |cause: std::io::Error| bad_file(self.name, cause);
        file.by_ref().take(3).read_to_end(&mut mark).map_err(broken)?;
        file.rewind().map_err(broken)?;
        if let Some((marked, _)) = Encoding::for_bom(&mark) {
            return Ok(marked);
        }
        let detected = detect(file).map_err(broken)?;
        if detected != UTF_8 {
            let (name, read_as) = (self.name, detected.name());
            source
                .warnings
                .push(format!("{name} is not UTF-8, so it was read as {read_as}. Name its encoding if that is wrong."));
        }
        Ok(detected)
    }

    fn read_text(&self, mut file: impl Read + Seek, source: &mut Source) -> Result<()> {
        let name = self.name;
        let encoding = self.encoding(&mut file, source)?;
        source.encoding = Some(encoding.name());
        let start = text_start(&mut file, encoding, START_BYTES).map_err(|cause| bad_file(name, cause))?;
        let mut whole = || check_length(&mut file, name).and_then(|()| read_text(&mut file, encoding, name));
        match text_format_of(&start, name)? {
            TextFormat::Junit => {
                source.log = Some(logs::read_junit(decoding(file, encoding), self.new_log(), self.progress)?);
            }
            TextFormat::Log(format) => {
                source.log = Some(logs::read_json(decoding(file, encoding), format, self.new_log(), self.progress)?);
            }
            TextFormat::Document(document) => document.read(&whole()?, name, source)?,
            TextFormat::Json => json_lines::read(&whole()?, name, self.options.list, self.spool, source)?,
            TextFormat::Contract => {
                source.tables.push(contract::read(&whole()?, name)?);
                source.format = Some("Contract");
            }
            TextFormat::Delimited => {
                let mut table = csv_reader::read(&whole()?, name, &mut source.warnings)?;
                own_export::unguard(&mut table);
                source.tables.push(table);
            }
        }
        Ok(())
    }

    /// A plain table may still be one that another tool, or Backsight, wrote.
    fn recognise(&self, mut table: Table, source: &mut Source) -> Result<()> {
        own_export::recognise(&mut table, &mut source.warnings);
        if !table.is_native() {
            if let Some(format) = logs::recognise_table(&table) {
                source.log = Some(logs::read_table(&table, format, self.new_log())?);
                return Ok(());
            }
            for (column, value) in self.path.map(folder::partitions_of).unwrap_or_default() {
                table.add_constant(&column, &value);
                // Each part is read alone, and so cannot show that the column tells systems apart.
                if ["model", "forecaster", "agent"].contains(&column.as_str()) {
                    table.add_constant("system", &value);
                }
            }
            table = known::table(table, source);
        }
        source.tables.push(Table { spool: self.spool.clone(), ..table });
        Ok(())
    }
}
