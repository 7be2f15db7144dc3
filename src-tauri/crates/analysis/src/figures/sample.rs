use std::sync::Arc;

use backsight_record::words::{capitalised, count, to_u32};
use backsight_record::{Error, Progress, Result};
use backsight_tables::{Facts, Graded, RowId, Table};
use backsight_view::{
    Diagnosis, Figure, FigureTable, Filter, Group, Narrowing, RowRule, Selection, Slice, SystemId, TableId,
};

use super::cases::RunsByCase;
use super::row_rule::ExcludedRows;

/// Each group has figures of its own, of some 100 KB while they are made.
const MOST_GROUPS: usize = 5_000;

/// Rows of one system in one dataset. Nothing wider is ever measured (rule 8).
pub(crate) struct Sample<'a, R> {
    pub table: &'a Table<R>,
    pub id: SystemId,
    pub group: Group,
    pub label: String,
    pub narrowing: Option<Narrowing>,
    pub ids: Vec<RowId>,
    /// The system's rows that a filter on dates left out for having none.
    pub undated: u32,
    /// Every row under the filter, of any system.
    pub universe: Arc<Vec<RowId>>,
    pub excluded_rows: Arc<ExcludedRows>,
    /// Where each row stands for a case: that case's runs.
    pub runs_by_case: RunsByCase,
    /// How many systems forecast in its dataset, whatever the filter. A finding must stand out among them all.
    pub systems: u32,
    /// How many systems' parts are shown together. They share the allowance of one family equally.
    pub shown_systems: u32,
    /// Its findings will be shown, so its intervals must agree with them.
    pub shows_findings: bool,
    /// It is held against its own baselines, even where it has a reference.
    pub ignores_reference: bool,
    /// Asked, whenever rows are picked from it, whether the work was cancelled.
    pub progress: Option<&'a Progress>,
}

impl<'a, R: Graded> Sample<'a, R> {
    /// Each system under a filter: dataset by dataset, and oldest first.
    pub fn systems(table: &'a Table<R>, filter: &Filter) -> Result<Vec<Self>> {
        // A view refuses such a filter. A plan may hold one, and is then of no rows.
        if filter.names().any(|name| table.frame.is_hindsight(name)) {
            return Ok(Vec::new());
        }
        let by_system = |rows: &[RowId]| table.frame.group(rows, &["dataset", "system"]);
        let by_day_made = filter.is_by_day_made() && table.frame.has_dimension("made_at");
        let dateless = Filter { from: None, to: None, ..filter.clone() };
        let at_any_date = if dateless == *filter { Vec::new() } else { by_system(&table.frame.select(&dateless)?)? };
        let universe = Arc::new(table.frame.select(filter)?);
        let mut samples = Vec::new();
        for (key, ids) in by_system(&universe)? {
            let everything = at_any_date.iter().filter(|(other, _)| *other == key).flat_map(|(_, ids)| ids);
            let is_undated = |facts: &Facts| if by_day_made { facts.clock.made.is_none() } else { facts.day.is_none() };
            let undated = to_u32(everything.filter(|&&id| is_undated(table.row(id).facts())).count());
            let id = SystemId { dataset: key[0].clone(), system: key[1].clone(), reported: false };
            samples.push(Self {
                table,
                systems: table.versions.forecasters_in(&id.dataset),
                shown_systems: 1,
                shows_findings: true,
                ignores_reference: false,
                progress: None,
                id,
                group: Group::new(),
                label: String::new(),
                narrowing: None,
                ids,
                undated,
                universe: universe.clone(),
                excluded_rows: Arc::default(),
                runs_by_case: Arc::default(),
            });
        }
        for dataset in samples.chunk_by_mut(|a, b| a.id.dataset == b.id.dataset) {
            dataset.sort_by_cached_key(|sample| table.versions.place(&sample.id.system));
        }
        Ok(samples)
    }

    /// The sample that a figure was made from, under the same filter.
    pub fn selected(table: &'a Table<R>, filter: &Filter, selection: &Selection) -> Result<Option<Self>> {
        let is_paired = selection.rules.iter().any(|row_rule| {
            matches!(
                row_rule,
                RowRule::Paired { .. } | RowRule::Shared { .. } | RowRule::Matched(_) | RowRule::ScoredWith { .. }
            )
        });
        let systems = Self::systems(table, &if is_paired { filter.without("system") } else { filter.clone() })?;
        let Some(system) = systems
            .into_iter()
            .find(|system| system.id.dataset == selection.dataset && system.id.system == selection.system)
        else {
            return Ok(None);
        };
        let sample = selection
            .rules
            .iter()
            .try_fold(system, |sample, row_rule| sample.with_rule(row_rule.clone()))?
            .within(&selection.group)?;
        Ok(Some(match &selection.narrowing {
            Some(Narrowing::Outside(filter)) => sample.outside(filter)?,
            Some(narrowing) => sample.narrow(narrowing.clone()),
            None => sample,
        }))
    }

    /// For a figure whose interval is held against a threshold, and whose finding is dropped.
    pub fn described(&self) -> Self {
        Self { shows_findings: false, ..self.part(self.label.clone(), self.ids.clone()) }
    }

    pub fn rows(&self) -> impl Iterator<Item = &'a R> + use<'a, '_, R> {
        self.ids.iter().map(|&id| self.table.row(id))
    }

    pub(super) fn part(&self, label: String, ids: Vec<RowId>) -> Self {
        Self {
            id: self.id.clone(),
            group: self.group.clone(),
            narrowing: self.narrowing.clone(),
            label,
            ids,
            universe: self.universe.clone(),
            excluded_rows: self.excluded_rows.clone(),
            runs_by_case: self.runs_by_case.clone(),
            ..*self
        }
    }

    fn check_cancelled(&self) -> Result<()> {
        self.progress.map_or(Ok(()), Progress::check)
    }

    /// The groups that a person asked for. Every system of a dataset has the same bins.
    pub fn breakdown(&self, dimensions: &[impl AsRef<str>]) -> Result<Vec<Self>> {
        self.check_cancelled()?;
        if dimensions.is_empty() {
            return Ok(Vec::new());
        }
        let frame = &self.table.frame;
        let dataset = frame.having(&self.universe, [("dataset", self.id.dataset.as_str())])?;
        let parts = self.parts(dimensions, frame.group_in_bins(&self.ids, &dataset, dimensions)?);
        if parts.len() > MOST_GROUPS {
            let names: Vec<&str> = dimensions.iter().map(AsRef::as_ref).collect();
            let message = format!(
                "By {}, {} has {} groups, and a breakdown can have at most {}.",
                names.join(" and "),
                self.id.system,
                count(to_u32(parts.len())),
                count(to_u32(MOST_GROUPS))
            );
            return Err(Error::usage(message).hint("Filter the rows first, or export them and group them there."));
        }
        Ok(parts)
    }

    pub fn split(&self, dimensions: &[impl AsRef<str>]) -> Result<Vec<Self>> {
        self.check_cancelled()?;
        if dimensions.is_empty() {
            return Ok(Vec::new());
        }
        Ok(self.parts(dimensions, self.table.frame.group(&self.ids, dimensions)?))
    }

    fn parts(&self, dimensions: &[impl AsRef<str>], groups: Vec<(Vec<String>, Vec<RowId>)>) -> Vec<Self> {
        let slice = |(values, ids): (Vec<String>, Vec<RowId>)| {
            let mut slice = self.part(values.join(" · "), ids);
            slice.group.extend(dimensions.iter().map(|name| name.as_ref().to_owned()).zip(values));
            slice
        };
        groups.into_iter().map(slice).collect()
    }

    /// Another system of the same dataset, under the same filter.
    pub fn peer(&self, system: &str) -> Result<Self> {
        self.check_cancelled()?;
        let id = SystemId { system: system.to_owned(), ..self.id.clone() };
        let ids = self.table.frame.having(&self.universe, [("dataset", id.dataset.as_str()), ("system", system)])?;
        Ok(Self { id, excluded_rows: Arc::default(), undated: 0, ..self.part(String::new(), ids) })
    }

    /// All of this system's rows under the filter.
    pub fn whole(&self) -> Result<Self> {
        Ok(Self { group: Group::new(), narrowing: None, ..self.peer(&self.id.system)? })
    }

    pub fn within(&self, group: &Group) -> Result<Self> {
        self.check_cancelled()?;
        let ids = self
            .table
            .frame
            .having(&self.ids, group.iter().map(|(dimension, value)| (dimension.as_str(), value.as_str())))?;
        Ok(Self { group: group.clone(), ..self.part(self.label.clone(), ids) })
    }

    pub fn narrow(&self, narrowing: Narrowing) -> Self {
        if narrowing == Narrowing::Cases {
            return self.cases();
        }
        let ids = self.ids.iter().copied().filter(|&id| self.table.row(id).is_within(&narrowing)).collect();
        self.narrowed_to(narrowing, ids)
    }

    pub fn outside(&self, filter: &Filter) -> Result<Self> {
        let inside = self.table.frame.select(filter)?;
        let ids = self.ids.iter().copied().filter(|id| inside.binary_search(id).is_err()).collect();
        Ok(self.narrowed_to(Narrowing::Outside(Box::new(filter.clone())), ids))
    }

    /// For a caller that has already found the rows within the narrowing.
    pub fn narrowed_to(&self, narrowing: Narrowing, mut ids: Vec<RowId>) -> Self {
        ids.sort_unstable();
        Self { narrowing: Some(narrowing), ..self.part(self.label.clone(), ids) }
    }

    pub fn slice(&self, figures: Vec<Figure>) -> Slice {
        let diagnosis = figures.first().and_then(|figure| figure.claim.diagnosis);
        let flag = diagnosis.filter(|diagnosis| diagnosis.is_fault()).map(Diagnosis::label);
        Slice { label: self.label.clone(), group: self.group.clone(), figures, stand_ins: Vec::new(), flag }
    }
}

pub(crate) fn figure_table(id: TableId, title: String, heading: &str, rows: Vec<Slice>) -> FigureTable {
    FigureTable { id, title, heading: capitalised(heading), rows, note: None }
}

pub(crate) fn rows_in<R>(samples: &[Sample<R>]) -> usize {
    samples.iter().map(|sample| sample.ids.len()).sum()
}
