"""`counted:NAME`: a model whose name holds no port, so that its stored answers are found again. It logs its calls."""

from support.entry_points import install_package
from support.toy_benchmarks import add

from unfounded.extend import Provider, Reply

CALLS = []


class Counted(Provider):
    concurrency = 1

    def __init__(self, name, options):
        self.name = f"counted:{name}"

    async def complete(self, request):
        CALLS.append(self.name)
        return Reply("correct" if self.name == "counted:judge" else add(request.messages[-1].content))


def install(folder, monkeypatch):
    CALLS.clear()
    install_package(folder, monkeypatch, "counted", {"unfounded.providers": {"counted": f"{__name__}:Counted"}})
