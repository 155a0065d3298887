//! Every route, once. The router, the role checks and the OpenAPI document are all made from this table.

use handrail_team_wire::WellKnown;
use serde_json::Value;

use crate::activity::{agents, check, upload};
use crate::error::Result;
use crate::http::{Json, Route, Visit};
use crate::people::Access::{Admin, Agent, Browser, Editor, Member};
use crate::people::{device, invitations, join, keys, members, sessions, workspaces};
use crate::rules::{editor, maps, tools, versions};
use crate::{activity, asks, corrections, events, http, judge, mcp, metrics, offers, restores, rules};

#[rustfmt::skip]
pub fn all() -> Vec<Route> {
    vec![
        Route::open("GET /.well-known/handrail.json", well_known, "Where the API is"),
        Route::open("GET /v1/openapi.json", openapi, "This document"),
        Route::open("GET /healthz", metrics::alive, "Whether the process runs"),
        Route::open("GET /readyz", metrics::ready, "Whether it can use its database"),
        Route::open("GET /metrics", metrics::report, "This replica's figures, for Prometheus"),

        Route::open("GET /v1/join/{token}", join::look, "What a one-time link is for"),
        Route::open("POST /v1/join/{token}", join::accept, "Use a one-time link, and sign in"),
        Route::open("POST /v1/session", sessions::sign_in, "Sign in with a password"),
        Route::only(Agent, "DELETE /v1/session", sessions::sign_out, "End this session, or revoke this key"),
        Route::only(Browser, "POST /v1/session/workspace", sessions::switch, "Move to another workspace"),
        Route::only(Browser, "POST /v1/session/password", sessions::change_password, "Change one's password"),
        Route::only(Agent, "GET /v1/me", sessions::me, "Who is calling"),

        Route::open("POST /v1/device/code", device::start, "Start signing a machine in (RFC 8628)"),
        Route::open("POST /v1/device/token", device::poll, "Poll for the machine's key (RFC 8628)"),
        Route::only(Browser, "GET /v1/device/requests/{user_code}", device::look, "The machine that shows this code"),
        Route::only(Browser, "POST /v1/device/requests/{user_code}", device::answer, "Let it sign in, or refuse"),

        Route::only(Admin, "POST /v1/workspaces", workspaces::create, "Make another workspace"),
        Route::only(Admin, "PATCH /v1/workspace", workspaces::change, "Change the workspace's preferences"),
        Route::only(Member, "GET /v1/members", members::list, "List the members"),
        Route::only(Admin, "PATCH /v1/members/{id}", members::change, "Change a member's role or titles"),
        Route::only(Admin, "DELETE /v1/members/{id}", members::remove, "Remove a member"),
        Route::only(Admin, "POST /v1/invitations", invitations::create, "Invite someone"),
        Route::only(Admin, "DELETE /v1/invitations/{id}", invitations::withdraw, "Withdraw an invitation"),
        Route::only(Member, "GET /v1/keys", keys::list, "List keys"),
        Route::only(Member, "POST /v1/keys", keys::create, "Make a key"),
        Route::only(Member, "DELETE /v1/keys/{id}", keys::revoke, "Revoke a key"),

        Route::only(Agent, "GET /v1/rules/fast", rules::fast, "All that a machine needs to enforce the rules"),
        Route::only(Agent, "GET /v1/maps", maps::list, "List the maps"),
        Route::only(Member, "POST /v1/maps", versions::save, "Add a version of a map").large(),
        Route::only(Agent, "POST /v1/maps/lint", maps::lint, "Find a map's errors").large(),
        Route::only(Member, "POST /v1/maps/try", check::try_out, "Decide, and record nothing").large(),
        Route::only(Member, "GET /v1/maps/{id}", maps::history, "A map, with its versions"),
        Route::only(Editor, "DELETE /v1/maps/{id}", versions::retire, "Retire a map"),
        Route::only(Agent, "GET /v1/maps/{id}/export", maps::export, "The live version's TOML"),
        Route::only(Editor, "POST /v1/maps/{id}/versions/{n}/approve", versions::approve, "Make a draft live"),
        Route::only(Member, "POST /v1/maps/{id}/versions/{n}/reject", versions::reject, "Reject or withdraw a draft"),

        Route::only(Member, "POST /v1/editor/sentence", editor::sentence, "Read a sentence as a rule").large(),
        Route::only(Member, "POST /v1/editor/preview", editor::preview, "Write a form into a map's text").large(),
        Route::only(Member, "GET /v1/editor/tools", editor::tools, "The tools, with their arguments' names"),
        Route::only(Member, "POST /v1/editor/explain", editor::explain, "Why each rule would not apply").large(),
        Route::only(Member, "POST /v1/editor/replay", editor::replay, "What a text would have done lately").large(),

        Route::only(Member, "GET /v1/restore", restores::show, "What a restored backup has lost"),
        Route::only(Admin, "DELETE /v1/restore", restores::checked, "Say that members and keys have been checked"),
        Route::only(Agent, "POST /v1/restore/held", restores::held, "Whether a machine may drop a rule").large(),
        Route::only(Editor, "POST /v1/restore/lost/{id}", restores::decide, "Put a lost rule back, or discard it"),

        Route::only(Member, "GET /v1/tools", tools::list, "List the tools that agents have seen"),
        Route::only(Agent, "POST /v1/tools", tools::register, "Register tool definitions").large(),
        Route::only(Agent, "GET /v1/tools/kinds", tools::kinds, "Which tools the team says read or write"),
        Route::only(Editor, "POST /v1/tools/{id}/mapping", tools::change, "Set a tool's kind or mapping"),

        Route::only(Agent, "POST /v1/check", check::handle, "Check an action, and record it").large(),
        Route::only(Agent, "GET /v1/check/example", check::example, "A body for POST /v1/check"),
        Route::only(Agent, "POST /v1/checks", upload::handle, "Upload a machine's records").large(),
        Route::only(Member, "GET /v1/checks", activity::list, "List checks, newest first"),
        Route::only(Agent, "GET /v1/checks/{id}", activity::one, "One check"),
        Route::only(Agent, "POST /v1/checks/{id}/override", activity::report, "Report how a rule judged"),
        Route::only(Agent, "POST /v1/heartbeats", agents::heartbeat, "Report that a machine is running"),
        Route::only(Member, "GET /v1/agents", agents::list, "List machines and their agents"),

        Route::only(Agent, "POST /v1/asks", asks::open, "Ask the rules' owners").large(),
        Route::only(Agent, "GET /v1/asks", asks::list, "The asks that you opened or may answer"),
        Route::only(Agent, "GET /v1/asks/{id}", asks::wait, "One ask, at once or when it is no longer open"),
        Route::only(Agent, "POST /v1/asks/{id}/cancel", asks::cancel, "Stop waiting for an answer"),
        Route::only(Member, "POST /v1/asks/{id}/decision", asks::decide, "Answer, as a rule's owner or an admin"),

        Route::only(Agent, "GET /v1/judge", judge::state, "The server's model, if it has one"),
        Route::only(Agent, "POST /v1/judge/ask", judge::ask, "Ask that model, and get an answer by a schema").large(),
        Route::only(Admin, "POST /v1/judge/test", judge::test, "Test the connection to that model"),

        Route::only(Member, "GET /v1/offers", offers::list, "The suggested changes that you may decide"),
        Route::only(Member, "GET /v1/offers/{id}", offers::one, "One offer, with its changes to the live map"),
        Route::only(Member, "POST /v1/offers/{id}/accept", offers::accept, "Make a version with one of its changes"),
        Route::only(Member, "POST /v1/offers/{id}/decline", offers::decline, "Decline it permanently"),

        Route::only(Member, "POST /v1/corrections", corrections::add, "Share one of your corrections"),
        Route::only(Member, "GET /v1/corrections", corrections::list, "List one's own corrections"),
        Route::only(Member, "DELETE /v1/corrections/{id}", corrections::forget, "Forget one of your corrections"),

        Route::only(Agent, "GET /v1/events", events::stream, "Stream notices of what has changed"),
        Route::only(Agent, "POST /mcp", mcp::handle, "Handrail's own MCP tools, over Streamable HTTP").large(),
    ]
}

async fn well_known(visit: Visit, (): ()) -> Result<Json<WellKnown>> {
    Ok(Json(WellKnown { api: visit.url() }))
}

async fn openapi(visit: Visit, (): ()) -> Result<Json<Value>> {
    let url = visit.url();
    visit.app.heavy.run(move || Ok(Json(http::document(&all(), &url)))).await
}
