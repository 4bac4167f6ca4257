"""The settings of config.toml."""

import re
import sys
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic_core import PydanticCustomError

EMBEDDED = "local"


class ConfigTable(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class ModelConfig(ConfigTable):
    """A `[models.NAME]` table. With `gguf`, or under the name `local` with no `base_url`, it is embedded."""

    base_url: str | None = None
    model: str | None = None
    api_key_env: str | None = None
    api_key_header: Literal["authorization", "api-key"] | None = None
    gguf: str | None = None
    spoken: str | None = None  # a word that picks this model, said in place of `model`
    system_prompt: str | None = None
    temperature: float | None = Field(default=None, ge=0)
    max_tokens: int | None = Field(default=None, gt=0)
    context_tokens: int | None = Field(default=None, gt=0)
    thinks_inline: bool = False
    options: dict[str, Any] = {}  # merged over the request's body


class ShowMeta(ConfigTable):
    popup: bool = True
    browser: bool = True
    help: bool = True
    terminal: bool = True


def _language_code(written: str) -> str:
    """Without its region: "pt-BR" is "pt"."""
    code = re.split("[-_]", written)[0].lower()
    if not re.fullmatch("[a-z]{2}", code):
        raise PydanticCustomError("language", 'should list two-letter codes, as in ["en", "de"]')
    return code


class ListenConfig(ConfigTable):
    # Empty means English and the system's language.
    languages: tuple[Annotated[str, AfterValidator(_language_code)], ...] = ()
    model: Any = None  # has no effect, and is here so that a config.toml with it still loads
    microphone: str | None = None
    sounds: bool = False


class Config(ConfigTable):
    default_model: str | None = None
    clarify_model: str | None = None
    timeout_seconds: float = Field(default=60, gt=0, allow_inf_nan=False)
    unload_after_seconds: float = Field(default=900, gt=0, allow_inf_nan=False)
    ca_file: str | None = None
    system_prompt: str | None = None
    history: bool = True
    takeaways: bool = True
    surroundings: Literal["ask", "always", "local", "never"] = "ask"
    auto_clarify: bool = False
    speak_questions: bool = False
    notes: tuple[str, ...] = ()
    private_tags: tuple[str, ...] = ("private",)
    prefix: str = "model"
    shell: str = "PowerShell" if sys.platform == "win32" else "bash"
    web_search: str = "https://duckduckgo.com/?q={query}"
    default_destination: str = "to this"
    destinations: dict[str, str] = {}  # application name to spoken destination
    show_meta: ShowMeta = ShowMeta()
    listen: ListenConfig = ListenConfig()
    models: dict[str, ModelConfig] = {}
