//! On Unix, one `poll` waits for everything.

use std::fs::File;
use std::io;
use std::io::{ErrorKind, IsTerminal, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Duration;

use handrail_base::Ignore;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_getfl, fcntl_setfl};

/// Node gives its children sockets, and closes only its writing half.
#[cfg(target_os = "linux")]
const HANG_UP: PollFlags = PollFlags::HUP.union(PollFlags::RDHUP);
#[cfg(not(target_os = "linux"))]
const HANG_UP: PollFlags = PollFlags::HUP;

pub struct Poller {
    woken: UnixStream,
    waker: Waker,
}

#[derive(Clone)]
pub struct Waker(Arc<UnixStream>);

pub struct Input {
    file: File,
    is_ready: bool,
    /// The other end has closed, though what it sent may not have been read yet.
    pub has_hung_up: bool,
}

pub struct Output {
    file: File,
    /// Put back at the end, because whoever started the guard may share the stream.
    flags: OFlags,
}

impl Poller {
    pub fn new() -> io::Result<Self> {
        let (woken, waker) = UnixStream::pair()?;
        waker.set_nonblocking(true)?;
        Ok(Self { woken, waker: Waker(Arc::new(waker)) })
    }

    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    pub fn standard_streams(&self) -> io::Result<(Input, Output)> {
        let mut input = self.input(io::stdin().as_fd().try_clone_to_owned()?)?;
        // macOS cannot poll a device, such as a terminal.
        if input.events_now().contains(PollFlags::NVAL) {
            let (copy, mut writer) = io::pipe()?;
            std::thread::Builder::new().spawn(move || io::copy(&mut io::stdin(), &mut writer))?;
            input = self.input(copy)?;
        }
        Ok((input, self.output(io::stdout().as_fd().try_clone_to_owned()?)?))
    }

    pub fn input(&self, source: impl Into<OwnedFd>) -> io::Result<Input> {
        Ok(Input { file: source.into().into(), is_ready: false, has_hung_up: false })
    }

    pub fn output(&self, sink: impl Into<OwnedFd>) -> io::Result<Output> {
        let file = File::from(sink.into());
        let flags = fcntl_getfl(&file)?;
        // A terminal is left as it is, because the shell and the server's log use it too.
        if !file.is_terminal() {
            fcntl_setfl(&file, flags | OFlags::NONBLOCK)?;
        }
        Ok(Output { file, flags })
    }

    /// Waits until an input that is wanted can be read, another one hangs up, an output has room, or a waker is used.
    pub fn wait(
        &mut self,
        inputs: [(&mut Input, bool); 2],
        outputs: [Option<&Output>; 2],
        patience: Option<Duration>,
    ) -> io::Result<()> {
        let interest = |(input, is_wanted): &(&mut Input, bool)| match is_wanted {
            true => Some(HANG_UP | PollFlags::IN),
            false => (!input.has_hung_up).then_some(HANG_UP),
        };
        // The waker fills the place of a stream that is not watched.
        let mut watched = [(); 5].map(|()| PollFd::new(&self.woken, PollFlags::IN));
        let of_inputs = inputs.iter().map(|it| Some(PollFd::new(&it.0.file, interest(it)?)));
        let of_outputs = outputs.into_iter().flatten().map(|it| Some(PollFd::new(&it.file, PollFlags::OUT)));
        let mut count = 1;
        for (place, stream) in watched.iter_mut().skip(1).zip(of_inputs.chain(of_outputs)) {
            *place = stream.unwrap_or_else(|| place.clone());
            count += 1;
        }
        let patience = patience.and_then(|patience| Timespec::try_from(patience).ok());
        match poll(watched.get_mut(..count).unwrap_or_default(), patience.as_ref()) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let [woken, first, second, ..] = watched.map(|stream| stream.revents());
        for (input, events) in inputs.into_iter().zip([first, second]).filter(|(it, _)| interest(it).is_some()) {
            let (input, is_wanted) = input;
            input.is_ready = is_wanted && !events.is_empty();
            input.has_hung_up |= !events.difference(PollFlags::IN).is_empty();
        }
        if woken.is_empty() { Ok(()) } else { self.woken.read(&mut [0; 256]).map(drop) }
    }
}

impl Waker {
    pub fn wake(&self) {
        (&*self.0).write(&[0]).ignore("the loop has ended, or has wake-ups still to read");
    }
}

impl Input {
    /// Whether the other end has sent something, or its end, that has not been read.
    pub fn has_more(&mut self) -> bool {
        !self.events_now().is_empty()
    }

    fn events_now(&self) -> PollFlags {
        let mut watched = [PollFd::new(&self.file, PollFlags::IN)];
        let polled = rustix::io::retry_on_intr(|| poll(&mut watched, Some(&Timespec::default())));
        let [watched] = watched;
        polled.map_or(PollFlags::ERR, |_| watched.revents())
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if std::mem::take(&mut self.is_ready) { self.file.read(buffer) } else { Err(ErrorKind::WouldBlock.into()) }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        fcntl_setfl(&self.file, self.flags).ignore("the guard is done with the stream");
    }
}
