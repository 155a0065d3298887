//! Whether a page works with no pointer.

use serde_json::json;

use super::page::Page;
use super::window::TAB;

/// Keeps a list of the controls that the focus has not yet visibly been on. Of a group of radio buttons Tab reaches
/// one, and the arrows the rest.
const WATCH: &str = "
    const isShown = (it) => it.getClientRects().length > 0 && !it.closest('details:not([open]) > :not(summary)');
    const controls = [...document.querySelectorAll('a, button, input, select, textarea, summary')];
    window.unreached = new Set(controls.filter((it) =>
        isShown(it) && !it.disabled && it.type !== 'file' && (it.type !== 'radio' || it.checked)));
    document.onkeyup = ({ target }) => getComputedStyle(target).outlineStyle !== 'none' && unreached.delete(target);
    return controls.length";

impl Page {
    #[track_caller]
    pub fn assert_tab_reaches_every_control(&self, heading: &str) {
        self.see_no("Testing…", heading);
        let controls = self.script(WATCH).as_u64().unwrap();
        // The round starts anywhere, and also stops at whatever scrolls.
        self.keys(&TAB.repeat(controls as usize + 10));
        // Controls that have loaded since the count make the round longer.
        let now = self.script("return document.querySelectorAll('a, button, input, select, textarea, summary').length");
        if let Some(more) = now.as_u64().unwrap().checked_sub(controls).filter(|more| *more > 0) {
            self.keys(&TAB.repeat(more as usize));
        }
        let left = self.script("return [...unreached].filter((it) => it.isConnected).map((it) => it.outerHTML)");
        assert_eq!(left, json!([]), "on {heading}");
    }
}
