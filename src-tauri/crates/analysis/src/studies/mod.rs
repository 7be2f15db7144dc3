//! Registered studies: each text of one, with its result, and what that promotes (rule 7).

mod drafts;
mod ladder;
mod reading;
mod spending;

use backsight_record::words::{count, counted, listed, to_u32};
use backsight_record::{
    Catalog, CheckKind, Error, Finite, Instant, Result, RevisionHistory, RunStatus, Stamp, Standing, Study,
    StudyEdition, within_in_words,
};
use backsight_tables::KIND;
use backsight_view::{Caveat, Course, Filter, Finding, Protocol, Studies, StudyResult};

pub(crate) use self::drafts::free_id;
use self::reading::StudyProgress;
use crate::Analysis;
use crate::figures::wording;
use crate::metric_refs::by_source;

/// "its own baselines", "desk-1" or "a threshold of 80.0%"
fn rival(study: &Study) -> String {
    match (&study.baseline, study.threshold) {
        (Some(baseline), _) => baseline.clone(),
        (None, Some(threshold)) => format!("a threshold of {}", wording::limit(study.metric, threshold.get())),
        (None, None) => "its own baselines".to_owned(),
    }
}

/// What a study would show, without where it is shown.
fn claim(study: &Study) -> String {
    let mut within = study.within.clone();
    within.retain(|dimension, kinds| dimension != KIND || kinds != &[CheckKind::ModelDependent.name()]);
    let within = within_in_words(&within).map(|within| format!(", where {within}")).unwrap_or_default();
    let metric = study.metric_ref().map_or_else(|| study.metric.to_string(), |metric_ref| metric_ref.label());
    format!("{metric}: {} beats {}{within}", study.system, rival(study))
}

fn design(study: &Study) -> String {
    let mut parts = vec![format!("In {}", study.dataset)];
    parts.extend(Filter::of_study(study).dates_in_words());
    if study.last_only {
        parts.push("each question's last forecast".to_owned());
    }
    if study.starts_now {
        parts.push("from its registration on".to_owned());
    }
    let end = study.size.map_or_else(|| "Open-ended".to_owned(), |size| format!("Judged once, at {}", count(size)));
    format!("{}. {}. {end}, and promotes to {} at most.", claim(study), parts.join(", "), study.limit)
}

/// "size: 100 → 200", for each field that differs.
fn changes(before: &Study, after: &Study) -> Vec<String> {
    fn maybe(value: &Option<impl ToString>) -> String {
        value.as_ref().map_or_else(|| "none".to_owned(), ToString::to_string)
    }
    let amount =
        |study: &Study, value: Option<Finite>| maybe(&value.map(|value| wording::limit(study.metric, value.get())));
    let fields = |study: &Study| {
        [
            ("hypothesis", study.hypothesis.clone()),
            ("dataset", study.dataset.clone()),
            ("system", study.system.clone()),
            ("metric", study.metric.to_string()),
            ("check", maybe(&study.check)),
            ("baseline", maybe(&study.baseline)),
            ("threshold", amount(study, study.threshold)),
            ("population", maybe(&within_in_words(&study.within))),
            ("from", maybe(&study.from)),
            ("to", maybe(&study.to)),
            ("last only", study.last_only.to_string()),
            ("starts now", study.starts_now.to_string()),
            ("size", maybe(&study.size)),
            ("expected low", amount(study, study.expected_low)),
            ("expected high", amount(study, study.expected_high)),
            ("cost cap", maybe(&study.cost_cap)),
            ("limit", study.limit.to_string()),
        ]
    };
    let differing = fields(before).into_iter().zip(fields(after)).filter(|(old, new)| old != new);
    differing.map(|((name, old), (_, new))| format!("{name}: {old} → {new}")).collect()
}

fn expectation(study: &Study, value: Option<f64>) -> Option<String> {
    let [low, high] = [study.expected_low, study.expected_high].map(|bound| bound.map(|bound| bound.get()));
    let written = |value: f64| wording::value(study.metric, value);
    let range = match (low, high) {
        (None, None) => return None,
        (Some(low), None) => format!("at least {}", written(low)),
        (None, Some(high)) => format!("at most {}", written(high)),
        (Some(low), Some(high)) => format!("{} to {}", written(low), written(high)),
    };
    let Some(value) = value else { return Some(format!("Expected {range}.")) };
    let side = if low.is_some_and(|low| value < low) {
        "below"
    } else if high.is_some_and(|high| value > high) {
        "above"
    } else {
        "within"
    };
    Some(format!("Expected {range}. {} is {side} that.", written(value)))
}

fn headline(
    study: &Study,
    StudyProgress { course, standing, figure, .. }: &StudyProgress,
    progress: &str,
    is_amended: bool,
) -> String {
    let claim = match figure {
        Some(figure) if *course != Course::Waiting => &figure.claim,
        _ => return "Nothing in its population is scored yet.".to_owned(),
    };
    let result = match claim.finding {
        _ if *course == Course::Running => format!("At {progress}, it is not judged yet"),
        Finding::Better => format!("It beats {}", rival(study)),
        Finding::Worse => format!("It does worse than {}", rival(study)),
        _ => format!("An edge over {} is not established", rival(study)),
    };
    match (standing, claim.supports) {
        (Standing::Exploratory, _) => {
            format!(
                "It was {} too late, so it is exploratory and supports nothing. {result}.",
                if is_amended { "amended" } else { "registered" }
            )
        }
        (_, Some(class)) => format!("{result}. That supports {class} evidence, and nothing above it."),
        (_, None) if *course == Course::Running => format!("{result}."),
        (_, None) => format!("{result}, so it supports nothing."),
    }
}

/// How many studies stand each way.
fn summary(studies: &[StudyResult], system: Option<&str>) -> String {
    // What an earlier protocol earned is kept.
    let best: Vec<&Protocol> =
        studies.iter().filter_map(|study| study.protocols.iter().max_by_key(|protocol| protocol.supports)).collect();
    let share = |test: fn(&Protocol) -> bool, one: &str, many: &str| {
        let matching = best.iter().filter(|protocol| test(protocol)).count();
        match matching {
            0 => None,
            1 => Some(format!("1 {one}")),
            several => Some(format!("{} {many}", count(to_u32(several)))),
        }
    };
    let parts = [
        share(|own| own.supports.is_some(), "supports a claim", "support a claim"),
        share(
            |own| own.standing == Standing::Registered && own.supports.is_none() && own.course == Course::Judged,
            "was judged and supports nothing",
            "were judged and support nothing",
        ),
        share(
            |own| own.standing == Standing::Registered && own.supports.is_none() && own.course != Course::Judged,
            "is under way",
            "are under way",
        ),
        share(|own| own.standing == Standing::Exploratory, "was registered too late", "were registered too late"),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    let Some(parts) = listed(&parts) else {
        let on = system.map(|system| format!(" on {system}")).unwrap_or_default();
        return format!("No study is registered{on}, so every figure is exploratory.");
    };
    let noun = if studies.len() == 1 { "study" } else { "studies" };
    format!("Of {} {noun}, {parts}.", count(to_u32(studies.len())))
}

/// When a study began, and when the way that it is analysed was last fixed.
#[derive(Clone, Copy)]
struct Times {
    began: Instant,
    fixed: Instant,
}

impl Analysis {
    fn protocol(
        &self,
        catalog: &Catalog,
        edition: &StudyEdition,
        stamp: &Stamp,
        times: Times,
        in_force: &Study,
    ) -> Result<Protocol> {
        let study = &edition.plan;
        let metric_ref = study.metric_ref().ok_or_else(|| Error::internal("a study has no metric"))?;
        let mut reading = by_source!(metric_ref.info.source, self.read_study(study, &metric_ref, times))?;
        let (spent, spend) = self.spending(study, times.began)?;
        let over_cap = spent.zip(study.cost_cap).is_some_and(|(spent, cap)| spent > cap);
        if let Some(claim) = reading.figure.as_mut().map(|figure| &mut figure.claim) {
            // Lowering the limit holds for what was already earned.
            claim.supports = claim.supports.map(|class| class.min(in_force.limit));
            if over_cap {
                claim.limits.push(Caveat::OverCostCap { spend: spend.clone() });
            }
            if let Some(class) = claim.supports {
                claim.text += &format!(
                    " As the primary metric of the study {}, it supports {class} evidence, and nothing above it.",
                    study.id
                );
                claim.limits.push(Caveat::NoPromise);
                claim.next = ladder::needs(Some(class));
            }
        }
        let progress = match study.size {
            Some(size) => {
                let missing = reading.figure.as_ref().and_then(|figure| figure.non_passes.get(&RunStatus::Missing));
                let missing = missing.map(|&runs| format!(", with {} more missing", count(runs))).unwrap_or_default();
                format!("{} of {}{missing}", count(reading.reached), counted(size, reading.noun))
            }
            None => format!("{}, open-ended", counted(reading.reached, reading.noun)),
        };
        Ok(Protocol {
            study: study.clone(),
            authorship: catalog.authorship(stamp, edition.reason.as_ref()),
            changes: Vec::new(),
            headline: headline(study, &reading, &progress, times.fixed > times.began),
            design: design(study),
            expectation: expectation(study, reading.figure.as_ref().and_then(|figure| Some(figure.value?.get()))),
            supports: reading.figure.as_ref().and_then(|figure| figure.claim.supports),
            course: reading.course,
            standing: reading.standing,
            figure: reading.figure,
            filter: reading.filter,
            reached: reading.reached,
            progress,
            spent,
            spend,
            over_cap,
        })
    }

    /// How a study would stand if it were registered, or amended, at the evaluation time.
    pub fn preview_study(&self, catalog: &Catalog, study: &Study, now: Instant) -> Result<Option<Protocol>> {
        let stamp = Stamp { batch: "".into(), author: "".into(), time: now, backdated: false };
        let edition = StudyEdition { plan: study.clone(), reason: None };
        let earlier = catalog
            .studies
            .get(&study.id)
            .into_iter()
            .flat_map(RevisionHistory::live)
            .map(|revision| (&revision.record, &*revision.stamp));
        Ok(self.protocols(catalog, earlier.chain([(&edition, &stamp)]).collect())?.pop())
    }

    /// When the store is known to have held a plan. For one stamped by a clock that had gone back, only the next batch
    /// with a sound time shows that.
    fn held_by(&self, catalog: &Catalog, stamp: &Stamp) -> Instant {
        if !stamp.backdated {
            return stamp.time;
        }
        let mut later = catalog.batches.iter().map(|(other, _)| other).skip_while(|other| other.batch != stamp.batch);
        later.find(|other| !other.backdated).map_or(stamp.time.max(self.at), |other| other.time)
    }

    fn protocols(&self, catalog: &Catalog, editions: Vec<(&StudyEdition, &Stamp)>) -> Result<Vec<Protocol>> {
        let (Some((_, first)), Some((last, _))) = (editions.first(), editions.last()) else { return Ok(Vec::new()) };
        let began = self.held_by(catalog, first);
        let mut times = Times { began, fixed: began };
        let mut protocols: Vec<Protocol> = Vec::new();
        for (edition, stamp) in &editions {
            let before = protocols.last().map(|protocol| &protocol.study);
            if before.is_some_and(|before| !edition.plan.is_analysed_as(before)) {
                times.fixed = self.held_by(catalog, stamp);
            }
            let changes = before.map(|before| changes(before, &edition.plan)).unwrap_or_default();
            protocols.push(Protocol { changes, ..self.protocol(catalog, edition, stamp, times, &last.plan)? });
        }
        Ok(protocols)
    }

    /// Newest first. With a system, only those that were ever about it.
    pub(crate) fn study_results(&self, catalog: &Catalog, system: Option<&str>) -> Result<Vec<StudyResult>> {
        let is_about = |entry: &RevisionHistory<StudyEdition>, system: &str| {
            entry.revisions().iter().any(|revision| revision.record.plan.system == system)
        };
        let mut entries: Vec<_> = catalog
            .studies
            .values()
            .filter(|entry| entry.stands() && system.is_none_or(|system| is_about(entry, system)))
            .collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.first_recorded()));
        let result = |entry: &RevisionHistory<StudyEdition>| {
            let study = &entry.last_known().plan;
            // One that was withdrawn and registered again was tried twice.
            let tries = |other: &RevisionHistory<StudyEdition>| {
                other.revisions().iter().filter(|revision| revision.record.reason.is_none()).count()
            };
            let tried =
                to_u32(catalog.studies.values().filter(|other| is_about(other, &study.system)).map(tries).sum());
            let mut protocols =
                self.protocols(catalog, entry.live().map(|revision| (&revision.record, &*revision.stamp)).collect())?;
            if tried > 1 {
                for figure in protocols.iter_mut().filter_map(|protocol| protocol.figure.as_mut()) {
                    figure.claim.limits.push(Caveat::StudiesTried { studies: tried, system: study.system.clone() });
                }
            }
            Ok(StudyResult { id: study.id.clone(), protocols, tried })
        };
        entries.into_iter().map(result).collect()
    }

    /// With a system, only its own studies and the cards that it is the candidate of.
    pub fn studies(&self, catalog: &Catalog, system: Option<&str>) -> Result<Studies> {
        let studies = self.study_results(catalog, system)?;
        let cards = self.cards(catalog, &studies, system)?;
        Ok(Studies { headline: summary(&studies, system), ladders: ladder::all(&studies), studies, cards })
    }
}
