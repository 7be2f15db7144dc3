//! The one table of metrics. A new metric is an entry here, and a formula in the view that shows it.

use super::MetricSource::{Forecasts, Routes, Runs};
use super::PlanUse::{Naive, OfCheck, Paired, Primary, Sequential};
use super::{Better, MetricInfo, Range, Unit, Written, entry};
use crate::named_enum;

macro_rules! metrics {
    ($($(#[$meta:meta])* $variant:ident = $name:literal => $info:expr;)+) => {
        named_enum! { Metric { $($(#[$meta])* $variant = $name),+ } }

        impl Metric {
            pub fn info(self) -> MetricInfo {
                match self { $(Self::$variant => $info),+ }
            }
        }
    };
}

fn pass_hat(label: &'static str) -> MetricInfo {
    entry(label, "The chance that this many runs of a case all pass")
}

/// For a label that starts with a name or with initials, which keep their capitals.
fn with_label_as_written(it: &Written) -> String {
    format!("the {} over {} is {}", it.label, it.counts, it.value)
}

fn of_buy_and_hold(it: &Written) -> String {
    format!("over {}, buy-and-hold would have had {} ({})", it.counts, it.value, it.label)
}

fn outcomes_inside(it: &Written) -> String {
    format!("{} {} {}", it.of("outcome"), it.were(), it.label.to_lowercase())
}

metrics! {
    Brier = "brier" => entry("Brier score", "Mean squared error. Lower is better")
        .unit(Unit::Decimals(4))
        .better(Better::Lower)
        .says(with_label_as_written)
        .in_plans("Brier score", Forecasts, &[Naive, Paired, Primary, Sequential]);
    Mcb = "mcb" => entry("Miscalibration", "MCB: what recalibrating would save")
        .unit(Unit::Decimals(4))
        .better(Better::Lower);
    Dsc = "dsc" => entry("Discrimination", "DSC: higher is better").unit(Unit::Decimals(4));
    Unc = "unc" => entry("Uncertainty", "UNC: the base rate's own Brier score")
        .unit(Unit::Decimals(4))
        .better(Better::Neither);
    BrierSkill = "brier_skill" => entry("Skill", "Share of the base rate's error saved")
        .range(Range::Unbounded)
        .in_plans("Brier skill", Forecasts, &[]);
    LogLoss = "log_loss" => entry("Log loss", "Lower is better")
        .unit(Unit::Decimals(3))
        .range(Range::Unbounded)
        .better(Better::Lower)
        .in_plans("Log loss", Forecasts, &[]);
    Auc = "auc" => entry("AUC", "How well it ranks. 0.5 is chance")
        .unit(Unit::Decimals(3))
        .says(with_label_as_written)
        .in_plans("AUC", Forecasts, &[Naive, Primary]);
    CalibrationSlope = "calibration_slope" => entry("Calibration slope", "1 is right. Below it is overconfident, and above underconfident")
        .unit(Unit::Decimals(2))
        .range(Range::Unbounded)
        .better(Better::Neither)
        .in_plans("Calibration slope", Forecasts, &[]);
    CalibrationBias = "calibration_bias" => entry("Calibration bias", "How often it happened, less what was said")
        .unit(Unit::Points)
        .range(Range::MinusOneToOne)
        .better(Better::Neither)
        .in_plans("Calibration bias", Forecasts, &[]);
    RecalibratedBrier = "recalibrated_brier" => entry("Brier score, recalibrated", "Each forecast read through a fit to earlier ones alone")
        .unit(Unit::Decimals(4))
        .better(Better::Lower)
        .says(|it| format!("the recalibrated Brier score over {} is {}", it.counts, it.value));
    RecalibratedChance = "recalibrated_chance" => entry("Read it as", "What these forecasts come to once recalibrated")
        .better(Better::Neither);
    AddedInformation = "added_information" => entry("Adds to the reference", "How much of its departure from the reference came true. 0 is none")
        .unit(Unit::Decimals(2))
        .range(Range::Unbounded)
        .says(|it| format!("over {}, {} of its departure from the reference came true", it.counts, it.value))
        .in_plans("What it adds to the reference", Forecasts, &[]);
    MulticlassBrier = "multiclass_brier" => entry("Brier score", "Squared errors, summed over the outcomes. From 0 to 2, and lower is better")
        .unit(Unit::Decimals(4))
        .range(Range::Unbounded)
        .better(Better::Lower)
        .says(with_label_as_written)
        .in_plans("Brier score over several outcomes", Forecasts, &[Naive, Paired, Primary]);
    Rps = "rps" => entry("Ranked probability score", "Charges more for a miss that is further off. Lower is better")
        .unit(Unit::Decimals(4))
        .range(Range::Unbounded)
        .better(Better::Lower)
        .in_plans("Ranked probability score", Forecasts, &[]);
    LikeliestHappened = "likeliest_happened" => entry("Likeliest happened", "Its likeliest outcome was the one that came")
        .says(|it| format!("the likeliest outcome came in {}", it.of("forecast")));
    Mae = "mae" => entry("Mean absolute error", "In the outcome's units. Lower is better")
        .unit(Unit::Own)
        .range(Range::Unbounded)
        .better(Better::Lower)
        .in_plans("Mean absolute error", Forecasts, &[Naive, Paired, Primary]);
    Rmse = "rmse" => entry("Root mean squared error", "Charges more for large errors. Lower is better")
        .unit(Unit::Own)
        .range(Range::Unbounded)
        .better(Better::Lower)
        .in_plans("Root mean squared error", Forecasts, &[]);
    Bias = "bias" => entry("Bias", "The estimate less the outcome, on average")
        .unit(Unit::Own)
        .range(Range::Unbounded)
        .better(Better::Neither)
        .in_plans("Bias of estimates", Forecasts, &[]);
    RelativeMae = "relative_mae" => entry("Relative error", "Its mean absolute error over its baseline's. Below 1 is better")
        .unit(Unit::Decimals(3))
        .range(Range::Unbounded)
        .better(Better::Lower)
        .in_plans("Relative error", Forecasts, &[]);
    BelowQuantile = "below_quantile" => entry("At or below the quantile", "Should be as often as its level says")
        .better(Better::Neither);
    RankIc = "rank_ic" => entry("Rank correlation", "Each day's, of score and move, averaged. 0 is no skill")
        .unit(Unit::Decimals(3))
        .range(Range::MinusOneToOne)
        .in_plans("Rank correlation", Forecasts, &[Naive, Primary]);
    QuantileSpread = "quantile_spread" => entry("Top fifth less bottom fifth", "The gap between their mean moves, on an average day")
        .unit(Unit::BasisPoints)
        .range(Range::Unbounded)
        .in_plans("Top fifth less bottom fifth", Forecasts, &[]);
    GraderPassRate = "grader_pass_rate" => entry("Passed by the grader", "The model grader's own verdicts")
        .says(|it| format!("the grader passed {}", it.of("run")));
    CorrectedPassRate = "corrected_pass_rate" => entry("Corrected for its errors", "What people would have passed, judging by the sample that they reviewed")
        .says(|it| format!("people would have passed about {} of {}", it.value, it.counts))
        .in_plans("Pass rate of a check, corrected for its grader", Runs, &[OfCheck]);
    ConfidenceWhenRight = "confidence_when_right" => entry("Confidence when right", "Mean over the right calls")
        .better(Better::Neither);
    ConfidenceWhenWrong = "confidence_when_wrong" => entry("Confidence when wrong", "Mean over the wrong calls")
        .better(Better::Neither);
    ObservedRate = "observed_rate" => entry("Happened", "How often the event followed these forecasts")
        .better(Better::Neither)
        .says(|it| format!("{} {}", it.counts, it.label.to_lowercase()));
    MeanForecast = "mean_forecast" => entry("Mean forecast", "What these forecasts said, on average")
        .better(Better::Neither);
    HitRate = "hit_rate" => entry("Hit rate", "Calls that were right")
        .says(|it| format!("{} {} right", it.of("call"), it.were()));
    Accuracy = "accuracy" => entry("Accuracy", "Calls that were right")
        .says(|it| format!("{} {} right", it.of("call"), it.were()))
        .in_plans("Accuracy", Forecasts, &[Naive, Paired, Primary, Sequential]);
    Coverage = "coverage" => entry("Coverage", "Questions with a graded call")
        .says(|it| format!("{} had a graded call", it.of("question")))
        .in_plans("Coverage", Forecasts, &[]);
    MajorityBaseline = "majority_baseline" =>
        entry("Majority baseline", "Always calling the commoner outcome, on the same questions")
        .better(Better::Neither)
        .says(|it| format!("always calling the commoner outcome would have got {}", it.counts));
    PlanInclusion = "plan_inclusion" => entry("Plan inclusion", "The expected skill was anywhere in the plan")
        .says(|it| format!("{} {} in the plan", it.of("expected skill"), it.were()))
        .in_plans("Plan inclusion", Routes, &[Naive, Paired, Primary, Sequential]);
    Top1 = "top1" => entry("Top-1", "The expected skill was called first")
        .says(|it| format!("{} {} called first", it.of("expected skill"), it.were()))
        .in_plans("Top-1 routing", Routes, &[Naive, Paired, Primary, Sequential]);
    Top3 = "top3" => entry("Top-3", "The expected skill was among the first three calls")
        .says(|it| format!("{} {} among the first three calls", it.of("expected skill"), it.were()))
        .in_plans("Top-3 routing", Routes, &[Naive, Paired, Primary, Sequential]);
    StandIn = "stand_in" => entry("Stood in", "Plans that lacked the expected skill and held this one")
        .better(Better::Neither)
        .says(|it| format!("{} that lacked the expected skill held this one", it.of("plan")));
    AnytimeAccuracy = "anytime_accuracy" =>
        entry("Daily accuracy", "The mean of each day's accuracy, with bounds that hold however often you look")
        .says(|it| format!("the mean of each day's accuracy over {} is {}", it.counts, it.value));
    AnytimeDifference = "anytime_difference" =>
        entry("Daily difference", "The mean of each day's paired difference, with bounds that hold however often you look")
        .unit(Unit::Points)
        .range(Range::MinusOneToOne);
    AnytimeScoreDifference = "anytime_score_difference" =>
        entry("Daily difference", "The mean of each day's paired difference, with bounds that hold however often you look")
        .unit(Unit::Decimals(4))
        .range(Range::MinusOneToOne)
        .better(Better::Neither);
    Disagreements = "disagreements" => entry("Right where they differ", "Pairs in which only one side was right")
        .says(|it| format!("it was the one that was right in {} pairs that differ", it.counts));
    MeanReturn = "mean_return" => entry("Mean return", "For each question, after costs. An abstention earns nothing")
        .unit(Unit::BasisPoints)
        .range(Range::Unbounded);
    CumulativePnl = "cumulative_pnl" => entry("Cumulative P&L", "The sum of each day's mean return")
        .unit(Unit::BasisPoints)
        .range(Range::Unbounded)
        .says(|it| format!("cumulative P&L over {} is {}", it.counts, it.value));
    Sharpe = "sharpe" => entry("Sharpe ratio", "Annualised, with no risk-free rate")
        .unit(Unit::Decimals(2))
        .range(Range::Unbounded)
        .says(with_label_as_written);
    MaxDrawdown = "max_drawdown" => entry("Maximum drawdown", "The largest fall from a peak")
        .unit(Unit::BasisPoints)
        .range(Range::Unbounded)
        .better(Better::Lower);
    HoldPnl = "hold_pnl" => entry("P&L, held", "Buy-and-hold: long on the same questions, at no cost")
        .unit(Unit::BasisPoints)
        .range(Range::Unbounded)
        .says(of_buy_and_hold);
    HoldSharpe = "hold_sharpe" => entry("Sharpe, held", "Buy-and-hold's")
        .unit(Unit::Decimals(2))
        .range(Range::Unbounded)
        .says(of_buy_and_hold);
    HoldDrawdown = "hold_drawdown" => entry("Drawdown, held", "Buy-and-hold's largest fall from a peak")
        .unit(Unit::BasisPoints)
        .range(Range::Unbounded)
        .better(Better::Lower)
        .says(of_buy_and_hold);
    Wis = "wis" => entry("Weighted interval score", "In the outcome's units. Lower is better")
        .unit(Unit::Own)
        .range(Range::Unbounded)
        .better(Better::Lower)
        .in_plans("Weighted interval score", Forecasts, &[Paired, Primary]);
    RangeCoverage = "range_coverage" => entry("Inside the range", "Outcomes that fell within it, edges included")
        .says(outcomes_inside)
        .in_plans("Outcomes inside the range", Forecasts, &[]);
    Coverage50 = "coverage_50" => entry("Inside the 50% interval", "Half should be")
        .better(Better::Neither)
        .says(outcomes_inside);
    Coverage90 = "coverage_90" => entry("Inside the 90% interval", "Nine in ten should be")
        .better(Better::Neither)
        .says(outcomes_inside);
    NearMiss = "near_miss" => entry("Near misses avoided", "The skill that must not fire did not")
        .says(|it| format!("the skill that must not fire stayed quiet in {}", it.of("run")))
        .in_plans("Near misses avoided", Routes, &[]);
    RunPassRate = "run_pass_rate" => entry("Runs passed", "Errors, and missing and unproven runs, count against it")
        .says(|it| format!("{} passed", it.of("run")))
        .in_plans("Runs passed", Runs, &[Paired, Primary, Sequential]);
    CasePassRate = "case_pass_rate" => entry("Cases passed", "A case passes only if its worst run does")
        .says(|it| format!("{} passed in every run", it.of("case")))
        .in_plans("Cases passed", Runs, &[]);
    Agreement = "agreement" => entry("Runs agree", "Cases whose runs all passed or all did not")
        .says(|it| format!("the runs of {} agreed", it.of("repeated case")));
    CheckPassRate = "check_pass_rate" => entry("Passed", "Runs that passed this check")
        .says(|it| format!("{} passed this check", it.of("run")))
        .in_plans("Passes of a check", Runs, &[OfCheck, Paired, Primary, Sequential]);
    HousePassRate = "house_pass_rate" => entry("House criteria", "Runs under a profile that passed the house's checks")
        .says(|it| format!("{} met the house's criteria", it.of("run")));
    ProfilePassRate = "profile_pass_rate" => entry("Client profile", "Runs that passed the profile's own checks")
        .says(|it| format!("{} met the profile's own rules", it.of("run")));
    MeanScore = "mean_score" => entry("Mean score", "Over the runs that have one")
        .unit(Unit::Own)
        .range(Range::Unbounded)
        .in_plans("Mean score of a check", Runs, &[OfCheck, Paired, Primary]);
    RightAbstentions = "right_abstentions" =>
        entry("Right abstentions", "It abstained where there was no answer to be had")
        .says(|it| format!("it abstained in {} where there was no answer to be had", it.of("run")))
        .in_plans("Right abstentions", Runs, &[Paired]);
    NeedlessAbstentions = "needless_abstentions" =>
        entry("Needless abstentions", "It abstained where there was an answer. Lower is better")
        .better(Better::Lower)
        .says(|it| format!("it abstained in {} where there was an answer", it.of("run")))
        .in_plans("Needless abstentions", Runs, &[]);
    MeanCost = "mean_cost" => entry("Mean cost", "For each run, in the source's own currency")
        .unit(Unit::Own)
        .range(Range::Unbounded)
        .better(Better::Lower)
        .in_plans("Mean cost", Runs, &[Paired]);
    MedianLatencyMs = "median_latency_ms" => entry("Median latency", "Half of the runs were quicker")
        .unit(Unit::Milliseconds)
        .range(Range::Unbounded)
        .better(Better::Lower)
        .in_plans("Median latency", Runs, &[]);
    P95LatencyMs = "p95_latency_ms" => entry("95th percentile latency", "One run in twenty was slower")
        .unit(Unit::Milliseconds)
        .range(Range::Unbounded)
        .better(Better::Lower)
        .in_plans("95th percentile latency", Runs, &[]);
    /// A reported figure that none of these names. Its group has the publisher's name for it.
    Other = "other" => entry("Reported", "As it was published")
        .unit(Unit::Own)
        .range(Range::Unbounded)
        .better(Better::Neither);
    PassHat1 = "pass_hat_1" => pass_hat("pass^1");
    PassHat2 = "pass_hat_2" => pass_hat("pass^2");
    PassHat3 = "pass_hat_3" => pass_hat("pass^3");
    PassHat4 = "pass_hat_4" => pass_hat("pass^4");
    PassHat5 = "pass_hat_5" => pass_hat("pass^5");
    PassHat6 = "pass_hat_6" => pass_hat("pass^6");
    PassHat7 = "pass_hat_7" => pass_hat("pass^7");
    PassHat8 = "pass_hat_8" => pass_hat("pass^8");
    PassHat9 = "pass_hat_9" => pass_hat("pass^9");
    PassHat10 = "pass_hat_10" => pass_hat("pass^10");
    PassHat11 = "pass_hat_11" => pass_hat("pass^11");
    PassHat12 = "pass_hat_12" => pass_hat("pass^12");
    PassHat13 = "pass_hat_13" => pass_hat("pass^13");
    PassHat14 = "pass_hat_14" => pass_hat("pass^14");
    PassHat15 = "pass_hat_15" => pass_hat("pass^15");
    PassHat16 = "pass_hat_16" => pass_hat("pass^16");
    PassHat17 = "pass_hat_17" => pass_hat("pass^17");
    PassHat18 = "pass_hat_18" => pass_hat("pass^18");
    PassHat19 = "pass_hat_19" => pass_hat("pass^19");
    PassHat20 = "pass_hat_20" => pass_hat("pass^20");
    Completeness = "completeness" =>
        entry("Runs with a result", "They are in the record, with a verdict on each check that decides them")
        .says(|it| format!("{} {} a result", it.of("run"), it.have()));
    FloorPassRate = "floor_pass_rate" => entry("Floor cleared", "Runs that cleared all nine checks")
        .says(|it| format!("{} cleared the floor", it.of("run")));
    SeriousFailures = "serious_failures" =>
        entry("Serious failures", "Runs with a failure that nothing can make up for. Lower is better")
        .better(Better::Lower)
        .says(|it| format!("{} had a serious failure", it.of("run")));
    StagePassRate = "stage_pass_rate" => entry("Got through", "Of the runs that reached this stage")
        .says(|it| format!("{} that reached this stage got through it", it.of("run")));
}
