//! The whole store at a glance, and a period of it as one page.

use std::path::Path;

use backsight_analysis::{Extent, GateRequest, Query};
use backsight_files::write_whole;
use backsight_formats::{digest_html, digest_markdown};
use backsight_record::{Error, Instant, Progress, Result, Scope};
use backsight_store::checkpoint;
use backsight_view::{Attention, Digest, Filter, News, Panel, Readiness, View, day_named};
use chrono::{Days, TimeDelta};
use serde::Serialize;
use specta::Type;

use crate::Backsight;

const WEEK: u64 = 7;

/// What only a person can settle.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Waiting {
    pub claims: u32,
    pub overdue: u32,
    pub reviews: u32,
}

#[derive(Debug)]
pub struct Overview {
    pub attention: Attention,
    pub leaderboards: Vec<Panel>,
    /// Of the latest version. The house's alone.
    pub gate: Option<Readiness>,
    pub waiting: Waiting,
    pub news: News,
}

impl Backsight {
    pub fn attention(&self, progress: &Progress) -> Result<Attention> {
        self.snapshot(&Scope::Everything, progress)?.tables.attention(self.source_alerts(progress)?, progress)
    }

    pub fn waiting(&self, progress: &Progress) -> Result<Waiting> {
        let queue = self.queue(&Filter::default(), progress)?;
        let reviews =
            if self.access(progress)?.house { self.reviews(&Filter::default(), 0, 0, progress)?.total } else { 0 };
        Ok(Waiting { claims: queue.open_total, overdue: queue.overdue, reviews })
    }

    /// Since a time in RFC 3339, or with none for the last week.
    pub fn news(&self, since: Option<&str>, progress: &Progress) -> Result<News> {
        let snapshot = self.snapshot(&Scope::Everything, progress)?;
        let since = match since {
            Some(time) => time.parse::<Instant>().map_err(|_| Error::usage(format!("\"{time}\" is not a time.")))?,
            None => snapshot.at - TimeDelta::days(WEEK as i64),
        };
        Ok(snapshot.tables.news(since))
    }

    fn latest_gate(&self, progress: &Progress) -> Result<Option<Readiness>> {
        if self.access(progress)?.house { self.readiness(&GateRequest::default(), progress) } else { Ok(None) }
    }

    pub fn overview(&self, progress: &Progress) -> Result<Overview> {
        let snapshot = self.snapshot(&Scope::Everything, progress)?;
        Ok(Overview {
            attention: self.attention(progress)?,
            leaderboards: snapshot.tables.report(&Query::of(View::Leaderboard), Extent::All, progress)?.panels,
            gate: self.latest_gate(progress)?,
            waiting: self.waiting(progress)?,
            news: self.news(None, progress)?,
        })
    }

    /// As HTML or Markdown, by the extension. By default it is of the week up to the last result.
    pub fn save_digest(
        &self,
        from: Option<&str>,
        to: Option<&str>,
        path: &Path,
        progress: &Progress,
    ) -> Result<String> {
        let extension = self.output_extension(path, &["html", "htm", "md"])?;
        let snapshot = self.snapshot(&Scope::Everything, progress)?;
        let day = |text: &str| day_named(text, snapshot.tables.today());
        let last = to.map(day).transpose()?.or_else(|| snapshot.tables.last_day_with_a_result(None));
        let last = last.ok_or_else(|| Error::usage("No result has a date, so there is no period to digest."))?;
        let first = from.map(day).transpose()?.unwrap_or(last - Days::new(WEEK - 1));
        if first > last {
            return Err(Error::usage(format!("The first day, {first}, is after the last, {last}.")));
        }
        let digest = Digest {
            store: self.name(),
            from: first.to_string(),
            to: last.to_string(),
            before: format!("{} to {}", first - (last - first) - Days::new(1), first - Days::new(1)),
            lines: snapshot.tables.digest_lines(first, last)?,
            attention: self.attention(progress)?,
            gate: self.latest_gate(progress)?,
            checkpoint: checkpoint(&snapshot.heads),
        };
        let page = if extension == "md" { digest_markdown(&digest) } else { digest_html(&digest) };
        write_whole(path, |out| out.write_all(page.as_bytes()))?;
        Ok(format!("Wrote the digest of {first} to {last} to {}.", path.display()))
    }
}
