//! The requirements on the evidence itself: its class, its timing, its size, and a study behind it.

use backsight_record::words::{counted, to_u32};
use backsight_record::{EvidenceClass, MetricRef, MetricSource, Result, Rule, RuleKind, Standing, Timing};
use backsight_tables::{ForecastRow, Graded};
use backsight_view::{Course, Figure, Finding, Protocol, RequirementResult, WayOut};

use super::defaults::name;
use super::every_run::to_score_some;
use super::judgement::{Judgement, failed, line, met, unproven};
use super::{Gate, GatedDataset, applies_to};
use crate::figures::{Dependence, Sample};
use crate::metric_refs::{Measurable, by_source, descriptive, measured_in};

const DECLARE_CUTOFF: &str =
    "Declare the last day that its model was trained on, or none if nothing in it was trained.";

/// How many distinct cases or units have results, and what they are called. Repeats of one show nothing new.
fn size<R: Measurable>(sample: &Sample<R>, metric_ref: &MetricRef) -> (u32, &'static str) {
    let rows: Vec<&R> = sample.arrived(&R::measure(sample, metric_ref)).collect();
    if rows.is_empty() {
        return (0, R::ITEM);
    }
    let Dependence { units, noun, .. } = Dependence::of(&rows);
    match units.crossing() {
        Some(days) if days.count() > units.count() && noun != R::ITEM => (to_u32(days.count()), "day"),
        _ => (to_u32(units.count()), noun),
    }
}

fn judge_evidence<R: Measurable>(sample: &Sample<R>, least: EvidenceClass) -> Judgement {
    let classes = || sample.rows().map(R::facts).filter(|facts| !facts.retracted).map(|facts| facts.evidence);
    let weakest = classes().min().unwrap_or(EvidenceClass::Unstated);
    let short = classes().filter(|&class| class < least).count();
    if short == 0 {
        return met(format!("Every {} is {weakest} evidence, or stronger.", R::NOUN));
    }
    let short = counted(to_u32(short), R::NOUN);
    let judgement = if weakest == EvidenceClass::Unstated {
        unproven(
            format!("The class is unstated or weaker than {least} for {short}."),
            "Declare what kind of evidence they are, such as fixture or replay.",
        )
    } else {
        unproven(
            format!("The class is weaker than {least} for {short}, and {weakest} at the weakest."),
            format!(
                "Evaluate a version on {least} evidence or stronger alone, or correct a class that was declared wrongly."
            ),
        )
    };
    judgement.offering(WayOut::DeclareEvidence)
}

fn judge_timing(figure: &Figure, least: Timing) -> Judgement {
    if figure.n == 0 {
        return unproven("No forecast is scored.", to_score_some(figure));
    }
    let reason = match figure.timing {
        Timing::Untimed => "For some forecasts, nothing shows that they came before their outcomes.",
        Timing::Declared => "For some forecasts, only the file's own times put them before their outcomes.",
        Timing::Witnessed => "Every forecast was in the record before its outcome.",
    };
    if figure.timing >= least {
        return met(reason);
    }
    let remedy = if least == Timing::Witnessed {
        "Import forecasts before their questions close."
    } else {
        "Give each forecast the time that it was made, and its question the time that it closed."
    };
    unproven(format!("{reason} Hindsight is not ruled out."), remedy)
}

fn judge_size<R: Measurable>(sample: &Sample<R>, metric_ref: &MetricRef, least: u32) -> Judgement {
    let (size, noun) = size(sample, metric_ref);
    let reason = format!("It has results on {}.", counted(size, noun));
    if size >= least {
        return met(reason);
    }
    unproven(reason, format!("Record {}.", counted(least - size, &format!("more {noun}"))))
}

fn judge_study(rule: &Rule, system: &str, protocol: Option<&Protocol>) -> Judgement {
    let register = format!("Register a study of {system} before its rows are recorded, and let it finish.");
    let Some(protocol) = protocol else { return unproven("No such study is registered.", register) };
    let reason = format!("The study {}: {}", protocol.study.id, protocol.headline);
    let is_registered = protocol.standing == Standing::Registered;
    let lacks_only_a_cutoff = protocol.figure.as_ref().is_some_and(|figure| {
        figure.claim.finding == Finding::Better
            && figure.claim.supports.is_none()
            && figure.evidence_class == EvidenceClass::Replay
    });
    if protocol.supports.is_some() && protocol.supports >= rule.evidence {
        met(reason)
    } else if protocol.is_worse() {
        failed(reason, "Mend what the study shows, and register another for the new version.")
    } else if is_registered && protocol.course != Course::Judged && protocol.supports.is_none() {
        unproven(reason, format!("Record more rows under the study {}.", protocol.study.id))
    } else if is_registered && lacks_only_a_cutoff {
        unproven(reason, DECLARE_CUTOFF).offering(WayOut::DeclareCutoff)
    } else {
        unproven(reason, register)
    }
}

impl Gate<'_> {
    pub(super) fn knowledge_cutoff(&self, rule: &Rule, gated: &GatedDataset) -> Result<Vec<RequirementResult>> {
        let Some(sample) = self.sample::<ForecastRow>(gated, &self.population(rule, gated)?)? else {
            return Ok(Vec::new());
        };
        // A weaker class must not escape what a replay is asked.
        let is_replayed = |row: &&ForecastRow| row.facts.evidence <= EvidenceClass::Replay && row.exclusion().is_none();
        let judgement = match to_u32(sample.rows().filter(is_replayed).filter(|row| row.lacks_cutoff()).count()) {
            0 => met("No scored forecast is a replay that its model could have recalled."),
            unstated => unproven(
                format!(
                    "No knowledge cutoff is stated for {}, so its model may have recalled the outcomes.",
                    counted(unstated, "forecast")
                ),
                DECLARE_CUTOFF,
            )
            .offering(WayOut::DeclareCutoff),
        };
        Ok(vec![line(rule, &name(rule, None, None), Some(&gated.dataset), judgement, None)])
    }

    fn of_lead<R: Measurable>(
        &self,
        rule: &Rule,
        gated: &GatedDataset,
        metric_ref: &MetricRef,
    ) -> Result<Option<RequirementResult>> {
        let population = self.population(rule, gated)?;
        let (Some(sample), filter) =
            measured_in::<R>(self.tables, &population, [&gated.dataset, self.system], metric_ref)?
        else {
            return Ok(None);
        };
        let Some(figure) = R::own(&sample.described(), metric_ref)?.map(descriptive) else { return Ok(None) };
        let whole = self.sample::<R>(gated, &population)?.unwrap_or(sample);
        let whole = gated.read(&whole)?;
        let judgement = match (rule.evidence, rule.timing) {
            (Some(least), _) => judge_evidence(&whole, least),
            (None, Some(least)) => judge_timing(&figure, least),
            (None, None) => judge_size(&whole, metric_ref, rule.size.unwrap_or(0)),
        };
        let title = if gated.has_runs && gated.lead(MetricSource::Forecasts).is_some() {
            format!("{} ({}s)", name(rule, None, None), R::NOUN)
        } else {
            name(rule, None, None)
        };
        Ok(Some(line(rule, &title, Some(&gated.dataset), judgement, Some((figure, &filter)))))
    }

    pub(super) fn standing(&self, rule: &Rule, gated: &GatedDataset) -> Result<Vec<RequirementResult>> {
        let mut leads = Vec::from_iter(gated.lead(MetricSource::Forecasts));
        if rule.kind != RuleKind::Timing {
            leads.extend(gated.lead(MetricSource::Runs).or(gated.lead(MetricSource::Routes)));
        }
        let mut lines = Vec::new();
        for metric_ref in leads {
            lines.extend(by_source!(metric_ref.info.source, self.of_lead(rule, gated, metric_ref))?);
        }
        Ok(lines)
    }

    pub(super) fn study(&self, rule: &Rule) -> Result<RequirementResult> {
        let studies = self.tables.study_results(self.catalog, Some(self.system))?;
        let is_wanted = |protocol: &&Protocol| {
            let study = &protocol.study;
            study.system == self.system
                && applies_to(rule, &study.dataset)
                && rule.metric.is_none_or(|metric| metric == study.metric && rule.check == study.check)
        };
        // One that came out worse is not outweighed by another that came out better.
        let best = studies
            .iter()
            .flat_map(|study| &study.protocols)
            .filter(is_wanted)
            .max_by_key(|protocol| (protocol.is_worse(), protocol.supports, protocol.standing, protocol.reached));
        let judgement = judge_study(rule, self.system, best);
        let shown = best.and_then(|protocol| Some((protocol.figure.clone()?, &protocol.filter)));
        Ok(line(rule, &name(rule, None, None), rule.dataset.as_deref(), judgement, shown))
    }
}
