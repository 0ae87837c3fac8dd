"""Types in the outline, and reads it."""

import re

from playwright.sync_api import expect

from bpmn_studio.outline.telling import outline_of

_ROWS = """() => [...document.querySelectorAll('.outline .line')].map(row => '  '.repeat(row.ariaLevel - 1) + [
    row.querySelector('.role')?.textContent.concat(':'), row.querySelector('.lead-in')?.textContent,
    row.querySelector('.goal')?.textContent,
    row.querySelector('.growing > span:not(.prompt)')?.textContent.trim()].filter(Boolean).join(' '))"""
_KEYS = {"\n": "Enter", "\t": "Tab", "\b": "Backspace"}


def keys_of(text):
    """Each character is a key, and so is a name in angle brackets: `<Shift+Tab>`."""
    return [_KEYS.get(key, key) for key in re.findall(r"<[\w+]+>|.", text, re.DOTALL)]


class Typist:
    """`keystrokes` counts every key, and a modifier as one more. A capital counts once, as it does in a label."""

    def __init__(self, tab):
        self.tab, self.keystrokes = tab, 0

    def open(self, interview=None):
        self.tab.open(interview)
        begin = self.tab.button(re.compile("list of steps|lista de pasos"))
        self.tab.find("#tab-steps").or_(begin).click()
        expect(self.tab.find(".outline textarea:focus")).to_have_count(1)
        return self

    def type(self, text):
        for key in keys_of(text):
            keyboard = self.tab.page.keyboard
            keyboard.type(key) if len(key) == 1 else keyboard.press(key.strip("<>"))
            self.keystrokes += key.count("+") + 1 if len(key) > 1 else 1
        return self

    def paste(self, text):
        script = """text => { const clipboardData = new DataTransfer(); clipboardData.setData('text/plain', text);
            const options = {clipboardData, bubbles: true, cancelable: true};
            document.activeElement.dispatchEvent(new ClipboardEvent('paste', options)); }"""
        self.tab.page.evaluate(script, text)
        return self

    def line(self, words):
        return self.tab.find(".outline .line", has=self.tab.find(".growing", has_text=words))

    def go_to(self, words):
        self.line(words).locator(".growing").click()
        return self.type("<End>")

    def save(self):
        """Leaving the outline ends the burst."""
        self.tab.find("#message").focus()
        self.tab.page.evaluate("new Promise((done) => setTimeout(done))")
        self.tab.settle()
        return self

    def rows(self):
        return self.tab.page.evaluate(_ROWS)


def stored(studio, interview):
    """The stored process, a line an element, as the server tells it."""
    lines = outline_of(studio.artifact(interview))
    names = {line.id: line.text or line.kind for line in lines}
    return [
        "  " * line.depth
        + (f"{line.role}: " if line.role else "")
        + (f"to {names[line.target]}" if line.target else line.text or line.kind)
        for line in lines
    ]
