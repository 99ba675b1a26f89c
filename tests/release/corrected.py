"""The answers that the release got wrong, and the one wording that it does not promise.

They are left out of a pin. Their right values are held in tests/incidents.
"""

import re

RESTORE = "; an organiser can bring it back with `season club restore`"


def without_them(pinned, today):
    """A pinned call, less whatever has been corrected in it."""
    name, old, new = pinned["call"].partition("(")[0], pinned.get("answer"), today.get("answer")
    if pinned.get("refused") == "already-published":
        # Its last line offered a redo that could not be done.
        today["message"], pinned["message"] = (
            call.get("message", "").rpartition("\n")[0] for call in (today, pinned)
        )
    elif (
        name in ("void", "postpone", "amend")
        and "`season " in today.get("message", "")
        and "refused" in pinned
    ):
        # Its advice could be a command that was refused too. The cause before it stands.
        today["message"], pinned["message"] = (
            re.split("[:;] ", call["message"])[0] for call in (today, pinned)
        )
    elif "has disbanded" in pinned.get("message", "") and "message" in today:
        # It had no way back to offer.
        today["message"] = today["message"].replace(RESTORE, "")
    elif name == "disband" and old and new:
        # It listed match 10 before match 2.
        old["notes"], new["notes"] = ([sorted(note.split()) for note in one["notes"]] for one in (old, new))
    elif name == "history":
        for row in old:
            del row["text"]
    elif name == "status" and old and new:
        if new["overdue"]:
            del old["reason"]
        elif new["state"] == "signup-later" and new["signup_opens"] is None:
            del old["reason"], old["signup_opens"]
    elif isinstance(old, dict) and "ledger_entries" in old and new:
        # It counted a roster as one entry, and saw nothing of the steps that follow.
        del old["ledger_entries"]
        if new["rounds"] or new["moves"] or name == "disqualify":
            del old["table"]
        if new["choices"] != ["keep", "redo"]:
            old["notes"], new["notes"] = (
                [n for n in one["notes"] if "--keep" not in n] for one in (old, new)
            )
    return pinned
