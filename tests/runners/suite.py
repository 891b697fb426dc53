#!/usr/bin/env python3
"""Runs the unittest cases of a folder's test_*.py files, which may import harness.

Usage: suite.py FOLDER [PART-OF-A-NAME]...
"""

import sys
import unittest

import harness

if __name__ == "__main__":
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{part}*" for part in sys.argv[2:]] or None
    harness.report(loader.discover(sys.argv[1]))
