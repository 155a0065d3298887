//! One model for all members. Its key never leaves the server.

mod options;
mod pending;

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use handrail_llm::{Cache, Deadline, Endpoint, Fault, Key, Question, relay};
use handrail_team_wire::{JudgeQuestion, JudgeReply, JudgeTest, TeamJudge, TeamJudgeState};
pub use options::Options;
pub use pending::judge_pending;
use serde_json::Value;

use crate::app::Lane;
use crate::error::{Error, Result};
use crate::http::{Authorized, Json};
use crate::people::Caller;
use crate::people::attempts::Limit;

const AT_ONCE: usize = 32;
const REMEMBERED: usize = 4096;
const LONGEST_QUESTION: usize = 1 << 20;
const MOST_IMAGES: usize = 8;
const MOST_TOKENS: u32 = 16_384;
/// For a question that is no verdict, such as one about a whole policy.
const LONGEST_WAIT: Duration = Duration::from_secs(180);

pub struct Judge {
    endpoint: Endpoint,
    key: Option<Key>,
    limit: u32,
    cache: Cache<Value>,
    lane: Lane,
}

impl Judge {
    fn new(endpoint: Endpoint, key: Option<Key>, limit: u32) -> Self {
        Self { endpoint, key, limit, cache: Cache::new(REMEMBERED), lane: Lane::new(AT_ONCE) }
    }

    pub fn describe(&self) -> TeamJudge {
        let settings = self.endpoint.settings();
        TeamJudge { model: settings.model.clone(), timeout: settings.timeout, max_chars: settings.max_chars }
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(self.endpoint.settings().timeout.into())
    }

    fn limit_for(&self, caller: &Caller) -> Limit {
        Limit::new(self.limit.into(), "judge", &caller.actor)
    }

    fn over_limit(&self) -> String {
        format!("you have asked the {} questions that are allowed in ten minutes", self.limit)
    }

    /// Remembered by workspace, or the speed of an answer would tell what another has asked.
    fn ask_once(&self, workspace: &str, question: &Question, deadline: Deadline) -> handrail_llm::Result<Value> {
        let ask = || self.endpoint.ask(question, self.key.as_ref(), deadline);
        self.cache.get_or_ask(&format!("{workspace} {}", question.digest()), deadline, ask)
    }
}

fn held(call: &Authorized) -> Result<Arc<Judge>> {
    let none = || Error::new(StatusCode::NOT_FOUND, "no_judge", "This server has no judge.");
    call.app.judge.clone().ok_or_else(none)
}

pub async fn state(call: Authorized, (): ()) -> Result<Json<TeamJudgeState>> {
    let judge = call.app.judge.as_deref();
    let (sends_to, limit) = (judge.map(|it| it.endpoint.origin()), judge.map_or(0, |it| it.limit));
    Ok(Json(TeamJudgeState { judge: judge.map(Judge::describe), sends_to, limit }))
}

pub async fn ask(call: Authorized, Json(sent): Json<JudgeQuestion>) -> Result<Json<JudgeReply>> {
    let (judge, reuse, workspace) = (held(&call)?, sent.reuse, call.workspace().to_owned());
    let mut question = relay::receive_question(sent).ok_or_else(|| Error::invalid("An image is not Base64."))?;
    question.max_tokens = question.max_tokens.min(MOST_TOKENS);
    let length = question.instructions.len() + question.data.len() + question.schema.to_string().len();
    let reply = |result| Json(relay::send_reply(result));
    if length > LONGEST_QUESTION || question.images.len() > MOST_IMAGES {
        return Ok(reply(Err(Fault::TooLong.because(format!("a question is at most 1 MiB and {MOST_IMAGES} images")))));
    }
    if let Err(error) = judge.limit_for(&call.caller).spend(&call.app.db).await {
        let wait = error.retry_after().ok_or(error)?;
        let why = judge.over_limit();
        return Ok(reply(Err(handrail_llm::Error { retry_after: Some(wait), ..Fault::Busy.because(why) })));
    }
    // The time in the queue counts, so a question whose asker has given up costs nothing.
    let deadline = Deadline::after(question.timeout.unwrap_or(judge.timeout()).min(LONGEST_WAIT.max(judge.timeout())));
    let asking = Arc::clone(&judge);
    let answer = judge.lane.run(move || {
        Ok(match reuse {
            true => asking.ask_once(&workspace, &question, deadline),
            false => asking.endpoint.ask(&question, asking.key.as_ref(), deadline),
        })
    });
    answer.await.map(reply)
}

pub async fn test(call: Authorized, (): ()) -> Result<Json<JudgeTest>> {
    let judge = held(&call)?;
    judge.limit_for(&call.caller).spend(&call.app.db).await?;
    let asking = Arc::clone(&judge);
    let tested = judge.lane.run(move || {
        let Judge { endpoint, key, .. } = &*asking;
        Ok(handrail_llm::probe(asking.timeout(), |question, deadline| endpoint.ask(question, key.as_ref(), deadline)))
    });
    tested.await.map(Json)
}
