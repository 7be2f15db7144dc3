//! Two systems' runs of one suite: passes, scores, cost and latency.

use std::slice::from_ref;

use backsight_record::words::{count, counted, p_value, to_u32};
use backsight_record::{Finite, Metric, Result, RunStatus};
use backsight_stats::{bootstrap_mean, holm_threshold, mean, wilcoxon};
use backsight_tables::RunRow;
use backsight_view::{Difference, Figure, FigureTable, Finding, Measure, Panel, RowRule, Shift, Slice, TableId};

use super::paired::{named, rates};
use super::{NEEDS, SystemPair, in_words, paired_plot};
use crate::dashboard::Dashboard;
use crate::figures::{Dependence, figure_table, wording};
use crate::headlines::slice_findings;
use crate::query::Query;
use crate::runs::checks::{MOST_CHECKS, case_means, found, is_score, mean_score};
use crate::runs::{Trials, kinds, leading, lines, of_kind, rates as figures};

/// Fixed, so that the same record gives the same interval.
const SEED: u64 = 1;

pub(super) struct Compare(pub SystemPair);

impl Dashboard for Compare {
    type Row = RunRow;
    const NEEDS: &str = NEEDS;

    fn prepare<'a>(&self, system: Trials<'a>) -> Result<Option<Trials<'a>>> {
        self.0.matched(system)?.map(leading).transpose()
    }

    fn figures(&self, system: &Trials, parts: &[Trials]) -> Result<Vec<Vec<Figure>>> {
        let theirs = self.0.counterparts(system, parts)?;
        let own = system.whole()?;
        let other = own.peer(&self.0.baseline)?;
        let beside = |((runs, ours), theirs): (([Figure; 2], &Trials), &Trials)| {
            // Cost and latency are each system's own, with nothing standing in.
            let sides = [own.within(&ours.group)?, other.within(&ours.group)?];
            let cases = [ours, theirs].map(figures::cases);
            let latency = sides.each_ref().map(|side| figures::latency(side, Metric::MedianLatencyMs));
            let others = cases.into_iter().chain(sides.each_ref().map(figures::cost)).chain(latency);
            Ok(runs.into_iter().chain(others.map(named)).collect())
        };
        rates(parts, &theirs, &Measure::Passed, Metric::RunPassRate)
            .into_iter()
            .zip(parts)
            .zip(&theirs)
            .map(beside)
            .collect()
    }

    fn complete(&self, panel: &mut Panel, system: &Trials, query: &Query) -> Result<()> {
        let baseline = &self.0.baseline;
        let own = system.whole()?;
        let other = own.peer(baseline)?;
        panel.versus = Some(self.0.versus());
        let matched = own.with_rule(RowRule::Matched(baseline.clone()))?;
        panel.cases = lines::side_by_side(&other, &own, &matched.excluded_rows.escaped);
        let kinds = kinds(&matched);
        let (ours, theirs) = panel.sides();
        let kind = match ours.kind {
            Some(kind) if kinds.len() > 1 => format!("{} ", kind.label().to_lowercase()),
            _ => String::new(),
        };
        let headline = format!(
            "{} → {} passed. {}",
            theirs.display.counts,
            ours.counts_of(&format!("{kind}run")),
            in_words(ours.claim.finding)
        );

        let is_undecided = |figure: &Figure| figure.k == Some(0) && !figure.non_passes.contains_key(&RunStatus::Fail);
        let has_no_verdict = is_undecided(ours) && is_undecided(theirs);
        panel.headline = headline;
        panel.detail = self.detail(panel);

        if kinds.len() > 1 {
            let parts: Vec<Trials> = kinds.iter().map(|&kind| of_kind(&matched, kind)).collect::<Result<_>>()?;
            self.add_kinds(panel, &own, &parts)?;
        }
        let scores = self.scores(&own.within(&system.group)?, &other)?;
        let has_only_scores = scores.is_some() && figures::is_unjudged(&own) && figures::is_unjudged(&other);
        if has_no_verdict && let Some(score) = scores.iter().flat_map(|table| &table.rows).next() {
            let (ours, theirs) = score.sides();
            panel.headline = format!(
                "No run has a pass or a fail. Mean {}: {} → {}. {}",
                score.label,
                theirs.display.value,
                ours.display.value,
                in_words(ours.claim.finding)
            );
        }
        if has_only_scores {
            let expenses = panel.figures.split_off(4);
            let leading = scores.iter().flat_map(|table| &table.rows).take(1).flat_map(|score| score.figures.clone());
            panel.figures = leading.chain(expenses).collect();
            panel.detail = format!("{} are paired.", counted(to_u32(panel.cases.len()), "case"));
            panel.slices = None;
            panel.tables.extend(scores);
            return Ok(());
        }
        panel.tables.extend(scores);
        panel.plots.push(paired_plot(panel, &query.by, "Runs passed", "All runs", false));
        Ok(())
    }
}

impl Compare {
    /// How the cases moved, which runs are missing, and what became of cost and latency.
    fn detail(&self, panel: &Panel) -> String {
        let SystemPair { baseline, candidate, .. } = &self.0;
        let (ours, theirs) = panel.sides();
        let shifted = |shift: Shift| count(to_u32(panel.cases.iter().filter(|line| line.shift == Some(shift)).count()));
        let mut detail = format!(
            "Of {}, {} regressed, {} improved and {} had no result on one side.",
            counted(to_u32(panel.cases.len()), "case"),
            shifted(Shift::Regressed),
            shifted(Shift::Improved),
            shifted(Shift::Incomplete),
        );
        if panel.cases.iter().any(|line| line.shift == Some(Shift::Varied)) {
            detail += &format!(" Another {} varied by too little to tell from chance.", shifted(Shift::Varied));
        }
        for (figure, name) in [(ours, candidate), (theirs, baseline)] {
            if let Some(&missing) = figure.non_passes.get(&RunStatus::Missing) {
                detail += &format!(" Missing for {name}, and counted as not passed: {}.", counted(missing, "run"));
            }
        }
        for metric in [Metric::MeanCost, Metric::MedianLatencyMs] {
            if let [after, before] = Vec::from_iter(panel.figures_of(metric))[..]
                && (after.value.is_some() || before.value.is_some())
            {
                detail += &format!(" {}: {} → {}.", metric.info().label, before.display.value, after.display.value);
            }
        }
        detail + &slice_findings(panel.slices.as_ref(), baseline)
    }

    /// `parts` are the candidate's runs of each kind of result. The headline already tells of the first.
    fn add_kinds<'a>(&self, panel: &mut Panel, own: &Trials<'a>, parts: &[Trials<'a>]) -> Result<()> {
        let theirs = self.0.counterparts(own, parts)?;
        let mut rows: Vec<Slice> = Vec::new();
        for (ours, theirs) in parts.iter().zip(&theirs) {
            // Each kind is a claim of its own, so each is tested alone.
            let figures = rates(from_ref(ours), from_ref(theirs), &Measure::Passed, Metric::RunPassRate);
            rows.push(ours.slice(figures.concat()));
        }
        for other in &rows[1..] {
            let (ours, theirs) = other.sides();
            let finding = match ours.claim.finding {
                finding @ (Finding::Better | Finding::Worse) => format!(", which is {finding}"),
                _ => String::new(),
            };
            panel.headline +=
                &format!(" {} runs: {} → {}{finding}.", other.label, theirs.display.counts, ours.display.counts);
        }
        panel.tables.push(figure_table(TableId::Kinds, "By kind of result".to_owned(), "kind", rows));
        Ok(())
    }

    /// For each numeric score: the mean difference over the cases that both were scored on.
    fn scores(&self, own: &Trials, other: &Trials) -> Result<Option<FigureTable>> {
        let SystemPair { baseline, candidate, .. } = &self.0;
        let mut tested = Vec::new();
        for judged in found(own, is_score).into_iter().take(MOST_CHECKS) {
            let check = judged.check.to_string();
            let with = |side: &Trials<'_>, name: &String| -> Result<_> {
                let side = side
                    .whole()?
                    .with_rule(RowRule::ScoredWith { other: name.clone(), check: check.clone() })?
                    .within(&own.group)?;
                Ok((case_means(&side, &Measure::Scored(check.clone())), named(mean_score(&side, judged))))
            };
            let (ours, figure) = with(own, baseline)?;
            let (theirs, their_figure) = with(other, candidate)?;
            let cases = own.by_case();
            let change = |(case, score): (&u32, &f64)| Some((*cases.get(case)?.first()?, score - theirs.get(case)?));
            let (rows, changes): (Vec<&RunRow>, Vec<f64>) = ours.iter().filter_map(change).unzip();
            if !changes.is_empty() {
                let changes = Dependence::of(&rows).units.means(&changes);
                tested.push((judged, [figure, their_figure], wilcoxon(&changes), changes));
            }
        }
        let threshold = holm_threshold(&tested.iter().map(|(_, _, (_, p), _)| *p).collect::<Vec<_>>());
        let mut rows = Vec::new();
        for (judged, [mut figure, theirs], (ranks, p), changes) in tested {
            let (Some(value), Some(their_value)) = (mean(&changes).and_then(Finite::new), theirs.value) else {
                continue;
            };
            let bounds = bootstrap_mean(&changes, SEED).map(|estimate| (estimate.low, estimate.high));
            // Ranks and means can point different ways, and then neither is a finding.
            let is_shown =
                p <= threshold && bounds.is_some_and(|(low, high)| if ranks > 0.0 { low > 0.0 } else { high < 0.0 });
            let claim = &mut figure.claim;
            claim.finding = match (is_shown, (ranks > 0.0) != judged.lower_is_better) {
                (false, _) => Finding::NotEstablished,
                (true, true) => Finding::Better,
                (true, false) => Finding::Worse,
            };
            let text = wording::difference(Metric::MeanScore, value.get(), bounds);
            claim.text += &format!(
                " Paired by case, it differs from {baseline}'s by {text}, with a bootstrap interval ({}, Wilcoxon's test). {} is taken as better.",
                p_value(p),
                if judged.lower_is_better { "Lower" } else { "Higher" },
            );
            claim.baseline = Some(theirs.as_baseline(baseline, their_value));
            claim.difference = Some(Difference::new(value, bounds, Some(p), text));
            rows.push(Slice { label: judged.check.to_string(), ..own.slice(vec![figure, theirs]) });
        }
        let note = "On the cases that both were scored on. A finding needs the bootstrap interval and Wilcoxon's test to agree.";
        Ok((!rows.is_empty()).then(|| FigureTable {
            note: Some(note.to_owned()),
            ..figure_table(TableId::Scores, "Scores".to_owned(), "check", rows)
        }))
    }
}
