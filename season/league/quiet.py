"""The beginnings of topics that come by the thousand on a battle night. Any other event counts as a change."""

IN_NO_ODDS = ("battle.", "run.", "dungeon.")
IN_NO_TABLE = (*IN_NO_ODDS, "club.signed_up.", "club.members_changed.", "club.roster_")
