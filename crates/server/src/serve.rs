//! `handrail-server serve`

use std::fs::{File, OpenOptions, TryLockError};
use std::io::Write;
use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axum::Router;
use axum::extract::ConnectInfo;
use axum::http::{HeaderMap, Request};
use handrail_base::Ignore;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use crate::app::{App, Shared};
use crate::db::{Db, Sql, params};
use crate::http::{Front, Network};
use crate::operator::Target;
use crate::people::links;
use crate::people::links::Purpose;
use crate::{activity, http, routes};

const TIME_TO_STOP: Duration = Duration::from_secs(10);
/// Also how long an idle connection is kept, which has to be longer than a proxy or a client keeps it.
const TIME_FOR_HEADERS: Duration = Duration::from_secs(120);

#[derive(clap::Args)]
pub struct Arguments {
    /// The address and port to listen on
    #[arg(long, value_name = "ADDR", default_value = crate::operator::USUAL_ADDRESS)]
    listen: String,
    #[command(flatten)]
    target: Target,
    /// A proxy, or a range of them, whose X-Forwarded-For names the caller. It may be repeated
    #[arg(long, value_name = "ADDR[/BITS]", value_delimiter = ',')]
    trusted_proxy: Vec<Network>,
    #[command(flatten)]
    judge: crate::judge::Options,
}

pub async fn run(Arguments { listen, target, trusted_proxy, judge }: Arguments) -> Result<()> {
    let (public_url, judge) = (target.public_url()?, judge.judge()?);
    let _only_server = target.storage.folder().map(claim).transpose()?;
    let db = Db::open(&target.storage).await?;
    let listener = TcpListener::bind(&listen).await.with_context(|| format!("cannot listen on {listen}"))?;
    db.follow_replicas();
    let front = Front { public_url, listening: listener.local_addr()?, proxies: trusted_proxy };
    let app = Shared::start(db, front, judge);
    let router = http::router(&app, routes::all())?;
    let mut signal = std::pin::pin!(stop_signal()?);
    greet(&app).await?;
    tokio::spawn(activity::retention::for_ever(app.db.clone()));

    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((socket, peer)) => drop(connections.spawn(converse(app.clone(), router.clone(), socket, peer))),
                Err(error) => {
                    // Most often no file descriptor is left, which trying again at once would not fix.
                    tracing::error!("cannot accept a connection: {error}");
                    tokio::time::sleep(Duration::from_millis(200)).await;
                }
            },
            Some(_) = connections.join_next() => {}
            () = &mut signal => break,
        }
    }
    drop(listener);
    app.stopping.send_replace(true);
    tokio::time::timeout(TIME_TO_STOP, async { while connections.join_next().await.is_some() {} })
        .await
        .ignore("connections that are still open are cut");
    Ok(app.db.finish().await?)
}

/// Two servers on one SQLite file would not hear of each other's changes.
pub fn claim(folder: &Path) -> Result<File> {
    let file = handrail_home::files::open_private(&folder.join("serve.lock"), OpenOptions::new().write(true))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => {
            bail!("another handrail-server is using {}. Replicas need --database-url", folder.display())
        }
        Err(TryLockError::Error(error)) => Err(error).with_context(|| format!("cannot lock {}", folder.display())),
    }
}

async fn greet(app: &App) -> Result<()> {
    let front = &app.front;
    if !front.is_https() && !front.listening.ip().is_loopback() {
        tracing::warn!(
            "this is plain HTTP on an address that others can reach, so passwords would cross the network \
             unprotected, and machines will not sign in. Put a TLS proxy in front, and give --public-url https://…"
        );
    } else if front.is_https() && front.proxies.is_empty() {
        tracing::warn!("without --trusted-proxy, everyone behind the proxy shares one rate limit");
    }
    let mut greeting = String::new();
    if app.db.row("SELECT id FROM workspaces LIMIT 1", params![]).await?.is_none() {
        let link = links::make(&app.db, &front.url(&HeaderMap::new()), Purpose::First, None).await?;
        greeting = format!("Open this link within a day to create the first admin. It works once.\n  {link}\n");
    }
    writeln!(std::io::stdout(), "{greeting}Listening on http://{}", front.listening)
        .ignore("the server works without a reader");
    Ok(())
}

async fn converse(app: App, router: Router, socket: TcpStream, peer: SocketAddr) {
    socket.set_nodelay(true).ignore("replies are only a little slower");
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        router.call(request)
    });
    let mut settings = http1::Builder::new();
    settings.timer(TokioTimer::new()).header_read_timeout(TIME_FOR_HEADERS);
    let mut connection = std::pin::pin!(settings.serve_connection(TokioIo::new(socket), service));
    tokio::select! {
        _ = connection.as_mut() => return,
        () = app.stopped() => connection.as_mut().graceful_shutdown(),
    }
    connection.await.ignore("the server is stopping");
}

#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(async { tokio::signal::ctrl_c().await.ignore("the server stops either way") })
}
