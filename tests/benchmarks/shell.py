"""Times the shell commands: `uv run python -m tests.benchmarks.shell [PROGRAM]`, where PROGRAM is a built bundle."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QPageSize

from tests.benchmarks.campaigns import create_campaign
from tests.support.sample_campaigns import create_new_agent_campaign, create_veteran_campaign
from vigilance_desktop.packs.built_in import load_built_in_content
from vigilance_desktop.printing.documents import PrintOptions, write_pdf
from vigilance_desktop.session.view import CampaignView
from vigilance_desktop.storage.campaign import Campaign


def measure_seconds(function, runs=3):
    def measure_single_run():
        start = time.perf_counter()
        function()
        return time.perf_counter() - start

    return statistics.median(measure_single_run() for _run in range(runs))


def run_command(arguments, vault_directory):
    """Remove the vault afterwards, since exporting to an existing one skips the unchanged files."""
    subprocess.run(arguments, check=True, capture_output=True)
    shutil.rmtree(vault_directory, ignore_errors=True)


def main():
    programs = {"source": [sys.executable, "-m", "vigilance_desktop"]} | (
        {"bundle": sys.argv[1:]} if sys.argv[1:] else {}
    )
    with tempfile.TemporaryDirectory() as name:
        directory, content = Path(name), load_built_in_content()
        os.environ["VIGILANCE_HOME"] = name
        new, old = (
            create_new_agent_campaign(content, directory / "new.vigil"),
            create_veteran_campaign(content, directory / "old.vigil"),
        )
        long = create_campaign(directory / "long.vigil", content, 10_000, 3)
        commands = {
            "a new agent's sheet": ["export", new, directory / "out.pdf"],
            "a veteran's sheets": ["export", old, directory / "out.pdf"],
            "the reference": ["export", new, directory / "out.pdf", "--what", "reference"],
            "10,000 entries as PDF": ["export", long, directory / "out.pdf", "--what", "journal"],
            **{
                f"10,000 entries as {kind}": ["export", long, directory / f"out.{kind}"]
                for kind in ("md", "html", "epub", "json")
            },
            "10,000 entries as a new vault": ["export", long, directory / "vault", "--what", "vault"],
            "replay of 83 cases": ["replay", Path(__file__).parents[1] / "rules" / "cases" / "examples.toml"],
        }
        print(f"| Seconds, with start-up | {' | '.join(programs)} |\n|---|" + "--:|" * len(programs))
        for title, arguments in commands.items():
            lines = [[*program, *arguments] for program in programs.values()]
            times = [measure_seconds(lambda line=line: run_command(line, directory / "vault")) for line in lines]
            print(f"| {title} | " + " | ".join(f"{time:.2f}" for time in times) + " |")
        QGuiApplication(["benchmark", "-platform", "offscreen"])
        with closing(Campaign.open_read_only(new)) as campaign:
            order = PrintOptions("sheets", QPageSize(QPageSize.PageSizeId.A4))
            first = measure_seconds(
                lambda: list(write_pdf(directory / "out.pdf", CampaignView(campaign), content, order)), runs=1
            )
        print(f"\nThe first sheet in a running app: {first:.3f} s")


if __name__ == "__main__":
    main()
