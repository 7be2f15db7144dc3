//! What was promised beforehand, and how far the result reaches.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Authored, MetricRef, Refusal, Within, check_name, check_share, check_text, check_within, insist};
use crate::{EvidenceClass, Finite, Metric};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(default, deny_unknown_fields)]
pub struct Study {
    pub id: String,
    pub hypothesis: String,
    pub dataset: String,
    pub system: String,
    /// The primary metric.
    pub metric: Metric,
    pub check: Option<String>,
    /// The system to beat. With neither this nor a threshold, the metric's own baselines.
    pub baseline: Option<String>,
    /// The value to beat.
    pub threshold: Option<Finite>,
    #[serde(rename = "where")]
    pub within: Within,
    pub from: Option<String>,
    pub to: Option<String>,
    pub last_only: bool,
    /// Leaves out whatever was there before it was first registered.
    pub starts_now: bool,
    /// The scored rows at which it is judged. With none, it is open-ended.
    pub size: Option<u32>,
    pub expected_low: Option<Finite>,
    pub expected_high: Option<Finite>,
    pub cost_cap: Option<Finite>,
    /// The highest class that it may promote to.
    pub limit: EvidenceClass,
}

impl Default for Study {
    fn default() -> Self {
        Self {
            id: String::new(),
            hypothesis: String::new(),
            dataset: "default".to_owned(),
            system: String::new(),
            metric: Metric::Accuracy,
            check: None,
            baseline: None,
            threshold: None,
            within: Within::new(),
            from: None,
            to: None,
            last_only: false,
            starts_now: false,
            size: None,
            expected_low: None,
            expected_high: None,
            cost_cap: None,
            limit: EvidenceClass::Replay,
        }
    }
}

impl Study {
    pub fn metric_ref(&self) -> Option<MetricRef> {
        MetricRef::new(self.metric, self.check.as_deref())
    }

    /// Whether another text of it is analysed in the same way, and promotes no further.
    pub fn is_analysed_as(&self, earlier: &Self) -> bool {
        let Self { hypothesis, expected_low, expected_high, cost_cap, limit, .. } = earlier.clone();
        let is_same_side = (self.limit > EvidenceClass::Replay) == (limit > EvidenceClass::Replay) || !self.starts_now;
        self.limit <= limit
            && is_same_side
            && *earlier == Self { hypothesis, expected_low, expected_high, cost_cap, limit, ..self.clone() }
    }
}

impl Authored for Study {
    const NOUN: &str = "study";
    const REQUIRED: &[&str] = &["id", "hypothesis", "system", "metric"];

    fn id(&self) -> &str {
        &self.id
    }

    fn check(&self) -> Result<(), Refusal> {
        check_name("id", &self.id)?;
        check_name("dataset", &self.dataset)?;
        check_name("system", &self.system)?;
        check_text("hypothesis", &self.hypothesis)?;
        let info = MetricRef::checked(["metric", "check"], self.metric, &self.check, |info| info.primary)?;
        match (&self.baseline, self.threshold) {
            (Some(_), Some(_)) => insist(false, "threshold", "cannot be given beside a baseline")?,
            (Some(baseline), None) => {
                check_name("baseline", baseline)?;
                insist(*baseline != self.system, "baseline", "must be another system")?;
                insist(info.paired, "baseline", &format!("cannot be a system for {}", self.metric))?;
            }
            (None, Some(_)) => {}
            (None, None) => insist(info.naive, "baseline", &format!("or a threshold is needed for {}", self.metric))?,
        }
        if info.bounded {
            check_share("threshold", self.threshold)?;
            check_share("expected_low", self.expected_low)?;
            check_share("expected_high", self.expected_high)?;
        }
        insist(
            self.size.is_some() || info.sequential,
            "size",
            &format!("is needed: {} has no confidence sequence", self.metric),
        )?;
        insist(self.size != Some(0), "size", "must be at least 1")?;
        insist(
            self.expected_low.zip(self.expected_high).is_none_or(|(low, high)| low <= high),
            "expected_low",
            "is above expected_high",
        )?;
        insist(self.cost_cap.is_none_or(|cap| cap.get() >= 0.0), "cost_cap", "cannot be negative")?;
        insist(self.limit != EvidenceClass::Unstated, "limit", "must be a stated class")?;
        for (field, day) in [("from", &self.from), ("to", &self.to)] {
            let is_day = |day: &String| day.len() == 10 && !day.starts_with('0') && day.parse::<NaiveDate>().is_ok();
            insist(day.as_ref().is_none_or(is_day), field, "must be a date, as YYYY-MM-DD")?;
        }
        insist(
            self.from.as_ref().zip(self.to.as_ref()).is_none_or(|(from, to)| from <= to),
            "from",
            "is after the last day",
        )?;
        check_within(&self.within)
    }
}
