//! From mandate to reconciliation. Each stage is a rate of the runs that reached it.

use backsight_record::words::capitalised;
use backsight_record::{Card, Metric, Stage};
use backsight_tables::RunRow;
use backsight_view::{Figure, FunnelStage, Measure};

use super::Cells;
use crate::figures::{GradedSample, wording};

pub(super) fn of(card: &Card, cells: &Cells<RunRow>) -> Vec<FunnelStage> {
    let mut checks = Vec::new();
    let stage = |&stage: &Stage| {
        let plan = card.stages.iter().find(|plan| plan.stage == stage);
        checks.push(plan.and_then(|plan| plan.check.clone()).unwrap_or_else(|| stage.to_string()));
        let [baseline, candidate] = cells.each_ref().map(|cell| {
            let mut figure = GradedSample::new(cell, Measure::Stage(checks.clone())).rate(Metric::StagePassRate);
            figure.display.label = capitalised(stage.name());
            if let Some(weaker) = plan.and_then(|plan| plan.evidence).filter(|&class| class < figure.evidence_class) {
                figure.evidence_class = weaker;
                figure.claim.text = wording::statement(&figure);
            }
            figure
        });
        let is_shown = |figure: &Figure| figure.n > 0 && !figure.non_passes.keys().any(|status| status.is_unknown());
        let is_proven = is_shown(&baseline) && is_shown(&candidate) && candidate.k > Some(0);
        let evidence = is_proven.then(|| baseline.evidence_class.min(candidate.evidence_class));
        FunnelStage { stage, required: stage <= card.through, baseline, candidate, evidence }
    };
    Stage::ALL.iter().map(stage).collect()
}
