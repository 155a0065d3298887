"""An HTTP seller on loopback, whose 402 the official x402 package makes. Its stub facilitator takes no payment."""

from http.server import BaseHTTPRequestHandler, HTTPServer

from x402 import x402ResourceServerSync
from x402.http.types import HTTPRequestContext, PaymentOption, RouteConfig
from x402.http.x402_http_server import x402HTTPResourceServerSync
from x402.mechanisms.evm.exact import ExactEvmServerScheme
from x402.schemas import SupportedKind, SupportedResponse

NETWORK = "eip155:84532"


class Facilitator:
    def get_supported(self):
        return SupportedResponse(kinds=[SupportedKind(x402_version=2, scheme="exact", network=NETWORK)])


resources = x402ResourceServerSync(Facilitator())
resources.register(NETWORK, ExactEvmServerScheme())
option = PaymentOption(scheme="exact", pay_to="0x" + "5e" * 20, price="$0.015", network=NETWORK)
seller = x402HTTPResourceServerSync(resources, {"GET /weather": RouteConfig(accepts=option)})
seller.initialize()


class Handler(BaseHTTPRequestHandler):
    """It is also the package's adapter for the request."""

    def get_header(self, name):
        return self.headers.get(name)

    def get_url(self):
        return f"http://{self.headers['host']}{self.path}"

    def get_accept_header(self):
        return self.headers.get("accept", "")

    def get_user_agent(self):
        return self.headers.get("user-agent", "")

    def do_GET(self):
        reply = seller.process_http_request(HTTPRequestContext(self, self.path, "GET")).response
        self.send_response_only(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()


server = HTTPServer(("127.0.0.1", 0), Handler)
print("port", server.server_port, flush=True)
server.serve_forever()
