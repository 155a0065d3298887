//! Commands that run inside a container, a pod or a virtual machine.

use handrail_base::paths;
use handrail_base::text::listed;

use super::{Invocation, files, network, wrappers};
use crate::shell::options::Options;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::{Manner, Site, Use};

const RUN_VALUED: &str = "-e -u -w -v -p -l -h -m --env --env-file --user --workdir --volume --publish --label --name --network \
    --net --entrypoint --mount --platform --memory --cpus --gpus --add-host --cap-add --cap-drop --device --restart --hostname \
    --shm-size --tmpfs --ulimit --security-opt --pull --pid --ipc --link --index --volumes-from --log-driver --health-cmd";

pub fn docker(walker: &mut Walker, call: &Invocation) -> bool {
    let (_, mut rest) = call.leading();
    let mut is_compose = call.program.ends_with("compose");
    if let Some((group, after)) = rest.split_first().filter(|(group, _)| listed("compose container", &group.text)) {
        (is_compose, rest) = (group.text == "compose", Options::leading(after, call.valued).1);
    }
    if let [verb, .., source, destination] = rest
        && verb.text == "cp"
    {
        copy(walker, source, destination);
    }
    let Some((verb, rest)) = rest.split_first().filter(|(verb, _)| listed("exec run", &verb.text)) else {
        return false;
    };
    let (options, rest) = Options::leading(rest, RUN_VALUED);
    let command: Vec<_> = options.value("--entrypoint").into_iter().chain(rest.iter().skip(1)).cloned().collect();
    if verb.text == "run" || command.is_empty() {
        walker.changes();
    }
    let outer_links = walker.links.len();
    let mounts = options.values("-v --volume --mount").filter(|_| !is_compose || verb.text == "run");
    for (source, inside) in mounts.filter_map(|mount| writable_mount(&mount.text)) {
        walker.link(paths::join("/", inside), walker.resolve(source));
    }
    inside(walker, &command, options.value("-w --workdir"), call.input);
    walker.links.truncate(outer_links);
    true
}

/// One end is `container:path`.
fn copy(walker: &mut Walker, source: &Value, destination: &Value) {
    if destination.text.contains(':') {
        walker.touch_tree(source, Use::Read, Manner::Copied, true);
    } else if let Some((_, inside)) = source.text.split_once(':').filter(|_| destination.text != "-") {
        walker.touch(&files::landing(&source.with(inside), destination, false), Use::Write, Manner::Filled);
    }
}

/// The folder of this machine and its place inside, from `a:b` or `source=a,target=b`.
fn writable_mount(mount: &str) -> Option<(&str, &str)> {
    let field =
        |names| mount.split(',').filter_map(|field| field.split_once('=')).find(|(name, _)| listed(names, name));
    // The colon of a Windows drive parts nothing.
    let has_drive = paths::is_absolute(mount) && mount.get(2..).is_some_and(|rest| rest.contains(":/"));
    let past_drive = mount.get(if has_drive && !mount.starts_with('/') { 2 } else { 0 }..)?;
    let (source, inside) = match (field("source src"), field("target destination dst")) {
        (Some((_, source)), Some((_, inside))) => (source, inside),
        _ => (mount.strip_suffix(past_drive.get(past_drive.find(':')?..)?)?, past_drive.split(':').nth(1)?),
    };
    let is_read_only =
        past_drive.split([',', ':']).skip(2).any(|flag| listed("ro readonly ro=true readonly=true", flag));
    ((source.starts_with('.') || paths::is_absolute(source)) && !is_read_only).then_some((source, inside))
}

fn inside(walker: &mut Walker, command: &[Value], folder: Option<&Value>, input: &Value) {
    walker.elsewhere(Site::Container, |walker| {
        folder.inspect(|folder| walker.enter(folder));
        wrappers::with_settings(walker, command, input)
    });
}

pub fn kubectl(walker: &mut Walker, call: &Invocation) -> bool {
    let verb = call.options.operand(0);
    if let ("cp", [_, _, destination]) = (verb, call.options.operands.as_slice())
        && !destination.text.contains(':')
    {
        walker.touch(destination, Use::Write, Manner::Filled);
    }
    if !listed("exec run debug rsh", verb) {
        return false;
    }
    let command: Vec<_> =
        call.options.operands.iter().skip(call.options.separator.unwrap_or(2)).copied().cloned().collect();
    if verb != "exec" || call.options.separator.is_none() {
        walker.changes();
    }
    inside(walker, &command, None, call.input);
    true
}

/// `gcloud compute ssh`, `fly ssh console`, `vagrant ssh` and `heroku run`.
pub fn remote_command(walker: &mut Walker, call: &Invocation) -> bool {
    let options = &call.options;
    let after = |count| options.operands.iter().skip(count).copied().cloned().collect();
    let command: Vec<Value> = match options.value("-C -c --command") {
        Some(code) if call.has_word("ssh") => vec![code.clone()],
        _ if call.has_word("ssh") => options.separator.map(after).unwrap_or_default(),
        _ if call.program == "heroku" && options.operand(0) == "run" => after(1),
        _ => return super::verbs::upload(walker, call),
    };
    walker.changes();
    network::remote_shell(walker, &command, call.input);
    true
}
