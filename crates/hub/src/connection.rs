//! Serves one connection to the hub's socket.

use std::io;
use std::io::{BufRead, BufReader};
use std::sync::Arc;
use std::time::Duration;

use handrail_base::Ignore;
use handrail_hub_wire::socket::Stream;
use handrail_hub_wire::{Ask, Hello, HubStatus, PROTOCOL, Reply, Request, socket};

use crate::asks::Command;
use crate::warnings::Warning;
use crate::{Event, Hub, Room};

/// `shortage` says why no request may wait now.
pub fn serve(stream: Stream, hub: &Hub, shortage: Option<&str>) -> io::Result<()> {
    let stream = Arc::new(stream);
    let mut reader = BufReader::new(&*stream);
    let _: Hello = socket::receive(&mut reader)?;
    socket::send(&stream, &Hello { protocol: PROTOCOL }).ignore("a client that only reports an error has gone already");
    let request = socket::receive(&mut reader);
    let needs_network = match &request {
        Ok(Request::Ask { question, .. }) => question.is_for_team(),
        other => matches!(other, Ok(Request::Remote(_))),
    };
    match shortage {
        Some(cause) if needs_network => return socket::send(&stream, &Reply::Refused(cause.to_owned())),
        Some(_) => {}
        None => socket::set_patience(&stream, None),
    }
    let reply = match request {
        Ok(Request::Ask { question, wait_ms }) => {
            let (waiter, refusal) = (Arc::clone(&stream), shortage.map(String::from));
            hub.commands.send(Command::Open { question, wait: Duration::from_millis(wait_ms), waiter, refusal });
            // Whatever comes next, a line or the end of the stream, means that the agent waits no longer.
            reader.fill_buf().ignore("a broken connection cancels the ask too");
            hub.commands.send(Command::Cancel { waiter: Arc::clone(&stream) });
            return Ok(());
        }
        Ok(Request::List) => {
            hub.snapshot().map(|now| Reply::Asks(now.asks.iter().map(|view| Ask::clone(view)).collect()))
        }
        Ok(Request::Status) => hub.snapshot().map(|now| {
            let version = env!("CARGO_PKG_VERSION").to_owned();
            Reply::Status(HubStatus { version, channels: hub.channels.names(), warnings: now.warnings })
        }),
        Ok(Request::Answer { id, choice, answer, saw_all }) => {
            hub.answer(&id, choice, answer, if saw_all { Room::Everything } else { Room::List }).map(Reply::Ended)
        }
        Ok(Request::Remote(request)) => {
            Ok(hub.sign_ins.serve(*request).map_or_else(|error| Reply::Refused(error.to_string()), Reply::Remote))
        }
        Ok(Request::ShowWindow) => Ok(tell_window(hub, &Event::OpenWindow)),
        Ok(Request::ReviewsChanged { launched }) => Ok(tell_window(hub, &Event::Reviews { launched })),
        Ok(Request::SignInChanged) => {
            hub.reconnect();
            Ok(Reply::Done)
        }
        Ok(Request::StandingChanged) => {
            hub.commands.send(Command::ReadStanding);
            Ok(Reply::Done)
        }
        Ok(Request::JournalFault { cause }) => {
            hub.commands.send(Command::Warn(Warning::Journal(cause)));
            Ok(Reply::Done)
        }
        Err(error) => Ok(Reply::Refused(format!("Handrail could not read the request: {error}"))),
    };
    socket::send(&stream, &reply.unwrap_or_else(|error| Reply::Refused(error.to_string())))
}

fn tell_window(hub: &Hub, event: &Event) -> Reply {
    if !hub.channels.has_window() {
        return Reply::Refused("`handrail hub` is running in a terminal, and has no window; stop it first".into());
    }
    hub.tell(event);
    Reply::Done
}
