use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rule::Workflow;
use super::{Caller, Tool};
use crate::{Maps, Result};

#[derive(Deserialize, JsonSchema)]
pub struct ListWorkflows {}

#[derive(Serialize, JsonSchema)]
pub struct Workflows {
    workflows: Vec<Workflow>,
    /// Why some workflows are missing or out of date. Tell the user.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    faults: Vec<String>,
}

impl Tool for ListWorkflows {
    const NAME: &str = "list_workflows";
    const TITLE: &str = "List workflows";
    const DESCRIPTION: &str = "List the workflows (Work Maps) that are active here. Each is a set of rules for one \
                               kind of work. get_workflow gives the rules of one.";
    type Output = Workflows;

    fn run(self, caller: &Caller) -> Result<Workflows> {
        let Maps { maps, faults } = caller.backend.maps()?;
        Ok(Workflows { workflows: maps.iter().map(Workflow::of).collect(), faults })
    }
}
