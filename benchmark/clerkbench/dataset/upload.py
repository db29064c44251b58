"""Publishing a dataset on the Hugging Face Hub."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi

from clerkbench.core.errors import InputError
from clerkbench.dataset.card import SAMPLE_PAGE
from clerkbench.dataset.exporting import EVAL_YAML, export
from clerkbench.dataset.hub import hub_errors, snapshot
from clerkbench.dataset.loading import Dataset
from clerkbench.dataset.manifest import CARD, MANIFEST, Manifest, read_manifest

ByFolder = Mapping[str, Manifest]  # "" for the root, and else a track's name and a slash.


def upload(datasets: Sequence[Dataset], repository: str, private: bool, allow_public: bool, eval_yaml: bool) -> str:
    """Upload in one commit and tag it. Returns the address for `--dataset`.

    Imported and secret data go only to a private repository, unless `allow_public` is set.
    """
    keep_private = private or (datasets[0].manifest.private and not allow_public)
    api = HfApi()
    with TemporaryDirectory() as scratch, hub_errors(repository):
        root, *others = export(datasets, Path(scratch))
        manifests = {"": root} | {f"{other.track}/": other for other in others}
        repo_id = api.create_repo(repository, repo_type="dataset", private=keep_private, exist_ok=True).repo_id
        if keep_private and not api.dataset_info(repo_id).private:
            raise InputError(
                f"{repo_id} is public, so nothing was uploaded. Name a private repository; to publish an imported or "
                "secret dataset, pass --make-private-data-public."
            )
        taken = {ref.name for ref in api.list_repo_refs(repo_id, repo_type="dataset").tags}
        # The root's own tag may date from before there were other tracks.
        for tag in dict.fromkeys([_tag(root), "-".join(map(_tag, manifests.values()))]):
            if tag not in taken:
                extras = [SAMPLE_PAGE, EVAL_YAML] if eval_yaml else [SAMPLE_PAGE]
                commit = _commit(api, repo_id, Path(scratch), manifests, extras)
                api.create_tag(repo_id, repo_type="dataset", tag=tag, revision=commit)
            elif not _holds(repo_id, tag, manifests):
                continue
            return f"hf://{repo_id}@{tag}"
    raise InputError(f"{repo_id} already has other contents tagged {tag}, and a version never changes.")


def _tag(manifest: Manifest) -> str:
    return manifest.name.partition("-")[2] if manifest.origin == "release" else f"sha256-{manifest.digest[:12]}"


def _holds(repo_id: str, tag: str, manifests: ByFolder) -> bool:
    tagged = snapshot(repo_id, tag, [below + MANIFEST for below in manifests])
    return all(
        (tagged / below / MANIFEST).is_file() and read_manifest(tagged / below).digest == manifest.digest
        for below, manifest in manifests.items()
    )


def _commit(api: HfApi, repo_id: str, folder: Path, manifests: ByFolder, extras: list[str]) -> str:
    """`extras` go up if the folder has them and the repository does not."""
    head = api.dataset_info(repo_id).sha
    existing = set(api.list_repo_files(repo_id, repo_type="dataset", revision=head))
    ours: set[str] = set()
    files = {name for name in extras if name not in existing and (folder / name).is_file()}
    for below, manifest in manifests.items():
        files |= {below + file for file in manifest.own_files(folder / below / CARD)}
        if below + MANIFEST in existing:
            previous = snapshot(repo_id, head, [below + MANIFEST, below + CARD]) / below
            ours |= {below + file for file in read_manifest(previous).own_files(previous / CARD)} & existing
    if foreign := files & existing - ours:
        raise InputError(f"{min(foreign)} in {repo_id} is not as ClerkBench wrote it. Remove it there first.")
    additions = [CommitOperationAdd(file, folder / file) for file in sorted(files)]
    deletions = [CommitOperationDelete(file) for file in sorted(ours - files)]
    message = f"Upload {', '.join(manifest.label for manifest in manifests.values())}"
    return api.create_commit(
        repo_id, [*additions, *deletions], repo_type="dataset", commit_message=message, parent_commit=head
    ).oid
