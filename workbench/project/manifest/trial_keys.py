"""The manifest's `trials` key."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from workbench.i18n import tr
from workbench.project.manifest.base import Strict
from workbench.project.manifest.check_keys import Patterns, Texts


class Expectation(Strict):
    """What must hold for the model's reply. With several keys, all must hold."""

    contains: Texts = Field((), description="Text that the reply must hold; case counts. One text, or a list.")
    lacks: Texts = Field((), description="Text that the reply must not hold; case counts. One text, or a list.")
    matches: Patterns = Field((), description="A regular expression that must be found in the reply. One, or a list.")
    max_chars: int | None = Field(None, ge=0, description="The most characters that the reply may have.")
    valid_json: Literal[True] | None = Field(None, description="The whole reply must be valid JSON.")
    calls: Texts = Field((), description="A tool that the model must call. One name, or a list. It is never run.")
    no_recital: Literal[True] | Annotated[int, Field(ge=3)] | None = Field(
        None, description="The reply must not repeat 12 words of the prompt in a row, or this many."
    )

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        keys = type(self).model_fields
        if all(getattr(self, key) in ((), None) for key in keys):
            raise ValueError(tr("An expectation needs one of: {keys}", keys=", ".join(keys)))
        return self


def _one_or_many(value: Any) -> Any:
    return [value] if isinstance(value, dict) else value


_Expectations = Annotated[
    tuple[Expectation, ...], BeforeValidator(_one_or_many, json_schema_input_type=list[Expectation] | Expectation)
]


class Trial(Strict):
    """A message for a model, and what must hold for its reply."""

    name: str = Field(min_length=1, description="What the trial shows. Its results are reported under this name.")
    message: str | None = Field(None, description="The user's message. Without it, the scenario's is sent.")
    entry: str | None = Field(None, description="The template to start from, where the folder has several.")
    scenario: str | None = Field(None, description="The scenario in which the message is sent.")
    persona: str | None = Field(None, description="The persona's file. It beats the scenario's.")
    modes: dict[str, str] = Field({}, description="The values of modes, by name. They beat the scenario's.")
    values: dict[str, Any] = Field({}, description="The values of slots, by name. They beat the scenario's.")
    without: Texts = Field((), description="Capabilities that are switched off.")
    expect: _Expectations = Field((), description="What must hold for the reply. With none, any reply passes.")

    @model_validator(mode="after")
    def _has_a_message(self) -> Self:
        if not ((self.message or "").strip() or self.scenario):
            raise ValueError(tr("A trial needs a message, or a scenario that has one"))
        return self
