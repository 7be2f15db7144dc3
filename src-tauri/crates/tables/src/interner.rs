//! Values that many rows share, each held once and known by a number.

use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use backsight_record::words::to_u32;
use backsight_record::{Error, Result};

/// Several threads can add to it, so its numbers follow no order.
pub(crate) struct Interner<T: ?Sized>(Mutex<foldhash::HashMap<Arc<T>, u32>>);

impl<T: ?Sized> Default for Interner<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Hash + Eq + ?Sized> Interner<T> {
    /// One that gives these values their places as their numbers.
    pub fn of(values: Vec<Arc<T>>) -> Self {
        Self(Mutex::new(values.into_iter().zip(0..).collect()))
    }

    fn number_in(known: &mut foldhash::HashMap<Arc<T>, u32>, value: &Arc<T>) -> u32 {
        if let Some(&number) = known.get(value) {
            return number;
        }
        let next = to_u32(known.len());
        known.insert(value.clone(), next);
        next
    }

    pub fn number(&self, value: &Arc<T>) -> u32 {
        Self::number_in(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), value)
    }

    pub fn numbers<'a>(&self, values: impl Iterator<Item = &'a Arc<T>>) -> Vec<u32>
    where
        T: 'a,
    {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        values.map(|value| Self::number_in(&mut known, value)).collect()
    }

    /// Puts the copy that is held in place of each value.
    pub fn share<'a>(&self, values: impl Iterator<Item = &'a mut Arc<T>>)
    where
        T: 'a,
    {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for value in values {
            match known.get_key_value(value) {
                Some((held, _)) => *value = held.clone(),
                None => drop(Self::number_in(&mut known, value)),
            }
        }
    }

    /// By number.
    pub fn into_values(self) -> Vec<Arc<T>> {
        let mut values = Vec::from_iter(self.0.into_inner().unwrap_or_else(PoisonError::into_inner));
        values.sort_unstable_by_key(|&(_, number)| number);
        values.into_iter().map(|(value, _)| value).collect()
    }
}

/// The value of a number that a frame holds.
pub(crate) fn numbered<T: ?Sized>(values: &[Arc<T>], number: u32) -> Result<Arc<T>> {
    values.get(number as usize).cloned().ok_or_else(|| Error::internal("a table refers to a row that it lacks"))
}

/// Gives each distinct key the next number, in the order that they first come.
pub(crate) struct Numbering<K>(foldhash::HashMap<K, u32>);

impl<K: Hash + Eq> Numbering<K> {
    pub fn new() -> Self {
        Self(Default::default())
    }

    pub fn of(&mut self, key: K) -> u32 {
        let next = to_u32(self.0.len());
        *self.0.entry(key).or_insert(next)
    }
}
