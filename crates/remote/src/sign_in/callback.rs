//! The port on this machine to which the browser comes back.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use handrail_base::Ignore;

use crate::sign_in::attempt::Returned;
use crate::sign_in::{Result, failed};

const LOOK_EVERY: Duration = Duration::from_millis(25);
const MOST_REQUEST_BYTES: u64 = 64 << 10;
const STYLE: &str = ":root{color-scheme:light dark}body{font:16px/1.5 system-ui,sans-serif;max-width:30em;margin:30vh auto 0;padding:0 1em;text-align:center}h1{font-size:1.4em}";

pub struct Callback {
    listener: TcpListener,
    pub port: u16,
}

pub struct Page {
    pub is_good: bool,
    pub title: String,
    pub text: String,
}

impl Callback {
    /// Port 0 takes any that is free.
    pub fn open(port: u16) -> Result<Self> {
        let (started, open) = (Instant::now(), || {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            listener.set_nonblocking(true)?;
            std::io::Result::Ok(Self { port: listener.local_addr()?.port(), listener })
        });
        loop {
            match open() {
                Ok(callback) => return Ok(callback),
                // The try before this one is just giving the port up.
                Err(_) if started.elapsed() < 20 * LOOK_EVERY => std::thread::sleep(LOOK_EVERY),
                Err(error) => return Err(failed(format!("cannot listen on port {port} for the browser: {error}"))),
            }
        }
    }

    pub fn serve(self, is_wanted: impl Fn() -> bool, answer: impl Fn(&Returned) -> Page + Clone + Send + 'static) {
        while is_wanted() {
            let Ok((stream, _)) = self.listener.accept() else {
                std::thread::sleep(LOOK_EVERY);
                continue;
            };
            // Browsers open connections ahead of need, and say nothing on them.
            let answer = answer.clone();
            std::thread::Builder::new()
                .spawn(move || reply(&stream, answer))
                .ignore("the browser can load the page again");
        }
    }
}

pub fn query_of(address: &str) -> Returned {
    let query = address.trim().split_once('?').map_or("", |(_, query)| query.split('#').next().unwrap_or_default());
    url::form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

fn reply(mut stream: &TcpStream, answer: impl Fn(&Returned) -> Page) -> std::io::Result<()> {
    stream.set_nonblocking(false)?;
    stream.set_read_timeout(Some(Duration::from_secs(10)))?;
    let lines = BufReader::new(stream.take(MOST_REQUEST_BYTES)).lines().map_while(std::io::Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let Some(target) = head.first().and_then(|line| line.strip_prefix("GET ")?.split(' ').next()) else {
        return Ok(());
    };
    let page = answer(&query_of(target));
    let [title, text] = [page.title, page.text].map(|text| text.replace('&', "&amp;").replace('<', "&lt;"));
    let body = format!(
        "<!doctype html><html lang=en><meta charset=utf-8><title>Handrail</title><style>{STYLE}</style><h1>{title}</h1><p>{text}</p>"
    );
    let head = [
        if page.is_good { "HTTP/1.1 200 OK" } else { "HTTP/1.1 400 Bad Request" },
        "Content-Type: text/html; charset=utf-8",
        "Content-Security-Policy: default-src 'none'; style-src 'unsafe-inline'",
        "Cache-Control: no-store",
        "Connection: close",
    ];
    write!(stream, "{}\r\nContent-Length: {}\r\n\r\n{body}", head.join("\r\n"), body.len())
}
