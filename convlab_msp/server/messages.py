"""The bodies of requests and answers, as the OpenAPI description gives them."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from convlab_msp.changes import Change
from convlab_msp.dialogue import NestedState
from convlab_msp.limits import TURN_CHARACTERS


class TurnRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    user: str = Field(max_length=TURN_CHARACTERS, description="What the user says.")
    system: str | None = Field("", max_length=TURN_CHARACTERS, description="What the system said just before.")


class StatelessRequest(TurnRequest):
    session: dict[str, Any] | None = Field(None, description="The last answer's session. Leave it out to begin.")


class PoolEntry(BaseModel):
    domain: str
    slot: str
    value: str
    probability: float


class SlotView(BaseModel):
    domain: str
    slot: str
    gates: dict[str, float]
    pool: list[PoolEntry]


class TurnAnswer(BaseModel):
    state: NestedState
    changes: list[Change]
    acts: list[list[str]]
    requests: dict[str, list[str]]
    slots: list[SlotView] | None = Field(None, description="With `explain`: every slot's pool and gate.")


class StatelessAnswer(TurnAnswer):
    session: dict[str, Any]


class Created(BaseModel):
    id: str


class SessionAnswer(Created):
    turns: int
    state: NestedState
    session: dict[str, Any] = Field(description="The saved session, for the stateless call.")


class Health(BaseModel):
    status: str
    sessions: int


class Refusal(BaseModel):
    detail: str
