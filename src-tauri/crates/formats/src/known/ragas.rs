//! Ragas' results: a sample on each row, and a column for each metric.

use crate::cells::is_absent;
use crate::{Role, Table};

/// The places of its prompt, its answer and its metrics, if the table is one.
pub(crate) fn ragas_metrics(table: &Table) -> Option<(usize, Option<usize>, Vec<usize>)> {
    let is_old = table.has_all(&["question", "answer", "contexts"]);
    let prompt = table.place_of(if is_old { &["question"] } else { &["user_input"] })?;
    let answer = table.place_of(&["response", "answer"]);
    let grounds = table.place_of(&["retrieved_contexts", "reference", "reference_tool_calls", "reference_topics"]);
    if answer.is_none() && grounds.is_none() {
        return None;
    }
    let is_metric = |&column: &usize| {
        let name = &*table.columns[column].name;
        let mut values = table.values(column).filter(|cell| !is_absent(cell)).peekable();
        let is_of_the_sample =
            name.starts_with("reference") || name.ends_with("id") || name.ends_with("ids") || name == "ground_truth";
        let is_scores = values.peek().is_some() && values.all(|cell| cell.parse::<f64>().is_ok());
        is_scores && !is_of_the_sample && column != prompt && Some(column) != answer && Role::named_by(name).is_none()
    };
    let metrics: Vec<usize> = (0..table.columns.len()).filter(is_metric).collect();
    (!metrics.is_empty()).then_some((prompt, answer, metrics))
}
