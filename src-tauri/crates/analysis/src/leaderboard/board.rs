//! A field in order, with those that cannot be told from the best.

use backsight_record::words::{count, counted, listed, to_u32};
use backsight_record::{Better, Finite};
use backsight_stats::among_best;
use backsight_tables::Graded;
use backsight_view::plot::{Intervals, Plot, Shape};
use backsight_view::{ChartId, ComparedOn, Figure, FigureTable, Leader, Panel, Slice, TableId};

use super::field::Field;
use crate::figures::{Dependence, figure_table};
use crate::headlines::{MOST_PLOTTED, cut_note};

/// The same rows always get the same answer.
const SEED: u64 = 1;
const MOST_NAMED: usize = 3;

/// `unanswered` is how many of the leader's rows could hide a wrong answer.
fn headline<R: Graded>(leaders: &[Leader], shared: usize, unanswered: usize) -> String {
    let [best, rest @ ..] = leaders else { return String::new() };
    if best.rank.is_none() {
        return format!("These systems share too few {}s to be ranked.", R::ITEM);
    }
    let on = format!("on the {} that they share", counted(to_u32(shared), R::ITEM));
    let close: Vec<String> =
        rest.iter().filter(|leader| leader.among_best).map(|leader| leader.system.clone()).collect();
    match close.len() {
        0 if unanswered > 0 => format!(
            "{} leads {on}, but left {} unanswered, so it is not shown to be best.",
            best.system,
            count(to_u32(unanswered))
        ),
        0 => format!("{} is best, {on}.", best.system),
        1..=MOST_NAMED => {
            format!("{} leads {on}, but {} cannot be told from it.", best.system, listed(&close).unwrap_or_default())
        }
        many => format!("{} leads {on}, but {} others cannot be told from it.", best.system, count(to_u32(many))),
    }
}

fn detail<R: Graded>(leaders: &[Leader], best: &Figure) -> String {
    let unranked = leaders.iter().filter(|leader| leader.rank.is_none()).count();
    let way = if best.metric.info().better == Better::Lower { "lower" } else { "higher" };
    let dataset = if best.dataset == "default" { String::new() } else { format!(" in {}", best.dataset) };
    let basis = format!("{}{dataset}, where {way} is better.", best.display.label);
    if unranked == 0 {
        return basis;
    }
    format!(
        "{basis} Not ranked, for having too little in common: {}. Such figures are on unlike {}s, and cannot be compared.",
        counted(to_u32(unranked), "system"),
        R::ITEM
    )
}

/// `figures` are each entrant's, its score first. `losses` are each ranked one's, on each shared question or case.
pub(super) fn board<R: Graded>(
    field: &Field<R>,
    on: ComparedOn,
    figures: Vec<Vec<Figure>>,
    losses: Vec<Vec<f64>>,
) -> Option<Panel> {
    if field.entrants.len() < 2 {
        return None;
    }
    let rows_of_first = field
        .ranked()
        .take(1)
        .flat_map(|first| field.shared.iter().map(|strand| first.sample.table.row(first.shared[strand])));
    let units = Dependence::of(&Vec::from_iter(rows_of_first)).units;
    let mut is_close = among_best(&losses, &units, SEED).into_iter();

    let mut lines = Vec::new();
    for (entrant, figures) in field.entrants.iter().zip(figures) {
        let sample = &entrant.sample;
        let leader = Leader {
            dataset: sample.id.dataset.clone(),
            system: sample.id.system.clone(),
            on,
            rank: entrant.is_ranked.then_some(0),
            among_best: entrant.is_ranked && is_close.next() == Some(true),
            value: figures.first()?.value,
            answered: to_u32(entrant.answered),
            asked: to_u32(field.asked),
            is_reference: sample
                .table
                .references
                .get(sample.id.dataset.as_str())
                .is_some_and(|name| **name == sample.id.system),
        };
        lines.push((leader, Slice { label: sample.id.system.clone(), ..sample.slice(figures) }, sample));
    }
    let sign = if lines[0].1.lead().metric.info().better == Better::Lower { 1.0 } else { -1.0 };
    // Those that are not ranked stay in the order of their versions, since their scores cannot be compared.
    let loss =
        |leader: &Leader| leader.rank.and(leader.value).map_or(f64::INFINITY, |value: Finite| sign * value.get());
    lines.sort_by(|a, b| loss(&a.0).total_cmp(&loss(&b.0)));
    let order: Vec<f64> = lines.iter().map(|(leader, ..)| loss(leader)).collect();
    for (leader, ..) in lines.iter_mut().filter(|(leader, ..)| leader.rank.is_some()) {
        let ahead = order.partition_point(|&other| other < loss(leader) - 1e-12);
        leader.rank = Some(to_u32(ahead + 1));
        leader.among_best |= ahead == 0;
    }

    let (_, top, sample) = &lines[0];
    let best = top.lead().clone();
    let unanswered = sample.unanswered(&best.rows.measure).count();
    let mut panel = Panel::new(sample.id.clone(), Vec::new());
    let (leaders, rows): (Vec<Leader>, Vec<Slice>) = lines.into_iter().map(|(leader, row, _)| (leader, row)).unzip();
    panel.headline = headline::<R>(&leaders, field.shared.len(), unanswered);
    panel.detail = detail::<R>(&leaders, &best);
    if !losses.is_empty() {
        let points = rows.iter().take(losses.len().min(MOST_PLOTTED)).map(Slice::point).collect();
        panel.plots.push(Plot {
            id: ChartId::Intervals,
            title: format!("{} by system", best.display.label),
            note: format!("Best first. Systems are told apart by their paired differences, and not by whether intervals overlap.{}", cut_note("first", MOST_PLOTTED, losses.len(), "systems")),
            shape: Shape::Intervals(Intervals { rate_name: "score", baseline_name: None, coin: false, points }),
        });
    }
    let has_baseline = best.claim.baseline.is_some();
    let note =
        has_baseline.then(|| "A finding is against the system's baseline, and not against the others.".to_owned());
    panel.slices =
        Some(FigureTable { note, ..figure_table(TableId::Slices, "Leaderboard".to_owned(), "system", rows) });
    panel.figures = vec![best];
    panel.leaders = leaders;
    Some(panel)
}
