//! Sizes, durations and counts as people type them.

use std::{str::FromStr, time::Duration};

pub use crate::sys::Bytes;

impl FromStr for Bytes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().parse::<bytesize::ByteSize>() {
            Ok(size) if size.0 > 0 => Ok(Self(size.0)),
            _ => Err(format!("`{text}` is not a size above zero, such as 512MiB or 2GiB")),
        }
    }
}

/// Keeps sums of time limits far from overflow.
const LONGEST_DURATION: Duration = Duration::from_secs(365 * 24 * 3600);

/// Reads `10s`, `1h 30m` or `250ms`; a bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let parsed = match text.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text.trim()).ok(),
    };
    parsed.filter(|time| !time.is_zero() && *time <= LONGEST_DURATION).ok_or_else(|| {
        format!("`{text}` is not a time above zero and within a year, such as 500ms, 10s or 5m")
    })
}

/// Reads `20000000`, `20_000_000` or `2e7`.
pub fn parse_count(text: &str) -> Result<u64, String> {
    let digits = text.trim().replace('_', "");
    let scientific = || {
        let value = digits.parse::<f64>().ok().filter(|_| digits.contains(['e', 'E']))?;
        (value.fract() == 0.0 && (0.0..1e18).contains(&value)).then_some(value as u64)
    };
    (digits.parse().ok().or_else(scientific))
        .ok_or_else(|| format!("`{text}` is not a whole number, such as 1000000 or 1e6"))
}

/// A duration for people: to the second, or to the millisecond below ten seconds.
pub(crate) fn describe_duration(time: Duration) -> String {
    let rounded = match time.as_secs() {
        0 => Duration::from_millis(time.as_millis() as u64),
        1..10 => return format!("{}s", time.as_millis() as f64 / 1000.0),
        seconds => Duration::from_secs(seconds),
    };
    // Beside a number of nodes, `1m` would read as a million.
    let text = humantime::format_duration(rounded).to_string();
    let parts =
        text.split(' ').map(|part| part.to_owned() + if part.ends_with('m') { "in" } else { "" });
    parts.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_spellings_are_read() {
        assert_eq!("2GiB".parse(), Ok(Bytes(2 << 30)));
        assert_eq!("1.5 MB".parse(), Ok(Bytes(1_500_000)));
        assert_eq!(parse_duration("1.5s"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_duration("90"), Ok(Duration::from_secs(90)));
        assert_eq!(parse_count("2e7"), Ok(20_000_000));
        assert_eq!(parse_count("1_000"), Ok(1000));
    }

    #[test]
    fn a_described_time_reads_back() {
        let time = Duration::from_secs(3_725);
        assert_eq!(describe_duration(time), "1h 2min 5s");
        assert_eq!(describe_duration(Duration::from_millis(1500)), "1.5s");
        assert_eq!(parse_duration(&describe_duration(time)), Ok(time));
    }

    #[test]
    fn senseless_amounts_are_refused() {
        for text in ["0", "-1", "nan", "inf", "soon", "1e30"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
        for text in ["1.000", "-5", "1e-3", ""] {
            assert!(parse_count(text).is_err(), "{text}");
        }
        assert!("0B".parse::<Bytes>().is_err());
    }
}
