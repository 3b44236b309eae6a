//! Named numbers that describe a level.

use std::collections::BTreeMap;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

/// A level's measurements, by name. Values are rounded to four decimals as they are set, so that
/// comparing and writing them gives the same result on every machine.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct Metrics(BTreeMap<String, f64>);

impl Metrics {
    /// Sets a metric. A value that is not finite leaves it unset.
    pub fn set(&mut self, name: &str, value: impl Into<f64>) {
        let value = Self::round(value.into());
        if value.is_finite() {
            self.0.insert(name.to_owned(), value);
        }
    }

    /// A metric, if it was measured.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.0.get(name).copied()
    }

    /// Every metric, in alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.iter().map(|(name, &value)| (name.as_str(), value))
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|name, _| keep(name));
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.0.extend(other.0.clone());
    }

    pub(crate) fn round(value: f64) -> f64 {
        // Adding zero turns -0 into 0.
        (value * 1e4).round() / 1e4 + 0.0
    }
}

impl Serialize for Metrics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        for (name, value) in self.iter() {
            if value.fract() == 0.0 && value.abs() < 1e15 {
                map.serialize_entry(name, &(value as i64))?;
            } else {
                map.serialize_entry(name, &value)?;
            }
        }
        map.end()
    }
}
