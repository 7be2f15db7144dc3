//! Opening one chain's segments in order, with what is withheld left out.

use std::collections::BTreeMap;

use backsight_record::{Record, Stamped, Withholding};

use crate::head::{Head, has_house};
use crate::segment::{NO_LINK, Segment, TRACES};

pub(crate) const WITHHOLDING: &str = "withholding";

/// Who is reading.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sight {
    /// It has every body, and still sees a misfiled batch, as retracted.
    House,
    /// It has every body, and must derive nothing from a misfiled batch.
    Writer,
    /// It may lack the bodies that are withheld.
    Client,
}

impl Sight {
    /// That of a reader who sees these chains.
    pub fn of(heads: &[Head]) -> Self {
        if has_house(heads) { Self::House } else { Self::Client }
    }
}

pub(crate) struct Walk {
    pub withheld: BTreeMap<i64, Withholding>,
    sight: Sight,
    origin: String,
    pub previous: Vec<u8>,
}

/// Whether `part` is `whole` with some records left out.
pub(crate) fn is_part_of(part: &[Record], whole: &[Record]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|record| rest.any(|other| other == record))
}

impl Walk {
    /// A withholding that cannot be read withholds nothing here. It is a fault when the walk comes to it.
    pub fn over(chain: &[Segment], sight: Sight, origin: &str) -> Self {
        let all = || chain.iter().filter(|segment| segment.kind == WITHHOLDING);
        let last = all().next_back().map(|segment| &segment.batch);
        let records = all()
            .filter(|segment| Some(&segment.batch) == last)
            .filter_map(|segment| segment.open(&segment.previous).ok())
            .flat_map(|opened| opened.records);
        let withheld = records
            .filter_map(|record| if let Record::Withholding(own) = record { Some((own.sequence, own)) } else { None });
        Self { withheld: withheld.collect(), sight, origin: origin.to_owned(), previous: NO_LINK.to_vec() }
    }

    pub fn may_lack(&self, segment: &Segment) -> bool {
        self.sight == Sight::Client && self.withheld.contains_key(&segment.sequence)
    }

    /// As `open`, checking the header alone and giving no records. Not for a segment that is withheld.
    pub fn pass(&mut self, segment: &Segment) -> Result<Stamped, String> {
        let passed = segment.pass(&std::mem::replace(&mut self.previous, segment.link.clone()))?;
        self.check_origin(segment)?;
        Ok(passed)
    }

    fn check_origin(&self, segment: &Segment) -> Result<(), String> {
        if segment.origin == self.origin {
            Ok(())
        } else {
            Err(segment.at("was written in another store than this says it is"))
        }
    }

    /// The next segment's records, or where and what its fault is. A trace's body is checked only if `whole`.
    pub fn open(&mut self, segment: &Segment, whole: bool) -> Result<Stamped, String> {
        let previous = std::mem::replace(&mut self.previous, segment.link.clone());
        let is_bare = (segment.kind == TRACES && !whole) || (segment.body.is_empty() && self.may_lack(segment));
        let mut opened = if is_bare { segment.pass(&previous)? } else { segment.open(&previous)? };
        self.check_origin(segment)?;
        if let Some(Withholding { batch, kept, .. }) = self.withheld.get(&segment.sequence) {
            // What a system said is never restated, so nobody can be shown a forecast that was not there.
            let fits = |record: &Record| {
                record.kind() == segment.kind
                    && record.audience().to_string() == segment.audience
                    && !matches!(record, Record::Forecast(_) | Record::Run(_) | Record::Trace(_))
            };
            if !kept.iter().all(fits) || !(is_bare || is_part_of(kept, &opened.records)) {
                return Err(segment.at("is withheld, and restated with records that it did not hold"));
            }
            if self.sight != Sight::House || **batch != *segment.batch {
                opened.records.clone_from(kept);
            }
        }
        Ok(opened)
    }
}
