//! The bytes on disk: sealed lines, numbered files and the head.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};

use handrail_base::digest;
use handrail_home::{AtPath, Result, files};
use serde::Deserialize;

const HASH_KEY: &[u8] = b",\"hash\":\"";
const SEAL_LENGTH: usize = HASH_KEY.len() + 64 + "\"}".len();

/// Closes the open JSON object in `line` with the hash of its bytes so far, and gives that hash.
pub fn seal(line: &mut Vec<u8>) -> String {
    let hash = digest::of_bytes(line);
    line.extend([HASH_KEY, hash.as_bytes(), b"\"}\n"].concat());
    hash
}

#[derive(Deserialize)]
pub struct Link {
    pub seq: u64,
    pub prev: String,
    pub hash: String,
    pub event: String,
    pub through: Option<u64>,
    pub through_hash: Option<String>,
}

impl Link {
    /// `None` unless the line, without its line end, is a record whose bytes still match its hash.
    pub fn of(line: &[u8]) -> Option<Self> {
        let link: Self = serde_json::from_slice(line).ok()?;
        let body = line.get(..line.len().checked_sub(SEAL_LENGTH)?)?;
        (digest::of_bytes(body) == link.hash).then_some(link)
    }
}

/// Where the chain ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Head {
    pub file: u64,
    /// The length of that file after the last record.
    pub length: u64,
    pub seq: u64,
    pub hash: String,
}

impl Head {
    pub fn start(file: u64) -> Self {
        Self { file, length: 0, seq: 0, hash: "0".repeat(64) }
    }

    pub fn path(dir: &Path) -> PathBuf {
        dir.join("head")
    }

    /// `file` must be freshly opened.
    pub fn read(mut file: &File) -> io::Result<Option<Self>> {
        let mut bytes = [0; 160];
        let length = file.read(&mut bytes)?;
        let text = bytes.get(..length).and_then(|bytes| std::str::from_utf8(bytes).ok()).unwrap_or_default();
        let ["1", file, length, seq, hash] = *text.split_whitespace().collect::<Vec<_>>() else { return Ok(None) };
        let head = || {
            Some(Self {
                file: file.parse().ok()?,
                length: length.parse().ok()?,
                seq: seq.parse().ok()?,
                hash: hash.into(),
            })
        };
        Ok(head().filter(|head| head.hash.len() == 64))
    }

    /// Always the same length, so that one write replaces it whole.
    pub fn write(&self, mut file: &File) -> io::Result<()> {
        file.rewind()?;
        file.write_all(format!("1 {:020} {:020} {:020} {}\n", self.file, self.length, self.seq, self.hash).as_bytes())
    }
}

pub fn file_path(dir: &Path, number: u64) -> PathBuf {
    dir.join(format!("{number:06}.jsonl"))
}

/// The numbers of the journal's files, oldest first.
pub fn file_numbers(dir: &Path) -> Result<Vec<u64>> {
    let mut numbers = Vec::new();
    for entry in files::if_present(fs::read_dir(dir)).at("list", dir)?.into_iter().flatten() {
        let name = entry.at("list", dir)?.file_name();
        numbers.extend(name.to_str().and_then(|name| name.strip_suffix(".jsonl")?.parse::<u64>().ok()));
    }
    numbers.sort_unstable();
    Ok(numbers)
}

pub fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n').map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}
