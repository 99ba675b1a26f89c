"""The translator as pages use it: it answers in HTML, and escapes each value that is not markup."""

from datetime import datetime

from markupsafe import Markup, escape

from season.text.translator import Translator


class HtmlTranslator(Translator):
    def literal(self, text: str) -> Markup:
        return escape(text)

    def when(self, moment: datetime, form: str = "moment") -> Markup:
        return Markup('<time datetime="{}">{}</time>').format(moment.isoformat(), self.date(moment, form))
