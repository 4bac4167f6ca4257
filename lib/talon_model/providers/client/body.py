"""The JSON body of a request, less the parameters that its server is known to refuse."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from talon_model.pipeline.chat import ChatRequest, Message
from talon_model.providers.client.endpoint import Endpoint
from talon_model.providers.client.faults import Fault
from talon_model.settings.config import ModelConfig

Body = dict[str, Any]

USUAL_MODEL = "gpt-6-luna"
_ESSENTIAL = ("model", "messages")
# Servers seldom name these parameters when they refuse them.
_HINTS = {"response_format": "schema|json|grammar|format", "reasoning_effort": "reasoning|thinking|'none'"}
_NO_REASONING = "reasoning_effort=none"  # refused by a model that may still take "low"
_OPENAI_REASONER = re.compile(r"(openai/)?(o\d|gpt-([5-9]|\d\d)\b(?!-turbo))")
_GEMINI_REASONER = re.compile(r"(google/|models/)?gemini-[3-9](?!.*lite)")
_OWN_REASONING = ("reasoning", "extra_body")  # options by which the user may have set it


@dataclass(frozen=True)
class ChosenModel:
    """The model that a command is to use."""

    name: str
    table: ModelConfig  # with the Talon settings and config.toml's own folded in
    endpoint: Endpoint | None  # None for an embedded model
    timeout: float

    @property
    def model(self) -> str:
        return self.table.model or self.name


def build_body(request: ChatRequest, table: ModelConfig, model: str) -> Body:
    reasons = _OPENAI_REASONER.match(model)
    cap = "max_completion_tokens" if reasons and "max_tokens" not in table.options else "max_tokens"
    body: Body = {
        "model": model,
        "messages": [_message(message) for message in request.messages],
        "stream": True,
        "stream_options": {"include_usage": True},  # usage gives away a prompt that was cut short
        "temperature": table.temperature,
        cap: table.max_tokens,
    }
    is_quick = not request.reasoning or request.max_tokens or model.endswith(USUAL_MODEL)
    at_once = is_quick and table.options.keys().isdisjoint(_OWN_REASONING)
    if reasons and at_once:
        body["reasoning_effort"] = "none"
    if _GEMINI_REASONER.match(model) and at_once:
        body["reasoning_effort"] = "low"  # these cannot stop reasoning
    if request.schema:
        schema = {"name": "reply", "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    body |= table.options
    if request.max_tokens:
        cap = "max_completion_tokens" if "max_completion_tokens" in body else "max_tokens"
        body[cap] = min(request.max_tokens, body[cap]) if isinstance(body[cap], int) else request.max_tokens
    return {name: value for name, value in body.items() if value is not None}


def without(body: Body, refused: Collection[str]) -> Body:
    if "max_tokens" in refused and "max_tokens" in body:
        body = {"max_completion_tokens": body["max_tokens"]} | body
    if _NO_REASONING in refused and body.get("reasoning_effort") == "none":
        body = body | {"reasoning_effort": "low"}
    if "stream" in refused or not body.get("stream"):
        refused = {*refused, "stream_options"}
    return {name: value for name, value in body.items() if name not in refused}


def refused_parameter(body: Body, fault: Fault) -> str | None:
    """The parameter that the server objects to, if the request can do without it."""
    if fault.status not in (400, 422) or fault.too_long:
        return None
    optional = [name for name in body if name not in _ESSENTIAL]
    # "stream" and "n" are also ordinary words, so they count only as the fault's own parameter.
    words = [word for word in re.findall(r"\w+", fault.message) if word not in ("stream", "n")]
    hinted = [name for name, hint in _HINTS.items() if re.search(hint, fault.message, re.IGNORECASE)]
    name = next((name for name in (fault.parameter, *words, *hinted) if name in optional), None)
    return _NO_REASONING if name == "reasoning_effort" and body[name] == "none" else name


def _message(message: Message) -> Body:
    if not message.images:
        return {"role": message.role, "content": message.text}
    images = [{"type": "image_url", "image_url": {"url": url}} for url in message.images]
    return {"role": message.role, "content": [{"type": "text", "text": message.text}, *images]}
