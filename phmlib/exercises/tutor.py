"""The two functions that a student calls: `check` and `hint`."""

import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from phmlib.exercises.exercise import Case, Exercise
from phmlib.exercises.judging import judge_function, judge_value
from phmlib.exercises.verdict import NotAttempted, NotRightYet, State, Verdict, wrapped


class Tutor:
    """The exercises of one assignment."""

    def __init__(self, *exercises: Exercise) -> None:
        self.exercises = {exercise.name: exercise for exercise in exercises}
        if len(self.exercises) < len(exercises):
            raise ValueError("Two exercises share a name. Give each its own.")
        self._hints_given: Counter[str] = Counter()

    def judge(self, name: str, namespace: Mapping[str, Any], *hidden: Case) -> Verdict:
        """The verdict on the answer called `name` in `namespace`."""
        exercise = self.exercises[name]
        if exercise.cases:
            return judge_function(exercise, namespace, hidden)
        if hidden:
            raise ValueError(f"{name} asks for a value, so it takes no hidden cases.")
        return judge_value(exercise, namespace)

    def check(self, name: str, *hidden: Case) -> None:
        """Check the answer called `name` in the calling notebook; raise unless it is right."""
        if name not in self.exercises:
            raise NotRightYet(Verdict(State.WRONG, self._unknown(name)))
        verdict = self.judge(name, sys._getframe(1).f_globals, *hidden)
        if verdict.state is State.RIGHT:
            if not hidden:
                print(wrapped(verdict.message))
            return
        if not hidden:
            verdict = replace(
                verdict, message=f'{verdict.message}\nFor a hint, run hint("{name}") in a new cell.'
            )
        raise (NotAttempted if verdict.state is State.NOT_ATTEMPTED else NotRightYet)(verdict) from None

    def hint(self, name: object = "") -> None:
        """Show the next hint for an exercise, below those already given."""
        name = getattr(name, "__name__", name)  # the quotes are easily forgotten
        if not isinstance(name, str) or name not in self.exercises:
            print(wrapped(self._unknown(name)))
            return
        hints = self.exercises[name].hints
        self._hints_given[name] += 1
        for number, text in enumerate(hints[: self._hints_given[name]], start=1):
            print(wrapped(f"Hint {number} of {len(hints)}. {text}"))
        if (left := len(hints) - self._hints_given[name]) > 0:
            more = "the next one" if left > 1 else "the last one, which may give most of the answer away"
            print(f"Run this cell again for {more}.")

    def mistaken(self, name: str, mistake: str) -> Any:
        """The answer of a student who makes a known mistake: for tests, and for a simulated class."""
        exercise = self.exercises[name]
        method = next(known.answer for known in exercise.mistakes if known.name == mistake)
        return (lambda *inputs: method(*inputs)) if exercise.cases else method()

    def _unknown(self, name: object) -> str:
        names = ", ".join(f'"{known}"' for known in self.exercises)
        return f"No exercise is called {str(name)[:40]!r}. Give one of these names, in quotes: {names}."
