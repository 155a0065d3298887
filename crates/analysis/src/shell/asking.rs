//! What the walker asks about the machine. A fact that is not known yet is noted as a need, and counts as unknown.

use super::walk::Walker;
use crate::{Need, Site};

impl Walker<'_> {
    /// The git branch that a command at this point of the line would be on.
    pub fn branch(&mut self) -> Option<String> {
        if self.site != Site::Here {
            return None;
        }
        if self.switched_to.is_some() {
            return self.switched_to.clone();
        }
        let folder = self.folder();
        let known = self.facts.branches.get(&folder).cloned();
        if known.is_none() {
            self.analysis.needs.push(Need::Branch(folder));
        }
        known.flatten()
    }
}
