"""Reads the binaries in dist/, which is all that can be done with those that cannot run here."""

import functools
import re
import subprocess
import sys
import zipfile

import capstone
import lief
import pytest

from wheels.targets import EVERY_TARGET, GLIBC, ROOT

EACH_TARGET = pytest.mark.parametrize("target", EVERY_TARGET, ids=str)
X86_TARGETS = [target for target in EVERY_TARGET if target.processor == "x86_64"]
FORMATS = {"linux": lief.ELF.Binary, "osx": lief.MachO.Binary, "win": lief.PE.Binary}
PROCESSORS = {
    "x86_64": lief.Header.ARCHITECTURES.X86_64,
    "aarch64": lief.Header.ARCHITECTURES.ARM64,
}
# The linker has checked each name that a module takes from these.
SYSTEM_LIBRARIES = {
    "linux": r"lib(c|m|pthread)\.so\.\d|ld-linux-.*",
    "osx": r"/usr/lib/libSystem\.B\.dylib",
    "win": r"KERNEL32\.dll|api-ms-win-crt-[a-z]+-l1-1-0\.dll",
}
INEXACT = r"(exp|exp2|expm1|log|log2|log10|log1p|pow|erfc?|hypot|tanh|sin|cos|cbrt|fma)f?"


@functools.cache
def modules(target):
    """Each binary in the wheel, by its path without the suffix."""
    with zipfile.ZipFile(target.wheel) as wheel:
        names = [name for name in wheel.namelist() if name.endswith((".so", ".pyd"))]
        return {name.removesuffix(target.suffix): lief.parse(wheel.read(name)) for name in names}


def c_name(target, symbol):
    return symbol.removeprefix("_") if target.system == "osx" else symbol


def exports(target, binary):
    if target.system == "win":
        return {entry.name for entry in binary.get_export().entries}
    return {c_name(target, symbol.name) for symbol in binary.exported_symbols}


def imports(target, binary):
    """Each name with its library, which is None if Python is to supply it."""
    if target.system == "win":
        return {
            entry.name: None if library.name == f"python{target.cpython}.dll" else library.name
            for library in binary.imports
            for entry in library.entries
        }
    if target.system == "osx":
        return {
            c_name(target, binding.symbol.name): binding.library.name if binding.library else None
            for binding in binary.bindings
        }
    libraries = {
        version.name: needed.name
        for needed in binary.symbols_version_requirement
        for version in needed.get_auxiliary_symbols()
    }
    return {
        symbol.name: version and libraries[version.name]
        for symbol in binary.dynamic_symbols
        if symbol.shndx == 0 and symbol.binding == symbol.BINDING.GLOBAL  # needed, and not here
        for version in [symbol.symbol_version and symbol.symbol_version.symbol_version_auxiliary]
    }


@EACH_TARGET
def test_every_module_is_there_for_the_right_machine(target):
    sources = (ROOT / "ext").rglob("*.pyx")
    expected = {path.relative_to(ROOT / "ext").with_suffix("").as_posix() for path in sources}
    assert {name.removesuffix("_avx2") for name in modules(target)} == expected
    assert (len(modules(target)) > len(expected)) == (target in X86_TARGETS)
    for name, binary in modules(target).items():
        assert isinstance(binary, FORMATS[target.system])
        assert binary.abstract.header.architecture == PROCESSORS[target.processor]
        assert f"PyInit_{name.rpartition('/')[2].removesuffix('_avx2')}" in exports(target, binary)


@EACH_TARGET
def test_the_wheel_is_tagged_for_its_python(target):
    with zipfile.ZipFile(target.wheel) as wheel:
        (name,) = (name for name in wheel.namelist() if name.endswith(".dist-info/WHEEL"))
        tags = re.findall(r"Tag: (\S+)", wheel.read(name).decode())
    assert tags == [f"cp{target.cpython}-cp{target.cpython}-{target.tag}"]


@EACH_TARGET
def test_the_linker_leaves_nothing_else_in_the_core(target):
    with zipfile.ZipFile(target.wheel) as wheel:
        files = [name for name in wheel.namelist() if "/_core/" in name]
    assert [name for name in files if not name.endswith((".py", ".pyi", target.suffix))] == []


@EACH_TARGET
def test_no_module_imports_what_its_platform_lacks(target):
    in_python = exports(target, lief.parse(target.interpreter))
    for name, binary in modules(target).items():
        wanted = imports(target, binary)
        assert "PyModuleDef_Init" in wanted
        assert {symbol for symbol in wanted if wanted[symbol] is None} <= in_python, name
        for library in filter(None, wanted.values()):
            assert re.fullmatch(SYSTEM_LIBRARIES[target.system], library), name
        assert not [symbol for symbol in wanted if re.fullmatch(INEXACT, symbol)], name


@pytest.mark.parametrize("target", [t for t in EVERY_TARGET if t.system == "linux"], ids=str)
def test_no_module_needs_a_newer_glibc_than_its_tag_says(target):
    versions = {
        tuple(map(int, version.name.removeprefix("GLIBC_").split(".")))
        for binary in modules(target).values()
        for needed in binary.symbols_version_requirement
        for version in needed.get_auxiliary_symbols()
    }
    assert max(versions) <= tuple(map(int, GLIBC.split(".")))


@pytest.mark.parametrize("target", X86_TARGETS, ids=str)
@pytest.mark.parametrize(("twin", "register", "sums"), [("", "xmm", 8), ("_avx2", "ymm", 4)])
def test_the_networks_inner_loop_keeps_its_sums_in_registers(target, twin, register, sums):
    binary = modules(target)[f"searchrisk/_core/eval/layers{twin}"]
    text = binary.get_section("__text" if target.system == "osx" else ".text")
    decoder = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
    decoder.skipdata = True
    code = [
        (at, f"{operation} {operands}")
        for at, _, operation, operands in decoder.disasm_lite(bytes(text.content), 0)
    ]
    loops = [
        "\n".join(line for at, line in code if int(jump[1], 16) <= at < end)
        for end, last in code
        if (jump := re.fullmatch(r"j\w+ (0x\w+)", last)) and 0 < end - int(jump[1], 16) < 1000
    ]
    inner = min((loop for loop in loops if loop.count(f"pmaddwd {register}") >= sums), key=len)
    assert not re.search(r"mov\w* \w+ ptr", inner), inner  # it stores nothing


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_the_python_uses_nothing_that_the_platforms_standard_library_lacks(platform):
    cache = ROOT / "build" / f"mypy-{platform}"
    command = [sys.executable, "-m", "mypy", "--platform", platform, "--cache-dir", cache]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
