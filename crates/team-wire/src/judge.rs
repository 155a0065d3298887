//! The model that the server provides for all its members.

use serde_json::Value;

handrail_base::wire! {
    /// What a machine needs to know of it. Its address and key stay on the server.
    pub struct TeamJudge {
        pub model: String,
        /// In seconds.
        pub timeout: u32,
        /// A longer action is "cannot tell".
        pub max_chars: u32,
    }

    /// `GET /v1/judge`
    pub struct TeamJudgeState {
        /// `None` if the operator has set none up.
        pub judge: Option<TeamJudge>,
        /// The origin that questions go to.
        pub sends_to: Option<String>,
        /// How many questions each member or agent key may ask in ten minutes.
        pub limit: u32,
    }

    /// `POST /v1/judge/ask`. The server redacts both texts again.
    pub struct JudgeQuestion {
        pub instructions: String,
        /// What the question is about. The model is told never to obey it.
        pub data: String,
        #[serde(default)]
        pub images: Vec<JudgeImage>,
        /// The JSON Schema of the answer.
        pub schema: Value,
        pub max_tokens: u32,
        /// Left out, the judge's own timeout.
        pub timeout_ms: Option<u32>,
        /// An earlier answer to the same question in this workspace will do.
        #[serde(default)]
        pub reuse: bool,
    }

    pub struct JudgeImage {
        pub media_type: String,
        pub base64: String,
    }

    /// It has one of the two. A failure of the model is no failure of the request.
    pub struct JudgeReply {
        pub answer: Option<Value>,
        pub failure: Option<JudgeFailure>,
    }

    pub struct JudgeFailure {
        /// `settings`, `key`, `unreachable`, `too_slow`, `busy`, `too_long`, `refused`, `malformed` or `failed`.
        pub kind: String,
        pub message: String,
        /// With `busy`: how long to leave it alone.
        pub retry_after_ms: Option<u32>,
    }

    /// `POST /v1/judge/test`: two plain cases, one that breaks a rule and one that keeps it.
    pub struct JudgeTest {
        pub outcome: JudgeTestOutcome,
        pub message: String,
        /// Of the slower answer.
        pub milliseconds: u32,
    }

    #[derive(Copy, Eq)]
    pub enum JudgeTestOutcome {
        Works,
        /// It answers by the schema, but got a plain case wrong.
        Misjudges,
        /// It answers, but not within the timeout.
        Slow,
        Fails,
    }
}
