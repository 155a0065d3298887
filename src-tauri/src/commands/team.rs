//! Signing in and out. The key never reaches the window.

use std::sync::{Arc, Mutex, MutexGuard, mpsc};

use anyhow::Context;
use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_team::sign_in::{Fallback, Server};
use handrail_team::{TeamStatus, sign_in};
use handrail_team_wire::DeviceCode;
use serde::Serialize;
use tauri::{AppHandle, Manager};
use ts_rs::TS;

use super::{Reply, blocking};

/// The sign-in that is under way.
#[derive(Default)]
pub struct SigningIn(Mutex<Option<Attempt>>);

struct Attempt {
    begun: Arc<(Server, DeviceCode)>,
    /// Dropping it ends the wait.
    _cancel: mpsc::Sender<()>,
    cancelled: Option<mpsc::Receiver<()>>,
}

fn attempt(app: &AppHandle) -> MutexGuard<'_, Option<Attempt>> {
    lock(&app.state::<SigningIn>().inner().0)
}

#[derive(Serialize, TS)]
pub struct SignInCode {
    code: String,
    page: String,
}

#[tauri::command]
pub async fn team(app: AppHandle) -> Reply<TeamStatus> {
    blocking(app, |core| Ok(TeamStatus::read(&core.home, core.hub.snapshot()?.link))).await
}

/// With no address, that of the last sign-in.
#[tauri::command]
pub async fn team_begin(app: AppHandle, url: Option<String>) -> Reply<SignInCode> {
    blocking(app.clone(), move |core| {
        if let Err(error) = sign_in::require_keychain(&core.home) {
            anyhow::bail!("{error}. Or sign in with `handrail login` in a terminal, which keeps the key in a file.");
        }
        let server = Server::find(&core.home, url.as_deref())?;
        let (code, (cancel, cancelled)) = (server.ask_for_code()?, mpsc::channel());
        let shown = SignInCode { code: code.user_code.clone(), page: code.verification_uri.clone() };
        handrail_team::open_in_browser(&code.verification_uri_complete).ignore("the window shows the address too");
        *attempt(&app) = Some(Attempt { begun: Arc::new((server, code)), _cancel: cancel, cancelled: Some(cancelled) });
        Ok(shown)
    })
    .await
}

/// Waits for the person to confirm the code. False if they cancel.
#[tauri::command]
pub async fn team_finish(app: AppHandle) -> Reply<bool> {
    blocking(app.clone(), move |core| {
        let taken = attempt(&app).as_mut().and_then(|it| Some((Arc::clone(&it.begun), it.cancelled.take()?)));
        let Some((begun, cancelled)) = taken else { return Ok(false) };
        let (server, code) = &*begun;
        let Some(key) = server.await_key(code, &cancelled)? else { return Ok(false) };
        crate::window::tell(&app, "confirmed", ());
        server.keep(&core.home, &key, Fallback::Refuse).inspect_err(|_| server.give_back(&key))?;
        Ok(true)
    })
    .await
}

#[tauri::command]
pub async fn team_cancel(app: AppHandle) -> Reply<()> {
    *attempt(&app) = None;
    Ok(())
}

#[tauri::command]
pub async fn team_open_page(app: AppHandle) -> Reply<()> {
    let page = attempt(&app).as_ref().map(|it| it.begun.1.verification_uri_complete.clone());
    blocking(app, |_| Ok(handrail_team::open_in_browser(&page.context("no sign-in is under way")?)?)).await
}

#[tauri::command]
pub async fn team_reconnect(app: AppHandle) -> Reply<()> {
    blocking(app, |core| {
        core.hub.reconnect();
        Ok(())
    })
    .await
}

#[tauri::command]
pub async fn team_judge_own_rules(app: AppHandle, is_given: bool) -> Reply<()> {
    blocking(app, move |core| Ok(handrail_judge::give_own_rules(&core.home, is_given)?)).await
}

/// Gives a warning if the key could not be revoked.
#[tauri::command]
pub async fn team_sign_out(app: AppHandle) -> Reply<Option<String>> {
    blocking(app, |core| Ok(sign_in::sign_out(&core.home)?)).await
}
