"""Drives a stock Firefox, with Selenium: Playwright needs a patched build of its own."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

from selenium.common.exceptions import ElementNotInteractableException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.ui.driver import PATIENCE_MS
from tests.ui.typist import keys_of

_PREFERENCES = {
    # No name resolves, so that neither the page nor the browser itself can reach another host.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "intl.accept_languages": "en-GB",
    "ui.prefersReducedMotion": 1,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}
_WATCH = """window.mishaps ??= [];
addEventListener("error", ({message}) => mishaps.push(message));
addEventListener("unhandledrejection", ({reason}) => mishaps.push(String(reason)));"""
# A file dialog cannot be driven. The field that would open it is put on the page, where it can be given a path.
_NO_FILE_DIALOG = """const click = HTMLInputElement.prototype.click;
HTMLInputElement.prototype.click = function () {
    this.type === "file" ? document.body.append(this) : click.call(this);
};"""
_FIND = """return [...document.querySelectorAll(arguments[0])].findLast(
    (node) => (node.ariaLabel ?? "").includes(arguments[1]) || node.textContent.includes(arguments[1]))"""
_KEY_NAMES = {"Backspace": "BACKSPACE", "ArrowUp": "UP", "ArrowDown": "DOWN"}


@contextmanager
def firefox(folder):
    """Downloads go to `folder`."""
    program, driver = os.environ.get("FIREFOX") or shutil.which("firefox"), shutil.which("geckodriver")
    assert program and driver, "Firefox and geckodriver are not on the PATH: scripts/test.py fetches them"
    options = FirefoxOptions()
    options.binary_location = program
    for argument in ("-headless", "--width=1366", "--height=850"):
        options.add_argument(argument)
    for name, value in (_PREFERENCES | {"browser.download.dir": str(folder)}).items():
        options.set_preference(name, value)
    service = FirefoxService(driver, env=os.environ | {"HOME": str(folder)})
    with Firefox(options, service) as browser:
        yield browser


class FirefoxTab:
    def __init__(self, browser, url):
        self.browser, self.url, self._mishaps = browser, url, []

    def until(self, condition):
        passing = (StaleElementReferenceException, ElementNotInteractableException)
        return WebDriverWait(self.browser, PATIENCE_MS / 1000, 0.05, passing).until(lambda _: condition())

    def find(self, selector, words=""):
        return self.until(lambda: self.browser.execute_script(_FIND, f"#studio {selector}", words))

    def lacks(self, selector, words=""):
        self.until(lambda: not self.browser.execute_script(_FIND, f"#studio {selector}", words))

    def mishaps(self):
        return self._mishaps + self.browser.execute_script("return window.mishaps ?? []")

    def open(self, interview=None):
        return self._load(lambda: self.browser.get(self.url + (f"/?interview={interview}" if interview else "")))

    def reload(self):
        return self._load(self.browser.refresh)

    def _load(self, navigate):
        self._mishaps = self.mishaps()
        navigate()
        self.browser.execute_script(_WATCH)
        return self.settle()

    def settle(self):
        self.find("main")
        self.lacks(":is(.under-way, .spinner)")
        return self

    @property
    def interview(self):
        return self.until(lambda: parse_qs(urlsplit(self.browser.current_url).query).get("interview"))[0]

    def click(self, selector, words=""):
        self.until(lambda: self.find(selector, words).click() or True)
        return self.settle()

    def mouse(self):
        return ActionChains(self.browser, duration=50)

    def drag(self, source, target, lower=0):
        self.mouse().click_and_hold(source).move_by_offset(0, 8).move_to_element_with_offset(
            target, 0, lower
        ).release().perform()

    def type(self, text):
        """In the notation of `keys_of`."""
        chain = ActionChains(self.browser)
        for key in keys_of(text):
            *held, last = key.strip("<>").split("+") if len(key) > 1 else [key]
            *held, last = (getattr(Keys, _KEY_NAMES.get(x, x.upper())) if len(x) > 1 else x for x in (*held, last))
            for modifier in held:
                chain.key_down(modifier)
            chain.send_keys(last)
            for modifier in held:
                chain.key_up(modifier)
        chain.perform()
        return self

    def attach(self, path):
        self.browser.execute_script(_NO_FILE_DIALOG)
        self.click("button.drop")
        self.browser.find_element(By.CSS_SELECTOR, "body > input[type=file]").send_keys(str(path))
