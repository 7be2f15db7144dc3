//! Field encodings for values that are kept in columns. Chrono's own are text, which is slow to write for every row.

pub(super) mod day {
    use chrono::{Datelike, NaiveDate};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(day: &Option<NaiveDate>, serializer: S) -> Result<S::Ok, S::Error> {
        day.map(|day| day.num_days_from_ce()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<NaiveDate>, D::Error> {
        Ok(Option::deserialize(deserializer)?.and_then(NaiveDate::from_num_days_from_ce_opt))
    }
}

pub(super) mod instant {
    use backsight_record::Instant;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(time: &Option<Instant>, serializer: S) -> Result<S::Ok, S::Error> {
        time.map(|time| (time.timestamp(), time.timestamp_subsec_nanos())).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Instant>, D::Error> {
        Ok(Option::deserialize(deserializer)?.and_then(|(seconds, nanos)| Instant::from_timestamp(seconds, nanos)))
    }
}

/// A spread leaves out its blank fields, which an encoding without names cannot read back.
pub(super) mod range {
    use backsight_record::Spread;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    type Range = Option<Box<(Spread, Option<f64>)>>;

    pub fn serialize<S: Serializer>(range: &Range, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = range.as_deref().map(|(Spread { low, high, level, quantiles, of_price }, target)| {
            (low, high, level, quantiles, of_price, target)
        });
        fields.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Range, D::Error> {
        let whole = |(low, high, level, quantiles, of_price, target)| {
            Box::new((Spread { low, high, level, quantiles, of_price }, target))
        };
        Ok(Option::deserialize(deserializer)?.map(whole))
    }
}
