"""Running scores as they are usually built: FastAPI over Redis, with a sorted set for each cohort."""

import secrets
import sys
from contextlib import asynccontextmanager

import uvicorn
from fastapi import FastAPI, HTTPException, Request
from pydantic import BaseModel
from redis.asyncio import Redis

SUBMIT = """
local club, score, key = unpack(ARGV)
local cohort = redis.call('HGET', 'seats', club)
if not cohort then
    cohort = 'cohort:' .. math.floor(redis.call('HLEN', 'seats') / 30)
    redis.call('HSET', 'seats', club, cohort)
end
local counted = redis.call('SADD', 'keys', key)
return {counted, redis.call('ZINCRBY', cohort, score * counted, club), redis.call('ZREVRANK', cohort, club)}
"""


class Score(BaseModel):
    club: str
    score: int
    key: str


class Scored(BaseModel):
    club: str
    counted: bool
    total: float
    rank: int


def create_app(socket, api_key):
    redis = Redis(unix_socket_path=socket, decode_responses=True, socket_timeout=None)
    submit, bearer = redis.register_script(SUBMIT), f"Bearer {api_key}"

    @asynccontextmanager
    async def lifespan(_):
        settings = await redis.config_get("appendonly", "appendfsync")
        if settings != {"appendonly": "yes", "appendfsync": "always"}:
            raise RuntimeError(f"Redis is not durable: {settings}")
        async with redis:
            yield

    app = FastAPI(lifespan=lifespan)

    @app.post("/api/scores")
    async def submit_score(body: Score, request: Request) -> Scored:
        if not secrets.compare_digest(request.headers.get("authorization", ""), bearer):
            raise HTTPException(401)
        counted, total, index = await submit(args=(body.club, body.score, body.key))
        return Scored(club=body.club, counted=counted, total=total, rank=index + 1)

    @app.get("/held")
    async def held():
        totals = {}
        for cohort in set(await redis.hvals("seats")):
            totals.update(await redis.zrange(cohort, 0, -1, withscores=True))
        return await redis.scard("keys"), totals

    return app


if __name__ == "__main__":
    host, *given = sys.argv[1:]
    uvicorn.run(create_app(*given), host=host, port=0, http="httptools", access_log=False)
