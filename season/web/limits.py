"""The stated limits on size and rate."""

HEAD_BYTES = 64 * 2**10
FILE_BYTES = 32 * 2**20
JSON_BYTES = 8 * 2**20
CLUB_JSON_BYTES = 256 * 2**10
BALANCE_SECONDS = 120
PAGE_ROWS = 10_000
SCORES = 10_000
REQUESTS_A_MINUTE = 6_000
# Admin and game keys speak for many players.
STAFF_FACTOR = 100
STREAMS = 1_000
STREAMS_A_CALLER = 50
