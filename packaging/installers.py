"""Packages the built directory as a .deb or a Windows installer."""

import platform
import shutil
import subprocess
from pathlib import Path

from icons import SOURCE as ICON

PACKAGING_DIRECTORY = Path(__file__).parent


def build_deb(directory: Path, work_directory: Path, version: str) -> Path | None:
    if not shutil.which("dpkg-deb"):
        print("No .deb: dpkg-deb is not installed.")
        return None
    root = work_directory / "deb"
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(directory, root / "opt/vigilance", symlinks=True)
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    kilobytes = sum(path.lstat().st_size for path in root.rglob("*")) // 1024
    control = (PACKAGING_DIRECTORY / "linux/control").read_text("utf-8")
    fields = {"version": version, "architecture": architecture, "size": kilobytes, "libc": platform.libc_ver()[1]}
    files = {
        "DEBIAN/control": control.format(**fields).encode(),
        "usr/share/applications/vigilance.desktop": (PACKAGING_DIRECTORY / "linux/vigilance.desktop").read_bytes(),
        "usr/share/mime/packages/vigilance.xml": (PACKAGING_DIRECTORY / "linux/vigilance.xml").read_bytes(),
        "usr/share/icons/hicolor/scalable/apps/vigilance.svg": ICON.read_bytes(),
        "usr/share/icons/hicolor/256x256/apps/vigilance.png": (work_directory / "icons/vigilance.png").read_bytes(),
        "usr/share/doc/vigilance/copyright": (PACKAGING_DIRECTORY / "licenses/README.txt").read_bytes(),
    }
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/vigilance").symlink_to("/opt/vigilance/vigilance")
    subprocess.run(["chmod", "-R", "u=rwX,go=rX", root], check=True)
    package = directory.parent / f"vigilance_{version}_{architecture}.deb"
    subprocess.run(["dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, package], check=True)
    return package


def build_windows_installer(directory: Path, work_directory: Path, version: str) -> Path | None:
    makensis = shutil.which("makensis") or shutil.which("makensis", path=r"C:\Program Files (x86)\NSIS")
    if not makensis:
        print("No installer: NSIS is not installed.")
        return None
    installer = directory.parent / f"Vigilance-{version}-windows-setup.exe"
    values = {"VERSION": version, "FOLDER": directory, "ICON": work_directory / "icons/vigilance.ico", "OUT": installer}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run([makensis, "-V2", *defines, PACKAGING_DIRECTORY / "windows/installer.nsi"], check=True)
    return installer
