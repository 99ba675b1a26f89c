"""Brings the domain's public types within reach of `season/__init__.pyi`, which takes only relative imports."""

from domain.battle.actions import *
from domain.battle.hexmap import *
from domain.battle.resolver import *
from domain.league.rulebook import IslandRules as IslandRules
from domain.league.rulebook import Rulebook as Rulebook
from domain.league.rulebook import Source as Source
from domain.league.rulebook import Stage as Stage
from domain.runs.combat import *
from domain.runs.fog import *
from domain.runs.generator import *
from domain.runs.maps import *
from domain.runs.view import *
