//! The settings outside a command that decide what it does: git's aliases, and where each tool is pointed.

use std::path::{Path, PathBuf};

use handrail_analysis::{Setting, yaml};
use handrail_base::{redact, url};
use handrail_home::{Home, files, places};
use handrail_repository::Repository;
use serde_json::Value;

const MOST_BYTES: usize = 1 << 20;

fn text_of(path: &Path) -> Option<String> {
    files::read_typed(path, MOST_BYTES).ok()
}

fn json_of(path: &Path) -> Option<Value> {
    serde_json::from_str(&text_of(path)?).ok()
}

/// The hook has the environment that its agent gives to commands.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn value(home: &Home, setting: &Setting) -> Option<String> {
    let folder =
        |moved_by: &str, usual: &str| variable(moved_by).map_or_else(|| home.user().join(usual), PathBuf::from);
    match setting {
        Setting::GitAlias { folder, name } => {
            Repository::open(Path::new(&places::repository(Path::new(folder))?)).ok()?.setting(&format!("alias.{name}"))
        }
        Setting::Variable(name) => target_in(&variable(name).filter(|_| !redact::names_a_secret(name))?),
        Setting::KubeContext { config } => {
            let files = config.clone().map(Into::into).or_else(|| std::env::var_os("KUBECONFIG"));
            let files = files.unwrap_or_else(|| home.user().join(".kube/config").into());
            kube_context(
                &std::env::split_paths(&files).take(16).filter_map(|it| yaml::read(&text_of(&it)?)).collect::<Vec<_>>(),
            )
        }
        Setting::GoogleProject => variable("CLOUDSDK_CORE_PROJECT").or_else(|| {
            let folder = folder("CLOUDSDK_CONFIG", ".config/gcloud");
            let active = variable("CLOUDSDK_ACTIVE_CONFIG_NAME").or_else(|| text_of(&folder.join("active_config")))?;
            let settings =
                text_of(&folder.join(format!("configurations/config_{}", active.trim()))).unwrap_or_default();
            let project =
                settings.lines().filter_map(|line| line.split_once('=')).find(|(key, _)| key.trim() == "project");
            Some(format!("{} (configuration {})", project.map_or("", |(_, name)| name.trim()), active.trim()))
        }),
        Setting::AzureSubscription => {
            let profile = json_of(&folder("AZURE_CONFIG_DIR", ".azure").join("azureProfile.json"))?;
            let is_default = |it: &&Value| it.get("isDefault") == Some(&Value::Bool(true));
            Some(profile.get("subscriptions")?.as_array()?.iter().find(is_default)?.get("name")?.as_str()?.to_owned())
        }
        Setting::DockerContext => variable("DOCKER_HOST").or_else(|| variable("DOCKER_CONTEXT")).or_else(|| {
            Some(
                json_of(&folder("DOCKER_CONFIG", ".docker").join("config.json"))?
                    .get("currentContext")?
                    .as_str()?
                    .to_owned(),
            )
        }),
        Setting::TerraformWorkspace { folder } => variable("TF_WORKSPACE")
            .or_else(|| Some(text_of(&Path::new(folder).join(".terraform/environment"))?.trim().to_owned())),
    }
}

/// Without whatever may be a password: of a URL only the host and the first name after it.
fn target_in(value: &str) -> Option<String> {
    let Some((_, rest)) = url::split_scheme(value) else {
        return (value.len() <= 100 && !value.contains(['=', ' ', '@'])).then(|| value.to_owned());
    };
    let address = rest.rsplit('@').next()?.split(['?', '#', ';']).next()?;
    Some(address.split('/').take(2).collect::<Vec<_>>().join("/"))
}

/// Of several files, the first that has a value counts.
fn kube_context(configs: &[Value]) -> Option<String> {
    let name = configs.iter().find_map(|config| config.get("current-context")?.as_str().filter(|it| !it.is_empty()))?;
    let mut contexts = configs.iter().filter_map(|config| config.get("contexts")?.as_array()).flatten();
    let context = contexts.find(|context| context.get("name").is_some_and(|it| it == name));
    let namespace = context.and_then(|context| context.get("context")?.get("namespace")?.as_str());
    Some(namespace.map_or_else(|| name.to_owned(), |namespace| format!("{name} (namespace {namespace})")))
}
