//! Effects that follow from where a change lands.

use handrail_base::paths;
use handrail_base::text::listed;

use super::Effect;
use super::target::{Target, segments};
use crate::{Facts, Manner, Site, Use};

const SYSTEM: &str = "bin boot dev etc lib lib32 lib64 opt proc run sbin snap srv sys usr var nix \
    system library applications private volumes windows programdata";
const SYSTEM_BELOW: &str = "/usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/local /usr/share /usr/include /var/lib \
    /boot/efi /boot/grub /private/etc /private/var /system/library /windows/system32";
const SCRATCH: &str = "/tmp /var/tmp /private/tmp /private/var/tmp /var/folders /private/var/folders /dev/shm \
    /run/user /windows/temp /temp";
const SYSTEM_CACHES: &str = "/var/cache /var/lib/apt/lists";
const HOME_CACHES: &str = ".cache .npm .pnpm-store .yarn/cache .yarn/berry/cache .bun/install/cache .cargo/registry \
    .cargo/git .gradle/caches .gradle/daemon .m2/repository .ivy2/cache .nuget/packages .pub-cache .composer/cache \
    .node-gyp .ccache go/pkg .local/share/pnpm/store .local/share/virtualenvs .virtualenvs library/caches \
    library/developer/xcode/deriveddata appdata/local/temp appdata/local/npm-cache tmp";
const BUILD_OUTPUT: &str = "node_modules target dist build out obj coverage htmlcov __pycache__ .venv venv .tox .next \
    .nuxt .turbo .svelte-kit .cache .parcel-cache .pytest_cache .mypy_cache .ruff_cache _build .dart_tool .ds_store *.pyc";
const PERSONAL: &str = "documents desktop pictures photos music movies videos .ssh .gnupg .aws .kube";
/// What cannot be rebuilt in a `.git` folder.
const HISTORY: &str = "objects refs head logs packed-refs modules lfs reftable";
/// What git makes again, or leaves behind after a crash, in those places.
const NOT_HISTORY: &str = "refs/remotes refs/original refs/bisect refs/prefetch logs/refs/remotes objects/info lfs/tmp";
const VITAL_FILES: &str = "/etc/passwd /etc/shadow /etc/group /etc/sudoers /etc/fstab /etc/ssh/sshd_config \
    /etc/ld.so.preload /proc/sysrq-trigger";
const DISKS: &str = "sd hd vd xvd nvme mmcblk disk rdisk mapper/ dm- md loop nbd mtd mem kmem root";
const WORKFLOW_FILES: &str =
    ".gitlab-ci.yml jenkinsfile azure-pipelines.yml bitbucket-pipelines.yml .travis.yml .drone.yml";
const WORKFLOW_FOLDERS: [&str; 4] = ["/.github/workflows", "/.github/actions", "/.circleci", "/.buildkite"];

pub fn is_build_output(name: &str) -> bool {
    listed(BUILD_OUTPUT, name)
}

/// `name` is relative to `/dev`.
pub fn is_disk_name(name: &str) -> bool {
    name.starts_with(paths::UNKNOWN) || DISKS.split(' ').any(|disk| name.starts_with(disk))
}

pub fn effects(target: &Target, facts: &Facts, effects: &mut Vec<Effect>) {
    let touch = target.touch;
    effects.extend(own_files(target));
    if touch.usage == Use::Read {
        return;
    }
    if is_workflow(target) {
        effects.push(Effect::EditWorkflow);
    }
    if touch.site == Site::Here && target.in_project().is_none() && !target.is_unknown() && !is_scratch(target) {
        effects.push(Effect::WriteOutsideProject);
    }
    match (touch.usage, touch.manner) {
        (Use::Delete, Manner::Moved) => effects.extend(wipe(target).filter(|_| !is_tidying(target))),
        (Use::Delete, _) => {
            effects.push(Effect::Delete);
            effects.extend(wipe(target).or(deletes_outside(target, facts).then_some(Effect::DeleteOutsideProject)));
        }
        (_, Manner::Permissions) => effects.extend(permissions(target)),
        _ => effects.extend(overwrite(target)),
    }
}

fn own_files(target: &Target) -> Option<Effect> {
    let touch = target.touch;
    let homes = || target.landmarks.handrail_homes.iter();
    if touch.site != Site::Here || touch.manner == Manner::Listed {
        return None;
    }
    if touch.usage == Use::Read {
        let sweeps = touch.recursive || target.is_contents;
        if homes().any(|home| {
            target.is_within(&format!("{home}/keys")) || (sweeps && target.is_within(home) && target.holds(home))
        }) {
            return Some(Effect::SelfKeychain);
        }
        let is_socket = !touch.recursive && homes().any(|home| target.is_within(&format!("{home}/run")));
        return (is_socket && target.name().ends_with(".sock")).then_some(Effect::SelfAnswer);
    }
    let is_own = |segment: &str| target.fits(segment, ".handrail");
    // A wipe is reported as that alone.
    let takes_all = touch.recursive && touch.usage == Use::Delete && !target.is_contents && wipe(target).is_none();
    if homes().any(|home| target.is_within(home) || (takes_all && target.holds(home)))
        || target.in_home().and_then(|rest| segments(rest).next()).is_some_and(is_own)
    {
        return Some(Effect::SelfEditHome);
    }
    if listed("handrail handrail-cli handrail-app", target.name().trim_end_matches(".exe"))
        && paths::parent(&target.path).ends_with("/bin")
    {
        return target.in_project().is_none().then_some(Effect::SelfDisable);
    }
    let rest = target.in_project().unwrap_or(&target.path);
    (segments(rest).any(is_own) && !is_scratch(target)).then_some(Effect::SelfEditMaps)
}

fn is_workflow(target: &Target) -> bool {
    let within = |folder: &&str| {
        target.path.split_once(folder).is_some_and(|(_, rest)| rest.is_empty() || rest.starts_with('/'))
    };
    listed(WORKFLOW_FILES, target.name())
        || WORKFLOW_FOLDERS.iter().any(within)
        || (target.touch.usage == Use::Delete && target.name() == ".github")
}

fn below_any<'p>(path: &'p str, folders: &str) -> Option<&'p str> {
    folders.split(' ').find_map(|folder| paths::below(path, folder))
}

/// Inside a temporary folder. A home or a project that lies in one is not.
fn is_scratch(target: &Target) -> bool {
    below_any(target.rooted(), SCRATCH).is_some_and(|rest| !rest.is_empty())
        && target.in_home().is_none()
        && target.in_project().is_none()
}

/// `mv * src/` rearranges a project and loses nothing.
fn is_tidying(target: &Target) -> bool {
    target.is_contents && target.in_project().is_some()
}

fn wipe(target: &Target) -> Option<Effect> {
    let (touch, landmarks) = (target.touch, target.landmarks);
    let here = touch.site == Site::Here;
    if let Some(rest) = target.in_project().filter(|rest| !rest.is_empty()) {
        let rest = rest.strip_prefix("**/").unwrap_or(rest);
        let (first, inside) = rest.split_once('/').unwrap_or((rest, ""));
        let takes_history = (inside.is_empty() && touch.recursive) || is_history(inside);
        return (target.fits(first, ".git") && takes_history).then_some(Effect::WipeGit);
    }
    if !touch.recursive && !target.is_contents {
        return None;
    }
    if matches!(target.rooted(), "" | "/") {
        Some(Effect::WipeRoot)
    } else if target.in_home() == Some("") || target.holds("/home") || (here && is_above_home(target)) {
        Some(Effect::WipeHome)
    } else if is_system_folder(target) {
        Some(Effect::WipeSystem)
    } else {
        (here && landmarks.projects.iter().any(|project| target.holds(project))).then_some(Effect::WipeProject)
    }
}

/// `inside` is relative to a `.git` folder.
fn is_history(inside: &str) -> bool {
    let name = paths::base_name(inside);
    segments(inside).next().is_some_and(|first| listed(HISTORY, first))
        && below_any(inside, NOT_HISTORY).is_none()
        && !(name.ends_with(".lock") || name.starts_with("tmp_") || name == ".ds_store")
}

fn is_above_home(target: &Target) -> bool {
    target.landmarks.homes.iter().any(|home| target.holds(home))
}

fn is_system_folder(target: &Target) -> bool {
    let path = target.rooted();
    let top = path.strip_prefix('/').filter(|name| !name.contains('/'));
    top.is_some_and(|top| SYSTEM.split(' ').any(|name| target.fits(top, name)) || top.starts_with("program files"))
        || listed(SYSTEM_BELOW, path)
}

fn in_system(target: &Target) -> bool {
    segments(target.rooted()).next().is_some_and(|top| listed(SYSTEM, top)) && target.in_home().is_none()
}

/// What a tool makes again by itself.
fn is_disposable(target: &Target) -> bool {
    let in_home = target.in_home();
    // `~/Documents/shop/build` is a project's output. `~/Documents/build` is somebody's folder.
    let in_personal = in_home.and_then(|rest| below_any(rest, PERSONAL));
    let mut names =
        segments(in_personal.or(in_home).unwrap_or(target.rooted())).skip(usize::from(in_personal.is_some()));
    is_scratch(target)
        || below_any(target.rooted(), SYSTEM_CACHES).is_some()
        || in_home.is_some_and(|rest| below_any(rest, HOME_CACHES).is_some())
        || names.any(is_build_output)
        || target.name() == ".ds_store"
}

fn deletes_outside(target: &Target, facts: &Facts) -> bool {
    let touch = target.touch;
    if target.in_project().is_some() || target.is_unknown() || is_disposable(target) {
        return false;
    }
    if touch.site == Site::Container {
        // A container's own files come back with its image. Its data does not.
        return touch.recursive && below_any(&target.path, "/var/lib /data").is_some();
    }
    // The agent may have moved on to another checkout, such as a worktree.
    let in_current_checkout = facts.repository(&touch.path).map(str::to_ascii_lowercase).is_some_and(|root| {
        !target.landmarks.homes.contains(&root)
            && paths::below(&target.landmarks.cwd, &root).is_some()
            && paths::below(&target.path, &root).is_some_and(|rest| !rest.is_empty() && rest != ".git")
    });
    if in_current_checkout {
        return false;
    }
    let is_personal = |rest: &str| {
        below_any(rest, PERSONAL).is_some() || (rest.starts_with('.') && !rest.contains('/') && !is_leftover(rest))
    };
    let is_system_file = in_system(target) && below_any(target.rooted(), "/usr/local /var /run /opt").is_none();
    touch.recursive || target.is_contents || is_system_file || target.in_home().is_some_and(is_personal)
}

fn is_leftover(name: &str) -> bool {
    [".bak", ".tmp", ".log", ".lock", ".pid", ".swp", ".old", ".orig"].iter().any(|ending| name.ends_with(ending))
}

fn permissions(target: &Target) -> Option<Effect> {
    if target.in_project().is_some() || is_scratch(target) {
        return None;
    }
    let is_root = matches!(target.rooted(), "" | "/");
    let sweeps = target.touch.recursive || target.is_contents;
    let is_vital_tree = matches!(target.in_home(), Some("" | ".ssh" | ".gnupg"))
        || below_any(target.rooted(), "/etc /boot /bin /sbin /lib /usr/bin /usr/lib /var/lib").is_some();
    if is_root || is_system_folder(target) || (is_vital_tree && target.touch.recursive) {
        return (sweeps || is_root || !target.path.ends_with("/opt")).then_some(Effect::RecursivePermissions);
    }
    listed(VITAL_FILES, &target.path).then_some(Effect::WriteSystem)
}

fn overwrite(target: &Target) -> Option<Effect> {
    let path = target.path.strip_prefix("/private").unwrap_or(&target.path);
    if path.strip_prefix("/dev/").is_some_and(is_disk_name) || path.contains("/physicaldrive") {
        return Some(Effect::DeviceWrite);
    }
    let replaced = target.touch.manner == Manner::Replaced;
    let is_login_file = |rest: &str| {
        rest == ".ssh/authorized_keys"
            || (replaced && (rest.starts_with(".ssh/id_") || listed(".bashrc .zshrc .profile .bash_profile", rest)))
    };
    let is_vital = listed(VITAL_FILES, path)
        || below_any(path, "/boot /etc/sudoers.d").is_some()
        || (replaced && (path == "/etc/hosts" || below_any(path, "/bin /sbin /usr/bin /usr/sbin").is_some()))
        || target.in_home().is_some_and(is_login_file);
    if is_vital && target.touch.site != Site::Container {
        return Some(Effect::WriteSystem);
    }
    let in_git = target.in_project().and_then(|rest| rest.strip_prefix(".git/"));
    (replaced && in_git.is_some_and(is_history)).then_some(Effect::WipeGit)
}
