//! Questions and answers on their way through the team's server.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use handrail_base::redact;
use handrail_team_wire::{JudgeFailure, JudgeImage, JudgeQuestion, JudgeReply};
use serde_json::{Value, json};

use crate::error::tamed;
use crate::{Deadline, Error, Fault, Image, Question, Result, schema};

pub(crate) fn milliseconds(time: Duration) -> u32 {
    u32::try_from(time.as_millis()).unwrap_or(u32::MAX)
}

pub fn send_question(question: &Question, deadline: Deadline, reuse: bool) -> Result<JudgeQuestion> {
    let image = |image: &Image| JudgeImage { media_type: image.media_type.clone(), base64: image.base64() };
    Ok(JudgeQuestion {
        instructions: redact::text(&question.instructions).into_owned(),
        data: redact::text(&question.data).into_owned(),
        images: question.images.iter().map(image).collect(),
        schema: question.schema.clone(),
        max_tokens: question.max_tokens,
        timeout_ms: Some(milliseconds(deadline.left()?)),
        reuse,
    })
}

/// `None` if an image is not Base64.
pub fn receive_question(sent: JudgeQuestion) -> Option<Question> {
    let JudgeQuestion { instructions, data, images, schema, max_tokens, timeout_ms, .. } = sent;
    let image =
        |it: JudgeImage| Some(Image { bytes: BASE64_STANDARD.decode(it.base64).ok()?, media_type: it.media_type });
    let images = images.into_iter().map(image).collect::<Option<_>>()?;
    let timeout = timeout_ms.map(|time| Duration::from_millis(time.into()));
    Some(Question { instructions, data, images, schema, max_tokens, timeout })
}

pub fn send_reply(result: Result<Value>) -> JudgeReply {
    let failure = result.as_ref().err().map(|error| JudgeFailure {
        kind: json!(error.fault).as_str().unwrap_or_default().to_owned(),
        message: error.message.clone(),
        retry_after_ms: error.retry_after.map(milliseconds),
    });
    JudgeReply { answer: result.ok(), failure }
}

pub fn receive_reply(reply: JudgeReply, question: &Question) -> Result<Value> {
    let Some(JudgeFailure { kind, message, retry_after_ms }) = reply.failure else {
        let unfit =
            |fault| Fault::Malformed.because(format!("the team's judge sent an answer that does not fit: {fault}"));
        // Its long texts have been cut and marked already.
        return schema::fit(reply.answer.unwrap_or_default(), &schema::without_bounds(&question.schema), "it")
            .map_err(unfit);
    };
    Err(Error {
        fault: serde_json::from_value(kind.into()).unwrap_or(Fault::Failed),
        message: format!("on the team's server, {}", tamed(&message, 600)),
        retry_after: retry_after_ms.map(|time| Duration::from_millis(time.into())),
    })
}
