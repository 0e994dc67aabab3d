"""What a user might do with the prompt as a document."""

import json

from PySide6.QtWidgets import QAbstractItemView, QApplication

from tests.gui.driving import shown, type_text, wait_until
from tests.walk.strokes import CARET_KEYS, WORDS, press
from workbench.gui.panes.preview.traced_view import TracedText
from workbench.gui.views.compare.compare_view import CompareView


class PromptMoves:
    def __init__(self, chance, say, window):
        self.chance, self.say, self.window = chance, say, window

    def weights(self):
        return {self.type_in_prompt: 14, self.choose_layout: 3, self.use_outline: 3, self.paste_capture: 2}

    def type_in_prompt(self):
        """A burst of keys, with no pause for the preview. Words that a file takes have to turn up in it."""
        if not (views := shown(self.window, TracedText)):
            return
        view, model = views[0], self.window.model
        start = self.chance.randrange(len(view.request.text) + 1)
        end = min(len(view.request.text), start + self.chance.choice([0, 0, 0, 2, 30]))
        strokes = self.chance.choices([*WORDS, *CARET_KEYS * 2], k=self.chance.randrange(5))
        marker = f"w{self.chance.randrange(10**6)}w"
        self.say(f"in the prompt at {start}:{end}, type {marker} and {strokes}")
        view.setFocus()
        view.jump_to(start, end)
        typing = view.parent().typing
        type_text(view, marker)
        for stroke in strokes:
            if stroke in CARET_KEYS:
                press(view, stroke)
            else:
                type_text(view, stroke)
        if not strokes:
            wait_until(lambda: not typing.busy)
            kept = [*(document.text for document in model.documents), *map(str, model.chosen.values.values())]
            assert typing.strip.warns or any(marker in text for text in kept), "The typed text was lost."

    def choose_layout(self):
        id = f"layout.{self.chance.choice(['source', 'both', 'prompt', 'prompt'])}"
        self.say(f"command {id}")
        self.window.model.commands.trigger(id)

    def use_outline(self):
        self.window.model.show("outline")
        keys = self.chance.choices(["Down", "Down", "Up", "End", "Left", "Right", "Return"], k=4)
        self.say(f"in the outline, press {keys}")
        for outline in shown(self.window, QAbstractItemView, "outline"):
            for key in keys:
                press(outline, key)

    def paste_capture(self):
        """The request on show as a log would have it, perhaps with a word that no file explains."""
        model, word = self.window.model, self.chance.choice(["", *WORDS])
        messages = [
            {"role": each.role, "content": each.text.replace(".", f".{word}", 1)} for each in model.good.messages
        ]
        self.say(f"paste a captured request, with {word!r} in it")
        QApplication.clipboard().setText(json.dumps({"model": "tiny", "messages": messages}))
        model.show("compare")
        for view in shown(self.window, CompareView):
            press(view, "Ctrl+V")
