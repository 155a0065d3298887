//! The host or file that a URL names.

/// Where each `://` is. A search for a text would first prepare that text, which takes longer than an address does.
pub fn scheme_ends(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b':', text.as_bytes()).filter(|at| text.get(at + 1..at + 3) == Some("//"))
}

/// What stands before and after the first `://`.
pub fn split_scheme(url: &str) -> Option<(&str, &str)> {
    let end = scheme_ends(url).next()?;
    url.get(..end).zip(url.get(end + 3..))
}

/// The host in lower case. The scheme may be missing, as curl allows.
pub fn host(url: &str) -> Option<String> {
    let is_scheme = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+.-".contains(&byte));
    let url = url.trim();
    let rest = split_scheme(url).filter(|(scheme, _)| is_scheme(scheme)).map_or(url, |(_, rest)| rest);
    let authority = rest.get(..rest.bytes().take_while(|byte| !matches!(byte, b'/' | b'\\' | b'?' | b'#')).count())?;
    let address = authority.rsplit('@').next()?;
    let host = match address.strip_prefix('[') {
        Some(ipv6) => ipv6.split(']').next()?,
        None => address.split(':').next()?.trim_end_matches('.'),
    };
    (!host.is_empty()).then(|| host.to_ascii_lowercase())
}

/// The path in a `file:` URL.
pub fn file(url: &str) -> Option<String> {
    let (_, rest) = url.trim().split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let path = rest.strip_prefix("//").map_or(rest, |rest| rest.trim_start_matches("localhost"));
    let path = path.split(['?', '#']).next()?;
    // `file:///C:/notes`
    Some(percent_decoded(path.strip_prefix('/').filter(|rest| rest.get(1..2) == Some(":")).unwrap_or(path)))
}

pub fn percent_decoded(text: &str) -> String {
    if !text.contains('%') {
        return text.to_owned();
    }
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.split_at_checked(2).and_then(|(code, rest)| Some((u8::from_str_radix(code, 16).ok()?, rest))) {
            Some((byte, rest)) => bytes.extend(std::iter::once(byte).chain(rest.bytes())),
            None => bytes.extend(std::iter::once(b'%').chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::{file, host};

    #[test]
    fn a_file_url_names_a_path() {
        for url in ["file:///a/b%20c", "FILE://localhost/a/b%20c#top", "file:/a/b c?x"] {
            assert_eq!(file(url).as_deref(), Some("/a/b c"), "{url}");
        }
        assert_eq!(file("file:///C:/a").as_deref(), Some("C:/a"));
        assert_eq!(file("https://example.com/a"), None);
    }

    #[test]
    fn user_port_and_path_are_not_the_host() {
        assert_eq!(host("https://good.example@Evil.Example.:8443/a@b").as_deref(), Some("evil.example"));
        assert_eq!(host("example.com/?next=https://other.example").as_deref(), Some("example.com"));
        assert_eq!(host("http://[::1]:80/").as_deref(), Some("::1"));
        assert_eq!(host("file:///etc/hosts"), None);
    }
}
