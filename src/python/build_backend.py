"""What pip calls to build the package: a wheel with the library inside. It downloads nothing.

The setting `library` names a libcellsolve.so that is built already:
pip install --config-settings library=build/.libs/libcellsolve.so .
"""
import base64
import hashlib
import os
import re
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ("COPYING", "Makefile.am", "NEWS", "README", "README.md", "configure.ac", "pyproject.toml", "docs", "samples",
           "src", "tests")
# A release has these too, and then needs no autotools.
GENERATED = (".autotools", "Makefile.in", "aclocal.m4", "configure")


def _version() -> str:
    return str(re.findall(r"AC_INIT\(\[cellsolve\], \[(.*?)\]", (ROOT / "configure.ac").read_text("utf-8"))[0])


def _metadata() -> bytes:
    return (f"Metadata-Version: 2.1\nName: cellsolve\nVersion: {_version()}\n"
            "Summary: A spreadsheet engine with a built-in Solver\nRequires-Python: >=3.10\n"
            "Description-Content-Type: text/markdown\n\n").encode() + (ROOT / "docs" / "python.md").read_bytes()


def _copy_sources(folder: Path) -> None:
    folder.mkdir()
    for name in (*SOURCES, *(name for name in GENERATED if (ROOT / name).exists())):
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name,
                            ignore=shutil.ignore_patterns("__pycache__", "*.o", "*.lo", ".libs", ".deps"))
        else:
            shutil.copy2(ROOT / name, folder / name)


def _build_library() -> bytes:
    """In a copy, so that the checkout stays as it is."""
    with tempfile.TemporaryDirectory(prefix="cellsolve-") as scratch:
        folder = Path(scratch, "source")
        _copy_sources(folder)
        (folder / ".autotools").mkdir(exist_ok=True)
        commands = [] if (folder / "configure").exists() else [["autoreconf", "--install"]]
        commands += [["sh", "configure", "--quiet"], ["make", f"-j{os.cpu_count() or 1}", "libcellsolve.la"]]
        for command in commands:
            if not shutil.which(command[0]) or subprocess.run(command, cwd=folder, check=False).returncode:
                raise SystemExit(f"cellsolve: `{' '.join(command)}` failed. docs/building.md lists what the library "
                                 "needs, and ./bootstrap installs it.")
        return (folder / ".libs" / "libcellsolve.so").read_bytes()


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(wheel_directory: str, config_settings: Mapping[str, str] | None = None,
                metadata_directory: str | None = None) -> str:
    built = (config_settings or {}).get("library")
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    info = f"cellsolve-{_version()}.dist-info"
    package = ROOT / "src" / "python" / "cellsolve"
    files = {f"cellsolve/{path.name}": path.read_bytes() for path in [*sorted(package.glob("*.py")), package / "py.typed"]}
    files["cellsolve/libcellsolve.so"] = Path(built).read_bytes() if built else _build_library()
    files[f"{info}/COPYING"] = (ROOT / "COPYING").read_bytes()
    files[f"{info}/METADATA"] = _metadata()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: cellsolve\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    files[f"{info}/RECORD"] = ("".join(map(_record_line, files, files.values())) + f"{info}/RECORD,,\n").encode()
    name = f"cellsolve-{_version()}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return name


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Mapping[str, str] | None = None) -> str:
    """Without this, pip would compile the library just to learn the version."""
    info = Path(metadata_directory, f"cellsolve-{_version()}.dist-info")
    info.mkdir()
    (info / "METADATA").write_bytes(_metadata())
    return info.name


def build_sdist(sdist_directory: str, config_settings: Mapping[str, str] | None = None) -> str:
    name = f"cellsolve-{_version()}"
    with tempfile.TemporaryDirectory(prefix="cellsolve-") as scratch:
        folder = Path(scratch, name)
        _copy_sources(folder)
        (folder / "PKG-INFO").write_bytes(_metadata())
        with tarfile.open(Path(sdist_directory, f"{name}.tar.gz"), "w:gz") as archive:
            archive.add(folder, name)
    return f"{name}.tar.gz"
