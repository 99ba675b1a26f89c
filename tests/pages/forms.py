"""Sending a page's form as a browser would, without the cost of one."""

from tests.pages.sites import Document


def fields_of(page, action):
    """What the last form that posts to `action` holds when nothing is touched."""
    forms, own, select = {}, {}, None
    for tag, given in page.elements:
        if tag == "form":
            own = forms[given.get("action")] = {}
        elif tag == "select":
            select = given["name"]
        elif tag == "option" and select and (select not in own or "selected" in given):
            own[select] = given.get("value", "")
        elif tag == "input" and "name" in given and given.get("type") != "file":
            select = None
            if given.get("type") != "checkbox" or "checked" in given:
                own[given["name"]] = given.get("value", "")
    return forms[action]


def submit(http, page, action, status=200, files=None, **typed):
    """The page that comes of it. None clears a checkbox."""
    data = {name: value for name, value in (fields_of(page, action) | typed).items() if value is not None}
    answer = http.post(action, data=data, files=files, follow_redirects=True)
    assert answer.status_code == status, Document(answer).text
    return Document(answer)
