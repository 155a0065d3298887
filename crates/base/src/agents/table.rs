//! One row for each agent.

use super::Role::{Credentials, Defaults, Hooks, Manifest, Servers, Settings, Trust, WorkLog};
use super::Tool::{Edit, Fetch, Read, Search, Shell};
use super::{Agent, Base, Folder, Role, Scope};

#[rustfmt::skip]
pub const ALL: &[&Agent] = &[
    &CLAUDE_CODE, &CODEX, &GEMINI, &COPILOT, &CURSOR, &VSCODE, &CLAUDE_DESKTOP, &WINDSURF, &QWEN, &OPENCODE, &PI,
    &OPENCLAW, &CLINE, &VIBE, &KIMI, &KILO, &DROID, &AMP, &CRUSH, &GOOSE, &CUSTOM,
];

#[rustfmt::skip]
pub const CLAUDE_CODE: Agent = Agent {
    programs: "claude",
    folders: &[
        user([moved_by("CLAUDE_CONFIG_DIR", ".claude"); 3], "", &[(Hooks, "settings.json"), (Credentials, ".credentials.json"),
            (WorkLog, "projects/*/*.jsonl")]),
        user([moved_by("CLAUDE_CONFIG_DIR", ""); 3], "", &[(Servers, ".claude.json")]),
        project(".claude", &[(Settings, "settings.local.json"), (Hooks, "settings.json")]),
        project("", &[(Servers, ".mcp.json")]),
        system(["/etc/claude-code", "/Library/Application Support/ClaudeCode", "C:/Program Files/ClaudeCode"],
            &[(Settings, "managed-settings.json")]),
    ],
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    off_switches: &["allowmanagedhooksonly:true", "strictpluginonlycustomization:true"],
    off_variables: "CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE",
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
        user([moved_by("CODEX_HOME", ".codex"); 3], "", &[(Hooks, "hooks.json"), (Servers, "config.toml"), (Credentials, "auth.json"),
            (WorkLog, "sessions/*/*/*/*.jsonl")]),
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
            &[(Hooks, "settings.json"), (Servers, "settings.json"), (Trust, "trustedFolders.json"), (Credentials, "oauth_creds.json"),
            (WorkLog, "tmp/*/chats/*.jsonl")]),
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
            &[COPILOT_HOOKS, (Servers, "mcp-config.json"), (Settings, "settings.json"), (Settings, "config.json"),
            (WorkLog, "session-state/*/events.jsonl")]),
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
        user(HOME, ".codeium/windsurf", &[(Hooks, "hooks.json"), (Servers, "mcp_config.json")]),
        project(".windsurf", &[]),
    ],
    instructions: &[".windsurfrules"],
    ..agent("windsurf", "Windsurf")
};

#[rustfmt::skip]
pub const QWEN: Agent = Agent {
    programs: "qwen",
    folders: &[
        user([moved_by("QWEN_HOME", ".qwen"); 3], "",
            &[(Hooks, "settings.json"), (Servers, "settings.json"), (Credentials, "oauth_creds.json"),
            (WorkLog, "projects/*/chats/*.jsonl")]),
        project(".qwen", &[(Hooks, "settings.json"), (Servers, "settings.json")]),
        system(["/etc/qwen-code", "/Library/Application Support/QwenCode", "C:/ProgramData/qwen-code"],
            &[(Settings, "settings.json"), (Defaults, "system-defaults.json")]),
    ],
    project_variable: Some("QWEN_PROJECT_DIR"),
    off_variables: "QWEN_CODE_SIMPLE QWEN_CODE_SAFE_MODE",
    instructions: &["qwen.md"],
    ..agent("qwen", "Qwen Code")
};

#[rustfmt::skip]
pub const OPENCODE: Agent = Agent {
    programs: "opencode opencode2",
    folders: &[
        user([XDG_CONFIG; 3], "opencode", &[(Hooks, "plugins/handrail.js"), (Servers, "opencode.json"), (Servers, "opencode.jsonc")]),
        user([XDG_DATA; 3], "opencode", &[(Credentials, "auth.json"), (WorkLog, "log/*.log")]),
        project("", &[(Servers, "opencode.json"), (Servers, "opencode.jsonc")]),
        project(".opencode", &[(Servers, "opencode.json"), (Servers, "opencode.jsonc")]),
    ],
    off_variables: "OPENCODE_PURE",
    off_flags: "--pure",
    inner_call_mark: Some("/"),
    ..agent("opencode", "OpenCode")
};

#[rustfmt::skip]
pub const PI: Agent = Agent {
    programs: "pi",
    folders: &[
        user([moved_by("PI_CODING_AGENT_DIR", ".pi/agent"); 3], "",
            &[(Hooks, "extensions/handrail.js"), (Servers, "mcp.json"), (Settings, "settings.json"), (Credentials, "auth.json"),
            (WorkLog, "sessions/*/*.jsonl")]),
        project(".pi", &[(Servers, "mcp.json"), (Settings, "settings.json")]),
    ],
    off_flags: "--no-extensions -ne",
    inner_call_mark: Some("/"),
    ..agent("pi", "Pi")
};

#[rustfmt::skip]
pub const OPENCLAW: Agent = Agent {
    programs: "openclaw",
    folders: &[user([moved_by("OPENCLAW_STATE_DIR", ".openclaw"); 3], "", &[
        (Hooks, "extensions/handrail/index.js"), (Manifest, "extensions/handrail/openclaw.plugin.json"),
        (Servers, "openclaw.json"), (Settings, "openclaw.json"),
    ])],
    config_variables: "OPENCLAW_CONFIG_PATH OPENCLAW_HOME OPENCLAW_PROFILE",
    off_flags: "--profile --dev",
    off_switches: &["plugins:{enabled:false", "handrail:{enabled:false"],
    inner_call_mark: Some("tool_search_code:"),
    ..agent("openclaw", "OpenClaw")
};

const CLINE_DATA: &[(Role, &str)] = &[
    (Servers, "settings/cline_mcp_settings.json"),
    (Settings, "settings/global-settings.json"),
    (Credentials, "settings/providers.json"),
    (WorkLog, "logs/hooks.jsonl"),
];

#[rustfmt::skip]
pub const CLINE: Agent = Agent {
    programs: "cline",
    folders: &[
        user([moved_by("CLINE_DIR", ".cline"); 3], "", &[(Hooks, "plugins/handrail.js")]),
        user([Base { variable: Some("CLINE_DATA_DIR"), usual: None }; 3], "", CLINE_DATA),
        user([moved_by("CLINE_DIR", ".cline"); 3], "data", CLINE_DATA),
    ],
    config_variables: "CLINE_GLOBAL_SETTINGS_PATH",
    instructions: &[".clinerules", ".clinerules/"],
    tools: &[("run_commands", Shell)],
    ..agent("cline", "Cline")
};

#[rustfmt::skip]
pub const VIBE: Agent = Agent {
    programs: "vibe",
    folders: &[
        user([moved_by("VIBE_HOME", ".vibe"); 3], "", &[(Hooks, "hooks.toml"), (Servers, "config.toml"), (Credentials, ".env"),
            (WorkLog, "logs/session/unified/*/journal/*.jsonl")]),
        project(".vibe", &[(Settings, "hooks.toml"), (Servers, "config.toml")]),
    ],
    // Of two hooks with one name, only the project's runs.
    off_switches: &["name=handrail-pre_tool"],
    inner_call_mark: Some("typescript:"),
    ..agent("vibe", "Mistral Vibe")
};

#[rustfmt::skip]
pub const KIMI: Agent = Agent {
    programs: "kimi",
    folders: &[
        user([moved_by("KIMI_CODE_HOME", ".kimi-code"); 3], "", &[(Hooks, "config.toml"), (Servers, "mcp.json"), (Credentials, "credentials"),
            (WorkLog, "sessions/*/*/agents/*/wire.jsonl")]),
        project(".kimi-code", &[(Servers, "mcp.json")]),
    ],
    ..agent("kimi", "Kimi Code")
};

#[rustfmt::skip]
pub const KILO: Agent = Agent {
    programs: "kilo kilocode",
    folders: &[
        user([XDG_CONFIG; 3], "kilo", &[(Hooks, "plugins/handrail.js"), (Servers, "kilo.json"), (Servers, "kilo.jsonc")]),
        user([XDG_DATA; 3], "kilo", &[(Credentials, "auth.json"), (WorkLog, "log/*.log")]),
        project("", &[(Servers, "kilo.json"), (Servers, "kilo.jsonc")]),
    ],
    off_variables: "KILO_PURE",
    off_flags: "--pure",
    ..agent("kilo", "Kilo")
};

#[rustfmt::skip]
pub const DROID: Agent = Agent {
    programs: "droid",
    folders: &[
        user([moved_by("FACTORY_HOME_OVERRIDE", ""); 3], ".factory", &[
            (Hooks, "hooks.json"), (Servers, "mcp.json"), (Settings, "settings.json"), (Settings, "hooks/hooks.json"),
            (Credentials, "auth.json"), (Credentials, "auth.v2.file"), (Credentials, "auth.v2.key"),
            (WorkLog, "sessions/*/*.jsonl"),
        ]),
        project(".factory", &[(Settings, "hooks.json"), (Settings, "settings.json"), (Servers, "mcp.json")]),
    ],
    project_variable: Some("FACTORY_PROJECT_DIR"),
    off_switches: &["hooksdisabled:true"],
    ..agent("droid", "Droid")
};

pub const AMP: Agent = Agent {
    programs: "amp",
    folders: &[
        user([XDG_CONFIG; 3], "amp", &[(Hooks, "plugins/handrail.ts"), (Servers, "settings.json")]),
        user([XDG_DATA; 3], "amp", &[(Credentials, "secrets.json")]),
    ],
    ..agent("amp", "Amp")
};

pub const CRUSH: Agent = Agent {
    programs: "crush",
    folders: &[
        user([XDG_CONFIG; 3], "crush", &[(Hooks, "crush.json"), (Servers, "crush.json")]),
        project("", &[(Servers, "crush.json"), (Servers, ".crush.json")]),
    ],
    project_variable: Some("CRUSH_PROJECT_DIR"),
    instructions: &["crush.md"],
    ..agent("crush", "Crush")
};

#[rustfmt::skip]
pub const GOOSE: Agent = Agent {
    programs: "goose",
    folders: &[
        user([XDG_CONFIG, XDG_CONFIG, NOWHERE], "goose", &[(Settings, "settings.json"), (Credentials, "secrets.yaml")]),
        user([NOWHERE, NOWHERE, APPDATA], "Block/goose/config", &[]),
        user([moved_by("GOOSE_PATH_ROOT", ""); 3], ".agents/plugins/handrail", &[(Hooks, "hooks/hooks.json"), (Manifest, "plugin.json")]),
        project(".config/goose", &[(Settings, "settings.local.json"), (Settings, "settings.json")]),
        project(".agents/plugins/handrail", &[(Manifest, "plugin.json")]),
    ],
    instructions: &[".goosehints"],
    ..agent("goose", "Goose")
};

/// Whatever calls the hook with the neutral payload.
pub const CUSTOM: Agent = agent("custom", "Custom agent");

const NOWHERE: Base = Base { variable: None, usual: None };
const XDG_CONFIG: Base = moved_by("XDG_CONFIG_HOME", ".config");
const XDG_DATA: Base = moved_by("XDG_DATA_HOME", ".local/share");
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
        off_variables: "",
        config_variables: "",
        off_flags: "",
        instructions: &[],
        tools: &[],
        unchecked_tools: "",
        inner_call_mark: None,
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
