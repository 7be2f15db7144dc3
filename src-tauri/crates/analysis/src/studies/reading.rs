//! A study's primary metric, read as its protocol says.

use backsight_record::words::{counted, to_u32};
use backsight_record::{EvidenceClass, Finite, Gap, Instant, Metric, MetricRef, Result, Standing, Study, Timing};
use backsight_tables::Facts;
use backsight_view::{Baseline, BaselineName, Caveat, Course, Figure, Filter, Finding, RowRule, Rows};

use super::{Times, rival};
use crate::Analysis;
use crate::edge::anytime_mean;
use crate::figures::{BaselineKind, BaselineScores, GradedSample, PairedScores, Sample, test_family, wording};
use crate::metric_refs::{Measurable, descriptive, measured_in, stressed};

pub(super) struct StudyProgress {
    pub course: Course,
    pub standing: Standing,
    pub figure: Option<Figure>,
    pub filter: Filter,
    pub reached: u32,
    pub noun: &'static str,
}

pub(super) fn starting(study: &Study, began: Instant) -> Option<RowRule> {
    let outcomes = study.limit > EvidenceClass::Replay;
    study.starts_now.then(|| RowRule::After { time_us: began.timestamp_micros().to_string(), outcomes })
}

/// Rule 7: the highest class that a plan fixed at this time can earn from a row. Nothing if it was too late for it.
fn earnable(facts: &Facts, fixed: Instant, of_trials: bool) -> Option<EvidenceClass> {
    let is_foreseen =
        facts.clock.knowable.is_some_and(|knowable| knowable > fixed) && (of_trials || facts.timing != Timing::Untimed);
    match facts.evidence {
        class if class > EvidenceClass::Replay && is_foreseen => Some(class),
        class => facts.clock.entered.is_some_and(|entered| entered > fixed).then_some(class.min(EvidenceClass::Replay)),
    }
}

/// At a fixed size, a threshold is beaten by the bound of the interval.
fn against_threshold<R: Measurable>(
    sample: &Sample<R>,
    study: &Study,
    metric_ref: &MetricRef,
    threshold: Finite,
) -> Result<Option<Figure>> {
    let Some(mut figure) = R::own(&sample.described(), metric_ref)?.map(descriptive) else { return Ok(None) };
    let measure = R::measure(sample, metric_ref);
    let lower_is_better = R::lower_is_better(sample, metric_ref);
    let unanswered = sample.unanswered(&measure).count() + R::unmeasured(&figure);
    let beyond =
        |(low, high): (f64, f64), is_below: bool| if is_below { high < threshold.get() } else { low > threshold.get() };
    let known = R::own(&sample.described().with_rule(RowRule::Known(measure))?, metric_ref)?
        .and_then(|known| stressed(&known, 0, metric_ref));
    let (finding, verdict) = match (stressed(&figure, unanswered, metric_ref), known) {
        (Some(bounds), _) if beyond(bounds, lower_is_better) => {
            (Finding::Better, format!("It beats {}.", rival(study)))
        }
        (_, Some(bounds)) if beyond(bounds, !lower_is_better) => {
            (Finding::Worse, format!("It does worse than {}.", rival(study)))
        }
        _ => (Finding::NotEstablished, format!("An edge over {} is not established.", rival(study))),
    };
    let text = wording::value(figure.metric, threshold.get());
    figure.claim.baseline =
        Some(Baseline { name: BaselineName::Threshold, value: threshold, k: None, n: figure.n, text });
    figure.claim.finding = finding;
    figure.claim.text += &format!(" {verdict}");
    Ok(Some(figure))
}

/// Valid however often it is read. Its units weigh alike.
fn in_sequence<R: Measurable>(sample: &Sample<R>, study: &Study, metric_ref: &MetricRef) -> Result<Figure> {
    let other = study.baseline.as_ref().map(|baseline| sample.peer(baseline)).transpose()?;
    let mut graded_sample = GradedSample::new(sample, R::measure(sample, metric_ref));
    if let Some(other) = &other {
        graded_sample.rest_on(&GradedSample::new(other, graded_sample.measure.clone()));
    }
    let values = R::values(sample, &graded_sample.counted, metric_ref);
    let mut figure = anytime_mean(&graded_sample, metric_ref.info.metric, &values);
    figure.display.label = metric_ref.label();
    if figure.n > 0 {
        let counts = match metric_ref.info.metric {
            Metric::Brier => figure.display.counts.clone(),
            _ => graded_sample.rate(Metric::HitRate).display.counts,
        };
        figure.claim.text = format!(
            "{}, the mean over {} is {} ({}: {counts}).",
            wording::setting(figure.evidence_class),
            graded_sample.dependence.counted(),
            figure.display.value,
            metric_ref.label()
        );
    }
    let paired_scores = |_, rows: &[&R]| match study.threshold {
        Some(threshold) => {
            let rival = BaselineScores {
                name: BaselineName::Threshold,
                values: vec![threshold.get(); rows.len()],
                kind: BaselineKind::Measured,
            };
            Some(PairedScores {
                ours: R::values(sample, rows, metric_ref),
                baselines: vec![rival],
                lower_is_better: metric_ref.info.lower_is_better,
                answers: None,
            })
        }
        None => R::paired_scores(sample, rows, study.baseline.as_deref(), metric_ref),
    };
    test_family(&[graded_sample], std::slice::from_mut(&mut figure), paired_scores);
    Ok(figure)
}

/// Sets the class of evidence that a figure of these rows supports, if any. `fixed` is when the plan was last fixed.
fn promote<R: Measurable>(figure: &mut Figure, rows: &[&R], study: &Study, fixed: Instant) -> Standing {
    let earned: Vec<EvidenceClass> = rows.iter().filter_map(|row| earnable(row.facts(), fixed, R::OF_TRIALS)).collect();
    let late = rows.len() - earned.len();
    if late > 0 {
        figure.claim.limits.insert(0, Caveat::PlanTooLate(Rows::new(to_u32(late), R::NOUN)));
        figure.claim.next = Some("Register a study that starts now, and record new rows under it.".to_owned());
        return Standing::Exploratory;
    }
    if figure.claim.finding != Finding::Better {
        return Standing::Registered;
    }
    if rows.iter().any(|row| row.facts().evidence == EvidenceClass::Replay && row.lacks_cutoff()) {
        figure.claim.text += " But with no knowledge cutoff stated, that supports no promotion.";
        figure.claim.next = Some("Declare the last day that its model was trained on, or none.".to_owned());
    } else if let Some(weakest) = earned.into_iter().min() {
        if weakest < figure.evidence_class {
            figure.claim.limits.push(Caveat::PlanMayPostdate);
        }
        let class = weakest.min(figure.evidence_class).min(study.limit);
        figure.claim.supports = (class != EvidenceClass::Unstated).then_some(class);
    }
    Standing::Registered
}

impl Analysis {
    pub(super) fn read_study<R: Measurable>(
        &self,
        study: &Study,
        metric_ref: &MetricRef,
        times: Times,
    ) -> Result<StudyProgress> {
        let (system, filter) =
            measured_in::<R>(self, &Filter::of_study(study), [&study.dataset, &study.system], metric_ref)?;
        let mut reading = StudyProgress {
            course: Course::Waiting,
            standing: Standing::Registered,
            figure: None,
            filter,
            reached: 0,
            noun: R::NOUN,
        };
        let Some(mut sample) = system else { return Ok(reading) };
        // It was named beforehand, so it is not the luckiest of several.
        sample.systems = 1;
        if !R::OF_TRIALS {
            // A promotion must not rest on abstentions that could have been chosen afterwards.
            sample = sample.with_rule(RowRule::Gaps([&Gap::IN_EVERY_VIEW[..], &[Gap::Abstained]].concat()))?;
        }
        if let Some(start) = starting(study, times.began) {
            sample = sample.with_rule(start)?;
        }
        if let Some(baseline) = &study.baseline {
            sample = R::pair(&sample, baseline, metric_ref)?;
        }
        let measure = R::measure(&sample, metric_ref);
        let sample = sample.with_rule(match study.size {
            Some(size) => RowRule::First { size, measure: measure.clone() },
            None => RowRule::Sequential(measure.clone()),
        })?;
        reading.reached = to_u32(sample.arrived(&measure).count());
        reading.course = match study.size {
            _ if reading.reached == 0 => Course::Waiting,
            Some(size) if reading.reached < size => Course::Running,
            Some(_) => Course::Judged,
            None => Course::OpenEnded,
        };
        let figure = match (study.size, &study.baseline, study.threshold) {
            (None, ..) => Some(in_sequence(&sample, study, metric_ref)?),
            (_, Some(baseline), _) => R::versus(&sample, baseline, metric_ref)?,
            (_, _, Some(threshold)) => against_threshold(&sample, study, metric_ref, threshold)?,
            _ => R::own(&sample, metric_ref)?,
        };
        let Some(mut figure) = figure else { return Ok(reading) };
        if let Some(size) = study.size
            && reading.course != Course::Judged
        {
            figure = descriptive(figure);
            figure.claim.text += &format!(" It is judged once, at {}, and not before.", counted(size, R::NOUN));
            figure.claim.next =
                Some(format!("Record {}.", counted(size - reading.reached, &format!("more {}", R::NOUN))));
        } else if reading.course == Course::Waiting {
            figure = descriptive(figure);
        }
        let theirs = study.baseline.as_ref().map(|baseline| sample.peer(baseline)).transpose()?;
        let ours = sample.rows().filter(|row| !sample.is_outside_study(row.facts()));
        let withdrawn = ours
            .chain(theirs.iter().flat_map(Sample::rows))
            .filter(|row| row.facts().clock.withdrawn > Some(times.began))
            .count();
        if withdrawn > 0 && figure.claim.finding == Finding::Better {
            figure.claim.finding = Finding::NotEstablished;
            figure.claim.text += &format!(
                " But the study lost {} to retraction after it began, so an edge is not established.",
                counted(to_u32(withdrawn), R::NOUN)
            );
        }
        let arrived: Vec<&R> = sample.arrived(&measure).collect();
        reading.standing = promote(&mut figure, &arrived, study, times.fixed);
        figure.standing = reading.standing;
        Ok(StudyProgress { figure: Some(figure), ..reading })
    }
}
