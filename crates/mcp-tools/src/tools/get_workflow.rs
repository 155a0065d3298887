use handrail_base::suggest;
use handrail_engine::map::Map;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rule::{ShownRule, Workflow};
use super::{Caller, Tool, rule};
use crate::Result;

/// A map may have thousands, which would not fit a model's context.
const MOST_RULES: usize = 200;

#[derive(Deserialize, JsonSchema)]
pub struct GetWorkflow {
    /// The workflow's id or name, from list_workflows.
    id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Whole {
    #[serde(flatten)]
    workflow: Workflow,
    rules: Vec<ShownRule>,
    /// How many rules are left out. find_rules searches them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    more_rules: Option<usize>,
}

impl Tool for GetWorkflow {
    const NAME: &str = "get_workflow";
    const TITLE: &str = "Read a workflow";
    const DESCRIPTION: &str = "Get the rules of one workflow: what each forbids, why, who owns it, and what to do instead. \
                               Read it before you start that kind of work.";
    type Output = Whole;

    fn run(self, caller: &Caller) -> Result<Whole> {
        let (maps, wanted) = (caller.backend.maps()?.maps, self.id.trim());
        let is_named = |map: &&Map| [&map.id, &map.name].iter().any(|own| own.eq_ignore_ascii_case(wanted));
        // A project's map may share its id with the user's, and both are in force.
        let named: Vec<_> = maps.iter().filter(is_named).collect();
        let Some(first) = named.first() else {
            let ids: Vec<_> = maps.iter().map(|map| map.id.as_str()).collect();
            return Err(format!("No workflow is called `{wanted}`. {}", suggest::one_of(wanted, &ids)).into());
        };
        let mut rules = named.iter().flat_map(|map| rule::in_force(map).map(|rule| ShownRule::of(map, rule)));
        let shown = rules.by_ref().take(MOST_RULES).collect();
        Ok(Whole {
            workflow: Workflow::of(first),
            rules: shown,
            more_rules: Some(rules.count()).filter(|more| *more > 0),
        })
    }
}
