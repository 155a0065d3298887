//! The session that `initialize` opens, over either transport, and opening it again when the server has lost it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_mcp_wire as wire;
use handrail_mcp_wire::Object;
use reqwest::Method;
use reqwest::header::{HeaderMap, HeaderValue};
use tokio::sync::{oneshot, watch};
use tokio::task::AbortHandle;
use tokio::time::timeout;
use url::Url;

use crate::bridge::Bridge;
use crate::failure::Failure;
use crate::http::Request;
use crate::message::{Outgoing, result_of};

pub const INITIALIZED: &str = "notifications/initialized";
const TIME_TO_NAME_ENDPOINT: Duration = Duration::from_secs(10);
/// What a server sends before its own stream is open is lost. But some say nothing on it until they have news.
const TIME_TO_LISTEN: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Session {
    id: Option<HeaderValue>,
    version: Option<HeaderValue>,
    capabilities: Object,
    pub legacy: Option<Legacy>,
    /// The task that reads the server's own stream.
    listener: OnceLock<AbortHandle>,
}

/// HTTP+SSE: every answer comes on one stream, and the session ends with it.
pub struct Legacy {
    pub endpoint: Url,
    ending: watch::Receiver<Option<Failure>>,
}

#[derive(Default)]
pub struct Sessions {
    current: Mutex<Option<Arc<Session>>>,
    /// The parameters of the client's `initialize`.
    greeting: Mutex<Option<Object>>,
    /// What the client has asked of the session, which a new one is asked again: the method and its parameters.
    wishes: Mutex<BTreeMap<String, (String, Object)>>,
    opening: tokio::sync::Mutex<()>,
}

impl Session {
    pub fn headers(&self) -> HeaderMap {
        let both = [("mcp-session-id", &self.id), ("mcp-protocol-version", &self.version)];
        both.into_iter().filter_map(|(name, value)| Some((name.parse().ok()?, value.clone()?))).collect()
    }

    fn is_open(&self) -> bool {
        self.legacy.as_ref().is_none_or(|legacy| legacy.ending.borrow().is_none())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.listener.get().into_iter().for_each(AbortHandle::abort);
    }
}

impl Legacy {
    pub async fn closed(&self) -> Failure {
        let failure = self.ending.clone().wait_for(Option::is_some).await.ok().and_then(|failure| failure.clone());
        failure.unwrap_or(Failure::Lost("closed the stream before it answered".into()))
    }
}

impl Sessions {
    pub fn current(&self) -> Option<Arc<Session>> {
        lock(&self.current).clone()
    }

    fn note_wish(&self, request: &Outgoing) {
        let about = request.params.get::<String>("uri").unwrap_or_default();
        match request.method.as_str() {
            "logging/setLevel" | "resources/subscribe" => {
                lock(&self.wishes).insert(about, (request.method.clone(), request.params.clone()));
            }
            "resources/unsubscribe" => drop(lock(&self.wishes).remove(&about)),
            _ => {}
        }
    }
}

impl Bridge {
    /// A message of the generations that begin with `initialize`.
    pub async fn exchange_in_session(self: &Arc<Self>, message: &Outgoing) -> Result<Vec<u8>, Failure> {
        if message.method == "initialize" {
            *lock(&self.sessions.greeting) = Some(message.params.clone());
            let _turn = self.sessions.opening.lock().await;
            let (session, answer) = self.open(message).await?;
            *lock(&self.sessions.current) = session;
            return Ok(answer);
        }
        if message.id.is_none() {
            // A reply or a notice means nothing to any later session.
            match self.sessions.current() {
                Some(session) if message.method == INITIALIZED => self.begin(message, &session).await?,
                Some(session) => drop(self.exchange(message, &session).await?),
                None => {}
            }
            return Ok(Vec::new());
        }
        let session = self.session(None).await?;
        let is_known_by_name = session.id.is_some() || session.legacy.is_some();
        let answer = match self.exchange(message, &session).await {
            Err(failure) if is_known_by_name && failure.is_unknown_session() => {
                let session = self.session(Some(&session)).await?;
                self.exchange(message, &session).await
            }
            outcome => outcome,
        };
        self.sessions.note_wish(message);
        Ok(answer?.line)
    }

    /// The current session, or a new one in place of one that is `lost` or closed. Calls that meet here share it.
    pub async fn session(self: &Arc<Self>, lost: Option<&Arc<Session>>) -> Result<Arc<Session>, Failure> {
        let _turn = self.sessions.opening.lock().await;
        let is_good = |session: &Arc<Session>| session.is_open() && lost.is_none_or(|lost| !Arc::ptr_eq(lost, session));
        if let Some(session) = self.sessions.current().filter(is_good) {
            return Ok(session);
        }
        let Some(greeting) = lock(&self.sessions.greeting).clone() else { return Ok(Arc::default()) };
        // Whatever became of this, the call that waits for it has not been sent.
        let session = self.reopen(&greeting).await.map_err(|failure| match failure {
            Failure::SignIn(_) => failure,
            other => Failure::NotRun(other.clause()),
        })?;
        *lock(&self.sessions.current) = Some(Arc::clone(&session));
        self.announce_lists();
        Ok(session)
    }

    async fn reopen(self: &Arc<Self>, greeting: &Object) -> Result<Arc<Session>, Failure> {
        let (session, _) = self.open(&self.own_request("initialize", greeting)).await?;
        let session = session.ok_or(Failure::NotRun("refused to open a new session".into()))?;
        self.begin(&Outgoing::read(wire::notice(INITIALIZED, &Object::default()).into_bytes()), &session).await?;
        let wishes = lock(&self.sessions.wishes).clone();
        for (method, params) in wishes.values() {
            let repeated = self.exchange(&self.own_request(method, params), &session).await;
            repeated.ignore("calls work without the log level or a subscription");
        }
        Ok(session)
    }

    /// The server may have changed while it was away.
    pub fn announce_lists(&self) {
        let session = self.sessions.current();
        for list in ["tools", "prompts", "resources"] {
            if session.as_ref().is_some_and(|session| list == "tools" || session.capabilities.raw(list).is_some()) {
                self.emit(wire::notice(&format!("notifications/{list}/list_changed"), &Object::default()).into_bytes());
            }
        }
    }

    /// Gives no session where the answer is an error.
    async fn open(self: &Arc<Self>, greeting: &Outgoing) -> Result<(Option<Arc<Session>>, Vec<u8>), Failure> {
        let was_legacy = self.sessions.current().is_some_and(|session| session.legacy.is_some());
        let is_legacy = self.http.target.prefers_sse || was_legacy;
        match self.open_over(is_legacy, greeting).await {
            Err(first) if first.is_other_transport() => {
                let second = self.open_over(!is_legacy, greeting).await;
                second.map_err(|second| if second.is_other_transport() { first } else { second })
            }
            outcome => outcome,
        }
    }

    async fn open_over(
        self: &Arc<Self>,
        is_legacy: bool,
        greeting: &Outgoing,
    ) -> Result<(Option<Arc<Session>>, Vec<u8>), Failure> {
        let mut session = if is_legacy { self.open_legacy_stream().await? } else { Session::default() };
        let answer = self.exchange(greeting, &session).await?;
        let Some(result) = result_of(&answer.line) else { return Ok((None, answer.line)) };
        session.id = answer.session_id;
        session.version = result.get::<String>("protocolVersion").and_then(|version| version.parse().ok());
        session.capabilities = result.get("capabilities").unwrap_or_default();
        Ok((Some(Arc::new(session)), answer.line))
    }

    async fn open_legacy_stream(self: &Arc<Self>) -> Result<Session, Failure> {
        let mut stream = self.open_stream(HeaderMap::new()).await?;
        let first = timeout(TIME_TO_NAME_ENDPOINT, stream.next(self)).await.ok().and_then(Result::ok);
        let named = first.filter(|event| event.name == "endpoint").and_then(|event| String::from_utf8(event.data).ok());
        let Some(endpoint) = named.and_then(|named| self.http.target.url.join(named.trim()).ok()) else {
            let body = "its event stream named no endpoint".into();
            return Err(Failure::Status { status: reqwest::StatusCode::NOT_ACCEPTABLE, body });
        };
        if !self.http.is_own(&endpoint) {
            let origin = endpoint.origin().ascii_serialization();
            return Err(Failure::NotRun(format!("wants its messages sent to {origin}, which is not its own address")));
        }
        let (bridge, (ended, ending)) = (Arc::clone(self), watch::channel(None));
        let listener = tokio::spawn(async move { ended.send(Some(stream.relay(&bridge).await.into())) });
        let (legacy, listener) = (Some(Legacy { endpoint, ending }), listener.abort_handle().into());
        Ok(Session { id: None, version: None, capabilities: Object::default(), legacy, listener })
    }

    async fn begin(self: &Arc<Self>, initialized: &Outgoing, session: &Session) -> Result<(), Failure> {
        self.exchange(initialized, session).await?;
        if session.listener.get().is_none() {
            let (opened, is_open) = oneshot::channel();
            let listener = tokio::spawn(Arc::clone(self).listen(session.headers(), opened));
            session.listener.get_or_init(|| listener.abort_handle());
            timeout(TIME_TO_LISTEN, is_open).await.ignore("some servers open the stream only when they have news");
        }
        Ok(())
    }

    pub async fn end_session(&self) {
        let Some(session) = self.sessions.current().filter(|session| session.id.is_some()) else { return };
        let request =
            Request { method: Method::DELETE, url: &self.http.target.url, headers: session.headers(), body: None };
        self.http.send(request).await.ignore("the server lets the session expire");
    }
}
