mod edits;
mod imports;
mod keys;

use crate::symbols::{Language, Source};

fn parse(file: &str, text: &str) -> Source {
    Source::parse(Language::of(file).unwrap(), text.to_owned()).unwrap()
}

fn refusal<T>(result: crate::symbols::Result<T>) -> String {
    result.err().expect("it was not refused").to_string()
}
