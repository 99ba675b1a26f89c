"""double-elimination makes and plays a bracket, once to warm up and once timed: ENTRANTS"""

import json
import sys
from time import perf_counter

from double_elimination import Tournament


def play(entrants):
    began, matches = perf_counter(), 0
    bracket = Tournament(list(range(1, entrants + 1)))
    while ready := bracket.get_active_matches():
        for match in ready:
            bracket.add_win(match, min(side.get_competitor() for side in match.get_participants()))
        matches += len(ready)
    return perf_counter() - began, matches


if __name__ == "__main__":
    play(int(sys.argv[1]))
    print(json.dumps(play(int(sys.argv[1]))))
