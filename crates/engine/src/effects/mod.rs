//! Named effects: what an action does, in the words that rules use.

use crate::{Facts, Part, Place, Use};

macro_rules! effects {
    ($($variant:ident $name:literal $access:ident $meaning:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Effect { $($variant,)* }

        pub const ALL: &[Effect] = &[$(Effect::$variant,)*];

        impl Effect {
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }

            /// A rule that names such an effect is a rule about reading.
            pub fn only_reads(self) -> bool {
                match self { $(Self::$variant => stringify!($access) == "read",)* }
            }
        }
    };
}

effects! {
    Unreadable "shell.unreadable" write "A command that is too long or too deeply nested to analyse",
    WipeHome "fs.wipe-home" write "Deletes a home folder",
    WipeRoot "fs.wipe-root" write "Deletes the root of the file system",
    ForcePush "git.force-push" write "Overwrites a remote branch",
    ResetHard "git.reset-hard" write "Throws away uncommitted changes with a reset",
}

/// Every effect of a part, including those that depend on where its paths lead.
pub fn of(part: &Part, place: &Place, _facts: &Facts) -> Vec<Effect> {
    let mut effects = part.analysis.effects.clone();
    effects.extend(part.analysis.unreadable.as_ref().map(|_| Effect::Unreadable));
    for touch in part.analysis.paths.iter().filter(|touch| touch.usage == Use::Delete && touch.recursive) {
        if touch.path == "/" {
            effects.push(Effect::WipeRoot);
        } else if touch.path == place.home {
            effects.push(Effect::WipeHome);
        }
    }
    effects
}
