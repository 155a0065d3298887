use handrail_analysis::Operation;
use handrail_home::standing::Standing;
use handrail_home::{files, places};
use handrail_hub::Change;
use handrail_hub_wire::{Ask, Choice};
use handrail_team::LinkStatus;
use serde::Serialize;
use tauri::AppHandle;
use ts_rs::TS;

use super::{Reply, blocking};
use crate::Core;
use crate::window::Window;

const MAX_COMPARED_BYTES: usize = 1 << 20;

#[derive(Serialize, TS)]
pub struct Inbox {
    asks: Vec<InboxAsk>,
    standing: Standing,
    link: LinkStatus,
}

#[derive(Serialize, TS)]
pub struct InboxAsk {
    #[serde(flatten)]
    ask: Ask,
    /// The text now in the file that an edit would change, for the diff.
    present: Option<String>,
    /// Only when another session has asked the same.
    session_label: Option<String>,
}

#[tauri::command]
pub async fn inbox(app: AppHandle) -> Reply<Inbox> {
    blocking(app, |core| {
        let snapshot = core.hub.snapshot()?;
        let asks = snapshot.asks.iter().map(|ask| InboxAsk {
            present: present_text(core, ask),
            session_label: snapshot.session_label(ask),
            ask: Ask::clone(ask),
        });
        Ok(Inbox { asks: asks.collect(), standing: snapshot.standing, link: snapshot.link })
    })
    .await
}

fn present_text(core: &Core, ask: &Ask) -> Option<String> {
    // Another machine's path says nothing about a file here.
    let action = ask.origin().is_none().then_some(&ask.question.action)?;
    let Operation::Edit(edit) = &action.operation else { return None };
    let path = handrail_base::paths::resolve(&edit.path, &places::place(&core.home, action.cwd.as_deref(), None));
    files::read_typed(path.as_ref(), MAX_COMPARED_BYTES).ok().filter(|text| text.len() <= MAX_COMPARED_BYTES)
}

#[tauri::command]
pub async fn inbox_answer(
    app: AppHandle,
    id: String,
    choice: Choice,
    reason: Option<String>,
) -> Reply<handrail_engine::Outcome> {
    blocking(app, move |core| Ok(core.hub.responder::<Window>().answer(&id, choice, reason)?)).await
}

#[tauri::command]
pub async fn inbox_change(app: AppHandle, change: Change) -> Reply<()> {
    blocking(app, move |core| Ok(core.hub.responder::<Window>().change(change)?)).await
}
