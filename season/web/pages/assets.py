"""The style sheets, the script and the icon. Their addresses change with their content, so they cache for good."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

router = APIRouter()
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@cache
def _files() -> dict[str, bytes]:
    folder = Path(__file__).parent / "static"
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in _TYPES}


@cache
def address(name: str) -> str:
    return f"/static/{name}?v={sha256(_files()[name]).hexdigest()[:10]}"


@router.get("/static/{name}")
async def asset(name: str) -> Response:
    if name not in _files():
        raise HTTPException(404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "X-Content-Type-Options": "nosniff"}
    return Response(_files()[name], headers=headers, media_type=_TYPES[Path(name).suffix])
