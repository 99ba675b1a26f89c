"""Ways round FastAPI, which takes longer to find a route and its arguments than most routes over their work."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from fastapi import Request
from fastapi.dependencies.utils import field_annotation_is_sequence  # type: ignore[attr-defined]
from fastapi.routing import APIRoute
from pydantic import create_model
from starlette.routing import Match
from starlette.types import Scope

Supplier = Callable[[Request], object]
"""Stands in for a dependency. It raises `ValueError` to leave the request to FastAPI."""


class QuickRoute(APIRoute):
    """Routes are tried one by one, so each says no as cheaply as it can."""

    @cached_property
    def _stem(self) -> str:
        return self.path.partition("{")[0]

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return super().matches(scope) if self._stem in scope["path"] else (Match.NONE, {})


class Shortcut:
    """It takes only requests that are plainly right. FastAPI gets the others, and words what is wrong."""

    def __init__(self, route: APIRoute, suppliers: Mapping[Any, Supplier]) -> None:
        needs, declared = route.dependant, inspect.signature(route.endpoint).parameters
        self._supplied = {part.name or "": suppliers.get(part.call) for part in needs.dependencies}
        if needs.request_param_name:
            self._supplied[needs.request_param_name] = lambda request: request
        single = [
            declared[field.name]
            for field in (*needs.path_params, *needs.query_params)
            if not field_annotation_is_sequence(field.field_info.annotation)
        ]
        fields: dict[str, Any] = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in single
        }
        self._parameters = create_model(route.name, **fields) if fields else None
        self._body = route.body_field if route.body_field in needs.body_params else None
        covered = {*fields, *(name for name, known in self._supplied.items() if known)}
        self._fits = covered | ({self._body.name} if self._body else set()) == set(declared)

    async def arguments(self, request: Request) -> dict[str, Any] | None:
        if not self._fits:
            return None
        try:
            found = {name: supply(request) for name, supply in self._supplied.items() if supply}
            if self._parameters:
                query = request.query_params if request.scope["query_string"] else {}
                found |= vars(self._parameters.model_validate({**query, **request.path_params}))
            if self._body:
                if request.headers.get("content-type", "").partition(";")[0] != "application/json":
                    return None
                found[self._body.name], faults = self._body.validate(sent := await request.json())
                if faults or sent is None:
                    return None
        except (ValueError, RecursionError):
            return None
        return found
