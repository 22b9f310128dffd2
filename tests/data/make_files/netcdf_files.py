"""netCDF files. The expected values are what netCDF4 reads back."""

import warnings

import netCDF4
import numpy as np
from catalogue import compressible, folder, grid, holds, refused, small

whole = small.astype("i2")


def write_variables(file, kind, variables):
    """Each variable is its type, its stored values, its attributes and the options to create it."""
    with netCDF4.Dataset(folder / file, "w", format=kind) as nc:
        nc.createDimension("time", None)
        nc.createDimension("x", next(iter(variables.values()))[1].shape[1])
        for name, (code, values, attributes, options) in variables.items():
            variable = nc.createVariable(name, code, ("time", "x"), **options)
            variable.set_auto_maskandscale(False)
            variable.setncatts(attributes)
            variable[: len(values)] = values


def record(file, names, as_floats=()):
    with netCDF4.Dataset(folder / file) as nc, warnings.catch_warnings(action="ignore"):
        for name in names:
            holds(file, nc[name][:], name, "float64" if name in as_floats else None)


def write_grids():
    for file, kind, packed in (
        ("classic.nc", "NETCDF3_CLASSIC", False),
        ("packed.nc", "NETCDF4", True),
    ):
        with netCDF4.Dataset(folder / file, "w", format=kind) as nc:
            nc.createDimension("time", None)
            nc.createDimension("x", grid.shape[1])
            variable = nc.createVariable(
                "data", "i2" if packed else "f4", ("time", "x"), zlib=packed, fill_value=-32767
            )
            if packed:
                variable.scale_factor, variable.add_offset = 0.01, 280.0
            variable[:] = np.ma.masked_greater(grid, 300)
        record(file, ["data"])


def write_conventions():
    singles = {"scale_factor": np.float32(0.1), "add_offset": np.float32(3)}
    variables = {
        "markers": ("i2", whole, {"missing_value": whole[0, :2]}, {}),
        "range": ("f4", small, {"valid_range": np.array([270, 290], "f4")}, {}),
        "nan-fill": ("f8", np.where(small > 280, np.nan, small), {}, {"fill_value": np.nan}),
        "all-missing": ("f4", np.full_like(small, -1), {}, {"fill_value": -1}),
        "unsigned": ("i1", (whole - 100).astype("i1"), {"_Unsigned": "true"}, {}),
        "single": ("i2", whole, singles, {}),
        "x": ("f4", small, {}, {}),
        "few-records": ("i4", whole[:4], {}, {}),
    }
    for file, kind in (
        ("conventions-3.nc", "NETCDF3_64BIT_OFFSET"),
        ("conventions-4.nc", "NETCDF4"),
    ):
        write_variables(file, kind, variables)
        record(file, variables, as_floats=["markers"])
        refused(file, "few-records")


def write_wide_integers():
    """`beyond-floats` is left to a test of its own, since the statistics here are floats."""
    variables = {
        "int64": ("i8", np.where(small > 280, -1, whole), {}, {"fill_value": -1}),
        "uint16": ("u2", whole[:4], {}, {}),
        "worded-marker": ("f4", small, {"missing_value": "none"}, {}),
        "spelt-marker": ("f4", np.where(small > 280, -999, small), {"missing_value": "-999.f"}, {}),
        "beyond-floats": ("i8", np.array([[2**53 + 1, -1] + [1] * 5] * 9), {}, {"fill_value": -1}),
    }
    for file, kind in (("wide-5.nc", "NETCDF3_64BIT_DATA"), ("wide-4.nc", "NETCDF4")):
        write_variables(file, kind, variables)
        record(file, ["int64", "uint16", "worded-marker"])
        # netCDF4 ignores this marker, with a warning.
        holds(file, np.ma.masked_greater(small, 280), "spelt-marker")


def write_filters():
    chunks = {"chunksizes": (8, 35)}
    variables = {
        name: ("f4", compressible, {}, {"compression": name} | chunks)
        for name in ("zstd", "bzip2", "szip", "blosc_lz4")
    }
    variables["rounded"] = ("f4", compressible, {}, {"significant_digits": 3} | chunks)
    variables["no-fill"] = ("i2", compressible[:4], {}, {"fill_value": False} | chunks)
    write_variables("filters.nc", "NETCDF4", variables)
    record("filters.nc", list(variables)[:-1])
    records = np.ma.masked_all(compressible.shape, "i2")
    records[:4] = compressible[:4]
    holds("filters.nc", records, "no-fill")


def write():
    write_grids()
    write_conventions()
    write_wide_integers()
    write_filters()
