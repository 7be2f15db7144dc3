//! The manual, held to the product: its commands are run, and its links are followed.
//!
//! Each page starts in an empty folder, and its code blocks are taken in order. The words after the fence say how:
//!
//! | Fence | The block |
//! |---|---|
//! | `sh` | Is run by bash. Each command must exit with 0, or with N if it ends in `# exits N` |
//! | `bash`, `console` | Needs the outside world, so only its `backsight` commands are tried, with `--help` |
//! | `ANY output` | Holds lines that the last `sh` block must have printed, whatever their spacing |
//! | `diff file=NAME` | Replaces one line of that file |
//! | `ANY file=NAME` | Is written to that file |

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

use crate::support::{binary, demo, repository};

/// What a command may start with in an `sh` block, so that a wrong fence cannot build or install anything.
const PROGRAMS: [&str; 7] = ["backsight", "cat", "cd", "echo", "export", "python3", "sh"];
const PAGES_AT_ONCE: usize = 3;

struct Page {
    path: PathBuf,
    prose: String,
    blocks: Vec<Block>,
}

struct Block {
    language: String,
    role: String,
    body: String,
}

impl Page {
    fn read(path: &Path) -> Self {
        Self::parse(path, &std::fs::read_to_string(path).unwrap())
    }

    fn parse(path: &Path, text: &str) -> Self {
        let mut page = Self { path: path.to_path_buf(), prose: String::new(), blocks: Vec::new() };
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            if let Some(fence) = line.trim_start().strip_prefix("```") {
                let (language, role) = fence.split_once(' ').unwrap_or((fence, ""));
                let inside: Vec<&str> = lines.by_ref().take_while(|line| line.trim() != "```").collect();
                let body = inside.join("\n") + "\n";
                page.blocks.push(Block { language: language.to_owned(), role: role.to_owned(), body });
            } else {
                page.prose.push_str(line);
                page.prose.push('\n');
            }
        }
        page
    }

    /// The targets of its links and pictures, apart from those on the web.
    fn links(&self) -> Vec<&str> {
        let outside_code = self.prose.split('`').step_by(2);
        let targets = outside_code.flat_map(|text| text.split("](").skip(1)).filter_map(|rest| rest.split(')').next());
        targets.filter(|target| !target.contains("://")).collect()
    }

    /// Whether a heading has this anchor, as GitHub makes them.
    fn has_anchor(&self, anchor: &str) -> bool {
        self.prose.lines().filter(|line| line.starts_with('#')).any(|line| {
            let mut heading = line.trim_start_matches('#').trim().to_lowercase();
            heading.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
            heading.replace(' ', "-") == anchor
        })
    }
}

fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path, extension));
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
    files.sort();
    files
}

fn pages() -> Vec<Page> {
    let mut paths = vec![repository().join("README.md")];
    paths.extend(files_under(&repository().join("docs"), "md"));
    paths.iter().map(|path| Page::read(path)).collect()
}

/// A line that ends in `\` or `|` goes on in the next.
fn commands(body: &str) -> Vec<String> {
    let joined = body.replace("\\\n", " ").replace("|\n", "| ");
    joined.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned).collect()
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn all_that_it_printed(output: &Output) -> String {
    format!("{}{}", String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr))
}

/// Someone who follows a page in a new account. Variables and the working folder last from one command to the next.
struct Reader {
    home: TempDir,
    folder: PathBuf,
    printed: String,
}

impl Reader {
    fn new() -> Self {
        let home = TempDir::new().unwrap();
        let folder = home.path().join("work");
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(home.path().join("variables"), "").unwrap();
        Self { home, folder, printed: String::new() }
    }

    fn bash(&mut self, line: &str) -> Output {
        let before = "source ~/variables; set -a -o pipefail";
        let after = "set -- $?; export -p > ~/variables; pwd > ~/folder; exit $1";
        let programs = binary("backsight").parent().unwrap().display().to_string();
        let mut bash = Command::new("bash");
        bash.arg("-c").arg(format!("{before}\n{line}\n{after}")).current_dir(&self.folder).stdin(Stdio::null());
        bash.env_clear().env("HOME", self.home.path()).env("BACKSIGHT_CACHE", self.home.path().join("cache"));
        // `make test` puts pandas, polars and DuckDB there.
        let python = repository().join("target/tools/python/bin").display().to_string();
        let output =
            bash.env("PATH", format!("{programs}:{python}:{}", std::env::var("PATH").unwrap())).output().unwrap();
        if let Ok(folder) = std::fs::read_to_string(self.home.path().join("folder")) {
            self.folder = PathBuf::from(folder.trim_end());
        }
        output
    }

    fn run(&mut self, line: &str) -> Result<(), String> {
        let words: Vec<&str> = line.split_whitespace().collect();
        if !PROGRAMS.contains(&words[0]) && !words[0].contains("=$(backsight") {
            return Err(format!("`{line}` is not for an `sh` block: use `bash`, which is not run"));
        }
        let store = match words[..] {
            ["backsight", "demo"] => Some("$BACKSIGHT_STORE"),
            ["backsight", "--store", store, "demo"] => Some(store),
            _ => None,
        };
        if let Some(store) = store {
            std::fs::write(self.home.path().join("demo"), demo()).unwrap();
            let copied = self.bash(&format!("[ ! -e \"{store}\" ] && cp ~/demo \"{store}\""));
            if copied.status.success() {
                return Ok(());
            }
        }
        let expected: i32 = line.split_once("# exits ").map_or(0, |(_, status)| status.parse().unwrap());
        let output = self.bash(line);
        let printed = all_that_it_printed(&output);
        if output.status.code() != Some(expected) {
            return Err(format!("`{line}` ended with {}, not {expected}:\n{printed}", output.status));
        }
        self.printed.push_str(&printed);
        Ok(())
    }

    fn sees(&self, line: &str) -> Result<(), String> {
        let is_there = squeezed(&self.printed).contains(&squeezed(line));
        if is_there { Ok(()) } else { Err(format!("no `{line}` in:\n{}", self.printed)) }
    }

    fn edit(&self, name: &str, diff: &str) -> Result<(), String> {
        let (old, new) = diff.strip_prefix('-').unwrap().trim_end().split_once("\n+").unwrap();
        let source = std::fs::read_to_string(self.folder.join(name)).unwrap();
        if source.matches(old).count() != 1 {
            return Err(format!("{name} does not have `{old}` once"));
        }
        std::fs::write(self.folder.join(name), source.replace(old, new)).unwrap();
        Ok(())
    }

    fn take(&mut self, block: &Block) -> Result<(), String> {
        match (block.language.as_str(), block.role.as_str(), block.role.strip_prefix("file=")) {
            ("sh", "", _) => {
                self.printed.clear();
                commands(&block.body).iter().try_for_each(|line| self.run(line))
            }
            ("bash" | "console", "", _) => commands(&block.body).iter().try_for_each(|line| parses(line)),
            (_, "", _) => Ok(()),
            (_, "output", _) => block.body.lines().try_for_each(|line| self.sees(line)),
            ("diff", _, Some(name)) => self.edit(name, &block.body),
            (_, _, Some(name)) => std::fs::write(self.folder.join(name), &block.body).map_err(|why| why.to_string()),
            (_, role, None) => Err(format!("`{role}` means nothing after a fence")),
        }
    }
}

/// No shell reads the line, so its pipes and redirections do nothing.
fn parses(line: &str) -> Result<(), String> {
    let Some(rest) = line.trim_start_matches("$ ").strip_prefix("backsight ") else { return Ok(()) };
    let mut words = Vec::new();
    for (place, part) in rest.split('"').enumerate() {
        if place % 2 == 1 {
            words.push(part);
        } else {
            words.extend(part.split_whitespace());
        }
    }
    let arguments = words.into_iter().take_while(|word| !["#", "|", ">", ">>", "<", "&&", "--"].contains(word));
    let output = Command::new(binary("backsight")).args(arguments).arg("--help").output().unwrap();
    if output.status.success() { Ok(()) } else { Err(format!("`{line}`:\n{}", all_that_it_printed(&output))) }
}

/// The first thing on the page that does not go as it says.
fn fault_in(page: &Page) -> Option<String> {
    let mut reader = Reader::new();
    let fault = page.blocks.iter().find_map(|block| reader.take(block).err())?;
    Some(format!("{}: {fault}", page.path.display()))
}

/// The file that a link leads to, if it and its heading are there.
fn destination(page: &Page, link: &str) -> Option<PathBuf> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let path = if file.is_empty() { page.path.clone() } else { page.path.parent()?.join(file) };
    let path = path.canonicalize().ok()?;
    (anchor.is_empty() || Page::read(&path).has_anchor(anchor)).then_some(path)
}

#[test]
fn every_page_can_be_followed() {
    let pages = pages();
    let mut faults: Vec<String> = Vec::new();
    std::thread::scope(|scope| {
        let mut readers = Vec::new();
        for first in 0..PAGES_AT_ONCE {
            let share = pages.iter().skip(first).step_by(PAGES_AT_ONCE);
            readers.push(scope.spawn(move || share.filter_map(fault_in).collect::<Vec<String>>()));
        }
        for reader in readers {
            faults.extend(reader.join().unwrap());
        }
    });
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn every_link_leads_somewhere_and_every_page_and_picture_is_linked() {
    let (mut faults, mut linked) = (Vec::new(), Vec::new());
    for page in pages() {
        for link in page.links() {
            match destination(&page, link) {
                Some(path) => linked.push(path),
                None => faults.push(format!("{}: {link} leads nowhere", page.path.display())),
            }
        }
    }
    let docs = repository().join("docs").canonicalize().unwrap();
    for path in [files_under(&docs, "md"), files_under(&docs, "png")].concat() {
        if !linked.contains(&path) {
            faults.push(format!("nothing links to {}", path.display()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_wrong_page_is_caught() {
    let page = |text: &str| Page::parse(&repository().join("README.md"), text);
    assert_eq!(fault_in(&page("```sh\nbacksight shew    # exits 2\n```\n```text output\nshew\n```")), None);
    for wrong in [
        "```sh\nbacksight shew\n```",
        "```sh\nbacksight shew | cat\n```",
        "```sh\nbacksight schema    # exits 1\n```",
        "```sh\nbacksight import absent.csv\n```",
        "```sh\ntrue\n```",
        "```sh\necho one\n```\n```text output\ntwo\n```",
        "```bash\nbacksight team setup --no-such-flag\n```",
        "```csv name=calls.csv\n```",
    ] {
        assert!(fault_in(&page(wrong)).is_some(), "{wrong}");
    }
    assert!(destination(&page(""), "docs/cli.md#exit-status").is_some());
    assert!(destination(&page(""), "docs/cli.md#no-such-heading").is_none());
    assert!(destination(&page(""), "docs/no-such-page.md").is_none());
}
