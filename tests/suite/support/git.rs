//! Real repositories, in a sandbox.

use super::{Run, Sandbox};

impl Sandbox {
    /// Its project is a repository with a changed `src/app.py`, and untracked `src/new.py` and `scratch.txt`.
    pub fn with_uncommitted_work() -> Self {
        let sandbox = Self::new();
        sandbox
            .write(".gitconfig", "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n");
        sandbox.write("project/src/app.py", "print(1)\n");
        sandbox.shell("git init -q; git add -A; git commit -qm first");
        sandbox.write("project/src/app.py", "print(2)\n");
        sandbox.write("project/src/new.py", "print(3)\n");
        sandbox.write("project/scratch.txt", "notes\n");
        sandbox
    }

    /// For setting a test up. Gives what the commands print.
    #[track_caller]
    pub fn shell(&self, commands: &str) -> String {
        self.command("sh").args(["-ec", commands]).run().succeeded().stdout
    }
}
