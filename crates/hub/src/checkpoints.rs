//! Follows the projects that agents are at work in, so that a checkpoint costs only what has changed.
//!
//! Each project has a thread that sleeps between checkpoints, while the system queues the changes. A project that no
//! agent has written in for a while is forgotten, along with its thread and its watches.

use std::io::{self, BufReader};
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_checkpoints::store::Writer;
use handrail_checkpoints::{Id, Location, Project};
use handrail_home::config::{Checkpoints, Config};
use handrail_home::{AtPath, Home};
use handrail_hub_wire::checkpoints::{Identity, Request, SOCKET, identity};
use handrail_hub_wire::socket::{self, Stream};

use crate::asks::Commands;
use crate::channel::Channels;
use crate::{Event, listening};

const MOST_FOLLOWED: usize = 8;
const FORGOTTEN_AFTER: Duration = Duration::from_secs(15 * 60);
const TIDIED_EVERY: Duration = Duration::from_secs(6 * 3600);

type Root = (PathBuf, Identity);
/// Takes the id of the project's area.
type Job = mpsc::Sender<Id>;

/// The one that was saved last comes last.
#[derive(Default)]
struct Followed(Mutex<Vec<(Root, mpsc::Sender<Job>)>>);

/// The caller holds the hub's lock.
pub fn start(home: &Home, commands: Commands, channels: Channels) -> handrail_home::Result<()> {
    let dir = home.run();
    let listener = socket::listen_as(&dir, SOCKET).at("listen in", &dir)?;
    let (served, followed) = (home.clone(), Followed::default());
    listening::start(listener, commands, move |stream, shortage| {
        serve(&stream, &served, &followed, &channels, shortage)
    });
    let home = home.clone();
    std::thread::spawn(move || {
        loop {
            settings(&home).iter().for_each(|settings| Writer::tidy(&home, settings));
            std::thread::sleep(TIDIED_EVERY);
        }
    });
    Ok(())
}

fn settings(home: &Home) -> Option<Checkpoints> {
    Config::load_for_check(home).ok().map(|(config, _)| config.checkpoints)
}

/// A client that gets no id looks at the disk itself.
fn serve(
    stream: &Stream,
    home: &Home,
    followed: &Followed,
    channels: &Channels,
    shortage: Option<&str>,
) -> io::Result<()> {
    match socket::receive(&mut BufReader::new(stream))? {
        Request::Lost(loss) => channels.tell(&Event::Lost(loss)),
        Request::Save { root, identity: theirs } if shortage.is_none() && identity(&root) == Some(theirs) => {
            socket::send(stream, &true)?;
            socket::send(stream, &followed.save(home, (root, theirs)).map(|id| id.0))?;
        }
        Request::Save { .. } => {}
    }
    Ok(())
}

impl Followed {
    fn save(&self, home: &Home, project: Root) -> Option<Id> {
        let (job, saved) = mpsc::channel();
        let mut all = lock(&self.0);
        let known = all.iter().position(|(other, _)| *other == project).map(|at| all.remove(at).1);
        let jobs = match known.filter(|jobs| jobs.send(job.clone()).is_ok()) {
            Some(jobs) => jobs,
            None => follow(home, &project.0, job.clone())?,
        };
        if all.len() == MOST_FOLLOWED {
            all.remove(0);
        }
        all.push((project, jobs));
        drop((all, job));
        saved.recv().ok()
    }
}

fn follow(home: &Home, root: &std::path::Path, first: Job) -> Option<mpsc::Sender<Job>> {
    let (home, root, (jobs, queue)) = (home.clone(), Location::behind(root), mpsc::channel::<Job>());
    jobs.send(first).ok()?;
    let work = move || {
        let mut project = Project::followed(&home, root);
        while let Ok(job) = queue.recv_timeout(FORGOTTEN_AFTER) {
            match settings(&home).map(|settings| project.save(&Writer::open(&home, &settings)?)) {
                Some(Ok(id)) => job.send(id).ignore("the client no longer waits"),
                Some(Err(error)) => tracing::warn!(%error, "a project could not be saved"),
                None => {}
            }
        }
    };
    std::thread::Builder::new().spawn(work).ok().map(|_| jobs)
}
