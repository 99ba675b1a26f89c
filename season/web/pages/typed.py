"""What was typed into a form, for another form to send again."""

from base64 import b64encode

from starlette.datastructures import FormData

LARGEST_UPLOAD = 4 * 2**20


def carried(sent: FormData, *dropped: str) -> dict[str, str]:
    """No page can fill in a file's field, so a file goes as `file_name` and `file_data`."""
    kept = dict[str, str]()
    for name, value in sent.items():
        if isinstance(value, str):
            kept.setdefault(name, value)
        elif value.filename:
            value.file.seek(0)
            if len(data := value.file.read(LARGEST_UPLOAD + 1)) <= LARGEST_UPLOAD:
                kept |= {"file_name": value.filename, "file_data": b64encode(data).decode()}
    return {name: value for name, value in kept.items() if name not in ("csrf", *dropped)}
