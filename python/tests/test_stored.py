"""Pickles as the first release wrote them, which every later one must open."""

import pickle
import struct

import xparray as xp

ARRAY = (
    b"\x80\x04\x8c\x10xparray._xparray\x8c\t_unpickle\x93C\x04\x01\x00\xfe\xff"
    b"\x8c\x07xparray\x8c\x05int16\x93](K\x01K\x02e\x87R"
)


def test_an_array():
    x = pickle.loads(ARRAY + b".")
    assert (x.dtype, memoryview(x).tolist()) == (xp.int16, [[1, -2]])


def test_a_named_result():
    record = b"\x80\x04\x8c\x07xparray\x8c\x12UniqueCountsResult\x93" + 2 * ARRAY + b"\x86\x81."
    assert pickle.loads(record).counts.shape == (1, 2)


def test_an_accumulator():
    state = struct.pack(
        "<8s3Q16s2Q9d", b"xp-stats", 1, 0, 1, b"float64", 0, 2, 4, 0, 1, 0, 3, 0, 2, 0, 2
    )
    stored = b"\x80\x04\x8c\x0exparray.stream\x8c\x0cRunningStats\x93)\x81C\x88" + state + b"b."
    stats = pickle.loads(stored).finish()
    assert [float(x) for x in (stats.count, stats.min, stats.mean, stats.var)] == [2, 1, 2, 1]


def test_finished_statistics():
    rebuild = b"\x80\x04\x8c\x0exparray.stream\x8c\x0fStats._unpickle\x93"
    stats = pickle.loads(rebuild + b"](" + 7 * ARRAY + b"eK\x05\x86R.")
    assert (stats.std.shape, stats.integer_sum) == ((1, 2), 5)
