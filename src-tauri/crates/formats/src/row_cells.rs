//! One row's cells. A table may hold ten million rows, so each is two exact allocations and no more.

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Cells {
    text: Box<str>,
    ends: Box<[u32]>,
}

impl Cells {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Of all the cells' text together.
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    #[inline]
    pub fn get(&self, place: usize) -> Option<&str> {
        let start = place.checked_sub(1).map_or(Some(&0), |before| self.ends.get(before))?;
        self.text.get(*start as usize..*self.ends.get(place)? as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).filter_map(|place| self.get(place))
    }
}

impl From<&csv::StringRecord> for Cells {
    fn from(record: &csv::StringRecord) -> Self {
        let end = |place: usize| record.range(place).map_or(0, |range| range.end as u32);
        Self { text: record.as_slice().into(), ends: (0..record.len()).map(end).collect() }
    }
}

impl<S: AsRef<str>> FromIterator<S> for Cells {
    fn from_iter<I: IntoIterator<Item = S>>(cells: I) -> Self {
        let mut text = String::new();
        let end = |cell: S| {
            text.push_str(cell.as_ref());
            text.len() as u32
        };
        let ends = cells.into_iter().map(end).collect();
        Self { text: text.into(), ends }
    }
}
