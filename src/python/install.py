#!/usr/bin/env python3
"""Installs the package for `make install`, with a link to the library, or removes it.

Usage: install.py install|uninstall DESTDIR PREFIX LIBRARY [PACKAGES-FOLDER]
"""
import os
import shutil
import site
import sys
from pathlib import Path

SOURCE = Path(__file__).parent / "cellsolve"
LINK = "libcellsolve.so"


def packages_folder(prefix: Path) -> Path:
    """The folder under the prefix that this Python searches, or else the usual one there."""
    for folder in map(Path, [*site.getsitepackages(), site.getusersitepackages()]):
        if folder.is_relative_to(prefix / "lib") or folder.is_relative_to(prefix / "lib64"):
            return folder
    return prefix / "lib" / f"python{sys.version_info.major}.{sys.version_info.minor}" / "site-packages"


def uninstall(package: Path) -> None:
    for name in (*files(), LINK):
        (package / name).unlink(missing_ok=True)
    shutil.rmtree(package / "__pycache__", ignore_errors=True)
    if package.is_dir() and not any(package.iterdir()):
        package.rmdir()  # or it would still be imported, as an empty package


def files() -> list[str]:
    return [path.name for path in SOURCE.glob("*.py")] + ["py.typed"]


def install(package: Path, library: Path) -> None:
    os.umask(0o022)
    uninstall(package)
    package.mkdir(parents=True, exist_ok=True)
    for name in files():
        shutil.copyfile(SOURCE / name, package / name)
    # A relative link holds wherever the tree is moved, as from DESTDIR.
    (package / LINK).symlink_to(Path(os.path.relpath(library.parent.resolve(), package.resolve()), library.name))
    print(f"Installed the Python package in {package.parent}")


def main() -> None:
    if len(sys.argv) not in (5, 6) or sys.argv[1] not in ("install", "uninstall"):
        sys.exit(__doc__)
    action, root, prefix, library, *chosen = sys.argv[1:]
    package = Path(root + str(Path(*chosen) if any(chosen) else packages_folder(Path(prefix or "/")))) / "cellsolve"
    if action == "install":
        install(package, Path(root + library))
    else:
        uninstall(package)


if __name__ == "__main__":
    main()
