//! A finding in words: what it is, what overruled it, and what would say more.

use backsight_record::words::{count, counted};
use backsight_record::{Metric, Timing};
use backsight_tables::Graded;
use backsight_view::{AnsweredOnly, Caveat, Figure, Finding, Power, Veto};

use super::dependence::Dependence;
use super::pairing::Pairing;
use super::{GradedSample, wording};

const STUDY_IT: &str = "Register a study of it, and judge that on new forecasts.";

/// `strongest` is the baseline that the claim has. `family` is how many slices were tested together.
pub(super) fn explain<R: Graded>(
    figure: &mut Figure,
    strongest: Option<&Pairing>,
    graded_sample: &GradedSample<R>,
    family: u32,
) {
    let Some((pairing, baseline)) = strongest.zip(figure.claim.baseline.as_ref()) else {
        if figure.n > 0 {
            figure.claim.text +=
                " With every outcome alike there is no baseline to beat, so an edge is not established.";
        }
        figure.claim.next.get_or_insert_with(|| format!("Import outcomes for more {}s.", R::NOUN));
        return;
    };
    let against = format!("{} ({})", pairing.name.phrase(), baseline.text);
    let claim = &figure.claim;
    let (verdict, next) = match (claim.finding, &claim.answered_only, claim.veto) {
        (_, Some(answered_only), _) => overturned(answered_only, &against),
        (_, _, Some(veto)) => {
            let side = if pairing.lead > 0.0 { "ahead of" } else { "behind" };
            let (why, next) = vetoed(veto, figure, graded_sample, family);
            (format!("It is {side} {against}, but {why}, so that is not established."), next)
        }
        (Finding::Better, ..) => {
            (format!("It beats {against}."), confirming(figure.timing, graded_sample.is_of_trials()).to_owned())
        }
        (Finding::Worse, ..) => (
            format!("It does worse than {against}."),
            "Open the rows that it got wrong, and look for what they share.".to_owned(),
        ),
        _ => (
            format!("An edge over {against} is not established."),
            shortfall(figure.metric, claim.power.as_ref(), &graded_sample.dependence, R::NOUN),
        ),
    };
    let claim = &mut figure.claim;
    if claim.veto == Some(Veto::Slices) {
        claim.limits.insert(0, Caveat::OneOfSlices(family));
    }
    if claim.finding == Finding::NotEstablished
        && claim.answered_only.is_none()
        && let Some(day) = &claim.first_found
    {
        claim.limits.insert(0, Caveat::Lapsed { day: day.clone() });
    }
    claim.text = format!("{} {verdict}", claim.text);
    claim.next.get_or_insert(next);
}

fn overturned(AnsweredOnly { unanswered, tipping_rows, .. }: &AnsweredOnly, against: &str) -> (String, String) {
    let verdict = format!(
        "On the answered rows alone it beats {against}. Counting the {} as wrong overturns that ({} would tip it), so an edge is not established.",
        counted(*unanswered, "unanswered row"),
        count(*tipping_rows)
    );
    (verdict, "Answer every question in time or abstain beforehand, and import every outcome that is due.".to_owned())
}

/// A clause that says why, and what would say more.
fn vetoed<R: Graded>(veto: Veto, figure: &Figure, graded_sample: &GradedSample<R>, family: u32) -> (String, String) {
    match veto {
        Veto::Turns => (
            "its answers are not shown to change when the outcomes do, and a lasting lean can be ahead by luck"
                .to_owned(),
            format!("Record more {}s on which its answers and the outcomes vary.", graded_sample.dependence.noun),
        ),
        Veto::SlowDependence => (
            "results can run alike for long stretches, and this record is too short to rule that out".to_owned(),
            "Record a longer stretch of time.".to_owned(),
        ),
        Veto::Systems => (
            format!(
                "among the {} in this dataset luck could do that for one",
                counted(graded_sample.sample.systems, "system")
            ),
            STUDY_IT.to_owned(),
        ),
        Veto::Slices | Veto::Unanswered => (
            format!("among {} luck could do that for one", counted(family, "slice")),
            shortfall(figure.metric, figure.claim.power.as_ref(), &graded_sample.dependence, R::NOUN),
        ),
    }
}

fn confirming(timing: Timing, is_of_trials: bool) -> &'static str {
    match timing {
        _ if is_of_trials => "Confirm it on new cases, under a plan fixed beforehand.",
        Timing::Untimed => "Give each forecast the time that it was made, and its question the time that it closed.",
        Timing::Declared => "Confirm it on new forecasts, imported before their questions close.",
        Timing::Witnessed => "Confirm it on new forecasts, under a plan fixed beforehand.",
    }
}

fn shortfall(metric: Metric, power: Option<&Power>, dependence: &Dependence, noun: &str) -> String {
    let Some(power) = power else { return format!("Record more {}s.", dependence.noun) };
    let smallest = wording::margin(metric, power.smallest_edge.get());
    let more = power.more_rows.map_or_else(
        || "More rows help only if they show an edge that these do not.".to_owned(),
        |rows| {
            format!(
                "The observed edge would need about {} more {noun}s like these, on new {}s.",
                count(rows),
                dependence.noun
            )
        },
    );
    format!("On {}, the smallest edge that could have been shown is {}. {more}", dependence.counted(), smallest)
}
