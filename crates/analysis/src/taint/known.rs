//! Values that so many pages and projects contain that they tell nothing.

use std::sync::LazyLock;

use crate::tool::words::is_in;

/// Anyone can put something here, so a full URL counts but the host alone does not.
const SHARED_HOSTS: &str = "github.com githubusercontent.com gitlab.com bitbucket.org codeberg.org npmjs.com npmjs.org \
    yarnpkg.com pypi.org pythonhosted.org crates.io rubygems.org nuget.org maven.org docker.com docker.io ghcr.io \
    jsdelivr.net unpkg.com google.com googleapis.com youtube.com x.com twitter.com linkedin.com reddit.com medium.com \
    stackoverflow.com slack.com discord.com gmail.com outlook.com example.com example.org example.net";
const USUAL_LABELS: &str = "www api raw gist registry files hub cdn docs fonts static index";

/// Standards, licences and the manuals of languages, with all their subdomains. None takes data from a stranger.
const REFERENCE_HOSTS: &str = "w3.org whatwg.org ietf.org rfc-editor.org iana.org unicode.org json-schema.org \
    schema.org schemastore.org purl.org xmlsoap.org openxmlformats.org schemas.android.com schemas.microsoft.com \
    opensource.org spdx.org creativecommons.org gnu.org www.apache.org maven.apache.org semver.org \
    keepachangelog.com conventionalcommits.org editorconfig.org wikipedia.org developer.mozilla.org python.org \
    rust-lang.org docs.rs nodejs.org go.dev golang.org typescriptlang.org learn.microsoft.com developer.apple.com \
    docs.oracle.com cppreference.com git-scm.com docs.github.com man7.org shields.io";

const DEVELOPMENT_PORTS: &str = "1313 3000 3001 3306 4000 4173 4200 4321 5000 5001 5173 5432 6006 6379 8000 8001 \
    8080 8081 8443 8888 9000 9090 27017";

/// Endings that make a dotted word a host even without a scheme. Those that are also file types are left out.
const DOMAIN_ENDINGS: &str = "com net org io dev ai co app cloud site online xyz top info biz me tv cc ws gg to ly link \
    click live shop store tech fun pro club ru cn uk de fr nl eu us ca au jp br ch se no it es tk ga cf gq su edu gov \
    onion example test invalid internal";

const PATH_ROOTS: &str = "~ home Users root etc var opt tmp srv mnt media data private Volumes Library proc";
const USUAL_PATHS: &[&str] = &[
    "/etc/hosts",
    "/etc/os-release",
    "/etc/localtime",
    "/etc/resolv.conf",
    "/etc/ssl/certs",
    "/var/lib/apt/lists",
    "/var/cache/apt",
    "/var/www/html",
    "/var/log",
    "/var/tmp",
    "/opt/homebrew/bin",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "~/.cache",
    "~/.config",
    "~/.local/bin",
    "~/.local/share",
    "~/.cargo/bin",
    "~/.npm",
];

const PLACEHOLDER_NAMES: &str =
    "user you your name me test email foo someone john jane john.doe jane.doe alice bob admin";

pub fn is_loopback(host: &str) -> bool {
    is_in("localhost 127.0.0.1 0.0.0.0 ::1", host)
}

pub fn is_development_server(host: &str, port: &str) -> bool {
    is_loopback(host) && (port.is_empty() || is_in(DEVELOPMENT_PORTS, port))
}

pub fn is_shared_host(host: &str) -> bool {
    let parent = host.split_once('.').filter(|(label, _)| is_in(USUAL_LABELS, label));
    is_loopback(host) || is_in(SHARED_HOSTS, host) || parent.is_some_and(|(_, parent)| is_in(SHARED_HOSTS, parent))
}

pub fn is_reference_host(host: &str) -> bool {
    with_parents(host).any(|domain| is_in(REFERENCE_HOSTS, domain))
}

/// `a.b.c`, then `b.c`.
pub fn with_parents(host: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(host), |host| {
        host.split_once('.').map(|(_, rest)| rest).filter(|rest| rest.contains('.'))
    })
}

/// Source code has a dotted word in every line, so most are ruled out by their first letters and their length.
#[inline]
pub fn is_domain_ending(label: &[u8]) -> bool {
    fn sieve_place(label: &[u8]) -> Option<(usize, u16)> {
        let [first, second] = label.first_chunk()?.map(|letter| usize::from(letter % 32));
        Some((first * 32 + second, 1_u16.checked_shl(label.len().try_into().ok()?)?))
    }
    static LENGTHS: LazyLock<[u16; 32 * 32]> = LazyLock::new(|| {
        let mut lengths = [0; 32 * 32];
        for (start, length) in DOMAIN_ENDINGS.as_bytes().split(|byte| *byte == b' ').filter_map(sieve_place) {
            lengths.get_mut(start).into_iter().for_each(|all| *all |= length);
        }
        lengths
    });
    sieve_place(label).is_some_and(|(start, length)| LENGTHS.get(start).is_some_and(|all| all & length != 0))
        && is_in(DOMAIN_ENDINGS, &String::from_utf8_lossy(label).to_ascii_lowercase())
}

/// `/api/users` is a route, and `/tmp` is everybody's.
pub fn is_distinctive_path(path: &str) -> bool {
    let is_rooted = |(root, rest): (&str, &str)| !rest.is_empty() && (is_in(PATH_ROOTS, root) || root.ends_with(':'));
    path.trim_start_matches('/').split_once('/').is_some_and(is_rooted) && !USUAL_PATHS.contains(&path)
}

pub fn is_nobodys_mail(name: &str, host: &str) -> bool {
    is_in("git noreply no-reply", name)
        || (is_in("example.com example.org example.net", host) && is_in(PLACEHOLDER_NAMES, name))
}
