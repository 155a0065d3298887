//! Handrail's own MCP tools.
