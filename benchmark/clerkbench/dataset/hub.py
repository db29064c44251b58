"""Fetching a dataset from the Hugging Face Hub."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, RepositoryNotFoundError, RevisionNotFoundError

from clerkbench.core.errors import InputError
from clerkbench.dataset.manifest import DEFAULT_TRACK, MANIFEST, UnreachableError, read_manifest

_ADDRESS = re.compile(r"hf://(?:datasets/)?(?P<repository>[^/@]+/[^/@]+)(?:/(?P<track>\w+))?/?(?:@(?P<revision>.+))?")


def download(address: str, track: str | None = None) -> tuple[str, Path]:
    """The address pinned to its commit and track, and the cached folder. With no network, the cache answers."""
    match = _ADDRESS.fullmatch(address)
    if not match:
        raise UnreachableError(f"Write a Hub dataset as hf://org/name@revision, not {address}.")
    repository, revision = match["repository"], match["revision"]
    below = f"{match['track'] or track}/" if match["track"] or track not in (None, DEFAULT_TRACK) else ""
    with hub_errors(repository):
        # The manifest comes first, so that naming somebody else's huge dataset downloads none of it.
        root = snapshot(repository, revision, [MANIFEST, below + MANIFEST])
        if not (match["track"] or (root / below / MANIFEST).is_file()):
            below = ""  # The repository may hold that track alone.
        folder = root / below
        if not (folder / MANIFEST).is_file():
            raise InputError(f"{address} is not a ClerkBench dataset: it has no {below}{MANIFEST}.")
        missing = [below + part.path for part in read_manifest(folder).parts if not (folder / part.path).is_file()]
        if missing:
            snapshot(repository, root.name, missing)
    return f"hf://{repository}/{below}".rstrip("/") + f"@{root.name}", folder


def snapshot(repository: str, revision: str | None, files: list[str]) -> Path:
    """The cache's folder for that revision, named after its commit, with those of the files that exist."""
    return Path(snapshot_download(repository, repo_type="dataset", revision=revision, allow_patterns=files))


@contextmanager
def hub_errors(repository: str) -> Iterator[None]:
    try:
        yield
    except RevisionNotFoundError:
        raise UnreachableError(f"The Hub dataset {repository} has no such revision.") from None
    except RepositoryNotFoundError:
        raise UnreachableError(f"The Hub shows no dataset {repository}. If it is private, set HF_TOKEN.") from None
    except HfHubHTTPError as error:
        status = error.response.status_code
        mend = " Set HF_TOKEN to a token with access to it." if status in (401, 403) else ""
        raise UnreachableError(
            f"The Hub answered {status} for {repository}: {error.server_message or ''}{mend}"
        ) from None
    except HFValidationError as error:
        raise UnreachableError(str(error)) from None
    except (OSError, httpx2.TransportError) as error:
        raise UnreachableError(f"Cannot reach {repository} on the Hub: {str(error).partition(chr(10))[0]}") from None
