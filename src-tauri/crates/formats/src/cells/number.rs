use backsight_record::{Expected, Finite, Probability};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Fraction,
    Percent,
    /// Of moves and ranges. Probabilities stay fractions.
    BasisPoints,
    /// Ranges are price levels. Probabilities and changes stay fractions.
    Price,
}

impl std::str::FromStr for Unit {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        match text.to_lowercase().as_str() {
            "fraction" => Ok(Self::Fraction),
            "percent" | "%" => Ok(Self::Percent),
            "bps" | "bp" => Ok(Self::BasisPoints),
            "price" => Ok(Self::Price),
            _ => Err(Expected::new("fraction, percent, bps or price")),
        }
    }
}

/// Which mark a table uses for decimals.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Decimals {
    Point,
    Comma,
    Unknown,
}

impl Decimals {
    /// What one cell shows, if it could be read only one way.
    pub fn shown_by(cell: &str) -> Self {
        let digits = cell.trim_matches(|c: char| !c.is_ascii_digit() && c != '.' && c != ',');
        match (digits.rfind('.'), digits.rfind(',')) {
            (Some(point), Some(comma)) if comma > point => Self::Comma,
            (Some(_), Some(_)) => Self::Point,
            (None, Some(_)) if !is_grouped(digits, ',') => Self::Comma,
            (Some(_), None) if !is_grouped(digits, '.') => Self::Point,
            _ => Self::Unknown,
        }
    }
}

/// Whether it could be a whole number in groups of three, like 1,234,567.
fn is_grouped(digits: &str, mark: char) -> bool {
    let mut groups = digits.split(mark);
    let leads = groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'));
    leads && groups.all(|group| group.len() == 3) && digits.chars().all(|c| c == mark || c.is_ascii_digit())
}

/// Reads `.5`, `62%`, `$1,234.50`, `(1.2)`, `−3` and `0,62`. A percent becomes a fraction.
pub(crate) fn number(cell: &str, decimals: Decimals, unit: Unit) -> Result<Finite, Expected> {
    let not_a_number = || Expected::new("a number");
    // Most numbers are digits with a point at most, and need none of what follows.
    let is_plain = cell.strip_prefix('-').unwrap_or(cell).bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    if is_plain && decimals == Decimals::Point && matches!(unit, Unit::Fraction | Unit::Price) {
        return cell.parse().ok().and_then(Finite::new).ok_or_else(not_a_number);
    }
    let bare: String = cell
        .chars()
        .filter(|c| !matches!(c, '$' | '€' | '£' | '¥'))
        .map(|c| if matches!(c, '−' | '–') { '-' } else { c })
        .collect();
    let bare = bare.strip_suffix(")%").map(|rest| format!("{rest}%)")).unwrap_or(bare);
    let (sign, bare) = match bare.trim().strip_prefix('(').and_then(|inner| inner.strip_suffix(')')) {
        Some(inner) => ("-", inner.trim()),
        None => bare.trim().strip_prefix('-').map_or(("", bare.trim()), |rest| ("-", rest)),
    };
    let (bare, unit) = bare.strip_suffix('%').map_or((bare, unit), |rest| (rest.trim_end(), Unit::Percent));
    let in_points = bare.strip_suffix("bps").or(bare.strip_suffix("bp"));
    let (bare, unit) = in_points.map_or((bare, unit), |rest| (rest.trim_end(), Unit::BasisPoints));
    let (point, group) = match (Decimals::shown_by(bare), decimals) {
        (Decimals::Comma, Decimals::Point) => {
            return Err(Expected::new("a decimal point, as in the file's other numbers"));
        }
        (Decimals::Comma, _) | (Decimals::Unknown, Decimals::Comma) => (',', '.'),
        (Decimals::Unknown, Decimals::Unknown) if bare.contains(',') => {
            return Err(Expected::new("a number whose comma is clearly for decimals or for thousands"));
        }
        _ => ('.', ','),
    };
    let (whole, part) = bare.split_once(point).map_or((bare, None), |(whole, part)| (whole, Some(part)));
    let whole = whole.replace([' ', '\u{a0}', '\u{202f}', '\'', group], ",");
    if whole.contains(',') && !is_grouped(&whole, ',') {
        return Err(not_a_number());
    }
    let whole = whole.replace(',', "");
    let plain = match part {
        Some(part) => format!("{sign}{whole}.{part}"),
        None => format!("{sign}{whole}"),
    };
    let value: f64 = plain.parse().map_err(|_| not_a_number())?;
    // Moving the decimal point, rather than dividing, makes 57.3% the very same number as 0.573.
    let value = match unit {
        Unit::Percent => format!("{value}e-2").parse().map_err(|_| not_a_number())?,
        Unit::BasisPoints => format!("{value}e-4").parse().map_err(|_| not_a_number())?,
        Unit::Fraction | Unit::Price => value,
    };
    Finite::new(value).ok_or_else(not_a_number)
}

/// A cell as a number, before it is known which decimal mark its table uses.
pub(crate) fn lone_number(cell: &str) -> Option<f64> {
    number(cell, Decimals::shown_by(cell), Unit::Fraction).ok().map(Finite::get)
}

pub(crate) fn probability(cell: &str, decimals: Decimals, unit: Unit) -> Result<Probability, Expected> {
    let unit = if unit == Unit::BasisPoints { Unit::Fraction } else { unit };
    let value = number(cell, decimals, unit).ok().map(Finite::get);
    value.and_then(|value| Probability::try_from(value).ok()).ok_or_else(|| {
        Expected::new(match value {
            _ if unit == Unit::Percent || cell.ends_with('%') => "a probability from 0% to 100%",
            Some(2.0..=100.0) => "a probability from 0 to 1, or a percent with its sign",
            _ => "a probability from 0 to 1",
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_write_them() {
        let point = [
            (".00025", 0.00025),
            ("57.3%", 0.573),
            ("$1,234.50", 1234.5),
            ("(1.2)", -1.2),
            ("−3", -3.0),
            ("1e-3", 0.001),
            ("1,234", 1234.0),
            ("+2", 2.0),
        ];
        let comma = [("0,62", 0.62), ("1.234,5", 1234.5), ("1,234", 1.234), ("-5,6 %", -0.056), ("1 234,5", 1234.5)];
        for (decimals, cases) in [(Decimals::Point, &point[..]), (Decimals::Comma, &comma[..])] {
            for &(cell, value) in cases {
                assert_eq!(number(cell, decimals, Unit::Fraction).map(Finite::get), Ok(value), "{cell}");
            }
        }
    }

    #[test]
    fn doubtful_numbers_are_refused() {
        for cell in ["inf", "1e999", "--1", "1,2,3", "0.5 0.6", "abc", "%", "(-1)", "1,234"] {
            assert!(number(cell, Decimals::Unknown, Unit::Fraction).is_err(), "{cell}");
        }
    }
}
