//! Named pipes.

use std::io;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use handrail_base::Ignore;
use interprocess::ConnectWaitMode;
use interprocess::os::windows::named_pipe::pipe_mode::Bytes;
use interprocess::os::windows::named_pipe::{DuplexPipeStream, PipeListener, PipeListenerOptions, local_socket};
use interprocess::os::windows::security_descriptor::SecurityDescriptor;

use super::Stream;
use crate::pipe_name;
use crate::pipe_name::Claim;

/// All access for the pipe's owner, and none for anybody else. By default everyone may read.
const OWNER_ONLY: &widestring::U16CStr = widestring::u16cstr!("D:P(A;;GA;;;OW)");
/// With the default of 512, a reply to a client that is suspended would block the hub.
const BUFFER_BYTES: u32 = 64 << 10;
const TIME_TO_BE_READ: Duration = Duration::from_millis(500);

pub struct Listener {
    /// First, so that it ends before the name is free.
    _claim: Claim,
    pipes: PipeListener<Bytes, Bytes>,
}

/// The library asks for the name's first instance, and refuses clients on other machines.
pub fn listen(note: &Path) -> io::Result<Listener> {
    let options = PipeListenerOptions::new()
        .security_descriptor(Some(SecurityDescriptor::deserialize(OWNER_ONLY)?))
        .input_buffer_size_hint(BUFFER_BYTES)
        .output_buffer_size_hint(BUFFER_BYTES);
    let (_claim, pipes) = pipe_name::listen(note, |name| options.path(name).create_duplex())?;
    Ok(Listener { _claim, pipes })
}

pub fn accept(listener: &Listener) -> io::Result<Stream> {
    listener.pipes.accept().map(stream)
}

/// Not through the library's local sockets, which wait for a busy pipe for ever, whatever they are told.
pub fn connect(note: &Path, wait: ConnectWaitMode) -> io::Result<Stream> {
    pipe_name::connect(note, |name| DuplexPipeStream::connect_by_path_with_wait_mode(name, wait)).map(stream)
}

/// What a client wrote is thrown away if it closes the pipe before the listener has accepted it.
pub fn hang_up(stream: Stream) {
    let (Stream::NamedPipe(pipe), (sender, was_read)) = (stream, mpsc::channel());
    std::thread::Builder::new().spawn(move || sender.send(pipe.inner().flush())).ignore("the pipe closes at once");
    was_read.recv_timeout(TIME_TO_BE_READ).ignore("a slow hub must not delay the agent");
}

fn stream(pipe: DuplexPipeStream<Bytes>) -> Stream {
    local_socket::Stream::from(pipe).into()
}
