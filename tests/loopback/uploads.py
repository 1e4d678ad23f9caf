"""A file that a user attaches to a command, served on loopback."""

from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import RawTestServer


@asynccontextmanager
async def uploaded(data):
    async def serve(_):
        return web.Response(body=data)

    async with RawTestServer(serve) as server:
        url = str(server.make_url("/balances.csv"))
        yield {
            "id": "1",
            "filename": "balances.csv",
            "size": len(data),
            "url": url,
            "proxy_url": url,
        }
