//! Options, pairs, maps and lists of other values.

use std::collections::{BTreeMap, BTreeSet};

use backsight_record::{Name, Result};
use polars::prelude::{Column, DataFrame, DataType, IntoColumn, Series};
use polars_arrow::array::ListArray;
use polars_arrow::offset::Offsets;

use super::{Columnar, OrInternal, field_name, read_all};

impl<T: Columnar> Columnar for Option<T> {
    fn write(name: &str, values: &[Option<&Self>], columns: &mut Vec<Column>) -> Result<()> {
        if values.iter().flatten().all(|value| value.is_none()) {
            return Ok(());
        }
        T::write(name, &Vec::from_iter(values.iter().map(|value| value.and_then(Option::as_ref))), columns)
    }

    fn read(name: &str, frame: &DataFrame) -> Result<Vec<Option<Self>>> {
        if !frame.columns().iter().any(|column| column.name().starts_with(name)) {
            return Ok(std::iter::repeat_with(|| Some(None)).take(frame.height()).collect());
        }
        Ok(T::read(name, frame)?.into_iter().map(Some).collect())
    }
}

impl<T: Columnar> Columnar for Box<T> {
    fn write(name: &str, values: &[Option<&Self>], columns: &mut Vec<Column>) -> Result<()> {
        T::write(name, &Vec::from_iter(values.iter().map(|value| value.map(|boxed| &**boxed))), columns)
    }

    fn read(name: &str, frame: &DataFrame) -> Result<Vec<Option<Self>>> {
        Ok(T::read(name, frame)?.into_iter().map(|value| value.map(Box::new)).collect())
    }
}

impl<A: Columnar, B: Columnar> Columnar for (A, B) {
    fn write(name: &str, values: &[Option<&Self>], columns: &mut Vec<Column>) -> Result<()> {
        A::write(&field_name(name, "0"), &Vec::from_iter(values.iter().map(|pair| pair.map(|pair| &pair.0))), columns)?;
        B::write(&field_name(name, "1"), &Vec::from_iter(values.iter().map(|pair| pair.map(|pair| &pair.1))), columns)
    }

    fn read(name: &str, frame: &DataFrame) -> Result<Vec<Option<Self>>> {
        let firsts = A::read(&field_name(name, "0"), frame)?;
        let seconds = B::read(&field_name(name, "1"), frame)?;
        Ok(firsts.into_iter().zip(seconds).map(|(first, second)| first.zip(second)).collect())
    }
}

/// Columns for each key, as `name[key]`. A key is the user's text, and ends at the last bracket.
impl<T: Columnar> Columnar for BTreeMap<Name, T> {
    fn write(name: &str, values: &[Option<&Self>], columns: &mut Vec<Column>) -> Result<()> {
        let mut keys: BTreeSet<&Name> = BTreeSet::new();
        keys.extend(values.iter().flatten().flat_map(|map| map.keys()));
        for key in keys {
            let of_key: Vec<Option<&T>> = values.iter().map(|map| map.and_then(|map| map.get(key))).collect();
            T::write(&format!("{name}[{key}]"), &of_key, columns)?;
        }
        Ok(())
    }

    fn read(name: &str, frame: &DataFrame) -> Result<Vec<Option<Self>>> {
        let key_of = |column: &Column| {
            let (key, _) = column.name().strip_prefix(name)?.strip_prefix('[')?.rsplit_once(']')?;
            Some(Name::from(key))
        };
        let mut maps: Vec<Self> = std::iter::repeat_with(Self::new).take(frame.height()).collect();
        for key in frame.columns().iter().filter_map(key_of).collect::<BTreeSet<Name>>() {
            for (map, value) in maps.iter_mut().zip(T::read(&format!("{name}[{key}]"), frame)?) {
                if let Some(value) = value {
                    map.insert(key.clone(), value);
                }
            }
        }
        Ok(maps.into_iter().map(Some).collect())
    }
}

/// A list column for each of the items' own. A null list is an empty one.
impl<T: Columnar> Columnar for Vec<T> {
    fn write(name: &str, values: &[Option<&Self>], columns: &mut Vec<Column>) -> Result<()> {
        let items: Vec<Option<&T>> = values.iter().flatten().copied().flatten().map(Some).collect();
        if items.is_empty() {
            return Ok(());
        }
        let offsets =
            Offsets::<i64>::try_from_lengths(values.iter().map(|list| list.map_or(0, Vec::len))).or_internal()?;
        let mut of_items = Vec::new();
        T::write(&field_name(name, "item"), &items, &mut of_items)?;
        for column in of_items {
            let is_text = column.dtype().is_categorical();
            let column = if is_text { column.cast(&DataType::String).or_internal()? } else { column };
            let array = column.as_materialized_series().rechunk().chunks()[0].clone();
            let dtype = ListArray::<i64>::default_datatype(array.dtype().clone());
            let list = ListArray::try_new(dtype, offsets.clone().into(), array, None).or_internal()?;
            columns.push(Series::from_arrow(column.name().clone(), Box::new(list)).or_internal()?.into_column());
        }
        Ok(())
    }

    fn read(name: &str, frame: &DataFrame) -> Result<Vec<Option<Self>>> {
        let item = field_name(name, "item");
        let mut lengths: Vec<usize> = vec![0; frame.height()];
        let mut of_items = Vec::new();
        for column in frame.columns().iter().filter(|column| column.name().starts_with(&item)) {
            let lists = column.list().or_internal()?.rechunk();
            let offsets = lists.downcast_as_array().offsets();
            let first = *offsets.first();
            lengths = offsets.lengths().collect();
            let items = lists.get_inner().slice(first, offsets.range() as usize);
            of_items.push(items.with_name(column.name().clone()).into_column());
        }
        let mut items = read_all::<T>(&item, &DataFrame::new_infer_height(of_items).or_internal()?)?.into_iter();
        Ok(lengths.into_iter().map(|length| Some(items.by_ref().take(length).collect())).collect())
    }
}
