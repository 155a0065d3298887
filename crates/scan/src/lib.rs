//! Scans a repository, skill or MCP server; snapshots and receipts.
