"""From a CSV file with gaps to means by station, quartiles, a histogram and a trend.

Usage: weather.py examples/weather.csv summary.npz
"""

import sys

import xparray as xp


def summarise(source: str, target: str) -> None:
    table = xp.load(source, columns=["station", "day", "temperature"], missing=["-999", "NA"])
    station, day, temperature = table[~xp.isnan(table).any(1)].astype(float).T

    stations, _, labels, sizes = xp.unique_all(station.astype(int))
    means = xp.bincount(labels, weights=temperature) / sizes.astype(float)
    print("stations", stations, "average", means.round(1))

    quartiles = xp.quantile(temperature, [0.25, 0.5, 0.75])
    counts, edges = xp.histogram(temperature, 5)
    print("quartiles", quartiles, "counts", counts, "within", edges)

    line = xp.linalg.lstsq(xp.stack([day, xp.ones_like(day)], axis=1), temperature).x
    print(f"{line[0]:.2f} degrees warmer each day")

    xp.savez(
        target,
        stations=stations,
        means=means,
        quartiles=quartiles,
        counts=counts,
        edges=edges,
        line=line,
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    summarise(sys.argv[1], sys.argv[2])
