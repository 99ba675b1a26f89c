import gzip

import season
from tests.release import pins, receipts


def test_a_command_that_the_release_took_under_a_key_gets_its_first_answer_and_writes_nothing(tmp_path):
    stored = tmp_path / "league.db"
    stored.write_bytes(gzip.decompress((pins.FOLDER / "receipts.db.gz").read_bytes()))
    with season.open(stored, clock=receipts.clock) as league:
        events = league.about().events
        answers = receipts.send_all(league, advance=lambda to: None)
        assert list(pins.lost(pins.load("receipts"), answers)) == []
        assert league.about().events == events
        assert league.check_replay() == []


def test_the_same_commands_get_the_same_answers_in_a_new_league(tmp_path):
    with receipts.found(tmp_path / "league.db") as league:
        lost = pins.lost(pins.load("receipts"), receipts.send_all(league, league.advance))
        # The release counted a grant to a roster as one entry.
        assert [line for line in lost if "/ledger_entries was" not in line] == []
