//! An experiment's `[gate]` section.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, de::Error};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GateSettings {
    /// By column, the share by which it may get worse.
    #[serde(default, deserialize_with = "read_percentages", serialize_with = "write_percentages")]
    pub tolerances: BTreeMap<String, f64>,
    #[serde(default)]
    pub higher_is_better: Vec<String>,
}

/// Reads `5` or `5%` as 0.05.
pub(crate) fn parse_percentage(text: &str) -> Result<f64, String> {
    let percent =
        text.trim_end_matches('%').trim().parse().ok().filter(|it| (0.0..=1e6).contains(it));
    percent
        .map(|percent: f64| percent / 100.0)
        .ok_or(format!("`{text}` is no percentage, such as 5%"))
}

/// Only text is taken, since a bare 0.05 could be a share or a percentage.
fn read_percentages<'a, D: Deserializer<'a>>(from: D) -> Result<BTreeMap<String, f64>, D::Error> {
    let read = |(name, text): (String, String)| {
        Ok((name, parse_percentage(&text).map_err(D::Error::custom)?))
    };
    BTreeMap::<String, String>::deserialize(from)?.into_iter().map(read).collect()
}

fn write_percentages<S: serde::Serializer>(
    shares: &BTreeMap<String, f64>,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(
        shares.iter().map(|(name, share)| (name, format!("{}%", (share * 1e11).round() / 1e9))),
    )
}
