//! Which tables and columns a query could use. Both answers err towards yes, and spare reading and sending the rest.

use sqlparser::dialect::GenericDialect;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, Tokenizer};

pub fn may_name(sql: &str, name: &str) -> bool {
    name.contains(['"', '`']) || sql.to_lowercase().contains(&name.to_lowercase())
}

fn keyword(token: &Token) -> Option<Keyword> {
    if let Token::Word(word) = token { Some(word.keyword) } else { None }
}

/// Whether the star between these tokens is surely that of a product, or of `count(*)`.
fn takes_no_columns(function: &Token, before: &Token, after: &Token) -> bool {
    let is_name = |token: &Token| keyword(token) == Some(Keyword::NoKeyword);
    let is_count = keyword(function) == Some(Keyword::COUNT) && (before, after) == (&Token::LParen, &Token::RParen);
    is_count || is_name(before) || is_name(after) || matches!(after, Token::Number(..) | Token::LParen)
}

/// Whether it could use columns that it does not name.
pub fn has_wildcard(sql: &str) -> bool {
    let Ok(mut tokens) = Tokenizer::new(&GenericDialect, sql).tokenize() else { return true };
    tokens.retain(|token| !matches!(token, Token::Whitespace(_)));
    let has = |word: Keyword| tokens.iter().any(|token| keyword(token) == Some(word));
    // A name that starts with `^` is a pattern, and a query that starts with FROM needs no SELECT.
    if sql.contains('^') || [Keyword::COLUMNS, Keyword::NATURAL, Keyword::TABLE].into_iter().any(has) {
        return true;
    }
    let at = |place: Option<usize>| place.and_then(|place| tokens.get(place)).unwrap_or(&Token::EOF);
    let is_wildcard = |place: usize| {
        tokens[place] == Token::Mul
            && !takes_no_columns(at(place.checked_sub(2)), at(place.checked_sub(1)), at(Some(place + 1)))
    };
    !has(Keyword::SELECT) || (0..tokens.len()).any(is_wildcard)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_and_a_count_take_no_column_that_they_do_not_name() {
        for sql in [
            "SELECT count( * ) FROM t",
            "SELECT (probability - outcome) * (probability - outcome) FROM t",
            "SELECT 100*vix, change * 100 FROM t WHERE note = '*'",
        ] {
            assert!(!has_wildcard(sql), "{sql}");
        }
        for sql in [
            "SELECT * FROM t",
            "SELECT a, t.* FROM t",
            "SELECT DISTINCT ON (a) * FROM t",
            "SELECT * EXCLUDE (a) FROM t",
            "SELECT count(DISTINCT *) FROM t",
            "SELECT a FROM t NATURAL JOIN u",
            "SELECT \"^v.*$\" FROM t",
            "FROM t",
        ] {
            assert!(has_wildcard(sql), "{sql}");
        }
    }
}
