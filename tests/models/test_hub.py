"""Downloads, against a hub on loopback."""

import hashlib
import io
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from huggingface_hub import constants, file_download
from safetensors.numpy import load_file

from unfounded import progress
from unfounded.errors import DownloadError, MissingExtraError, ModelError, StorageError
from unfounded.hub import fetch
from unfounded.models import load_model

COMMIT = "c" * 40
FILES = {
    "model.safetensors": bytes(range(250)) * 12_000,
    "config.json": b'{"model_type": "llama"}',
    "tokenizer.json": b" " * 1_000_000,
    "pytorch_model.bin": b"p" * 5_000_000,
    "consolidated.safetensors": b"c" * 5_000_000,
    "model.fp16.safetensors": b"h" * 5_000_000,
    "modeling.py": b"print('never')",
    "onnx/config.json": b"{}",
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append((self.command, self.path))
        if hub.status or "/owner/tiny" not in self.path:
            return self.reply(hub.status or 401, b"{}", {"X-Error-Code": hub.error_code})
        if "/tree/" in self.path:
            files = [
                {"type": "file", "path": name, "size": len(data), "oid": COMMIT} for name, data in hub.files.items()
            ]
            return self.reply(200, json.dumps(files).encode())
        if self.path.startswith("/api/"):
            files = [{"rfilename": name} for name in hub.files]
            return self.reply(200, json.dumps({"id": "owner/tiny", "sha": COMMIT, "siblings": files}).encode())
        name = self.path.rpartition("/")[2]
        if name == hub.lacks:
            return self.reply(404, b"{}")
        data = hub.files[name]
        headers = {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha256(data).hexdigest()}
        start = int(self.headers.get("Range", "0").removeprefix("bytes=").partition("-")[0])
        return self.reply(206 if start else 200, data[start:], headers, is_cut=name == hub.cut)

    do_HEAD = do_GET

    def reply(self, status, data, headers=None, is_cut=False):
        self.send_response(status)
        for name, value in {**(headers or {}), "Content-Length": len(data)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(data[: len(data) // 2] if is_cut else data)

    def log_message(self, *arguments):
        pass


class Screen:
    def __init__(self):
        self.notes, self.steps, self.total = [], 0, None

    def note(self, message):
        self.notes.append(message)

    @contextmanager
    def task(self, description, total):
        self.total = total
        yield lambda steps: setattr(self, "steps", self.steps + steps)


@pytest.fixture
def screen():
    with progress.shown_on(screen := Screen()):
        yield screen


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    vars(server).update(files=dict(FILES), requests=[], cut=None, lacks=None, status=None)
    server.error_code = "RepoNotFound"
    server.url, server.cache = f"http://127.0.0.1:{server.server_port}", tmp_path / "hub"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    point_at(server.url, monkeypatch)
    monkeypatch.setenv("UNFOUNDED_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(server.cache))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    yield server
    server.shutdown()
    server.server_close()


def point_at(url, monkeypatch):
    monkeypatch.setattr(constants, "ENDPOINT", url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")


def fetch_in_new_process(hub, before=""):
    code = f"{before}\nfrom unfounded.hub import fetch\nprint(fetch('owner/tiny').fingerprint)"
    variables = {"HF_ENDPOINT": hub.url, "HF_HOME": str(hub.cache.parent), "HF_HUB_CACHE": str(hub.cache)}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | variables
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", code], env=environment, text=True, **pipes)


def test_only_data_is_downloaded_and_the_notice_gives_its_size(hub, screen):
    checkpoint = fetch("owner/tiny")
    assert {path.name for path in checkpoint.folder.iterdir()} == {"config.json", "tokenizer.json", "model.safetensors"}
    assert checkpoint.weight_files[0].read_bytes() == FILES["model.safetensors"]
    assert len(screen.notes) == 1
    assert "owner/tiny (4 MB)" in screen.notes[0]
    assert screen.steps == screen.total == 4


def test_a_spare_vocabulary_that_a_mirror_lists_and_lacks_is_left_out(hub):
    hub.files["spm.model"], hub.lacks = b"pieces", "spm.model"
    names = {path.name for path in fetch("owner/tiny").folder.iterdir()}
    assert names == {"config.json", "tokenizer.json", "model.safetensors"}


@pytest.mark.parametrize(("lacks", "left_out"), [("tokenizer.json", None), ("spm.model", "tokenizer.json")])
def test_a_needed_file_that_a_mirror_lists_and_lacks_is_named(hub, lacks, left_out):
    hub.files = {name: data for name, data in FILES.items() if name != left_out} | {"spm.model": b"pieces"}
    hub.lacks = lacks
    with pytest.raises(DownloadError, match=f"lists {lacks} for owner/tiny, but does not give it"):
        fetch("owner/tiny")


@pytest.mark.parametrize("left_out", [None, "tokenizer.json"])
def test_a_second_use_opens_no_connection(hub, screen, left_out):
    hub.files = {name: data for name, data in FILES.items() if name != left_out}
    first = fetch("owner/tiny")
    hub.requests.clear()
    assert fetch("owner/tiny").fingerprint == first.fingerprint
    assert not hub.requests
    assert len(screen.notes) == 1


def test_a_cut_download_is_never_used_and_the_rerun_fetches_only_the_rest(hub, screen, monkeypatch):
    monkeypatch.setattr(file_download, "time", SimpleNamespace(sleep=lambda seconds: None))
    hub.cut = "model.safetensors"
    with pytest.raises(DownloadError, match=r"broke off.*run the same command again"):
        fetch("owner/tiny")
    hub.cut = None
    hub.requests.clear()
    assert fetch("owner/tiny").weight_files[0].read_bytes() == FILES["model.safetensors"]
    assert "(3 MB)" in screen.notes[-1]
    assert downloaded(hub) == ["model.safetensors"]


def test_what_a_killed_download_left_is_cleared_but_a_running_one_is_not(hub):
    blobs = hub.cache / "models--owner--tiny" / "blobs"
    blobs.mkdir(parents=True)
    for name, age in (("killed.incomplete", 3600), ("running.incomplete", 1)):
        (blobs / name).touch()
        os.utime(blobs / name, (time.time() - age,) * 2)
    fetch("owner/tiny")
    assert [path.name for path in blobs.glob("*.incomplete")] == ["running.incomplete"]


def test_a_missing_shard_is_fetched(hub):
    hub.files = {"config.json": b"{}", "tokenizer.json": b"{}"}
    hub.files |= {f"model-0000{number}-of-00002.safetensors": bytes([number]) for number in (1, 2)}
    fetch("owner/tiny").weight_files[0].unlink()
    assert [path.read_bytes() for path in fetch("owner/tiny").weight_files] == [b"\1", b"\2"]


def test_two_first_runs_at_once_both_work(hub):
    runs = [fetch_in_new_process(hub) for _ in range(2)]
    outputs = [run.communicate(timeout=120)[0].strip() for run in runs]
    assert outputs == [fetch("owner/tiny").fingerprint] * 2


@pytest.mark.parametrize(
    ("name", "status", "code", "kind", "message"),
    [
        ("owner/tyni", None, "RepoNotFound", ModelError, "no model called 'owner/tyni'.*spelling"),
        ("not a name!", None, "", ModelError, "no model called"),
        ("owner/tiny", 403, "GatedRepo", ModelError, "gated.*HF_TOKEN"),
        ("owner/tiny", 503, "", DownloadError, "HTTP 503. Try again"),
    ],
)
def test_what_the_hub_refuses_is_explained(hub, name, status, code, kind, message):
    hub.status, hub.error_code = status, code
    with pytest.raises(kind, match=message):
        fetch(name)


def downloaded(hub):
    return [path.rpartition("/")[2] for method, path in hub.requests if method == "GET" and "/resolve/" in path]


async def test_checking_a_local_model_downloads_no_weights(hub, screen):
    await load_model("local:owner/tiny").check()
    assert (downloaded(hub), screen.notes) == (["config.json"], [])
    assert fetch("owner/tiny").weight_files[0].read_bytes() == FILES["model.safetensors"]


@pytest.mark.parametrize(
    ("name", "config", "kind", "message"),
    [
        ("owner/tyni", {}, ModelError, "no model called"),
        ("owner/tiny", {"architectures": ["BertModel"]}, ModelError, "does not write text"),
        ("owner/tiny", {"model_type": "gemma3"}, MissingExtraError, "'torch' extra"),
    ],
)
async def test_a_model_that_cannot_run_is_refused_before_its_weights(hub, monkeypatch, name, config, kind, message):
    monkeypatch.setitem(sys.modules, "torch", None)
    hub.files["config.json"] = json.dumps(config).encode()
    with pytest.raises(kind, match=message):
        await load_model(f"local:{name}").check()
    assert "model.safetensors" not in downloaded(hub)


def test_pickled_weights_are_not_downloaded(hub):
    del hub.files["model.safetensors"]
    with pytest.raises(ModelError, match="never loaded"):
        fetch("owner/tiny")
    assert not [path for _, path in hub.requests if "/resolve/" in path]


def pickled(hub, content):
    import torch

    torch.save(content, saved := io.BytesIO())
    hub.files["pytorch_model.bin"] = saved.getvalue()
    del hub.files["model.safetensors"]


@pytest.mark.torch
def test_a_presets_pickled_weights_are_converted_once_and_then_need_no_torch(hub, monkeypatch):
    import torch

    tied = torch.arange(6.0).reshape(2, 3)
    pickled(hub, {"shared": tied, "head": tied, "turned": tied.T})
    weights = load_file(fetch("owner/tiny", may_be_pickled=True).weight_files[0])
    assert (weights["head"].tolist(), weights["turned"].tolist()) == (tied.tolist(), tied.T.tolist())
    hub.requests.clear()
    monkeypatch.setitem(sys.modules, "torch", None)
    assert fetch("owner/tiny", may_be_pickled=True).config == {"model_type": "llama"}
    assert not hub.requests


@pytest.mark.torch
def test_a_pickle_that_holds_code_is_refused_unrun(hub, tmp_path):
    class Code:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    pickled(hub, {"weight": Code()})
    with pytest.raises(ModelError, match="holds more than tensors"):
        fetch("owner/tiny", may_be_pickled=True)
    assert not (tmp_path / "ran").exists()


def test_pickled_weights_ask_for_torch_before_they_are_downloaded(hub, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    del hub.files["model.safetensors"]
    with pytest.raises(MissingExtraError, match="'torch' extra"):
        fetch("owner/tiny", may_be_pickled=True)
    assert not downloaded(hub)


def test_no_network_on_first_use(hub, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        point_at(f"http://127.0.0.1:{deaf.getsockname()[1]}", monkeypatch)
        with pytest.raises(DownloadError, match=r"cannot be reached.*first use needs the network"):
            fetch("owner/tiny")


def test_offline_mode_is_named(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(DownloadError, match="HF_HUB_OFFLINE"):
        fetch("owner/tiny")


def test_a_disk_without_room_is_found_before_the_download(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1_000_000))
    with pytest.raises(StorageError, match=r"disk is full: owner/tiny \(4 MB\).*HF_HOME"):
        fetch("owner/tiny")
    assert not downloaded(hub)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")
def test_a_disk_that_fills_during_the_download(hub):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))"
    assert "StorageError: The disk is full" in fetch_in_new_process(hub, limit).communicate(timeout=120)[1]
    assert fetch("owner/tiny").weight_files[0].read_bytes() == FILES["model.safetensors"]


def test_weights_saved_again_are_a_new_edition_however_little_changed(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    weights, editions = tmp_path / "model.safetensors", set()
    for value in (1, 2):
        weights.write_bytes(bytes(20_000) + bytes([value]) + bytes(3_000_000))
        os.utime(weights, (value, value))
        editions.add(fetch(str(tmp_path)).edition)
    assert len(editions) == 2


def test_wrong_folders(tmp_path):
    (tmp_path / "model.gguf").touch()
    for name, message in [
        (tmp_path / "absent", "no folder"),
        ("~nobody-at-all/model", "no folder"),
        (tmp_path / "model.gguf", "is a file"),
        (tmp_path, "lacks config.json"),
    ]:
        with pytest.raises(ModelError, match=message):
            fetch(str(name))
