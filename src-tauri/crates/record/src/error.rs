use std::borrow::Cow;
use std::fmt;

use serde::Serialize;
use specta::Type;

use crate::words::{clipped, counted, to_u32};
use crate::{ImportQuestion, Remedy, named_enum};

pub type Result<T, E = Error> = std::result::Result<T, E>;

named_enum! {
    /// What kind of thing went wrong, so that nobody matches on wording.
    ErrorCode {
        Usage = "usage",
        BadFile = "bad_file",
        BadRows = "bad_rows",
        /// A file can be read in more than one way.
        Unanswered = "unanswered",
        Conflict = "conflict",
        NoStore = "no_store",
        NotAStore = "not_a_store",
        NewerStore = "newer_store",
        Damaged = "damaged",
        Io = "io",
        Cancelled = "cancelled",
        /// A team store cannot be reached. Trying again is safe.
        Disconnected = "disconnected",
        /// The login, the slice or the view does not allow it.
        Forbidden = "forbidden",
        Internal = "internal",
    }
}

#[derive(Debug, Clone, Serialize, Type, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    /// What to do about it, in words that hold in the terminal and in the window.
    pub hint: Option<String>,
    pub remedies: Vec<Remedy>,
    pub questions: Vec<ImportQuestion>,
    pub problems: Box<Problems>,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            hint: None,
            remedies: Vec::new(),
            questions: Vec::new(),
            problems: Box::default(),
        }
    }

    pub fn unanswered(questions: Vec<ImportQuestion>) -> Self {
        let open = counted(to_u32(questions.len()), "question");
        Self {
            questions,
            ..Self::new(ErrorCode::Unanswered, format!("Nothing was stored: {open} must be answered first."))
        }
    }

    pub fn remedy(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Usage, message)
    }

    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new(ErrorCode::Internal, format!("Backsight failed unexpectedly: {cause}"))
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn problems(self, problems: Problems) -> Self {
        Self { problems: Box::new(problems), ..self }
    }
}

/// What a value should have been, as a phrase that follows "expected".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("expected {0}")]
pub struct Expected(pub Cow<'static, str>);

impl Expected {
    pub fn new(phrase: impl Into<Cow<'static, str>>) -> Self {
        Self(phrase.into())
    }
}

/// One fault at one place in a file.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Problem {
    pub file: String,
    pub line: u32,
    pub column: String,
    pub value: String,
    /// A phrase that follows "expected".
    pub expected: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, line {}", self.file, self.line)?;
        if !self.column.is_empty() {
            write!(f, ", column {}", self.column)?;
        }
        write!(f, ": found \"{}\", expected {}", self.value, self.expected)
    }
}

/// The first problems in full, and how many there were.
#[derive(Debug, Clone, Default, Serialize, Type)]
pub struct Problems {
    pub listed: Vec<Problem>,
    pub total: u32,
}

impl Problems {
    const MOST_LISTED: usize = 50;

    pub fn push(&mut self, problem: Problem) {
        self.total += 1;
        if self.listed.len() < Self::MOST_LISTED {
            self.listed.push(Problem { value: clipped(&problem.value, 80), ..problem });
        }
    }

    /// Takes in those that were found after these.
    pub fn append(&mut self, later: Self) {
        self.total += later.total;
        self.listed.extend(later.listed);
        self.listed.truncate(Self::MOST_LISTED);
    }

    /// Takes in those of rows from anywhere among these, and keeps the first by file and line.
    pub fn merge(&mut self, other: Self) {
        self.total += other.total;
        self.listed.extend(other.listed);
        self.listed.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        self.listed.truncate(Self::MOST_LISTED);
    }
}
