//! A deploy, a migration or another remote write whose target is production.

use handrail_base::text::listed;
use handrail_base::{paths, redact, text};

use super::{Invocation, interpreters, tasks, unknown};
use crate::effects::Effect;
use crate::production::{TARGET_NAMES, is_named_in, names_another_target};
use crate::shell::options::Options;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::stakes::AtStake;
use crate::words::Words;
use crate::{Setting, Site};

/// Where a program takes its target from, when the command does not name it.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    None,
    Kube,
    Aws,
    Google,
    Azure,
    Terraform,
    Docker,
    Database,
}

/// Programs that work on something remote, so that any of [`WRITES`] is a remote write.
#[rustfmt::skip]
const CLIENTS: &[(&str, Context)] = &[
    ("kubectl oc k helm helmfile flux argocd skaffold kapp istioctl kn", Context::Kube),
    ("aws awslocal cdk sam serverless sls sst amplify eksctl eb s3cmd s5cmd", Context::Aws),
    ("gcloud gsutil bq", Context::Google),
    ("az azd", Context::Azure),
    ("terraform tofu terragrunt", Context::Terraform),
    ("prisma drizzle-kit alembic flyway liquibase goose dbmate atlas knex sqlx diesel migrate dbt", Context::Database),
    ("pulumi cdktf vercel netlify firebase railway wrangler supabase heroku fly flyctl doctl hcloud dokku kamal cap mina \
      nomad consul vault doppler convex eas rclone mc turso pscale neonctl", Context::None),
];
const WRITES: &str = "add annotate apply attach cordon create delete deploy destroy detach disable downgrade drain edit enable \
    exec execute expose import install invoke label migrate modify patch promote publish push put reboot redeploy release \
    remove replace reset restart restore revoke rm rollback run scale seed send set start stop submit taint terminate undo \
    unset up update upgrade";
const COPIES: &str = "cp mv copy move sync rsync mirror";
/// In any program, a script's name or a task's, these are remote writes.
const DEPLOYS: &str = "deploy redeploy rollout rollback promote provision";
const MIGRATES: &str = "migrate migration migrations seed backfill";
const ONLY_LOOKS: &str = "check describe diff generate get help history info kubeconfig lint list log logs ls new plan \
    preview pull query session show status synth template validate verify";
/// First words after which a client only changes its own settings, or works on this machine.
const LOCAL: &str = "auth build completion components configure context dep dependency dev emulators init link local login \
    plugin port-forward proxy repo workspace";
/// First words after which the rest are names of packages, tests or targets.
const OTHER_WORK: &str = "add build ci i install remove test tests uninstall pytest jest vitest rspec mocha playwright";
const PROSE_OPTIONS: &str = "-m --message --title --body --description --reason --grep --exclude --include";

/// Programs that run a command with the settings of a file, a profile or an environment.
const LOADERS: &str = "dotenv dotenv-cli dotenvx env-cmd envchain doppler infisical aws-vault chamber railway sops";
/// Where production's settings were loaded from, kept as a variable that no command can name.
const SETTINGS: &str = "settings from";

/// Notes that the commands from here on have the variables of this file or profile. Its text is never read.
pub fn takes_settings_from(walker: &mut Walker, name: &str) {
    if is_named_in(name, walker.facts) {
        walker.scope.set(SETTINGS, Value::of(name));
    } else if names_another_target(name) && walker.scope.get(SETTINGS).is_some() {
        walker.scope.set(SETTINGS, Value::default());
    }
}

/// The same for a program that is told which settings to give to its command. Says whether they are production's.
pub fn note_loader(walker: &mut Walker, call: &Invocation) -> bool {
    let is_loader = listed(LOADERS, call.program);
    let own = call.args.iter().take_while(|arg| arg.text != "--").take(16).map(|arg| arg.text.as_str());
    let mut before = "";
    for text in own {
        let is_file = std::mem::replace(&mut before, text) == "--env-file" || text.starts_with("--env-file=");
        if (is_loader || is_file) && is_named_in(text, walker.facts) {
            takes_settings_from(walker, text.rsplit('=').next().unwrap_or(text));
            return true;
        }
    }
    false
}

fn loaded(walker: &Walker) -> Option<String> {
    let name = walker.scope.get(SETTINGS).filter(|name| !name.text.is_empty())?;
    Some(format!("the settings of {}", name.text))
}

/// Whether anything about the call names production, whatever the call does.
pub fn is_named(walker: &mut Walker, call: &Invocation) -> bool {
    named_by(walker, call.args).or_else(|| set_by_line(walker, true)).or_else(|| loaded(walker)).is_some()
}

/// Notes the effect if one of `values`, or a variable in one, names production.
pub fn aimed_at<'v>(walker: &mut Walker, values: impl IntoIterator<Item = &'v Value>) {
    let found = named_by(walker, values);
    report(walker, found);
}

fn report(walker: &mut Walker, target: Option<String>) {
    if let Some(target) = target {
        walker.effect(Effect::Production);
        walker.stake(AtStake::Production(text::clip(&redact::text(&target), 120)));
    }
}

fn named_by<'v>(walker: &mut Walker, values: impl IntoIterator<Item = &'v Value>) -> Option<String> {
    let mut previous = "";
    for value in values.into_iter().take(256) {
        let is_prose = listed(PROSE_OPTIONS, std::mem::replace(&mut previous, &value.text))
            || value.text.contains(char::is_whitespace)
            || value.text.ends_with("=false")
            || value.text.ends_with(".sql");
        if !is_prose && is_named_in(&value.text, walker.facts) {
            return Some(value.text.clone());
        }
        let contained = (walker.outside_variables.iter().enumerate())
            .filter(|(index, _)| !is_prose && value.marks.variables >> index & 1 == 1);
        for name in contained.map(|(_, name)| name.clone()).collect::<Vec<_>>() {
            if is_named_in(&name, walker.facts) {
                return Some(format!("${name}"));
            }
            if let Some(target) = inherited(walker, &name) {
                return Some(target);
            }
        }
    }
    None
}

/// A variable that the agent itself was started with.
fn inherited(walker: &mut Walker, name: &str) -> Option<String> {
    if walker.scope.get(name).is_some() {
        return None;
    }
    let value = walker.machine_setting(Setting::Variable(name.to_owned()))?;
    is_named_in(value, walker.facts).then(|| format!("{value}, from ${name}"))
}

/// The variables that the line sets for the program, as far as they say where something goes.
fn set_by_line(walker: &mut Walker, takes_mode: bool) -> Option<String> {
    let says_where = |(name, _): &(&str, &Value)| {
        let words = Words::of(name);
        words.ends_with(TARGET_NAMES) && (takes_mode || !words.ends_with("env"))
    };
    let setting = |(name, value): (&str, &Value)| (name.to_owned(), value.clone());
    let settings: Vec<_> = walker.scope.exported().filter(says_where).take(32).map(setting).collect();
    settings.into_iter().find_map(|(name, value)| Some(format!("{name}={}", named_by(walker, [&value])?)))
}

/// For a database's client. `writes` is only asked if the database is production.
pub fn database(walker: &mut Walker, call: &Invocation, writes: impl FnOnce() -> bool) {
    let is_given =
        call.args.iter().any(|arg| listed("-h --host", &arg.text) || arg.text.contains("://") || !arg.is_known());
    let names: &[&str] = if call.program == "psql" && !is_given { &["PGHOST", "PGDATABASE", "PGSERVICE"] } else { &[] };
    let found = named_by(walker, call.args).or_else(|| set_by_line(walker, false));
    let is_spelled_out = is_given && call.args.iter().all(Value::is_known);
    let found = found.or_else(|| if is_spelled_out { None } else { loaded(walker) });
    let found = found.or_else(|| names.iter().find_map(|name| inherited(walker, name)));
    report(walker, found.filter(|_| writes()));
}

/// For a call that is more than a read, of a program that has subcommands, runs a script or is not known.
pub fn check(walker: &mut Walker, call: &Invocation) {
    note_switch(walker, call);
    if call.only_rehearses() || (listed(unknown::TAKES_TEXT, call.program) && call.program != "task") {
        return;
    }
    let Some((context, is_deploy)) = remote_write(call) else { return };
    let program = Value::of(call.program);
    // In a copy, only where it goes counts.
    let operands = &call.options.operands;
    let copied =
        operands.iter().position(|word| listed(COPIES, &word.text)).map(|at| operands.get(at + 1..operands.len() - 1));
    let is_source =
        |arg: &&Value| copied.flatten().is_some_and(|sources| sources.iter().any(|it| std::ptr::eq(*it, *arg)));
    let arguments = std::iter::once(&program).chain(call.args.iter().filter(|arg| !is_source(arg)));
    let names_another = call.args.iter().any(|arg| !arg.text.contains([' ', '/']) && names_another_target(&arg.text));
    let takes_mode = (is_deploy || context == Context::Database) && !names_another;
    let found = named_by(walker, arguments).or_else(|| set_by_line(walker, takes_mode));
    let takes_variables = !names_another && !matches!(context, Context::Kube | Context::Docker);
    let found = found.or_else(|| if takes_variables { loaded(walker) } else { None });
    let found = found.or_else(|| current(walker, call, context, takes_mode));
    report(walker, found);
}

/// Its context, and whether it is known as a write by a word such as `deploy`. `None` if it writes nothing remote.
fn remote_write(call: &Invocation) -> Option<(Context, bool)> {
    let operands = call.options.operands.iter().take(5).map(|operand| operand.text.as_str()).enumerate();
    let named = operands.filter_map(|(index, text)| match text {
        _ if index == 0 && interpreters::runs_files(call.program) => Some(paths::base_name(text)),
        _ if interpreters::is_script_name(text) && tasks::is_runner(call.program) => Some(paths::base_name(text)),
        _ => {
            Some(text).filter(|text| !text.contains(['/', '=', ' ']) && (!text.contains('.') || call.program == "mix"))
        }
    });
    let names: Vec<_> = named.map(Words::of).collect();
    let has = |list: &str| names.iter().any(|name| name.has(list));
    let first = call.options.operand(0);
    let only_looks = names
        .iter()
        .take(3)
        .any(|name| name.starts_with(ONLY_LOOKS) || name.ends_with("status kubeconfig session query"));

    if let Some((_, context)) = CLIENTS.iter().find(|(names, _)| listed(names, call.program)) {
        let is_own_config = first == "config" && !listed("heroku dokku", call.program) || first == "account";
        let copies_up = has(COPIES)
            && (call.program == "argocd" || call.options.operands.last().is_some_and(|to| to.text.contains(':')));
        let deploys_by_default = call.program == "vercel" && names.is_empty();
        let writes =
            (has(WRITES) || copies_up || deploys_by_default) && !only_looks && !listed(LOCAL, first) && !is_own_config;
        return writes.then_some((*context, has(DEPLOYS)));
    }
    match call.program {
        "docker" | "podman" => {
            let is_elsewhere = call.options.has("-H --host --context") || listed("stack service", first);
            let writes = first == "push" || (is_elsewhere && has(WRITES) && !only_looks);
            writes.then_some((if first == "push" { Context::None } else { Context::Docker }, false))
        }
        "gh" | "glab" => {
            (listed("workflow secret variable", first) && has("run set")).then_some((Context::None, false))
        }
        "ansible-playbook" => {
            (!call.options.has("-C --check --syntax-check --list-hosts --list-tasks")).then_some((Context::None, true))
        }
        // Its own `deploy` copies a package to a folder.
        "pnpm" if first == "deploy" && call.options.operands.len() > 1 => None,
        _ => {
            let program = Words::of(call.program);
            let is_task = listed("make just task", call.program);
            let is_other_work =
                !is_task && (program.starts_with(OTHER_WORK) || names.first().is_some_and(|it| it.is(OTHER_WORK)));
            let says = |list: &str| {
                let is_test =
                    |name: &Words| name.has("test tests spec") || name.has(ONLY_LOOKS) || name.has("create make dry");
                std::iter::once(&program).chain(&names).any(|name| name.has(list) && !is_test(name))
            };
            let changes_database = names.iter().any(|name| name.starts_with("db database") && name.has(WRITES))
                || (has("database") && has("update"));
            if is_other_work || (!is_task && (only_looks || has("create"))) {
                None
            } else if says(MIGRATES) || changes_database {
                Some((Context::Database, true))
            } else {
                says(DEPLOYS).then_some((Context::None, true))
            }
        }
    }
}

/// Remembers a context that the line itself switches to.
fn note_switch(walker: &mut Walker, call: &Invocation) {
    let words = [0, 1, 2].map(|index| call.options.operand(index));
    let (family, at) = match (call.program, words) {
        ("kubectx", _) => ("kube", 0),
        ("kubectl" | "k" | "oc", ["config", "use-context" | "use", _]) => ("kube", 2),
        ("terraform" | "tofu", ["workspace", "select" | "new", _]) => ("terraform", 2),
        ("gcloud", ["config", "set", "project"] | ["config", "configurations", "activate"]) => ("google", 3),
        ("docker", ["context", "use", _]) => ("docker", 2),
        _ => return,
    };
    walker.switched_targets.extend(call.options.operands.get(at).map(|name| (family, (*name).clone())));
}

/// The target that the program would take from this machine, if that is production.
fn current(walker: &mut Walker, call: &Invocation, context: Context, takes_mode: bool) -> Option<String> {
    let given = |list: &str| call.args.iter().any(|arg| listed(list, arg.text.split('=').next().unwrap_or_default()));
    let first_of = |walker: &mut Walker, names: &str| names.split(' ').find_map(|name| inherited(walker, name));
    let of_aws = |walker: &mut Walker| first_of(walker, "AWS_PROFILE AWS_DEFAULT_PROFILE AWS_VAULT");
    let (family, what, setting) = match context {
        Context::None => return None,
        Context::Database if takes_mode && walker.scope.exported().all(|(name, _)| !name.ends_with("_ENV")) => {
            return first_of(walker, "DATABASE_URL RAILS_ENV APP_ENV MIX_ENV NODE_ENV");
        }
        Context::Database => return first_of(walker, "DATABASE_URL"),
        Context::Aws => {
            return (!given("--profile") && walker.scope.get("AWS_PROFILE").is_none()).then(|| of_aws(walker))?;
        }
        Context::Kube if !given("--context --kube-context") => {
            let named = Options::parse(call.args, "--kubeconfig");
            let config =
                named.value("--kubeconfig").or(walker.scope.get("KUBECONFIG")).map(|file| walker.resolve(&file.text));
            ("kube", "kube context", Setting::KubeContext { config })
        }
        Context::Google if !given("--project --project_id --configuration") => {
            ("google", "Google Cloud project", Setting::GoogleProject)
        }
        Context::Azure if !given("--subscription") => ("azure", "Azure subscription", Setting::AzureSubscription),
        Context::Docker if !given("-H --host --context") => ("docker", "Docker context", Setting::DockerContext),
        Context::Terraform if walker.scope.get("TF_WORKSPACE").is_none() => {
            let moved = call.args.iter().find_map(|arg| arg.text.strip_prefix("-chdir="));
            let folder = walker.resolve(moved.unwrap_or("."));
            let in_project = paths::below(&folder, &walker.place.project).filter(|_| walker.site == Site::Here);
            if let Some(inside) = in_project.filter(|inside| is_named_in(inside, walker.facts)) {
                return Some(format!("the folder {inside}"));
            }
            if let Some(profile) = of_aws(walker) {
                return Some(profile);
            }
            ("terraform", "Terraform workspace", Setting::TerraformWorkspace { folder })
        }
        _ => return None,
    };
    if let Some(name) = walker.switched_targets.get(family).cloned() {
        return named_by(walker, [&name]).map(|name| format!("the {what} {name}"));
    }
    let name = walker.machine_setting(setting)?;
    is_named_in(name, walker.facts).then(|| format!("the {what} {name}"))
}
