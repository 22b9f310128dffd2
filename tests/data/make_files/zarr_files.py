"""Zarr stores. Where a codec loses digits, the expected values are what zarr reads back."""

import lzma
import shutil
import tempfile
import warnings
import zipfile
from pathlib import Path

import numcodecs
import numpy as np
import xarray
import zarr
from catalogue import compressible, cube, folder, grid, holds, refused, small, stripes
from zarr.codecs import numcodecs as wrapped

VERSIONS = (2, 3)
whole = small.astype("i4")
raw_lzma = [{"id": lzma.FILTER_DELTA, "dist": 4}, {"id": lzma.FILTER_LZMA2, "preset": 1}]

# By name: the values, the class of numcodecs and its settings.
COMPRESSORS = {
    **{name.lower(): (compressible, name, {}) for name in ("Zlib", "GZip", "BZ2", "LZMA", "LZ4")},
    "zstd": (compressible, "Zstd", {"checksum": True}),
    "lzma-alone": (compressible, "LZMA", {"format": lzma.FORMAT_ALONE}),
    "lzma-raw": (compressible, "LZMA", {"format": lzma.FORMAT_RAW, "filters": raw_lzma}),
    **{
        f"blosc-{cname}": (compressible, "Blosc", {"cname": cname, "shuffle": place % 3})
        for place, cname in enumerate(("blosclz", "lz4", "lz4hc", "zlib", "zstd"))
    },
    "shuffle": (small, "Shuffle", {"elementsize": 4}),
    **{n.lower(): (small, n, {}) for n in ("CRC32", "CRC32C", "Adler32", "Fletcher32")},
    "crc32-last": (small, "CRC32", {"location": "end"}),
    "jenkins": (small, "JenkinsLookup3", {}),
}
SERIALIZERS = {
    "pcodec": (small, "PCodec", {}),
    "pcodec-int": (whole, "PCodec", {}),
    "zfpy": (small, "ZFPY", {}),
    "zfpy-lossy": (small.astype("f8"), "ZFPY", {"mode": 4, "tolerance": 0.1}),
}
FILTERS = {
    "astype": (small.astype("f8"), "AsType", {"encode_dtype": "<f4", "decode_dtype": "<f8"}),
    "bitround": (small, "BitRound", {"keepbits": 6}),
    "delta": (whole, "Delta", {"dtype": "<i4", "astype": "<i2"}),
    "delta-float": (small / 7, "Delta", {"dtype": "<f4"}),
    "packbits": (small > 280, "PackBits", {}),
    "quantize": (small, "Quantize", {"digits": 1, "dtype": "<f4"}),
    "fixed": (
        small.astype("f8") + 123456789,
        "FixedScaleOffset",
        {"offset": 123456789.125, "scale": 10, "dtype": "<f8", "astype": "<u2"},
    ),
    "fixed-single": (
        small,
        "FixedScaleOffset",
        {"offset": 200.1, "scale": 7, "dtype": "<f4", "astype": "<i2"},
    ),
}
# Version 3 keeps the byte order out of its filters.
FILTERS_OF_VERSION_2 = {
    "fixed-big-endian": (
        small.astype(">f8"),
        "FixedScaleOffset",
        {"offset": 200, "scale": 10, "dtype": ">f8", "astype": ">i2"},
    ),
    "delta-big-endian": (whole.astype(">i4"), "Delta", {"dtype": ">i4"}),
}


def write_layouts():
    for version in VERSIONS:
        path = holds(f"v{version}.zarr", grid, "data")
        zarr.open_group(path, mode="w", zarr_format=version).create_array(
            "data", data=grid, chunks=(32, 16)
        )
        store = f"kinds-v{version}.zarr"
        root = zarr.open_group(folder / store, mode="w", zarr_format=version)
        for name, values in {
            "mask": small > 280,
            "half": small.astype("f2"),
            "deep/big-endian": small.astype(">i4"),
            "scalar": np.asarray(small[0, 0]),
            "empty": small[:0],
        }.items():
            root.create_array(name, data=values, chunks=(5, 8)[: values.ndim])
            holds(store, values, name)
        refused(store, "deep/big-endian")

    sparse = np.full_like(grid, 7)
    sparse[:16] = grid[:16]
    blosc = {"id": "blosc", "cname": "lz4", "shuffle": 1}
    for file, values, options in (
        ("missing-chunks.zarr", sparse, {"chunks": (16, 64), "fill_value": 7}),
        ("sharded.zarr", grid, {"chunks": (8, 8), "shards": (64, 64)}),
        ("shards.zarr", stripes, {"chunks": (70, 100), "shards": (210, 300)}),
        ("sparse-shard.zarr", sparse, {"chunks": (16, 16), "shards": (48, 32), "fill_value": 7}),
        (
            "blosc-fortran.zarr",
            cube,
            {"chunks": (3, 5, 4), "order": "F", "compressors": blosc, "zarr_format": 2},
        ),
    ):
        zarr.create_array(holds(file, values), data=values, overwrite=True, **options)
    path = refused("huge-chunks.zarr", "limit")
    zarr.create_array(path, shape=(10, 10), chunks=(10**6, 10**6), dtype="f8", overwrite=True)


def add_numcodecs(root, version):
    tables = [("compressors", COMPRESSORS), ("serializer", SERIALIZERS), ("filters", FILTERS)]
    for role, table in tables + [("filters", FILTERS_OF_VERSION_2)] * (version == 2):
        for name, (values, kind, settings) in table.items():
            codec = getattr(numcodecs if version == 2 else wrapped, kind)(**settings)
            options = {"compressors" if (version, role) == (2, "serializer") else role: codec}
            chunks = (5, values.shape[1])
            root.create_array(name, data=values, chunks=chunks, **{"compressors": None} | options)


def add_version_3(root):
    codecs = zarr.codecs
    inner = [codecs.BytesCodec(), codecs.GzipCodec()]
    for name, options in {
        "own-blosc": {"compressors": codecs.BloscCodec(shuffle="bitshuffle")},
        "own-chain": {"compressors": [codecs.GzipCodec(), codecs.Crc32cCodec()]},
        "transposed": {"filters": codecs.TransposeCodec(order=(1, 2, 0))},
        "big-endian": {"serializer": codecs.BytesCodec(endian="big")},
        "old-keys": {"chunk_key_encoding": {"name": "v2", "separator": "."}},
        "index-first": {"shards": {"shape": (4, 10, 8), "index_location": "start"}},
        "compressed-shards": {
            "serializer": codecs.ShardingCodec(chunk_shape=(1, 5, 2), codecs=inner),
            "compressors": codecs.ZstdCodec(),
        },
    }.items():
        root.create_array(name, data=cube, chunks=(4, 5, 4), **options)


def write_codecs():
    for version in VERSIONS:
        file = f"codecs-v{version}.zarr.zip"
        with tempfile.TemporaryDirectory() as scratch:
            root = zarr.open_group(f"{scratch}/codecs.zarr", mode="w", zarr_format=version)
            add_numcodecs(root, version)
            if version == 3:
                add_version_3(root)
            for name, array in sorted(root.arrays()):
                holds(file, array[...], name)
            root.create_array("dates", data=np.array(["2020-01-01"], "M8[D]"))
            refused(file, "not supported", "dates")
            # As a file manager does it: deflated, and inside the store's folder.
            shutil.make_archive(str(folder / file.removesuffix(".zip")), "zip", scratch)


def write_zip_store():
    """A `ZipStore` appends whatever is written again, and the last copy counts."""
    path = holds("rewritten.zarr.zip", cube + 1)
    with zarr.storage.ZipStore(path, mode="w") as store:
        array = zarr.create_array(store, data=cube, chunks=(2, 5, 3), shards=(4, 5, 3))
        array[...] = cube + 1
    names = zipfile.ZipFile(path).namelist()
    assert len(set(names)) < len(names)


def write_xarray():
    gaps = np.where(small > 290, np.nan, small).astype("f8")
    packing = {"dtype": "i2", "scale_factor": 0.01, "add_offset": 280.0, "_FillValue": -32767}
    variables = {
        "packed": (gaps, packing),
        "float-marker": (gaps.astype("f4"), {"_FillValue": -9999.5}),
        "nan-marker": (gaps, {}),
        "integer-marker": (np.round(gaps), {"dtype": "i4", "_FillValue": -1}),
        "missing-value": (gaps, {"missing_value": 1e20, "_FillValue": None}),
        "zeros": (whole % 3, {}),
        "signed": (gaps - 280, {"dtype": "u1", "_Unsigned": "false"}),
    }
    dataset = xarray.Dataset(
        {name: (("y", "x"), values, {"note": np.nan}) for name, (values, _) in variables.items()}
    )
    # xarray takes the narrowest float that will do.
    dtypes = {"signed": "float64"}
    encoding = {name: encoding for name, (_, encoding) in variables.items()}
    for version in VERSIONS:
        file = f"xarray-v{version}.zarr.zip"
        # In version 3, xarray cannot read back a marker that changes its sign.
        encoding["signed"]["_FillValue"] = 128 if version == 2 else 127
        with tempfile.TemporaryDirectory() as scratch:
            dataset.to_zarr(scratch, mode="w", zarr_format=version, encoding=encoding)
            for name, variable in sorted(xarray.open_zarr(scratch, chunks=None).items()):
                holds(file, np.ma.masked_invalid(variable.values), name, dtypes.get(name))
            days = np.array(["2020-01-01", "NaT", "2020-01-03"], "M8[ns]")
            xarray.Dataset({"days": ("t", days)}).to_zarr(scratch, mode="a")
            holds(file, np.ma.masked_less([0, -1, 2], 0), "days")
            # Without named axes neither the fill value nor these attributes mean anything.
            attributes = {"scale_factor": 10, "missing_value": 1}
            path = Path(scratch, "plain")
            zarr.create_array(path, data=whole % 3, attributes=attributes, zarr_format=version)
            holds(file, whole % 3, "plain")
            shutil.make_archive(str(folder / file.removesuffix(".zip")), "zip", scratch)


def write():
    with warnings.catch_warnings(action="ignore"):
        write_layouts()
        write_codecs()
        write_zip_store()
        write_xarray()
