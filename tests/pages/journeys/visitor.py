"""A person at a browser, who finds controls by their words. Each new kind of page must pass axe and fit the screen."""

import re
from urllib.parse import urlsplit

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from domain.words import usual_forms
from season.text.translator import Translator, message
from tests.pages.sites import fits

SCREENS = {"phone": {"width": 390, "height": 844}, "desktop": {"width": 1280, "height": 800}}
# What tells two pages of one address apart, such as a form, its refusal and its preview.
_FEATURES = "[role=alert], .secret, [name=confirm], .options, .duel, .sheet, .tree, .absent, .groups, #cohort"
# Sifted in the browser, since its whole report costs more to fetch than to make. "region" is slow and never grave.
_GRAVE_FAULTS = """async () => {
    const report = await axe.run({resultTypes: ["violations"], preload: false, rules: {region: {enabled: false}}});
    return report.violations.flatMap(rule => rule.nodes
        .filter(node => ["serious", "critical"].includes(node.impact))
        .map(node => [location.pathname, rule.id, node.html, node.failureSummary].join(": ")));
}"""
_inspected = set()


class Visitor:
    """A control is named by its message's key, so that a journey runs in either language, or else by its text."""

    def __init__(self, browser, screen, language):
        self.screen, self.words, self.faults = screen, Translator(language, {}), []
        self.page = browser.new_context(
            viewport=SCREENS[screen],
            has_touch=screen == "phone",
            locale={"en": "en-GB", "zh": "zh-CN"}[language],
            timezone_id="UTC",
        ).new_page()
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", lambda line: "Security Policy" in line.text and self.faults.append(line.text))
        self.page.on("response", lambda got: got.status == 500 and self.faults.append(f"500 at {got.url}"))
        self.main = self.page.locator("main")

    def expects_words(self, **nouns):
        """The rulebook's own, from here on."""
        self.words = Translator(self.words.language, {ours: usual_forms(own) for ours, own in nouns.items()})

    def say(self, key, **values):
        return self.words.say(key, **values) if message(key) else key

    def open(self, address):
        self.page.goto(address)
        self.inspect()

    def control(self, key, within=None, **values):
        scope, name = within or self.page, self.say(key, **values)
        link, button = (scope.get_by_role(role, name=name, exact=True) for role in ("link", "button"))
        return link.or_(button).first

    def box(self, key, **values):
        """A label's text goes on with its hint."""
        return self.main.get_by_label(re.compile("^" + re.escape(self.say(key, **values)))).first

    def go(self, key, within=None, **values):
        """Follow a link or send a form."""
        self.follow(self.control(key, within, **values))

    def follow(self, control):
        with self.page.expect_navigation():
            self.press(control)
        self.inspect()

    def press(self, control):
        control.tap() if self.screen == "phone" else control.click()

    def unfold(self, key):
        self.press(self.main.locator("summary", has_text=self.say(key)))

    def fill(self, box, text):
        box.fill(str(text))

    def choose(self, box, label):
        box.select_option(label=self.say(label))

    def answer(self, answers):
        for key, value in answers.items():
            box = self.box(key)
            if value is True:
                self.press(box)
            elif box.evaluate("box => box.tagName") == "SELECT":
                self.choose(box, value)
            else:
                self.fill(box, value)

    def attach(self, key, name, text):
        self.box(key).set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})

    def download(self, key):
        with self.page.expect_download() as download:
            self.press(self.control(key))
        return download.value.path().read_text("utf-8-sig")

    def sees(self, key, within=None, **values):
        expect(within or self.main).to_contain_text(self.say(key, **values))

    def kind_of_page(self):
        path = re.sub(r"(islands|battlefields|rounds|rules)/[^/]+", r"\1", urlsplit(self.page.url).path)
        named = "found => found.map(one => one.role || one.name || one.classList[0] || one.id)"
        features = self.main.locator(_FEATURES).evaluate_all(named)
        return path, self.page.locator("body").get_attribute("class"), *sorted(set(features))

    def inspect(self):
        assert fits(self.page), f"{self.page.url} is wider than the screen"
        if (kind := (self.screen, *self.kind_of_page())) not in _inspected:
            _inspected.add(kind)
            self.page.evaluate(f"() => {{ {AXE_SCRIPT} }}")
            self.faults += self.page.evaluate(_GRAVE_FAULTS)


class Typist(Visitor):
    """Has only a keyboard, and must see where the focus is."""

    def reach(self, control):
        for _ in range(200):
            if control.evaluate("control => control === document.activeElement"):
                expect(control).to_be_in_viewport()
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never comes to {control}")

    def press(self, control):
        self.reach(control)
        self.page.keyboard.press("Space" if control.get_attribute("type") == "checkbox" else "Enter")

    def fill(self, box, text):
        self.reach(box)
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(str(text))

    def choose(self, box, label):
        self.reach(box)
        self.page.keyboard.press("Home")
        for _ in range(box.locator("option").all_inner_texts().index(self.say(label))):
            self.page.keyboard.press("ArrowDown")
