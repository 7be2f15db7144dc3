//! A client's timeline as a table.

use backsight_record::Typed;
use backsight_view::Statement;

use super::whole::{ExportTable, text_or_blank};

const HEADER: [&str; 13] = [
    "said_at",
    "kind",
    "dataset",
    "system",
    "id",
    "asked",
    "said",
    "grounds",
    "evidence",
    "verdict",
    "checks",
    "breaches",
    "corrections",
];

/// A statement, with its grounds, checks, breaches and corrections each as one text.
type Line = (Statement, [String; 4]);

pub(super) fn lines(statements: Vec<Statement>) -> Vec<Line> {
    let line = |statement: Statement| {
        let texts = [
            statement.grounds.clone(),
            statement.verdicts.iter().map(ToString::to_string).collect(),
            statement.breaches().map(ToString::to_string).collect(),
            statement.corrections.iter().map(ToString::to_string).collect(),
        ];
        (statement, texts.map(|parts| parts.join("\n")))
    };
    statements.into_iter().map(line).collect()
}

fn row((statement, [grounds, checks, breaches, corrections]): &Line) -> Vec<Typed<'_>> {
    let Statement { dataset, system, id, asked, verdict, .. } = statement;
    let said = statement.said.as_deref().unwrap_or_default();
    let evidence = statement.evidence_class.name();
    let texts: [&str; 12] =
        [statement.kind, dataset, system, id, asked, said, grounds, evidence, verdict, checks, breaches, corrections];
    let texts = texts.map(text_or_blank);
    [&[statement.at.map_or(Typed::Blank, Typed::Time)], &texts[..]].concat()
}

pub(super) fn table(lines: &[Line]) -> ExportTable<'_> {
    ExportTable::of_rows("statement", &HEADER, &Vec::from_iter(lines.iter().map(row)))
}
