//! Reading a model or its numbers from the arguments, and printing them.

use std::path::Path;

use serde_json::{Value, json};

use crate::{
    command::standard_input,
    input::{Bytes, InputError, read_text},
    puzzles::brickoku::{
        model::{Brick, Model},
        number::spell,
        read::{PRINTED_HEADER, PRINTED_LABEL},
    },
};

/// The file that a single argument names, unless it is the input itself.
pub(super) fn input_file(words: &[String]) -> Option<&Path> {
    let [word] = words else { return None };
    let is_path =
        word.contains(char::is_alphabetic) && !word.starts_with("0b") && !word.contains(' ');
    if word == "-" {
        return Some(standard_input());
    }
    Some(Path::new(word)).filter(|path| is_path || (word.parse::<u64>().is_err() && path.exists()))
}

/// Reads the arguments themselves, or the file that a single one names.
pub(super) fn read_input<T>(
    words: &[String],
    read: fn(&str) -> Result<T, InputError>,
) -> Result<T, InputError> {
    match input_file(words) {
        Some(path) => {
            read(&read_text(path, Bytes::mib(16))?).map_err(|error| error.in_file(&words[0]))
        }
        None => read(&words.join(" ")).map_err(|error| error.in_file("arguments")),
    }
}

pub(super) fn coordinates(model: &Model) -> Vec<[i32; 3]> {
    model.bricks().map(Brick::coordinates).collect()
}

/// `numbers` and `bit_strings` are in the order of `bricks`.
pub(super) fn as_json(model: &Model) -> Value {
    let numbers = model.bricks().map(|brick| model.number_of(brick));
    let (values, bits): (Vec<u16>, Vec<String>) =
        numbers.map(|number| (number.value(), number.bit_string())).unzip();
    json!({ "bricks": coordinates(model), "numbers": values, "bit_strings": bits })
}

pub(super) fn as_text(model: &Model) -> String {
    let line = |brick: Brick| {
        let number = model.number_of(brick);
        format!("{brick:<13} {number:>5}  {}\n", number.bit_string())
    };
    format!(
        "{PRINTED_HEADER}\n{}{PRINTED_LABEL} {}",
        model.bricks().map(line).collect::<String>(),
        spell(&model.numbers())
    )
}
