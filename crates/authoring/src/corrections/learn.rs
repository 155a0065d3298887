//! From a prompt to a kept correction, or to nothing at all.

use std::path::Path;

use handrail_analysis::private;
use handrail_base::{digest, encoding};
use handrail_home::{Home, Timestamp};
use handrail_map_edit::corrections::{Reach, classify, closest, corrected};

use crate::Result;
use crate::corrections::{Correction, ImageUse, Learning, Step, image, kept, offer_due};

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
    let words = private::text(encoding::without_bom(words.trim()).trim());
    let step = if heard.follows_rejection { steps.last() } else { corrected(&words, steps, |step| &step.action) };
    let Some(step) = step else { return Ok(()) };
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
    offer_due(home).and(kept::prune(home, Some(learning)))
}

/// Pasted code is not the person's wording, and may be anything.
fn without_code_blocks(prompt: &str) -> String {
    let fence = if prompt.contains("```") { "```" } else { "~~~" };
    prompt.split(fence).enumerate().map(|(index, part)| if index % 2 == 0 { part } else { "[code]" }).collect()
}

#[cfg(test)]
mod tests {
    use handrail_analysis::Operation;
    use handrail_base::paths::Place;

    use super::*;

    #[test]
    fn after_a_rejection_the_corrected_action_is_the_last_one() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::new(dir.path().join(".handrail"), dir.path().to_owned());
        let place = Place { cwd: "/work".into(), project: "/work".into(), home: "/home/me".into(), ..Place::default() };
        let done =
            [Operation::Shell { command: "npm test".into() }, Operation::Read { path: "/home/me/notes.md".into() }];
        let heard = Heard {
            agent: "codex",
            text: "no, the other one",
            cwd: None,
            transcript: None,
            follows_rejection: true,
            team: None,
        };
        learn(&home, Learning::default(), heard, &done.map(|it| Step::new(it, &place))).unwrap();
        assert_eq!(kept::all(&home).unwrap().0[0].action.operation.headline(), "read ~/notes.md");
    }
}
