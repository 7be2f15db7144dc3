use backsight_record::{CheckResult, Direction, Expected, Resolution};

use crate::table::plain_name;

pub(crate) fn yes_or_no(cell: &str) -> Result<bool, Expected> {
    match cell.to_lowercase().as_str() {
        "1" | "1.0" | "yes" | "y" | "true" | "t" | "settled" | "resolved" => Ok(true),
        "0" | "0.0" | "no" | "n" | "false" | "f" | "pending" | "open" => Ok(false),
        _ => Err(Expected::new("yes or no")),
    }
}

pub(crate) fn direction(cell: &str) -> Result<Direction, Expected> {
    // A plain name has no sign, so the minus of -1 is spelled out first.
    let name = match cell.strip_prefix(['-', '−']) {
        Some(rest) => plain_name(&format!("minus {rest}")),
        None => plain_name(cell),
    };
    match name.as_str() {
        "up" | "long" | "buy" | "strong_buy" | "bullish" | "bull" | "higher" | "rise" | "overweight" | "outperform"
        | "accumulate" | "increase" | "yes" | "1" | "+1" | "1.0" => Ok(Direction::Up),
        "down" | "short" | "sell" | "strong_sell" | "bearish" | "bear" | "lower" | "fall" | "underweight"
        | "underperform" | "reduce" | "decrease" | "no" | "minus_1" | "minus_1.0" => Ok(Direction::Down),
        // A 0 is not among these: it means down in one file and no call in the next.
        "abstain" | "abstained" | "neutral" | "flat" | "hold" | "no_call" | "no_trade" | "equal_weight"
        | "market_perform" | "cover" => Ok(Direction::Abstain),
        _ => Err(Expected::new("up, down or abstain")),
    }
}

/// `None` for a question that is said to be still open.
pub(crate) fn resolution(cell: &str, as_number: Option<f64>, of_calls: bool) -> Result<Option<Resolution>, Expected> {
    match (as_number, cell.to_lowercase().as_str()) {
        // A short call wins when the price falls.
        (_, "won" | "win" | "lost" | "lose" | "loss") if of_calls => {
            Err(Expected::new("what happened (up or down), not whether the call was right"))
        }
        (Some(1.0), _) | (_, "yes" | "y" | "true" | "t" | "up" | "bullish" | "won" | "win") => {
            Ok(Some(Resolution::Yes))
        }
        (Some(0.0), _) | (_, "no" | "n" | "false" | "f" | "down" | "bearish" | "lost" | "lose" | "loss") => {
            Ok(Some(Resolution::No))
        }
        (Some(0.5), _) | (_, "tie" | "draw" | "push" | "flat" | "unchanged" | "neutral") => Ok(Some(Resolution::Tie)),
        (_, "void" | "unresolved" | "cancelled" | "canceled" | "annulled" | "ambiguous") => Ok(Some(Resolution::Void)),
        (_, "unknowable") => Ok(Some(Resolution::Unknowable)),
        (_, "pending" | "open") => Ok(None),
        _ => Err(Expected::new("yes or no (1 or 0), tie (0.5) or void")),
    }
}

pub(crate) fn check_result(cell: &str) -> Result<CheckResult, Expected> {
    // A plain name has no sign, and -1 is no pass.
    let name = if cell.starts_with(['-', '−']) { cell.to_owned() } else { plain_name(cell) };
    match name.as_str() {
        "passed" | "true" | "1" | "1.0" => Ok(CheckResult::Pass),
        "failed" | "false" | "0" | "0.0" => Ok(CheckResult::Fail),
        name => name.parse(),
    }
}
