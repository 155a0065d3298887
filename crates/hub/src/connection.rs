//! Serves one connection to the hub's socket.

use std::io;
use std::io::{BufRead, BufReader};
use std::sync::Arc;
use std::time::Duration;

use handrail_hub_wire::socket::Stream;
use handrail_hub_wire::{Hello, PROTOCOL, Reply, Request, socket};

use crate::asks::Command;
use crate::warnings::Warning;
use crate::{Host, Hub};

/// `shortage` says why no request may wait now.
pub fn serve(stream: Stream, hub: &Hub, host: &dyn Host, shortage: Option<&str>) -> io::Result<()> {
    let stream = Arc::new(stream);
    let mut reader = BufReader::new(&*stream);
    let _: Hello = socket::receive(&mut reader)?;
    // A client that only reports a fault has gone by now, and its request is still to be read.
    let _ = socket::send(&stream, &Hello { protocol: PROTOCOL });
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
            let _ =
                hub.commands.send(Command::Open { question, wait: Duration::from_millis(wait_ms), waiter, refusal });
            // Whatever comes next, a line or the end of the stream, means that the agent waits no longer.
            let _ = reader.fill_buf();
            let _ = hub.commands.send(Command::Cancel { waiter: Arc::clone(&stream) });
            return Ok(());
        }
        Ok(Request::List) => {
            hub.snapshot().map(|now| Reply::Asks(now.asks.into_iter().map(Arc::unwrap_or_clone).collect()))
        }
        Ok(Request::Answer { id, choice, answer }) => hub.answer(&id, choice, answer).map(Reply::Ended),
        Ok(Request::Remote(request)) => {
            Ok(hub.sign_ins.serve(*request).map_or_else(|error| Reply::Refused(error.to_string()), Reply::Remote))
        }
        Ok(Request::ShowWindow) if host.show_window() => Ok(Reply::Done),
        Ok(Request::ShowWindow) => Ok(Reply::Refused("`handrail hub` is running in a terminal; stop it first".into())),
        Ok(Request::ReviewsChanged { launched }) => Ok(match host.reviews_changed(launched) {
            true => Reply::Done,
            false => Reply::Refused("`handrail hub` has no window".into()),
        }),
        Ok(Request::SignInChanged) => {
            hub.reconnect();
            Ok(Reply::Done)
        }
        Ok(Request::JournalFault { cause }) => {
            let _ = hub.commands.send(Command::Warn(Warning::Journal(cause)));
            Ok(Reply::Done)
        }
        Err(error) => Ok(Reply::Refused(format!("Handrail could not read the request: {error}"))),
    };
    socket::send(&stream, &reply.unwrap_or_else(|error| Reply::Refused(error.to_string())))
}
