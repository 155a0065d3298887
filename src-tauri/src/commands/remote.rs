//! Sign-ins to remote MCP servers.

use handrail_base::Ignore;
use handrail_hub_wire::remote::{OAuthClient, RemoteSignIn};
use tauri::AppHandle;

use super::{Reply, blocking};

#[tauri::command]
pub async fn remote_list(app: AppHandle) -> Reply<Vec<RemoteSignIn>> {
    blocking(app, |core| Ok(core.hub.sign_ins.list()?)).await
}

/// Gives the address, for a person whose browser does not open.
#[tauri::command]
pub async fn remote_sign_in(app: AppHandle, id: String) -> Reply<String> {
    blocking(app, move |core| {
        let (_, address) = core.hub.sign_ins.begin(&id, OAuthClient::default())?;
        handrail_team::open_in_browser(&address).ignore("the window shows the address too");
        Ok(address)
    })
    .await
}

#[tauri::command]
pub async fn remote_sign_out(app: AppHandle, id: String) -> Reply<()> {
    blocking(app, move |core| Ok(core.hub.sign_ins.sign_out(&id)?)).await
}
