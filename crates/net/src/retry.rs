//! When a request that has failed is worth another try.

use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::HeaderMap;

/// How long the server wants to be left alone.
pub fn after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| Some(headers.get(name)?.to_str().ok()?.trim());
    let number = |name, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
    let date = || httpdate::parse_http_date(header("retry-after")?).ok()?.duration_since(SystemTime::now()).ok();
    number("retry-after-ms", 0.001).or_else(|| number("retry-after", 1.0)).or_else(date)
}

/// The statuses of a gateway, or of a server under load, that are often gone a moment later.
pub fn is_passing(status: StatusCode) -> bool {
    matches!(status.as_u16(), 408 | 502..=504)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_is_read_in_each_of_its_forms() {
        let seconds = |name: &'static str, value: &str| {
            after(&HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())])).map(|it| it.as_secs())
        };
        assert_eq!([seconds("retry-after", "30"), seconds("retry-after-ms", "7500")], [Some(30), Some(7)]);
        assert_eq!(["soon", "-4", "NaN"].map(|value| seconds("retry-after", value)), [None; 3]);
        let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
        assert!((3000..=3600).contains(&seconds("retry-after", &in_an_hour).unwrap()));
    }
}
