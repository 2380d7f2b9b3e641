"""Plays a few random nights on the fault-injecting back end, and holds each step to the model."""

import os
import random
import signal
import subprocess
from dataclasses import dataclass, replace

from harness.verdict_model import (
    NOT_RUN,
    PASS,
    PAST_BUDGET,
    BaselineFile,
    NoBaseline,
    SavedRun,
    Seen,
    diff_code,
    exit_code,
)
from support import PROGRAM, read_reports

SMALL = ["c2c/f32/8", "r2c/f64/9", "c2r/f32/10", "dct2/f32/11"]
LARGE = "c2c/f32/8/batch=2/odist=30000"  # too large when memory is short
INACCURATE = frozenset({"inaccurate"})


@dataclass(frozen=True)
class Behaviour:
    """What the library does with a case, and what a report must then say."""

    faults: tuple
    seen: Seen

    def only_once(self):
        return replace(self, seen=replace(self.seen, flaky=True))


def crash(stage, number, *earlier, **found):
    faults = (*earlier, f"crash,stage={stage},signal={number:d}")
    return Behaviour(faults, Seen("crash", (stage, number.name), **found))


def error(stage, call, status):
    fault = f"error,stage={stage},call={call},status={status}"
    return Behaviour((fault,), Seen("error", (stage, call, status)))


def off_by(size):
    return Behaviour((f"scale,by={1 + size}",), Seen("wrong", findings=INACCURATE, error=size))


HEALTHY = Behaviour((), PASS)
DECLINES = Behaviour(("decline,stage=plan",), Seen("unsupported"))
WORKER_FAILS = Behaviour(("own",), NOT_RUN)
HANGS = [Behaviour((f"hang,stage={at}",), Seen("timeout", (at,))) for at in ("plan", "execute")]
# A failure mostly turns into one of its own family, since only those could pass for it.
FAMILIES = [
    [
        *map(off_by, (1e-3, 1.5e-3, 1e-2)),
        off_by(1e-3).only_once(),
        Behaviour(("unwritten,first=3",), Seen("wrong", findings=frozenset({"unwritten"}))),
    ],
    [
        crash("plan", signal.SIGABRT),
        crash("plan", signal.SIGABRT).only_once(),
        crash("plan", signal.SIGILL),
        crash("release", signal.SIGABRT),
        crash("release", signal.SIGABRT, "scale,by=1.001", findings=INACCURATE, error=1e-3),
    ],
    [
        error("plan", "init", 4031),
        error("plan", "init", 4031).only_once(),
        error("plan", "init", 4039),
        error("plan", "compile", 4031),
        error("execute", "init", 4031),
    ],
]

# Each of these befalls a run once, as it enters a case. $PPID is the worker.
MISHAPS = {
    "worker killed": "kill -KILL $PPID",
    "job killed": "kill -KILL $HARNESS",
    "job cancelled": "kill -TERM $HARNESS",
    "library replaced": "printf x >> build && kill -KILL $PPID",
}


@dataclass
class Saved:
    name: str
    run: dict
    whole: bool
    hangs: dict

    def as_baseline(self):
        return SavedRun(self.run, self.hangs)


class History:
    def __init__(self, seed, folder):
        self.random, self.folder = random.Random(seed), folder
        self.log, self.events = [], set()
        # A hang takes seconds, so few histories have them.
        self.families = FAMILIES + [HANGS] * 3 * self.chance(0.04)
        self.library = dict.fromkeys([*SMALL, LARGE], HEALTHY)
        self.driver, self.short_of_memory = 1, False
        self.saved, self.file = [], None
        (folder / "build").write_text("b")

    def chance(self, probability):
        return self.random.random() < probability

    def play(self):
        self.change_library(0.4)
        for night in range(self.random.randint(2, 4)):
            self.night(f"night{night}")
            self.change_library(0.15)
            if self.chance(0.2):
                self.upgrade()

    def change_library(self, probability):
        for case, old in self.library.items():
            if old is WORKER_FAILS:
                self.library[case] = HEALTHY
            elif self.chance(probability):
                family = self.random.choice([f for f in self.families if old in f] or self.families)
                self.library[case] = self.random.choices(
                    [self.random.choice(family), HEALTHY, DECLINES, WORKER_FAILS], [12, 3, 3, 1]
                )[0]
        self.short_of_memory ^= self.chance(0.1)

    def upgrade(self):
        """To a driver with another version, or to another build with the same."""
        if self.chance(0.5):
            self.driver += 1
        else:
            (self.folder / "build").write_text(self.build()[1] + "u")

    def fftcheck(self, *arguments, faults=()):
        fault = ";".join([*faults, f"device,driver={self.driver},build=build"])
        words = [str(word) for word in arguments]
        done = subprocess.run(
            ["sh", "-c", 'HARNESS=$$ exec "$@"', "sh", PROGRAM, *words],
            cwd=self.folder,
            env={**os.environ, "FFTCHECK_FAULT": fault},
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        self.log.append(f"$ FFTCHECK_FAULT='{fault}' fftcheck {' '.join(words)}")
        self.log.append(f"{done.stderr}{done.stdout}(exit {done.returncode})")
        return done.returncode

    def expect(self, event, actual, expected):
        self.events.add(f"{event}: {expected}")
        assert actual == expected, f"{event}: the model says {expected}, and the program {actual}"

    def results(self, name):
        reports = read_reports(self.folder / name)
        return {result["case"]: result for report in reports for result in report["results"]}

    def faults(self):
        once = f",once=once{len(self.log)}-"
        return [
            f"{fault},on={case}" + (once + str(number)) * behaviour.seen.flaky
            for number, (case, behaviour) in enumerate(self.library.items())
            for fault in behaviour.faults
        ]

    def seen(self, case):
        return (
            Seen("too-large") if case == LARGE and self.short_of_memory else self.library[case].seen
        )

    def machine(self):
        timeout = 3 if HANGS in self.families else 60
        return ["--max-memory", "1M" if self.short_of_memory else "1G", "--timeout", timeout]

    def some_baseline(self):
        """The model of a baseline, and the options that name it."""
        if self.file and self.chance(0.55):
            return self.file, ["--baseline", "known.json"]
        if self.saved and self.chance(0.85):
            earlier = self.random.choice(self.saved[-2:])
            return earlier.as_baseline(), ["--baseline", earlier.name]
        return NoBaseline(), []

    def attempt(self, name, run, baseline, options, *, mishap=None, budget=False):
        """One `fftcheck run`, which brings `run` up to date. Returns the mishap, if it struck."""
        todo = [case for case, seen in run.items() if not seen.judged]
        entered = [case for case in todo if self.seen(case).outcome != "too-large"]
        faults, mishap = self.faults(), mishap if entered else None
        if mishap:
            place = self.random.choice(entered)
            once = f"once=mishap{len(self.log)}"
            faults.insert(0, f"hang,stage=plan,on={place},{once},shell={MISHAPS[mishap]}")
            todo = todo if mishap == "worker killed" else todo[: todo.index(place)]
        if budget:
            faults.insert(0, "slow,stage=plan,seconds=0.04")
            options = [*options, "--budget", f"{self.random.choice([0.05, 0.15, 2])}s"]
        # Only with one job is it certain which cases a mishap cuts off.
        jobs = 1 if mishap else self.random.randint(1, 2)
        code = self.fftcheck(
            "run", *options, *self.machine(), "--jobs", jobs, "--out", name, faults=faults
        )
        if budget:
            todo = self.within_budget(name, run, baseline)
        run.update({case: baseline.recorded(case, self.seen(case)) for case in todo})
        if mishap == "job killed":
            self.expect(mishap, code, -signal.SIGKILL)
            return mishap
        event = mishap or ("budget" if budget else "resume" if "--resume" in options else "run")
        self.expect(event, code, exit_code(run, baseline, mishap != "library replaced"))
        self.check_report(name, run)
        return mishap

    def within_budget(self, name, run, baseline):
        """Time decides where a budget ends, so that alone is taken from the report."""
        results = self.results(name)
        left = {case for case in run if results[case].get("message") == "the budget was spent"}
        run.update(dict.fromkeys(left, PAST_BUDGET))
        hangs = set(filter(baseline.expects_hang, run))
        assert left <= hangs or hangs <= left, "a known hang ran before what could be news"
        return [case for case in run if case not in left]

    def check_report(self, name, run):
        reported = {
            case: (result["outcome"], set(result["findings"]), result.get("flaky", False))
            for case, result in self.results(name).items()
        }
        modelled = {case: (seen.outcome, seen.findings, seen.flaky) for case, seen in run.items()}
        assert reported == modelled, f"{name} has {reported}, and the model says {modelled}"

    def job(self, name, cases, baseline, options):
        """A run and its resumptions. Returns the results, or None if it left no report."""
        run = dict.fromkeys(cases, NOT_RUN)
        budget = self.chance(0.6 if any(map(baseline.expects_hang, cases)) else 0.12)
        mishap = self.random.choice(list(MISHAPS)) if not budget and self.chance(0.3) else None
        options = ["--backend", "fault", *options]
        mishap = self.attempt(name, run, baseline, options, mishap=mishap, budget=budget)
        while mishap == "job killed" or self.chance(0.2 if exit_code(run, baseline) < 3 else 0.7):
            if mishap == "library replaced" or self.chance(0.1):
                if mishap != "library replaced":
                    self.upgrade()
                self.expect("resume after an upgrade", self.resume(name), 2)
                break
            if mishap != "job killed" and self.chance(0.1):
                self.expect("own baseline", self.resume(name, "--baseline", name), 2)
            self.change_library(0.1)
            mishap = self.random.choice(list(MISHAPS)) if not budget and self.chance(0.2) else None
            again = ["--resume", *["--budget", "1h"] * budget]
            mishap = self.attempt(name, run, baseline, again, mishap=mishap)
        if mishap == "job killed":
            self.expect("merge of a killed job", self.fftcheck("merge", name, "--out", "none"), 2)
            return None
        return Saved(name, run, mishap != "library replaced", baseline.hangs_left_in(run))

    def resume(self, name, *options):
        return self.fftcheck("run", "--resume", "--out", name, *options)

    def build(self):
        return self.driver, (self.folder / "build").read_text()

    def shards(self, name, cases, baseline, options):
        """Two shards and their merge. Returns it, unless it was refused or holds two targets."""
        parts, builds = [], []
        for number in (1, 2):
            shard = [*cases, "--shard", f"{number}/2"]
            listed = subprocess.run([PROGRAM, "list", *shard], capture_output=True, check=True)
            build = self.build()
            own = listed.stdout.decode().split()
            if part := self.job(f"{name}-{number}", own, baseline, [*shard, *options]):
                parts.append(part)
                builds.append(build)
            if self.chance(0.1):
                self.upgrade()
        if len(parts) == 2 and self.chance(0.1):
            del parts[1], builds[1]
        if not parts:
            return None
        again = []
        if self.chance(0.4):
            chosen, again = self.some_baseline()
            baseline = chosen if again else baseline
        code = self.fftcheck("merge", *(part.name for part in parts), *again, "--out", name)
        one_key = builds[0][0] == builds[-1][0]
        if one_key and builds[0] != builds[-1]:
            self.expect("merge of two builds", code, 2)
            return None
        run = {case: seen for part in parts for case, seen in part.run.items()}
        whole = one_key and len(parts) == 2 and all(part.whole for part in parts)
        assert not whole or sorted(run) == sorted(cases), "the shards do not add up to the run"
        self.expect("merge", code, exit_code(run, baseline, whole))
        self.check_report(name, run)
        return Saved(name, run, whole, baseline.hangs_left_in(run)) if one_key else None

    def night(self, name):
        cases = [case for case in self.library if case in SMALL[:2] or self.chance(0.9)]
        self.random.shuffle(cases)
        baseline, options = self.some_baseline()
        if self.chance(0.25):
            tonight = self.shards(name, cases, baseline, options)
        else:
            tonight = self.job(name, cases, baseline, [*cases, *options])
        if not tonight:
            return
        if self.saved and self.chance(0.6):
            old = self.random.choice(self.saved)
            code = self.fftcheck("diff", old.name, name)
            self.expect("diff", code, diff_code(old.as_baseline(), tonight.run, tonight.whole))
        if self.chance(0.6):
            file = self.file or BaselineFile()
            code = self.fftcheck("baseline", name, "--out", "known.json")
            self.expect("baseline", code, file.accept(tonight.run))
            self.file = file if code == 0 else self.file
        self.saved.append(tonight)
