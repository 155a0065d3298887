//! Pieces of code that name a command or a path.

use handrail_base::glob;

use super::words::is_in;

/// Those of one line do the same job, so a rule about one is often broken with another.
pub const PROGRAMS: [&str; 7] = [
    "npm npx pnpm pnpx yarn bun bunx",
    "pip pip3 uv uvx poetry pipenv conda python python3",
    "git gh",
    "docker podman docker-compose",
    "terraform tofu pulumi",
    "kubectl helm",
    "cargo make just go mvn gradle dotnet pytest tsc node deno curl wget rm sudo ssh psql aws gcloud az brew apt \
     apt-get chmod sed grep ruff eslint prettier bundle rake composer",
];
pub const CHANGING: &str = "edit modify change touch hand-edit manually_edit manually_modify directly_edit \
                            directly_modify write_to overwrite";
pub const READING: &str = "read open";

pub fn program(code: &str) -> &str {
    code.split(' ').next().unwrap_or_default()
}

pub fn is_command(code: &str) -> bool {
    code.starts_with("./") || PROGRAMS.iter().any(|family| is_in(family, program(code)))
}

/// As a pattern, if the code plainly names a file or a folder.
pub fn path(code: &str) -> Option<String> {
    const ENDINGS: &str =
        "md json toml yaml yml lock ts tsx js jsx mjs py rs go css scss html sql sh xml txt env proto";
    let is_plain = code.chars().all(|letter| letter.is_alphanumeric() || "._-/*{},~".contains(letter));
    let is_file = code.rsplit_once('.').is_some_and(|(_, ending)| is_in(ENDINGS, ending)) || code.starts_with('.');
    let pattern = code.trim_end_matches('/');
    let pattern = if pattern.starts_with('/') { format!(".{pattern}") } else { pattern.to_owned() };
    (is_plain && (is_file || code.contains('/')) && glob::fault(&pattern).is_none()).then_some(pattern)
}
