//! For each claim: the classes that it has earned, and what the next one needs.

use backsight_record::words::listed;
use backsight_record::{EvidenceClass, Standing};
use backsight_view::{Course, Footing, Ladder, Protocol, Rung, StudyResult};

use super::claim;
use crate::figures::wording::setting;

fn above(earned: Option<EvidenceClass>) -> Option<EvidenceClass> {
    EvidenceClass::ALL.iter().copied().find(|&class| class > earned.unwrap_or(EvidenceClass::Unstated))
}

pub(super) fn needs(earned: Option<EvidenceClass>) -> Option<String> {
    above(earned).map(to_reach)
}

fn to_reach(next: EvidenceClass) -> String {
    let when = match next > EvidenceClass::Replay {
        true => "before their outcomes, with times that show it",
        false => "before they enter the record",
    };
    format!(
        "To reach {next}, a study with a limit of {next} or above must be registered on {next} rows {when}, and must beat its baseline."
    )
}

fn ladder(text: String, protocols: Vec<&Protocol>) -> Ladder {
    let earned = protocols.iter().filter_map(|protocol| protocol.supports).max();
    // With nothing earned, the class within reach is that of the rows that it is being tried on.
    let tried_on = protocols
        .iter()
        .filter_map(|protocol| Some(protocol.figure.as_ref()?.evidence_class.min(protocol.study.limit)))
        .max();
    let next = if earned.is_some() { above(earned) } else { above(None).max(tried_on) };
    let ids = |test: &dyn Fn(&Protocol) -> bool| {
        let mut ids: Vec<String> =
            protocols.iter().filter(|protocol| test(protocol)).map(|protocol| protocol.study.id.clone()).collect();
        ids.dedup();
        ids
    };
    let rung = |&class: &EvidenceClass| {
        let studies = ids(&|protocol| protocol.supports == Some(class));
        let footing = match earned {
            _ if !studies.is_empty() => Footing::Earned,
            Some(earned) if earned > class => Footing::Covered,
            _ if next == Some(class) => Footing::Next,
            _ => Footing::Unearned,
        };
        Rung { class, footing, studies }
    };
    let reach = match earned {
        Some(EvidenceClass::Live) => "Shown in live use, under the registered conditions alone.".to_owned(),
        Some(class) => format!("Shown {}, and not in live use.", setting(class).to_lowercase()),
        None => "Not shown in any class of evidence.".to_owned(),
    };
    let is_lost = |protocol: &Protocol| {
        protocol.standing == Standing::Registered
            && protocol.supports.is_none()
            && (protocol.course == Course::Judged || protocol.is_worse())
    };
    let lost = listed(&ids(&is_lost)).map(|studies| format!(" It was not borne out in {studies}.")).unwrap_or_default();
    Ladder {
        system: protocols.first().map(|protocol| protocol.study.system.clone()).unwrap_or_default(),
        claim: text,
        earned,
        text: format!("{reach}{lost} It says nothing of profit or safety."),
        rungs: EvidenceClass::ALL[1..].iter().map(rung).collect(),
        needs: next.map(to_reach),
        studies: ids(&|_| true),
    }
}

/// Studies make one claim if they differ only in their dataset, their dates, their size or their limit.
pub(super) fn all(studies: &[StudyResult]) -> Vec<Ladder> {
    let mut claims: Vec<(String, Vec<&Protocol>)> = Vec::new();
    for study in studies {
        // An earlier text keeps what it earned, and is otherwise superseded.
        let counts =
            |(place, protocol): &(usize, &Protocol)| protocol.supports.is_some() || place + 1 == study.protocols.len();
        for (_, protocol) in study.protocols.iter().enumerate().filter(counts) {
            let text = claim(&protocol.study);
            match claims.iter_mut().find(|(known, _)| *known == text) {
                Some((_, protocols)) => protocols.push(protocol),
                None => claims.push((text, vec![protocol])),
            }
        }
    }
    let mut ladders: Vec<Ladder> = claims.into_iter().map(|(text, protocols)| ladder(text, protocols)).collect();
    ladders.sort_by_key(|ladder| std::cmp::Reverse(ladder.earned));
    ladders
}
