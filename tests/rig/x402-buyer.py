"""Starts the MCP server in its arguments, and calls each tool named on standard input.

It pays with the official x402 package and a key made for this run, and prints one line of JSON for each call.
"""

import asyncio
import json
import os
import sys

from eth_account import Account
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from x402 import x402Client
from x402.mcp.client import x402MCPSession
from x402.mechanisms.evm import EthAccountSigner
from x402.mechanisms.evm.exact import register_exact_evm_client


async def main():
    wallet = x402Client()
    register_exact_evm_client(wallet, EthAccountSigner(Account.create()))
    server = StdioServerParameters(command=sys.argv[1], args=sys.argv[2:], env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        buyer = x402MCPSession(session, wallet)
        await buyer.initialize()
        for tool in sys.stdin.read().split():
            result = await buyer.call_tool(tool)
            text = "\n".join(item.text for item in result.content)
            print(json.dumps({"failed": result.is_error, "text": text, "has_receipt": bool(result.payment_response)}))


asyncio.run(main())
