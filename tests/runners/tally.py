#!/usr/bin/env python3
"""Adds up the tests that Meson logged, names those that did not pass, and fails if any failed.

Usage: tally.py JUNIT-LOG...
"""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def verdict(case):
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    return "passed" if case.find("skipped") is None else "skipped"


def main():
    counts = Counter()
    for log in map(Path, sys.argv[1:]):
        for case in ElementTree.parse(log).iter("testcase"):
            counts[verdict(case)] += 1
            if verdict(case) != "passed":
                print(f"{verdict(case)} in {log.name.split('.')[0]}: {case.get('name')}")
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return counts["failed"] > 0


if __name__ == "__main__":
    sys.exit(main())
