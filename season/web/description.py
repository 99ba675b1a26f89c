"""The OpenAPI description: FastAPI's account of the requests, and ours of the answers."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from fastapi import Response
from fastapi.openapi.utils import get_openapi
from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue

from season.text.json_forms import key_of
from season.web import problems
from season.web.routing import Route

_ABOUT = """\
Each operation lists the roles that may call it under `x-roles`. `public` means that it needs no key unless the
league is private, and `anyone` that it never needs one. Errors are RFC 9457 problems with a stable `code`.
"""
_ERRORS = {
    400: "The body cannot be read.",
    401: "A key is needed, or the key is unknown.",
    403: "The key's role or club does not allow it.",
    404: "Something that the request names does not exist.",
    409: "The rules refuse it, as the league stands.",
    413: "The body is too large.",
    422: "The request is malformed.",
    429: "Too many requests. `Retry-After` says how long to wait.",
    503: "The database cannot be used. Send it again, under the same `Idempotency-Key`.",
}
_ETAG = {"ETag": {"description": "Send it back as `If-None-Match`.", "schema": {"type": "string"}}}


class _AsEncoded(GenerateJsonSchema):
    """Follows `encoding.to_json`."""

    def decimal_schema(self, schema: Any) -> JsonSchemaValue:
        return {"type": "number"}

    def timedelta_schema(self, schema: Any) -> JsonSchemaValue:
        return {"type": "number", "description": "Seconds."}

    def field_is_required(self, field: Any, total: bool) -> bool:
        return True

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def dataclass_args_schema(self, schema: Any) -> JsonSchemaValue:
        described = super().dataclass_args_schema(schema)
        properties = {key_of(name): value for name, value in described["properties"].items()}
        return described | {"properties": properties, "required": list(properties)}

    def normalize_name(self, name: str) -> str:
        # `Page[Standing]` would be `Page_Standing_`.
        return super().normalize_name(name).rstrip("_")


def describe(routes: Iterable[Any]) -> dict[str, Any]:
    listed = [route for route in routes if isinstance(route, Route)]
    whole = get_openapi(title="Grand Line", version=version("grandline"), description=_ABOUT, routes=listed)
    kinds = {route.name: route.work.answers for route in listed}
    kinds["problem"] = problems.ProblemDetails
    mode: JsonSchemaMode = "serialization"
    answers, shared = TypeAdapter.json_schemas(
        [(name, mode, TypeAdapter(kind)) for name, kind in kinds.items() if kind is not Response],
        ref_template="#/components/schemas/{model}",
        schema_generator=_AsEncoded,
    )
    components = whole["components"]
    requests = {name: s for name, s in components["schemas"].items() if not name.endswith("ValidationError")}
    if both := requests.keys() & shared["$defs"].keys():
        raise TypeError(f"a request and an answer share the names {sorted(both)}")
    content = {problems.MEDIA_TYPE: {"schema": answers["problem", mode]}}
    components["schemas"] = dict(sorted((requests | shared["$defs"]).items()))
    components["responses"] = {str(n): {"description": why, "content": content} for n, why in _ERRORS.items()}
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for operations in whole["paths"].values():
        for method, operation in operations.items():
            _complete(operation, method == "get", answers.get((operation["operationId"], mode)))
    return whole


def _complete(operation: dict[str, Any], reads: bool, answer: JsonSchemaValue | None) -> None:
    responses, keyless = operation["responses"], {"public", "anyone"} & set(operation["x-roles"])
    operation["security"] = [{"key": []}, *([{}] if keyless else [])]
    if answer is not None:
        responses["200"]["content"] = {"application/json": {"schema": answer}}
    if reads and "text/event-stream" not in responses["200"]["content"]:
        responses["200"]["headers"] = _ETAG
        responses["304"] = {"description": "The answer still has the tag in `If-None-Match`."}
    for status in _ERRORS:
        if not (reads and status in (400, 413)):
            responses[str(status)] = {"$ref": f"#/components/responses/{status}"}
    for parameter in operation.get("parameters", ()):
        # A parameter is left out, never null.
        kinds = [kind for kind in parameter["schema"].get("anyOf", ()) if kind != {"type": "null"}]
        if len(kinds) == 1:
            parameter["schema"] = kinds[0]
