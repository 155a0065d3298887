//! While learning from corrections is on, notes each call, because the next prompt may correct it.

use handrail_agents::Client;
use handrail_agents::hook::{Event, Reply, prompt};
use handrail_analysis::Operation;
use handrail_home::learning::Learning;
use handrail_home::trail::{Step, Trail};
use handrail_home::{Home, Result, places};
use serde_json::Value;

use crate::own_tools::operations_of_others;

pub(crate) fn add_call(home: &Home, caller: &'static Client, payload: &Value, reply: &Reply) -> Result<()> {
    let Some(session) = prompt::session(payload).filter(|_| Learning::is_on(home)) else { return Ok(()) };
    let Some(Ok(Event::Before(call))) = caller.dialect.map(|dialect| (dialect.read)(payload)) else { return Ok(()) };
    let place = places::place(home, call.cwd.as_deref(), call.started_in.as_deref());
    let one_for_each_file = |operation| match operation {
        Operation::Patch { files } => files.into_iter().map(Operation::Edit).collect(),
        other => vec![other],
    };
    let step = |operation| Step {
        call: prompt::call_id(payload).map(String::from),
        refused: matches!(reply, Reply::Deny(_)),
        ..Step::new(operation, &place)
    };
    let operations = operations_of_others(home, caller, *call).into_iter().flat_map(one_for_each_file);
    Trail::of(home, session).add(operations.map(step))
}
