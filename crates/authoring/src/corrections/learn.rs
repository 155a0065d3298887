//! From a prompt to a kept correction, or to nothing at all.

use std::path::Path;

use handrail_analysis::{Kind, Operation};
use handrail_base::digest;
use handrail_home::{Home, Timestamp};

use crate::corrections::classify::{Reach, classify};
use crate::corrections::likeness::{closest, terms};
use crate::corrections::wording::Wording;
use crate::corrections::{Correction, ImageUse, Learning, Result, Step, image, kept, offer_due, private};

/// A prompt, and what is known of its session.
pub struct Heard<'a> {
    pub agent: &'a str,
    pub text: &'a str,
    pub cwd: Option<&'a str>,
    pub transcript: Option<&'a Path>,
    /// The session's last call was refused, by Handrail or by the person.
    pub follows_rejection: bool,
    /// The id of the workspace that this machine is signed in to.
    pub team: Option<String>,
}

/// `steps` are the session's recent actions. For a prompt that is no correction, nothing is written.
pub fn learn(home: &Home, learning: Learning, heard: Heard, steps: &[Step]) -> Result<()> {
    let prose = without_code_blocks(heard.text);
    let (words, source) = image::referred_to(&prose, &heard, home.user());
    let Some(reach) = classify(&words, heard.follows_rejection) else { return Ok(()) };
    let words = private::text(words.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}'));
    let Some(step) = corrected(&words, steps, heard.follows_rejection) else { return Ok(()) };
    // An agent may run two of our entries for one prompt.
    let id: String = digest::of_bytes(format!("{} {words}", step.id).as_bytes()).chars().take(12).collect();
    let (earlier, _) = kept::all(home)?;
    if earlier.iter().any(|known| known.id == id) {
        return Ok(());
    }
    let mut correction = Correction {
        topic: id.clone(),
        id,
        time: Timestamp::now(),
        agent: heard.agent.to_owned(),
        project: step.project.clone(),
        words,
        action: step.action.clone(),
        step: step.id.clone(),
        is_general: reach == Reach::General,
        image: source.filter(|_| learning.images != ImageUse::Off).map(Into::into),
        offer: None,
        team: heard.team.filter(|_| learning.share),
        shared: false,
    };
    if let Some(topic) = closest(correction.lesson(), earlier.iter().map(|known| (&known.topic, known.lesson()))) {
        correction.topic.clone_from(topic);
    }
    kept::save(home, &correction)?;
    offer_due(home).and(kept::hold_to(home, Some(learning)))
}

/// Pasted code is not the person's wording, and may be anything.
fn without_code_blocks(prompt: &str) -> String {
    let fence = if prompt.contains("```") { "```" } else { "~~~" };
    prompt.split(fence).enumerate().map(|(index, part)| if index % 2 == 0 { part } else { "[code]" }).collect()
}

/// The step that holds what the words object to, else the one that shares most words with them, else the last change.
pub(crate) fn corrected<'a>(words: &str, steps: &'a [Step], follows_rejection: bool) -> Option<&'a Step> {
    if follows_rejection {
        return steps.last();
    }
    let said = terms(words);
    let avoided = Wording::of(words).avoided.iter().flat_map(|named| terms(&named.text)).collect();
    steps.iter().max_by_key(|step| {
        let operation = &step.action.operation;
        let mut done = terms(&(operation.headline() + " " + &new_text(operation)));
        if crate::corrections::instant::has_raw_colour(&new_text(operation)) {
            done.extend(terms("raw colour"));
        }
        let is_change = !matches!(operation.kind(), Kind::Read | Kind::Fetch);
        (done.intersection(&avoided).count(), is_change, done.intersection(&said).count())
    })
}

/// What an edit puts in its file.
pub(crate) fn new_text(operation: &Operation) -> String {
    let Operation::Edit(edit) = operation else { return String::new() };
    let in_diff = edit.diff.iter().flat_map(|diff| diff.lines()).filter_map(|line| line.strip_prefix('+'));
    let replacements = edit.replace.iter().map(|replacement| replacement.new.as_str());
    edit.content.as_deref().into_iter().chain(replacements).chain(in_diff).collect::<Vec<_>>().join("\n")
}
