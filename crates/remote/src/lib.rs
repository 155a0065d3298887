//! The bridge to remote MCP servers.
