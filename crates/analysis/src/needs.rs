//! The facts that a parsed action needs.

use handrail_base::paths;

use crate::{Facts, Manner, Need, Operation, Parsed, PathTouch, Site, Use, effects};

/// No system opens a longer path.
const MAX_PATH_BYTES: usize = 4096;
/// How many patterns of one action are matched against the disk.
const MAX_PATTERNS: usize = 8;

impl Parsed<'_> {
    /// What the parser lacked. Once any of it is known, the action has to be parsed again.
    pub fn needs_to_parse(&self) -> Vec<Need> {
        self.parts.iter().flat_map(|part| &part.analysis.needs).cloned().collect()
    }

    /// Who wrote the scripts that it runs. That only matters once a rule has found something, so it is asked late.
    pub fn needs_for_authorship(&self) -> Vec<Need> {
        self.parts.iter().flat_map(|part| &part.analysis.scripts_in_doubt).cloned().map(Need::Authorship).collect()
    }

    /// What the effects of its paths depend on. Some needs only show once earlier ones are in `facts`.
    pub fn needs_for_paths(&self, facts: &Facts) -> Vec<Need> {
        let (mut needs, mut patterns) = (Vec::new(), Vec::new());
        let mut needs_real_places = false;
        for touch in self.paths().filter(|touch| is_worth_a_look(touch)) {
            let known = facts.paths.get(&touch.path);
            needs_real_places |= touch.usage != Use::Read || known.is_some_and(|known| known.real.is_some());
            if known.is_some() {
                for path in facts.reached_by(touch) {
                    let reached = PathTouch { path: path.into(), ..touch.clone() };
                    let configs = effects::configs_touched(&reached, self.place).into_iter();
                    needs.extend(configs.filter(|config| facts.text(config).is_none()).map(Need::Text));
                }
                continue;
            }
            needs.push(Need::Path(touch.path.clone()));
            let is_pattern = touch.glob && paths::base_name(&touch.path).len() < 256;
            if is_pattern && patterns.len() < MAX_PATTERNS && !patterns.contains(&&touch.path) {
                patterns.push(&touch.path);
                needs.push(Need::Matches(touch.path.clone()));
            }
        }
        let folders = self.parts.iter().flat_map(|part| &part.analysis.folders);
        needs.extend(folders.filter(|folder| !facts.paths.contains_key(*folder)).cloned().map(Need::Path));
        if needs_real_places {
            let places = [&self.place.home, &self.place.project, &self.place.handrail_home];
            needs.extend(places.into_iter().cloned().map(Need::RealPlace));
        }
        needs
    }

    /// The present text of each file that is replaced or deleted whole, for rules that use `added` or `removed`.
    pub fn needs_to_compare(&self) -> Vec<Need> {
        let replaced = self.parts.iter().filter_map(|part| match &*part.operation {
            Operation::Edit(edit) if edit.content.is_some() || edit.delete => part.analysis.paths.first(),
            _ => None,
        });
        replaced.filter(|touch| is_worth_a_look(touch)).map(|touch| Need::Text(touch.path.clone())).collect()
    }
}

fn is_worth_a_look(touch: &PathTouch) -> bool {
    touch.site == Site::Here && touch.manner != Manner::Listed && touch.path.len() <= MAX_PATH_BYTES
}
