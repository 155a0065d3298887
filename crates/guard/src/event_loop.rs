//! The guard's one loop: it waits for the client, the server, an event or a deadline, and in the end shuts all down.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use handrail_base::Ignore;
use handrail_home::Home;
use handrail_hub_wire::socket::Listener;
use handrail_mcp_wire as wire;
use handrail_mcp_wire::Lines;
use handrail_os::ending;

use crate::events::{Event, Events};
use crate::folders::Folders;
use crate::guard::{Guard, Options};
use crate::peers;
use crate::pipes::{Input, Poller};
use crate::server::{Server, SpawnError, Upstream};

/// After the client hangs up, how long the server gets to take what was sent, then to answer it, and then to exit.
const TIME_TO_ANSWER: Duration = Duration::from_secs(10);
const TIME_TO_EXIT: Duration = Duration::from_secs(1);
/// A socket mostly fails for lack of descriptors, which other connections soon give back.
const TIME_TO_ACCEPT_AGAIN: Duration = Duration::from_millis(100);

struct EventLoop {
    guard: Guard,
    server: Server,
    poller: Poller,
    from_client: Lines<Input>,
    from_server: Lines<Input>,
    events: Receiver<Event>,
    /// The guard's socket after a failure, and when to try it again.
    idle_socket: Option<(Listener, Instant)>,
    is_interrupted: bool,
    has_crashed: bool,
}

/// Relays until either side ends, and gives the exit code.
pub fn run(
    home: Home,
    of_gate: handrail_gate::Options,
    options: Options,
    upstream: Upstream,
) -> Result<u8, SpawnError> {
    let poller = Poller::new()?;
    let (sender, events) = Events::new(poller.waker());
    let signalled = sender.clone();
    ending::on_interrupt(move || signalled.send(Event::Interrupted))
        .ignore("a signal then kills the guard, and the leader of the server's group ends the server");
    let folders = Folders::of(&upstream);
    let (from_client, to_client) = poller.standard_streams()?;
    let (server, from_server, to_server) = Server::start(upstream, &poller, sender.clone())?;
    let guard = Guard::new(home, of_gate, options, folders, sender, [to_client, to_server]);
    guard.serve_peers();
    let mut event_loop = EventLoop {
        guard,
        server,
        poller,
        from_client: Lines::new(from_client),
        from_server: Lines::new(from_server),
        events,
        idle_socket: None,
        is_interrupted: false,
        has_crashed: false,
    };
    event_loop.run_until(None, |it| it.must_end() || it.client_is_done() || it.from_client.source().has_hung_up);
    event_loop.run_until(Some(TIME_TO_ANSWER), |it| it.must_end() || it.client_is_done());
    Ok(event_loop.shut_down())
}

impl EventLoop {
    /// `patience` starts now. `None` is no limit.
    fn run_until(&mut self, patience: Option<Duration>, is_done: impl Fn(&mut Self) -> bool) {
        let deadline = patience.map(|patience| Instant::now() + patience);
        while !is_done(self) && deadline.is_none_or(|deadline| Instant::now() < deadline) {
            // After a panic the guard ends in good order, so that no request is left waiting for ever.
            self.has_crashed |= catch_unwind(AssertUnwindSafe(|| self.turn(deadline))).is_err();
        }
    }

    fn turn(&mut self, deadline: Option<Instant>) {
        self.wait(deadline);
        self.guard.flush();
        while let Ok(event) = self.events.try_recv() {
            self.take(event);
        }
        while let Some(frame) = self.from_server.next() {
            self.guard.take_from_server(frame);
        }
        while let Some(frame) = self.from_client.next() {
            self.guard.take_from_client(frame);
        }
        if self.from_client.has_ended() {
            self.guard.drop_asks();
        }
        if !self.guard.is_idle() {
            // Looked at after the events were taken, so that a cancellation beats any answer that is younger than it.
            let has_caught_up = !self.guard.to_server.is_backed_up()
                && (self.from_client.has_ended() || !self.from_client.source().has_more());
            self.guard.advance(has_caught_up);
            // That may have raised an ask, and nobody is left to hear its answer.
            if self.from_client.has_ended() {
                self.guard.drop_asks();
            }
        }
        if let Some((socket, _)) = self.idle_socket.take_if(|(_, due)| Instant::now() >= *due) {
            peers::accept(socket, &self.guard.events);
        }
        self.is_interrupted |= !self.guard.to_client.is_open();
    }

    /// A side is not read while the other cannot keep up with it, and that bounds the guard's memory.
    fn wait(&mut self, deadline: Option<Instant>) {
        let guard = &self.guard;
        let reads_client = !self.from_client.has_ended() && guard.has_room_for_requests();
        let reads_server = !self.from_server.has_ended() && !guard.to_client.is_backed_up();
        let deadlines = [deadline, guard.next_deadline(), self.idle_socket.as_ref().map(|(_, due)| *due)];
        let patience = deadlines.into_iter().flatten().min().map(|next| next.saturating_duration_since(Instant::now()));
        let inputs = [(self.from_client.source(), reads_client), (self.from_server.source(), reads_server)];
        if let Err(error) = self.poller.wait(inputs, [guard.to_client.blocked(), guard.to_server.blocked()], patience) {
            tracing::error!(%error, "cannot wait for the client or the server");
            self.is_interrupted = true;
        }
    }

    fn take(&mut self, event: Event) {
        match event {
            Event::Call(ticket, step) => self.guard.take_back(ticket, step),
            Event::Read(id, news) => self.guard.take_read_news(id, news),
            Event::Peer(request, reply) => self.guard.take_from_peer(request, reply),
            Event::AcceptFailed(socket) => self.idle_socket = Some((socket, Instant::now() + TIME_TO_ACCEPT_AGAIN)),
            Event::ServerExited => self.server.note_exit(),
            Event::Interrupted => self.is_interrupted = true,
            Event::Crashed => self.has_crashed = true,
        }
    }

    fn server_has_ended(&self) -> bool {
        self.from_server.has_ended() || self.server.status().is_some()
    }

    fn must_end(&self) -> bool {
        self.is_interrupted || self.has_crashed || self.server_has_ended()
    }

    /// What a client sent just before it hung up is still checked and sent.
    fn client_is_done(&self) -> bool {
        self.from_client.has_ended() && !self.guard.waiting.has_unsent() && !self.guard.to_server.is_backed_up()
    }

    /// Ends the server, answers whatever it has left unanswered, and gives the exit code.
    fn shut_down(mut self) -> u8 {
        let has_failed = self.server_has_ended() && !self.client_is_done() && !self.is_interrupted;
        let waits_for_answers = self.client_is_done();
        self.guard.stop_sending();
        if waits_for_answers {
            self.run_until(Some(TIME_TO_ANSWER), |it| it.must_end() || it.guard.forwarded.open.is_empty());
        }
        self.run_until(Some(TIME_TO_EXIT), |it| !it.server.is_running());
        let status = self.server.status();
        self.server.ask_to_end();
        self.run_until(Some(TIME_TO_EXIT), |it| !it.server.is_running());
        self.server.kill();

        let is_drained = |it: &Self| it.from_server.has_ended() && !it.guard.to_client.is_backed_up();
        if self.is_interrupted {
            self.run_until(Some(TIME_TO_EXIT), |it| is_drained(it));
        } else {
            self.run_until(Some(TIME_TO_ANSWER), |it| it.is_interrupted || it.from_server.has_ended());
        }
        self.run_until(Some(TIME_TO_EXIT), |it| it.guard.cancelled_elsewhere == 0);
        self.guard.payments.end();
        if !self.is_interrupted {
            let how = status.map_or_else(|| "it was stopped".to_owned(), |status| status.to_string());
            let why = format!("The server `{}` ended before it answered ({how}).", self.guard.options.server);
            for id in self.guard.forwarded.take_unanswered() {
                self.guard.reply(wire::error(&id, wire::INTERNAL_ERROR, &why));
            }
            self.run_until(Some(TIME_TO_ANSWER), |it| it.is_interrupted || !it.guard.to_client.is_backed_up());
        }
        let code = status.and_then(|status| u8::try_from(status.code()?).ok());
        code.unwrap_or(u8::from(has_failed || self.has_crashed))
    }
}
