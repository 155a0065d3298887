//! A real team server on a free port, with a workspace and people in it.

use std::fs;
use std::fs::File;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;

pub use super::api::{Api, Reply};
use super::postgres::Postgres;
use super::{Run, binary, eventually};

pub const PASSWORD: &str = "a password for tests";
pub const COOKIE: &str = "handrail_session";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Database {
    Sqlite,
    Postgres,
}

/// Where a server keeps its data.
#[derive(Clone)]
pub enum Storage {
    Folder(Arc<TempDir>),
    Url(String),
}

impl Storage {
    pub fn new(database: Database) -> Self {
        match database {
            Database::Sqlite => Self::Folder(Arc::new(tempfile::tempdir().unwrap())),
            Database::Postgres => Self::Url(Postgres::shared().url(&Postgres::shared().new_database())),
        }
    }

    /// `handrail-server` with these arguments, for this data.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(binary("handrail-server"));
        command.env_clear().args(arguments);
        match self {
            Self::Folder(folder) => command.arg("--data").arg(folder.path().join("data")),
            Self::Url(url) => command.env("HANDRAIL_DATABASE_URL", url),
        };
        command
    }

    pub fn sqlite(&self) -> rusqlite::Connection {
        let Self::Folder(folder) = self else { panic!("it is not SQLite") };
        rusqlite::Connection::open(folder.path().join("data/handrail.db")).unwrap()
    }

    /// Changes the database behind the server's back, as time would.
    pub fn sql(&self, sql: &str) {
        match self {
            Self::Folder(_) => self.sqlite().execute_batch(sql).unwrap(),
            Self::Url(url) => drop(Postgres::shared().sql(url, sql)),
        }
    }

    /// Everything that is stored, as text.
    pub fn dump(&self) -> String {
        match self {
            Self::Folder(folder) => {
                let files = fs::read_dir(folder.path().join("data")).unwrap().flatten();
                files.map(|file| String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into_owned()).collect()
            }
            Self::Url(url) => Postgres::shared().dump(url),
        }
    }
}

/// One `handrail-server serve`. It is killed when dropped.
pub struct Replica {
    pub url: String,
    /// The link that it printed, or nothing.
    pub first_link: String,
    pub storage: Storage,
    pub child: Child,
    flags: Vec<String>,
    log: tempfile::NamedTempFile,
}

impl Replica {
    pub fn start(storage: &Storage, flags: &[&str]) -> Self {
        Self::start_as(storage, "127.0.0.1:0", flags, |_| {})
    }

    pub fn start_as(storage: &Storage, listen: &str, flags: &[&str], adjust: impl FnOnce(&mut Command)) -> Self {
        let mut command = storage.command(&["serve", "--listen", listen]);
        adjust(command.args(flags));
        Self::spawn(storage, &mut command, flags)
    }

    /// Any command that serves. `storage` and `flags` are for a restart.
    pub fn spawn(storage: &Storage, command: &mut Command, flags: &[&str]) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let output = || File::options().append(true).open(log.path()).unwrap();
        command.stdin(Stdio::null()).stdout(output()).stderr(output());
        let (child, flags) = (command.spawn().unwrap(), flags.iter().map(ToString::to_string).collect());
        let mut replica =
            Self { url: String::new(), first_link: String::new(), storage: storage.clone(), child, flags, log };
        replica.url = eventually("the server", || {
            assert!(replica.child.try_wait().unwrap().is_none(), "the server has ended:\n{}", replica.log());
            Some(replica.log().split_once("Listening on ")?.1.split_once('\n')?.0.to_owned())
        });
        replica.first_link = replica.log().split_whitespace().find(|word| word.contains("/join#")).unwrap_or("").into();
        replica
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap()
    }

    pub fn anonymous(&self) -> Api {
        Api::anonymous(&self.url)
    }

    /// Kills it.
    pub fn stop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// On the same port, with the same data.
    pub fn restart(&mut self) {
        self.stop();
        let flags: Vec<_> = self.flags.iter().map(String::as_str).collect();
        *self = Self::start_as(&self.storage, self.url.trim_start_matches("http://"), &flags, |_| {});
    }

    /// Sends a one-time link's form.
    pub fn use_link(&self, link: &str, form: Value) -> Reply {
        self.anonymous().post(&format!("/v1/join/{}", link.trim().split_once('#').unwrap().1), form)
    }

    /// Whoever opens this link. Their name is their address up to the `@`.
    #[track_caller]
    pub fn join(&self, link: &str, email: &str, workspace: &str) -> Person {
        let name = email.split('@').next().unwrap();
        let form = json!({"name": name, "email": email, "password": PASSWORD, "workspace": workspace});
        let reply = self.use_link(link, form);
        let (session, me) = (Api::with_session(&self.url, &reply), reply.json());
        let [id, workspace] = ["member", "workspace"].map(|part| me[part]["id"].as_str().unwrap().to_owned());
        Person { id, email: email.to_owned(), workspace, key: make_key(&session, "laptop", "personal"), session }
    }

    pub fn sign_in(&self, email: &str, password: &str) -> Reply {
        self.anonymous().post("/v1/session", json!({"email": email, "password": password}))
    }
}

impl Drop for Replica {
    fn drop(&mut self) {
        self.stop();
        if std::thread::panicking() {
            eprintln!("The server's log:\n{}", self.log());
        }
    }
}

#[derive(Clone)]
pub struct Person {
    pub id: String,
    pub email: String,
    /// Its id.
    pub workspace: String,
    pub session: Api,
    pub key: Api,
}

impl Person {
    #[track_caller]
    pub fn approve_device(&self, user_code: &str) {
        let answer = json!({"approve": true, "workspace": self.workspace});
        self.session.post(&format!("/v1/device/requests/{user_code}"), answer).ok();
    }
}

#[track_caller]
pub fn make_key(maker: &Api, name: &str, kind: &str) -> Api {
    let made = maker.post("/v1/keys", json!({"name": name, "kind": kind})).ok();
    Api::with_key(&maker.url, made["secret"].as_str().unwrap())
}

/// A replica with the workspace "Example" and its admin.
pub struct Server {
    replica: Replica,
    pub admin: Person,
}

impl std::ops::Deref for Server {
    type Target = Replica;

    fn deref(&self) -> &Replica {
        &self.replica
    }
}

impl std::ops::DerefMut for Server {
    fn deref_mut(&mut self) -> &mut Replica {
        &mut self.replica
    }
}

impl Server {
    pub fn start() -> Self {
        Self::on(Database::Sqlite)
    }

    pub fn on(database: Database) -> Self {
        Self::set_up(Self::empty(database, &[]))
    }

    /// With no admin yet.
    pub fn empty(database: Database, flags: &[&str]) -> Replica {
        Replica::start(&Storage::new(database), flags)
    }

    pub fn set_up(replica: Replica) -> Self {
        Self { admin: replica.join(&replica.first_link, "admin@example.com", "Example"), replica }
    }

    #[track_caller]
    pub fn invite(&self, email: &str, role: &str, titles: &[&str]) -> Person {
        let invitation =
            self.admin.key.post("/v1/invitations", json!({"email": email, "role": role, "titles": titles}));
        self.join(invitation.ok()["link"].as_str().unwrap(), email, "")
    }

    /// Gives its admin, who belongs to no other.
    pub fn other_workspace(&self, name: &str) -> Person {
        let link = self.storage.command(&["new-workspace", "--public-url", &self.url]).run().succeeded().stdout;
        self.join(&link, "other@example.com", name)
    }

    pub fn agent_key(&self) -> Api {
        make_key(&self.admin.key, "CI", "agent")
    }

    /// Makes it live, and gives the version.
    #[track_caller]
    pub fn push_map(&self, text: &str) -> Value {
        self.admin.key.post("/v1/maps", json!({"text": text, "approve": true})).ok()
    }
}
