//! Views that this machine's user has saved under a name, each with its filter and its export.

use backsight_record::words::choices;
use backsight_record::{Error, Result};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Backsight, ExportRequest, Exported};

const LIST: &str = "views";
const LONGEST_NAME: usize = 100;

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct SavedView {
    pub name: String,
    /// What it exports. Its query, grid or SQL is also what it shows, whichever table that is.
    pub request: ExportRequest,
    /// An extension.
    pub format: String,
    /// Where it was exported to when it was saved, as an absolute path.
    pub out: Option<String>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct SavedLine {
    #[serde(flatten)]
    pub view: SavedView,
    /// "direction; by regime; from 7 days ago"
    pub summary: String,
}

fn in_words(request: &ExportRequest) -> String {
    let mut parts = match (&request.sql, &request.grid, &request.query) {
        (Some(sql), ..) => vec![sql.text.split_whitespace().collect::<Vec<_>>().join(" ")],
        (_, Some(grid), _) => {
            let by: Vec<&str> = grid.rows.iter().chain(&grid.columns).map(String::as_str).collect();
            vec![format!("{} by {}", grid.metric.map_or("a table", |metric| metric.info().label), by.join(" and "))]
        }
        (.., Some(query)) => [vec![query.view.to_string()], query.settings_in_words()].concat(),
        _ if request.table == Exported::Forecasts => vec![format!("{} forecasts", request.status)],
        _ => vec![request.table.to_string()],
    };
    parts.extend(request.filter.in_words());
    parts.join("; ")
}

impl Backsight {
    /// A preview has none, since the house's would tell of other clients.
    pub fn saved_views(&self) -> Result<Vec<SavedLine>> {
        let views: Vec<SavedView> = if self.client.is_some() { Vec::new() } else { self.own_list(LIST)? };
        Ok(views.into_iter().map(|view| SavedLine { summary: in_words(&view.request), view }).collect())
    }

    pub fn saved_view(&self, name: &str) -> Result<SavedView> {
        let views = Vec::from_iter(self.saved_views()?.into_iter().map(|line| line.view));
        views.iter().find(|view| view.name == name.trim()).cloned().ok_or_else(|| {
            let names: Vec<&str> = views.iter().map(|view| view.name.as_str()).collect();
            let absent = Error::usage(format!("No view is saved as \"{name}\"."));
            if names.is_empty() { absent } else { absent.hint(choices(name, "saved views", &names)) }
        })
    }

    /// In place of any that has its name.
    pub fn save_view(&self, view: SavedView) -> Result<String> {
        let name = view.name.trim().to_owned();
        if name.is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
            return Err(Error::usage("A saved view's name must be one line of at most 100 characters."));
        }
        if self.client.is_some() {
            return Err(Error::usage("A preview cannot save a view.").hint("Filter on the client instead."));
        }
        let mut views: Vec<SavedView> = self.own_list(LIST)?;
        let replaces = views.iter().any(|other| other.name == name);
        views.retain(|other| other.name != name);
        views.push(SavedView { name: name.clone(), ..view });
        views.sort_by_key(|view| view.name.to_lowercase());
        self.write_own_list(LIST, &views)?;
        Ok(format!("{} the view \"{name}\".", if replaces { "Replaced" } else { "Saved" }))
    }

    pub fn forget_view(&self, name: &str) -> Result<String> {
        let name = self.saved_view(name)?.name;
        let mut views: Vec<SavedView> = self.own_list(LIST)?;
        views.retain(|view| view.name != name);
        self.write_own_list(LIST, &views)?;
        Ok(format!("Removed the saved view \"{name}\"."))
    }
}
