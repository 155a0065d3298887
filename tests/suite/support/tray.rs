//! Reads and clicks the tray's menu over D-Bus, as a panel does.

use serde_json::Value;

use super::desktop::Desktop;
use super::{Run, eventually, fixture};

pub struct Tray<'a> {
    desktop: &'a Desktop<'a>,
    /// Each is a bus name and a path.
    item: String,
    menu: String,
}

impl<'a> Tray<'a> {
    pub fn find(desktop: &'a Desktop<'a>) -> Self {
        const WATCHER: &str = "org.kde.StatusNotifierWatcher /StatusNotifierWatcher org.kde.StatusNotifierWatcher";
        eventually("the tray icon", || {
            let items = desktop.bus(&format!("get-property {WATCHER} RegisteredStatusNotifierItems"));
            let (name, path) = items[0].as_str()?.split_once('/')?;
            let item = format!("{name} /{path}");
            let menu = desktop.bus(&format!("get-property {item} org.kde.StatusNotifierItem Menu"));
            Some(Self { desktop, menu: format!("{name} {}", menu.as_str()?), item })
        })
    }

    /// Every label with its id, submenus too.
    fn items(&self) -> Vec<(String, i64)> {
        fn collect(node: &Value, items: &mut Vec<(String, i64)>) {
            items.extend(node[1]["label"]["data"].as_str().map(String::from).zip(node[0].as_i64()));
            node[2].as_array().into_iter().flatten().for_each(|child| collect(&child["data"], items));
        }
        let mut items = Vec::new();
        collect(
            &self.desktop.bus(&format!("call {} com.canonical.dbusmenu GetLayout iias 0 -1 0", self.menu))[1],
            &mut items,
        );
        items
    }

    /// All the labels, once one of them starts with this.
    #[track_caller]
    pub fn await_label(&self, start: &str) -> Vec<String> {
        eventually(&format!("{start:?} in the tray"), || {
            let labels: Vec<_> = self.items().into_iter().map(|(label, _)| label).collect();
            labels.iter().any(|label| label.starts_with(start)).then_some(labels)
        })
    }

    #[track_caller]
    pub fn click(&self, wanted: &str) {
        let (_, id) = eventually(&format!("{wanted:?} in the tray"), || {
            self.items().into_iter().find(|(label, _)| label == wanted)
        });
        self.desktop.bus(&format!("call {} com.canonical.dbusmenu Event isvu {id} clicked i 0 0", self.menu));
    }

    /// Waits until the icon has the pixels of `icons/tray-<look>.png`.
    #[track_caller]
    pub fn await_icon(&self, look: &str) {
        eventually(&format!("the {look} icon"), || {
            let property =
                |name| self.desktop.bus(&format!("get-property {} org.kde.StatusNotifierItem {name}", self.item));
            let shown = format!("{}/{}.png", property("IconThemePath").as_str()?, property("IconName").as_str()?);
            let mut compare = self.desktop.command("compare");
            compare.args(["-metric", "AE", &shown]).arg(fixture(&format!("../icons/tray-{look}.png")));
            (compare.arg("null:").run().code == 0).then_some(())
        });
    }
}
