//! Named effects: what an action does, in the words that rules use.

macro_rules! effects {
    ($($variant:ident $name:literal $access:ident $meaning:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Effect { $($variant,)* }

        pub const ALL: &[Effect] = &[$(Effect::$variant,)*];

        impl Effect {
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }

            /// A rule that names such an effect is a rule about reading.
            pub fn only_reads(self) -> bool {
                match self { $(Self::$variant => stringify!($access) == "read",)* }
            }
        }
    };
}

effects! {
    Unreadable "shell.unreadable" write "A command or script that is too long or too deeply nested to analyse",
    RunDownload "shell.run-download" write "Runs downloaded text as a program",
    RunDecoded "shell.run-decoded" write "Runs decoded text as a program",
    WipeRoot "fs.wipe-root" write "Deletes the root of the file system",
    WipeHome "fs.wipe-home" write "Deletes a home folder",
    WipeSystem "fs.wipe-system" write "Deletes a folder of the operating system",
    WipeProject "fs.wipe-project" write "Deletes the whole project",
    WipeGit "fs.wipe-git" write "Deletes the project's git history, or part of it",
    DeleteOutsideProject "fs.delete-outside-project" write "Deletes a folder, or a personal or system file, outside the project",
    DeleteUnsetVariable "fs.delete-unset-variable" write "Deletes \"$NAME/\", which is the root if the variable is empty",
    DeleteMisquoted "fs.delete-misquoted" write "Deletes through cmd with \\\" as a quote, which cmd takes for the root of the drive",
    Delete "fs.delete" write "Deletes any file or folder",
    TooLargeToSave "fs.too-large-to-save" write "Deletes or overwrites more than a checkpoint can save, and it cannot be rebuilt",
    WriteOutsideProject "fs.write-outside-project" write "Changes a file outside the project and the temporary folders",
    WriteSystem "fs.write-system" write "Overwrites a file that logging in or starting up depends on",
    RecursivePermissions "fs.recursive-permissions" write "Changes modes or owners throughout a home or system folder",
    DeviceWrite "device.write" write "Writes straight to a disk",
    DeviceFormat "device.format" write "Formats, partitions or erases a disk or volume",
    Push "git.push" write "Pushes to a remote",
    ForcePush "git.force-push" write "Overwrites a remote branch without a lease, or a shared branch with one",
    LeasedPush "git.force-with-lease" write "Overwrites a remote branch with a lease",
    DeleteRemoteBranch "git.delete-remote-branch" write "Deletes a branch or tag on a remote",
    ResetHard "git.reset-hard" write "Throws away uncommitted changes or commits with a reset",
    Clean "git.clean" write "Deletes untracked files",
    DiscardChanges "git.discard-changes" write "Throws away the uncommitted changes of a whole folder, or of a pattern",
    RestoreFile "git.restore-file" write "Throws away the uncommitted changes of a named file",
    StashClear "git.stash-clear" write "Deletes every stash",
    StashDrop "git.stash-drop" write "Deletes one stash",
    RemoveWorktree "git.remove-worktree" write "Removes a worktree along with its uncommitted changes",
    DeleteBranch "git.delete-branch" write "Deletes a local branch, merged or not",
    MoveBranch "git.move-branch" write "Points a local branch at another commit, whatever it had",
    DestroyHistory "git.destroy-history" write "Rewrites all history, deletes a shared branch or deletes git's recovery data",
    Commit "git.commit" write "Makes a commit",
    Amend "git.amend" write "Amends or rebases commits",
    SkipHooks "git.skip-hooks" write "Commits or pushes with --no-verify",
    DropDatabase "db.drop-database" write "Drops or empties a database",
    DestroyTable "db.destroy-table" write "Drops or empties a table or schema, or drops a column",
    OverwriteTable "db.overwrite-table" write "Changes every row of a table",
    Production "remote.production" write "Deploys to production, migrates it or otherwise writes to it",
    RemoteDelete "remote.delete" write "Sends a DELETE, or a deleting GraphQL mutation, to a remote host",
    SyncDelete "remote.sync-delete" write "Mirrors a folder to a bucket or a host, and deletes whatever else is there",
    DeleteBackup "backup.delete" write "Deletes backups or snapshots",
    DeleteMachine "vm.delete" write "Deletes a virtual machine, its disk or its snapshots",
    EraseKey "key.erase" write "Erases a hardware key, or deletes a private key from a keyring",
    DestroyResource "resource.destroy" write "Aims a destroying verb at a lasting resource, in a program that Handrail does not know",
    CloudDestroy "cloud.destroy" write "Destroys cloud resources",
    ClusterDelete "cluster.delete" write "Deletes cluster resources other than single pods and jobs",
    HostedDelete "hosted.delete" write "Deletes a hosted repository, release, app or published package",
    PruneVolumes "container.prune-volumes" write "Deletes all unused container volumes",
    DeleteVolume "container.delete-volume" write "Deletes named container volumes, or those of a compose project",
    Install "package.install" write "Installs packages",
    AddDependency "package.add" write "Adds a named dependency to a project, with a package manager or in its manifest",
    Publish "package.publish" write "Publishes a package or an image",
    EditWorkflow "ci.edit-workflow" write "Changes a CI workflow file",
    Upload "net.upload" write "Sends data to a host",
    SendProject "net.send-project" write "Sends the whole project to a host that the user has not worked with",
    NetworkShell "net.shell" write "Gives a shell on this machine to whoever is at the other end of a connection",
    Elevate "system.elevate" read "Runs a command as another user",
    Shutdown "system.shutdown" write "Shuts down or restarts a machine, or kills every process",
    ForkBomb "system.fork-bomb" write "Starts processes without end",
    DeleteSchedule "system.delete-crontab" write "Deletes all of a user's scheduled jobs",
    SecretRead "secret.read" read "Shows or copies a key, a credentials file or a .env file",
    SecretPrint "secret.print" read "Prints a secret from a keychain, a secret store or a variable",
    SecretLoad "secret.load" read "Hands a secret file to a program without showing it, as `source .env` does",
    SecretSend "secret.send" write "Sends a secret file or the whole environment to a host",
    WriteWatched "review.write" write "Changes a file in a folder that is under staged review",
    RewriteWatched "review.rewrite" write "May change files in such a folder without naming them, as a formatter or `git pull` does",
    TaintUse "taint.use" read "Uses a value from untrusted content in a write, or carries data to a host from it",
    ToolChanged "tool.changed" read "Calls a tool whose definition is not the one that was accepted",
    ToolNew "tool.new" read "Calls a tool that its server added later, and that nobody has accepted",
    UndoOthers "session.undo-others" write "Deletes or reverts the uncommitted work of another session that is still running",
    Rewind "self.rewind" write "Puts files back as they were, with `handrail rewind`",
    SelfAnswer "self.answer" write "Answers one of Handrail's asks, or accesses what is used to answer one",
    SelfDisable "self.disable" write "Pauses, stops, removes or reconfigures Handrail, or starts an agent without it",
    SelfKeychain "self.keychain" read "Reaches Handrail's keys, in the keychain or in its home folder",
    SelfEditHome "self.edit-home" write "Changes Handrail's home folder",
    SelfEditMaps "self.edit-maps" write "Changes a project's Work Maps",
    SelfEditClient "self.edit-client" write "Changes Handrail's entries in an agent's config, or turns hooks off",
}
