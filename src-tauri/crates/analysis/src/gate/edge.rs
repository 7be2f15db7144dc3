//! Whether a metric beats its own baselines, for a gate that is run again as the record grows.

use backsight_record::words::{counted, to_u32};
use backsight_record::{Fulfilment, MetricRef, Result, Rule, Standing};
use backsight_stats::{ENOUGH_EVIDENCE, Turns};
use backsight_view::{BaselineName, Course, Figure, Finding, Protocol, Veto, WayOut};

use super::judgement::{Judgement, MEND, failed, met, unproven};
use super::{Gate, GatedDataset};
use crate::figures::{Dependence, Sample};
use crate::metric_refs::Measurable;

/// For a ranking or a range, which has no turn test to gather evidence in.
const REPEATED_LEVEL: f64 = 0.001;
const OR_A_STUDY: &str = "register a study of a fixed size, which is judged once";

/// How much more a record needs before its `better` holds up to being looked at repeatedly. Nothing if it has enough.
fn too_short<R: Measurable>(sample: &Sample<R>, metric_ref: &MetricRef, figure: &Figure) -> Option<String> {
    let rows: Vec<&R> = sample.arrived(&R::measure(sample, metric_ref)).collect();
    let dependence = Dependence::of(&rows);
    // Where clusters cross the days, it is the days that grow from one look to the next.
    let (periods, noun) =
        dependence.units.crossing().map_or((&dependence.units, dependence.noun), |days| (days, "day"));
    let Some(answers) = R::paired_scores(sample, &rows, None, metric_ref)?.answers else {
        let p_value = figure.claim.difference.as_ref().and_then(|difference| difference.p_value);
        let is_clear = p_value.is_some_and(|p_value| p_value.get() <= REPEATED_LEVEL);
        if is_clear || R::measure(sample, metric_ref).is_of_routes() {
            return None;
        }
        return Some(format!("more {noun}s"));
    };
    let turns = Turns::of(&answers.said, &answers.outcomes, &answers.subjects, periods);
    if turns.evidence() >= ENOUGH_EVIDENCE {
        return None;
    }
    Some(match turns.periods_lacking() {
        Some(more) => format!("about {} like these", counted(to_u32(more), &format!("more {noun}"))),
        None => format!("more {noun}s"),
    })
}

impl Gate<'_> {
    /// The studies of this very edge that were registered in time.
    fn studies_of(&self, rule: &Rule, gated: &GatedDataset, metric_ref: &MetricRef) -> Result<Vec<Protocol>> {
        let studies = self.tables.study_results(self.catalog, Some(self.system))?;
        let is_of_it = |Protocol { study, standing, .. }: &Protocol| {
            (study.system.as_str(), &study.dataset, study.metric, &study.within)
                == (self.system, &gated.dataset, metric_ref.info.metric, &rule.within)
                && study.baseline.is_none()
                && study.threshold.is_none()
                && *standing == Standing::Registered
        };
        Ok(studies.into_iter().flat_map(|study| study.protocols).filter(is_of_it).collect())
    }

    /// Beating a reference that is itself worse than the base rate is no edge, so such a system must beat both.
    pub(super) fn edge<R: Measurable>(
        &self,
        rule: &Rule,
        gated: &GatedDataset,
        metric_ref: &MetricRef,
        sample: &mut Sample<R>,
    ) -> Result<Option<(Figure, Judgement)>> {
        let judged = self.edge_as_shown(rule, gated, metric_ref, sample)?;
        let beats_reference = judged.as_ref().is_some_and(|(figure, judgement)| {
            let baseline = figure.claim.baseline.as_ref().map(|baseline| &baseline.name);
            judgement.state == Fulfilment::Met && matches!(baseline, Some(BaselineName::Reference(_)))
        });
        if !beats_reference {
            return Ok(judged);
        }
        sample.ignores_reference = true;
        let alone = self.edge_as_shown(rule, gated, metric_ref, sample)?;
        let falls_short = |(figure, judgement): &(Figure, Judgement)| {
            figure.claim.baseline.is_some() && judgement.state != Fulfilment::Met
        };
        Ok(alone.filter(falls_short).or(judged))
    }

    fn edge_as_shown<R: Measurable>(
        &self,
        rule: &Rule,
        gated: &GatedDataset,
        metric_ref: &MetricRef,
        sample: &mut Sample<R>,
    ) -> Result<Option<(Figure, Judgement)>> {
        let studies = self.studies_of(rule, gated, metric_ref)?;
        let mut findings = studies.iter().filter_map(|protocol| Some(protocol.figure.as_ref()?.claim.finding));
        let is_studied = findings.any(|finding| finding == Finding::Better);
        if is_studied {
            sample.systems = 1;
        }
        let Some(figure) = R::own(sample, metric_ref)? else { return Ok(None) };
        let claim = &figure.claim;
        let next = claim.next.as_deref().unwrap_or("Record more rows.");
        let judgement = match (claim.finding, claim.veto) {
            (Finding::Better, _) if is_studied => met(&claim.text),
            (Finding::Better, _) => match too_short(sample, metric_ref, &figure) {
                None => met(&claim.text),
                Some(more) => unproven(
                    format!(
                        "{} But a gate is run again and again, and so short a record could pass it once by luck.",
                        claim.text
                    ),
                    format!("Record {more}, or {OR_A_STUDY}."),
                )
                .offering(WayOut::StartStudy),
            },
            (Finding::Worse, _) => failed(&claim.text, MEND),
            (_, Some(Veto::Unanswered)) => gated.blame_gaps(unproven(&claim.text, next), metric_ref),
            (_, Some(Veto::Systems)) => unproven(&claim.text, next).offering(WayOut::StartStudy),
            _ => unproven(&claim.text, next),
        };
        if judgement.way_out == Some(WayOut::StartStudy)
            && let Some(running) = studies.iter().find(|protocol| protocol.course != Course::Judged)
        {
            let remedy = format!("Record more forecasts under the study {}.", running.study.id);
            return Ok(Some((figure, unproven(judgement.reason, remedy))));
        }
        Ok(Some((figure, judgement)))
    }
}
