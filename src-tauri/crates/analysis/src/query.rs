//! What can be asked of an analysis: a view, or the rows behind a count.

use backsight_record::{Finite, named_enum};
use backsight_view::{Depth, Figure, Filter, Panel, Part, Selection, SystemId, Versus, View};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Query {
    pub view: View,
    pub filter: Filter,
    /// The dimensions to slice by.
    pub by: Vec<String>,
    /// The dimension that the over-time chart or the heat map runs along. By default, a period that fits.
    pub along: Option<String>,
    /// What the heat map shows. By default, plan inclusion.
    pub depth: Option<Depth>,
    /// For returns: what a trade costs, in basis points. By default, nothing.
    pub cost_bps: Option<Finite>,
    /// For a comparison. By default, the latest system that shares questions with another.
    pub versus: Option<Versus>,
    /// By default, the latest system.
    pub focus: Option<SystemId>,
}

impl Query {
    /// Its filter, less what its view takes no notice of. The two systems of a comparison are the comparison's to name.
    pub fn filter_in_force(&self) -> Filter {
        if self.view == View::Compare { self.filter.without("system") } else { self.filter.clone() }
    }

    /// Each choice that its figures depend on, other than its filter.
    pub fn settings_in_words(&self) -> Vec<String> {
        let mut parts = Vec::new();
        if !self.by.is_empty() {
            parts.push(format!("by {}", self.by.join(" and ")));
        }
        if let Some(along) = &self.along {
            parts.push(format!("along {along}"));
        }
        if self.view == View::Routing
            && let Some(depth) = self.depth
        {
            parts.push(format!("counting {depth}"));
        }
        if self.view == View::Returns {
            parts.push(format!("a trading cost of {} bps", self.cost_bps.map_or(0.0, Finite::get)));
        }
        if let (View::Compare, Some(Versus { baseline, candidate, on })) = (self.view, &self.versus) {
            parts.push(format!(
                "{candidate} against {baseline}{}",
                on.map(|on| format!(", on {on}")).unwrap_or_default()
            ));
        }
        parts
    }

    /// The whole of a view, with every default.
    pub fn of(view: View) -> Self {
        Self {
            view,
            filter: Filter::default(),
            by: Vec::new(),
            along: None,
            depth: None,
            cost_bps: None,
            versus: None,
            focus: None,
        }
    }
}

/// Which systems get a whole panel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Focus,
    All,
    /// Every system, but only its figures: no headline, plots or tables of the view's own.
    Figures,
}

#[derive(Debug, Clone, Default)]
pub struct Report {
    /// Each system's first figure.
    pub systems: Vec<Figure>,
    pub panels: Vec<Panel>,
    /// With no panels: what the view needs.
    pub empty: Option<String>,
}

named_enum! {
    RowTable {
        Forecasts = "forecasts",
        /// A row for each skill expected of a run.
        Routes = "runs",
        /// A row for each run.
        Runs = "trials",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Drill {
    pub selection: Selection,
    pub part: Part,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Sort {
    pub column: String,
    pub descending: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct RowQuery {
    pub filter: Filter,
    /// Without one, every forecast under the filter.
    pub drill: Option<Drill>,
    pub search: String,
    pub sort: Option<Sort>,
    pub offset: u32,
    pub limit: u32,
}
