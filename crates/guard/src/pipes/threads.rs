//! Windows cannot poll a pipe, so each stream has a thread that blocks on it, and hands over one piece at a time.

use std::io;
use std::io::{Cursor, ErrorKind, Read, Write};
use std::os::windows::io::AsRawHandle;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError};
use std::sync::{Arc, mpsc};
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

use handrail_base::Ignore;
use windows_sys::Win32::Foundation::ERROR_OPERATION_ABORTED;
use windows_sys::Win32::System::IO::CancelSynchronousIo;

const PIECE_BYTES: usize = 64 << 10;
/// A read from a console cannot be called off.
const TIME_TO_LOOK: Duration = Duration::from_millis(500);

pub struct Poller {
    woken: Receiver<()>,
    waker: Waker,
}

#[derive(Clone)]
pub struct Waker(SyncSender<()>);

pub struct Input {
    reader: JoinHandle<()>,
    looks: Arc<Looks>,
    pieces: Receiver<Vec<u8>>,
    /// An empty piece is the end of the stream.
    next: Option<Cursor<Vec<u8>>>,
    is_ready: bool,
    /// The other end has closed. That shows only once all that it sent has been read.
    pub has_hung_up: bool,
}

/// A pipe on which a read waits cannot be peeked at. So to see that it is empty, a read is called off.
#[derive(Default)]
struct Looks {
    asked: AtomicU64,
    /// The latest look before the start of a read that found nothing.
    found_empty: AtomicU64,
}

pub struct Output {
    pieces: SyncSender<Vec<u8>>,
    written: Receiver<()>,
    is_busy: bool,
}

impl Poller {
    pub fn new() -> io::Result<Self> {
        let (waker, woken) = mpsc::sync_channel(1);
        Ok(Self { woken, waker: Waker(waker) })
    }

    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    pub fn standard_streams(&self) -> io::Result<(Input, Output)> {
        Ok((self.input(io::stdin())?, self.output(io::stdout())?))
    }

    pub fn input(&self, mut source: impl Read + Send + 'static) -> io::Result<Input> {
        let ((sender, pieces), waker) = (mpsc::sync_channel(1), self.waker());
        let looks = Arc::new(Looks::default());
        let shared = Arc::clone(&looks);
        let reader = Builder::new().spawn(move || {
            let mut buffer = vec![0; PIECE_BYTES];
            loop {
                let look = shared.asked.load(SeqCst);
                match source.read(&mut buffer) {
                    Ok(length @ 1..) if sender.send(buffer.get(..length).unwrap_or_default().to_vec()).is_ok() => {
                        waker.wake();
                    }
                    Err(error) if error.raw_os_error() == Some(ERROR_OPERATION_ABORTED.cast_signed()) => {
                        shared.found_empty.store(look, SeqCst);
                    }
                    _ => break,
                }
            }
            drop(sender);
            waker.wake();
        })?;
        Ok(Input { reader, looks, pieces, next: None, is_ready: false, has_hung_up: false })
    }

    pub fn output(&self, mut sink: impl Write + Send + 'static) -> io::Result<Output> {
        let ((pieces, to_write), (report, written)) = (mpsc::sync_channel::<Vec<u8>>(1), mpsc::channel());
        let waker = self.waker();
        Builder::new().spawn(move || {
            while let Ok(piece) = to_write.recv()
                && sink.write_all(&piece).and_then(|()| sink.flush()).is_ok()
                && report.send(()).is_ok()
            {
                waker.wake();
            }
            drop(report);
            waker.wake();
        })?;
        Ok(Output { pieces, written, is_busy: false })
    }

    /// Waits until an input that is wanted can be read, another one hangs up, an output has room, or a waker is used.
    pub fn wait(
        &mut self,
        mut inputs: [(&mut Input, bool); 2],
        _outputs: [Option<&Output>; 2],
        patience: Option<Duration>,
    ) -> io::Result<()> {
        let has_news = |(input, is_wanted): &mut (&mut Input, bool)| {
            let had_hung_up = input.has_hung_up;
            input.has_piece() && (*is_wanted || input.has_hung_up != had_hung_up)
        };
        if !inputs.iter_mut().any(has_news) {
            self.woken.recv_timeout(patience.unwrap_or(Duration::MAX)).ignore("the caller looks at its deadlines");
        }
        inputs.into_iter().for_each(|(input, is_wanted)| input.is_ready = input.has_piece() && is_wanted);
        Ok(())
    }
}

impl Waker {
    pub fn wake(&self) {
        self.0.try_send(()).ignore("the loop has ended, or has a wake-up still to read");
    }
}

impl Input {
    /// Whether the other end has sent something, or its end, that has not been read.
    #[expect(unsafe_code, reason = "the standard library cannot call off a read")]
    pub fn has_more(&mut self) -> bool {
        let (look, started) = (self.looks.asked.fetch_add(1, SeqCst) + 1, Instant::now());
        while !self.has_piece() && self.looks.found_empty.load(SeqCst) < look && started.elapsed() < TIME_TO_LOOK {
            // SAFETY: the handle is open as long as `reader` lives. A read that has data to take is not called off.
            unsafe { CancelSynchronousIo(self.reader.as_raw_handle()) };
            std::thread::yield_now();
        }
        self.has_piece()
    }

    /// Whether the thread has handed over something that has not been read.
    fn has_piece(&mut self) -> bool {
        if self.next.is_none() {
            let piece = self.pieces.try_recv();
            self.has_hung_up = piece == Err(TryRecvError::Disconnected);
            self.next = piece.ok().or(self.has_hung_up.then(Vec::new)).map(Cursor::new);
        }
        self.next.is_some()
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let piece = self.next.as_mut().filter(|_| std::mem::take(&mut self.is_ready)).ok_or(ErrorKind::WouldBlock)?;
        let length = piece.read(buffer)?;
        self.next.take_if(|piece| piece.position() == piece.get_ref().len() as u64);
        Ok(length)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.flush()?;
        self.pieces.send(bytes.to_vec()).map_err(|_| ErrorKind::BrokenPipe)?;
        self.is_busy = true;
        Ok(bytes.len())
    }

    /// Would block while the thread is still writing.
    fn flush(&mut self) -> io::Result<()> {
        if self.is_busy {
            self.written.try_recv().map_err(|error| match error {
                TryRecvError::Empty => ErrorKind::WouldBlock,
                TryRecvError::Disconnected => ErrorKind::BrokenPipe,
            })?;
            self.is_busy = false;
        }
        Ok(())
    }
}
