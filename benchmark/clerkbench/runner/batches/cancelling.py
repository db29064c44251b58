"""Cancelling a batch that a run has left out."""

from contextlib import aclosing

from clerkbench.core.errors import InputError
from clerkbench.dataset.loading import open_dataset
from clerkbench.journal.batches import OpenBatch
from clerkbench.providers import event_loop
from clerkbench.providers.batches.opening import open_service
from clerkbench.providers.batches.refusals import check_batchable
from clerkbench.providers.batches.rows import ANY_REQUEST, http_call
from clerkbench.providers.batches.service import understood
from clerkbench.providers.errors import CallError
from clerkbench.providers.model import Model
from clerkbench.providers.resolve import resolve_model
from clerkbench.providers.settings import ModelSettings
from clerkbench.providers.transport import open_transport
from clerkbench.runner.batches.orders import patiently

MOST_TRIES = 4
TIMEOUT_S = 60


def cancel_batch(out: OpenBatch, settings: ModelSettings) -> str:
    """What became of it. The address comes from `settings`: a journal may be a stranger's, and must draw no key."""
    if out.entry.endpoint and not settings.api_base:
        raise InputError(f"{out.batch.name} went to {out.entry.endpoint}. Give its run's --api-base and --api-key-env.")
    model = resolve_model(settings, None, 1, open_dataset())
    check_batchable([model], [])
    if model.entry.endpoint != out.entry.endpoint:
        raise InputError(
            f"{out.batch.name} went to {out.entry.endpoint or model.route}, not to {model.entry.endpoint}."
        )
    if model.missing_key:
        raise InputError(f"{model.entry.name} needs a key: set {model.missing_key}.")
    try:
        return event_loop.submit(_cancel(out, model)).result()
    except CallError as error:
        raise InputError(f"Cannot cancel {out.batch.name}: {model.secrets.scrub_error(str(error))}") from None


async def _cancel(out: OpenBatch, model: Model) -> str:
    async with aclosing(open_transport(model, TIMEOUT_S)) as transport:
        live = await http_call(transport, ANY_REQUEST)
    async with aclosing(open_service(live)) as service:
        batch_id = out.batch_id or (await patiently(lambda: service.find(out.batch, ()), MOST_TRIES)).batch_id
        if batch_id is None:
            raise CallError("fatal", "its id was lost, and no batch is known to be it. Look in the provider's console.")
        status = await patiently(lambda: service.status(batch_id), MOST_TRIES)
        if status.state != "running":
            return "has already ended"
        if not status.cancelled:
            with understood():
                await service.cancel(batch_id)
        return "is being cancelled"
