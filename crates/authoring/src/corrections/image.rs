//! An image that a correction refers to. The prompt hook only notes where it is; the hub has it described.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use handrail_home::files::Durability;
use handrail_home::{Home, Timestamp, files};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Result;
use crate::corrections::{Heard, ImageUse, Learning, kept};

/// The most that the model APIs take.
const LARGEST: u64 = 5 << 20;
const LONGEST_PROMPT: usize = 8 << 10;
const ENDINGS: [&str; 5] = ["png", "jpg", "jpeg", "gif", "webp"];
/// What Claude Code and Codex put in a prompt where an image was pasted.
const PASTED: &str = "[Image #";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct CorrectionImage {
    /// Set until the hub has seen to it.
    pub source: Option<ImageSource>,
    /// What a model saw in it, each of which an edit can be checked against.
    pub properties: Vec<String>,
    /// Why it was not described.
    pub problem: Option<String>,
    /// Only if the person chose to keep images.
    pub copy: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ImageSource {
    File {
        path: PathBuf,
        #[cfg_attr(feature = "ts", ts(type = "string"))]
        modified: Timestamp,
    },
    /// The agent writes it to its transcript, past this many bytes.
    Pasted { transcript: PathBuf, offset: u64, label: String },
}

impl From<ImageSource> for CorrectionImage {
    fn from(source: ImageSource) -> Self {
        Self { source: Some(source), ..Self::default() }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("the file had changed or gone")]
    Changed,
    /// The agent may not have written it yet.
    #[error("it is not in the agent's transcript")]
    NotInTranscript,
    #[error("it is over 5 MiB")]
    TooLarge,
    #[error("it is not a PNG, JPEG, GIF or WebP image")]
    NotAnImage,
}

pub struct Picture {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

/// The prompt with `[image]` in the place of the first image that it refers to, and where that is.
pub(crate) fn referred_to(prompt: &str, heard: &Heard, user: &Path) -> (String, Option<ImageSource>) {
    let found = (prompt.len() <= LONGEST_PROMPT).then(|| pasted(prompt, heard).or_else(|| named(prompt, heard, user)));
    let Some((spelling, source)) = found.flatten() else { return (prompt.to_owned(), None) };
    // Dropped in first, it would hide how the sentence starts.
    match prompt.trim_start().strip_prefix(spelling) {
        Some(rest) => (format!("{} [image]", rest.trim()), Some(source)),
        None => (prompt.replacen(spelling, "[image]", 1), Some(source)),
    }
}

fn pasted<'a>(prompt: &'a str, heard: &Heard) -> Option<(&'a str, ImageSource)> {
    let label = prompt.get(prompt.find(PASTED)?..)?.split_inclusive(']').next().filter(|label| label.len() < 16)?;
    let transcript = heard.transcript?.to_owned();
    let offset = transcript.metadata().map_or(0, |found| found.len());
    Some((label, ImageSource::Pasted { transcript, offset, label: label.to_owned() }))
}

/// A path as a terminal drops it: bare, in quotes or with its spaces escaped, perhaps after an `@`.
fn named<'a>(prompt: &'a str, heard: &Heard, user: &Path) -> Option<(&'a str, ImageSource)> {
    let ends = prompt.match_indices('.').filter_map(|(dot, _)| {
        let ending = prompt.get(dot + 1..)?.split(|letter: char| !letter.is_ascii_alphabetic()).next()?;
        ENDINGS.contains(&ending.to_lowercase().as_str()).then_some(dot + 1 + ending.len())
    });
    ends.take(4).find_map(|end| {
        let spaces = prompt.get(..end)?.rmatch_indices([' ', '\n', '(']).map(|(at, _)| at + 1);
        spaces.chain([0]).take(12).find_map(|start| {
            let closed = end + usize::from(prompt.get(end..)?.starts_with(['"', '\'', '`']));
            let spelling = prompt.get(start..closed)?;
            let typed = spelling.trim_matches(['@', '"', '\'', '`']).trim_start_matches("file://").replace("\\ ", " ");
            let path = typed.strip_prefix("~/").map_or(Path::new(heard.cwd?).join(&typed), |rest| user.join(rest));
            Some((spelling, ImageSource::File { modified: modified(&path)?, path }))
        })
    })
}

fn modified(path: &Path) -> Option<Timestamp> {
    path.metadata().ok().filter(|found| found.is_file())?.modified().ok()?.try_into().ok()
}

impl ImageSource {
    pub fn load(&self) -> std::result::Result<Picture, Unusable> {
        let bytes = match self {
            Self::File { path, modified: then } => {
                let file = (modified(path) == Some(*then)).then(|| File::open(path).ok()).flatten();
                let mut bytes = Vec::new();
                let read = file.and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes).ok());
                read.map(|_| bytes).ok_or(Unusable::Changed)?
            }
            Self::Pasted { transcript, offset, label } => {
                in_transcript(transcript, *offset, label).ok_or(Unusable::NotInTranscript)?
            }
        };
        let media_type = match bytes.as_slice() {
            _ if bytes.len() as u64 > LARGEST => return Err(Unusable::TooLarge),
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xff, 0xd8, 0xff, ..] => "image/jpeg",
            [b'G', b'I', b'F', b'8', ..] => "image/gif",
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
            _ => return Err(Unusable::NotAnImage),
        };
        Ok(Picture { media_type, bytes })
    }
}

fn in_transcript(path: &Path, offset: u64, label: &str) -> Option<Vec<u8>> {
    let mut file = modified(path).and_then(|_| File::open(path).ok())?;
    file.seek(SeekFrom::Start(offset)).ok()?;
    let lines = BufReader::new(file.take(8 * LARGEST)).lines().map_while(std::io::Result::ok);
    lines.filter(|line| line.contains(label)).find_map(|line| STANDARD.decode(encoded(&line.parse().ok()?)?).ok())
}

/// In Anthropic's form or in OpenAI's.
fn encoded(value: &Value) -> Option<&str> {
    match value {
        Value::Object(fields) => match fields.get("type").and_then(Value::as_str) {
            Some("image") => value.pointer("/source/data")?.as_str(),
            Some("input_image") => Some(fields.get("image_url")?.as_str()?.split_once(";base64,")?.1),
            _ => fields.values().find_map(encoded),
        },
        Value::Array(items) => items.iter().find_map(encoded),
        _ => None,
    }
}

/// Ends a correction's wait for its image, with the properties or with why there are none.
pub fn settle(
    home: &Home,
    id: &str,
    picture: Option<&Picture>,
    seen: std::result::Result<Vec<String>, String>,
) -> Result<()> {
    kept::change(home, id, |correction| {
        let Some(image) = correction.image.as_mut().filter(|image| image.source.is_some()) else { return Ok(()) };
        *image =
            CorrectionImage { problem: seen.clone().err(), properties: seen.unwrap_or_default(), ..Default::default() };
        let keeps = Learning::load(home)?.is_some_and(|learning| learning.images == ImageUse::Keep);
        if let Some(picture) = picture.filter(|_| keeps) {
            let copy = kept::path(home, id, picture.media_type.trim_start_matches("image/"));
            files::replace_private(&copy, &picture.bytes, Durability::Synced)?;
            image.copy = Some(copy);
        }
        Ok(())
    })
}
