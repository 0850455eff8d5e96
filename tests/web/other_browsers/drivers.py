"""The two drivers, with one interface. Each takes input as the WebDriver standard's actions."""

import os
import shutil

import pytest
from marionette_driver.marionette import Marionette
from selenium import webdriver


def program(name):
    return shutil.which(name) or pytest.fail(f"needs {name} on PATH")


class Firefox:
    def __init__(self):
        binary = os.path.realpath(program("firefox-esr"))  # the driver reads the files beside it
        # The driver deletes whatever is at a log's path, so the log goes to standard output.
        self.driver = driver = Marionette(bin=binary, headless=True, port=0, gecko_log="-")
        driver.start_session()
        self.home = driver.current_window_handle
        self.visit, self.reload, self.quit = driver.navigate, driver.refresh, driver.cleanup
        self.switch_to, self.close_tab = driver.switch_to_window, driver.close

    def new_tab(self):
        return self.driver.open(type="tab")["handle"]

    def resize(self, width, height):
        self.driver.set_window_rect(width=width, height=height)

    def run(self, script, argument):
        return self.driver.execute_async_script(script, [argument], sandbox=None)

    def act(self, sources):
        self.driver.actions.perform(sources)


class WebKit:
    def __init__(self):
        service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
        self.driver = driver = webdriver.WebKitGTK(service=service)
        self.home = driver.current_window_handle
        self.visit, self.reload, self.quit = driver.get, driver.refresh, driver.quit
        self.switch_to, self.close_tab = driver.switch_to.window, driver.close
        self.resize, self.run = driver.set_window_size, driver.execute_async_script

    def new_tab(self):
        """A real tab would get no clicks."""
        return self.driver.execute("newWindow", {"type": "window"})["value"]["handle"]

    def act(self, sources):
        self.driver.execute("actions", {"actions": sources})


DRIVERS = {"firefox": Firefox, "webkit": WebKit}
