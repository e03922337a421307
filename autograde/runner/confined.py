"""A submission's functions, in processes of their own, as the judge's `Subject`."""

import errno
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from autograde.judge.calling.subject import Outcome, Raised, Request, Survey
from autograde.runner.calls import Peer
from autograde.runner.channel import Ended, garbled
from autograde.runner.failed_statements import Dropped, Failures, failure_of, traced
from autograde.runner.limits import Limits
from autograde.runner.process import Process
from autograde.runner.replies import read_outcome, read_raised, read_survey
from autograde.runner.watch import Allowance, too_much_memory
from autograde.submission.cells import Statement
from autograde.submission.slicer import Program

IMPORT_SECONDS = 30.0  # a large library may have to be compiled, which is not the student's doing


class Confined:
    def __init__(
        self, program: Program, limits: Limits, start: Callable[[Allowance], Process], until: float
    ) -> None:
        self._program, self._limits = program, limits
        self._allowance = Allowance(limits.submission_seconds, until)
        self._public = _Side(program, limits, self._allowance, start, None)
        self._hidden = _Side(program, limits, self._allowance, start, self._public.dropped)
        self._surveys: dict[str, Survey] = {}

    @property
    def notes(self) -> list[str]:
        """For the TA. They owe nothing to the process that saw hidden inputs."""
        return self._public.dropped.notes()

    @property
    def doubts(self) -> set[str]:
        """What has happened that the machine, and not the student, may be to blame for."""
        return self._public.doubts | self._hidden.doubts

    def survey(self, name: str) -> Survey:
        program = self._program
        if name not in program.exercises:  # an earlier lesson's: all that matters is whose it is
            own = any(name in s.binds for each in program.exercises for s in program.needed(each))
            return Survey("written", own=own)
        if name not in self._surveys:
            if problem := program.problem(name):
                where = f"cell {problem.cell}, line {problem.line}"
                text = f"SyntaxError: {problem.message}"
                survey = Survey("broken", Raised("exception", text, problem.text.strip(), where))
            else:
                survey = self._public.survey(name)
            self._surveys[name] = survey
        return self._surveys[name]

    def call(self, request: Request) -> list[Outcome]:
        # Surveying first also lets the public side be the one that finds failing statements.
        problem = self.survey(request.name).problem
        if problem and (not request.stand_ins or self._program.problem(request.name)):
            return [Outcome(raised=problem)] * len(request.calls)
        self._allowance.seconds += request.seconds
        return (self._hidden if request.hidden else self._public).call(request)

    def close(self) -> None:
        try:
            self._public.stop()
        finally:
            self._hidden.stop()


class _Side:
    """The public or the hidden process, replaced whenever student code ends or spoils it."""

    def __init__(
        self,
        program: Program,
        limits: Limits,
        allowance: Allowance,
        start: Callable[[Allowance], Process],
        inherited: Dropped | None,
    ) -> None:
        self._program, self._limits, self._allowance = program, limits, allowance
        self._start, self._inherited = start, inherited or Dropped()
        self._process: Process | None = None
        self.dropped = Dropped()
        self.doubts: set[str] = set()

    def survey(self, name: str) -> Survey:
        try:
            process, peer, failures = self._prepare(name, None)
            survey = read_survey(peer.receive())
        except Ended as ended:
            return Survey("broken", self._accident(name, ended))
        self._finish(process, peer)
        process.surveyed = name
        if survey.state in ("missing", "stub") and (found := failure_of(name, failures)):
            return Survey("broken", found[1])
        return survey

    def call(self, request: Request) -> list[Outcome]:
        outcomes: list[Outcome] = []
        try:
            process, peer, failures = self._prepare(request.name, request)
            for args in request.calls:
                outcome = read_outcome(peer.receive(), len(args))
                if outcome.raised:
                    outcome = replace(outcome, raised=self._retold(outcome.raised, failures))
                outcomes.append(outcome)
        except Ended as ended:
            fatal = Outcome(raised=self._accident(request.name, ended))
            return outcomes + [fatal] * (len(request.calls) - len(outcomes))
        self._finish(process, peer)
        return outcomes

    def stop(self) -> None:
        if self._process:
            self._process.stop()
        self._process = None

    def _prepare(self, name: str, request: Request | None) -> tuple[Process, Peer, Failures]:
        """Send the job and see its statements through, starting again after each fatal one."""
        stand_ins = set(request.stand_ins if request else ())
        needed = [s for s in self._program.needed(name) if not (s.binds and s.binds <= stand_ins)]
        while True:
            self._allowance.require(self._limits)
            failures = self._inherited.among(needed, stand_ins)
            failures |= self.dropped.among(needed, stand_ins)
            process, prepared = self._process_for(name, bool(stand_ins))
            peer = Peer(process.channel, process.watch.standing_in)
            statements = [] if prepared else [s for s in needed if s not in failures]
            used, process.used = process.used, True
            running: Statement | None = None
            try:
                process.watch.start(self._limits.seconds)
                job = _job(name, None if prepared else statements, request)
                process.channel.send(["job", peer.wrap(job)], bounded=False)
                _step(peer)
                for running in statements:
                    process.watch.start(self._seconds_for(running))
                    if raised := _step(peer):
                        failures[running] = self._retold(raised, failures)
                        self.dropped.add(running, failures[running], needed, stand_ins)
            except Ended as ended:
                self._end(ended)
                if not (running or used):
                    raise
                self._allowance.require(self._limits)
                if running:  # or else what an earlier exercise left behind was to blame
                    self.dropped.add(running, _fatal(running, ended), needed, stand_ins)
                continue
            process.watch.start(max(self._limits.seconds, request.seconds if request else 0))
            return process, peer, failures

    def _process_for(self, name: str, with_stand_ins: bool) -> tuple[Process, bool]:
        """A process, and whether a survey has left the exercise's namespace ready in it."""
        process = self._process
        prepared = bool(process and process.surveyed == name and not with_stand_ins)
        if process is None or (process.spoiled and not prepared):
            self.stop()
            process = self._process = self._start(self._allowance)
        process.surveyed = None
        return process, prepared

    def _finish(self, process: Process, peer: Peer) -> None:
        try:
            process.spoiled = peer.receive() != ["clean"]
        except Ended:
            self.stop()

    def _seconds_for(self, statement: Statement) -> float:
        imports = statement.source.startswith(("import ", "from "))
        return max(self._limits.seconds, IMPORT_SECONDS if imports else 0)

    def _retold(self, raised: Raised, failures: Failures) -> Raised:
        if raised.text.startswith(f"OSError: [Errno {errno.ENOSPC}]"):
            self.doubts.add("full")
        if raised.cause == "exception" and raised.text.partition(":")[0].endswith("MemoryError"):
            place = f" in {raised.where.partition(',')[0]}" if raised.where else ""
            text = f"The code{place} {too_much_memory(self._limits)}."
            return replace(raised, cause="crash", text=text)
        return traced(raised, failures)

    def _end(self, ended: Ended) -> None:
        self.doubts |= {ended.doubt} if ended.doubt else set()
        self.stop()

    def _accident(self, name: str, ended: Ended) -> Raised:
        self._end(ended)
        cells = [s.cell for s in self._program.needed(name) if name in s.binds]
        where = f"cell {cells[-1]}" if cells else ""
        who = f"`{name}`, in {where}," if where else f"`{name}`"
        return Raised(ended.cause, f"{who} {ended.text}.", where=where)


def _job(name: str, statements: list[Statement] | None, request: Request | None) -> list[Any]:
    listed = None if statements is None else [[s.cell, s.line, s.source] for s in statements]
    if request is None:
        return [name, listed, {}, None]
    ban = request.ban and [request.ban.names, request.ban.except_modules]
    return [name, listed, dict(request.stand_ins), [request.calls, ban, request.twice]]


def _step(peer: Peer) -> Raised | None:
    match peer.receive():
        case ["step", raised]:
            return None if raised is None else read_raised(raised)
    raise garbled()


def _fatal(statement: Statement, ended: Ended) -> Raised:
    line = statement.source.strip().partition("\n")[0][:200]
    where = f"cell {statement.cell}, line {statement.line}"
    return Raised(ended.cause, f"The code in cell {statement.cell} {ended.text}.", line, where)
