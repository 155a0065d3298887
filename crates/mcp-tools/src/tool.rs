//! What a tool is. `Here` is what a program's own tools need beyond the backend; the shared tools need nothing.

use std::sync::Arc;

use rmcp::model::ToolAnnotations;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Backend, Result, schema};

pub struct Caller<'a, Here = ()> {
    pub backend: &'a dyn Backend,
    pub agent: &'a str,
    pub here: &'a Here,
}

/// The type is the tool's arguments, and the comments on its fields describe them to the model.
pub trait Tool<Here = ()>: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const TITLE: &str;
    const DESCRIPTION: &str;
    /// A line for the server's instructions, which names the tool and says when to call it.
    const WHEN: &str = "";
    const READ_ONLY: bool = true;
    type Output: Serialize + JsonSchema;

    fn run(self, caller: &Caller<Here>) -> Result<Self::Output>;
}

pub struct Row<Here = ()> {
    pub name: &'static str,
    pub description: &'static str,
    when: &'static str,
    describe: fn() -> rmcp::model::Tool,
    run: fn(&Caller<Here>, Value) -> Result<Value>,
}

pub const fn row<T: Tool<Here>, Here>() -> Row<Here> {
    Row {
        name: T::NAME,
        description: T::DESCRIPTION,
        when: T::WHEN,
        describe: || {
            let hints = ToolAnnotations::new().read_only(T::READ_ONLY).destructive(false).idempotent(T::READ_ONLY);
            rmcp::model::Tool::new(T::NAME, T::DESCRIPTION, schema::input::<T>())
                .with_title(T::TITLE)
                .with_raw_output_schema(schema::output::<T::Output>())
                .with_annotations(hints.open_world(false))
        },
        run: |caller, arguments| {
            let tool: T =
                serde_json::from_value(arguments).map_err(|why| format!("The arguments are not valid: {why}."))?;
            Ok(serde_json::to_value(tool.run(caller)?)?)
        },
    }
}

type Run = dyn Fn(&dyn Backend, &str, Value) -> Result<Value> + Send + Sync;

/// A row together with its `Here`, so that rows of different kinds fit one list.
#[derive(Clone)]
pub struct Served {
    pub name: &'static str,
    pub when: &'static str,
    pub describe: fn() -> rmcp::model::Tool,
    pub run: Arc<Run>,
}

pub fn served<Here: Send + Sync + 'static>(rows: &[Row<Here>], here: Here) -> Vec<Served> {
    let here = Arc::new(here);
    let serve = |row: &Row<Here>| {
        let (here, run) = (Arc::clone(&here), row.run);
        let run: Arc<Run> =
            Arc::new(move |backend, agent, arguments| run(&Caller { backend, agent, here: &*here }, arguments));
        Served { name: row.name, when: row.when, describe: row.describe, run }
    };
    rows.iter().map(serve).collect()
}
