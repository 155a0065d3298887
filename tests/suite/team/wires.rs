//! What can stand between a machine and its server: a relay that can be cut, and a well-known address.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

/// It stops listening when it is dropped.
pub struct Listening {
    pub url: String,
    is_closed: Arc<AtomicBool>,
    accepted: Arc<Mutex<Vec<TcpStream>>>,
    thread: Option<std::thread::JoinHandle<()>>,
}

impl Listening {
    fn start(serve: impl Fn(TcpStream) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (is_closed, accepted) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
        let (closed, kept) = (Arc::clone(&is_closed), Arc::clone(&accepted));
        let thread = std::thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !closed.load(Ordering::SeqCst)) {
                kept.lock().unwrap().push(stream.try_clone().unwrap());
                serve(stream);
            }
        });
        Self { url, is_closed, accepted, thread: Some(thread) }
    }

    /// Passes everything on to `server`, and its replies back through `change`.
    pub fn relay(server: &str, change: impl Fn(&mut [u8]) + Send + Sync + 'static) -> Self {
        let (server, change) = (server.trim_start_matches("http://").to_owned(), Arc::new(change));
        Self::start(move |mut client| {
            let Ok(mut server) = TcpStream::connect(&server) else { return drop(client.shutdown(Shutdown::Both)) };
            let (mut from, mut to, change) =
                (client.try_clone().unwrap(), server.try_clone().unwrap(), Arc::clone(&change));
            std::thread::spawn(move || (std::io::copy(&mut from, &mut to), to.shutdown(Shutdown::Both)));
            std::thread::spawn(move || {
                let mut bytes = vec![0; 1 << 16];
                while let Ok(count @ 1..) = server.read(&mut bytes) {
                    change(&mut bytes[..count]);
                    let _ = client.write_all(&bytes[..count]);
                }
                client.shutdown(Shutdown::Both)
            });
        })
    }

    /// Answers every request with a well-known document that names `api`.
    pub fn front_door(api: &Arc<Mutex<String>>) -> Self {
        let api = Arc::clone(api);
        Self::start(move |mut stream| {
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).for_each(drop);
            let body = serde_json::json!({"api": *api.lock().unwrap()}).to_string();
            let _ =
                write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len());
        })
    }

    /// Takes connections, and never answers.
    pub fn silent() -> Self {
        Self::start(drop)
    }

    pub fn connections(&self) -> usize {
        self.accepted.lock().unwrap().len()
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect(self.url.trim_start_matches("http://"));
        self.thread.take().unwrap().join().unwrap();
        self.accepted.lock().unwrap().iter().for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
    }
}
