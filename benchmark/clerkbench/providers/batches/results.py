"""One line of a batch's output, as OpenAI, vLLM and Anthropic write it."""

from typing import Any, NamedTuple

_NOT_RUN = 503  # For a row that expired or was cancelled: another try may well succeed.
# Anthropic gives a failed row the error's type, and not the status that a live call would have had.
_ANTHROPIC_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}


class RowResult(NamedTuple):
    """What became of one row, as the response to a live call would have had it."""

    custom_id: str
    status: int
    body: Any


def is_result(line: object) -> bool:
    return isinstance(line, dict) and "custom_id" in line and not {"response", "result", "error"}.isdisjoint(line)


def row_result(line: dict[str, Any]) -> RowResult:
    custom_id = str(line["custom_id"])
    if result := _mapping(line.get("result")):
        if result.get("type") == "succeeded":
            return RowResult(custom_id, 200, result.get("message"))
        if body := _mapping(result.get("error")):
            kind = str((_mapping(body.get("error")) or body).get("type"))
            return RowResult(custom_id, _ANTHROPIC_STATUSES.get(kind, 500), body)
        return not_run(custom_id, f"The batch did not run this row: {result.get('type')}.")

    response, error = _mapping(line.get("response")), line.get("error")
    status = response.get("status_code")
    if not error:  # Older versions of vLLM put the completion itself in `response`.
        return RowResult(custom_id, status if isinstance(status, int) else 200, response.get("body", response))
    failed = isinstance(status, int) and status >= 400
    return RowResult(custom_id, int(response["status_code"]) if failed else _NOT_RUN, {"error": error})


def not_run(custom_id: str, message: str) -> RowResult:
    return RowResult(custom_id, _NOT_RUN, {"error": {"message": message}})


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
