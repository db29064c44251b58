"""Publishing a dataset on the Hugging Face Hub."""

from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi

from clerkbench.core.errors import InputError
from clerkbench.dataset.hub import hub_errors, snapshot
from clerkbench.dataset.loading import Dataset
from clerkbench.dataset.manifest import CARD, MANIFEST, Manifest, read_manifest


def upload(dataset: Dataset, repository: str, private: bool, allow_public: bool) -> str:
    """Upload in one commit and tag it. Returns the address for `--dataset`.

    Imported and secret data go only to a private repository, unless `allow_public` is set.
    """
    keep_private = private or (dataset.manifest.private and not allow_public)
    api, tag = HfApi(), _tag(dataset.manifest)
    with TemporaryDirectory() as scratch, hub_errors(repository):
        manifest = dataset.copy_to(Path(scratch))
        repo_id = api.create_repo(repository, repo_type="dataset", private=keep_private, exist_ok=True).repo_id
        if keep_private and not api.dataset_info(repo_id).private:
            raise InputError(
                f"{repo_id} is public, so nothing was uploaded. Name a private repository; to publish an imported or "
                "secret dataset, pass --make-private-data-public."
            )
        if tag not in (ref.name for ref in api.list_repo_refs(repo_id, repo_type="dataset").tags):
            commit = _commit(api, repo_id, Path(scratch), manifest)
            api.create_tag(repo_id, repo_type="dataset", tag=tag, revision=commit)
        else:
            tagged = snapshot(repo_id, tag, [MANIFEST])
            if not (tagged / MANIFEST).is_file() or read_manifest(tagged).digest != manifest.digest:
                raise InputError(f"{repo_id} already has other contents tagged {tag}, and a version never changes.")
    return f"hf://{repo_id}@{tag}"


def _tag(manifest: Manifest) -> str:
    return manifest.name.rpartition("-")[2] if manifest.origin == "release" else f"sha256-{manifest.digest[:12]}"


def _commit(api: HfApi, repo_id: str, folder: Path, manifest: Manifest) -> str:
    head = api.dataset_info(repo_id).sha
    existing = set(api.list_repo_files(repo_id, repo_type="dataset", revision=head))
    ours: set[str] = set()
    if MANIFEST in existing:
        previous = snapshot(repo_id, head, [MANIFEST, CARD])
        ours = read_manifest(previous).own_files(previous / CARD) & existing
    files = manifest.own_files(folder / CARD)
    if foreign := files & existing - ours:
        raise InputError(f"{min(foreign)} in {repo_id} is not as ClerkBench wrote it. Remove it there first.")
    additions = [CommitOperationAdd(file, folder / file) for file in sorted(files)]
    deletions = [CommitOperationDelete(file) for file in sorted(ours - files)]
    message = f"Upload {manifest.label}"
    return api.create_commit(
        repo_id, [*additions, *deletions], repo_type="dataset", commit_message=message, parent_commit=head
    ).oid
