//! One file and one row for each tool.

mod check_action;
mod find_rules;
mod get_workflow;
mod list_workflows;
mod report_override;
mod rule;

use rmcp::model::ToolAnnotations;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Backend, Result, schema};

pub const ALL: &[Row] = &[
    row::<list_workflows::ListWorkflows>(),
    row::<get_workflow::GetWorkflow>(),
    row::<find_rules::FindRules>(),
    row::<check_action::CheckAction>(),
    row::<report_override::ReportOverride>(),
];

pub fn is_tool(name: &str) -> bool {
    ALL.iter().any(|row| row.name == name)
}

pub struct Caller<'a> {
    pub backend: &'a dyn Backend,
    pub agent: &'a str,
}

/// The type is the tool's arguments, and the comments on its fields describe them to the model.
trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const TITLE: &str;
    const DESCRIPTION: &str;
    const READ_ONLY: bool = true;
    type Output: Serialize + JsonSchema;

    fn run(self, caller: &Caller) -> Result<Self::Output>;
}

pub struct Row {
    pub name: &'static str,
    pub describe: fn() -> rmcp::model::Tool,
    pub run: fn(&Caller, Value) -> Result<Value>,
}

const fn row<T: Tool>() -> Row {
    Row {
        name: T::NAME,
        describe: || {
            let hints = ToolAnnotations::new().read_only(T::READ_ONLY).destructive(false).idempotent(T::READ_ONLY);
            rmcp::model::Tool::new(T::NAME, T::DESCRIPTION, schema::input::<T>())
                .with_title(T::TITLE)
                .with_raw_output_schema(schema::output::<T::Output>())
                .with_annotations(hints.open_world(false))
        },
        run: |caller, arguments| {
            let tool: T =
                serde_json::from_value(arguments).map_err(|why| format!("The arguments do not fit: {why}."))?;
            serde_json::to_value(tool.run(caller)?).map_err(|why| why.to_string())
        },
    }
}
