//! Walks a facilitator's pages, by offset or by cursor, within bounds.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use handrail_base::{digest, text};
use handrail_net::retry;
use reqwest::blocking::{Client, Response};
use serde_json::Value;
use url::Url;

use super::item;
use crate::routes::http::{BadReply, unexpected};
use crate::routes::{Service, http};

const PAGE_SIZE: usize = 100;
const MOST_PAGES: usize = 500;
const MOST_PAGE_BYTES: u64 = 8 << 20;
const TIME_FOR_A_PAGE: Duration = Duration::from_secs(30);
const TIME_FOR_ALL: Duration = Duration::from_secs(600);
const MOST_RETRIES: u32 = 3;
const LONGEST_WAIT: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Walk {
    pub services: Vec<Service>,
    pub pages: usize,
    /// Items with no web address.
    pub skipped: usize,
    /// There is more than was read.
    pub partial: bool,
}

/// `progress` hears how many services there are so far.
pub fn walk(endpoint: &Url, most: usize, progress: &dyn Fn(usize)) -> Result<Walk, BadReply> {
    let client = handrail_net::blocking_client(endpoint).build()?;
    let (mut walk, mut ids, mut pages_seen) = (Walk::default(), HashSet::new(), HashSet::new());
    let (mut offset, mut cursor, started) = (0, None::<String>, Instant::now());
    loop {
        let mut url = endpoint.clone();
        url.query_pairs_mut().append_pair("limit", &PAGE_SIZE.min(most).to_string());
        if walk.pages > 0 {
            let (key, value) =
                cursor.as_ref().map_or(("offset", offset.to_string()), |cursor| ("cursor", cursor.clone()));
            url.query_pairs_mut().append_pair(key, &value);
        }
        let page = fetch(&client, &url).or_else(|cause| match walk.pages {
            0 => Err(cause),
            done => unexpected(format!("on page {}, {cause}", done + 1)),
        })?;
        let items = ["items", "resources"].iter().find_map(|key| page.get(key)?.as_array());
        let Some(items) = items else { return unexpected("its reply has neither `items` nor `resources`") };
        let total = page.pointer("/pagination/total").and_then(Value::as_u64);
        let is_repeat = !items.is_empty() && !pages_seen.insert(digest::of_bytes(format!("{items:?}").as_bytes()));
        if is_repeat {
            // With no word of more, the one page was all of it.
            let is_whole = total.is_none() && cursor.is_none();
            return if is_whole { Ok(walk) } else { unexpected("it gives the same page again and again") };
        }
        (walk.pages, offset) = (walk.pages + 1, offset + items.len() as u64);
        let read: Vec<_> = items.iter().filter_map(item::read).collect();
        walk.skipped += items.len() - read.len();
        walk.services.extend(read.into_iter().filter(|service| ids.insert(service.id.clone())));
        walk.partial |= page.get("partialResults") == Some(&Value::Bool(true));
        let went_by_cursor = cursor.is_some() || page.pointer("/pagination/cursor").is_some();
        cursor = ["/pagination/cursor", "/pagination/nextCursor"]
            .iter()
            .find_map(|path| page.pointer(path)?.as_str().filter(|cursor| !cursor.is_empty()))
            .map(str::to_owned);
        let has_more = match total {
            _ if items.is_empty() => false,
            _ if cursor.is_some() => true,
            // An empty cursor does not end a list whose total says that there is more.
            Some(total) if !went_by_cursor || page.pointer("/pagination/cursor") == Some(&"".into()) => offset < total,
            _ if went_by_cursor => false,
            _ => page.get("items").is_some(),
        };
        // A list that ends before its own total would drop the rest from the catalogue.
        if items.is_empty() && total.is_some_and(|total| offset + (PAGE_SIZE as u64) < total) {
            return unexpected(format!("its list ends after {offset} of {} items", total.unwrap_or_default()));
        }
        let is_full = walk.services.len() >= most || walk.pages >= MOST_PAGES;
        if !has_more || is_full {
            walk.partial |= has_more || walk.services.len() > most;
            walk.services.truncate(most);
            return Ok(walk);
        }
        if started.elapsed() > TIME_FOR_ALL {
            return unexpected("it took more than 10 minutes");
        }
        progress(walk.services.len());
    }
}

fn fetch(client: &Client, url: &Url) -> Result<Value, BadReply> {
    let response = patiently(client, url)?;
    let status = response.status();
    match status.as_u16() {
        200 => {}
        404 | 405 | 501 => return Err(BadReply::NoSuchEndpoint(status)),
        300..400 => {
            let place = text::one_line(http::header(&response, "location").unwrap_or("nowhere"), 200);
            return unexpected(format!("it redirects, which is not followed, to {place}"));
        }
        _ => return unexpected(format!("it answered {status}")),
    }
    let body = http::body(response, MOST_PAGE_BYTES)?;
    handrail_base::json::read(&body)
        .or_else(|why| unexpected(text::one_line(&format!("its reply is not JSON ({why})"), 200)))
}

/// Waits for as long as a 429 or a passing fault asks, or gives up without asking again.
fn patiently(client: &Client, url: &Url) -> Result<Response, BadReply> {
    let mut retries = 0;
    loop {
        let response = client.get(url.clone()).header("accept", "application/json").timeout(TIME_FOR_A_PAGE).send()?;
        let is_limited = response.status().as_u16() == 429;
        if !is_limited && !retry::is_passing(response.status()) {
            return Ok(response);
        }
        let wait = retry::after(response.headers()).unwrap_or(Duration::from_secs(1 << retries));
        if wait > LONGEST_WAIT || retries == MOST_RETRIES {
            let limit = || format!("it limits requests (429); try again in {} s", wait.as_secs().max(1));
            return if is_limited { unexpected(limit()) } else { Ok(response) };
        }
        std::thread::sleep(wait);
        retries += 1;
    }
}
