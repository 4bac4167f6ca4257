"""Everything needed to reach one server: its address, the way there and its key."""

import ipaddress
import os
import re
import ssl
import urllib.request
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

import httpx2

from talon_model.base.errors import ModelError, UserError
from talon_model.base.locations import APPLICATION, CERTIFICATE_VARIABLES, config_folder

_CHAT_PATH = "/chat/completions"
_SECRET_PARAMETER = re.compile(r"key|token|secret|password|^sig|^code$", re.IGNORECASE)
# Anything shorter is a placeholder, and hiding it would garble ordinary words.
_SHORTEST_SECRET = 4
# Names that the keyring failed to look up. It is not asked to unlock again for a key that may not exist.
_unreadable: set[str] = set()


@dataclass(frozen=True, repr=False)
class Address:
    base: SplitResult

    @classmethod
    def parse(cls, text: str, origin: str) -> "Address":
        """Takes a base URL or a full chat-completions URL. `origin` says where the user wrote it."""
        try:
            parts = urlsplit(text.strip())
            usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            usable = False
        if not usable or re.search(r"[\x00-\x20\x7f]", text.strip()):
            raise UserError(f"{origin} is not a web address. Write one such as http://127.0.0.1:8000/v1.")
        return cls(parts._replace(path=parts.path.rstrip("/").removesuffix(_CHAT_PATH), fragment=""))

    def url(self, path: str = _CHAT_PATH) -> str:
        return self.base._replace(path=self.base.path + path).geturl()

    @property
    def host(self) -> str:
        return self.base.hostname or ""

    @property
    def server(self) -> str:
        """The host and port, as messages name them."""
        return self.base.netloc.rpartition("@")[2]

    @property
    def origin(self) -> str:
        return f"{self.base.scheme}://{self.server.lower()}"

    @property
    def is_loopback(self) -> bool:
        try:
            ip = ipaddress.ip_address(self.host)
        except ValueError:
            return self.host.rstrip(".").rpartition(".")[2] == "localhost"
        return ip.is_loopback or ip.is_unspecified

    @property
    def is_azure(self) -> bool:
        return self.host.endswith(".azure.com") or "api-version" in dict(parse_qsl(self.base.query))

    @property
    def secrets(self) -> list[str]:
        """Some gateways take their key in the address itself."""
        pairs = (pair.partition("=") for pair in self.base.query.split("&"))
        written = [self.base.password or "", *(v for name, _, v in pairs if _SECRET_PARAMETER.search(name))]
        return [*written, *map(unquote, written)]


OPENAI = Address(urlsplit("https://api.openai.com/v1"))


@dataclass(frozen=True)
class Route:
    """Through which proxy, and trusting which certificates."""

    proxy: str = field(default="", repr=False)  # may hold a password
    encrypted: bool = False
    authorities: str = ""  # a file or folder of certificates, trusted as well as the system's

    @classmethod
    def to(cls, address: Address, variables: Mapping[str, str], ca_file: str | None) -> "Route":
        proxy = _proxy(address, variables)
        if address.base.scheme == "http" and not proxy.startswith("https:"):
            return cls(proxy)
        named = ca_file and os.path.join(config_folder(), os.path.expanduser(ca_file))
        return cls(proxy, True, named or _first(variables, *CERTIFICATE_VARIABLES))

    def tls(self) -> ssl.SSLContext:
        if not self.encrypted:
            return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # loading certificates takes tens of milliseconds
        context = httpx2.create_ssl_context(trust_env=False)
        try:
            if os.path.isdir(self.authorities):
                context.load_verify_locations(capath=self.authorities)
            elif self.authorities:
                context.load_verify_locations(cafile=self.authorities)
        except OSError as error:
            raise ModelError(
                f"The certificates in {self.authorities} cannot be read: {error.strerror}. "
                "Point ca_file in config.toml at a PEM file."
            ) from error
        return context


@dataclass(frozen=True)
class ApiKey:
    variable: str = ""  # its name in the environment and in the keyring; "" for a server that has none
    value: str = field(default="", repr=False)  # from the environment
    required: bool = False
    header: str = "authorization"

    def find(self) -> str:
        """May wait for the user to unlock the keyring."""
        key = self.value.strip() or (_from_keyring if self.required else stored_key)(self.variable)
        if self.required and not key:
            raise ModelError(f"There is no API key in {self.variable}. {self.remedy}")
        if not (key.isascii() and key.isprintable()):
            raise ModelError(f"The key in {self.variable} holds a character that no key has. {self.remedy}")
        return key

    @property
    def remedy(self) -> str:
        if not self.variable:
            return "Name the variable that holds this server's key with api_key_env in config.toml."
        return (
            f"Set {self.variable} to your key, or store it with `keyring set {APPLICATION} {self.variable}`."
        )


@dataclass(frozen=True)
class Endpoint:
    address: Address
    key: ApiKey
    route: Route = field(default_factory=Route)
    headers: Mapping[str, str] = field(default_factory=dict)


def _proxy(address: Address, variables: Mapping[str, str]) -> str:
    """The caller's variables come first. Talon has none, so the system's settings count too."""
    exceptions = {"no": _first(variables, "no_proxy", "NO_PROXY")}
    if address.is_loopback or proxy_bypass_environment(address.server, exceptions):
        return ""
    name = f"{address.base.scheme}_proxy"
    proxy = _first(variables, name, name.upper(), "all_proxy", "ALL_PROXY") or _system_proxy(address)
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"


def _system_proxy(address: Address) -> str:
    """`urllib.request.getproxies` would prefer this process's variables, which are an earlier caller's."""
    for source in ("macosx_sysconf", "registry"):  # each exists only on its own system
        if read_proxies := getattr(urllib.request, f"getproxies_{source}", None):
            proxy: str = read_proxies().get(address.base.scheme, "")
            if proxy and not getattr(urllib.request, f"proxy_bypass_{source}")(address.host):
                return proxy
    return ""


def _first(variables: Mapping[str, str], *names: str) -> str:
    return next(filter(None, (variables.get(name, "").strip() for name in names)), "")


def hide(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[hidden]")
    return text


def stored_key(variable: str) -> str:
    """For a key that we can do without, so a keyring that stays locked counts as an empty one."""
    try:
        return _from_keyring(variable) if variable and variable not in _unreadable else ""
    except ModelError:
        _unreadable.add(variable)
        return ""


def save_key(variable: str, key: str) -> None:
    import keyring

    try:
        keyring.set_password(APPLICATION, variable, key)
        kept = keyring.get_password(APPLICATION, variable) == key  # a disabled keyring forgets in silence
    except keyring.errors.KeyringError:
        kept = False
    if not kept:
        raise ModelError(
            "The key was not stored, because the system keyring is locked or missing. "
            f"Unlock it and try again, or set {variable} in your environment."
        )
    _unreadable.discard(variable)


def _from_keyring(variable: str) -> str:
    import keyring

    try:
        return (keyring.get_password(APPLICATION, variable) or "").strip()
    except keyring.errors.NoKeyringError:
        return ""
    except Exception as error:  # backends let their own errors through, such as D-Bus's
        raise ModelError(
            f"{variable} is not set, and the system keyring could not be read: {error}. "
            f"Unlock the keyring, or set {variable}."
        ) from error
