//! PostgreSQL: a pool of connections, over TLS unless the database is on this machine.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use deadpool_postgres::{Manager, Object, Runtime};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::params;
use super::value::{Cell, Param, Row};
use crate::error::{Error, Result};

const MOST_CONNECTIONS: usize = 8;
const PATIENCE: Duration = Duration::from_secs(10);
/// A replica whose machine vanishes must not keep its locks.
const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '30s'";

pub struct Pool {
    connections: deadpool_postgres::Pool,
    pub config: Config,
    pub tls: MakeRustlsConnect,
}

impl Pool {
    pub async fn open(url: &str) -> anyhow::Result<Self> {
        let (config, tls) = settings(url)?;
        let connections = deadpool_postgres::Pool::builder(Manager::new(config.clone(), tls.clone()))
            .max_size(MOST_CONNECTIONS)
            .runtime(Runtime::Tokio1)
            .wait_timeout(Some(PATIENCE))
            .create_timeout(Some(PATIENCE))
            .build()?;
        let connecting = tokio::time::timeout(PATIENCE, config.connect(tls.clone())).await;
        let connected = connecting.context("PostgreSQL gives no answer")?;
        let (_client, connection) = connected.context("cannot connect to PostgreSQL")?;
        let encoding = connection.parameter("server_encoding").unwrap_or("UTF8");
        ensure!(encoding == "UTF8", "the database's encoding is {encoding}. Create it with ENCODING 'UTF8'");
        Ok(Self { connections, config, tls })
    }

    pub async fn run(&self, sql: &str, params: Vec<Param>) -> Result<Vec<Row>> {
        let connection = self.connections.get().await.map_err(Error::database)?;
        query(&connection, sql, &params).await.map_err(Error::database)
    }

    pub async fn begin(&self, lock: &str) -> Result<Tx> {
        let tx = Tx(Some(self.connections.get().await.map_err(Error::database)?));
        tx.script(BEGIN).await?;
        tx.run("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", params![format!("handrail {lock}")]).await?;
        Ok(tx)
    }
}

pub struct Tx(Option<Object>);

impl Tx {
    fn connection(&self) -> Result<&Object> {
        self.0.as_ref().ok_or_else(|| Error::internal("the transaction has ended"))
    }

    pub async fn run(&self, sql: &str, params: Vec<Param>) -> Result<Vec<Row>> {
        query(self.connection()?, sql, &params).await.map_err(Error::database)
    }

    pub async fn script(&self, statements: &str) -> Result<()> {
        self.connection()?.batch_execute(statements).await.map_err(Error::database)
    }

    pub async fn commit(mut self) -> Result<()> {
        self.script("COMMIT").await?;
        self.0 = None;
        Ok(())
    }
}

impl Drop for Tx {
    fn drop(&mut self) {
        if let Some((connection, runtime)) = self.0.take().zip(tokio::runtime::Handle::try_current().ok()) {
            runtime.spawn(async move {
                if connection.batch_execute("ROLLBACK").await.is_err() {
                    drop(Object::take(connection));
                }
            });
        }
    }
}

async fn query(connection: &Object, sql: &str, params: &[Param]) -> anyhow::Result<Vec<Row>> {
    let typed = params.iter().map(|param| match param {
        Param::Number(number) => (Type::INT8, number as &(dyn ToSql + Sync)),
        Param::Text(text) => (Type::TEXT, text as &(dyn ToSql + Sync)),
    });
    let (types, values): (Vec<_>, Vec<_>) = typed.unzip();
    let statement = connection.prepare_typed_cached(sql, &types).await?;
    let columns: Arc<[String]> = statement.columns().iter().map(|column| column.name().to_owned()).collect();
    let read = |row: &tokio_postgres::Row| {
        let cells = row.columns().iter().enumerate().map(|(at, column)| {
            let cell = match *column.type_() {
                Type::INT8 => row.try_get::<_, Option<i64>>(at)?.map(Cell::Number),
                Type::INT4 => row.try_get::<_, Option<i32>>(at)?.map(|number| Cell::Number(number.into())),
                Type::VOID => None,
                _ => row.try_get::<_, Option<String>>(at)?.map(Cell::Text),
            };
            Ok(cell.unwrap_or(Cell::Null))
        });
        Ok(Row { columns: columns.clone(), cells: cells.collect::<anyhow::Result<_>>()? })
    };
    connection.query(&statement, &values).await?.iter().map(read).collect()
}

/// Reads `sslmode` and `sslrootcert` itself, since the driver knows neither `verify-full` nor a file of roots.
fn settings(url: &str) -> anyhow::Result<(Config, MakeRustlsConnect)> {
    let is_postgres = url.starts_with("postgres://") || url.starts_with("postgresql://");
    ensure!(is_postgres, "the database's address must start with postgres://");
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    let option = |wanted| url::form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == wanted).map(|it| it.1);
    let is_ours = |pair: &&str| pair.starts_with("sslmode=") || pair.starts_with("sslrootcert=");
    let others: Vec<_> = query.split('&').filter(|pair| !is_ours(pair)).collect();
    let parsed = format!("{address}?{}", others.join("&")).parse::<Config>();
    let mut config = parsed.context("the database's address cannot be read")?;

    let roots_file = option("sslrootcert");
    let is_local = config.get_hosts().iter().all(is_local) && config.get_hostaddrs().iter().all(|ip| ip.is_loopback());
    let uses_tls = match option("sslmode").as_deref() {
        Some("disable") => false,
        Some("require" | "verify-ca" | "verify-full") => true,
        None | Some("allow" | "prefer") => !is_local || roots_file.is_some(),
        Some(other) => bail!("`sslmode={other}` is not known. Use verify-full or disable"),
    };
    config.ssl_mode(if uses_tls { SslMode::Require } else { SslMode::Disable });
    config.keepalives_idle(PATIENCE).keepalives_interval(PATIENCE).tcp_user_timeout(3 * PATIENCE);
    if config.get_application_name().is_none() {
        config.application_name("handrail-server");
    }

    handrail_net::provide_tls();
    let provider = rustls::crypto::CryptoProvider::get_default().context("TLS is not set up")?;
    let tls = ClientConfig::builder_with_provider(provider.clone()).with_safe_default_protocol_versions()?;
    let tls = match roots_file.as_deref() {
        _ if !uses_tls => tls.with_root_certificates(RootCertStore::empty()),
        None | Some("system") => tls.with_platform_verifier().context("cannot read the system's certificates")?,
        Some(file) => tls.with_root_certificates(roots(file).with_context(|| format!("cannot read {file}"))?),
    };
    Ok((config, MakeRustlsConnect::new(tls.with_no_client_auth())))
}

fn is_local(host: &Host) -> bool {
    match host {
        Host::Tcp(name) => name == "localhost" || name.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback()),
        #[cfg(unix)]
        Host::Unix(_) => true,
    }
}

fn roots(file: &str) -> anyhow::Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(file)? {
        roots.add(certificate?)?;
    }
    ensure!(!roots.is_empty(), "it contains no PEM certificate");
    Ok(roots)
}
