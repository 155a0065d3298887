//! One row for each agent.

use super::Role::{Credentials, Defaults, Hooks, Servers, Settings, Trust};
use super::Tool::{Edit, Fetch, Read, Search, Shell};
use super::{Agent, Base, Folder, Role, Scope};

pub const ALL: &[&Agent] = &[&CLAUDE_CODE, &CODEX, &GEMINI, &COPILOT, &CURSOR, &VSCODE, &CLAUDE_DESKTOP, &WINDSURF];

#[rustfmt::skip]
pub const CLAUDE_CODE: Agent = Agent {
    programs: "claude",
    folders: &[
        user([moved_by("CLAUDE_CONFIG_DIR", ".claude"); 3], "", &[(Hooks, "settings.json"), (Credentials, ".credentials.json")]),
        user([moved_by("CLAUDE_CONFIG_DIR", ""); 3], "", &[(Servers, ".claude.json")]),
        project(".claude", &[(Settings, "settings.local.json"), (Hooks, "settings.json")]),
        project("", &[(Servers, ".mcp.json")]),
        system(["/etc/claude-code", "/Library/Application Support/ClaudeCode", "C:/Program Files/ClaudeCode"],
            &[(Settings, "managed-settings.json")]),
    ],
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    off_switches: &["allowmanagedhooksonly:true", "strictpluginonlycustomization:true"],
    instructions: &["claude.md", "claude.local.md", ".claude/rules/"],
    tools: &[
        ("bash", Shell), ("powershell", Shell), ("Write", Edit), ("Edit", Edit), ("multiedit", Edit), ("notebookedit", Edit),
        ("Read", Read), ("Grep", Read), ("webfetch", Fetch), ("WebSearch", Search), ("Glob", Search), ("LS", Search),
    ],
    unchecked_tools: "Agent Task Skill SlashCommand TodoWrite AskUserQuestion EnterPlanMode ExitPlanMode",
    ..agent("claude-code", "Claude Code")
};

#[rustfmt::skip]
pub const CODEX: Agent = Agent {
    programs: "codex",
    folders: &[
        user([moved_by("CODEX_HOME", ".codex"); 3], "", &[(Hooks, "hooks.json"), (Servers, "config.toml"), (Credentials, "auth.json")]),
        project(".codex", &[(Hooks, "hooks.json"), (Servers, "config.toml")]),
        system(["/etc/codex", "/etc/codex", "C:/ProgramData/OpenAI/Codex"],
            &[(Settings, "requirements.toml"), (Settings, "managed_config.toml"), (Defaults, "config.toml")]),
    ],
    off_switches: &["hooks=false", "allow_managed_hooks_only=true"],
    instructions: &["agents.md", "agents.override.md"],
    tools: &[("apply_patch", Edit)],
    ..agent("codex", "Codex")
};

#[rustfmt::skip]
pub const GEMINI: Agent = Agent {
    programs: "gemini",
    folders: &[
        user([moved_by("GEMINI_CLI_HOME", ""); 3], ".gemini",
            &[(Hooks, "settings.json"), (Servers, "settings.json"), (Trust, "trustedFolders.json"), (Credentials, "oauth_creds.json")]),
        project(".gemini", &[(Hooks, "settings.json"), (Servers, "settings.json")]),
        system(["/etc/gemini-cli", "/Library/Application Support/GeminiCli", "C:/ProgramData/gemini-cli"],
            &[(Settings, "settings.json"), (Defaults, "system-defaults.json")]),
    ],
    project_variable: Some("GEMINI_PROJECT_DIR"),
    off_switches: &["hooksconfig:{enabled:false", "hooks:{enabled:false", "enablehooks:false", "do_not_trust"],
    instructions: &["gemini.md"],
    tools: &[("run_shell_command", Shell), ("web_fetch", Fetch)],
    ..agent("gemini", "Gemini CLI")
};

/// VS Code reads the same file.
const COPILOT_HOOKS: (Role, &str) = (Hooks, "hooks/handrail.json");

#[rustfmt::skip]
pub const COPILOT: Agent = Agent {
    programs: "copilot",
    folders: &[
        user([moved_by("COPILOT_HOME", ".copilot"); 3], "",
            &[COPILOT_HOOKS, (Servers, "mcp-config.json"), (Settings, "settings.json"), (Settings, "config.json")]),
        project(".github",
            &[COPILOT_HOOKS, (Servers, "mcp.json"), (Settings, "copilot/settings.local.json"), (Settings, "copilot/settings.json")]),
        system(["/etc/github-copilot", "/Library/Application Support/GitHubCopilot", "C:/Program Files/GitHubCopilot"],
            &[(Settings, "managed-settings.json")]),
    ],
    instructions: &[".github/copilot-instructions.md"],
    ..agent("copilot", "Copilot CLI")
};

pub const CURSOR: Agent = Agent {
    programs: "cursor-agent",
    folders: &[
        user(HOME, ".cursor", &[(Hooks, "hooks.json"), (Servers, "mcp.json")]),
        project(".cursor", &[(Hooks, "hooks.json"), (Servers, "mcp.json")]),
    ],
    instructions: &[".cursorrules", ".cursor/rules/"],
    tools: &[("shell", Shell)],
    ..agent("cursor", "Cursor")
};

const VSCODE_USER: &[(Role, &str)] =
    &[(Servers, "mcp.json"), (Servers, "profiles/*/mcp.json"), (Settings, "settings.json")];

pub const VSCODE: Agent = Agent {
    folders: &[
        user([Base { variable: Some("VSCODE_PORTABLE"), usual: None }; 3], "user-data/User", VSCODE_USER),
        user(APP_SETTINGS, "Code/User", VSCODE_USER),
        user(APP_SETTINGS, "Code - Insiders/User", VSCODE_USER),
        user(HOME, ".copilot", &[COPILOT_HOOKS]),
        project(".vscode", &[(Servers, "mcp.json"), (Settings, "settings.json")]),
        project(".github", &[COPILOT_HOOKS]),
        system(["/etc/vscode"; 3], &[(Settings, "policy.json")]),
    ],
    off_switches: &["usehooks:false", "chathooks:false", "/.copilot/hooks:false"],
    tools: &[("run_in_terminal", Shell)],
    ..agent("vscode", "VS Code")
};

#[rustfmt::skip]
pub const CLAUDE_DESKTOP: Agent = Agent {
    folders: &[
        user([NOWHERE, NOWHERE, moved_by("LOCALAPPDATA", "AppData/Local")], "Packages/Claude_*/LocalCache/Roaming/Claude",
            &[(Servers, "claude_desktop_config.json")]),
        user(APP_SETTINGS, "Claude", &[(Servers, "claude_desktop_config.json")]),
    ],
    ..agent("claude-desktop", "Claude Desktop")
};

pub const WINDSURF: Agent = Agent {
    folders: &[
        user([XDG_CONFIG, XDG_CONFIG, APPDATA], "devin", &[(Servers, "mcp_config.json")]),
        user(HOME, ".codeium/windsurf", &[(Servers, "mcp_config.json")]),
        project(".windsurf", &[]),
    ],
    instructions: &[".windsurfrules"],
    ..agent("windsurf", "Windsurf")
};

const NOWHERE: Base = Base { variable: None, usual: None };
const XDG_CONFIG: Base = moved_by("XDG_CONFIG_HOME", ".config");
const APPDATA: Base = moved_by("APPDATA", "AppData/Roaming");
const HOME: [Base; 3] = [at(""); 3];
/// Where desktop apps keep their settings.
const APP_SETTINGS: [Base; 3] = [XDG_CONFIG, at("Library/Application Support"), APPDATA];

const fn agent(id: &'static str, name: &'static str) -> Agent {
    Agent {
        id,
        name,
        programs: "",
        folders: &[],
        project_variable: None,
        off_switches: &[],
        instructions: &[],
        tools: &[],
        unchecked_tools: "",
    }
}

const fn at(path: &'static str) -> Base {
    Base { variable: None, usual: Some(path) }
}

const fn moved_by(variable: &'static str, usual: &'static str) -> Base {
    Base { variable: Some(variable), usual: Some(usual) }
}

const fn user(bases: [Base; 3], path: &'static str, files: &'static [(Role, &str)]) -> Folder {
    Folder { scope: Scope::User, bases, path, files }
}

const fn project(path: &'static str, files: &'static [(Role, &str)]) -> Folder {
    Folder { scope: Scope::Project, bases: [at(""); 3], path, files }
}

const fn system([linux, mac, windows]: [&'static str; 3], files: &'static [(Role, &str)]) -> Folder {
    Folder { scope: Scope::System, bases: [at(linux), at(mac), at(windows)], path: "", files }
}
