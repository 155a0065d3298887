//! An agent's session played by hand: the hook before a call, the call itself, and the hook after it.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Output, Run, Running, Sandbox};

pub struct Session<'s> {
    sandbox: &'s Sandbox,
    id: &'static str,
    calls: Cell<usize>,
}

pub struct Ran {
    pub check: String,
    /// What the hooks before and after it printed.
    pub said: String,
}

impl<'s> Session<'s> {
    pub fn new(sandbox: &'s Sandbox, id: &'static str) -> Self {
        Self { sandbox, id, calls: Cell::new(0) }
    }

    pub fn payload(&self, tool: &str, input: Value) -> Value {
        let mut payload: Value = serde_json::from_str(&self.sandbox.payload(tool, input)).unwrap();
        payload["session_id"] = self.id.into();
        payload["tool_use_id"] = format!("toolu_{}", self.calls.replace(self.calls.get() + 1)).into();
        payload
    }

    pub fn hook(&self, payload: &Value) -> Output {
        self.sandbox.handrail(&["hook", "claude-code", "--ask-wait", "0"]).run_with(payload.to_string()).succeeded()
    }

    /// Only the hook before it.
    pub fn announce(&self, command: &str) -> String {
        self.hook(&self.payload("Bash", json!({"command": command}))).stdout
    }

    /// An ask goes to the agent's own prompt, where it is taken as approved.
    #[track_caller]
    pub fn call(&self, tool: &str, input: Value, action: impl FnOnce()) -> Ran {
        let mut payload = self.payload(tool, input);
        let before = self.hook(&payload).stdout;
        assert!(!before.contains(r#""deny""#), "{before}");
        let check = self.sandbox.last_check();
        action();
        payload["hook_event_name"] = "PostToolUse".into();
        Ran { check, said: before + &self.hook(&payload).stdout }
    }

    #[track_caller]
    pub fn run(&self, command: &str) -> Ran {
        self.run_as(command, command)
    }

    /// For a program that Handrail knows nothing of, and that does what `really` does.
    #[track_caller]
    pub fn run_opaque(&self, really: &str) -> Ran {
        self.run_as("frobnicate --all", really)
    }

    #[track_caller]
    fn run_as(&self, command: &str, really: &str) -> Ran {
        self.call("Bash", json!({"command": command}), || drop(self.sandbox.shell(really)))
    }

    #[track_caller]
    pub fn write(&self, path: &str, text: &str) -> Ran {
        let path = self.sandbox.project.join(path);
        self.call("Write", json!({"file_path": path, "content": text}), || drop(self.sandbox.write(&path, text)))
    }
}

impl Sandbox {
    pub fn last_check(&self) -> String {
        self.handrail(&["log", "--json", "-n", "1"]).run().json()["id"].as_str().unwrap_or_default().to_owned()
    }
}

/// Each path below a folder with its mode and bytes, apart from the folder's own `.git`.
pub type Tree = BTreeMap<PathBuf, (String, Vec<u8>)>;

pub fn tree(root: &Path) -> Tree {
    let (mut all, mut waiting) = (Tree::new(), vec![root.to_owned()]);
    while let Some(folder) = waiting.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|it| *it != root.join(".git"))
        {
            let found = path.symlink_metadata().unwrap();
            let bytes = match path.read_link() {
                Ok(target) => target.into_os_string().into_encoded_bytes(),
                Err(_) if found.is_file() => std::fs::read(&path).unwrap(),
                Err(_) => Vec::new(),
            };
            all.insert(
                path.strip_prefix(root).unwrap().to_owned(),
                (format!("{:?} {:?}", found.file_type(), found.permissions()), bytes),
            );
            waiting.extend(found.is_dir().then_some(path));
        }
    }
    all
}

pub fn differing(one: &Tree, other: &Tree) -> Vec<String> {
    let paths = one.keys().chain(other.keys().filter(|path| !one.contains_key(*path)));
    paths.filter(|path| one.get(*path) != other.get(*path)).map(|path| path.display().to_string()).collect()
}

#[track_caller]
pub fn assert_same(root: &Path, wanted: &Tree) {
    assert_eq!(differing(&tree(root), wanted), [""; 0]);
}

/// A repository with every kind of work that git cannot give back.
pub fn shop() -> Sandbox {
    let sandbox = Sandbox::with_uncommitted_work();
    sandbox.shell(
        r"printf '.env\n*.db\nnode_modules/\ndist/\n' > .gitignore; echo 'API_KEY=' > .env.example
        echo 'listen(3000)' > src/server.js; echo '# Shop' > README.md; echo 'to do' > Notes
        git add .gitignore .env.example src/server.js README.md; git commit -qm second
        echo 'route(orders, afternoon_of_work)' >> src/server.js
        echo 'API_KEY=sk-live-0a1b2c3d4e5f6a7b8c9d' > .env; chmod 600 .env; printf 'rows\0\377\001' > dev.db
        mkdir -p src/wip/deep src/wip/empty node_modules/left dist; echo module > node_modules/left/index.js
        echo built > dist/app.js; echo 'the cart' > src/wip/cart.js; echo 'a draft' > 'src/wip/deep/naïve draft.md'
        echo 'exit 0' > src/wip/run.sh; chmod 750 src/wip/run.sh src/wip/deep",
    );
    // On Windows that takes a privilege, and Wine has none.
    #[cfg(unix)]
    std::os::unix::fs::symlink("cart.js", sandbox.project.join("src/wip/link")).unwrap();
    sandbox
}

#[track_caller]
pub fn assert_passed(hook: Running) {
    assert_eq!(hook.finish().stdout, "");
}

/// What the agent was told.
#[track_caller]
pub fn refusal(hook: Running) -> String {
    let answer = hook.finish().json()["hookSpecificOutput"].clone();
    assert_eq!(answer["permissionDecision"], "deny");
    answer["permissionDecisionReason"].as_str().unwrap().to_owned()
}
