//! Whether anyone still waits for an ask. A hub that is killed cannot say that it has stopped, but its poll breaks off.

use handrail_base::Ignore;
use handrail_team_wire::Topic;

use super::ask::Ask;
use crate::db::{Db, Sql, params};
use crate::error::Result;
use crate::http::Authorized;
use crate::time::SECOND;

const TIME_TO_POLL_AGAIN: i64 = 10 * SECOND;

/// One poll by the ask's opener. Dropping it unanswered marks the ask as one that nobody waits for.
pub struct Presence {
    db: Db,
    workspace: String,
    ask: String,
    awaited: i64,
    is_answered: bool,
}

impl Presence {
    /// `until` is when the poll ends at the latest.
    pub async fn begin(call: &Authorized, ask: &Ask, until: i64) -> Result<Self> {
        let (db, workspace, awaited) = (call.app.db.clone(), call.workspace().to_owned(), until + TIME_TO_POLL_AGAIN);
        let presence = Self { db, workspace, ask: ask.id.clone(), awaited, is_answered: false };
        let sql = "UPDATE asks SET awaited = $3 WHERE workspace = $1 AND id = $2";
        presence.db.run(sql, params![call.workspace(), &ask.id, awaited]).await?;
        if ask.state_for_owners() != ask.state {
            presence.db.announce(call.workspace(), Topic::Asks).await?;
        }
        Ok(presence)
    }

    pub fn answered(mut self) {
        self.is_answered = true;
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        let (false, Ok(runtime)) = (self.is_answered, tokio::runtime::Handle::try_current()) else { return };
        let (db, workspace) = (self.db.clone(), self.workspace.clone());
        let row = params![&workspace, &self.ask, self.awaited];
        runtime.spawn(async move {
            // A later poll has set another time, and is left alone. If this fails, the time runs out by itself.
            let sql = "UPDATE asks SET awaited = 0 WHERE workspace = $1 AND id = $2 AND awaited = $3 RETURNING 1";
            if let Ok(Some(_)) = db.row(sql, row).await {
                db.announce(&workspace, Topic::Asks).await.ignore("pages catch up with the next event");
            }
        });
    }
}
