//! The rows that could hide a wrong result. Each counts against a system until a person accepts it.

use std::collections::{BTreeMap, HashSet};

use backsight_record::words::{count, counted, listed, tally};
use backsight_record::{
    Filter, Fulfilment, Gap, GapLine, Gauge, Material, Measure, Part, PlacedBy, RequirementResult, Result, Rule, Sieve,
    WayOut,
};

use super::judgement::{Judgement, line, unproven};
use super::{Gate, Holding};
use crate::figures::Sample;
use crate::gauges::{Gauged, system_in};
use crate::tables::{ForecastRow, Graded, RunRow, Version};

/// Two forecasters seldom answer exactly the same questions, so this share may be lacking.
const MOST_QUESTIONS_LEFT_OUT: f64 = 0.01;

fn strands<R: Graded>(sample: &Sample<R>) -> HashSet<u32> {
    sample.rows().map(R::facts).filter(|facts| !facts.retracted).map(|facts| facts.strand).collect()
}

impl<'a> Gate<'a> {
    /// The version whose cases or questions this one owes: the one in use, else the one before it that shares some.
    fn owed_to<R: Gauged>(&self, ours: &Sample<R>) -> Result<Option<&'a Version>> {
        let (versions, dataset) = (self.tables.versions(), ours.id.dataset.as_str());
        if let Some(baseline) = self.baseline.filter(|baseline| baseline.datasets.contains(dataset)) {
            return Ok(Some(baseline));
        }
        // Names with nothing in common say nothing of which came first.
        let stem = |name: &str| name.replace(char::is_numeric, "");
        let is_unordered = |other: &&Version| {
            other.placed_by == PlacedBy::Name
                && other.datasets.contains(dataset)
                && stem(&other.system) != stem(self.system)
        };
        let asked = strands(ours);
        for other in versions.before(self.system, dataset).chain(versions.list.iter().filter(is_unordered)) {
            let shared = strands(&ours.peer(&other.system)?).intersection(&asked).count();
            if shared * 2 >= asked.len() {
                return Ok(Some(other));
            }
        }
        Ok(None)
    }

    /// How many of the other's scored questions, within this one's days, it has no row for.
    fn questions_left_out(ours: &Sample<ForecastRow>, other: &Version, measure: &Measure) -> Result<u32> {
        let days = || ours.rows().filter(|row| !row.facts.retracted).map(|row| row.facts.day);
        let period = days().min()..=days().max();
        let theirs = ours.peer(&other.system)?;
        let scored = theirs
            .rows()
            .filter(|row| row.grade(measure).is_in(Part::Counted) && period.contains(&Some(row.facts.day)));
        let owed: HashSet<u32> = scored.map(|row| row.facts.strand).collect();
        let answered: HashSet<u32> = ours.rows().map(|row| row.facts.strand).collect();
        let lacking = owed.difference(&answered).count();
        let is_same_questions = (owed.len() - lacking) * 2 >= answered.len();
        let is_many = lacking as f64 > MOST_QUESTIONS_LEFT_OUT * owed.len() as f64;
        Ok(if is_same_questions && is_many { tally(lacking) } else { 0 })
    }

    /// Counts the gaps in one dataset, and notes whose rows are owed there.
    pub(super) fn find_gaps(&self, holding: &mut Holding) -> Result<()> {
        let (all, mut counts) = (Filter::default(), BTreeMap::<Gap, u32>::new());
        let forecasts = system_in::<ForecastRow>(self.tables, &all, &holding.dataset, self.system)?;
        if let Some((ours, gauge)) = forecasts.zip(holding.lead(Material::Forecasts)) {
            let measure = ForecastRow::measure(&ours, gauge);
            counts.extend(ours.gaps(&Measure::Call).into_iter().chain(ours.gaps(&measure)));
            if let Some(other) = self.owed_to(&ours)? {
                let lacking = Self::questions_left_out(&ours, other, &measure)?;
                counts.insert(Gap::LeftOut, lacking);
                holding.questions_owed = (lacking > 0).then(|| (other.system.to_string(), lacking));
            }
        }
        if let Some(runs) = system_in::<RunRow>(self.tables, &all, &holding.dataset, self.system)? {
            counts.extend(runs.sift(Sieve::Confirmed)?.gaps(&Measure::Passed));
            // A contract says which cases are owed.
            if let Some(other) = self.owed_to(&runs)?.filter(|_| runs.rows().all(|row| row.contract.is_none())) {
                let matched = runs.sift(Sieve::Matched(other.system.to_string()))?;
                *counts.entry(Gap::LeftOut).or_default() += tally(matched.sifting.borrowed.len());
                holding.cases_owed_to = Some(other.system.to_string());
            }
        }
        for (gap, rows) in counts.into_iter().filter(|&(_, rows)| rows > 0) {
            let acceptance = self.ledger.acceptances.iter().rev().find(|(_, own)| {
                (own.system.as_str(), &own.dataset, own.gap) == (self.system, &holding.dataset, gap) && own.rows >= rows
            });
            let accepted = acceptance.map(|(stamp, own)| self.ledger.authorship(stamp, Some(&own.reason)));
            holding.gaps.push(GapLine {
                dataset: holding.dataset.clone(),
                gap,
                rows,
                text: gap.counted(rows),
                accepted,
            });
        }
        Ok(())
    }

    pub(super) fn no_question_left_out(&self, rule: &Rule, holding: &Holding) -> Option<RequirementResult> {
        let (other, lacking) = holding.questions_owed.as_ref().filter(|_| holding.counts(Gap::LeftOut))?;
        let judgement = unproven(
            format!("It has no row for {} that {other} answered over the same days.", counted(*lacking, "question")),
            format!("Import its forecasts on those {}, or accept their absence with a reason.", count(*lacking)),
        );
        Some(line(rule, "No question is missing", Some(&holding.dataset), judgement.offering(WayOut::AcceptGaps), None))
    }
}

impl Holding {
    /// Whether rows with this gap count against the system.
    pub(super) fn counts(&self, gap: Gap) -> bool {
        self.gaps.iter().all(|line| line.gap != gap || line.accepted.is_none())
    }

    /// A sample as the gate reads it.
    pub(super) fn read<'a, R: Gauged>(&self, sample: &Sample<'a, R>) -> Result<Sample<'a, R>> {
        let counted = Gap::ALL.iter().copied().filter(|&gap| self.counts(gap)).collect();
        let sample = sample.sift(Sieve::Gaps(counted))?;
        if R::OF_TRIALS { sample.sift(Sieve::Confirmed) } else { Ok(sample) }
    }

    /// Where gaps are among the rows that leave a requirement on forecasts unproven, it says so and offers the way out.
    pub(super) fn blame_gaps(&self, judgement: Judgement, gauge: &Gauge) -> Judgement {
        let is_of_forecasts = |line: &&GapLine| !matches!(line.gap, Gap::Unresolved | Gap::LeftOut);
        let open = self.gaps.iter().filter(is_of_forecasts).filter(|line| line.accepted.is_none());
        let gaps = listed(&open.map(|line| line.text.clone()).collect::<Vec<_>>());
        match gaps {
            Some(gaps) if judgement.state == Fulfilment::Unproven && gauge.info.material == Material::Forecasts => unproven(
                format!("{} Counted as wrong: {gaps}.", judgement.reason),
                "Import the outcomes that are lacking, from a table of their own, or accept these rows with a reason.",
            )
            .offering(WayOut::AcceptGaps),
            _ => judgement,
        }
    }
}
