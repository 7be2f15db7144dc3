//! Which pieces make up a record: those that the cache has, and new ones for the bodies that it lacks.

use std::sync::{Arc, MutexGuard, PoisonError};

use backsight_record::{Progress, Record, Result};
use backsight_store::StoredSegment;
use polars::prelude::{DataFrame, Expr, IntoLazy, SortMultipleOptions, col};

use super::Records;
use super::kinds::{BODY, KEY, Keys};
use super::piece::{Piece, RECORDS, after_bodies};
use crate::cache::LARGE_BYTES;
use crate::columns::{OrInternal, list_literal, read_all, stacked, tidied};
use crate::parallel;

/// Of JSON Lines. A piece is read whole, so one question costs what its piece does.
const FULL_PIECE_BYTES: usize = 32 << 20;

/// A smaller piece is quicker to decode again than to keep.
pub(super) const LEAST_SAVED_BYTES: usize = 1 << 20;

/// With more small pieces than this in the cache, they are made again as large ones.
const MOST_SMALL_PIECES: usize = 64;

/// Testing each piece's rows against more keys than this takes longer than reading them all.
const MOST_KEYS_FILTERED: usize = 20_000;

#[derive(Default)]
pub(super) struct Pieces {
    list: Vec<Arc<Piece>>,
    /// By the print of a body: the places of the segments that have it. A file that is imported again repeats one.
    places: foldhash::HashMap<u64, Vec<usize>>,
    /// How many of the record's segments they account for.
    covered: usize,
}

/// The revisions of one kind, of all keys or of some.
#[derive(Default)]
pub(super) struct Revisions {
    pub frame: DataFrame,
    /// For each number in the column of bodies: the places of the segments that have that body.
    pub segments: Vec<Vec<usize>>,
}

/// With the places of the segments that have each of its bodies.
type PlacedPiece = (Arc<Piece>, Vec<Vec<usize>>);

fn filtered(frame: DataFrame, test: &Expr) -> Result<DataFrame> {
    frame.lazy().filter(test.clone()).collect().or_internal()
}

impl Records {
    /// The cached pieces that are wholly of these bodies, each body once. Any other may hold what is now withheld.
    fn cached_pieces(&self, known: &[Arc<Piece>], missing: &mut foldhash::HashSet<u64>) -> Vec<Arc<Piece>> {
        let Some(cache) = &self.cache else { return Vec::new() };
        let header = |name: String| (cache.open(&name).and_then(|mut file| file.header::<Piece>()), name);
        let known: Vec<String> = known.iter().map(|piece| piece.name()).collect();
        let names = cache.names_under(RECORDS).into_iter().filter(|name| !known.contains(name));
        let found: Vec<(Option<Piece>, String)> = names.map(header).collect();
        let is_small = |piece: &Piece| piece.bytes() < LARGE_BYTES;
        let has_too_many =
            found.iter().filter(|(piece, _)| piece.as_ref().is_some_and(is_small)).count() > MOST_SMALL_PIECES;
        let mut pieces = Vec::new();
        for (piece, name) in found {
            let is_usable = |piece: &Piece| {
                piece.bodies.iter().all(|body| missing.contains(&body.print)) && !(has_too_many && is_small(piece))
            };
            match piece.filter(is_usable) {
                Some(piece) => {
                    for body in &piece.bodies {
                        missing.remove(&body.print);
                    }
                    pieces.push(Arc::new(piece));
                }
                None => cache.remove(&name),
            }
        }
        pieces
    }

    pub(super) fn save_if_worth_it(&self, piece: &mut Piece) -> Result<()> {
        match &self.cache {
            Some(cache) if self.is_large() && piece.bytes() >= LEAST_SAVED_BYTES => piece.save(cache),
            _ => Ok(()),
        }
    }

    fn decode(&self, segments: Vec<&StoredSegment>, progress: &Progress) -> Result<Vec<Piece>> {
        let step = progress.counting("Reading the store", segments.len());
        // Even a small record is split, so that every core has some of it.
        let total: usize = segments.iter().map(|segment| segment.bytes).sum();
        let full = (total / 4).clamp(LEAST_SAVED_BYTES, FULL_PIECE_BYTES);
        let mut groups: Vec<(usize, Vec<&StoredSegment>)> = Vec::new();
        for segment in segments {
            match groups.last_mut().filter(|(bytes, _)| *bytes < full) {
                Some((bytes, group)) => {
                    *bytes += segment.bytes;
                    group.push(segment);
                }
                None => groups.push((segment.bytes, vec![segment])),
            }
        }
        parallel::try_each(groups, |(_, group)| {
            let mut piece = Piece::decode(&self.segments, &group, &step)?;
            self.save_if_worth_it(&mut piece)?;
            Ok(piece)
        })
    }

    /// Pieces that hold every bulk body.
    fn pieces(&self, progress: &Progress) -> Result<MutexGuard<'_, Pieces>> {
        let mut guard = self.pieces.lock().unwrap_or_else(PoisonError::into_inner);
        let all = self.segments.list();
        if guard.covered == all.len() {
            return Ok(guard);
        }
        // Taken out, so that a failure leaves nothing half done.
        let mut pieces = std::mem::take(&mut *guard);
        let mut new: Vec<&StoredSegment> = Vec::new();
        for (place, segment) in all.iter().enumerate().skip(pieces.covered) {
            if Record::is_bulk(segment.kind) {
                let places = pieces.places.entry(segment.body_print).or_default();
                if places.is_empty() {
                    new.push(segment);
                }
                places.push(place);
            }
        }
        if pieces.covered == 0 || new.iter().map(|segment| segment.bytes).sum::<usize>() >= LEAST_SAVED_BYTES {
            let mut missing = new.iter().map(|segment| segment.body_print).collect();
            let cached = self.cached_pieces(&pieces.list, &mut missing);
            pieces.list.extend(cached);
            new.retain(|segment| missing.contains(&segment.body_print));
        }
        for mut piece in self.decode(new, progress)? {
            let is_small = |piece: &Piece| piece.is_in_memory() && piece.bytes() < LEAST_SAVED_BYTES;
            if is_small(&piece)
                && let Some(last) = pieces.list.pop_if(|last| is_small(last))
            {
                piece = Arc::unwrap_or_clone(last).joined(piece)?;
                self.save_if_worth_it(&mut piece)?;
            }
            pieces.list.push(Arc::new(piece));
        }
        pieces.covered = all.len();
        *guard = pieces;
        Ok(guard)
    }

    /// Checks that every body matches its hash, or did when the cache was made from those very bytes.
    pub fn check_bodies(&self, progress: &Progress) -> Result<()> {
        self.pieces(progress).map(drop)
    }

    /// The pieces that `keep` picks, each with the places of its bodies' segments.
    fn placed(&self, keep: impl Fn(&Piece) -> bool, progress: &Progress) -> Result<Vec<PlacedPiece>> {
        let pieces = self.pieces(progress)?;
        let place = |piece: &Arc<Piece>| {
            let places = piece.bodies.iter().map(|body| pieces.places.get(&body.print).cloned().unwrap_or_default());
            (piece.clone(), places.collect())
        };
        Ok(pieces.list.iter().filter(|piece| keep(piece)).map(place).collect())
    }

    fn decode_again(&self, places: &[Vec<usize>]) -> Result<Piece> {
        let all = self.segments.list();
        let segments: Vec<&StoredSegment> = places.iter().filter_map(|places| all.get(*places.first()?)).collect();
        Piece::decode(&self.segments, &segments, &|| Ok(()))
    }

    /// A piece that the cache has lost is made again from the store.
    fn frame_in(&self, piece: &Piece, places: &[Vec<usize>], kind: &str) -> Result<Option<DataFrame>> {
        let Some(place) = piece.kinds.iter().position(|own| own == kind) else { return Ok(None) };
        if let Some(frame) = piece.frame(place, self.cache()) {
            return Ok(Some(frame));
        }
        let mut again = self.decode_again(places)?;
        let frame = again.frame(place, None);
        self.save_if_worth_it(&mut again)?;
        Ok(frame)
    }

    /// For each kind: the revisions of these keys, perhaps among others. With no keys, all of them.
    pub(super) fn revisions<const N: usize>(
        &self,
        kinds: [&str; N],
        keys: Option<&Keys>,
        progress: &Progress,
    ) -> Result<[Revisions; N]> {
        let mut found: [Revisions; N] = std::array::from_fn(|_| Revisions::default());
        if !self.catalog.holds(&kinds) || keys.is_some_and(Keys::is_empty) {
            return Ok(found);
        }
        let keys = keys.filter(|keys| keys.len() <= MOST_KEYS_FILTERED);
        let test = keys.map(|keys| col(KEY).is_in(list_literal(&Vec::from_iter(keys.iter().copied())), false));
        let has_any = |piece: &Piece| piece.kinds.iter().any(|own| kinds.contains(&own.as_str()));
        let pieces = self.placed(has_any, progress)?;
        let frames =
            parallel::try_each(pieces.iter().collect(), |(piece, places)| -> Result<Vec<Option<DataFrame>>> {
                progress.check()?;
                if let Some(test) = &test
                    && let Some(saved) = piece.saved_keys(self.cache())
                    && filtered(saved, test)?.height() == 0
                {
                    return Ok(Vec::new());
                }
                let of_kind = |kind: &&str| match (self.frame_in(piece, places, kind)?, &test) {
                    (Some(frame), Some(test)) => filtered(frame, test).map(Some),
                    (frame, _) => Ok(frame),
                };
                kinds.iter().map(of_kind).collect()
            })?;
        let mut parts: [Vec<DataFrame>; N] = std::array::from_fn(|_| Vec::new());
        for ((_, places), frames) in pieces.iter().zip(frames) {
            for (kind, frame) in frames.into_iter().enumerate() {
                if let Some(frame) = frame.filter(|frame| frame.height() > 0) {
                    parts[kind].push(after_bodies(frame, found[kind].segments.len())?);
                    found[kind].segments.extend_from_slice(places);
                }
            }
        }
        for (revisions, frame) in found.iter_mut().zip(parallel::try_each(parts.into(), stacked)?) {
            revisions.frame = frame;
        }
        Ok(found)
    }

    /// The keys that some segments have records of.
    pub fn keys_in(&self, is_wanted: impl Fn(&StoredSegment) -> bool, progress: &Progress) -> Result<Keys> {
        let mut keys = Keys::default();
        let all = self.segments.list();
        if !all.iter().any(&is_wanted) {
            return Ok(keys);
        }
        for (piece, places) in self.placed(|_| true, progress)? {
            let wanted = (0..).zip(&places).filter(|(_, places)| places.iter().any(|&place| is_wanted(&all[place])));
            let bodies: Vec<u32> = wanted.map(|(body, _)| body).collect();
            if bodies.is_empty() {
                continue;
            }
            let test = col(BODY).is_in(list_literal(&bodies), false);
            for kind in &piece.kinds {
                let Some(frame) = self.frame_in(&piece, &places, kind)? else { continue };
                let rows = filtered(frame.select([KEY, BODY]).or_internal()?, &test)?;
                keys.extend(read_all::<u32>(KEY, &rows)?);
            }
        }
        Ok(keys)
    }

    /// How many records each segment has, in the segments' order.
    pub(super) fn record_counts(&self, progress: &Progress) -> Result<Vec<usize>> {
        let mut counts = vec![0; self.segments.list().len()];
        for (piece, places) in self.placed(|_| true, progress)? {
            for (body, places) in piece.bodies.iter().zip(places) {
                places.into_iter().for_each(|place| counts[place] = body.records as usize);
            }
        }
        for (count, segment) in counts.iter_mut().zip(self.segments.list()) {
            if !Record::is_bulk(segment.kind) {
                *count = self.segments.open(segment)?.records.len();
            }
        }
        Ok(counts)
    }

    /// The names of its cached pieces. Nothing if one of them is not what its bodies give.
    pub(crate) fn verified_pieces(&self, progress: &Progress) -> Result<Option<Vec<String>>> {
        let cached = self.placed(|piece| !piece.is_in_memory(), progress)?;
        let step = progress.counting("Checking the cache", cached.len());
        let agreeing = parallel::try_each(cached, |(piece, places)| -> Result<Option<String>> {
            step()?;
            let right = self.decode_again(&places)?;
            let mut agrees = piece.kinds == right.kinds && piece.bodies == right.bodies;
            // A part that cannot be read is never used, so it is no fault.
            if let Some(saved) = piece.saved_keys(self.cache()) {
                agrees &= have_same_rows(&saved, &right.distinct_keys()?, KEY)?;
            }
            for place in 0..piece.kinds.len() {
                if let Some((cached, right)) = piece.frame(place, self.cache()).zip(right.frame(place, None)) {
                    agrees &= have_same_rows(&cached, &right, BODY)?;
                }
            }
            Ok(agrees.then(|| piece.name()))
        })?;
        Ok(agreeing.into_iter().collect())
    }
}

/// Once both are sorted by a column.
fn have_same_rows(one: &DataFrame, other: &DataFrame, order: &str) -> Result<bool> {
    let sorted =
        |frame: &DataFrame| frame.sort([order], SortMultipleOptions::new().with_maintain_order(true)).or_internal();
    Ok(tidied(sorted(one)?)?.equals_missing(&tidied(sorted(other)?)?))
}
