//! Commands for whoever runs the server. They work on its database, whether or not it is serving.

use std::io::Write;

use anyhow::{Result, anyhow, ensure};

use crate::db::{Db, Storage};
use crate::people::links::Purpose;
use crate::people::{accounts, links};
use crate::{http, log, typed};

pub const USUAL_ADDRESS: &str = "127.0.0.1:8080";

#[derive(clap::Args)]
pub struct Target {
    #[command(flatten)]
    pub storage: Storage,
    /// The address that people use, such as https://handrail.example.com. HANDRAIL_PUBLIC_URL gives it too
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
}

impl Target {
    pub fn public_url(&self) -> Result<Option<String>> {
        let typed = self.public_url.clone().or_else(|| crate::variable("HANDRAIL_PUBLIC_URL"));
        typed.map(|typed| http::public_url(&typed).map_err(|why| anyhow!("--public-url {typed}: {why}"))).transpose()
    }

    async fn open(&self) -> Result<Db> {
        ensure!(!self.storage.is_missing(), "that folder has no database. Give the same --data as to `serve`");
        Db::open(&self.storage).await
    }

    async fn print_link(&self, db: &Db, purpose: Purpose, email: Option<String>) -> Result<()> {
        let url = self.public_url()?.unwrap_or_else(|| {
            log(format_args!("With no --public-url, the link starts with http://{USUAL_ADDRESS}."));
            format!("http://{USUAL_ADDRESS}")
        });
        let link = links::make(db, &url, purpose, email).await?;
        log("This link works once, within a day.");
        Ok(writeln!(std::io::stdout(), "{link}")?)
    }
}

pub async fn new_workspace(target: Target) -> Result<()> {
    target.print_link(&target.open().await?, Purpose::Workspace, None).await
}

pub async fn reset_password(target: Target, email: &str) -> Result<()> {
    let (db, email) = (target.open().await?, typed::email(email)?);
    ensure!(accounts::find(&db, &email).await?.is_some(), "no account has the address {email}");
    target.print_link(&db, Purpose::Reset, Some(email)).await
}
