"""A server of the 2026 generation on the official Python SDK, over HTTP. It prints its port."""

import os
import pathlib
import socket
from typing import Annotated

import anyio
import uvicorn
from mcp.server.mcpserver import Context, MCPServer
from mcp_types import InputRequiredResult
from pydantic import Field

server = MCPServer("modern", log_level="ERROR")
Region = Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})]


@server.tool(structured_output=False)
def add_row(region: Region, ctx: Context) -> str:
    with open("rows", "a") as rows:
        rows.write("row\n")
    return f"{region} as {ctx.headers['mcp-param-region']}"


@server.tool(structured_output=False)
def echo(message: str) -> str:
    return message


@server.tool(structured_output=False)
async def wait(ctx: Context) -> str:
    try:
        await ctx.report_progress(1)
        await anyio.sleep_forever()
    finally:
        pathlib.Path("cancelled").touch()


@server.tool(structured_output=False)
async def greet(ctx: Context) -> str | InputRequiredResult:
    if ctx.input_responses:
        await ctx.notify_tools_changed()
        return f"Hello, {ctx.input_responses['who'].content['name']} ({ctx.request_state})"
    form = {"message": "Who?", "requestedSchema": {"type": "object", "properties": {"name": {"type": "string"}}}}
    return InputRequiredResult(input_requests={"who": {"method": "elicitation/create", "params": form}}, request_state="asked")


@server.tool()
def end_now() -> str:
    os._exit(1)


inner = server.streamable_http_app(max_request_body_size=64 << 20)


async def app(scope, receive, send):
    """The SDK also speaks the older generations, and this server is not to."""
    if scope["type"] == "http" and b"mcp-method" not in dict(scope["headers"]):
        await send({"type": "http.response.start", "status": 400})
        return await send({"type": "http.response.body"})
    await inner(scope, receive, send)


listener = socket.create_server(("127.0.0.1", 0))
print("port", listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([listener])
