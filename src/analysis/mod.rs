//! Where runs become numbers: which runs can be compared, their means, tests and ranks.

pub(crate) mod comparison;
pub(crate) mod dimension;
pub(crate) mod effort;
pub(crate) mod identity;
pub(crate) mod ignored_settings;
pub(crate) mod machines;
pub(crate) mod paired;
pub(crate) mod quantity;
pub(crate) mod ranking;
pub(crate) mod standing;
pub(crate) mod standings;
pub(crate) mod statistics;

pub(crate) use ignored_settings::IgnoredSettings;
