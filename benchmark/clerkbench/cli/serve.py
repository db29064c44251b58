"""`clerkbench serve`."""

from typing import Annotated

from typer import Option, echo

from clerkbench.core.errors import require_extra


def serve(
    port: Annotated[int, Option(metavar="P", min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="0.0.0.0 lets in other machines, with no password.")
    ] = "127.0.0.1",
    max_episodes: Annotated[
        int, Option(metavar="N", min=1, help="Episodes open at once, on WebSockets and again on HTTP.")
    ] = 1024,
    idle_timeout: Annotated[
        int, Option(metavar="S", min=1, help="Seconds after which an idle episode expires.")
    ] = 3600,
    one_episode: Annotated[
        bool, Option("--one-episode", help="Keep one HTTP episode at a time, which every reset replaces.")
    ] = False,
    dataset: Annotated[
        str | None, Option(metavar="SOURCE", help="Serve this folder or hf://org/name@revision, and nothing else.")
    ] = None,
    show_answers: Annotated[
        bool, Option("--show-answers", help="Let /web show the dataset's answers to anyone who can reach the server.")
    ] = False,
) -> None:
    """Serve every task as an OpenEnv environment."""
    require_extra("env", "openenv")
    from clerkbench.env import server

    listener = server.listen(host, port)
    app = server.create_app(max_episodes, idle_timeout, one_episode, dataset, show_answers)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    echo(f"Serving on {address} (try an episode at {address}/web). Ctrl+C stops it.", err=True)
    server.run(app, listener)
