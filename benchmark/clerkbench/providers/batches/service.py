"""What a batch API must do, and the HTTP that the two share. Nothing here retries."""

import json
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import IO, Any, Literal, NamedTuple
from urllib.parse import quote

import httpx2
from yarl import URL

from clerkbench.journal.records import Batch
from clerkbench.providers.batches.results import RowResult, is_result, row_result
from clerkbench.providers.batches.rows import api_path
from clerkbench.providers.errors import CallError, failure
from clerkbench.providers.model import is_loopback
from clerkbench.providers.stand_in import HttpCall

CLOCKS_DIFFER = timedelta(days=1)  # At most, between this machine and the provider.
SILENCE_S = 600  # A service may think for minutes over a large upload.
_OF_ONE_REQUEST = ("host", "connection", "accept", "accept-encoding", "content-type", "content-length")


class Status(NamedTuple):
    state: Literal["running", "ended", "rejected"]  # A batch that is rejected as a whole ran no row.
    cancelled: bool = False  # Or being cancelled.
    outputs: tuple[str, ...] = ()  # The paths of its results.
    error: str = ""


class FoundBatch(NamedTuple):
    """The outcome of looking for a batch whose id was never stored."""

    batch_id: str | None = None
    undecided: bool = False  # One that is still running may be it.


class BatchService(ABC):
    """It goes to the host of a live call, with that call's headers, and follows no redirect or link elsewhere."""

    most_rows: int
    most_bytes: int

    def __init__(self, live: HttpCall) -> None:
        self._live_url, self._api_path = URL(live.url), api_path(live)
        self._client = httpx2.AsyncClient(
            headers={name: value for name, value in live.headers.items() if name.lower() not in _OF_ONE_REQUEST},
            timeout=httpx2.Timeout(SILENCE_S, connect=10),
            mounts={"all://" + (self._live_url.host_subcomponent or ""): None}
            if is_loopback(self._live_url.host)
            else None,  # A proxy would read the key of a server on this machine.
        )

    @abstractmethod
    async def check(self) -> None:
        """Raises CallError unless the server has batches, and lets this key list them."""

    @abstractmethod
    async def upload(self, rows: IO[bytes]) -> str | None:
        """The id of the file that now holds these lines, if the service takes rows so. It buys nothing."""

    @abstractmethod
    async def create(self, batch: Batch, rows: IO[bytes]) -> str:
        """The batch's id. This buys the rows, perhaps even if it raises CallError."""

    @abstractmethod
    async def find(self, batch: Batch, others: Collection[str]) -> FoundBatch:
        """Look for what `create` may have made. `others` are ids that are known not to be it."""

    @abstractmethod
    async def status(self, batch_id: str) -> Status: ...

    @abstractmethod
    async def cancel(self, batch_id: str) -> None: ...

    @abstractmethod
    async def clean_up(self, batch: Batch) -> None:
        """Remove what `upload` left with the provider."""

    async def download(self, status: Status, into: IO[bytes]) -> None:
        """All of an ended batch's output, in the place of what the file held. `results_in` reads it."""
        into.seek(0)
        into.truncate()
        for path in status.outputs:
            with _as_call_errors():
                async with self._client.stream("GET", self._url(path)) as response:
                    await _raise_failure(response)
                    async for chunk in response.aiter_bytes():
                        into.write(chunk)
            into.write(b"\n")

    async def aclose(self) -> None:
        await self._client.aclose()

    async def _ask(self, method: str, path: str, query: dict[str, str] | None = None, **content: Any) -> Any:
        with _as_call_errors():
            response = await self._client.request(method, self._url(path, query), **content)
            await _raise_failure(response)
            return response.json()

    async def _listed(self, path: str, cursor: str) -> AsyncIterator[dict[str, Any]]:
        """The account's batches, newest first."""
        query = {"limit": "100"}
        while True:
            page = await self._ask("GET", path, query)
            for batch in page["data"]:
                yield batch
            if not (page.get("has_more") and page["data"]):
                return
            query[cursor] = page["data"][-1]["id"]

    def _url(self, path: str, query: dict[str, str] | None = None) -> str:
        base = self._live_url.raw_path.removesuffix(self._api_path)
        return str(self._live_url.with_path(base + path, encoded=True, keep_query=True).update_query(query or {}))


def path_part(given_id: object) -> str:
    return quote(str(given_id), safe="")


def results_in(output: IO[bytes]) -> Iterator[RowResult]:
    """A line that is no result is passed over: its row then counts as not run."""
    output.seek(0)
    for line in output:
        with suppress(ValueError, RecursionError):
            if is_result(fields := json.loads(line, parse_constant=lambda _: None)):
                yield row_result(fields)


@contextmanager
def understood() -> Iterator[None]:
    """Around a service's methods, which take its answers to be as its protocol says."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise CallError("transient", f"The answer is not that of a batch API ({error!r}).", 200) from None


@contextmanager
def _as_call_errors() -> Iterator[None]:
    try:
        yield
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        raise CallError("unreachable", str(error) or "no answer") from None
    except httpx2.HTTPError as error:
        raise failure(None, f"The connection broke: {error}") from None


async def _raise_failure(response: httpx2.Response) -> None:
    if not response.is_success:
        await response.aread()
        raise failure(response.status_code, response.text, response.headers)
