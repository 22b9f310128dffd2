"""NumPy's formats, and safetensors."""

import ml_dtypes
import numpy as np
import safetensors.numpy
from catalogue import cube, folder, grid, holds, refused, stripes


def write_npy(path, values, version=None):
    with path.open("wb") as out:
        np.lib.format.write_array(out, values, version)


def npy_with_header(header, data):
    padded = header.ljust(len(header) + -(len(header) + 11) % 16) + "\n"
    return b"\x93NUMPY\x01\x00" + len(padded).to_bytes(2, "little") + padded.encode() + data


def write_single_arrays():
    for file, values in {
        "plain.npy": grid,
        "fortran.npy": np.asfortranarray(grid),
        "fortran-cube.npy": np.asfortranarray(cube),
        "big-endian.npy": grid.astype(">f8"),
        "big-endian-int.npy": grid.astype(">i2"),
        "half.npy": grid.astype("f2"),
        "mask.npy": grid > 280,
        "zero-d.npy": np.asarray(grid[0, 0]),
        "empty.npy": grid[:0],
        "Température été.NPY": grid,
        "no-extension": grid,
    }.items():
        write_npy(holds(file, values), values)
    write_npy(holds("version-2.npy", grid), grid, (2, 0))
    write_npy(holds("version-3.npy", grid), grid, (3, 0))
    shape = f"({len(grid)}L, {len(grid.T)}L)"
    python2 = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}"
    holds("python-2.npy", grid).write_bytes(npy_with_header(python2, grid.tobytes()))

    np.save(refused("objects.npy", "object"), np.array([{}], dtype=object))
    np.save(refused("records.npy", "structured"), np.zeros(2, [("a", "f4")]))
    np.save(refused("text.npy", "<U3"), np.array(["abc"]))
    refused("cut-short.npy", "truncated").write_bytes((folder / "plain.npy").read_bytes()[:-100])
    huge = "{'descr': '<f8', 'fortran_order': False, 'shape': (4000000000, 1000), }"
    path = refused("header-claims-32-terabytes.npy", "truncated")
    path.write_bytes(npy_with_header(huge, bytes(64)))


def write_archives():
    np.savez(holds("stored.npz", grid), grid)
    title = np.asarray("sea surface")
    np.savez_compressed(holds("deflated.npz", grid, "grid"), grid=grid, title=title)
    np.savez_compressed(holds("long.npz", stripes, "stripes"), stripes=np.asfortranarray(stripes))
    np.savez(refused("two-arrays-none-named.npz", "weights"), weights=grid, bias=grid[0])


def write_safetensors():
    brain = grid.astype(ml_dtypes.bfloat16)
    path = holds("model.safetensors", brain, "w")
    safetensors.numpy.save_file({"w": brain, "b": grid[0]}, path, {"format": "pt"})

    tensors = {}
    for name in ("e4m3fn", "e5m2", "e4m3fnuz", "e5m2fnuz", "e8m0fnu"):
        every = np.arange(256, dtype="u1").view(getattr(ml_dtypes, f"float8_{name}"))
        is_finite = np.isfinite(every.astype("f4"))
        tensors |= {name: every[is_finite], f"{name}-others": every[~is_finite]}
        holds("float8.safetensors", tensors[name].astype("f4"), name)
    safetensors.numpy.save_file(tensors, folder / "float8.safetensors")


def write():
    write_single_arrays()
    write_archives()
    write_safetensors()
