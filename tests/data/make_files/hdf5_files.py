"""HDF5 files. Where a filter or a type loses digits, the expected values are what h5py reads."""

import ctypes

import h5py
import hdf5plugin
import numpy as np
import tables
from catalogue import compressible, cube, folder, grid, holds, refused, small, stripes

whole = small.astype("i4")


def write_layouts():
    with h5py.File(holds("contiguous.h5", grid), "w") as h5:
        h5["data"] = grid
    with h5py.File(holds("gzip.hdf5", grid, "run/data"), "w", libver="latest") as h5:
        h5.create_dataset("run/data", data=grid, chunks=(16, 16), compression="gzip", shuffle=True)
        h5["run/other"] = grid[0]

    for file, libver in (("kinds-old.h5", "earliest"), ("kinds-new.h5", "latest")):
        with h5py.File(folder / file, "w", libver=libver, userblock_size=512) as h5:
            for name, values, options in (
                ("mask", small > 280, {"chunks": (4, 4)}),
                ("half", small.astype("f2"), {}),
                ("big-endian", small.astype(">f8"), {}),
                ("big-endian-chunks", small.astype(">u2"), {"chunks": (4, 4), "fletcher32": True}),
                ("scalar", np.asarray(small[0, 0]), {}),
                ("empty", small[:0], {}),
                ("growing", cube, {"chunks": (2, 2, 4), "maxshape": (4, None, 20)}),
                ("growing-both", small, {"chunks": (4, 4), "maxshape": (None, None)}),
                ("bounded", small, {"chunks": (4, 4), "maxshape": (20, 20)}),
                ("long", stripes, {"chunks": (128, 200), "compression": "gzip"}),
            ):
                h5.create_dataset(name, data=values, **options)
                holds(file, values, name)
            h5.create_dataset("unwritten", (3, 2), "i4", fillvalue=7)
            holds(file, np.full((3, 2), 7, "i4"), "unwritten")
            h5["complex"] = np.array([1 + 2j, 3 - 4j], ">c8")
            h5["text"] = "abc"
            h5["nothing"] = h5py.Empty("f4")
            h5["loop/root"] = h5["/"]
            h5["dangling"] = h5py.SoftLink("/nowhere")
        refused(file, "unwritten")
        refused(file, "not supported", "text")
        refused(file, "no shape", "nothing")


def create(h5, name, kind, values, configure=lambda options: None):
    """A dataset that only the low-level interface can make."""
    options = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    configure(options)
    space = h5py.h5s.create_simple(values.shape)
    dataset = h5py.h5d.create(h5.id, name.encode(), kind, space, options)
    dataset.write(h5py.h5s.ALL, h5py.h5s.ALL, np.ascontiguousarray(values))


def record(file, dtypes=()):
    """Expects of every dataset what h5py reads from it."""
    with h5py.File(folder / file) as h5:
        for name, dataset in h5.items():
            if isinstance(dataset, h5py.Dataset):
                dtype = dict(dtypes).get(name)
                values = dataset.astype("f8")[...] if dtype else dataset[...]
                holds(file, values, name, dtype)


def narrow_integer():
    kind = h5py.h5t.STD_I32LE.copy()
    kind.set_precision(12)
    kind.set_offset(5)
    return kind


def leave_edges_unfiltered(options):
    options.set_chunk((4, 4))
    options.set_shuffle()
    # h5py has no method for this, so it is found through the library that h5py links.
    set_chunk_options = ctypes.CDLL(h5py.h5p.__file__).H5Pset_chunk_opts
    assert set_chunk_options(ctypes.c_int64(options.id), 2) >= 0


def with_filter(number, *settings):
    def configure(options):
        options.set_chunk((5, 7))
        options.set_filter(number, h5py.h5z.FLAG_MANDATORY, settings)

    return configure


def write_filters():
    filters = {
        "lzf": {"compression": "lzf", "shuffle": True},
        "szip": {"compression": "szip"},
        "bzip2": hdf5plugin.BZip2(),
        "zstd": hdf5plugin.Zstd(),
        "lz4": hdf5plugin.LZ4(),
        "lz4-in-blocks": hdf5plugin.LZ4(nbytes=256),
        **{f"bitshuffle-{c}": hdf5plugin.Bitshuffle(cname=c) for c in ("none", "lz4", "zstd")},
        **{
            f"blosc-{cname}": hdf5plugin.Blosc(cname, shuffle=place % 3)
            for place, cname in enumerate(("blosclz", "lz4", "lz4hc", "snappy", "zlib", "zstd"))
        },
        **{
            f"blosc2-{cname}": hdf5plugin.Blosc2(cname, filters=place % 3)
            for place, cname in enumerate(("blosclz", "lz4", "zlib", "zstd"))
        },
    }
    with h5py.File(folder / "filters.h5", "w", libver=("v110", "v110")) as h5:
        for name, options in filters.items():
            chunked = h5.create_dataset(name, data=compressible, chunks=(8, 35), **options)
            assert chunked.id.get_chunk_info(0).filter_mask == 0, name
        h5.create_dataset("scaled", data=small, chunks=(5, 7), scaleoffset=2)
        h5.create_dataset("scaled-integers", data=whole - 280, chunks=(5, 7), scaleoffset=0)
        create(h5, "n-bit", narrow_integer(), whole - 280, with_filter(h5py.h5z.FILTER_NBIT))
        create(h5, "plain-edges", h5py.h5t.STD_I32LE, whole, leave_edges_unfiltered)
        h5.create_dataset("other/zfp", data=small, **hdf5plugin.Zfp(reversible=True))
    record("filters.h5")
    refused("filters.h5", "32013", "other/zfp")


def write_types():
    biased, brain = h5py.h5t.IEEE_F32LE.copy(), h5py.h5t.IEEE_F32LE.copy()
    biased.set_ebias(120)
    brain.set_fields(15, 7, 8, 0, 7)
    brain.set_size(2)
    with h5py.File(folder / "types.h5", "w", libver=("v110", "v110")) as h5:
        create(h5, "other-bias", biased, small - 280)
        create(h5, "bfloat16", brain, small - 280)
        create(h5, "padded", narrow_integer(), whole - 280)
        create(h5, "compact", h5py.h5t.STD_I32BE, whole, lambda o: o.set_layout(h5py.h5d.COMPACT))
        h5py.h5d.create(h5.id, b"bits", h5py.h5t.STD_B16BE, h5py.h5s.create_simple(whole.shape))
        h5["bits"].id.write(h5py.h5s.ALL, h5py.h5s.ALL, whole.astype(">u2"), h5py.h5t.STD_B16BE)
        colours = h5py.enum_dtype({"red": 0, "green": 1, "blue": 2}, basetype="i2")
        h5.create_dataset("enumeration", data=whole % 3, dtype=colours)

        h5["named"] = np.dtype("f4")
        h5.create_dataset("of-named-type", data=small, dtype=h5["named"])
        h5.attrs.create("gain", 2, dtype=h5["named"])
        sparse = h5.create_dataset("fill-attribute", (40,), "f4", chunks=(10,))
        sparse[:10] = 1
        sparse.attrs["_FillValue"] = -9999.0

        h5["other/long"] = np.ones(2, np.longdouble)
        h5["other/records"] = np.zeros(2, [("a", "f4"), ("b", "f4")])
        layout = h5py.VirtualLayout(small.shape, "f4")
        layout[...] = h5py.VirtualSource(".", "of-named-type", small.shape)
        h5.create_virtual_dataset("other/virtual", layout)
        h5.create_dataset("other/outside", (4,), "u1", external=[("plain.npy", 0, 4)])
    record("types.h5", {"other-bias": "float64", "bfloat16": "bfloat16"})
    for name, word in {"long": "dtype", "records": "dtype", "virtual": "virtual"}.items():
        refused("types.h5", word, f"other/{name}")
    refused("types.h5", "external files", "other/outside")

    with tables.open_file(folder / "pytables.h5", "w") as h5:
        h5.create_array("/", "mask", small > 280)
        h5.create_earray("/", "growing", obj=compressible, chunkshape=(8, 35))
        blosc = tables.Filters(5, "blosc")
        h5.create_carray("/", "blosc", obj=compressible, chunkshape=(8, 35), filters=blosc)
    for name, values in {
        "mask": small > 280,
        "growing": compressible,
        "blosc": compressible,
    }.items():
        holds("pytables.h5", values, name)


def write_links():
    (folder / "links").mkdir(exist_ok=True)
    with h5py.File(folder / "links/target.h5", "w", libver="latest") as h5:
        h5["run/data"] = small
        h5["back"] = h5py.ExternalLink("main.h5", "/circle")
    with h5py.File(folder / "links/main.h5", "w", libver="latest") as h5:
        h5["beside"] = h5py.ExternalLink("target.h5", "/run/data")
        h5["group"] = h5py.ExternalLink("target.h5", "/run")
        h5["moved"] = h5py.ExternalLink("/data/last-year/target.h5", "/run/data")
        h5["soft"] = h5py.SoftLink("group/data")
        h5["above"] = h5py.ExternalLink("../contiguous.h5", "/data")
        h5["circle"] = h5py.ExternalLink("target.h5", "/back")
    with h5py.File(folder / "links/main.h5") as h5:
        for name in ("beside", "group/data", "moved", "soft"):
            holds("links/main.h5", h5[name][...], name)
    refused("links/main.h5", "folder", "above")
    refused("links/main.h5", "more than 16 links", "circle")


def write():
    write_layouts()
    write_filters()
    write_types()
    write_links()
