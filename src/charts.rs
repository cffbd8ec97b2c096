//! Drawing and statistics for a puzzle's own commands. A report's charts are declared with
//! [`ChartSpec`](crate::domain::ChartSpec) instead.

#[cfg(feature = "export")]
pub use crate::report::chart::export::{pdf_of, png_of};
pub use crate::{
    analysis::statistics::mean_interval,
    report::chart::{ENDINGS, Estimate, Estimates},
};

/// Fails: it needs the feature `export`.
#[cfg(not(feature = "export"))]
pub fn png_of(_svg: &str) -> anyhow::Result<Vec<u8>> {
    Err(crate::command::missing_feature("export"))
}

/// Fails: it needs the feature `export`.
#[cfg(not(feature = "export"))]
pub fn pdf_of(_pages: impl IntoIterator<Item = String>) -> anyhow::Result<Vec<u8>> {
    Err(crate::command::missing_feature("export"))
}
