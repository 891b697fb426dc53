"""Reads each format back with a parser that knows nothing of dice."""

import csv
import io
import json
import re
import shutil
import struct
import subprocess
import tempfile
import unittest
import zlib
from fractions import Fraction
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import harness

HOSTILE = "=1+1 <b>&amp;</b> | *x* `y` ' </script> http://a.b 日本"
NAMED = f'output d2 named "{HOSTILE}" output d3 named "esc\x1b(B\u202e"'
SERIES = 'loop N over {1..4} { output d2+N at N named "up" output d2+5-N at N named "down" }'
KINDS = [
    "3d6", "d1", "d100000", "1000d6", "d100*d100", "d6!", "d1000*0.25", "2^d2000", "0-d4",
    "1; 2.5; 0-3", "d6; d{}", 'd{"miss":9, "hit"}', 'd{"miss", 1}', SERIES, NAMED,
    'loop N over {1..25} { output Nd6 named "a long name that goes on and on and on, [N]" }',
    "roll A: d6; roll B: d8; output (a: A, b: A+B)",
    "roll A: d200; roll B: d50; output (a: A, b: B)",
    "roll A: d20; roll B: d20; output (a: A, b: B, c: A>B)",
    'output (a: 1, b: "x"); output (a: 2, b: "y")',
    'loop N over {1..3} { output d{"win":N, "lose":2} at N named "fight" }',
    'output d4 at "small" named "x"; output d8 at "large" named "x"',
]  # fmt: skip
VIEWS = ["normal", "at-least", "at-most", "summary", "transposed"]


def shown(*arguments):
    done = harness.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def saved(ending, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chart" + ending)
        shown(*arguments, "-o", path)
        return path.read_bytes()


def as_json(*arguments):
    return json.loads(shown("--format", "json", *arguments), parse_float=Fraction)


def as_csv(*arguments):
    return list(csv.reader(io.StringIO(shown("--format", "csv", *arguments))))


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


class Formats(unittest.TestCase):
    def test_json_keeps_seventeen_digits_of_tiny_chances(self):
        (output,) = as_json("1000d6")["outputs"]
        self.assertLess(abs(output["outcomes"][0][1] * 6**1000 - 1), Fraction(1, 10**16))
        self.assertEqual((output["mean"], output["minimum"]), (3500, 1000))

    def test_json_views_and_fractions(self):
        (output,) = as_json("d3", "--fractions", "--view", "at-least")["outputs"]
        self.assertEqual(output["outcomes"], [[1, "1"], [2, "2/3"], [3, "1/3"]])
        self.assertNotIn("outcomes", as_json("d3", "--view", "summary")["outputs"][0])

    def test_only_exact_results_are_fractions(self):
        (output,) = as_json("d6!", "--fractions")["outputs"]
        self.assertEqual((output["mean"], output["outcomes"][0]), ("4.2", [1, "0.16666666666666667"]))
        rows = as_csv("d6!", "--fractions")
        self.assertEqual((rows[0][1], rows[2]), ("4.2", ["1", "0.16666666666666667"]))

    def test_records_at_places_are_curves(self):
        script = 'loop N over {1..3} { output (hits: Nd2, end: d{"win":N, "lose"}) at N named "x" }'
        rows = [line.split() for line in shown(script).splitlines()]
        self.assertIn(["x:", "hits", "1.50", "3.00", "4.50"], rows)
        self.assertIn(["win", "50.00%", "66.67%", "75.00%"], rows)
        self.assertEqual(saved(".svg", script).count(b"<polyline"), 3)

    def test_rings_do_not_hide_curves_that_cross_often(self):
        fan = 'loop K over {1..%d} { loop X over {0, 9} { output K * X - K * K at X named "[K]" } }'
        self.assertEqual(saved(".svg", fan % 3).count(b"r='5.5'"), 3)
        self.assertEqual(saved(".svg", (fan % 12).replace("9}", "99}")).count(b"r='5.5'"), 0)

    def test_bars_far_apart_are_wide_enough_to_see(self):
        chart = ElementTree.fromstring(saved(".svg", "d3", "d{0, 5000}"))
        widths = [float(box.get("width").rstrip("%")) for box in chart.iterfind(".//{*}rect")]
        self.assertGreaterEqual(min(widths), 2)

    def test_json_names_come_back_whole(self):
        names = [output["name"] for output in as_json(NAMED)["outputs"]]
        self.assertEqual(names, [HOSTILE, "esc\x1b(B\u202e"])

    def test_estimates_have_wilson_intervals(self):
        (output,) = as_json("d2", "--simulate", 100, "--seed", 1)["outputs"]
        self.assertEqual((output["exact"], output["runs"]), (False, 100))
        share = output["outcomes"][0][1]
        for end in output["intervals"][0]:
            score = abs(share - end) / (end * (1 - end) / 100) ** 0.5
            self.assertAlmostEqual(score, 1.96, places=3)

    def test_rolls_show_their_dice(self):
        (roll,) = as_json("3d6", "--roll", 1, "--seed", 1)["rolls"]
        faces = roll["dice"][0]["faces"]
        self.assertEqual(sum(faces), roll["result"])
        for form in "text", "csv", "markdown":
            text = shown("3d6", "--roll", 1, "--seed", 1, "--format", form)
            self.assertIn(" ".join(map(str, faces)), text)

    def test_csv_layout(self):
        rows = [["d2", "1.5", "0.5", "1", "2"], ["#", "%"], ["1", "50"], ["2", "50"], []]
        self.assertEqual(as_csv("d2"), rows)
        blocks = as_csv("d2", "--view", "summary")[::4]
        self.assertEqual(blocks, [["mean"], ["deviation"], ["maximum"], ["minimum"]])
        rows = [["1"], ["output", "%"], ["d2", "50"], []]
        self.assertEqual(as_csv("d2", "--view", "transposed")[:4], rows)

    def test_csv_has_no_formulas(self):
        self.assertEqual(as_csv(NAMED)[0][0], "'" + HOSTILE)

    def test_markdown_has_no_markup(self):
        if not shutil.which("cmark-gfm"):
            self.skipTest("cmark-gfm is not installed")
        command = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink"]
        text = shown(NAMED, "--format", "markdown")
        page = Page(subprocess.check_output(command, input=text, encoding="utf-8"))
        self.assertEqual(set(page.tags), {"table", "thead", "tbody", "tr", "th", "td"})
        self.assertIn(HOSTILE, page.texts)

    def test_html_and_svg_keep_names_as_text(self):
        page = Page(saved(".html", NAMED).decode())
        self.assertIn(HOSTILE, page.texts)
        self.assertEqual((page.tags.count("b"), page.tags.count("script")), (0, 1))
        chart = ElementTree.fromstring(saved(".svg", NAMED))
        self.assertIn(HOSTILE, chart.find("{*}desc").text)

    def test_crossings_are_named(self):
        self.assertIn("“up” overtakes “down” between 2 and 3, near 2.5.", shown(SERIES))

    def test_folding_loses_no_probability(self):
        for script in "1000d6", "d100*d100*d100", "d1000*0.25", "d6!":
            chances = [float(n) for n in re.findall(r"([\d.e-]+)%", shown(script))]
            self.assertLessEqual(len(chances), 122)
            self.assertAlmostEqual(sum(chances), 100, delta=0.005 * len(chances))

    def test_every_kind_of_result_in_every_view(self):
        for script in KINDS:
            for view in VIEWS:
                with self.subTest(script=script, view=view):
                    text = shown(script, "--view", view)
                    self.assertNotRegex(text, "[\x1b\u202e]| \n")
                    if "^" not in script:
                        self.assertLessEqual(max(map(len, text.splitlines())), 80)
            with self.subTest(script=script):
                page = saved(".html", script).decode()
                charts = re.findall(r"<svg.*?</svg>", page, re.DOTALL)
                self.assertTrue(charts)
                for chart in charts:
                    self.assertTrue(ElementTree.fromstring(chart).find("{*}title").text)
                    self.assertNotRegex(chart, r"\b(nan|inf)\b")

    def test_png_and_pdf(self):
        if not (harness.DICE.parent / "report/dice-picture").exists():
            self.skipTest("built without librsvg")
        png = saved(".png", "3d6")
        self.assertEqual(png[:8], b"\x89PNG\r\n\x1a\n")
        width, height = struct.unpack(">II", png[16:24])
        packed, at = b"", 8
        while at < len(png):
            length, kind = struct.unpack(">I4s", png[at : at + 8])
            packed += png[at + 8 : at + 8 + length] if kind == b"IDAT" else b""
            at += length + 12
        self.assertEqual((width, len(zlib.decompress(packed))), (1600, height * (3 * width + 1)))
        if not shutil.which("pdftotext"):
            self.skipTest("pdftotext is not installed")
        text = subprocess.check_output(["pdftotext", "-", "-"], input=saved(".pdf", "3d6"))
        self.assertIn(b"mean 10.50", text)


if __name__ == "__main__":
    unittest.main(verbosity=2)
