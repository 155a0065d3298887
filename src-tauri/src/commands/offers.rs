//! Suggested changes to rules, and the reports that lead to them.

use handrail_authoring::offers::local::Receipt;
use handrail_authoring::offers::{Inbox, local};
use handrail_base::Ignore;
use handrail_engine::OverrideVerdict;
use handrail_hub::local_answer;
use handrail_map_edit::offers::{ListedOffer, Offer, OfferView};
use handrail_team::LinkState;
use tauri::AppHandle;

use super::{Reply, activity, blocking};
use crate::Core;

fn in_inbox<T>(
    core: &Core,
    of_team: bool,
    work: impl FnOnce(Inbox) -> handrail_authoring::Result<T>,
) -> anyhow::Result<T> {
    Ok(if of_team { work(Inbox::Team(&core.home, &core.hub.team()?.api)) } else { work(Inbox::Here(&core.home)) }?)
}

/// The open offers that wait for this person. The team's are fetched separately, so that a slow server delays nothing.
#[tauri::command]
pub async fn offers_list(app: AppHandle, of_team: bool) -> Reply<Vec<Offer>> {
    blocking(app, move |core| {
        // How the link stands is shown elsewhere.
        if of_team && core.hub.snapshot()?.link.state != LinkState::Connected {
            return Ok(Vec::new());
        }
        let listed = in_inbox(core, of_team, |inbox| inbox.list(false))?;
        Ok(listed.into_iter().filter_map(|ListedOffer { offer, is_for_me }| is_for_me.then_some(offer)).collect())
    })
    .await
}

#[tauri::command]
pub async fn offers_view(app: AppHandle, of_team: bool, id: String) -> Reply<OfferView> {
    blocking(app, move |core| in_inbox(core, of_team, |inbox| inbox.view(&id))).await
}

#[tauri::command]
pub async fn offers_accept(app: AppHandle, of_team: bool, id: String, change: String) -> Reply<Offer> {
    let answer = local_answer("window", None);
    blocking(app, move |core| in_inbox(core, of_team, |inbox| inbox.accept(&id, &change, &answer))).await
}

#[tauri::command]
pub async fn offers_decline(app: AppHandle, of_team: bool, id: String, reason: Option<String>) -> Reply<Offer> {
    let answer = local_answer("window", reason);
    blocking(app, move |core| in_inbox(core, of_team, |inbox| inbox.decline(&id, &answer))).await
}

/// Each rule that a report on this check could name, with its text.
#[tauri::command]
pub async fn offers_rules(app: AppHandle, check: String) -> Reply<Vec<(String, String)>> {
    let check = activity::find(app.clone(), check).await?;
    blocking(app, move |core| Ok(local::rules_for(&core.home, &check))).await
}

#[tauri::command]
pub async fn offers_report(
    app: AppHandle,
    check: String,
    rule: String,
    verdict: OverrideVerdict,
    reason: String,
) -> Reply<Receipt> {
    let check = activity::find(app.clone(), check).await?;
    blocking(app, move |core| {
        let mut receipt = local::report(&core.home, &check, &rule, verdict, &local_answer("window", None).by, &reason)?;
        receipt.deliver(&core.home, || core.hub.team()).ignore("the receipt says that the report is sent later");
        Ok(receipt)
    })
    .await
}

/// What "This was wrong" can do to a rule that is this person's to change.
#[tauri::command]
pub async fn offers_fixes(app: AppHandle, check: String, rule: String) -> Reply<OfferView> {
    let check = activity::find(app.clone(), check).await?;
    blocking(app, move |core| Ok(local::fixes(&core.home, &check, &rule)?)).await
}

#[tauri::command]
pub async fn offers_fix(app: AppHandle, check: String, rule: String, change: String) -> Reply<()> {
    let check = activity::find(app.clone(), check).await?;
    blocking(app, move |core| Ok(local::fix(&core.home, &check, &rule, &change, &local_answer("window", None))?)).await
}
