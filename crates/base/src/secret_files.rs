//! Which files contain secrets, going by their names alone.

use std::sync::LazyLock;

use crate::agents;
use crate::text::listed;

/// Below a home folder.
const CREDENTIALS: &str = ".aws/credentials .aws/sso/cache .aws/cli/cache .azure/accesstokens.json \
    .azure/msal_token_cache.json .config/gcloud/credentials.db .config/gcloud/access_tokens.db \
    .config/gcloud/legacy_credentials .config/gcloud/application_default_credentials.json .kube/config \
    .docker/config.json .config/gh/hosts.yml .config/hub .config/glab-cli/config.yml .config/git/credentials \
    .config/rclone/rclone.conf .config/doctl/config.yaml .config/sops/age .config/op .npmrc .yarnrc.yml .pypirc \
    .cargo/credentials .cargo/credentials.toml .gem/credentials .terraform.d/credentials.tfrc.json .terraformrc \
    .vault-token .my.cnf .s3cfg .boto .gnupg/private-keys-v1.d .gnupg/secring.gpg .password-store \
    .local/share/keyrings library/keychains \
    .cache/huggingface/token .huggingface/token .kaggle/kaggle.json .fly/config.yml .oci/config \
    .config/pypoetry/auth.toml .config/containers/auth.json .local/share/uv/credentials .config/composer/auth.json \
    .composer/auth.json .m2/settings.xml .m2/settings-security.xml .gradle/gradle.properties .bundle/config \
    .config/nuget/nuget.config .nuget/nuget/nuget.config .config/helm/registry/config.json .config/helm/repositories.yaml \
    .pulumi/credentials.json .config/.wrangler/config .wrangler/config .local/share/com.vercel.cli/auth.json \
    .config/netlify/config.json .config/configstore/firebase-tools.json .railway/config.json .supabase/access-token \
    .config/stripe/config.toml .databrickscfg .snowflake/connections.toml .snowsql/config .dbt/profiles.yml .mylogin.cnf \
    .config/hcloud/cli.toml .config/linode-cli .config/scw/config.yaml .config/openstack/clouds.yaml .doppler/.doppler.yaml \
    .config/argocd/config .mc/config.json .sentryclirc .config/github-copilot .hex/hex.config .pub-cache/credentials.json \
    .bunfig.toml .config/pnpm/auth.ini .config/ngrok/ngrok.yml .cloudflared .ansible/galaxy_token .subversion/auth .authinfo";
const SECRET_NAMES: &str = "id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk .netrc _netrc .pgpass \
    .git-credentials .pypirc .dockercfg .vault-token credentials.json service-account.json service_account.json serviceaccount.json .dev.vars \
    secrets.json secrets.yml secrets.yaml secrets.toml terraform.tfstate terraform.tfstate.backup";
const KEY_ENDINGS: &str = "key pem p12 pfx ppk jks keystore kdbx p8";
const PUBLIC_WORDS: &str = "pub public cert certs certificate crt chain fullchain ca cacert csr bundle dhparam rootca";
const SAMPLE_WORDS: &str = "example examples sample samples template tmpl tpl dist default defaults schema vault enc";
const CODE_ENDINGS: &str = "js mjs cjs ts py rb go rs md j2";

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(['.', '-', '_'])
}

pub fn is_env_file(name: &str) -> bool {
    let is_named = name.strip_prefix(".env").is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-', '_']))
        || (name.ends_with(".env") && !matches!(name, "process.env" | "import.meta.env" | "go.env"));
    is_named && !is_sample(name) && !name.rsplit('.').next().is_some_and(|ending| listed(CODE_ENDINGS, ending))
}

/// Where programs keep their sign-ins, below a home folder.
pub fn credential_files() -> impl Iterator<Item = &'static str> {
    static OF_AGENTS: LazyLock<Vec<String>> = LazyLock::new(|| agents::credential_files().collect());
    CREDENTIALS.split(' ').chain(OF_AGENTS.iter().map(String::as_str))
}

/// `name` is in lower case.
pub fn is_key_name(name: &str) -> bool {
    let has = |list| words(name).any(|word| listed(list, word));
    let has_key_ending = name.rsplit_once('.').is_some_and(|(_, ending)| {
        listed(KEY_ENDINGS, ending)
            && (!has(PUBLIC_WORDS) || has("private privkey") || (has("key") && !has("pub public")))
    });
    (has_key_ending || listed(SECRET_NAMES, name)) && !is_sample(name)
}

/// Whether the name has a word such as `example` or `template`.
pub fn is_sample(name: &str) -> bool {
    words(name).any(|word| listed(SAMPLE_WORDS, word))
}
