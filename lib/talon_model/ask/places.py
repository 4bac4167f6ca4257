"""The time zones of a city, state, country or named zone."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta, timezone, tzinfo
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from talon_model.language.text import unaccented

Zones = dict[str, str]  # how to name a part of the place, to its key in the time zone database

_ZONE_WORDS = re.compile(r"\b(?:standard|daylight|savings?|time|zone|timezone)\b")
_UTC_OFFSET = re.compile(
    r"(?:utc|gmt) ?(?P<sign>[-+]|plus|minus) ?(?P<hours>1[0-4]|0?\d)(?::(?P<minutes>[0-5]\d))?"
)
# "South America" is no town in America.
_NOT_A_TOWN = re.compile(
    r"(?:north|south|east|west|central|latin|inner|new|little|british|french)\b\w*$|.*\b(?:in|of|for|to)\b"
)


def find_place(name: str) -> dict[str, tzinfo] | None:
    """Every zone that the name may stand for, each under the words that tell it from the others."""
    if found := _UTC_OFFSET.fullmatch(name):
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        zone = timezone(offset if found["sign"] in ("+", "plus") else -offset)
        return {str(zone): zone}
    zones = _atlas().find(name)
    return {label: ZoneInfo(key) for label, key in zones.items()} if zones else None


class _Atlas:
    def __init__(self) -> None:
        known = tomllib.loads(files(__package__).joinpath("places.toml").read_text("utf-8"))
        countries = {code: re.sub(r" \(UK\)", "", name) for code, name in _table("iso3166.tab")}
        country_of = {key: countries[code] for code, _, key, *_ in _table("zone.tab")}
        self.cities: dict[str, Zones] = defaultdict(dict)
        self.regions: dict[str, Zones] = defaultdict(dict)
        # Where zones agree the first one names them, so the well-known ones go first.
        for key in sorted(country_of, key=lambda key: key not in known["cities"]):
            city, country = key.rpartition("/")[2].replace("_", " "), country_of[key]
            self.regions[_key(country)][city] = key
            if key.count("/") == 1:
                self.cities[_key(city)][city if city == country else f"{city}, {country}"] = key
        for country in countries.values():
            if len(zones := self.regions[_key(country)]) == 1:
                self.regions[_key(country)] = {country: zones.popitem()[1]}
        for key, name in _names(known["cities"]):
            self.cities[_key(name)][f"{name}, {country_of[key]}"] = key
        self.regions |= {_key(name): {name: key} for key, name in _names(known["regions"])}
        self.regions |= {_key(name): zones for name, zones in known["parts"].items()}
        self.regions |= {alias: self.regions[_key(name)] for alias, name in known["aliases"].items()}
        self.after_town = {code: _key(name) for code, name in known["after_town"].items()}
        self.towns = {(_key(name), _key(state)) for state, name in _names(known["towns"])}
        self.named = {
            _zone_key(name): {known["zones"][key].partition(",")[0]: key}
            for key, name in _names(known["zones"])
        }
        self.named |= {_zone_key(key): {key: key} for key in country_of}

    def find(self, name: str) -> Zones | None:
        key = _zone_key(name)
        place = self.regions.get(key) or self.cities.get(key) or self._town_in_region(key.split())
        # "Alaska time" is one zone, though Alaska has two.
        return (self.named.get(key) or place) if key != _key(name) else (place or self.named.get(key))

    def _town_in_region(self, words: list[str]) -> Zones | None:
        for cut in range(1, min(len(words), 4)):
            town, rest = " ".join(words[:cut]), " ".join(words[cut:])
            name = self.after_town.get(rest, rest)
            if (region := self.regions.get(name)) and not _NOT_A_TOWN.match(town):
                # Madison, Indiana is not the Madison that is known, so it gets the times of Indiana.
                city = {
                    label: key
                    for label, key in self.cities.get(town, {}).items()
                    if key in region.values() and (_key(label).endswith(name) or (town, name) in self.towns)
                }
                return city or region
        return None


@cache
def _atlas() -> _Atlas:
    return _Atlas()


def _table(name: str) -> list[list[str]]:
    lines = files("tzdata.zoneinfo").joinpath(name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def _names(table: dict[str, str]) -> Iterator[tuple[str, str]]:
    return ((key, name.strip()) for key, names in table.items() for name in names.split(","))


def _key(name: str) -> str:
    letters = unaccented(name.lower()).encode("ascii", "ignore").decode()
    words = re.findall(r"[a-z\d]+", re.sub("[.']", "", letters).replace("&", "and"))
    return " ".join("st" if word == "saint" else word for word in words if word != "the")


def _zone_key(name: str) -> str:
    return _key(_ZONE_WORDS.sub("", name.lower()))
