//! The reading options of programs with subcommands. A row covers all the subcommands of its program that read.

use handrail_base::text::listed;

use super::{Reader, row};

/// The last word of an option that picks what is shown, or says how. Clouds have thousands of these, such as `--bucket-name`.
const SELECTING_WORDS: &str = "id ids name names arn arns type types kind key keys filter filters query format formats fields field \
    columns selector labels label tag tags state states status region regions zone zones location project projects profile account accounts \
    subscription group groups namespace namespaces context cluster clusters service services app application stack stage env environment \
    bucket prefix table instance instances task tasks owner owners user users role org organization team repo repository branch ref \
    revision identifier version versions limit count size items results pages page token sort by order reverse since until before after \
    time timeout date period interval start end from range tail follow watch details detail detailed long short wide full summary \
    recursive depth headers header only pretty raw yaml csv readable scope resource resources host server port url uri endpoint pattern \
    expression values attributes dimensions statistics metrics level severity platform container deployment pipeline topic global local system";
const SELECTING_STARTS: [&str; 7] = ["--show-", "--include-", "--exclude-", "--max-", "--min-", "--all-", "--list-"];
/// An option with one of these words may write or run something, however it starts or ends.
const ACTING_WORDS: &str = "out output outfile file save write export dump log logs cache dir path to dest destination target \
    create add set unset update upgrade delete remove prune purge clean clear reset fix force apply install download generate \
    exec run command cmd script plugin hook dry cpu mem trace";

pub fn only_selects(option: &str) -> bool {
    let Some(words) = option.strip_prefix("--").map(|name| name.split('-')) else { return false };
    if option.starts_with("--no-") {
        return !words.clone().any(|word| listed("dry check simulate", word));
    }
    // The names of a cloud's own things.
    let is_reference =
        ["-name", "-names", "-id", "-ids", "-arn", "-arns", "-name-prefix"].iter().any(|it| option.ends_with(it));
    let selects = SELECTING_STARTS.iter().any(|start| option.starts_with(start))
        || words.clone().next_back().is_some_and(|last| listed(SELECTING_WORDS, last));
    let may_act =
        |word: &str| listed(ACTING_WORDS, word) && !(is_reference && listed("log target cache set command", word));
    selects && !words.clone().any(may_act)
}

pub const ANY_OTHER: Reader =
    row("", "aAhHjlnpqrRstvV", "--debug --output-format --list --lines --info --describe --check");

#[rustfmt::skip]
pub const READERS: &[Reader] = &[
    row("git", "aAbBcCdDeEfFgGhHiIjklLmMnNopPqrRsStTuUvwWxXz", "--oneline --graph --decorate --decorate-refs --pretty --abbrev --abbrev-commit --abbrev-ref --stat --stat-width \
        --stat-name-width --numstat --shortstat --dirstat --compact-summary --patch --patch-with-stat --unified --cached --staged --check --exit-code --diff-filter \
        --diff-algorithm --diff-merges --word-diff --word-diff-regex --color-words --color-moved --color-moved-ws --minimal --patience --histogram --binary --text --full-index \
        --relative --find-renames --find-copies --find-copies-harder --find-object --ignore-all-space --ignore-space-change --ignore-space-at-eol --ignore-cr-at-eol \
        --ignore-blank-lines --ignore-submodules --ignore-matching-lines --function-context --inter-hunk-context --src-prefix --dst-prefix --submodule --cc --remerge-diff \
        --merge-base --pickaxe-regex --pickaxe-all --author --committer --grep --invert-grep --all-match --regexp-ignore-case --ignore-case --extended-regexp \
        --fixed-strings --perl-regexp --basic-regexp --merges --merge --first-parent --ancestry-path --full-history --simplify-by-decoration --simplify-merges \
        --left-right --cherry --cherry-pick --cherry-mark --boundary --parents --children --source --not --skip --branches --remotes --remote --glob --exclude --reflog \
        --walk-reflogs --relative-date --notes --mailmap --use-mailmap --objects --stdin --porcelain --untracked-files --untracked --ignored --ahead-behind --renames \
        --column --list --contains --merged --points-at --others --modified --deleted --unmerged --directory --error-unmatch --eol --full-tree --heads --refs --symref \
        --get-url --verify --symbolic --git-dir --absolute-git-dir --git-common-dir --git-path --is-inside-work-tree --is-inside-git-dir --is-bare-repository \
        --is-shallow-repository --is-ancestor --fork-point --octopus --independent --path-format --always --dirty --match --exact-match --candidates --numbered --email \
        --line-porcelain --incremental --root --ignore-rev --ignore-revs-file --batch --batch-check --batch-all-objects --line-number --files-with-matches \
        --files-without-match --word-regexp --invert-match --only-matching --heading --break --and --or --null --recurse-submodules --after-context --before-context \
        --get --get-all --get-regexp --get-urlmatch --file --worktree --bool --int --default --includes --unreachable --dangling --strict --non-matching --hash --head \
        --dereference --dry-run --write-tree --creation-factor --push --force --update --3way --whitespace --disk-usage --exists --normalize --expand-tabs \
        --debug --progress --contents --color-lines --color-by-age --broken --deduplicate --killed --resolve-undo --sparse --with-tree --buffer --follow-symlinks --omit-empty \
        --threads --index --annotate-stdin --anchored --break-rewrites --cumulative --dirstat-by-file --dual-color --indent-heuristic --stat-graph-width --textconv \
        --ws-error-highlight --output-indicator-new --output-indicator-old --output-indicator-context --decorate-refs-exclude --clear-decorations --remove-empty --bisect"),

    // Packages and toolchains
    row("npm pnpm yarn bun deno", "aCDFghlpPrsvw", "--workspace --workspaces --workspace-root --dir --cwd --registry --parseable --omit --include --prod --production --dev \
        --link --offline --prefer-offline --prefer-online --loglevel --searchlimit --unicode --peers"),
    row("pip pipx", "aefhilopqruvV", "--outdated --uptodate --editable --not-required --exclude --files --pre --index-url --extra-index-url --path --python --find-links --proxy --disable-pip-version-check --isolated"),
    row("uv poetry pipenv pdm hatch rye pixi conda mamba micromamba", "acCefhlnopPqtTvV", "--python --directory --outdated --tree --latest --why --lock --locked --frozen --offline \
        --only-installed --path --executable --editable --files --invert --package --strict --channel --envs --base --explicit --export --revisions --info --bin"),
    row("cargo", "ehipqvV", "--package --workspace --manifest-path --features --target --edges --invert --duplicates --prune --charset --exclude --locked --offline --frozen --check --list --registry"),
    row("go", "", "-m -u -e -f -C -json -deps -test -tags -find -versions -retracted -all -src -short -cmd -c -v -x -n -race -changed -vendor"),
    row("gofmt", "delrs", ""),
    row("tsc", "hpv", "--showConfig"),
    row("ruff black prettier rustfmt", "chlqStv", "--check --diff --config --config-path --edition --exclude --extend-exclude --select --extend-select --ignore --preview --line-length \
        --target-version --output-format --ignore-path --ignore-unknown --log-level --loglevel --parser --list-different --stdin-filepath --skip-string-normalization --fast"),
    row("dotnet", "hv", "--info --outdated --vulnerable --deprecated --framework"),
    row("gem bundle bundler composer", "adDehilmNoqrstv", "--remote --installed --exact --outdated --direct --strict --paths --path --tree --locked --latest --parseable"),
    row("apt apt-get aptitude dnf yum zypper apk port snap flatpak winget choco scoop", "aehilqtvV", "--installed --upgradable --upgradeable --manual-installed --available --updates --showduplicates --runtime"),
    row("brew", "dghlnpqrstv", "--installed --installed-on-request --installed-as-dependency --cask --casks --formula --formulae --desc --pinned --multiple --tree --direct \
        --missing --annotate --for-each --union --topological --greedy --greedy-latest --greedy-auto-updates --analytics --eval-all --debug"),
    row("dpkg", "lLsS", "--list --listfiles --search --print-architecture --get-selections"),
    row("pacman yay rpm", "acdefgiklmnopqQRstu", "--query --info --list --requires --provides --whatprovides --whatrequires --changelog --scripts --last --queryformat --qf"),
    row("alembic goose knex prisma sqlx diesel rails rake", "cghinrvV", "-dir --schema --config --indicate-current --expanded --grep"),

    // Containers, clusters and clouds
    row("docker podman nerdctl docker-compose podman-compose", "afHlnpqstv", "--latest --last --timestamps --digests --human --file --env-file --project-directory --images --volumes --profiles"),
    row("kubectl oc k microk8s.kubectl", "AcfhklLnopRsvw", "--output --output-watch-events --kubeconfig --filename --kustomize --previous --timestamps --containers --for --as --list \
        --client --minify --flatten --namespaced --verbs --ignore-not-found --template --subresource --insecure-skip-tls-verify --server-side --limit-bytes --sum"),
    row("helm helmfile", "aAdefhlmnoqrs", "--output --kubeconfig --set --set-string --set-json --deployed --failed --pending --uninstalled --superseded --max --devel --regexp \
        --strict --debug --validate --with-subcharts --file"),
    row("eksctl kops argocd flux velero kind k3d minikube", "AhlnopqrvV", "--output --kubeconfig --client"),
    row("terraform tofu terragrunt", "", "-chdir -json -raw -no-color -check -diff -recursive -list -var -var-file -target -state -id -input -lock -lock-timeout -refresh -refresh-only \
        -destroy -replace -detailed-exitcode -compact-warnings -parallelism -type -plan -draw-cycles -module-depth -version -v -help"),
    row("pulumi cdk cdktf serverless sls sam sst amplify azd", "aChijQsuv", "--cwd"),
    row("aws awslocal", "", "--output --debug --summarize --path --delimiter --select --marker --attribute --engine --with-decryption --consistent-read --scan-index-forward \
        --descending --interleaved --start-from-head --granularity --unit --family --definition --executable-users --path-prefix --metric-data-queries --dry-run"),
    row("gcloud az doctl hcloud linode-cli oci scw openstack", "ghlnopqrstuv", "--output --debug --flatten --freshness --verbosity --configuration --folder --assignee --publisher \
        --offer --sku --only-show-errors --text"),
    row("gsutil s3cmd rclone mc", "abcdehlLmpqrRsuv", "--include --exclude --fast-list --human-readable --config"),
    row("bq", "adhjmnpq", "--project_id --dataset_id --max_results --max_rows --schema --jobs --datasets"),
    row("gh glab", "aAbBcdefFhHijlLmOpPqRsStuvwX", "--jq --template --comments --log --log-failed --job --attempt --workflow --event --commit --author --assignee --mention --milestone \
        --search --base --head --draft --created --updated --closed --merged --merged-at --review-requested --reviewed-by --involves --commenter --language --visibility \
        --archived --source --fork --public --secret --stars --match --extension --filename --files --patch --required --fail-fast --compact --exit-status --hostname --active \
        --web --method --raw-field --input --paginate --slurp --include --preview --cache"),
    row("heroku fly flyctl vagrant vercel netlify firebase railway wrangler supabase turso pscale neonctl", "acdefhijlnpqrstv", "--num --dyno --ps --source --prod --linked --machine-readable"),

    // The machine
    row("systemctl launchctl service", "ahlMnopPqrtH", "--failed --property --value --lines --output --plain --legend --with-dependencies"),
    row("ip", "", "-4 -6 -br -brief -c -color -d -details -j -json -o -oneline -p -pretty -s -stats -h -human -r -resolve -f -family -n -netns"),
    row("gpg gpg2", "kKqv", "--verify --fingerprint --with-fingerprint --with-subkey-fingerprint --with-keygrip --with-colons --batch --homedir --keyring"),
    row("zfs zpool btrfs cryptsetup nvme mdadm hdparm diskutil", "dgHLopPrsStvx", "-plist"),
    row("pm2 adb xcodebuild", "dehlms", "-list -showsdks -json -project -workspace --lines --nostream --err --out"),
];
