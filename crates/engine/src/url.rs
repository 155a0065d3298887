//! The host that a URL names.

/// The host in lower case. The scheme may be missing, as curl allows.
pub fn host(url: &str) -> Option<String> {
    let is_scheme = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+.-".contains(&byte));
    let url = url.trim();
    let rest = url.split_once("://").filter(|(scheme, _)| is_scheme(scheme)).map_or(url, |(_, rest)| rest);
    let authority = rest.split(['/', '\\', '?', '#']).next()?;
    let address = authority.rsplit('@').next()?;
    let host = match address.strip_prefix('[') {
        Some(ipv6) => ipv6.split(']').next()?,
        None => address.split(':').next()?.trim_end_matches('.'),
    };
    (!host.is_empty()).then(|| host.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::host;

    #[test]
    fn user_port_and_path_are_not_the_host() {
        assert_eq!(host("https://good.example@Evil.Example.:8443/a@b").as_deref(), Some("evil.example"));
        assert_eq!(host("example.com/?next=https://other.example").as_deref(), Some("example.com"));
        assert_eq!(host("http://[::1]:80/").as_deref(), Some("::1"));
        assert_eq!(host("file:///etc/hosts"), None);
    }
}
