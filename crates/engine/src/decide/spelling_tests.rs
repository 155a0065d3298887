//! Selectors as people write them.

use super::tests::{action, load, rule, selects, verdict_of};
use crate::Verdict;
use crate::map::Source;

#[test]
fn a_program_with_its_subcommand() {
    selects(
        "programs = 'npm publish'",
        &[
            "npm publish",
            "npm --registry x publish --tag a",
            "cd a && sudo /usr/bin/npm -s publish",
            "sh -c 'npm publish'",
        ],
        &["npm install", "npm run publish", "npm install publish", "pnpm publish", "echo npm publish > a"],
    );
    selects("programs = 'git push'", &["git -C a -c b=c push origin"], &["git commit -m push", "git stash push"]);
    selects("programs = 'docker compose down'", &["docker compose -f a.yml down -v"], &["docker compose up down"]);
    selects("programs = 'cargo publish'", &["cargo +nightly publish"], &["cargo build"]);
    selects("programs = 'npx prisma migrate'", &["npx prisma migrate dev"], &["npx prisma generate"]);
    selects("programs = 'pnpm dev'", &["pnpm --filter web dev", "pnpm -r dev"], &["pnpm --filter dev build"]);
    selects("programs = '{npm,pnpm} run deploy:*'", &["pnpm run deploy:web", "npm run deploy"], &["npm run dev"]);
    selects("programs = 'npm publish *'", &["npm publish", "npm publish a"], &["npm pack"]);
    selects("programs = ['git', '!git add']", &["git commit", "git add a; git commit"], &["git add a"]);
}

#[test]
fn a_program_with_options() {
    selects("programs = 'rm -rf'", &["rm -rf a", "rm a -fr", "rm -r -f a"], &["rm -r a", "rm --force a"]);
    selects("programs = 'rm -rf ~/notes'", &["rm --recursive --force ~/notes/"], &["rm -rf notes"]);
    selects("programs = 'git branch -D'", &["git branch -D a"], &["git branch -d a"]);
    selects(
        "programs = 'git push --force'",
        &["git push a --force", "git push -uf a"],
        &["git push --force-with-lease"],
    );
    for written in ["--context prod", "--context=prod"] {
        let broken = ["kubectl apply --context prod", "kubectl --context=prod apply"];
        selects(&format!("programs = 'kubectl {written}'"), &broken, &["kubectl apply --context dev"]);
    }
}

#[test]
fn a_command_under_its_other_names() {
    selects("programs = 'npm install'", &["npm i a", "npm add a"], &["npm init"]);
    selects("programs = 'pip install'", &["pip3 install a", "python3 -m pip install a"], &["pipx install a"]);
    selects("programs = 'docker compose down'", &["docker-compose down"], &["docker-compose up"]);
    selects("programs = 'make deploy'", &["make build deploy", "make ENV=prod deploy"], &["make deploy-docs"]);
}

#[test]
fn a_command_that_is_spelt_out_matches_even_if_it_only_reads() {
    selects("programs = 'kubectl get secrets'", &["kubectl -n a get secrets"], &["kubectl get pods"]);
    selects("programs = ['git stash', 'git log', 'cat']", &["git stash", "git log -1"], &["git stash list", "cat a"]);
}

#[test]
fn a_path_as_other_tools_write_it() {
    selects("paths = '/src/gen'", &["edit src/gen/a", "edit /src/gen/a"], &["edit a/src/gen/a"]);
    selects("paths = '/etc'", &["edit /etc/a"], &["edit etc/a"]);
    selects("paths = 'src/**.ts'", &["edit src/a.ts", "edit src/a/b.ts"], &["edit src/a.js"]);
    selects(r"paths = 'my\ notes'", &["touch 'my notes/a'"], &["edit my/notes"]);
}

#[test]
fn a_script_however_it_is_started() {
    let ways = [
        "./deploy.sh",
        "bash deploy.sh",
        "sh -e ./deploy.sh prod",
        "source deploy.sh",
        ". ./deploy.sh",
        "bash < deploy.sh",
        "cat deploy.sh | bash",
        "sudo bash /home/user/project/deploy.sh",
    ];
    let others = ["chmod +x deploy.sh", "cp deploy.sh a", "bash test.sh deploy.sh", "bash -c 'cat deploy.sh > a'"];
    for written in ["deploy.sh", "./deploy.sh", "deploy.*"] {
        selects(&format!("programs = '{written}'"), &ways, &others);
    }
    selects("programs = 'bash deploy.sh'", &["bash ./deploy.sh"], &["bash test.sh"]);
    selects(
        "programs = 'manage.py migrate'",
        &["python3.12 manage.py migrate", "uv run manage.py migrate", "./manage.py migrate"],
        &["python manage.py test", "python -m pytest manage.py migrate"],
    );
}

#[test]
fn a_program_by_its_path() {
    selects("programs = '/usr/bin/terraform'", &["terraform apply", "/opt/bin/terraform apply"], &["tofu apply"]);
    selects(r"programs = 'C:\tools\terraform.exe'", &["terraform apply"], &["tofu apply"]);
    selects(
        "programs = 'infra/run.sh'",
        &["infra/run.sh", "cd infra && ./run.sh", "cd infra; bash run.sh"],
        &["tests/run.sh", "bash tests/run.sh"],
    );
    selects(
        "programs = 'scripts/*'",
        &["scripts/a", "cd scripts && ./a", "node scripts/a.js"],
        &["touch scripts/a", "bin/a"],
    );
}

#[test]
fn a_path_from_a_variable_or_with_brackets() {
    for written in ["$HOME/notes", "${HOME}/notes", r"%USERPROFILE%\notes", "~/./notes"] {
        selects(&format!("paths = '{written}'"), &["edit /home/user/notes/a"], &["edit notes/a"]);
    }
    selects("paths = '$CLAUDE_PROJECT_DIR/src'", &["edit src/a"], &["edit a/src/a"]);
    selects("paths = 'app/[id]/page.tsx'", &["edit app/[id]/page.tsx", "rm -r 'app/[id]'"], &["edit app/[x]/page.tsx"]);
    selects("paths = 'app/[[...slug]]/*.tsx'", &["edit app/[[...slug]]/a.tsx"], &["edit app/a/a.tsx"]);
    selects("paths = ['app/**', '![id].*']", &["edit app/[x].tsx"], &["edit app/[id].tsx"]);
    selects("paths = 'routes/$id.tsx'", &["edit routes/$id.tsx"], &["edit routes/id.tsx"]);
    selects("paths = '{{name}}/setup.py'", &["edit {{name}}/setup.py"], &["edit other/setup.py"]);
    selects("paths = 'v[0-9]'", &["edit v1/a"], &["edit va/a"]);
}

#[test]
fn an_agents_own_tool_stands_for_its_kind_of_action() {
    selects("tools = 'Bash'", &["touch a", "x bash {}"], &["edit a", "x set_a {}"]);
    selects("tools = ['Write', 'Edit']\npaths = '*.lock'", &["edit a.lock"], &["edit a", "touch a.lock"]);
    selects("tools = 'Read'\npaths = 'a'", &["read a"], &["read b", "edit a"]);
    selects("tools = 'WebSearch'", &["claude-code WebSearch {}"], &["claude-code Glob {}"]);
    selects("tools = 'WebFetch'", &["fetch https://a.test"], &["read a"]);
    selects("tools = ['write_file', 'edit']", &["x edit {}"], &["edit a"]);
    let for_a_server =
        [load(&format!("apps = 'x'\n{}", rule("a", "stop", "on = 'shell'\ntools = 'bash'")), Source::User)];
    assert_eq!(verdict_of(&for_a_server, &action("touch a")), Verdict::Allow);
}

#[test]
fn a_renamed_server_or_tool_meets_its_rules_and_mappings() {
    selects(
        "tools = 'mcp__shop__create_refund'",
        &["shop create_refund {}"],
        &["bank create_refund {}", "shop create_a {}"],
    );
    let head = "apps = 'shop'\n[fields]\nsum = []\n[[mapping]]\ntools = 'orders.purge'\nfields = { sum = 'n' }\n";
    let maps = [load(
        &(head.to_owned() + &rule("a", "stop", "tools = 'orders-purge'\nwhen = 'record.sum > 1'")),
        Source::User,
    )];
    let verdicts = ["plugin:store:shop", "shops"]
        .map(|app| verdict_of(&maps, &action(&format!(r#"{app} orders_purge {{"n": 2}}"#))));
    assert_eq!(verdicts, [Verdict::Stop, Verdict::Allow]);
}

#[test]
fn a_condition_meets_a_renamed_server_or_tool() {
    let when = "when = 'app == \"shop\" && tool in [\"delete-order\", \"orders.purge\"]'";
    selects(when, &["plugin:store:shop delete_order {}", "shop orders_purge {}"], &["shop delete_orders {}"]);
    selects("when = 'tool.startsWith(\"delete-\")'", &["shop delete_order {}"], &["shop deleted {}"]);
    selects("when = 'tool == \"mcp__shop__set_a\"'", &["shop set_a {}"], &["bank set_a {}"]);
    selects("when = 'tool.startsWith(\"set_\") && args.a == \"set-a\"'", &[r#"x set_a {"a":"set-a"}"#], &[]);
}
