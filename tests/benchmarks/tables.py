"""Prints timings as Markdown."""

import statistics


def print_percentiles(columns):
    """Each column holds lists of seconds by name. A cell is the median and the 95th percentile, in milliseconds."""

    def format_cell(seconds):
        statistics_seconds = [statistics.median(seconds), sorted(seconds)[int(len(seconds) * 0.95)]][: len(seconds)]
        return " / ".join(f"{1000 * value:.0f}" for value in statistics_seconds)

    print(f"\n| ms: median / 95th percentile | {' | '.join(columns)} |\n|---|" + "--:|" * len(columns))
    for name in next(iter(columns.values())):
        print(f"| {name} | " + " | ".join(format_cell(column[name]) for column in columns.values()) + " |")
