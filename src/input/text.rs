//! Reads files within a size limit, and decodes them into numbered lines of text.

use std::{io::Read, path::Path};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::{Bytes, InputError};
use crate::sys::files;

/// Reads a whole file, and refuses one that is larger than `limit` without loading it.
pub fn read_bytes(path: &Path, limit: Bytes) -> Result<Vec<u8>, InputError> {
    let fail = |cause: String| InputError::new(cause).in_file(path.display());
    let too_large = || fail(format!("the file is larger than the limit of {limit}"));
    let file = files::open(path).map_err(|error| fail(error.to_string()))?;
    if file.metadata().is_ok_and(|about| about.is_file() && about.len() > limit.0) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    file.take(limit.0 + 1).read_to_end(&mut bytes).map_err(|error| fail(error.to_string()))?;
    if bytes.len() as u64 > limit.0 { Err(too_large()) } else { Ok(bytes) }
}

/// Reads and [`decode`]s a whole file.
pub fn read_text(path: &Path, limit: Bytes) -> Result<String, InputError> {
    decode(&read_bytes(path, limit)?).map_err(|error| error.in_file(path.display()))
}

/// Decodes UTF-8, UTF-16 with a byte-order mark or a legacy code page, and makes every line end in
/// `\n` alone.
///
/// # Errors
/// The bytes are not text.
pub fn decode(bytes: &[u8]) -> Result<String, InputError> {
    // A byte-order mark overrules the encoding that is asked for.
    let (text, _, damaged) = encoding_of(bytes).decode(bytes);
    if damaged || text.contains('\0') {
        return Err(InputError::new(
            "this is not text, or it is UTF-16 without a byte-order mark; save it as UTF-8",
        ));
    }
    // Old DOS editors end a file with Ctrl-Z.
    Ok(text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n"))
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if std::str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// One line of a text, with its number from 1.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// Without the line ending.
    pub text: &'a str,
}

impl Line<'_> {
    /// An error at the character with the given index from 0.
    pub fn error(&self, index: usize, cause: impl Into<String>) -> InputError {
        InputError::new(cause).at(self.number, index + 1, self.text)
    }

    /// Whether it has nothing to read.
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// The lines of a text, with their numbers.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..).zip(text.lines()).map(|(number, text)| Line { number, text })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodings_and_line_ends_give_one_text() {
        let windows = "café crème\r\nb\r\n";
        let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let saved = [
            [b"\xef\xbb\xbf", windows.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
            [b"\xfe\xff", &big[..]].concat(),
            b"caf\xe9 cr\xe8me\rb\r".to_vec(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes).unwrap(), "café crème\nb\n");
        }
    }

    #[test]
    fn utf_16_without_a_mark_is_refused_with_the_way_out() {
        for bytes in [&b"H\0-\0h\0"[..], b"\0H\0-\0h", b"\xe9\0\n\0"] {
            assert!(decode(bytes).unwrap_err().cause().contains("save it as UTF-8"));
        }
    }

    #[test]
    fn binary_data_is_refused() {
        assert!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").is_err());
    }

    #[test]
    #[cfg_attr(windows, ignore = "Windows has no endless file")]
    fn an_endless_file_is_refused() {
        let error = read_bytes(Path::new("/dev/zero"), Bytes(100)).unwrap_err();
        assert!(error.to_string().contains("larger than the limit"));
    }
}
