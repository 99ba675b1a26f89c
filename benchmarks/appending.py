"""The same loop for our recorder and for the peer's. It needs only the standard library, like `timing`."""

from benchmarks.timing import Stopwatch, require

BATCH = 500


def there_and_back(events, append, read_after):
    """Seconds to append the events, a commit to a batch, and seconds to read them back in batches."""
    writing, reading, position = Stopwatch(), Stopwatch(), 0
    batches = [events[start : start + BATCH] for start in range(0, len(events), BATCH)]
    for batch in batches:
        with writing:
            append(batch)
    for batch in batches:
        with reading:
            found = read_after(position)
        require([e.state for e in found] == [e.state for e in batch], "other events came back")
        position = found[-1].id
    return writing.seconds, reading.seconds
