"""Puts a release and a Java runtime into the wheel. Hatchling calls this when pip builds one."""

from __future__ import annotations

import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The libraries find some of these by reflection, so jdeps alone would not name them all.
MODULES = (
    "java.base,java.compiler,java.desktop,java.instrument,java.logging,java.management,java.naming,java.net.http,"
    "java.security.jgss,java.security.sasl,java.sql,java.xml,jdk.charsets,jdk.httpserver,jdk.management,jdk.net,"
    "jdk.unsupported,jdk.zipfs"
)
NATIVE_LIBRARY = re.compile(r".*\.(so|dll|dylib|jnilib)$")
SYSTEMS = {"linux": "linux", "darwin": "darwin|mac|osx"}
PROCESSORS = {"x86_64": "x86_64|amd64", "aarch64": "aarch_?64", "arm64": "aarch_?64"}


def toolchain(checkout: Path, script: str) -> str:
    """Runs a script after the one that finds or installs the JDK and Maven, and gives what it printed."""
    command = ["bash", "-c", f'pp_checkout=$0; . "$0/scripts/toolchain.sh"; pp_need_jdk; {script}', str(checkout)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        raise SystemExit("Paceproof could not be built. The messages above say why.")
    return done.stdout.strip()


def release_archive(checkout: Path, version: str) -> Path:
    """PACEPROOF_RELEASE names one that is already built."""
    if os.environ.get("PACEPROOF_RELEASE"):
        return Path(os.environ["PACEPROOF_RELEASE"])
    toolchain(checkout, "pp_need_maven; pp_maven -q -Dstyle.color=never -Dmaven.test.skip=true package >&2")
    return checkout / "cli" / "target" / f"paceproof-{version}.tar.gz"


def is_needed(jar: str, entry: str) -> bool:
    if jar.startswith("icu4j"):
        # Only its detector of encodings is used, which needs none of its data.
        return not entry.startswith("com/ibm/icu/impl/data/")
    if jar.startswith("bcprov"):
        # Only its BLAKE2b is used, for the checksum of an SS58 address. The jar's signature goes with the rest.
        return re.match(r"org/bouncycastle/(LICENSE|asn1/|crypto/|math/|util/)", entry) is not None
    if NATIVE_LIBRARY.match(entry):
        name = entry.lower()
        system, processor = SYSTEMS[sys.platform], PROCESSORS.get(platform.machine(), platform.machine())
        # Netty leaves the system out of the names of libraries that only one system has.
        fits_system = re.search(system, name) or re.search("epoll" if sys.platform == "linux" else "kqueue", name)
        return bool(fits_system and re.search(processor, name) and "android" not in name)
    return True


def slim(jar: Path) -> None:
    """Drops other platforms' code, and stores the rest plain, so that the wheel compresses each jar as one piece."""
    draft = jar.with_suffix(".draft")
    with zipfile.ZipFile(jar) as source, zipfile.ZipFile(draft, "w", zipfile.ZIP_STORED) as target:
        for name in dict.fromkeys(source.namelist()):
            if is_needed(jar.name, name):
                target.writestr(zipfile.ZipInfo(name), source.read(name))
    draft.replace(jar)


def platform_tag() -> str:
    if sys.platform == "darwin":
        return f"macosx_{platform.mac_ver()[0].split('.')[0]}_0_{platform.machine()}"
    return f"linux_{platform.machine()}"


class ReleaseHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if sys.platform not in SYSTEMS or version == "editable":
            raise SystemExit("Paceproof installs on Linux and macOS, and not as editable. In a clone, run ./paceproof.")
        checkout = Path(self.root)
        self.work = Path(tempfile.mkdtemp(prefix="paceproof-wheel-"))
        with tarfile.open(release_archive(checkout, self.metadata.version)) as archive:
            archive.extractall(self.work)
        (release,) = self.work.iterdir()
        for jar in (release / "lib").glob("*.jar"):
            slim(jar)
        jlink = Path(toolchain(checkout, 'echo "$pp_jdk"')) / "bin" / "jlink"
        options = ["--add-modules", MODULES, "--strip-java-debug-attributes", "--no-header-files", "--no-man-pages"]
        subprocess.run([str(jlink), *options, "--output", str(release / "runtime")], check=True)
        build_data["force_include"][str(release)] = "paceproof/release"
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform_tag()}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.work)
