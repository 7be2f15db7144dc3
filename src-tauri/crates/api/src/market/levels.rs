//! The one table that says what each named conviction level means.

use std::sync::Arc;

use backsight_record::words::{counted, percent, to_u32};
use backsight_record::{
    Action, Audience, Batch, Catalog, Correction, Error, ErrorCode, Finite, Level, Probability, Progress, Record,
    Remedy, Result,
};
use backsight_tables::Records;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Backsight;
use crate::given_text::required_reason;
use crate::store::access::IfAbsent;
use crate::telling::text_for;

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct ConvictionLevel {
    pub name: String,
    pub confidence: Finite,
}

/// From the least sure.
pub(crate) fn levels_of(catalog: &Catalog) -> Vec<ConvictionLevel> {
    let level = |name: &backsight_record::Name| {
        Some(ConvictionLevel { name: name.to_string(), confidence: Finite::new(catalog.confidence_of(name)?.get())? })
    };
    let mut levels: Vec<ConvictionLevel> = catalog.levels.keys().filter_map(level).collect();
    levels.sort_by(|a, b| a.confidence.get().total_cmp(&b.confidence.get()));
    levels
}

fn checked(level: &ConvictionLevel) -> Result<Level> {
    let name = level.name.trim().to_lowercase();
    if name.is_empty() || name.len() > 100 || name.contains(|c: char| c.is_ascii_digit()) {
        return Err(Error::usage(format!("\"{name}\" cannot name a level."))
            .hint("Use a word or two with no digits, so that it cannot pass for a number."));
    }
    let confidence = Probability::try_from(level.confidence.get())
        .map_err(|expected| Error::usage(format!("The level {name} is {}: {expected}.", level.confidence)))?;
    Ok(Level { name: name.into(), confidence: Some(confidence) })
}

impl Backsight {
    pub fn levels(&self) -> Result<Vec<ConvictionLevel>> {
        Ok(levels_of(&self.settings()?))
    }

    /// Adds levels. Changing one changes every forecast that names it, so that needs a reason. Levels are shared, and the
    /// reason goes with them only if `tell_clients`.
    pub fn set_levels(
        &self,
        levels: &[ConvictionLevel],
        correct: Option<&str>,
        tell_clients: bool,
        progress: &Progress,
    ) -> Result<String> {
        let mut levels = levels.iter().map(checked).collect::<Result<Vec<_>>>()?;
        let reason = correct.map(required_reason).transpose()?;
        levels.sort_by(|a, b| a.name.cmp(&b.name));
        if let Some(pair) = levels.windows(2).find(|pair| pair[0].name == pair[1].name) {
            return Err(Error::usage(format!("The level {} is given twice.", pair[0].name)));
        }
        let decide = |stored: &Arc<Records>| {
            let catalog = &stored.catalog;
            levels.retain(|level| catalog.confidence_of(&level.name) != level.confidence);
            let changed = levels
                .iter()
                .find_map(|level| Some((&level.name, catalog.confidence_of(&level.name)?, level.confidence?)));
            if reason.is_none()
                && let Some((name, old, new)) = changed
            {
                return Err(Error::new(
                    ErrorCode::Conflict,
                    format!(
                        "The level {name} means {}, not {}, so nothing was stored.",
                        percent(old.get(), 1),
                        percent(new.get(), 1)
                    ),
                )
                .hint("To change it for every forecast that names it, give a reason.")
                .remedy(Remedy::Correct));
            }
            let reason = if changed.is_some() { reason } else { None };
            let summary = format!("Set {}.", counted(to_u32(levels.len()), "conviction level"));
            let correction = reason.as_deref().map(|reason| {
                let reason = text_for(&Audience::Shared, reason, tell_clients);
                Record::from(Correction { audience: Audience::Shared, reason })
            });
            let records: Vec<Record> = levels.into_iter().map(Record::from).chain(correction).collect();
            let note = Batch { reason, tell_clients, ..Batch::new(Action::Levels, summary.clone()) };
            Ok((summary, (!records.is_empty()).then_some((records, note))))
        };
        Ok(self.append(IfAbsent::Create, progress, decide)?.0)
    }
}
