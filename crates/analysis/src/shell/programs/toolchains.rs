//! Package managers, build tools and frameworks. [`super::verbs`] explains the patterns.

use handrail_base::text::listed;

use super::Does::{Changes, Subcommands};
use super::verbs::{NONE, Verbs};
use super::{Invocation, Program, database, interpreters, row, wrappers};
use crate::effects::Effect::{
    AddDependency, DestroyTable, DropDatabase, HostedDelete, Install, Publish, RunDownload, SelfDisable,
};
use crate::shell::inline;
use crate::shell::inline::Language;
use crate::shell::value::Value;
use crate::shell::walk::Walker;

#[rustfmt::skip]
pub const PROGRAMS: &[Program] = &[
    row("npm pnpm yarn bun deno", "-C -w -F -e -c --call --prefix --workspace --filter --dir --cwd --registry --package --eval --omit --include --loglevel", Subcommands(&Verbs {
        reads: "ls|list|ll|view|info|show|outdated|why|explain|whoami|root|prefix|search|ping, audit !--fix $, config|pkg get|list|ls, pm ls, run $, -v $",
        effects: &[
            (Install, "install|i|add|ci|update|up|upgrade, global add, workspace * add, !-v $"),
            (AddDependency, "install|i|add * !-g|--global, workspace * add *"),
            (Publish, "publish, npm publish"),
            (HostedDelete, "unpublish"),
            (SelfDisable, "uninstall|remove|rm|un|r|unlink ** handrail-cli*, global remove ** handrail-cli*"),
        ],
        runs: "exec dlx x", special: Some(node_tool), ..NONE
    })),
    row("npx bunx pnpx uvx", "-p -c --package --call --from --with --python", Changes(fetch_and_run)),
    row("pip pipx", "-r -e -c -i --index-url --requirement --editable --extra-index-url", Subcommands(&Verbs {
        reads: "list|show|freeze|check|debug|inspect, index versions, config list|get, cache dir|info|list",
        effects: &[(Install, "install|upgrade|inject"), (AddDependency, "install [a-zA-Z]* !-U|--upgrade")], runs: "run", ..NONE
    })),
    row("uv poetry pipenv pdm hatch rye pixi", "-p -C -r -e --python --with --project --directory --extra --group --package --env-file", Subcommands(&Verbs {
        reads: "show|check|graph, version !--bump $, pip list|show|freeze|tree|check, python|tool|env list|find|info|dir",
        effects: &[
            (Install, "add|install|sync|update, pip|tool install|sync"), (Publish, "publish"),
            (AddDependency, "add *, pip install [a-zA-Z]* !-U|--upgrade"),
        ], runs: "run", ..NONE
    })),
    row("conda mamba micromamba", "-n -p -c --name --prefix", Subcommands(&Verbs {
        reads: "list|info|search, env list", effects: &[(Install, "install|create|update, env create|update")], runs: "run", ..NONE
    })),
    row("twine", "", Subcommands(&Verbs { reads: "check", effects: &[(Publish, "upload")], ..NONE })),
    row("cargo", "-p -Z --package --manifest-path --config --bin --features", Subcommands(&Verbs {
        reads: "tree|metadata|version|search|info|pkgid|locate-project|verify-project, fmt --check, --list $, install --list",
        effects: &[
            (Install, "add|binstall, install !--list"), (AddDependency, "add"), (Publish, "publish"), (HostedDelete, "yank !--undo"),
            (SelfDisable, "uninstall handrail*"), (DropDatabase, "sqlx database|db drop|reset"),
        ], runs: "watch --", ..NONE
    })),
    row("rustup", "", Subcommands(&Verbs { reads: "show|which|check, * list", effects: &[(Install, "install|update, * install|add")], runs: "run", ..NONE })),
    row("go", "", Subcommands(&Verbs {
        reads: "version|doc, list !-toolexec|-mod, vet !-vettool|-toolexec, env !-w|-u, mod graph|why|verify", effects: &[(Install, "get|install"), (AddDependency, "get [a-z]*.* !-u")], ..NONE
    })),
    row("gofmt", "", Subcommands(&Verbs { reads: "!-w", ..NONE })),
    row("gem bundle bundler", "", Subcommands(&Verbs {
        reads: "list|info|show|outdated|search|env|which|check, -v $",
        effects: &[(Install, "install|add|update"), (AddDependency, "add"), (Publish, "push"), (HostedDelete, "yank")], runs: "exec", ..NONE
    })),
    row("composer", "", Subcommands(&Verbs { reads: "show|outdated|why|validate|licenses", effects: &[(Install, "install|require|update"), (AddDependency, "require")], ..NONE })),
    row("dotnet", "", Subcommands(&Verbs {
        reads: "--info|--list-sdks|--list-runtimes $, list, sln list",
        effects: &[(Install, "add ** package, tool install"), (AddDependency, "add ** package"), (Publish, "nuget push"), (HostedDelete, "nuget delete"), (DropDatabase, "ef database drop, ef database update 0")], ..NONE
    })),
    row("apt apt-get aptitude dnf yum zypper apk brew port snap flatpak winget choco scoop", "-o -t", Subcommands(&Verbs {
        reads: "list|ls|show|search|info|policy|outdated|deps|leaves|doctor|provides, config !--set|--unset $, config get|list, services list, --prefix",
        effects: &[(Install, "install|reinstall|add|upgrade|dist-upgrade|full-upgrade"), (SelfDisable, "remove|purge|uninstall|del ** [hH]andrail*")], ..NONE
    })),
    row("dpkg", "", Subcommands(&Verbs {
        reads: "-l|-L|-s|-S|--list|--print-architecture|--get-selections !-i|-r|-P",
        effects: &[(Install, "-i|--install"), (SelfDisable, "-r|-P|--remove|--purge handrail*")], ..NONE
    })),
    row("pacman yay rpm", "", Subcommands(&Verbs { reads: "-Q|-q !-S|-R|-U|-e", effects: &[(Install, "-S|-U !-s, -i !-q|-Q|-S")], ..NONE })),
    row("mise asdf nvm fnm pyenv rbenv volta direnv nix devbox", "", Subcommands(&Verbs {
        reads: "ls|list|current|versions|version|which|status", effects: &[(Install, "install")], runs: "exec x run shell develop --", ..NONE
    })),
    row("rails rake", "", Subcommands(&Verbs {
        reads: "routes|db:migrate:status $",
        effects: &[(DropDatabase, "** db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:schema:load|db:structure:load|db:seed:replant|db:fixtures:load, db:migrate VERSION=0")],
        special: Some(database::console), ..NONE
    })),
    row("manage.py django-admin django flask artisan console ace mix flyway liquibase sequelize sequelize-cli typeorm typeorm-ts-node-commonjs \
         typeorm-ts-node-esm mikro-orm dbmate phinx", "", Subcommands(&Verbs {
        effects: &[
            (DropDatabase, "flush|reset_db|reset_schema|db:wipe|migrate:fresh|migrate:reset|migrate:refresh|migration:fresh|migration:reset|migration:refresh, \
                            doctrine:database:drop|doctrine:schema:drop|ecto.drop|ecto.reset|drop-all|dropAll|db:drop|schema:drop|schema:fresh|drop"),
            (DestroyTable, "migrate * zero, db downgrade base, db:truncate|db:migrate:undo:all|db:seed:undo:all, doctrine:fixtures:load !--append, ecto.rollback --all"),
        ],
        special: Some(database::console), ..NONE
    })),
    row("prisma sqlx diesel drizzle-kit atlas sea-orm-cli", "--schema --config", Subcommands(&Verbs {
        reads: "validate|version, migrate status|info",
        effects: &[
            (DropDatabase, "migrate reset|fresh|refresh, db push --force-reset, database|db drop|reset, schema clean"),
            (DestroyTable, "db push --accept-data-loss, push|push:* --force, migration revert|redo --all"),
        ],
        special: Some(database::console), ..NONE
    })),
    row("alembic goose knex", "-c -dir", Subcommands(&Verbs {
        reads: "current|history|heads|status $", effects: &[(DropDatabase, "downgrade base, ** reset, ** down-to 0, migrate:rollback --all")], ..NONE
    })),
    row("tsc", "", Subcommands(&Verbs { reads: "--showConfig, -v $", ..NONE })),
    row("ruff black prettier rustfmt", "", Subcommands(&Verbs { reads: "--check|--diff !--write|-w|--fix|--cache", ..NONE })),
    // Known only so far that asking for their version or help is a read.
    row("make cmake ninja gcc g++ cc clang clang++ rustc java javac kotlinc swift mvn gradle pytest mypy eslint jest vitest \
         protoc ffmpeg zig elixir ghc dart flutter bazel just nginx code nvcc", "", Subcommands(&Verbs { reads: "-vV $", ..NONE })),

];

/// Programs of a project that yarn, pnpm and bun start by name.
const INSTALLED_TOOLS: &str = "prisma drizzle-kit knex mikro-orm sequelize sequelize-cli typeorm rimraf wrangler vercel netlify \
    firebase supabase cdk sst serverless node tsx ts-node dotenv dotenvx env-cmd cross-env";

/// The file in `bun x.ts` or `deno run -A x.ts`, with its arguments.
fn script_of_runtime<'a>(call: &Invocation<'a>) -> Option<&'a [Value]> {
    let start = call.args.iter().position(|arg| !arg.text.starts_with('-') && arg.text != "run")?;
    let arguments = call.args.get(start..).filter(|_| listed("bun deno", call.program))?;
    interpreters::is_script_name(&arguments.first()?.text).then_some(arguments)
}

fn node_tool(walker: &mut Walker, call: &Invocation) -> bool {
    let (options, rest) = call.leading();
    let verb = call.options.operand(0);
    if let Some(code) = options.value("-e --eval").or(call.options.operands.get(1).copied().filter(|_| verb == "eval"))
    {
        inline::read(walker, code, Language::JavaScript);
    } else if let Some(code) = call.options.value("-c --call").filter(|_| call.has_word("exec x dlx")) {
        walker.shell(code, call.input);
    } else if call.program != "npm" && listed(INSTALLED_TOOLS, verb) {
        wrappers::with_settings(walker, rest, call.input);
    } else if call.program == "deno" && verb == "run" && call.options.operand(1).starts_with("http") {
        walker.effect(RunDownload);
    } else if call.program == "deno" && call.has_word("-") {
        inline::read(walker, call.input, Language::JavaScript);
    } else if let Some(start) = script_of_runtime(call) {
        interpreters::given_file(walker, interpreters::Kind::Code(Language::JavaScript), start, call.input);
    } else {
        return false;
    }
    walker.changes();
    true
}

fn fetch_and_run(walker: &mut Walker, call: &Invocation) {
    let (options, command) = call.leading();
    match options.value("-c --call") {
        Some(code) => walker.shell(code, call.input),
        None => wrappers::with_settings(walker, command, call.input),
    };
}
