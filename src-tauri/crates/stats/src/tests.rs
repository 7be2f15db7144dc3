//! The expected numbers come from `generate.py`, `desk.py` and `dependence.py` in `fixtures/reference`.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use super::*;

fn cases(section: &str) -> Vec<Value> {
    let files = [
        include_str!("../../../../fixtures/reference/stats.json"),
        include_str!("../../../../fixtures/reference/desk.json"),
        include_str!("../../../../fixtures/reference/dependence.json"),
    ];
    let cases = files
        .into_iter()
        .find_map(|file| serde_json::from_str::<Value>(file).unwrap()[section].as_array().cloned())
        .unwrap();
    assert!(!cases.is_empty());
    cases
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

fn units_of(case: &Value) -> Units {
    let labels: Vec<u32> = numbers(&case["unit"]).iter().map(|&unit| unit as u32).collect();
    Units::new(&labels).overlapping(case["overlap"].as_u64().unwrap() as usize)
}

#[track_caller]
fn agrees(ours: f64, case: &Value, field: &str) {
    let theirs = case[field].as_f64().unwrap();
    assert!((ours - theirs).abs() < 1e-7, "{} {field}: {ours} against {theirs}", case["name"]);
}

#[test]
fn rate_intervals_match_statsmodels() {
    for case in cases("rate") {
        let (values, units) = (numbers(&case["y"]), units_of(&case));
        let most_rows = if case["cap_at_units"] == true { units.count() } else { values.len() };
        let estimate = rate_interval(&values, &units, most_rows).unwrap();
        agrees(estimate.low, &case, "low");
        agrees(estimate.high, &case, "high");
    }
}

#[test]
fn mean_intervals_match_statsmodels() {
    for (section, interval) in
        [("bounded_mean", bounded_mean_interval as fn(&[f64], &Units) -> _), ("mean", mean_interval)]
    {
        for case in cases(section) {
            let (values, units) = (numbers(&case["y"]), units_of(&case));
            let estimate = interval(&values, &units).unwrap();
            agrees(estimate.low, &case, "low");
            agrees(estimate.high, &case, "high");
            agrees(estimate.standard_error, &case, "standard_error");
            if section == "mean" {
                agrees(paired_test(&values, &units).unwrap().plain.p_value, &case, "p");
            }
        }
    }
}

#[test]
fn calibration_matches_scikit_learn() {
    for case in cases("calibration") {
        let forecasts = numbers(&case["x"]);
        let outcomes: Vec<bool> = numbers(&case["y"]).iter().map(|&y| y == 1.0).collect();
        let tied = pool_ties(&forecasts, &outcomes);
        let fit = isotonic(&tied);
        for (&forecast, fitted) in forecasts.iter().zip(numbers(&case["fitted"])) {
            let level = fit.iter().find(|level| (level.low..=level.high).contains(&forecast)).unwrap();
            assert!((level.rate() - fitted).abs() < 1e-7, "{} at {forecast}", case["name"]);
        }
        let parts = decompose(&tied).unwrap();
        for (ours, field) in [(parts.brier, "brier"), (parts.mcb, "mcb"), (parts.dsc, "dsc"), (parts.unc, "unc")] {
            agrees(ours, &case, field);
        }
        match mean(&log_losses(&forecasts, &outcomes)).unwrap() {
            f64::INFINITY => assert!(case["log_loss"].is_null()),
            loss => agrees(loss, &case, "log_loss"),
        }
        let area = auc(&forecasts, &outcomes).unwrap();
        agrees(area.value, &case, "auc");
        // DeLong divides by each class's size less one, and the pseudo-values by the whole's.
        let rows: Vec<usize> = (0..forecasts.len()).collect();
        let error = mean_interval(&area.pseudo_values, &Units::new(&rows)).unwrap().standard_error;
        match case["auc_delong_se"].as_f64().unwrap() {
            0.0 => assert!(area.pseudo_values.iter().all(|&value| value == area.value)),
            theirs => assert!((error / theirs - 1.0).abs() < 0.02, "{}", case["name"]),
        }
    }
}

#[test]
fn slow_dependence_matches_scipy() {
    for case in cases("slow") {
        let (values, units) = (numbers(&case["y"]), units_of(&case).in_time());
        let PairedTest { plain, slow } = paired_test(&values, &units).unwrap();
        agrees(plain.p_value, &case, "plain_p");
        agrees(slow.p_value, &case, "p");
        agrees(slow.estimate.high, &case, "high");
        agrees(mean_interval(&values, &units).unwrap().low, &case, "low");
    }
}

#[test]
fn crossed_units_take_the_larger_p_value_and_the_wider_interval() {
    // Six names share each day's value, so by name there is nothing to doubt.
    let values: Vec<f64> = (0..72).map(|row| [1.0, -1.0, 1.0, 0.5][row / 6 % 4]).collect();
    let by_name = Units::new(&Vec::from_iter((0..72).map(|row| row % 6)));
    let by_day = Units::new(&Vec::from_iter((0..72).map(|row| row / 6)));
    let [names, days, both] = [by_name.clone(), by_day.clone(), by_name.crossed_with(by_day)]
        .map(|units| paired_test(&values, &units).unwrap().plain);
    assert!(names.p_value < ALPHA && days.p_value > ALPHA);
    assert_eq!((both.p_value, both.estimate.low), (days.p_value, days.estimate.low));
}

#[test]
fn equal_differences_get_the_sign_flip_p_value() {
    let tested = paired_test(&[-0.09; 20], &Units::new(&Vec::from_iter(0..20))).unwrap().slow;
    assert_eq!(tested.p_value, 2f64.powi(-19));
    assert!(tested.estimate.low < -0.09 && tested.estimate.high < 0.0);
}

#[test]
fn the_turn_test_matches_numpy() {
    for case in cases("turns") {
        let subjects: Vec<u32> = numbers(&case["subject"]).iter().map(|&subject| subject as u32).collect();
        let turns = Turns::of(&numbers(&case["x"]), &numbers(&case["y"]), &subjects, &units_of(&case));
        agrees(turns.z(), &case, "z");
        agrees(turns.p_value(), &case, "p");
        agrees(turns.evidence().ln(), &case, "log_evidence");
    }
}

#[test]
fn a_lasting_lean_gives_the_published_test_values() {
    let record = "1110100101111101111111111111111110111100100000000000101010100001";
    let outcomes: Vec<f64> = record.chars().map(|mark| f64::from(mark == '1')).collect();
    let calls: Vec<f64> = (0..64).map(|day| f64::from(day < 36)).collect();
    let leads: Vec<f64> = calls.iter().zip(&outcomes).map(|(call, outcome)| f64::from(call == outcome) - 0.5).collect();
    let days = Units::new(&Vec::from_iter(0..64)).in_time();
    let turns = Turns::of(&calls, &outcomes, &[0; 64], &days);
    let (sum, squares) = turns.totals();
    assert!((paired_test(&leads, &days).unwrap().slow.p_value - 0.004_557_35).abs() < 1e-8);
    assert!((turns.z() - 1.216_532).abs() < 1e-6);
    assert!((Turns::mixture(sum, squares, 50.0 / 16.0) - 0.855_646).abs() < 1e-6);
}

#[test]
fn an_answer_that_never_changes_has_no_turns() {
    let outcomes: Vec<f64> = (0..90).map(|row| f64::from(row % 7 < 3)).collect();
    let turns = Turns::of(&[0.7; 90], &outcomes, &[0; 90], &Units::new(&Vec::from_iter((0..90).map(|row| row / 3))));
    assert_eq!((turns.z(), turns.p_value(), turns.evidence(), turns.periods_lacking()), (0.0, 1.0, 1.0, None));
}

#[test]
fn the_margin_matches_a_score_test_fitted_by_scipy() {
    for case in cases("margin") {
        let count = |field: &str| case[field].as_u64().unwrap() as usize;
        let mut changes = [vec![-1.0; count("lost")], vec![1.0; count("gained")]].concat();
        changes.resize(count("cases"), 0.0);
        assert!((most_behind(&changes) - case["behind"].as_f64().unwrap()).abs() < 1e-6, "{case}");
    }
}

#[test]
fn a_version_at_the_margin_is_let_through_at_most_one_time_in_forty() {
    use statrs::distribution::{Binomial, Discrete};

    for cases in [74, 100, 200, 500] {
        let is_met = |&lost: &u64| {
            most_behind(&Vec::from_iter((0..cases).map(|case| if case < lost { -1.0 } else { 0.0 }))) <= 0.05
        };
        let law = Binomial::new(0.05, cases).unwrap();
        let chance: f64 = (0..=cases).filter(is_met).map(|lost| law.pmf(lost)).sum();
        assert!(chance > 0.0 && chance <= 0.025, "{chance} of {cases}");
    }
}

#[test]
fn holm_matches_statsmodels() {
    for case in cases("holm") {
        let p_values = numbers(&case["p"]);
        let threshold = holm_threshold(&p_values);
        assert_eq!(Value::from_iter(p_values.iter().map(|&p| p <= threshold)), case["rejected"]);
    }
}

#[test]
fn confidence_sequences_match_scipy() {
    for case in cases("sequence") {
        let [values, lows, highs, p_values] = ["x", "low", "high", "p"].map(|field| numbers(&case[field]));
        for (last, p_value) in anytime_p_values(&values).into_iter().enumerate() {
            let (low, high) = anytime_bounds(&values[..=last]);
            let errors = [low - lows[last], high - highs[last], p_value - p_values[last]];
            assert!(errors.iter().all(|error| error.abs() < 1e-6), "{} after {last}: {errors:?}", case["name"]);
        }
    }
}

#[test]
fn returns_match_numpy_and_mertens() {
    for case in cases("sharpe") {
        let returns = numbers(&case["returns"]);
        let found = sharpe(&returns).unwrap();
        agrees(found.ratio, &case, "ratio");
        agrees(max_drawdown(&returns), &case, "drawdown");
        // Mertens divides by n, and the pseudo-values by n − 1.
        let error = mean_interval(&found.pseudo_values, &Units::new(&(0..returns.len()).collect::<Vec<_>>()))
            .unwrap()
            .standard_error;
        agrees(error * (1.0 - 1.0 / returns.len() as f64).sqrt(), &case, "standard_error");
    }
    assert_eq!(sharpe(&[0.1; 7]), None);
}

#[test]
fn weighted_interval_scores_match_scoringrules() {
    for case in cases("wis") {
        let quantiles: Vec<(f64, f64)> = numbers(&case["levels"]).into_iter().zip(numbers(&case["values"])).collect();
        agrees(weighted_interval_score(&quantiles, case["observed"].as_f64().unwrap()).unwrap(), &case, "wis");
    }
}

#[test]
fn reach_matches_scipy() {
    for case in cases("power") {
        agrees(reach_at(case["reach"].as_f64().unwrap(), case["threshold"].as_f64().unwrap()), &case, "scaled");
    }
}

#[test]
fn many_units_use_the_tabled_t() {
    // scipy.stats.t.ppf(0.975, 1999)
    let values: Vec<f64> = (0..2000).map(|row| f64::from(row % 2)).collect();
    let estimate = mean_interval(&values, &Units::new(&(0..2000).collect::<Vec<_>>())).unwrap();
    assert!(((estimate.high - estimate.value) / estimate.standard_error - 1.961_151_420).abs() < 1e-8);
}

#[test]
fn too_few_units_give_no_interval() {
    let values = [1.0, 0.0, 1.0, 1.0, 0.0, 1.0];
    assert_eq!(rate_interval(&values, &Units::new(&[1, 1, 2, 3, 4, 4]), 6), None);
    assert_eq!(mean_interval(&values, &Units::new(&[1, 2, 3, 4, 5, 6]).overlapping(3)), None);
    assert_eq!(bounded_mean_interval(&[], &Units::new::<u8>(&[])), None);
}

#[test]
fn equal_values_get_an_interval_of_some_width() {
    let units = Units::new(&(0..30).collect::<Vec<_>>());
    assert!(rate_interval(&[1.0; 30], &units, 30).unwrap().low < 0.89);
    assert!(bounded_mean_interval(&[0.0; 30], &units).unwrap().high > 0.11);
    assert!(mean_interval(&[0.1; 30], &units).unwrap().low < 0.05);
}

#[test]
fn every_whole_percent_is_in_exactly_its_bin() {
    for percent in 0..=100usize {
        let probability = format!("{percent}e-2").parse().unwrap();
        assert_eq!(bin_of(probability, BINS), (percent / 10).min(9), "{percent}%");
    }
}

#[test]
fn the_band_covers_calibrated_curves_nine_times_in_ten() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let forecasts: Vec<f64> = (0..300).map(|_| random.random_range(0.05..0.95)).collect();
    let band = consistency_band(&pool_ties(&forecasts, &[false; 300]), None, 2);
    let mut inside = 0;
    for _ in 0..300 {
        let outcomes: Vec<bool> = forecasts.iter().map(|&p| random.random_bool(p)).collect();
        let fit = isotonic(&pool_ties(&forecasts, &outcomes));
        let fitted = |at: f64| fit[fit.partition_point(|level| level.high < at)].rate();
        inside += band.iter().filter(|&&(at, low, high)| (low..=high).contains(&fitted(at))).count();
    }
    let coverage = inside as f64 / (300 * band.len()) as f64;
    assert!((0.88..0.94).contains(&coverage), "{coverage}");
}

#[test]
fn the_band_of_one_large_bin_is_the_binomials_middle() {
    use statrs::distribution::{Binomial, DiscreteCDF};

    for (rows, chance) in [(100, 0.5), (500, 0.004), (500, 0.996), (10_000, 0.3), (5_000_000, 0.7)] {
        let band = consistency_band(&[Block { low: chance, high: chance, rows, events: 0 }], None, 1);
        let [low, high] = [band[0].1, band[0].2].map(|rate| (rate * rows as f64).round() as u64);
        let (law, most_off) = (Binomial::new(chance, rows).unwrap(), 3.0 * (0.05_f64 * 0.95 / 400.0).sqrt());
        for (edge, share) in [(low, 0.05), (high, 0.95)] {
            let below = edge.checked_sub(1).map_or(0.0, |count| law.cdf(count));
            assert!(below < share + most_off && law.cdf(edge) > share - most_off, "{edge} of {rows} at {chance}");
        }
    }
    for certain in [0.0, 1.0] {
        assert_eq!(
            consistency_band(&[Block { low: certain, high: certain, rows: 500, events: 0 }], None, 1),
            [(certain, certain, certain)]
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn brier_is_mcb_less_dsc_plus_unc(rows in prop::collection::vec((0..=20u8, any::<bool>()), 1..200)) {
        let (forecasts, outcomes): (Vec<f64>, Vec<bool>) = rows.iter().map(|&(p, y)| (f64::from(p) / 20.0, y)).unzip();
        let errors: Vec<f64> = forecasts.iter().zip(&outcomes).map(|(p, &y)| (p - f64::from(y)).powi(2)).collect();
        let parts = decompose(&pool_ties(&forecasts, &outcomes)).unwrap();
        prop_assert!((parts.brier - mean(&errors).unwrap()).abs() < 1e-12);
        prop_assert!((parts.brier - (parts.mcb - parts.dsc + parts.unc)).abs() < 1e-12);
    }
}
