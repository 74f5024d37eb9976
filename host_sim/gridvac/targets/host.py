"""The `host` target: agents that run in the simulator's own process."""

import inspect
import random
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from enum import Enum
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from gridvac.config.settings import Settings
from gridvac.errors import AgentError, unknown
from gridvac.targets.agents import AgentSource, has_act, unsuitable
from gridvac.targets.chip import TargetChip
from gridvac.targets.data_files import open_beside
from gridvac.targets.guarded import GuardedClass, GuardedFunction
from gridvac.targets.parameters import FORMS, PLAIN, PROGRAM, readings_of
from gridvac.targets.program import Program
from gridvac.targets.target import BriefedAgents, TargetSession
from gridvac.targets.think_limit import LimitedAgent, ThinkLimit
from gridvac_fw.agent import Agent, Briefing, Unsuitable
from gridvac_fw.agents import agent_class
from gridvac_fw.function_agent import FunctionAgent, program_of
from gridvac_fw.link import belief

if TYPE_CHECKING:
    from gridvac.config.boards import Board

_AGENT_MODULE = "gridvac_agent_"
_OUR_MODULES = (  # their frames are left out when an error is traced to the user's line
    __name__,
    "gridvac.targets.guarded",
    Agent.__module__,
    FunctionAgent.__module__,
    open_beside.__module__,
    belief.__name__,
    "contextlib",
)
# The agent files now being loaded, to catch one that starts a run of itself as it loads.
_LOADING: ContextVar[tuple[Path, ...]] = ContextVar("loading", default=())


class HostTarget:
    name = "host"

    @contextmanager
    def open(
        self, briefed: BriefedAgents, settings: Settings, seed: int
    ) -> Iterator[TargetSession]:
        with ExitStack() as stack:
            if not all(source.built_in for source, _ in briefed):
                _, first_briefing = briefed[0]
                stack.enter_context(_seeded_globals(first_briefing.seed))
            limit = ThinkLimit(settings.run.think_s, stack)
            agents = [limit.started(s, partial(_start, s, told, stack)) for s, told in briefed]
            acts = [limit.act_of(s, agent) for (s, _), agent in zip(briefed, agents, strict=True)]
            yield TargetSession(acts, partial(_ask_belief, agents))

    @contextmanager
    def open_robot(
        self, chip: TargetChip, board: "Board", agent: AgentSource, settings: Settings, seed: int
    ) -> Iterator[Program]:
        from gridvac.targets.in_process import InProcess  # late: grid runs need no drivers

        def new_agent(briefing: Briefing) -> Agent:
            if not agent.built_in:
                stack.enter_context(_seeded_globals(briefing.seed))
            limit = ThinkLimit(settings.run.think_s, stack)
            made = limit.started(agent, partial(_start, agent, briefing, stack))
            return made if agent.built_in else LimitedAgent(made, limit.act_of(agent, made))

        with ExitStack() as stack:
            yield InProcess(chip, board, new_agent)


def _ask_belief(agents: list[Agent], robot: int, request: bytes) -> bytes:
    agent = agents[robot]
    return (
        agent.answer(request) if isinstance(agent, GuardedClass) else belief.answer(agent, request)
    )


def _start(source: AgentSource, briefing: Briefing, stack: ExitStack) -> Agent:
    made: Any = source.given
    try:
        if source.built_in:
            return agent_class(source.name, briefing.on_wheels)(briefing)
        if source.file:
            made = _attribute(stack.enter_context(_fresh_module(source.file)), source.attribute)
        describe = partial(_describe_error, made=made, source=source)
        if has_act(made):
            agent = made
        elif isinstance(made, type) and not _makes_program(made):
            _require_call(made, 1, "an agent class needs def __init__(self, briefing)")
            agent = made(briefing)
        else:
            return _start_function(made, source, briefing)
        act = getattr(agent, "act", None)
        own_act = None if getattr(act, "__func__", None) is Agent.act else act
        _require_call(own_act, 1, "an agent class needs def act(self, percept)")
        return GuardedClass(agent, describe)
    except _InterfaceError as error:
        raise AgentError(f"{source.name} could not start: {error}") from None
    except Unsuitable as reason:
        raise unsuitable(source, str(reason)) from None
    except (Exception, SystemExit) as error:
        raise AgentError(
            f"{source.name} could not start: {_describe_error(error, made, source)}"
        ) from error


def _makes_program(made: type) -> bool:
    return not hasattr(made, "act") and readings_of(made) == ()


def _start_function(made: Any, source: AgentSource, briefing: Briefing) -> Agent:
    readings = readings_of(made) if callable(made) else PROGRAM
    if readings is None:
        raise _InterfaceError(FORMS)
    if not readings or not callable(made):
        made, readings = program_of(made if readings else made()), PROGRAM
        _require_call(made, 1, FORMS)
    describe = partial(_describe_error, made=made, source=source)
    if readings == PLAIN:
        return GuardedFunction(made, describe)  # it is compiled, and so the faster
    return GuardedClass(FunctionAgent(partial(_plain_answer, made), readings, briefing), describe)


def _plain_answer(function: Callable[..., object], /, *arguments: Any, **named: Any) -> object:
    """The firmware knows neither enums nor NumPy."""
    answer = function(*arguments, **named)
    if isinstance(answer, Enum):
        answer = answer.value
    return answer.item() if isinstance(answer, np.generic) else answer


class _InterfaceError(Exception):
    """No line of the agent failed: it does not fit the interface."""


def _require_call(function: Any, arguments: int, remedy: str) -> None:
    try:
        inspect.signature(function, follow_wrapped=False).bind(*range(arguments))
    except TypeError:
        raise _InterfaceError(remedy) from None
    except ValueError:
        pass  # compiled code has no signature


def _attribute(module: ModuleType, name: str) -> object:
    made = getattr(module, name, None)
    if not (callable(made) or has_act(made) or hasattr(made, "program")):
        known = (key for key, value in vars(module).items() if callable(value) and key != "open")
        raise _InterfaceError(unknown("agent", name, known))
    return made


def _describe_error(error: BaseException, made: Any, source: AgentSource) -> str:
    """The error, and the last line of the user's own that it passed through."""
    what = f"{type(error).__name__}: {error}"
    code = getattr(getattr(made, "act", made), "__code__", None)
    entered = traceback.walk_tb(error.__traceback__)
    frames = traceback.StackSummary.extract(
        each for each in entered if each[0].f_globals.get("__name__") not in _OUR_MODULES
    )
    if frames:
        # An agent may be a partial or a callable object, so its file is the first one entered.
        own_file = str(source.file) if source.file else frames[0].filename
        last = next((f for f in reversed(frames) if f.filename == own_file), frames[-1])
        return f"{what}\n  {last.filename}, line {last.lineno}: {last.line}".removesuffix(": ")
    if code:
        return f"{what}\n  {code.co_filename}, line {code.co_firstlineno}: in {code.co_name}"
    return what


@contextmanager
def _fresh_module(file: Path) -> Iterator[ModuleType]:
    """Run the file anew, with its own copies of the modules that it imports from beside it."""
    if file in _LOADING.get():
        raise _InterfaceError('its file runs it while loading; use if __name__ == "__main__":')
    folder = file.parent
    # The caller's own copies of those modules are put aside, and put back at the end.
    callers = {
        beside.stem: sys.modules.pop(beside.stem)
        for beside in folder.glob("[!_]*.py")
        if getattr(sys.modules.get(beside.stem), "__file__", None) == str(beside)
    }
    loaded_before = set(sys.modules)
    taken = sum(name.startswith(_AGENT_MODULE) for name in loaded_before)
    module = ModuleType(f"{_AGENT_MODULE}{taken}")
    module.__file__ = str(file)
    vars(module)["open"] = partial(open_beside, folder)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    sys.path.append(str(folder))
    try:
        _execute(file, module)
        yield module
    finally:
        sys.path.remove(str(folder))
        for name in set(sys.modules) - loaded_before:
            top = folder / name.partition(".")[0]
            origin = Path(getattr(sys.modules[name], "__file__", None) or "")
            if name == module.__name__ or origin == top.with_suffix(".py") or top in origin.parents:
                del sys.modules[name]
        sys.modules.update(callers)


def _execute(file: Path, module: ModuleType) -> None:
    before = _LOADING.set((*_LOADING.get(), file))
    try:
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    finally:
        _LOADING.reset(before)


@contextmanager
def _seeded_globals(seed: int) -> Iterator[None]:
    """Seed Python's and NumPy's global generators, and give the caller's state back after."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
