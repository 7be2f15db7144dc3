//! The rows that could hide a wrong result. Each counts against a system until a person accepts it.

use std::collections::BTreeMap;

use backsight_record::words::listed;
use backsight_record::{Fulfilment, Gap, MetricRef, MetricSource, Result};
use backsight_tables::{ForecastRow, RunRow};
use backsight_view::{Filter, GapLine, Measure, RowRule, WayOut};

use super::judgement::{Judgement, unproven};
use super::{Gate, GatedDataset};
use crate::figures::Sample;
use crate::metric_refs::Measurable;

impl Gate<'_> {
    pub(super) fn gap_line(&self, dataset: &str, gap: Gap, rows: u32) -> GapLine {
        let acceptance = self.catalog.acceptances.iter().rev().find(|(_, own)| {
            (own.system.as_str(), own.dataset.as_str(), own.gap) == (self.system, dataset, gap) && own.rows >= rows
        });
        let accepted = acceptance.map(|(stamp, own)| self.catalog.authorship(stamp, Some(&own.reason)));
        GapLine { dataset: dataset.to_owned(), gap, rows, text: gap.counted(rows), accepted }
    }

    /// Counts the gaps in one dataset, and notes whose rows are owed there.
    pub(super) fn find_gaps(&self, gated: &mut GatedDataset) -> Result<()> {
        let all = Filter::default();
        let mut counts = BTreeMap::<Gap, u32>::new();
        let forecasts = self.sample::<ForecastRow>(gated, &all)?;
        if let Some((ours, metric_ref)) = forecasts.zip(gated.lead(MetricSource::Forecasts)) {
            for gap in ours.rows().filter_map(ForecastRow::any_gap) {
                *counts.entry(gap).or_default() += 1;
            }
            gated.questions_owed = self.questions_owed(&ours, &ForecastRow::measure(&ours, metric_ref))?;
            counts.extend(gated.questions_owed.as_ref().map(|&(_, lacking)| (Gap::LeftOut, lacking)));
        }
        if let Some(runs) = self.sample::<RunRow>(gated, &all)? {
            counts.extend(runs.with_rule(RowRule::Confirmed)?.gaps(&Measure::Passed));
            // A contract says which cases are owed.
            if runs.rows().all(|row| row.contract.is_none())
                && let Some((other, lacking)) = self.cases_owed(&runs)?
            {
                *counts.entry(Gap::LeftOut).or_default() += lacking;
                gated.cases_owed_to = Some(other);
            }
        }
        gated.gaps = counts.into_iter().map(|(gap, rows)| self.gap_line(&gated.dataset, gap, rows)).collect();
        Ok(())
    }
}

impl GatedDataset {
    /// Whether rows with this gap count against the system.
    pub(super) fn counts(&self, gap: Gap) -> bool {
        self.gaps.iter().all(|line| line.gap != gap || line.accepted.is_none())
    }

    /// A sample as the gate reads it.
    pub(super) fn read<'a, R: Measurable>(&self, sample: &Sample<'a, R>) -> Result<Sample<'a, R>> {
        let counted = Gap::ALL.iter().copied().filter(|&gap| self.counts(gap)).collect();
        let sample = sample.with_rule(RowRule::Gaps(counted))?;
        if R::OF_TRIALS { sample.with_rule(RowRule::Confirmed) } else { Ok(sample) }
    }

    /// Where gaps are among the rows that leave a requirement on forecasts unproven, it says so and offers the way out.
    pub(super) fn blame_gaps(&self, judgement: Judgement, metric_ref: &MetricRef) -> Judgement {
        if judgement.state != Fulfilment::Unproven || metric_ref.info.source != MetricSource::Forecasts {
            return judgement;
        }
        let is_of_forecasts = |line: &&GapLine| !matches!(line.gap, Gap::Unresolved | Gap::LeftOut);
        let open = self.gaps.iter().filter(is_of_forecasts).filter(|line| line.accepted.is_none());
        let texts: Vec<String> = open.map(|line| line.text.clone()).collect();
        let Some(gaps) = listed(&texts) else { return judgement };
        unproven(
            format!("{} Counted as wrong: {gaps}.", judgement.reason),
            "Import the outcomes that are lacking, from a table of their own, or accept these rows with a reason.",
        )
        .offering(WayOut::AcceptGaps)
    }
}
