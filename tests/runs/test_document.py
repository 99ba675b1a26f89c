import pytest
from pydantic import Field, ValidationError

from domain.errors import BadInput
from domain.events import Value
from season.files.document import problems_of, read_json
from season.files.source import Upload


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_document_reads_alike_however_it_was_saved(encoding):
    text = '{\r\n"名": ["a:", {"名": 1.5}], "q": "\\"[{"}\r\n'
    assert read_json(Upload("m.json", text.encode(encoding))) == {"名": ["a:", {"名": 1.5}], "q": '"[{'}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "m.json: the file is empty"),
        ('{"a": 1,\n "\\u0061": 2}', "m.json, line 2, column 2: the key 'a' is given twice"),
        ('{"a": [1,]}', "a comma after the last item"),
        ('{\n// why\n"a": 1}', "line 2, column 1: this is not JSON: JSON has no comments"),
        ("{“a”: 1}", "straight double quotes"),
        ('{"a": 1', "ends too early"),
        ("[NaN]", "column 2: NaN is not a number"),
        ("[1e999]", "1e999 is not a number"),
        pytest.param("[" + "9" * 5000 + "]", "is not a number", id="long number"),
        ('["\\ud800"]', "half of a \\u pair"),
        pytest.param("[[" + "0," * 100_000 + "0]]", "100,001 items; the limit is 100,000", id="long list"),
        ("[" * 33 + "]" * 33, "column 33: nested deeper than the limit of 32"),
        pytest.param("[" * 100_000, "nested deeper than the limit of 32", id="very deep"),
    ],
)
def test_a_fault_is_named_with_its_place(text, message):
    with pytest.raises(BadInput) as refusal:
        read_json(Upload("m.json", text.encode()))
    assert message in str(refusal.value)


def test_every_fault_of_shape_has_its_path():
    class Part(Value):
        size: int = Field(ge=1)

    class Whole(Value):
        id: str
        parts: tuple[Part, ...] = Field(min_length=1)

    with pytest.raises(ValidationError) as error:
        Whole.model_validate({"parts": [{"size": 0}], "odd key": 1})
    assert list(map(str, problems_of(error.value, "m.json"))) == [
        "m.json, id: this is missing",
        "m.json, parts[0].size: should be greater than or equal to 1, not 0",
        "m.json, ['odd key']: there is no such key",
    ]
