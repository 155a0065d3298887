//! The URLs in a call's arguments, and the resources that a client asks a server for.

use std::borrow::Cow;

use handrail_base::url;

use super::arguments::Argument;
use super::folders::{Start, is_rooted};
use super::words::{Words, is_in};
use super::{MOST_PARTS, ToolCall};
use crate::part::single_part;
use crate::{Operation, Part};

const WEB_SCHEMES: &str = "http https ws wss ftp";
/// Other schemes in which a resource's address starts with a host.
const HOST_SCHEMES: &str = "ftps sftp ssh scp git git+https git+ssh smb dav davs webdav postgres postgresql mysql \
    mongodb mongodb+srv redis";

pub fn is_uri(key: &Words) -> bool {
    key.ends_with("url urls uri uris") || key.is("resourcesubscriptions")
}

/// `reads` says whether the call as a whole only reads.
pub fn find(call: &ToolCall, argument: &Argument, start: &Start, reads: bool) -> Vec<Part<'static>> {
    let is_uri = is_uri(&argument.key);
    if !is_uri && !argument.key.ends_with("link links href endpoint webhook source path") {
        return Vec::new();
    }
    let operations = |written: &str| {
        // URL parsers drop these, wherever they stand.
        let url = written.trim().replace(['\t', '\n', '\r'], "");
        let (scheme, rest) = url.split_once("://").unwrap_or(("", &url));
        let scheme = scheme.to_ascii_lowercase();
        let is_resource = is_uri && call.is_protocol_read;
        let is_bare_host =
            scheme.is_empty() && rest.split('/').next().is_some_and(|it| it.trim_matches('.').contains('.'));
        let mut found = Vec::new();
        if let Some(path) = url::file(&url) {
            // In `file://name/a`, one server takes `name` for a host and another for a folder.
            let past_host =
                path.find('/').filter(|_| !scheme.is_empty() && !is_rooted(&path)).and_then(|at| path.get(at..));
            found.extend(past_host.map(|path| Operation::Read { path: path.to_owned() }));
            found.insert(0, Operation::Read { path });
        } else if is_in(WEB_SCHEMES, &scheme) || (is_resource && is_in(HOST_SCHEMES, &scheme)) {
            found.push(Operation::Fetch { url: url.clone() });
        } else {
            // A file server may name its files in a scheme of its own: `notes://contracts/a.txt`.
            let is_local = is_rooted(rest) || start.is_given || call.is_about_files();
            if is_resource && is_local && !call.is_hosted() {
                found.push(Operation::Read {
                    path: url::percent_decoded(rest.split(['?', '#']).next().unwrap_or(rest)),
                });
            }
            found.extend((is_uri && is_bare_host).then(|| Operation::Fetch { url: url.clone() }));
        }
        found
    };
    let part = |operation| {
        let mut part = single_part(Cow::Owned(operation), start.place);
        part.analysis.read_only = reads || part.analysis.hosts.is_empty();
        part
    };
    argument.texts().flat_map(operations).map(part).take(MOST_PARTS + 1).collect()
}
