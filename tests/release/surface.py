"""What programs are written against. Whatever may grow is a mapping, since a mapping may gain keys."""

import dataclasses
import inspect
import pkgutil
from importlib import import_module
from unittest import mock

import typer
from pydantic import BaseModel

import season
from season.cli.main import main
from season.web.app import create_app

from .pins import plain

# A league hands these out; no program calls their constructors.
_HANDED_OUT = ("League", "Battles", "Runs", "Scheduler")
REQUIRED = "required"


def _signature(function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    in_order = [p for p in parameters if p.kind < p.KEYWORD_ONLY]
    defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
    return {
        "positions": {str(n): "*" if p.kind is p.VAR_POSITIONAL else p.name for n, p in enumerate(in_order)},
        "keywords": {p.name: True for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)},
        # Other defaults are objects, whose text says where they live.
        "defaults": {k: v for k, v in defaults.items() if v is None or isinstance(v, int | float | str)},
        REQUIRED: [
            p.name
            for p in parameters
            if p.name not in defaults and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        ],
    }


def _class(name, kind):
    if issubclass(kind, BaseModel):
        # A model has no signature until it is first used.
        kind.model_rebuild()
    inherited = {*dir(BaseModel), *dir(Exception)}
    fields = kind.model_fields if issubclass(kind, BaseModel) else getattr(kind, "__dataclass_fields__", {})
    members = {field: {} for field in fields if not field.startswith("_")}
    for member in dir(kind):
        if not member.startswith("_") and member not in inherited:
            value = getattr(kind, member)
            members.setdefault(member, _signature(value) if inspect.isfunction(value) else {})
    made = name not in _HANDED_OUT and (dataclasses.is_dataclass(kind) or issubclass(kind, BaseModel))
    return {"members": members, "is": _public_bases(kind)} | ({"call": _signature(kind)} if made else {})


def _public_bases(kind):
    return {base.__name__: True for base in kind.__mro__[1:] if base.__name__ in season.__all__}


def names():
    def describe(name, value):
        if inspect.isclass(value):
            return _class(name, value)
        return {"call": _signature(value)} if inspect.isfunction(value) else {}

    return {name: describe(name, getattr(season, name)) for name in season.__all__}


def error_codes():
    for package in map(import_module, ("season", "schedulers", "domain")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith(("__main__", ".env")):
                import_module(module.name)

    def family(kind):
        return [kind, *(heir for child in kind.__subclasses__() for heir in family(child))]

    codes = {}
    for kind in family(season.Refusal):
        if not kind.__module__.startswith("tests."):
            codes.setdefault(kind.__new__(kind).code, {}).update(_public_bases(kind))
    return dict(sorted(codes.items()))


def _parameter(parameter):
    return {
        "help": getattr(parameter, "help", None),
        "default": None if callable(parameter.default) else plain(parameter.default),
        "values": parameter.nargs,
        "repeats": parameter.multiple,
        "flag": getattr(parameter, "is_flag", False),
        "variable": parameter.envvar,
    }


def _command(command):
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    options = [p for p in command.params if p.param_type_name == "option"]
    return {
        "help": " ".join((command.help or "").split()),
        "arguments": {str(n): _parameter(p) for n, p in enumerate(arguments)},
        "options": {flag: _parameter(p) for p in options for flag in (*p.opts, *p.secondary_opts)},
        REQUIRED: [str(n) for n, p in enumerate(arguments) if p.required]
        + sorted(p.opts[0] for p in options if p.required),
        "commands": {name: _command(child) for name, child in getattr(command, "commands", {}).items()},
    }


def command_line():
    with mock.patch.object(typer.Typer, "__call__", autospec=True) as run:
        main(["--help"])
    return _command(typer.main.get_command(run.call_args.args[0]))


def _growable(node, key=""):
    if isinstance(node, dict):
        return {name: _growable(value, name) for name, value in node.items()}
    if not isinstance(node, list):
        return node
    if key == "parameters":
        return {f"{item['in']} {item['name']}": _growable(item) for item in node}
    if key in ("enum", "required", "tags"):
        return {str(item.get("name") if isinstance(item, dict) else item): _growable(item) for item in node}
    if key in ("anyOf", "oneOf"):
        return {str(item.get("$ref") or item.get("type")): _growable(item) for item in node}
    return [_growable(item) for item in node]


def openapi(folder):
    with season.create(folder / "openapi.db", seed=1, manual_clock="2027-02-28") as league:
        described = create_app(league).openapi()
    return _growable({part: described[part] for part in ("paths", "components")})
