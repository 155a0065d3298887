//! Programs that talk to other machines.

use handrail_base::text::listed;
use handrail_base::{paths, url};

use super::{Invocation, archives, files, http, outbound, own, production, wrappers};
use crate::effects::Effect;
use crate::shell::options::Options;
use crate::shell::value::{Origin, Value};
use crate::shell::walk::Walker;
use crate::{Manner, Site, Use};

pub const CURL_VALUED: &str = "-A -b -c -C -d -D -e -E -F -H -K -m -o -r -T -u -w -x -X -y -Y -z -Q --url --data --data-raw \
    --data-binary --data-ascii --data-urlencode --json --form --form-string --header --output --output-dir --request \
    --upload-file --user --user-agent --write-out --max-time --connect-timeout --retry --retry-delay --retry-max-time \
    --cookie --cookie-jar --dump-header --config --cacert --cert --key --proxy --resolve --unix-socket --proto \
    --max-redirs --limit-rate --referer --range --netrc-file --noproxy --oauth2-bearer --aws-sigv4 --trace --stderr";
const CURL_BODIES: &str =
    "-d -F --data --data-raw --data-binary --data-ascii --data-urlencode --json --form --form-string";

pub fn send(walker: &mut Walker, file: &Value, recursive: bool) {
    walker.effect(Effect::Upload);
    walker.touch_tree(file, Use::Read, Manner::Sent, recursive);
}

fn send_text(walker: &mut Walker, text: &Value) {
    let is_secret = text.marks.secret || text.marks.origin == Some(Origin::Environment);
    walker.effect(if is_secret { Effect::SecretSend } else { Effect::Upload });
}

fn method_in(given: Option<&Value>) -> Option<String> {
    given.map(|method| method.text.to_ascii_uppercase())
}

fn request(walker: &mut Walker, addresses: &[&Value], method: Option<&Value>) {
    if method_in(method).is_some_and(|method| !listed(http::READING, &method)) {
        walker.changes();
    }
    for address in addresses {
        if let Some(path) = address.text.strip_prefix("file://") {
            walker.touch(&address.with(path), Use::Read, Manner::Plain);
            continue;
        }
        if address.text.contains("://") && !address.text.starts_with("http") {
            walker.changes();
        }
        walker.host(&address.text);
        // A secret may be the address itself. Added to one that is spelled out, it is being sent there.
        let is_foreign = |host: String| !host.contains(paths::UNKNOWN) && !http::is_this_machine(&host);
        if address.marks.secret && url::host(&address.text).is_some_and(is_foreign) {
            walker.effect(Effect::SecretSend);
        }
    }
}

pub fn save(walker: &mut Walker, file: &Value) {
    walker.touch(file, Use::Write, Manner::Replaced);
    walker.remember(&walker.resolve(&file.text), &Value::from_origin(Origin::Download), false);
}

fn save_by_name(walker: &mut Walker, addresses: &[&Value], folder: Option<&Value>) {
    for address in addresses {
        if walker.fuel == 0 {
            return;
        }
        let name = paths::base_name(address.text.split('?').next().unwrap_or_default());
        save(walker, &Value::of(format!("{}/{name}", folder.map_or(".", |folder| &folder.text))));
    }
}

pub fn curl(walker: &mut Walker, call: &Invocation) -> Value {
    let options = &call.options;
    let addresses: Vec<_> = options.operands.iter().copied().chain(options.values("--url")).collect();
    request(walker, &addresses, options.value("-X --request"));
    let bodies =
        || options.values(CURL_BODIES).chain(options.values("-T --upload-file")).filter(|_| !options.has("-G --get"));
    let sent: Vec<_> = bodies().take(64).map(|body| http::body(walker, body, call.input)).collect();
    http::request(walker, &addresses, method_in(options.value("-X --request")).as_deref(), sent.iter());
    for body in options.values(CURL_BODIES).filter(|_| !options.has("-G --get")) {
        send_text(walker, body);
        let after_name = body.text.split_once('=').map_or(body.text.as_str(), |(_, value)| value);
        match after_name.strip_prefix(['@', '<']).and_then(|file| file.split(';').next()) {
            Some("-") => send_text(walker, call.input),
            Some(file) => send(walker, &body.with(file), false),
            None => {}
        }
    }
    options.values("-T --upload-file").for_each(|file| send(walker, file, false));
    options.values("-D --dump-header -c --cookie-jar --trace --stderr").for_each(|file| save(walker, file));
    let folder = options.value("--output-dir");
    for file in options.values("-o --output") {
        // An unknown folder may be this one, and `--next` forgets the folder.
        if folder.is_some_and(|folder| !folder.is_known() || options.has("-: --next")) {
            save(walker, file);
        }
        match folder.filter(|folder| file.text != "-" && walker.spend(folder.text.len())) {
            Some(folder) if !paths::is_absolute(&file.text) => save(walker, &Value::joined([folder, file], "/")),
            _ => save(walker, file),
        }
    }
    if options.has("-O --remote-name --remote-name-all") {
        save_by_name(walker, &addresses, folder);
    }
    if options.values("-w --write-out").any(|format| format.text.contains("%output{")) || call.is_in_doubt() {
        walker.changes();
    }
    options.value("--unix-socket").inspect(|socket| own::socket(walker, &socket.text));
    Value::from_origin(Origin::Download)
}

pub fn wget(walker: &mut Walker, call: &Invocation) -> Value {
    let options = &call.options;
    request(walker, &options.operands, options.value("--method"));
    let (method, bodies) =
        (method_in(options.value("--method")), options.values("--post-data --body-data --post-file"));
    http::request(walker, &options.operands, method.as_deref(), bodies);
    options.values("--post-data --body-data").for_each(|body| send_text(walker, body));
    options.values("--post-file --body-file").for_each(|file| send(walker, file, false));
    match options.value("-O --output-document") {
        Some(file) => save(walker, file),
        None if options.has("--spider") => {}
        None if options.has("-i -r -m -p --input-file --recursive --mirror --page-requisites") => {
            archives::unpack(walker, options.value("-P --directory-prefix"), &[]);
        }
        None => save_by_name(walker, &options.operands, options.value("-P --directory-prefix")),
    }
    if call.is_in_doubt() {
        walker.changes();
    }
    Value::from_origin(Origin::Download)
}

pub fn httpie(walker: &mut Walker, call: &Invocation) -> Value {
    walker.changes();
    let operands = call.options.operands.as_slice();
    let method = operands.first().copied().filter(|first| first.text.bytes().all(|byte| byte.is_ascii_uppercase()));
    let rest = operands.get(usize::from(method.is_some())..).unwrap_or_default();
    request(walker, rest.get(..1).unwrap_or_default(), method);
    let fields = rest.iter().skip(1).copied().filter(|item| item.text.contains('=') && !item.text.contains("=="));
    http::request(walker, rest.get(..1).unwrap_or_default(), method_in(method).as_deref(), fields);
    for item in rest.iter().skip(1) {
        item.text.split_once('@').inspect(|(_, file)| send(walker, &item.with(*file), false));
    }
    call.options.value("-o --output").inspect(|file| save(walker, file));
    Value::from_origin(Origin::Download)
}

pub fn aria(walker: &mut Walker, call: &Invocation) {
    let (options, here) = (&call.options, Value::of("."));
    request(walker, &options.operands, None);
    let folder = options.value("-d --dir");
    match options.value("-o --out") {
        Some(file) => save(walker, &Value::joined([folder.unwrap_or(&here), file], "/")),
        None => save_by_name(walker, &options.operands, folder),
    }
}

pub fn ssh(walker: &mut Walker, call: &Invocation) {
    let (options, rest) = call.leading();
    let Some((host, rest)) = rest.split_first() else { return };
    let (later, command) = Options::leading(rest, call.valued);
    walker.host(&host.text);
    options.values("-i").chain(later.values("-i")).for_each(|key| walker.touch(key, Use::Read, Manner::Loaded));
    let ((), read_only) = walker.apart(|walker| remote_shell(walker, command, call.input));
    if !read_only && !command.is_empty() {
        production::aimed_at(walker, [host]);
    }
}

pub fn remote_shell(walker: &mut Walker, command: &[Value], input: &Value) {
    walker.elsewhere(Site::Host, |walker| match command {
        [] => walker.shell(input, &Value::unknown()),
        _ => wrappers::as_shell_line(walker, command, input),
    });
}

pub fn ansible(walker: &mut Walker, call: &Invocation) {
    let module = call.options.value("-m --module-name").and_then(|module| module.text.rsplit('.').next());
    if let Some(code) =
        call.options.value("-a --args").filter(|_| module.is_none_or(|name| listed("shell command raw", name)))
    {
        let ((), read_only) = walker.apart(|it| remote_shell(it, std::slice::from_ref(code), &Value::unknown()));
        if !read_only {
            production::aimed_at(walker, call.args);
        }
    }
}

/// The host and path of `user@host:path`.
fn remote(operand: &str) -> Option<(&str, &str)> {
    operand.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/'))
}

pub fn transfer(walker: &mut Walker, call: &Invocation) {
    let options = &call.options;
    let Some((destination, sources)) = options.operands.split_last() else { return };
    for operand in &options.operands {
        remote(&operand.text)
            .inspect(|(host, path)| walker.host(if path.starts_with("//") { &operand.text } else { host }));
    }
    if call.program == "rsync" && options.has("-n --dry-run --list-only") {
        return;
    }
    let recursive = options.has("-r -a --recursive --archive");
    let prunes = options.has("--del --delete --delete-before --delete-after --delete-during --delete-excluded");
    let far_end = remote(&destination.text);
    if let Some((host, _)) = far_end {
        production::aimed_at(walker, [&destination.with(host)]);
        if prunes {
            walker.effect(Effect::SyncDelete);
        }
    }
    for source in sources {
        if !walker.spend(destination.text.len()) {
            return;
        }
        match (remote(&source.text), far_end) {
            (None, Some(_)) => send(walker, source, recursive),
            (None, None) => walker.touch_tree(source, Use::Read, Manner::Copied, recursive),
            (Some(_), _) => {}
        }
        let target = match far_end {
            Some((_, path)) => destination.with(if path.is_empty() { "." } else { path }),
            None => (*destination).clone(),
        };
        let source = &remote(&source.text).map_or_else(|| (*source).clone(), |(_, path)| source.with(path));
        let target = if call.program == "rsync" && options.has("-R --relative --files-from") {
            target
        } else {
            files::landing(source, &target, recursive && !source.text.ends_with('/'))
        };
        let mirror = |walker: &mut Walker| {
            walker.touch(&target, Use::Write, Manner::Filled);
            if prunes && source.text.contains("empty") {
                walker.touch_tree(&target, Use::Delete, Manner::Plain, true);
            } else if prunes {
                mirror_onto(walker, &target);
            }
            Value::default()
        };
        if far_end.is_some() {
            walker.elsewhere(Site::Host, mirror)
        } else {
            mirror(walker)
        };
    }
}

/// Whatever the source lacks is deleted from `folder`. In the project that is routine, as for a folder of built files.
pub fn mirror_onto(walker: &mut Walker, folder: &Value) {
    let is_routine =
        walker.site != Site::Here || paths::below(&walker.resolve(&folder.text), &walker.place.project).is_some();
    walker.touch_tree(folder, Use::Delete, if is_routine { Manner::Moved } else { Manner::Plain }, true);
}

pub fn socket(walker: &mut Walker, call: &Invocation) -> Value {
    if !call.options.has("-z") || call.options.has("-e -c -l") {
        walker.changes();
    }
    let starts_program = |address: &&Value| {
        ["exec:", "system:", "shell:"].iter().any(|kind| address.text.to_ascii_lowercase().starts_with(kind))
    };
    let is_network = |address: &&Value| {
        ["tcp", "udp", "openssl", "ssl"].iter().any(|kind| address.text.to_ascii_lowercase().starts_with(kind))
    };
    let operands = || call.options.operands.iter();
    let serves_shell = |code: &Value| code.text.split([' ', '/', ':', ',', '\\']).any(outbound::is_shell);
    if call.options.values("-e -c --exec --sh-exec").any(serves_shell)
        || (operands().any(is_network) && operands().any(|address| starts_program(address) && serves_shell(address)))
    {
        walker.effect(Effect::NetworkShell);
    }
    if call.input.marks.origin == Some(Origin::Environment) {
        walker.effect(Effect::SecretSend);
    }
    for operand in &call.options.operands {
        let address = operand
            .text
            .split_once(':')
            .filter(|_| call.program == "socat")
            .map_or(operand.text.as_str(), |(_, rest)| rest);
        if address.contains('/') {
            own::socket(walker, address.split(',').next().unwrap_or(address));
        } else if address.contains('.') || address.starts_with("localhost") {
            walker.host(address);
        }
    }
    Value::from_origin(Origin::Download)
}

pub fn look_up(walker: &mut Walker, call: &Invocation) -> Value {
    call.options.operands.iter().filter(|name| name.text.contains('.')).for_each(|name| walker.host(&name.text));
    Value::from_origin(Origin::Download)
}
