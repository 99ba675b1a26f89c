"""A battle's picture and its clubs' badges, from a state that the page has already read."""

from season.battles.picture import badges_of as badges_of
from season.battles.picture import battle_picture as battle_picture
