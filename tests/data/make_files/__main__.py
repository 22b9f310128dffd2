"""Write array files as users really save them, and what a reader must find in each.

    python tests/data/make_files FOLDER [SEED]

Needs numpy, pandas, xarray, ml_dtypes, safetensors, zarr, pcodec, zfpy, h5py, hdf5plugin, tables
and netCDF4. FOLDER/expected.json lists, for each array, its dtype, shape, statistics and digest, or
a word that the refusal must contain.
"""

import hdf5_files
import netcdf_files
import numpy_files
import text_files
import zarr_files
from catalogue import write_expected

for module in (numpy_files, zarr_files, hdf5_files, netcdf_files, text_files):
    module.write()
write_expected()
