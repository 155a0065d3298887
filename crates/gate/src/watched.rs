//! The folders under staged review that an action must keep out of.

use handrail_analysis::{Operation, Parsed, effects};
use handrail_home::{Home, Result, facts, watched};

pub fn folders(home: &Home, parsed: &Parsed) -> Result<Vec<String>> {
    // The user chooses the review server's name, so its calls are known by their tools.
    let is_review = matches!(&parsed.action.operation, Operation::Tool { tool, .. } if effects::is_review_tool(tool) && watched::is_served(home));
    if parsed.read_only() || is_review {
        return Ok(Vec::new());
    }
    Ok(watched::roots(home)?.iter().map(|root| facts::text(root)).collect())
}
