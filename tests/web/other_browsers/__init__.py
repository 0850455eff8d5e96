"""Runs the page's tests in Firefox or WebKit, as `make other-browsers` does.

Playwright drives neither of Debian's builds, so each has its makers' own driver, under as much of
Playwright's interface as the tests use. A test that needs more, such as to watch requests, skips.
"""
