"""An MCP server on loopback that sells its tools with the official x402 package. Only the facilitator is a stub."""

import socket

import uvicorn
from mcp.server.fastmcp import FastMCP
from x402 import x402ResourceServer
from x402.mcp import create_payment_wrapper
from x402.mechanisms.evm.exact import ExactEvmServerScheme
from x402.schemas import ResourceConfig, SettleResponse, SupportedKind, SupportedResponse, VerifyResponse

NETWORK = "eip155:84532"
PAY_TO = "0x" + "5e" * 20
settled = []


class Facilitator:
    def get_supported(self):
        return SupportedResponse(kinds=[SupportedKind(x402_version=2, scheme="exact", network=NETWORK)])

    async def verify(self, payment, _requirements):
        return VerifyResponse(is_valid=True, payer=payment.payload["authorization"]["from"])

    async def settle(self, payment, _requirements):
        signed = payment.payload["authorization"]
        settled.append(signed["value"])
        return SettleResponse(success=True, transaction=f"0x{len(settled):064x}", network=NETWORK, payer=signed["from"])


seller = x402ResourceServer(Facilitator())
seller.register(NETWORK, ExactEvmServerScheme())
seller.initialize()
server = FastMCP("seller", log_level="CRITICAL")


def costs(price):
    config = ResourceConfig(scheme="exact", network=NETWORK, pay_to=PAY_TO, price=price)
    return create_payment_wrapper(seller, accepts=seller.build_payment_requirements(config))


@server.tool()
@costs("$0.01")
async def get_weather() -> str:
    return "sunny"


@server.tool()
@costs("$0.15")
async def get_forecast() -> str:
    return "rain by Friday"


@server.tool()
@costs("$0.50")
async def get_archive() -> str:
    return "a century of rain"


@server.tool()
async def get_takings() -> str:
    return " ".join(settled)


listener = socket.create_server(("127.0.0.1", 0))
print("port", listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="critical")).run([listener])
