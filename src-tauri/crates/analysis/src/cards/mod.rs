//! Transfer cards: what changed, what was measured, and how far that reaches.

mod components;
mod funnel;

use std::collections::BTreeSet;

use backsight_record::words::{clipped, counted, listed, to_u32};
use backsight_record::{Card, Catalog, EvidenceClass, Finite, Instant, MetricRef, Result, Stage};
use backsight_tables::RunRow;
use backsight_view::{
    Attribution, CardResult, Caveat, Condition, Difference, Figure, Filter, Finding, Group, Protocol, StudyResult,
};

use crate::Analysis;
use crate::figures::{Sample, wording};
use crate::metric_refs::{Measurable, by_source, descriptive, system_in};
use crate::versions::history_of;

const SEED: &str = "seed";

/// The baseline's rows and the candidate's.
type Cells<'a, R> = [Sample<'a, R>; 2];

/// Two regimes share no rows to pair, so the difference takes the far ends of both intervals.
fn unpaired_difference(theirs: Figure, ours: Figure, name: &str, lower_is_better: bool) -> Figure {
    let mut figure = descriptive(Figure { evidence_class: ours.evidence_class.min(theirs.evidence_class), ..ours });
    let (Some(now), Some(before)) = (figure.value, theirs.value) else { return figure };
    let Some(value) = Finite::new(now.get() - before.get()) else { return figure };
    let bounds = match (&figure.interval, &theirs.interval) {
        (Some(ours), Some(theirs)) => Some((ours.low.get() - theirs.high.get(), ours.high.get() - theirs.low.get())),
        _ => None,
    };
    let text = wording::difference(figure.metric, value.get(), bounds);
    figure.claim.text += &format!(" Unpaired, it differs from {name} by {text}.");
    let excludes_zero = bounds.is_some_and(|(low, high)| low > 0.0 || high < 0.0);
    let is_behind = (value.get() < 0.0) != lower_is_better;
    // Rows that are missing are not weighed here, so it is never called better.
    figure.claim.finding = if excludes_zero && is_behind { Finding::Worse } else { Finding::NotEstablished };
    figure.claim.difference = Some(Difference::new(value, bounds, None, text));
    figure.claim.baseline = Some(theirs.as_baseline(name, before));
    figure
}

/// "Runs passed: 27 of 30 → 19 of 30, −26.7 points (−48.1 to −5.2), worse"
fn in_words(metric_ref: &MetricRef, figure: Option<&Figure>) -> String {
    let compared =
        figure.and_then(|figure| Some((figure, figure.claim.baseline.as_ref()?, figure.claim.difference.as_ref()?)));
    let Some((figure, baseline, difference)) = compared else {
        return format!("{}: not measured on both sides", metric_ref.label());
    };
    let ours = figure.counts_or_value();
    let doubt = if difference.low.is_none() { " with no interval" } else { "" };
    format!(
        "{}: {} → {ours}, {}{doubt}, {}",
        metric_ref.label(),
        baseline.text,
        difference.text,
        figure.claim.finding.label().to_lowercase()
    )
}

/// The protocol, among those of any study whose primary metric is the local measure, that supports the most.
fn registration<'a>(card: &Card, studies: &'a [StudyResult]) -> Option<&'a Protocol> {
    let tests_it = |protocol: &&Protocol| {
        let study = &protocol.study;
        let has_same_baseline = match &card.candidate_regime {
            Some(regime) => study.within.get("regime").is_some_and(|values| values == std::slice::from_ref(regime)),
            None => study.baseline.as_ref() == Some(&card.baseline),
        };
        has_same_baseline
            && (&study.dataset, &study.system, study.metric, &study.check)
                == (&card.dataset, &card.candidate, card.local, &card.local_check)
    };
    studies.iter().flat_map(|study| &study.protocols).filter(tests_it).max_by_key(|protocol| protocol.supports)
}

/// The highest class, or every reason that there is none.
fn reach(
    result: &CardResult,
    study: Option<&Protocol>,
    mut obstacles: Vec<String>,
) -> Result<EvidenceClass, Vec<String>> {
    let card = &result.card;
    let mut classes = vec![card.limit];
    match result.attribution {
        Attribution::Isolated => {}
        Attribution::SystemComparison => obstacles.push("a system comparison attributes nothing".to_owned()),
        Attribution::Unverified => obstacles.push("the record does not show the declared change".to_owned()),
    }
    for (name, figure) in [("local", &result.local), ("downstream", &result.downstream)] {
        let must_improve = name == "local" && card.candidate_regime.is_none();
        match figure
            .as_ref()
            .filter(|figure| figure.claim.difference.as_ref().is_some_and(|difference| difference.low.is_some()))
        {
            None => obstacles.push(format!("the {name} measure has no interval")),
            Some(figure) if figure.claim.finding == Finding::Worse => {
                obstacles.push(format!("the {name} measure is worse"))
            }
            Some(figure) if must_improve && figure.claim.finding != Finding::Better => {
                obstacles.push("a local improvement is not established".to_owned())
            }
            Some(figure) => classes.push(figure.evidence_class),
        }
    }
    let required: Vec<_> = result.funnel.iter().filter(|stage| stage.required).collect();
    match required.iter().find(|stage| stage.evidence.is_none()) {
        Some(stage) => obstacles.push(format!("the {} stage is unproven", stage.stage)),
        None if required.is_empty() && card.through != Stage::Mandate => {
            obstacles.push(format!("there are no runs to follow through {}", card.through))
        }
        None => classes.extend(required.iter().filter_map(|stage| stage.evidence)),
    }
    match study {
        Some(Protocol { supports: Some(class), .. }) => classes.push(*class),
        Some(protocol) => obstacles.push(format!("the study {} supports nothing", protocol.study.id)),
        None => obstacles.push("no study registers the local measure".to_owned()),
    }
    match classes.into_iter().min().filter(|&class| class != EvidenceClass::Unstated) {
        Some(class) if obstacles.is_empty() => Ok(class),
        Some(_) => Err(obstacles),
        None => Err([obstacles, vec!["no evidence class was declared".to_owned()]].concat()),
    }
}

impl Analysis {
    fn cells<R: Measurable>(&self, card: &Card, filter: &Filter) -> Result<Option<Cells<'_, R>>> {
        let cell = |system: &String, regime: &Option<String>| {
            let group: Group = regime.iter().map(|regime| ("regime".to_owned(), regime.clone())).collect();
            let cell =
                system_in::<R>(self, filter, &card.dataset, system)?.map(|whole| whole.within(&group)).transpose()?;
            Result::<_>::Ok(cell.filter(|cell| !cell.ids.is_empty()))
        };
        let baseline = cell(&card.baseline, &card.baseline_regime)?;
        let candidate = cell(&card.candidate, &card.candidate_regime)?;
        Ok(baseline.zip(candidate).map(<[_; 2]>::from))
    }

    /// The card's fixtures and seeds as a filter, and what either side lacks of them.
    fn population<R: Measurable>(
        &self,
        card: &Card,
        metric_ref: &MetricRef,
        chosen: Option<Instant>,
        limits: &mut Vec<Caveat>,
    ) -> Result<(Filter, Vec<String>)> {
        let mut filter = Filter::default();
        let mut lacking = Vec::new();
        let Some(cells) = self.cells::<R>(card, &filter)? else { return Ok((filter, lacking)) };
        filter.conditions.extend(R::apart(&cells[1], metric_ref));
        for (dimension, noun, wanted) in [(R::KEY, "fixture", &card.fixtures), (SEED, "seed", &card.seeds)] {
            if wanted.is_empty() {
                continue;
            }
            let [theirs, ours] = [components::values(&cells[0], dimension)?, components::values(&cells[1], dimension)?];
            if theirs.is_empty() && ours.is_empty() {
                limits.push(Caveat::SeedsOnTrust);
                continue;
            }
            let was_there = cells[1].rows().any(|row| row.facts().clock.entered < chosen);
            if was_there && ours.iter().any(|name| !wanted.contains(name)) {
                lacking.push(format!("its {noun}s were picked from among rows that were already recorded"));
            }
            // Two regimes cannot both hold a fixture.
            let is_there = |name: &String| {
                if card.candidate_regime.is_some() && noun == "fixture" {
                    theirs.contains(name) || ours.contains(name)
                } else {
                    theirs.contains(name) && ours.contains(name)
                }
            };
            let absent: Vec<&str> = wanted.iter().filter(|name| !is_there(name)).map(String::as_str).collect();
            if !absent.is_empty() {
                let names = clipped(&absent.join(", "), 80);
                lacking.push(format!("a side lacks {} ({names})", counted(to_u32(absent.len()), noun)));
            }
            filter.conditions.extend(wanted.iter().map(|name| Condition::new(dimension, name)));
        }
        Ok((filter, lacking))
    }

    fn measured<R: Measurable>(&self, card: &Card, filter: &Filter, metric_ref: &MetricRef) -> Result<Option<Figure>> {
        let Some([theirs, ours]) = self.cells::<R>(card, filter)? else { return Ok(None) };
        let Some(regime) = &card.baseline_regime else {
            return R::versus(&R::pair(&ours, &card.baseline, metric_ref)?, &card.baseline, metric_ref);
        };
        let before = R::own(&theirs.described(), metric_ref)?;
        let now = R::own(&ours.described(), metric_ref)?;
        let (Some(before), Some(now)) = (before, now) else { return Ok(None) };
        Ok(Some(unpaired_difference(before, now, regime, R::lower_is_better(&ours, metric_ref))))
    }

    /// `chosen` is when its fixtures and seeds were last set.
    fn card(
        &self,
        card: &Card,
        [local, downstream]: [MetricRef; 2],
        chosen: Option<Instant>,
        studies: &[StudyResult],
    ) -> Result<CardResult> {
        let mut limits = Vec::new();
        let (filter, mut obstacles) =
            by_source!(local.info.source, self.population(card, &local, chosen, &mut limits))?;
        let components = by_source!(local.info.source, self.components(card, &filter))?;
        let (attribution, changed) = components::attribute(card, &components, &mut limits);
        let runs = self.cells::<RunRow>(card, &filter)?;
        let standing = runs.iter().flatten().flat_map(Sample::rows).filter(|row| !row.facts.retracted);
        let traces: BTreeSet<String> = standing.filter_map(|row| Some(row.trace.as_ref()?.to_string())).collect();
        let strays = card.traces.iter().filter(|hash| !traces.contains(&hash.to_lowercase())).count();
        if strays > 0 {
            obstacles.push(format!("it names {} that neither side's runs have", counted(to_u32(strays), "trace")));
        }
        if traces.is_empty() {
            limits.push(Caveat::NoTrace);
        }
        let measures = [
            by_source!(local.info.source, self.measured(card, &filter, &local))?,
            by_source!(downstream.info.source, self.measured(card, &filter, &downstream))?,
        ];
        let study = registration(card, studies);
        let measured = format!(
            "Local. {}. Downstream. {}.",
            in_words(&local, measures[0].as_ref()),
            in_words(&downstream, measures[1].as_ref())
        );
        let [local, downstream] = measures;
        let result = CardResult {
            card: card.clone(),
            history: Vec::new(),
            measured,
            reach: String::new(),
            supports: None,
            study: study.map(|protocol| protocol.study.id.clone()),
            funnel: runs.map(|cells| funnel::of(card, &cells)).unwrap_or_default(),
            traces: traces.into_iter().collect(),
            attribution,
            changed,
            components,
            local,
            downstream,
            filter,
            limits,
        };
        Ok(match reach(&result, study, obstacles) {
            Ok(class) => CardResult {
                supports: Some(class),
                reach: format!(
                    "It supports {class} evidence as far as {}, and nothing above it. It does not show that anything is profitable or safe.",
                    card.through
                ),
                ..result
            },
            Err(obstacles) => CardResult {
                reach: format!("It supports nothing: {}.", listed(&obstacles).unwrap_or_default()),
                ..result
            },
        })
    }

    /// Whether any of the candidate's runs or forecasts was recorded before a time.
    fn has_candidate_rows_before(&self, card: &Card, time: Option<Instant>) -> bool {
        let is_its = |dataset: &str, system: &str| dataset == card.dataset && system == card.candidate;
        let runs = self.runs.rows.iter().filter(|row| is_its(&row.key.dataset, &row.key.system));
        let forecasts = self.forecasts.rows.iter().filter(|row| is_its(&row.dataset, &row.system));
        runs.map(|row| &row.facts).chain(forecasts.map(|row| &row.facts)).any(|facts| facts.clock.entered < time)
    }

    /// Newest first.
    pub(crate) fn cards(
        &self,
        catalog: &Catalog,
        studies: &[StudyResult],
        candidate: Option<&str>,
    ) -> Result<Vec<CardResult>> {
        let mut entries: Vec<_> = catalog.cards.values().collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.first_recorded()));
        let mut results = Vec::new();
        for entry in entries {
            let Some(edition) = entry.current() else { continue };
            let card = &edition.plan;
            if candidate.is_some_and(|system| system != card.candidate) {
                continue;
            }
            let Some(metric_refs) = card.metric_refs() else { continue };
            let is_alike = |other: &Card| {
                other.fixtures == card.fixtures && other.seeds == card.seeds && other.candidate == card.candidate
            };
            let live: Vec<_> = entry.live().collect();
            let unchanged = live.iter().rev().take_while(|revision| is_alike(&revision.record.plan));
            let chosen = unchanged.last().map(|revision| revision.stamp.time);
            let mut result = self.card(card, metric_refs, chosen, studies)?;
            result.history = history_of(catalog, entry);
            let written = live.iter().map(|revision| revision.stamp.time).max();
            if result.study.is_some() && self.has_candidate_rows_before(card, written) {
                result.limits.push(Caveat::CardWrittenLate);
            }
            results.push(result);
        }
        Ok(results)
    }
}
