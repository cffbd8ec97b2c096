//! Names of files that every system takes.

/// Windows keeps these for devices, whatever their case and their ending.
pub(crate) fn is_device_name(stem: &str) -> bool {
    let stem = stem.to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    let is_digit =
        |rest: &str| rest.parse().is_ok_and(|it: char| it.is_ascii_digit() || "¹²³".contains(it));
    ["con", "prn", "aux", "nul"].contains(&&*stem) || port.is_some_and(is_digit)
}

/// `text` as the last part of a name, with `-` for each character that some system refuses there.
pub(crate) fn portable_part(text: &str) -> String {
    let is_refused = |symbol: char| symbol.is_control() || r#"<>:"/\|?*"#.contains(symbol);
    text.trim_end_matches(['.', ' ']).replace(is_refused, "-")
}
