"""What a server's complaint means, and what the user can do about it."""

import html
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import httpx2

from talon_model.base.errors import ModelError, TooLongError
from talon_model.base.messages import shortened
from talon_model.providers.client.endpoint import Endpoint, hide

AGAIN = "Say `model again` to retry."
CHECK_ADDRESS = "Check the server's address: it usually ends in /v1."
NOT_A_REPLY = 299  # our status for a success in name only
SHORTEN = "Select less text, or use a model with a larger window."

_LONGEST_READ = 20_000
_LONGEST_QUOTE = 400
_MARKUP = re.compile(r"<(script|style)\b.*?</\1>|<[^<>]*>", re.DOTALL | re.IGNORECASE)
_QUOTA = re.compile(
    r"insufficient.(quota|credit|balance|fund)|(exceeded|used up) your (current )?quota|credit balance"
    r"|billing.(hard.limit|not.active)|out of credits|budget.(has been )?exceeded"
    r"|quota.(is )?(used up|exhausted)",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(
    r"context.(length|size|window)|maximum context|(prompt|input|request|string).{0,12}too (long|large)"
    r"|token count.{0,30}exceeds|too many (input )?tokens(?! per)|maximum model length|\bn_ctx\b",
    re.IGNORECASE,
)
_NO_SUCH_MODEL = re.compile(
    r"(model|deployment).{0,100}(not.?(found|exist|available)|decommissioned|deprecated|retired|no longer)"
    r"|(invalid|not a valid|unknown|no such).model",
    re.IGNORECASE,
)


class ServerDown(ModelError):
    """The server cannot be reached, fell silent, or went away in the middle of a reply."""


class Rejected(ModelError):
    """The server is there and took the key, but did not carry out this request."""


class KeyRefused(ModelError):
    """The server wants a key, or another one."""


class ModelGone(ModelError):
    """The server has retired the model, or never had it. `offered` are the most fitting that it lists."""

    def __init__(self, message: str, model: str, offered: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.model = model
        self.offered = offered


@dataclass(eq=False)
class Fault(Exception):
    """An error as a server sent it. Its status is 200 when it came inside a reply."""

    status: int
    message: str = field(repr=False)  # may echo the key
    code: str = ""
    parameter: str = ""
    retry_after: float = 0

    @classmethod
    def of(cls, response: httpx2.Response) -> "Fault":
        moved = response.is_redirect and f"It moved to {response.headers.get('location')}"
        wait = response.headers.get("retry-after", "")
        return cls.read(response.status_code, moved or response.text, float(wait) if wait.isdecimal() else 0)

    @classmethod
    def read(cls, status: int, body: object, retry_after: float = 0) -> "Fault":
        error = _innermost(body)
        fields = error if isinstance(error, dict) else {}
        message = fields.get("message") or fields.get("detail") or error or ""
        return cls(
            status,
            message if isinstance(message, str) else json.dumps(message, ensure_ascii=False),
            code=f"{fields.get('code') or ''} {fields.get('type') or ''}".strip(),
            parameter=str(fields.get("param") or ""),
            retry_after=retry_after,
        )

    @property
    def quota_used_up(self) -> bool:
        # Gemini words its limit per minute like a used-up quota, and then says when to retry.
        passing = re.search(r"retry in|per.?minute", self.message, re.IGNORECASE)
        return self.status == 402 or bool(_QUOTA.search(f"{self.code} {self.message}") and not passing)

    @property
    def no_allowance(self) -> bool:
        """The account's limit for this model is zero, so no wait helps."""
        return self.status == 429 and bool(re.search(r"\blimit:? 0(?!\.?\d)", self.message, re.IGNORECASE))

    @property
    def too_long(self) -> bool:
        if self.status == 429:  # one request that is over a whole minute's allowance
            sizes = re.search(r"limit:? (\d+), requested:? ~?(\d+)", self.message, re.IGNORECASE)
            over = "request too large" in self.message.lower() or (sizes and int(sizes[2]) > int(sizes[1]))
            return bool(over) and not self.no_allowance
        return self.status == 413 or bool(_TOO_LONG.search(f"{self.code} {self.message}"))

    @property
    def lasting(self) -> bool:
        """Its status may say "try again", but its words say that this will not help."""
        return self.quota_used_up or self.no_allowance or self.too_long

    def _misses(self, model: str) -> bool:
        if self.status in (404, 410) and model in self.message and "/chat/completions" not in self.message:
            return True
        refused = self.status in (NOT_A_REPLY, 400, 403, 404, 410, 422)
        return refused and any(map(_NO_SUCH_MODEL.search, (self.code, self.message)))

    def explain(self, endpoint: Endpoint, secrets: Iterable[str], model: str = "") -> ModelError:
        status = "" if self.status < 300 else f" (HTTP {self.status})"
        said = quote(self.message or self.code, secrets)
        server, evidence = f"The server at {endpoint.address.server}", f"{status}{said and ': '}{said}."
        if self.too_long:
            return TooLongError(f"{server} found the text too long{evidence} {SHORTEN}")
        if model and self._misses(model):
            return ModelGone(f"{server} has retired {model}, or does not know it{evidence}", model)
        cause, step = self._cause_and_step(endpoint)
        return (KeyRefused if self._refuses_key else Rejected)(f"{server} {cause}{evidence} {step}")

    @property
    def _refuses_key(self) -> bool:
        return self.status == 401 or (self.status == 400 and bool(re.search("(?i)api.key", self.message)))

    def _cause_and_step(self, endpoint: Endpoint) -> tuple[str, str]:
        if self.no_allowance:
            return "allows your account no use of this model", "Use another model, or turn on billing."
        if self.quota_used_up:
            return "says that your quota is used up", "Add credit to the account, or use another model."
        if "content_filter" in self.code:
            return "blocked the request with its content filter", "Reword it, or use another model."
        if self._refuses_key:
            return "did not accept the API key", endpoint.key.remedy
        if self.status == 400 and re.search("api.version", self.message, re.IGNORECASE):
            return "refused the API version", "For Azure, use https://RESOURCE.openai.azure.com/openai/v1."
        if self.status == 403:
            return "denied access", "Check that your key may use this model."
        if self.status == 407:
            return "is behind a proxy that wants a password", "Put it in the proxy's address."
        if self.status in (404, 405):
            return "does not know that model or path", f"Check the model's name. {CHECK_ADDRESS}"
        if self.status == 429:
            wait = f"{self.retry_after:.0f} seconds" if self.retry_after else "a moment"
            return "is rate limiting you", f"Wait {wait}. {AGAIN}"
        if self.status >= 500 or self.status in (200, 408):
            return "failed", AGAIN
        if self.status < 400:
            return "sent no chat reply", CHECK_ADDRESS
        return "rejected the request", "Check this model's settings in config.toml."


def quote(text: str, secrets: Iterable[str]) -> str:
    """One short line. Secrets go first, since shortening could leave half of one."""
    secrets = list(secrets)
    text = hide(text, secrets)[:_LONGEST_READ]
    if text.lstrip().startswith("<"):
        text = hide(html.unescape(_MARKUP.sub(" ", text)), secrets)
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    return line and f'"{shortened(line, _LONGEST_QUOTE)}"'


def _innermost(body: object) -> object:
    """Servers wrap the error in any of JSON text, a list and an `error` field."""
    if isinstance(body, str) and body.lstrip().startswith(("{", "[")):
        try:
            return _innermost(json.loads(body))
        except ValueError:
            return body
    if isinstance(body, list) and body:
        return _innermost(body[0])
    if isinstance(body, dict) and body.get("error"):
        beside_its_name = isinstance(body["error"], str | bool) and body.get("message")
        return body if beside_its_name else _innermost(body["error"])
    return body
