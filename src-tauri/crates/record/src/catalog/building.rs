//! Folding segments into a catalog.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Catalog;
use crate::house_text::restore_house_text;
use crate::{Annotation, Audience, Record, Revision, Stamp, Stamped, Withdrawal, enter, zone_named};

impl Catalog {
    /// Folds segments, each chain's in its own order.
    pub fn new(mut segments: Vec<Stamped>) -> Self {
        restore_house_text(&mut segments);
        let mut catalog = Self::default();
        // Retractions come first, since an invalidation can itself be retracted.
        catalog.add_retractions(&segments);
        catalog.add_invalidations(&segments);
        catalog.add_segments(segments);
        catalog
    }

    fn add_retractions(&mut self, segments: &[Stamped]) {
        for Stamped { stamp, records } in segments {
            for record in records {
                if let Record::Retraction(retraction) = record {
                    let withdrawal = Arc::new(Withdrawal {
                        stamp: stamp.clone(),
                        reason: retraction.reason.clone(),
                        undoes: retraction.undoes,
                    });
                    self.withdrawals.insert(retraction.batch.clone(), withdrawal.clone());
                    self.withdrawn.insert((retraction.audience.clone(), retraction.batch.clone()), withdrawal);
                }
            }
        }
    }

    fn add_invalidations(&mut self, segments: &[Stamped]) {
        for Stamped { stamp, records } in segments {
            for record in records {
                if let Record::Annotation(note @ Annotation { invalid: true, run: None, .. }) = record
                    && self.withdrawal_of(&note.audience, &stamp.batch).is_none()
                {
                    let withdrawal =
                        Arc::new(Withdrawal { stamp: stamp.clone(), reason: note.text.clone(), undoes: false });
                    self.withdrawn.entry((note.audience.clone(), note.batch.clone())).or_insert(withdrawal);
                }
            }
        }
    }

    /// Whether later segments of a kind can be added without reading the earlier ones again.
    pub fn can_extend_with(kind: &str) -> bool {
        Record::is_bulk(kind) || ["batch", "mapping", "trace", "trace_index", "skipped", "correction"].contains(&kind)
    }

    /// Adds whole batches of the kinds that `can_extend_with` allows.
    pub fn extend(&mut self, mut segments: Vec<Stamped>) {
        restore_house_text(&mut segments);
        self.add_segments(segments);
    }

    fn add_segments(&mut self, segments: Vec<Stamped>) {
        for Stamped { stamp, records } in segments {
            let Some(first) = records.first() else { continue };
            let withdrawal = self.withdrawal_of(first.audience(), &stamp.batch).cloned();
            if !matches!(first, Record::Batch(_)) {
                self.note(&stamp, first.audience().clone(), first.kind());
            }
            for record in records {
                self.add(record, &stamp, withdrawal.as_ref());
            }
        }
    }

    /// Notes that a batch gave records of a kind to an audience.
    pub fn note(&mut self, stamp: &Arc<Stamp>, audience: Audience, kind: &'static str) {
        self.audiences.entry(stamp.batch.clone()).or_default().insert(audience.clone());
        let (_, kinds) =
            self.contents.entry((stamp.batch.clone(), audience)).or_insert_with(|| (stamp.clone(), BTreeSet::new()));
        kinds.insert(kind);
        self.kinds.insert(kind);
    }

    fn add(&mut self, record: Record, stamp: &Arc<Stamp>, withdrawal: Option<&Arc<Withdrawal>>) {
        match record {
            // These keep a withdrawn revision in their history.
            Record::Period(record) => enter(&mut self.periods, Revision::new(record, stamp, withdrawal)),
            Record::Level(record) => enter(&mut self.levels, Revision::new(record, stamp, withdrawal)),
            Record::Contract(record) => enter(&mut self.contracts, Revision::new(record, stamp, withdrawal)),
            Record::Controlled(record) => enter(&mut self.controlled, Revision::new(record, stamp, withdrawal)),
            Record::StudyEdition(record) => enter(&mut self.studies, Revision::new(record, stamp, withdrawal)),
            Record::CardEdition(record) => enter(&mut self.cards, Revision::new(record, stamp, withdrawal)),
            Record::FailureEdition(record) => enter(&mut self.failures, Revision::new(record, stamp, withdrawal)),
            Record::PolicyEdition(record) => enter(&mut self.policies, Revision::new(record, stamp, withdrawal)),
            Record::Skipped(record) => enter(&mut self.skipped, Revision::new(record, stamp, withdrawal)),

            // These count even where their batch was withdrawn.
            Record::Batch(batch) => self.batches.push((stamp.clone(), batch)),
            Record::Issued(issued) => self.issued.push((stamp.clone(), issued)),
            Record::Decision(decision) => self.decisions.push((stamp.clone(), decision)),
            Record::Withholding(withholding) => {
                self.withheld.entry(withholding.audience).or_default().insert(withholding.batch);
            }
            Record::TraceIndex(index) => {
                self.traces.extend(index.traces.into_iter().map(|id| ((index.audience.clone(), id), index.sequence)))
            }
            Record::Correction(correction) => {
                self.correction_reasons.insert(stamp.batch.clone(), correction.reason);
            }
            Record::Setting(setting) => {
                self.zones = zone_named(&setting.zone).ok().zip(zone_named(&setting.reading_zone).ok())
            }

            // The rest count only while their batch stands.
            Record::Matured(matured) => {
                let of_dataset = self.maturities.entry((matured.audience, matured.dataset)).or_default();
                if withdrawal.is_none() {
                    of_dataset.insert(matured.check, matured.maturity);
                }
            }
            _ if withdrawal.is_some() => {}
            Record::RegimeRule(rule) => {
                self.rules.insert(rule.name.clone(), (stamp.clone(), rule));
            }
            Record::Ruled(ruled) => self.rulings.push((stamp.clone(), ruled)),
            Record::SavedMapping(mapping) => {
                self.mappings.insert(mapping.shape.clone(), mapping);
            }
            Record::Annotation(note) => {
                self.annotations.entry(note.batch.clone()).or_default().push((stamp.clone(), note))
            }
            Record::Replacement(replacement) => {
                self.replaced.insert(replacement.batch);
            }
            Record::Declaration(declaration) => self.declarations.push((stamp.clone(), declaration)),
            Record::AcceptedFall(fall) => self.accepted_falls.push((stamp.clone(), fall)),
            Record::Acceptance(acceptance) => self.acceptances.push((stamp.clone(), acceptance)),
            Record::VersionOrder(order) => self.version_orders.push(order),
            Record::CheckMeaning(meaning) => {
                let key = (meaning.audience.clone(), meaning.dataset.clone(), meaning.check.clone());
                self.check_meanings.insert(key, meaning);
            }
            Record::Return(back) => {
                *self.returns.entry((back.batch, back.dataset, back.system)).or_default() |= back.under_study;
            }

            // Retractions and the house's text were applied beforehand. The others are not the catalog's.
            Record::Retraction(_)
            | Record::HouseText(_)
            | Record::HouseQuestionText(_)
            | Record::Question(_)
            | Record::Forecast(_)
            | Record::Outcome(_)
            | Record::Price(_)
            | Record::Settlement(_)
            | Record::Regimes(_)
            | Record::Run(_)
            | Record::Expectation(_)
            | Record::Verdict(_)
            | Record::Planned(_)
            | Record::Reported(_)
            | Record::Trace(_) => {}
        }
    }
}
