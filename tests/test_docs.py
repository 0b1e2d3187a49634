"""The manual tells the truth: its cheap commands run, the others parse, and its links lead somewhere."""

import ast
import csv
import json
import re
import runpy
import shutil
import tomllib
from pathlib import Path
from urllib.parse import unquote

import openpyxl
import pytest
import typer.main
from support import manual
from support.chat_server import ChatServer
from support.claim_judge import claims_in, verbatim_judge
from support.conversations import BAD_CALL
from support.manual import PAGES, ROOT
from support.word_detector import run_command, write_rows

import unfounded
from unfounded.cli import build_app

PROGRAM = typer.main.get_command(build_app())
MODEL = re.compile(r"MODEL(_\w)?|(local|openai|anthropic|gemini|ollama):.+")

# What needs a download, an extra, a cluster, a file that is not here or minutes of work is only parsed.
ONLY_PARSED = re.compile(
    r"^unfounded (serve|tune)|^unfounded rag .*--judge|--(checkpoint|config|data|scheduler|weights|workers)\b"
    r"|--method (?!llm|nli)|--lang ko|[가-힣]|DATA/|wiki-en|goodwiki|wikipedia-|://|tests/|scripts/"
)
QUICK_BENCHMARKS = {
    "intrinsic",
    "precise-wiki-qa",
    "mixed-entities",
    "generated-entities",
    "non-existent-refusal",
    "prism",
}


def each_page(wanted=lambda page: True):
    return pytest.mark.parametrize("page", list(filter(wanted, PAGES)), ids=lambda page: page.name)


def subcommand(words):
    """The command that `words` name after the program's own, and its arguments."""
    command, rest = PROGRAM, words[1:]
    while hasattr(command, "commands") and rest and rest[0][0].isalpha():
        assert rest[0] in command.commands, f"no such command: {' '.join(words)}"
        command, rest = command.commands[rest[0]], rest[1:]
    return command, rest


def flags_in(words):
    return {found[0] for word in words if (found := re.match(r"--?[a-z][a-z-]*", word))} - {"--help"}


def flags_of(command):
    own = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
    return own.union(*map(flags_of, getattr(command, "commands", {}).values()))


def is_cheap(words):
    if words[0] != "unfounded" or ONLY_PARSED.search(" ".join(words)):
        return False
    if words[1] in ("bench", "generate") and not {"--list", "--items"} & set(words):
        return "--only" in words and set(words[words.index("--only") + 1].split(",")) <= QUICK_BENCHMARKS
    return True


def cheap_python(page):
    return [
        block
        for block in manual.blocks(page, "python")
        if "unfounded" in block and not re.search(r"\b(bench|self_check|KubeCluster)\(|judge=", block)
    ]


@each_page()
def test_commands_and_their_flags_exist(page):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    for words in filter(None, [*manual.commands(page), *manual.mentions(page)]):
        match words:
            case ["unfounded", name, *_] if name != "...":
                command, arguments = subcommand(words)
                assert flags_in(arguments) <= flags_of(command), words
            case ["python", script, *arguments] if script.startswith("scripts/"):
                main = ROOT / script / "__main__.py" if (ROOT / script).is_dir() else ROOT / script
                source = main.read_text(encoding="utf-8")
                assert all(f'"{flag}"' in source for flag in flags_in(arguments)), words
            case ["pip", "install", *_] if named := re.search(r"\.\[(.*)]", words[-1]):
                assert set(named[1].split(",")) <= set(extras), words
            case ["make", target, *_]:
                assert f"\n{target}:" in (ROOT / "Makefile").read_text(), words


@each_page()
def test_whole_commands_parse(page):
    act_when_parsed = {"--config", "--help", "--list", "--version"}
    for words in manual.commands(page):
        if words[0] == "unfounded" and not act_when_parsed & set(words):
            command, arguments = subcommand(words)
            assert command.make_context(words[1], arguments).args == []


@each_page()
def test_links_resolve(page):
    for link in manual.links(page):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in manual.anchors(target), link


@each_page()
def test_python_uses_only_the_exported_names(page):
    for block in manual.blocks(page, "python"):
        for node in ast.walk(ast.parse(block)):
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "unfounded":
                assert node.attr in unfounded.__all__


def test_every_page_is_linked_from_the_readme():
    linked = {ROOT / link.partition("#")[0] for link in manual.links(ROOT / "README.md")}
    assert set(PAGES) - linked <= {ROOT / "README.md"}


def test_the_architecture_page_names_every_part_of_the_package():
    parts = {path.name for path in (ROOT / "src" / "unfounded").iterdir()} - {"__main__.py", "__pycache__", "py.typed"}
    named = {words[0].rstrip("/") for words in manual.mentions(ROOT / "docs" / "architecture.md")}
    assert parts <= named


def test_the_reference_is_what_its_script_writes():
    script = runpy.run_path(str(ROOT / "scripts" / "make_reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "Run: python scripts/make_reference.py"


def test_the_reference_has_every_flag():
    named = {word.rstrip(",") for words in manual.mentions(ROOT / "docs" / "reference.md") for word in words}
    assert flags_in(flags_of(PROGRAM)) - named == {"--version"}


def reply(call):
    if claims_in(call.prompt):
        return verbatim_judge(call)
    return json.dumps({"reason": "Scripted.", "verdict": "correct"}) if '"verdict"' in call.prompt else "In 1988."


@pytest.fixture(scope="module")
def server():
    with ChatServer(reply) as running:
        yield running


@pytest.fixture(scope="module")
def prepared(tmp_path_factory, server):
    """The files and finished runs that the manual's commands name."""
    folder = tmp_path_factory.mktemp("manual")
    question, source = "When did the mill close?", "The mill closed in 1988."
    rows = [
        {"id": n, "question": question, "source": source, "response": f"The mill closed in {1988 + n % 2}."}
        for n in range(4)
    ]
    write_rows(folder / "answers.jsonl", [{**row, "gold": "1988"} for row in rows])
    write_rows(folder / "rows.jsonl", [{**rows[0], "reference": source}])
    write_rows(folder / "log.jsonl", [{"reply": {"text": source}, "hits": [{"body": source}]}])
    write_rows(folder / "chats.jsonl", [{"messages": BAD_CALL}])
    verdicts = [unfounded.CheckResult(id=n, status="ok", hallucinated=False, risk=0) for n in range(4)]
    write_rows(folder / "results.jsonl", [each.model_dump() for each in verdicts])
    dated = [{**row, "topic": "mills", "created": "2025-03-14"} for row in rows]
    labelled = [{**row, "hallucinated": row["id"] % 2} for row in rows]
    for name, table in {"answers": dated, "before": rows, "after": rows, "labelled": labelled}.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([table[0], *(row.values() for row in table)])
    book = openpyxl.Workbook()
    for line in (["Ticket #", "Asked", "Article", "Reply sent"], *(list(row.values()) for row in rows)):
        book.active.append(line)
    book.save(folder / "Support log.xlsx")
    for name in ("handbook", "docs"):
        shutil.copytree(ROOT / "tests" / "writers" / "handbook", folder / name)
    quiz = [{"prompt": f"When did mill {n} close?", "gold": str(1988 + n % 2)} for n in range(10)]
    items = write_rows(folder / "quiz.jsonl", quiz)
    unfounded.bench(server.model(), only="precise-wiki-qa", items=items, out=folder / "RUN", quiet=True)
    return folder


@pytest.fixture
def _among_the_files(prepared, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(prepared, tmp_path / "here"))


def made_small(words, server):
    """The arguments, with the scripted server for each model and one item for each benchmark."""
    arguments = [
        server.model(f"model-{place}") if MODEL.fullmatch(word) else {"runs/main": "RUN"}.get(word, word)
        for place, word in enumerate(words[1:])
    ]
    if words[1] not in ("bench", "generate") or {"--list", "--items", "--baseline", "--replay"} & set(words):
        return arguments
    return [*arguments, "--size", "quick", "-n", 1, "--seed", 1]  # of two flags, the last counts


def fill_in_labels(path):
    book = openpyxl.load_workbook(path)
    (column,) = (cells for cells in book.active.columns if cells[0].value == "hallucinated")
    for cell in column[1:]:
        cell.value = "no"
    book.save(path)


def answer_the_items():
    """As a user's own program would, and as a provider's batch in which the first request failed once."""
    ids = [json.loads(line)["id"] for line in Path("items.jsonl").read_text(encoding="utf-8").splitlines()]
    Path("replies.csv").write_text("id,response\n" + "".join(f"{each},In 1988.\n" for each in ids))
    answered = {
        "status_code": 200,
        "body": {"choices": [{"message": {"content": "In 1988."}, "finish_reason": "stop"}]},
    }
    write_rows(Path("output.jsonl"), [{"custom_id": each, "response": answered, "error": None} for each in ids])
    write_rows(Path("errors.jsonl"), [{"custom_id": ids[0], "response": None, "error": {"message": "Expired."}}])


@each_page(lambda page: any(map(is_cheap, manual.commands(page))))
@pytest.mark.usefixtures("_among_the_files")
def test_cheap_commands_run(page, server, monkeypatch, capsys):
    for words in filter(is_cheap, manual.commands(page)):
        if "--labels" in words:
            fill_in_labels(words[words.index("--labels") + 1])
        if "--responses" in words:
            answer_the_items()
        code, output, errors = run_command(monkeypatch, capsys, *made_small(words, server))
        assert code in ((0, 1) if "--fail-if" in words else (0,)), f"{' '.join(words)}\n{output}{errors}"
        assert "--out" not in words or Path(words[words.index("--out") + 1]).exists()


@each_page(cheap_python)
@pytest.mark.usefixtures("_among_the_files")
def test_cheap_python_runs(page):
    for block in cheap_python(page):
        names = {"unfounded": unfounded}
        exec(block, names)
        for name, test in names.items():
            if name.startswith("test_"):
                test()


def test_the_readme_shows_what_its_first_check_prints(monkeypatch, capsys):
    def without_scores(text):  # their last digit depends on the CPU
        return re.sub(r"\d\.\d\d", "", text).split()

    words = next(words for words in manual.commands(ROOT / "README.md") if words[0] == "unfounded")
    (shown,) = manual.blocks(ROOT / "README.md", "text")
    assert without_scores(run_command(monkeypatch, capsys, *words[1:])[1]) == without_scores(shown)
