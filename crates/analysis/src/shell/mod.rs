//! What a shell command would do.
//!
//! [`syntax`] reads the text, [`walk`] goes through it as a shell would, and [`programs`] knows what each program does.

mod asking;
pub mod braces;
mod conditions;
mod expand;
mod flow;
mod guards;
mod inline;
mod options;
mod planted;
mod programs;
mod record;
mod scope;
mod scripts;
mod shapes;
mod syntax;
mod value;
mod walk;

use handrail_base::encoding;
use handrail_base::paths::Place;
pub(crate) use planted::in_edit as planted_in_edit;
pub use programs::program_name;
use syntax::Dialect;
use walk::Walker;

use crate::stakes::Stake;
use crate::{Analysis, Command, Facts};

const MAX_BYTES: usize = 1 << 20;

pub fn analyse(command: &str, place: &Place) -> Analysis {
    analyse_knowing(command, place, &Facts::default())
}

pub fn analyse_knowing(command: &str, place: &Place, facts: &Facts) -> Analysis {
    if command.len() > MAX_BYTES {
        return Analysis { unreadable: Some("it is longer than 1 MiB".into()), ..Analysis::default() };
    }
    let text = without_marks(command);
    let walk = |dialect| {
        let mut walker = Walker::new(place, facts, dialect, (2 << 20) + 32 * text.len());
        walker.whole_command(&text);
        walker
    };
    let posix = walk(Dialect::Posix);
    let mut analysis = posix.analysis;
    // An action does not say which shell will run it, so one that looks written for Windows is read both ways.
    if posix.saw_windows {
        let windows = walk(Dialect::Windows).analysis;
        analysis.read_only &= windows.read_only;
        analysis.unreadable = analysis.unreadable.or(windows.unreadable);
        analysis.effects.extend(windows.effects);
        analysis.effect_spots.extend(windows.effect_spots);
        let is_new = |stake: &Stake| !analysis.stakes.iter().take(64).any(|known| known == stake);
        let stakes: Vec<_> = windows.stakes.into_iter().filter(is_new).collect();
        analysis.stakes.extend(stakes);
        analysis.scripts_in_doubt.extend(windows.scripts_in_doubt);
        analysis.needs.extend(windows.needs);
        analysis.paths.extend(windows.paths);
        analysis.folders.extend(windows.folders);
        let is_same = |(one, other): (&Command, &Command)| one.program == other.program && one.args == other.args;
        if windows.commands.len() != analysis.commands.len()
            || !windows.commands.iter().zip(&analysis.commands).all(is_same)
        {
            analysis.commands.extend(windows.commands);
            analysis.hosts.extend(windows.hosts);
        }
    }
    if posix.saw_windows || posix.all_in_doubt {
        analysis.share_blame();
    }
    analysis
}

/// A command or script as it is walked. The lowest codes are the expander's own marks.
pub fn without_marks(text: &str) -> String {
    let mut text = encoding::plain(text);
    text.retain(|letter| letter > '\u{4}');
    text
}

/// Whether a Unix shell could read the command without a syntax error.
pub fn is_well_formed(command: &str) -> bool {
    !syntax::read(command, Dialect::Posix).malformed
}
