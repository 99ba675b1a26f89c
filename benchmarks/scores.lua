-- For wrk: scores of random players, each under a new key. Prints every answer, and then a summary.
local players, rows

function init(args)
    players, rows = tonumber(args[1]), tonumber(args[2])
    math.randomseed(tonumber(args[3]))
end

local function word()
    return math.random(0, 2 ^ 32 - 1)
end

local function score()
    -- As `player` in live.py.
    local player = math.random(0, players - 1) * 2654435761 % 2 ^ 32
    local form = '{"club":"p%08x","score":%d,"key":"%08x%08x%08x%08x"}'
    return form:format(player, math.random(100), word(), word(), word(), word())
end

function request()
    local items = {}
    for index = 1, rows do
        items[index] = score()
    end
    return wrk.format("POST", nil, nil, rows == 1 and items[1] or '{"items":[' .. table.concat(items, ",") .. "]}")
end

function response(status, _, body)
    io.write("answer ", status, " ", body, "\n")
end

function done(summary, latency)
    local errors = summary.errors
    local lost = errors.connect + errors.read + errors.write + errors.timeout
    io.write(("summary %d %d %d\n"):format(summary.duration, latency:percentile(99), lost))
end
