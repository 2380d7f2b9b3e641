"""Workers that break the protocol neither crash, hang nor get past the harness."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest
from support import BUILD, ROOT

FROZEN = ROOT / "tests/fixtures/worker-v1.py"
FFTW = BUILD / "libexec/fftcheck/fftcheck-worker-fftw"
CASE = "c2c/f32/8"

# The frozen worker, which runs `misdeed` between making its reply to `op` and sending it. It spares
# the case by which a run asks whether the device is still there, which would wait for a reset.
TEMPLATE = """
import json, os, runpy, time
frozen = runpy.run_path({frozen!r})
class Bad(frozen["Worker"]):
    name = None
    def raw(self, data):
        self.replies.write(data)
        self.replies.flush()
    def answer(self, request):
        reply = super().answer(request)
        self.name = request.get("case", {{"name": self.name}})["name"]
        if request["op"] == {op!r} and self.name != {spared!r}:
            {misdeed}
        return reply
Bad().serve()
"""


def command(*words):
    return shlex.join([sys.executable, "-S", *map(str, words)])


@pytest.fixture
def bad(tmp_path):
    def write(op, misdeed, spared=""):
        script = tmp_path / "bad.py"
        script.write_text(
            TEMPLATE.format(frozen=str(FROZEN), op=op, misdeed=misdeed, spared=spared)
        )
        return command(script)

    return write


def test_a_worker_of_protocol_1_still_runs(fftcheck):
    cases = [CASE, "c2c/f64/12/batch=2/istride=2/ooffset=1/normalize/roundtrip", "r2c/f32/8"]
    run = fftcheck.run("--worker", command(FROZEN), *cases)
    assert run.code == 0, run.stdout
    assert [run.outcomes[case] for case in cases] == ["pass", "pass", "unsupported"]


@pytest.mark.parametrize("worker", ["frozen", "fftw"])
def test_good_workers_conform(fftcheck, worker):
    fftw = shlex.quote(str(FFTW))
    done = fftcheck("conform", "--worker", fftw if worker == "fftw" else command(FROZEN))
    assert done.code == 0, done.stdout
    assert "ok       strides" in done.stdout


@pytest.mark.parametrize(
    ("misdeed", "words"),
    [
        ("reply['protocol'] = 2", "speaks protocol 2"),
        ("reply['protocol'] = 1.5", "'protocol' must be a whole number"),
        ("reply['protocol'] = 2**32 + 1", "'protocol' must be a whole number"),
        ("reply['features'] = 'scale'", "broke the protocol"),
        ("reply['devices'] *= 2", "the same key"),
        ("reply['devices'] *= 1000", "more than 256"),
        ("reply['devices'] = 'all'", "broke the protocol"),
        ("reply['devices'] = []", "no device"),
        ("reply['devices'][0]['memory_bytes'] = -1", "'memory_bytes' must be"),
        ("reply['devices'][0]['key']['instance'] = 1e300", "'instance' must be"),
        ("del reply['devices'][0]['key']['model']", "'model'"),
        ("self.raw(b'Welcome!\\n')", "Welcome!"),
        ("os.ftruncate(int(os.environ['FFTCHECK_WINDOW']), 0)", "PermissionError"),
    ],
)
def test_a_bad_greeting_judges_nothing(fftcheck, bad, misdeed, words):
    worker = bad("hello", misdeed)
    run = fftcheck.run("--worker", worker, CASE)
    assert run.code == 3
    assert words in run.stderr
    conform = fftcheck("conform", "--worker", worker)
    assert conform.code == 1
    assert "FAILED   hello" in conform.stdout
    assert words in conform.stdout


@pytest.mark.parametrize(
    ("op", "misdeed", "outcome", "words"),
    [
        ("execute", "self.raw(bytes(range(256)))", "error", "broke the protocol"),
        ("execute", "self.raw(b'[' * 100000 + b'\\n')", "error", "nests too deep"),
        (
            "execute",
            """self.raw(b'{"status":"ok","seconds":0,"a":0e400,"x":%s}\\n' % (b'['*99+b']'*99))""",
            "error",
            "nests too deep",
        ),
        ("execute", "reply['paths'] = [1]", "error", "broke the protocol"),
        ("execute", "while True: self.raw(b'x' * 65536)", "error", "longer than 32 MiB"),
        ("execute", "while True: self.raw(b'\\n' * 65536)", "error", "broke the protocol"),
        ("execute", "while True: os.write(1, b'chatter' * 9999)", "timeout", "no answer"),
        ("execute", "reply = [reply]", "error", "broke the protocol"),
        ("execute", "reply['status'] = 'fine'", "error", "unknown status"),
        ("execute", "reply['status'] = 'error'", "error", "'message'"),
        ("execute", "reply.update(status='unsupported', message='late')", "error", "late"),
        ("execute", "reply['seconds'] = 'few'", "error", "must be number"),
        ("execute", "reply['seconds'] = -1", "error", "not a time"),
        ("execute", "reply['seconds'] = float('nan')", "error", "broke the protocol"),
        ("execute", "reply['seconds'] = 10**400", "error", "broke the protocol"),
        ("execute", "self.replies.close(); time.sleep(99)", "timeout|crash", "the worker"),
        ("plan", "reply['promises'] = []", "error", "one entry for each step"),
        ("plan", "reply['promises'] = [{'trig_error': 1e300}]", "error", "'trig_error'"),
        ("plan", "reply['settings'] = {'a': 1}", "error", "must be string"),
        ("plan", "reply['kernels'] = [{'name': '..', 'source': ''}]", "error", "file name"),
        ("plan", "self.send(reply); time.sleep(99)", "timeout", "no answer"),
        ("plan", "self.execute = lambda _: {'seconds': 0}", "wrong", "never written"),
        ("plan", "self.download = lambda _: {}", "wrong", ""),
        ("supports", "self.send(reply)", "error", "broke the protocol"),
        ("upload", "while True: self.send({**reply, 'seconds': 0})", "wrong|timeout", ""),
    ],
)
def test_a_bad_reply_fails_its_case(fftcheck, bad, op, misdeed, outcome, words):
    patience = "0.5" if "timeout" in outcome else "20"
    run = fftcheck.run("--worker", bad(op, misdeed, "c2c/f32/16"), CASE, "--timeout", patience)
    assert run.code == 1, run.stdout + run.stderr
    assert run.outcomes[CASE] in outcome.split("|")
    assert words in run.results[CASE]["message"]


def test_chatter_and_long_settings_do_not_reach_the_report(fftcheck, bad):
    misdeed = (
        "os.write(1, b'x' * 10**7); reply['settings'] = {str(i): 'y' * 999 for i in range(999)}"
    )
    run = fftcheck.run("--worker", bad("plan", misdeed), CASE)
    assert run.outcomes == {CASE: "pass"}
    assert len(str(run.results[CASE])) < 20_000


@pytest.mark.parametrize(
    ("op", "misdeed", "check", "words"),
    [
        ("hello", "frozen['KEY']['library'] = 'mine'", "identity", "version"),
        ("hello", "frozen['KEY']['driver'] = str(os.getpid())", "same-identity", "other keys"),
        ("open", "reply = {'status': 'ok'}", "no-such-device", "unavailable"),
        ("x_new", "os._exit(1)", "unknown-request", "no reply"),
        ("release", "self.send(reply)", "idle-release", "one line for each request"),
        ("x_new", "__import__('atexit').register(os._exit, 5)", "hang-up", "status 5"),
        ("supports", "reply = {'status': 'unsupported', 'message': 'no'}", "supports", "every"),
        ("supports", "reply = {'status': 'ok'}", "unknown-option", "decline"),
        ("download", "super().answer({**request, 'offset': 0})", "transfers", "came back changed"),
        ("plan", "self.case['steps'][0]['backward'] = False", "backward", "sign is +1"),
        ("plan", "self.case['steps'][0]['input']['offset'] = 0", "offsets", "first guard"),
    ],
)
def test_conform_names_the_fault(fftcheck, bad, op, misdeed, check, words):
    done = fftcheck("conform", "--worker", bad(op, misdeed))
    assert done.code == 1
    (line,) = [line for line in done.stdout.splitlines() if line.startswith(f"FAILED   {check}:")]
    assert words in line


def test_conform_sends_all_that_a_run_sends_in_open(fftcheck, bad):
    assert fftcheck("conform", "--worker", bad("open", "request['variables'][0]")).code == 0


def test_conform_is_inconclusive_without_the_library(fftcheck, bad):
    worker = bad("hello", "reply = {'status': 'unavailable', 'message': 'install it'}")
    done = fftcheck("conform", "--worker", worker)
    assert done.code == 3
    assert "install it" in done.stderr


def test_the_page_shows_a_case_as_it_is_sent(fftcheck, bad, tmp_path):
    page = (ROOT / "docs/protocol.md").read_text()
    shown = json.loads(re.findall(r"```json\n(.*?)```", page, re.S)[1])
    worker = bad("supports", "open('sent.json', 'w').write(json.dumps(request['case']))")
    fftcheck.run("--worker", worker, shown["name"])
    assert json.loads((tmp_path / "sent.json").read_text()) == shown


def test_the_cpp_loop_serves_a_newer_fftcheck(tmp_path):
    requests = [
        {"op": "hello", "protocol": 1},
        {"op": "open", "device": 0, "variables": ["NEW_DRIVER_SWITCH", "NOT_SET"]},
        {"op": "supports", "case": {"name": f"{CASE}/input=newer"}},
        {"op": "supports", "case": {"name": CASE}, "newer": True},
    ]
    with (tmp_path / "window").open("w+b") as window:
        channel = {"REQUESTS": 0, "REPLIES": 1, "WINDOW": window.fileno()}
        done = subprocess.run(
            [FFTW],
            input="".join(json.dumps(request) + "\n" for request in requests).encode(),
            env=os.environ
            | {f"FFTCHECK_{name}": str(number) for name, number in channel.items()}
            | {"NEW_DRIVER_SWITCH": "on"},
            pass_fds=[window.fileno()],
            capture_output=True,
            check=True,
        )
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert [reply["status"] for reply in replies] == ["ok", "ok", "unsupported", "ok"]
    assert replies[1]["variables"] == {"NEW_DRIVER_SWITCH": "on"}
    assert "rebuild this worker" in replies[2]["message"]
