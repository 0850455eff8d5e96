"""What keeps the package running on other systems. `make wheels` checks the binaries."""

import re
import sysconfig
from pathlib import Path

from numpy._core._multiarray_umath import __cpu_features__

from searchrisk._core.eval import layers

ROOT = Path(__file__).resolve().parents[2]
UNIX_ONLY = "curses|fcntl|grp|posix|pty|pwd|readline|resource|select|syslog|termios|tty"


def test_the_avx2_twins_are_loaded_just_where_they_can_run():
    has_twins = sysconfig.get_platform().endswith(("x86_64", "amd64"))
    assert ("layers_avx2" in layers.__file__) == (has_twins and __cpu_features__["AVX2"])


def test_no_source_imports_a_module_that_only_unix_has():
    sources = [*(ROOT / "searchrisk").rglob("*.py"), *(ROOT / "ext").rglob("*.p[xy][dx]")]
    statement = re.compile(rf"^\s*(from|c?import) ({UNIX_ONLY})\b", re.M)
    assert len(sources) > 200
    assert [path for path in sources if statement.search(path.read_text("utf-8"))] == []
