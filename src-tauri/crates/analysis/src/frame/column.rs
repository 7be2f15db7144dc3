//! One column, held as the very bytes that a cache stores, so that loading one decodes nothing.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use serde::{Deserialize, Serialize};

use super::RowId;

/// The code of a blank cell, in a column of text.
pub(crate) const BLANK_CODE: u32 = 0;

/// No cell holds a NaN, so one stands for the blank in a column of numbers.
const BLANK_BITS: u64 = u64::MAX;

/// Whole numbers, each in as few bytes as the largest needs, and in none if they are all alike.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Packed {
    width: u8,
    only: u64,
    #[serde(skip)]
    bytes: Vec<u8>,
}

impl Packed {
    fn of<T: Copy + Into<u64>>(values: &[T]) -> Self {
        fn narrowed<const WIDTH: usize>(values: impl ExactSizeIterator<Item = u64>) -> Packed {
            let mut bytes = Vec::with_capacity(values.len() * WIDTH);
            values.for_each(|value| bytes.extend_from_slice(&value.to_le_bytes()[..WIDTH]));
            Packed { width: WIDTH as u8, only: 0, bytes }
        }
        let values = values.iter().map(|&value| value.into());
        let most = values.clone().max().unwrap_or(0);
        match most {
            _ if values.clone().all(|value| value == most) => Self { width: 0, only: most, bytes: Vec::new() },
            ..=0xff => narrowed::<1>(values),
            0x100..=0xffff => narrowed::<2>(values),
            0x1_0000..=0xffff_ffff => narrowed::<4>(values),
            _ => narrowed::<8>(values),
        }
    }

    #[inline(always)]
    fn get(&self, place: usize) -> u64 {
        match self.width {
            0 => self.only,
            1 => self.bytes[place].into(),
            2 => u16::from_le_bytes(self.bytes.as_chunks().0[place]).into(),
            4 => u32::from_le_bytes(self.bytes.as_chunks().0[place]).into(),
            _ => u64::from_le_bytes(self.bytes.as_chunks().0[place]),
        }
    }
}

/// Numbers, or codes into a dictionary. Codes follow the order in which values first appear.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Column {
    pub is_numeric: bool,
    cells: Packed,
    /// How many values the dictionary has, other than the blank.
    pub values: u32,
    ends: Packed,
    #[serde(skip)]
    dictionary: Vec<u8>,
}

impl Column {
    pub fn of_numbers(numbers: impl Iterator<Item = Option<f64>>) -> Self {
        let bits: Vec<u64> = numbers.map(|number| number.map_or(BLANK_BITS, f64::to_bits)).collect();
        Self { is_numeric: true, cells: Packed::of(&bits), ..Self::default() }
    }

    /// Codes that stand for nothing but themselves.
    pub fn of_codes(codes: &[u32]) -> Self {
        Self { cells: Packed::of(codes), ..Self::default() }
    }

    pub fn of_texts<S: AsRef<str>>(texts: impl Iterator<Item = Option<S>>) -> Self {
        let mut dictionary = Dictionary::default();
        let codes: Vec<u32> =
            texts.map(|text| text.map_or(BLANK_CODE, |text| dictionary.code(text.as_ref().as_bytes()))).collect();
        dictionary.into_column(&codes)
    }

    #[inline(always)]
    pub fn code(&self, row: RowId) -> u32 {
        self.cells.get(row as usize) as u32
    }

    #[inline(always)]
    pub fn number(&self, row: RowId) -> Option<f64> {
        Some(self.cells.get(row as usize)).filter(|&bits| bits != BLANK_BITS).map(f64::from_bits)
    }

    /// Whether every row has the same cell.
    pub fn is_constant(&self) -> bool {
        self.cells.width == 0
    }

    pub fn is_blank(&self, row: RowId) -> bool {
        self.cells.get(row as usize) == if self.is_numeric { BLANK_BITS } else { BLANK_CODE.into() }
    }

    #[inline]
    pub fn bytes(&self, code: u32) -> Option<&[u8]> {
        let end = |code: u32| code.checked_sub(1).map_or(0, |place| self.ends.get(place as usize) as usize);
        self.dictionary.get(end(code.checked_sub(1)?)..end(code))
    }

    pub fn value(&self, code: u32) -> Option<&str> {
        str::from_utf8(self.bytes(code)?).ok()
    }

    pub fn text(&self, row: RowId) -> Option<&str> {
        self.value(self.code(row))
    }

    /// Something for each code, the blank's first.
    pub fn by_code<'a, T>(&'a self, of: impl FnMut(Option<&'a str>) -> T) -> Vec<T> {
        (0..=self.values).map(|code| self.value(code)).map(of).collect()
    }

    /// The same rows, with each value made into another.
    pub fn mapped(&self, rows: u32, map: impl Fn(&str) -> Option<String>) -> Self {
        let mut dictionary = Dictionary::default();
        let codes =
            self.by_code(|value| value.and_then(&map).map_or(BLANK_CODE, |text| dictionary.code(text.as_bytes())));
        dictionary.into_column(&(0..rows).map(|row| codes[self.code(row) as usize]).collect::<Vec<_>>())
    }

    /// What its serialised form leaves out.
    pub fn blobs(&self) -> [&Vec<u8>; 3] {
        [&self.cells.bytes, &self.ends.bytes, &self.dictionary]
    }

    pub fn blobs_mut(&mut self) -> [&mut Vec<u8>; 3] {
        [&mut self.cells.bytes, &mut self.ends.bytes, &mut self.dictionary]
    }
}

/// Gives each distinct value the next code, from 1.
#[derive(Default)]
pub(crate) struct Dictionary {
    /// Each code with its value's hash, which saves reading the value when the table grows.
    codes: HashTable<(u32, u32)>,
    hasher: RandomState,
    bytes: Vec<u8>,
    ends: Vec<u64>,
    last: u32,
}

impl Dictionary {
    fn value(&self, code: u32) -> &[u8] {
        let end = |code: u32| code.checked_sub(1).map_or(0, |place| self.ends[place as usize] as usize);
        &self.bytes[end(code - 1)..end(code)]
    }

    pub fn code(&mut self, value: &[u8]) -> u32 {
        if self.last != BLANK_CODE && self.value(self.last) == value {
            return self.last;
        }
        let spread = |hash: u32| u64::from(hash) * 0x1_0000_0001;
        let hash = self.hasher.hash_one(value) as u32;
        let known = self.codes.find(spread(hash), |&(code, own)| own == hash && self.value(code) == value);
        self.last = known.map(|&(code, _)| code).unwrap_or_else(|| {
            self.bytes.extend_from_slice(value);
            self.ends.push(self.bytes.len() as u64);
            self.codes.insert_unique(spread(hash), (self.ends.len() as u32, hash), |&(_, own)| spread(own)).get().0
        });
        self.last
    }

    pub fn into_column(mut self, codes: &[u32]) -> Column {
        self.bytes.shrink_to_fit();
        Column {
            is_numeric: false,
            cells: Packed::of(codes),
            values: self.ends.len() as u32,
            ends: Packed::of(&self.ends),
            dictionary: self.bytes,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_read_back_at_every_width() {
        for distinct in [1, 2, 255, 256, 65_535, 65_536] {
            let text = |row: u32| (row % 7 != 3).then(|| "x".repeat(row as usize % 3) + &(row % distinct).to_string());
            let column = Column::of_texts((0..70_000).map(text));
            assert!((0..70_000).all(|row| column.text(row) == text(row).as_deref()), "{distinct}");
        }
        let numbers = [Some(0.0), None, Some(-1.5), Some(f64::MAX)];
        let column = Column::of_numbers(numbers.into_iter());
        assert_eq!([0, 1, 2, 3].map(|row| column.number(row)), numbers);
    }

    #[test]
    fn an_empty_text_is_not_a_blank() {
        let column = Column::of_texts([Some(""), None].into_iter());
        assert_eq!([column.text(0), column.text(1)], [Some(""), None]);
    }
}
