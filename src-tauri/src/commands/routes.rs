use handrail_hub::local_answer;
use handrail_spend::routes::bazaar::{Bazaar, ServicesSynced};
use handrail_spend::routes::import::ServicesImported;
use handrail_spend::routes::probe::ProbeResult;
use handrail_spend::routes::telemetry::TelemetryStatus;
use handrail_spend::routes::{
    Board, CategoryCount, ScoredService, ServiceFilter, SyncState, bazaar, import, probe, telemetry,
};
use serde::Serialize;
use tauri::AppHandle;
use ts_rs::TS;

use super::{Reply, blocking};

#[derive(Serialize, TS)]
pub struct ServicesPage {
    services: Vec<ScoredService>,
    /// How many fit, with those beyond the limit.
    total: usize,
    categories: Vec<CategoryCount>,
    synced: Option<SyncState>,
    telemetry: TelemetryStatus,
}

#[tauri::command]
pub async fn routes_list(app: AppHandle, category: Option<String>, query: String, limit: usize) -> Reply<ServicesPage> {
    blocking(app, move |core| {
        let board = Board::load(&core.home)?;
        let mut services = board.list(&ServiceFilter { category, query: Some(query), ..ServiceFilter::default() })?;
        let (total, categories, telemetry) = (services.len(), board.categories(), telemetry::status(&core.home)?);
        services.truncate(limit);
        Ok(ServicesPage { services, total, categories, synced: board.catalogue.synced, telemetry })
    })
    .await
}

#[tauri::command]
pub async fn routes_import(app: AppHandle, name: String, bytes: Vec<u8>, replace: bool) -> Reply<ServicesImported> {
    blocking(app, move |core| {
        let services = import::read(&name, bytes.as_slice())?;
        Ok(import::save(&core.home, services, replace, &local_answer("window", None).by)?)
    })
    .await
}

/// The one that a sync reads unless it is given another.
#[tauri::command]
pub async fn routes_facilitator(app: AppHandle) -> Reply<String> {
    blocking(app, |core| Ok(Bazaar::of(&core.home, None)?.address())).await
}

/// A facilitator that worked becomes the setting.
#[tauri::command]
pub async fn routes_sync(app: AppHandle, facilitator: String) -> Reply<ServicesSynced> {
    blocking(app, move |core| {
        let synced = Bazaar::of(&core.home, Some(&facilitator))?.sync(&core.home, bazaar::MOST_SERVICES, &|_| ())?;
        if Bazaar::of(&core.home, None).is_ok_and(|set| set.address() != synced.facilitator) {
            handrail_user_files::set_setting(
                &core.home,
                &["routes", "facilitator"],
                Some(synced.facilitator.as_str().into()),
            )?;
        }
        Ok(synced)
    })
    .await
}

#[tauri::command]
pub async fn routes_probe(app: AppHandle, id: String) -> Reply<ProbeResult> {
    blocking(app, move |core| Ok(probe::probe(&core.home, &id, false, probe::DEFAULT_TIMEOUT)?)).await
}

#[tauri::command]
pub async fn routes_telemetry(app: AppHandle, on: bool) -> Reply<()> {
    blocking(app, move |core| Ok(telemetry::set_enabled(&core.home, on, &local_answer("window", None).by)?)).await
}
