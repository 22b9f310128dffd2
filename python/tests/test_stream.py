"""RunningStats, in this process and on a Dask cluster."""

import os
import pickle

import numpy as np
import pytest
import zarr
from dask_zarr_stats import reduce_store
from distributed import Client, LocalCluster

import xparray as xp
from xparray.stream import RunningStats

VALUES = np.random.default_rng(0).normal(1e3, 2, (205, 3))


def assert_describes(stats, values, axis):
    assert np.all(np.asarray(stats.count) == np.size(values, axis))
    for name in ("sum", "min", "max", "mean", "var", "std"):
        np.testing.assert_allclose(getattr(stats, name), getattr(np, name)(values, axis), 1e-12)


@pytest.mark.parametrize("axis", [None, 0])
def test_pickled_forks_merge(axis):
    total = RunningStats(per_column=axis == 0)
    for slab in np.array_split(VALUES, 4):
        fork = pickle.loads(pickle.dumps(total.fork()))
        fork.push(xp.asarray(slab))
        total.merge(pickle.loads(pickle.dumps(fork)))
    assert_describes(pickle.loads(pickle.dumps(total.finish())), VALUES, axis)


def test_no_values_give_no_statistics():
    assert RunningStats().finish() is None


def test_merging_with_itself_counts_everything_twice():
    stats = RunningStats()
    stats.push(xp.asarray([2**62, 2**62]))
    stats.merge(stats)
    assert stats.finish().integer_sum == 2**64


def test_bad_merges_and_states_are_refused():
    with pytest.raises(ValueError, match="column"):
        RunningStats().merge(RunningStats(per_column=True))
    with pytest.raises(ValueError):
        RunningStats().__setstate__(b"nonsense")


def test_a_zarr_store_on_worker_processes(tmp_path):
    store = str(tmp_path / "values.zarr")
    zarr.create_array(store, data=VALUES, chunks=(20, 3))
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(tmp_path),
    )
    with cluster, Client(cluster) as client:
        assert len(set(client.run(os.getpid).values()) - {os.getpid()}) == 2
        assert_describes(reduce_store(client, store), VALUES, None)
        assert_describes(reduce_store(client, store, per_column=True), VALUES, 0)
