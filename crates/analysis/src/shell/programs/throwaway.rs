//! Databases and local clusters that are there for tests, so that destroying one loses nothing.

use handrail_base::paths;
use handrail_base::text::listed;

use super::{Invocation, production};
use crate::effects::Effect;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::stakes::{AtStake, Stake};
use crate::words::Words;
use crate::{Presence, Setting};

const FOR_TESTS: &str = "test tests testing e2e";
/// Frameworks, with the variables that pick their environment.
#[rustfmt::skip]
const MODES: &[(&str, &str)] = &[
    ("rails rake", "RAILS_ENV RACK_ENV"), ("mix", "MIX_ENV"), ("artisan console", "APP_ENV"),
    ("prisma drizzle-kit knex sequelize sequelize-cli typeorm mikro-orm", "NODE_ENV"),
];

/// `app_test`, `test_shop` or `shop_test_3`, also at the end of a URL.
fn is_for_tests(address: &str) -> bool {
    let mut words = Words::of(paths::base_name(address.split('?').next().unwrap_or_default()));
    words.0.pop_if(|last| last.parse::<u32>().is_ok());
    !address.contains(paths::UNKNOWN) && (words.starts_with(FOR_TESTS) || words.ends_with(FOR_TESTS))
}

/// Whether a database's address, or the variable that holds it, says that it is only there to be emptied.
pub fn is_shadow(walker: &Walker, address: &Value) -> bool {
    let variables = walker.outside_variables.iter().enumerate();
    let mut names = variables.filter(|(index, _)| address.marks.variables >> index & 1 == 1).map(|(_, name)| name);
    let says_so = |name: &String| Words::of(name).has("shadow scratch tmp temp test");
    says_so(&address.text) || names.any(says_so)
}

/// Notes that nothing is at stake in what the call has destroyed, which starts at `first_effect`, if that is so.
pub fn check(walker: &mut Walker, call: &Invocation, first_effect: usize) {
    let own = walker.spot.as_ref().map(|step| step.number);
    let destroys = [Effect::DropDatabase, Effect::DestroyTable, Effect::OverwriteTable, Effect::ClusterDelete];
    let spots = walker.analysis.effect_spots.iter().skip(first_effect).take(64);
    let found: Vec<_> =
        spots.filter(|(it, at)| destroys.contains(it) && at.as_ref().map(|step| step.number) == own).cloned().collect();
    let drops_database = found.iter().any(|(effect, _)| *effect == Effect::DropDatabase);
    if !found.is_empty() && is_aimed_at_tests(walker, call, drops_database) && !production::is_named(walker, call) {
        walker.analysis.stakes.extend(found.into_iter().map(|(_, at)| Stake { at, what: AtStake::Nothing }));
    }
}

fn is_aimed_at_tests(walker: &mut Walker, call: &Invocation, drops_database: bool) -> bool {
    let options = &call.options;
    let all_from = |first: usize| {
        let names = options.operands.get(first..).unwrap_or_default();
        !names.is_empty() && names.iter().all(|name| is_for_tests(&name.text))
    };
    let given = |list: &str| options.value(list).map(|name| is_for_tests(&name.text));
    match call.program {
        "dropdb" => all_from(0),
        "mysqladmin" | "mariadb-admin" => all_from(1),
        "psql" | "mysql" | "mariadb" => {
            let texts = Value::joined(options.values("-c -e --command --execute"), ";");
            let words: Vec<_> = texts.text.split([' ', '\n', ';', '"', '`']).filter(|word| !word.is_empty()).collect();
            // A statement can go to another database, and one in a file or a pipe is not looked at here.
            let is_elsewhere = |word: &&str| {
                word.starts_with('\\') || word.contains('.') || listed("use source", &word.to_lowercase())
            };
            if words.is_empty() || options.has("-f --file") || words.iter().any(is_elsewhere) {
                false
            } else if drops_database {
                drops_only_test_databases(&words)
            } else {
                given("-d -D --dbname --database").unwrap_or_else(|| all_from(0))
            }
        }
        // These clusters run on this machine.
        "kind" | "k3d" | "minikube" => !options.has("-a -A --all") && (all_from(2) || names_test_cluster(call)),
        _ => is_in_test_mode(walker, call),
    }
}

fn names_test_cluster(call: &Invocation) -> bool {
    let name = call.options.value("--name --profile");
    call.options.operands.len() <= 2 && name.is_some_and(|name| is_for_tests(&name.text))
}

/// Whether each destroying word in the statements is the `DROP` of such a database.
fn drops_only_test_databases(words: &[&str]) -> bool {
    let is = |word: &str, list: &str| listed(list, &word.to_lowercase());
    words.iter().enumerate().filter(|(_, word)| is(word, "drop truncate delete update")).all(|(at, _)| {
        let mut rest = words.iter().skip(at + 1).filter(|word| !is(word, "if exists"));
        rest.next().is_some_and(|kind| is(kind, "database")) && rest.next().is_some_and(|name| is_for_tests(name))
    })
}

fn is_in_test_mode(walker: &mut Walker, call: &Invocation) -> bool {
    let Some((_, variables)) = MODES.iter().find(|(names, _)| listed(names, call.program)) else { return false };
    let exported = walker.scope.exported().filter(|(name, _)| listed(variables, name) && !walker.scope.is_unsure(name));
    let mode = exported.map(|(_, value)| value.text.as_str()).next();
    let settings = call.args.iter().filter_map(|arg| arg.text.split_once('='));
    let given = settings.filter(|(name, _)| *name == "--env" || listed(variables, name)).map(|(_, it)| it).next_back();
    let is_test_mode = given.or(mode).is_some_and(|mode| listed(FOR_TESTS, mode));
    // This address overrules the environment's own database.
    let address = walker.scope.get("DATABASE_URL").map(|address| address.text.clone());
    let address =
        address.or_else(|| Some(walker.machine_setting(Setting::Variable("DATABASE_URL".into()))?.to_owned()));
    match address {
        _ if call.options.has("--url --shadow-database-url")
            || call.args.iter().any(|it| it.text.ends_with(":all")) =>
        {
            false
        }
        Some(address) => is_for_tests(&address) && (is_test_mode || call.program == "prisma"),
        // With no such file, Laravel takes the database of `.env`.
        None if call.program == "artisan" => {
            is_test_mode && walker.presence(&Value::of(".env.testing")) == Some(Presence::File)
        }
        None => is_test_mode,
    }
}
