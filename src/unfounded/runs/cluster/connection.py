"""Reaching a Dask scheduler, or starting one on this machine."""

import json
import logging
import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from unfounded import loop
from unfounded.encoders.runtime import thread_count
from unfounded.errors import ClusterError, InputError, import_extra
from unfounded.options import ClusterOptions, JudgeOptions
from unfounded.tables import read_text
from unfounded.version import __version__

if TYPE_CHECKING:
    from distributed import Client

_MOST_LOCAL_WORKERS = 256
_CONNECT_SECONDS = 10
_CONNECT_SETTING = "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"
_SETTINGS = {
    "distributed.admin.large-graph-warning-threshold": "1GB",  # the rows travel with their tasks, by design
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.worker.profile.enabled": False,
}


class Cluster:
    """With neither option, the work is done in this process."""

    def __init__(self, options: ClusterOptions) -> None:
        self.scheduler, self.workers = options.scheduler, options.workers
        if self.scheduler is not None and self.workers is not None:
            raise InputError("--scheduler joins a cluster and --workers starts one. Give one of them.")
        if self.scheduler is not None and not self.scheduler.strip():
            raise InputError("--scheduler is empty. Give it an address such as tcp://HOST:8786, or leave it out.")
        if self.workers is not None and not 1 <= self.workers <= _MOST_LOCAL_WORKERS:
            raise InputError(f"--workers must be from 1 to {_MOST_LOCAL_WORKERS}, not {self.workers}.")

    def __bool__(self) -> bool:
        return self.scheduler is not None or self.workers is not None

    def require_no_limits(self, options: JudgeOptions) -> None:
        if not (self and options.has_chat_judge):
            return
        if options.replay is not None:
            raise InputError("--replay reads the judge's answers on this machine. Leave out --scheduler and --workers.")
        if options.max_calls is not None or options.rpm:
            raise InputError(
                "--max-calls and --rpm cannot hold across workers, as each calls the judge by itself. "
                "Leave out --scheduler and --workers: one process keeps a hosted judge busy."
            )

    @contextmanager
    def connected(self) -> Iterator["Client | None"]:
        if not self:
            yield None
            return
        import_extra("distributed", extra="cluster", purpose="A cluster")
        import dask
        from distributed.utils import silence_logging_cmgr

        with ExitStack() as stack:
            stack.enter_context(dask.config.set(_SETTINGS))
            stack.enter_context(silence_logging_cmgr(logging.CRITICAL))  # what matters arrives as an exception
            if self.scheduler is None:
                yield stack.enter_context(_local(self.workers or 1))
            else:
                client = _reach(self.scheduler.strip())
                stack.callback(client.close)
                _require_same_versions(client)
                yield client


@contextmanager
def _local(workers: int) -> Iterator["Client"]:
    from distributed import Client, LocalCluster

    # After Ctrl-C, Python's helper process tidies up as it should, and then warns that it had to.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:::multiprocessing.resource_tracker")
    threads = max(1, thread_count() // workers)
    with (
        LocalCluster(
            n_workers=workers,
            threads_per_worker=threads,
            env={"UNFOUNDED_THREADS": str(threads)},
            host="127.0.0.1",
            security=True,  # a throwaway certificate: whoever can reach a worker can run code as this user
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # its status pages would listen everywhere
            memory_limit=0,  # Dask would pause a worker for holding a model, which it cannot spill
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def _reach(place: str) -> "Client":
    """`place` is an address, or the file in which a scheduler has left its own."""
    from distributed import Client, Security
    from distributed.comm import connect
    from distributed.versions import VersionMismatchWarning

    async def knock(address: str) -> None:
        comm = await connect(address, timeout, **Security().get_connection_args("client"))
        await comm.close()

    timeout = os.environ.get(_CONNECT_SETTING, _CONNECT_SECONDS)
    try:
        address = json.loads(read_text(place))["address"] if place.endswith(".json") else place
        loop.run(knock(address))  # a client that fails to start hangs when it is collected
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            return Client(address, timeout=timeout, set_as_default=False)
    except InputError:
        raise
    except Exception as error:  # a bad address, a bad certificate and a silent port share no base class
        raise ClusterError(
            f"Cannot reach a Dask scheduler at {place}: {error}. "
            "Give the address that `dask scheduler` prints, and for tls:// the certificates too."
        ) from error


def _require_same_versions(client: "Client") -> None:
    versions: Any = client.get_versions(packages=["unfounded"])
    ours = _must_match(versions["client"]["packages"] | {"unfounded": __version__})
    workers = {f"The worker at {address}": each for address, each in versions["workers"].items()}
    for name, found in {"The scheduler": versions["scheduler"], **workers}.items():
        for package, version in _must_match(found["packages"]).items():
            if version != ours[package]:
                raise ClusterError(version_mismatch(name, package, version, ours[package]))


def _must_match(packages: Mapping[str, Any]) -> dict[str, str | None]:
    python = ".".join(packages["python"].split(".")[:2])
    return {"Python": python, **{name: packages.get(name) for name in ("unfounded", "distributed")}}


def version_mismatch(who: str, package: str, theirs: str | None, ours: str | None) -> str:
    has = f"{package} {theirs}" if theirs else f"no {package}"
    return f"{who} has {has}, and this command has {ours}. Install the same version there, and restart it."
