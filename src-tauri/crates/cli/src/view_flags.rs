//! What `show` can show, and its flags.

use std::path::PathBuf;
use std::sync::LazyLock;

use backsight_api::{Depth, Exclusion, Finite, Part, RunStatus, Theme, View};
use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use crate::filter_flags::FilterFlags;

#[derive(Clone, Copy)]
pub enum Subject {
    Dashboard(View),
    Page(Page),
}

impl ValueEnum for Subject {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Subject>> = LazyLock::new(|| {
            // Two systems have a command of their own.
            let views = View::ALL.iter().copied().filter(|view| *view != View::Compare).map(Subject::Dashboard);
            let mut all: Vec<Subject> = Page::value_variants().iter().copied().map(Subject::Page).collect();
            all.splice(1..1, views);
            all
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Dashboard(view) => Some(PossibleValue::new(view.name()).help(view.summary())),
            Self::Page(page) => page.to_possible_value(),
        }
    }
}

/// What is not a dashboard.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Page {
    /// What needs attention, who leads, the gate, and what waits for a person
    Overview,
    /// Each run whole, with its steps and verdicts, the worst first
    Trace,
    /// Each grader version against its controls, and against people
    Graders,
    /// Answers that wait for a person's verdict, without the grader's
    Reviews,
    /// Registered studies, and the promotion ladder of each claim
    Studies,
    /// Transfer cards
    Cards,
    /// Filed failures, the open ones first
    Failures,
    /// Each check's maturity, its record and its rulings
    Maturity,
    /// Policies, and the systems that they govern
    Policies,
    /// Every decision; with --as-of, that one beside what has been learned since
    Decisions,
    /// Every client; with --where client=NAME, its results and its timeline
    Clients,
    /// Claims that wait for a person
    Queue,
    /// Prices, regimes and conviction levels
    Market,
    /// The forecasts themselves
    Forecasts,
    /// Every revision of each forecast
    History,
    /// Every import, correction and retraction
    Record,
}

#[derive(Args)]
pub struct ViewFlags {
    #[command(flatten)]
    pub filter: FilterFlags,
    /// Slice by a dimension; give it again to cross two
    #[arg(long, value_name = "DIM")]
    pub by: Vec<String>,
    /// What the over-time chart or the heat map runs along
    #[arg(long, value_name = "DIM")]
    pub along: Option<String>,
    /// What the heat map shows: plan_inclusion, top1 or top3
    #[arg(long, value_name = "METRIC")]
    pub depth: Option<Depth>,
    /// For returns: what a trade costs, in basis points, up to 10,000 [default: 0]
    #[arg(long, value_name = "BPS")]
    pub cost: Option<Finite>,
    /// Also save a chart of the latest system, or of those that --where names
    #[arg(long, value_name = "OUT.svg|png|pdf")]
    pub chart: Option<PathBuf>,
    /// Which of the view's charts, by its id [default: the view's first]
    #[arg(long, value_name = "ID", requires = "chart")]
    pub plot: Option<String>,
    /// light or dark
    #[arg(long, default_value = "light", requires = "chart")]
    pub theme: Theme,
    /// The chart's width in pixels, and perhaps its height, as in 600x400
    #[arg(long, value_name = "WIDTH[xHEIGHT]", value_parser = size, requires = "chart")]
    pub size: Option<(u32, Option<u32>)>,
    /// Leave the chart's title and claim out. Its source and settings stay, in small print
    #[arg(long, requires = "chart")]
    pub no_title: bool,
    /// List the rows behind each system's first figure: total, scored, hits, misses, a reason for exclusion, or
    /// for runs fail, error, unproven, stale or missing
    #[arg(long, value_name = "PART", value_parser = part, conflicts_with = "by")]
    pub rows: Option<Part>,
    /// Register a study of the latest system's first figure, which starts now
    #[arg(long, conflicts_with = "rows")]
    pub start_study: bool,
    /// Also save the view and its filter under this name, for `saved NAME` and the window
    #[arg(long, value_name = "NAME")]
    pub save: Option<String>,
    /// Only rows that hold these words
    #[arg(long, value_name = "WORDS", default_value = "", hide_default_value = true)]
    pub search: String,
    /// Sort rows by a column
    #[arg(long, value_name = "COLUMN")]
    pub sort: Option<String>,
    #[arg(long, requires = "sort")]
    pub descending: bool,
    /// How many rows, cases or runs to list, up to 1,000, or 100 of a client's statements
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(..=1000))]
    pub limit: u32,
    /// How many rows to pass over
    #[arg(long, default_value_t = 0)]
    pub offset: u32,
}

fn size(text: &str) -> Result<(u32, Option<u32>), String> {
    let pixels = |text: &str| text.trim().parse().map_err(|_| "expected a size such as 600 or 600x400".to_owned());
    match text.split_once(['x', 'X', '×']) {
        Some((width, height)) => Ok((pixels(width)?, Some(pixels(height)?))),
        None => Ok((pixels(text)?, None)),
    }
}

fn part(text: &str) -> Result<Part, String> {
    match text {
        "total" => Ok(Part::Total),
        "scored" => Ok(Part::Counted),
        "hits" => Ok(Part::Hits),
        "misses" => Ok(Part::Misses),
        "fail" => Ok(Part::NonPass(RunStatus::Fail)),
        "error" => Ok(Part::NonPass(RunStatus::Error)),
        "unproven" => Ok(Part::NonPass(RunStatus::Unproven)),
        "stale" => Ok(Part::NonPass(RunStatus::Stale)),
        reason => reason
            .parse::<Exclusion>()
            .map(Part::Excluded)
            .map_err(|expected| format!("{expected}, or total, scored, hits, misses, fail, error, unproven or stale")),
    }
}
