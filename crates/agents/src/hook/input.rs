//! A tool's arguments. What the action is made of is taken out, and the rest are its options.

use handrail_analysis::{FileEdit, Operation, Replacement, patch, search, shell_word};
use handrail_base::agents::Agent;
use handrail_base::json;
use handrail_base::text::listed;
use serde_json::{Map, Value};

use super::{Event, McpName, PayloadError, PendingCall, Wants, field};

type Taken = Result<Vec<Operation>, PayloadError>;

/// Why arguments that came as JSON inside a text are refused, as they would be in the payload itself.
pub fn refusal(payload: &Value) -> Option<serde_json::Error> {
    let text = ["tool_input", "toolArgs"].into_iter().find_map(|name| field(payload, name))?;
    json::read(text.as_bytes()).err().filter(serde_json::Error::is_data)
}

/// The call in a payload that its dialect cannot read, as a tool of the agent's own. The rest of the payload is left
/// out, since it may contain a server's secrets.
pub fn raw_call(caller: &crate::Client, payload: &Value) -> Option<handrail_analysis::Action> {
    let tool = ["tool_name", "toolName"].into_iter().find_map(|name| field(payload, name))?.to_owned();
    let arguments =
        ["tool_input", "toolArgs"].into_iter().find_map(|name| payload.get(name)).cloned().unwrap_or_default();
    let operation =
        Operation::Tool { app: caller.id.to_owned(), tool, arguments, annotations: None, folders: Vec::new() };
    Some(handrail_analysis::Action { operation, cwd: field(payload, "cwd").map(String::from) })
}

pub struct Input<'a> {
    pub tool: &'a str,
    fields: Map<String, Value>,
    /// Set when the arguments are a text and not an object, as a patch can be.
    bare: Option<String>,
    pub cwd: Option<String>,
    pub started_in: Option<String>,
}

impl<'a> Input<'a> {
    /// Some agents send the arguments as JSON inside a text.
    pub fn new(payload: &Value, tool: &'a str, arguments: Option<&Value>) -> Self {
        let (fields, bare) = match arguments {
            Some(Value::Object(fields)) => (fields.clone(), None),
            Some(Value::String(text)) => match json::read(text.as_bytes()) {
                Ok(Value::Object(fields)) => (fields, None),
                _ => (Map::new(), Some(text.clone())),
            },
            _ => (Map::new(), None),
        };
        Self { tool, fields, bare, cwd: field(payload, "cwd").map(String::from), started_in: None }
    }

    pub fn has(&self, name: &str) -> bool {
        self.fields.get(name).is_some_and(Value::is_string)
    }

    pub fn is(&self, name: &str, text: &str) -> bool {
        self.fields.get(name).is_some_and(|value| value == text)
    }

    /// The one that is given, of several names for one argument.
    pub fn first_of(&self, names: &[&'static str]) -> &'static str {
        names.iter().find(|name| self.has(name)).or(names.first()).copied().unwrap_or_default()
    }

    /// Sets the call's own environment variables at the start of its command, where the analysis sees them.
    pub fn export(&mut self, variables: &str, command: &str) {
        let given = self.fields.get(variables).and_then(Value::as_object).into_iter().flatten();
        let line = |(name, value): (&String, &Value)| {
            Some(format!("export {}={}\n", shell_word(name), shell_word(value.as_str()?)))
        };
        let lines: String = given.filter_map(line).collect();
        if let Some(Value::String(text)) = self.fields.get_mut(command) {
            text.insert_str(0, &lines);
        }
    }

    pub fn text(&mut self, name: &str) -> Result<String, PayloadError> {
        match self.fields.remove(name) {
            Some(Value::String(text)) => Ok(text),
            _ => Err(PayloadError::NoArgument { tool: self.tool.to_owned(), name: name.to_owned() }),
        }
    }

    pub fn discard(&mut self, name: &str) {
        self.fields.remove(name);
    }

    /// A list, or one value in its place.
    pub fn list(&mut self, name: &str) -> Vec<Value> {
        match self.fields.remove(name) {
            Some(Value::Array(items)) => items,
            other => other.into_iter().collect(),
        }
    }

    fn texts(&mut self, name: &str) -> impl Iterator<Item = String> + use<> {
        self.list(name).into_iter().filter_map(|item| item.as_str().filter(|text| !text.is_empty()).map(String::from))
    }

    /// The call runs in the folder that this argument names, if it is given.
    pub fn move_to(&mut self, name: &str) {
        if let Ok(folder) = self.text(name) {
            self.started_in = self.started_in.take().or(self.cwd.clone());
            self.cwd = Some(handrail_base::paths::join(self.cwd.as_deref().unwrap_or("/"), &folder));
        }
    }

    pub fn shell(&mut self, command: &str) -> Taken {
        // The agent's own words about a command do not decide what runs.
        self.fields.retain(|name, _| !matches!(name.as_str(), "description" | "explanation" | "goal"));
        Ok(vec![Operation::Shell { command: self.text(command)? }])
    }

    pub fn write(&mut self, path: &str, content: &str) -> Taken {
        let (path, content) = (self.text(path)?, Some(self.text(content).unwrap_or_default()));
        Ok(vec![Operation::Edit(FileEdit { path, content, ..FileEdit::default() })])
    }

    pub fn replace(&mut self, path: &str, old: &str, new: &str) -> Taken {
        Ok(vec![Operation::Edit(self.replacement(path, old, new)?)])
    }

    pub fn replacement(&mut self, path: &str, old: &str, new: &str) -> Result<FileEdit, PayloadError> {
        // A text that is left out is empty, and the rules about the path still apply.
        let [old, new] = [old, new].map(|name| self.text(name).unwrap_or_default());
        Ok(FileEdit { path: self.text(path)?, replace: vec![Replacement { old, new }], ..FileEdit::default() })
    }

    /// For a tool that takes a list of changes to one file.
    pub fn replacements(&mut self, path: &str, list: &str, old: &str, new: &str) -> Taken {
        let mut changes = self.list(list);
        if self.has(new) || changes.is_empty() {
            changes.push(serde_json::json!({old: self.text(old).unwrap_or_default(), new: self.text(new)?}));
        }
        let replacement = |change: &Value| {
            let missing = || PayloadError::NoArgument { tool: self.tool.to_owned(), name: new.to_owned() };
            let new = change.get(new).and_then(Value::as_str).ok_or_else(missing)?.to_owned();
            Ok(Replacement { old: field(change, old).unwrap_or_default().to_owned(), new })
        };
        let replace = changes.iter().map(replacement).collect::<Result<_, _>>()?;
        Ok(vec![Operation::Edit(FileEdit { path: self.text(path)?, replace, ..FileEdit::default() })])
    }

    pub fn insert(&mut self, path: &str, new: &str) -> Taken {
        self.replace(path, "", new)
    }

    pub fn delete(&mut self, path: &str) -> Taken {
        Ok(vec![Operation::Edit(FileEdit { path: self.text(path)?, delete: true, ..FileEdit::default() })])
    }

    pub fn patch(&mut self, name: &str) -> Taken {
        let text = self.bare.take().map_or_else(|| self.text(name), Ok)?;
        Ok(vec![Operation::Patch { files: patch::files(&text).ok_or(PayloadError::EmptyPatch)? }])
    }

    pub fn read(&mut self, path: &str) -> Taken {
        Ok(vec![Operation::Read { path: self.text(path)? }])
    }

    /// A search prints the lines that it finds, so it reads whatever its paths or its filter point at.
    pub fn searches(&mut self, paths: &str, filter: &str) -> Taken {
        let mut paths: Vec<_> = self.texts(paths).collect();
        let prints_lines = self.fields.get("output_mode").is_none_or(|mode| mode == "content");
        let filter = self.fields.get(filter).and_then(Value::as_str).filter(|_| prints_lines).unwrap_or_default();
        let folders = paths.iter().map(|folder| Some(folder.as_str())).chain(paths.is_empty().then_some(None));
        let patterns: Vec<_> = folders.filter_map(|folder| search::pattern_in(folder, filter)).collect();
        paths.extend(patterns);
        Ok(paths.into_iter().map(|path| Operation::Read { path }).collect())
    }

    pub fn reads(&mut self, paths: &str) -> Taken {
        Ok(self.texts(paths).map(|path| Operation::Read { path }).collect())
    }

    pub fn fetch(&mut self, url: &str) -> Taken {
        Ok(vec![Operation::Fetch { url: self.text(url)? }])
    }

    pub fn fetches(&mut self, urls: &str) -> Taken {
        Ok(self.texts(urls).map(|url| Operation::Fetch { url }).collect())
    }

    /// Fills in the value that the tool takes when an argument is left out.
    pub fn default_to(&mut self, name: &str, value: &str) {
        self.fields.entry(name).or_insert(value.into());
    }

    pub fn is_bare(&self) -> bool {
        self.bare.is_some()
    }

    pub fn before(self, operations: Vec<Operation>) -> Event {
        if operations.is_empty() {
            return Event::Other;
        }
        let (wants, options) = (Wants::Operations(operations), Value::Object(self.fields));
        Event::Before(Box::new(PendingCall { wants, cwd: self.cwd, started_in: self.started_in, options }))
    }

    /// A tool of the agent's own that has no translation is analysed as an MCP tool is, with the agent as its server.
    /// `bookkeeping` lists the tools, beside those in the agent's row, that change nothing outside its own session.
    pub fn before_other(mut self, agent: &Agent, bookkeeping: &[&str]) -> Event {
        if bookkeeping.iter().chain([&agent.unchecked_tools]).any(|list| listed(list, self.tool)) {
            return Event::Other;
        }
        let arguments = self.bare.take().map_or(Value::Object(std::mem::take(&mut self.fields)), Value::String);
        let call = Operation::Tool {
            app: agent.id.to_owned(),
            tool: self.tool.to_owned(),
            arguments,
            annotations: None,
            folders: Vec::new(),
        };
        self.before(vec![call])
    }

    /// The agent's own tool for reading an MCP resource makes the request that a guard would check.
    pub fn before_resource(mut self) -> Event {
        let server = self.text("server").unwrap_or_default();
        self.before_mcp(McpName::Exact { server, tool: "resources/read".to_owned() })
    }

    /// For a tool whose name is its server's and its own, with `separator` between them.
    pub fn before_joined(self, both: &str, separator: &'static str) -> Event {
        self.before_mcp(McpName::Joined { both: both.to_owned(), separator })
    }

    pub fn before_mcp(self, name: McpName) -> Event {
        let wants = Wants::Mcp { name, arguments: self.bare.map_or(Value::Object(self.fields), Value::String) };
        Event::Before(Box::new(PendingCall { wants, cwd: self.cwd, started_in: self.started_in, options: Value::Null }))
    }
}
