"""An episode's tools at /mcp. OpenEnv's server passes those requests to an environment's `mcp_client`."""

from collections.abc import Callable
from typing import Any, Self

from clerkbench.core.jsontext import to_json
from clerkbench.env.live_episode import Step


class McpTools:
    """It stands in for a FastMCP client, so that a call at /mcp is the same step as on any other route."""

    def __init__(self, step: Callable[[dict[str, Any]], Step]) -> None:
        self._step = step

    async def list_tools(self) -> list[dict[str, Any]]:
        tools = self._step({"type": "list_tools"}).observation["tools"]
        return [{"name": t["name"], "description": t["description"], "inputSchema": t["input_schema"]} for t in tools]

    async def call_tool(self, name: str, arguments: object) -> dict[str, Any]:
        result = self._step({"tool_name": name, "arguments": arguments}).observation["result"]
        failed = isinstance(result, dict) and result.keys() == {"error"}
        # MCP's own fields, and `data`, which OpenEnv's client returns.
        return {"content": [{"type": "text", "text": to_json(result)}], "isError": failed, "data": result}

    def is_connected(self) -> bool:
        return True

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        """There is no connection to close."""
