"""report.html in headless Chromium.

python3 -m unittest discover -s tests/report -p test_browser.py
"""

import html
import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import samples

PHONE, DESKTOP = 360, 1280


class Browser(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def page_of(self, name, runs, *options):
        return (
            samples.report(self.folder / name, runs, "--formats", "html", *options) / "report.html"
        )

    def check(self, page, width):
        script = (Path(__file__).parent / "inspect.js").read_text()
        source = html.escape(page.read_text())
        frame = f'<iframe width={width} height=800 onload="inspect(this)" srcdoc="{source}">'
        outer = page.with_name("outer.html")
        outer.write_text(
            '<!doctype html><meta charset="utf-8"><pre></pre>'
            f"<script>{script}</script>{frame}</iframe>"
        )
        # No name resolves, so neither the page nor the browser can reach anything.
        flags = "--headless --no-sandbox --disable-gpu --dump-dom"
        flags += " --enable-logging=stderr --no-proxy-server"
        command = ["chromium", *flags.split(), "--host-resolver-rules=MAP * ~NOTFOUND"]
        command += [f"--user-data-dir={self.folder / 'profile'}", outer.as_uri()]
        ending = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True)
        self.assertEqual([line for line in ending.stderr.splitlines() if ":CONSOLE" in line], [])
        found = json.loads(
            html.unescape(re.search("<pre>(.*?)</pre>", ending.stdout, re.DOTALL)[1])
        )
        self.assertEqual(found["faults"], [])
        self.assertEqual(found["requests"], [])
        self.assertEqual(found["scripts"], 1)
        self.assertTrue(found["hides"])
        self.assertRegex(found["hover"], r"\d")
        self.assertGreater(found["charts"], 10)
        return found

    def test_a_real_run_in_both_languages(self):
        for language, width in (("en", DESKTOP), ("zh", PHONE)):
            with self.subTest(language):
                page = self.page_of(language, [samples.recorded()], "--lang", language)
                self.assertLess(page.stat().st_size, 5e6)
                self.check(page, width)

    def test_the_check_sees_an_overlap_a_request_and_an_error(self):
        page = self.page_of("spoilt", [samples.with_sizes([512])])
        good = page.read_text()
        twice = re.sub("<text.*?</text>", r"\g<0>\g<0>", good, count=1)
        for bad in (
            twice,
            good + '<img src="http://nowhere.invalid/a.png">',
            good.replace("document.add", "no.add"),
        ):
            page.write_text(bad)
            self.assertRaises(AssertionError, self.check, page, DESKTOP)

    def test_one_size_and_fifty(self):
        for sizes in ([1000003], [int(300 * 1.33**step) for step in range(50)]):
            with self.subTest(len(sizes)):
                self.check(self.page_of(str(len(sizes)), [samples.with_sizes(sizes)]), PHONE)

    def test_users_text_stays_text(self):
        page = self.page_of("hostile", [samples.hostile()] * 2, f"--title={samples.HOSTILE}")
        self.assertEqual(self.check(page, PHONE)["title"], samples.HOSTILE)

    def test_the_whole_catalogue_is_under_5_mb(self):
        page = self.page_of("all", [samples.whole_catalogue()])
        self.assertLess(page.stat().st_size, 5e6)
        self.check(page, DESKTOP)
