//! Signing a machine in: the device flow of RFC 8628.

use axum::http::StatusCode;
use handrail_team_wire::{
    DEVICE_GRANT, DeviceAnswer, DeviceCode, DeviceRequest, DeviceToken, DeviceTokenRequest, DeviceWaiting, KeyKind,
};

use super::attempts::Limit;
use super::{LOCK, attempts, keys, members, secret};
use crate::db::{Sql, params};
use crate::error::{Error, Result};
use crate::http::{Authorized, Empty, FormOrJson, Json, Visit};
use crate::time::SECOND;
use crate::{time, typed};

/// With no vowels, a code spells no word, and no letter passes for a digit.
const LETTERS: &[u8; 20] = b"BCDFGHJKLMNPQRSTVWXZ";
const LIFETIME_SECONDS: u32 = 600;
const INTERVAL_SECONDS: u32 = 2;
const SLOW_DOWN: i64 = 5 * SECOND;
/// Polls that are sent on time do not arrive on time.
const JITTER: i64 = SECOND / 2;

fn new_user_code() -> Result<String> {
    let random = getrandom::u64().map_err(Error::internal)?;
    let letters = (0..8).filter_map(|place| LETTERS.get((random / 20_u64.pow(place) % 20) as usize));
    Ok(written(&letters.map(|letter| char::from(*letter)).collect::<String>()))
}

/// As it is shown and stored, however it was typed.
fn written(typed: &str) -> String {
    let mut letters = typed.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_uppercase());
    format!("{}-{}", letters.by_ref().take(4).collect::<String>(), letters.collect::<String>())
}

pub async fn start(visit: Visit, FormOrJson(request): FormOrJson<DeviceRequest>) -> Result<Json<DeviceCode>> {
    Limit::new(60, "new code", &attempts::source(visit.client)).spend(&visit.app.db).await?;
    let machine = request.machine.as_deref().map(typed::label).filter(|name| !name.is_empty());
    let (machine, device_code) = (machine.unwrap_or_else(|| "A machine with no name".into()), secret::new()?);
    let (now, spacing) = (time::now(), i64::from(INTERVAL_SECONDS) * SECOND);
    let expires = now + i64::from(LIFETIME_SECONDS) * SECOND;
    let user_code = loop {
        let code = new_user_code()?;
        let table = "device_codes (hash, user_code, machine, state, asked, expires, polled, spacing)";
        let row = params![secret::hash(&device_code), &code, &machine, "pending", now, expires, 0_i64, spacing];
        if visit.app.db.add_new(table, vec![row]).await? == 1 {
            break code;
        }
    };
    let page = format!("{}/device", visit.url());
    Ok(Json(DeviceCode {
        device_code,
        verification_uri_complete: format!("{page}?code={user_code}"),
        verification_uri: page,
        user_code,
        expires_in: LIFETIME_SECONDS,
        interval: INTERVAL_SECONDS,
    }))
}

fn not_yet(word: &'static str, description: &str) -> Error {
    Error::invalid(description).called(word)
}

pub async fn poll(visit: Visit, FormOrJson(request): FormOrJson<DeviceTokenRequest>) -> Result<Json<DeviceToken>> {
    if request.grant_type.is_some_and(|grant| grant != DEVICE_GRANT) {
        return Err(not_yet("unsupported_grant_type", &format!("The only grant_type is {DEVICE_GRANT}.")));
    }
    let (db, hash, now) = (&visit.app.db, secret::hash(&request.device_code), time::now());
    let unknown = || not_yet("invalid_grant", "The code is not known, or has been used.");
    let Some(row) = db.row("SELECT state, expires FROM device_codes WHERE hash = $1", params![&hash]).await? else {
        Limit::new(60, "device code", &attempts::source(visit.client)).spend(db).await?;
        return Err(unknown());
    };
    match row.text("state")?.as_str() {
        "denied" => Err(not_yet("access_denied", "The sign-in was refused in the browser.")),
        _ if row.number::<i64>("expires")? <= now => Err(not_yet("expired_token", "The code has expired.")),
        "approved" => {
            let mut tx = db.begin(LOCK).await?;
            let used = tx.row("DELETE FROM device_codes WHERE hash = $1 RETURNING member, machine", params![&hash]);
            let used = used.await?.ok_or_else(unknown)?;
            let made = keys::add(&mut tx, &used.text("member")?, used.text("machine")?, KeyKind::Personal).await?;
            tx.commit().await?;
            Ok(Json(DeviceToken { access_token: made.secret, token_type: "Bearer".into() }))
        }
        _ => {
            let sql = "UPDATE device_codes SET polled = $2 WHERE hash = $1 AND polled + spacing <= $3 RETURNING hash";
            if db.row(sql, params![&hash, now, now + JITTER]).await?.is_some() {
                return Err(not_yet("authorization_pending", "Nobody has answered in the browser yet."));
            }
            let sql = "UPDATE device_codes SET polled = $2, spacing = spacing + $3 WHERE hash = $1";
            db.run(sql, params![&hash, now, SLOW_DOWN]).await?;
            Err(not_yet("slow_down", "Wait 5 seconds longer between polls from now on."))
        }
    }
}

fn no_such_code() -> Error {
    Error::new(StatusCode::NOT_FOUND, "not_found", "No machine is waiting with this code. It may have expired.")
}

async fn waiting(call: &Authorized) -> Result<DeviceWaiting> {
    let (db, user_code) = (&call.app.db, written(call.part("user_code")));
    let limits = [
        Limit::new(10, "code for a person", call.caller.email()),
        Limit::new(50, "code from a source", &attempts::source(call.client)),
    ];
    let sql = "SELECT machine, asked FROM device_codes WHERE user_code = $1 AND state = 'pending' AND expires > $2";
    let attempt = async { db.row(sql, params![&user_code, time::now()]).await?.ok_or_else(no_such_code) };
    let row = attempts::guess(db, &limits, attempt).await?;
    Ok(DeviceWaiting { user_code, machine: row.text("machine")?, asked: row.time("asked")? })
}

pub async fn look(call: Authorized, (): ()) -> Result<Json<DeviceWaiting>> {
    waiting(&call).await.map(Json)
}

pub async fn answer(call: Authorized, Json(answer): Json<DeviceAnswer>) -> Result<Empty> {
    let waiting = waiting(&call).await?;
    let tx = call.app.db.begin(LOCK).await?;
    let (state, member) = match members::id_in(&tx, &answer.workspace, call.caller.email()).await? {
        _ if !answer.approve => ("denied", None),
        None => return Err(Error::not_found("workspace")),
        member => ("approved", member),
    };
    let sql =
        "UPDATE device_codes SET state = $2, member = $3 WHERE user_code = $1 AND state = 'pending' RETURNING hash";
    tx.row(sql, params![waiting.user_code, state, member]).await?.ok_or_else(no_such_code)?;
    tx.commit().await.map(|()| Empty)
}
