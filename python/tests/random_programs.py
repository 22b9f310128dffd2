"""Random whole programs, with views, writes and reductions."""

import copy
import operator
import random

import numpy as np


def values(x):
    """A copy for NumPy. An export of `x` itself would end its deferral."""
    return np.asarray(copy.copy(x).to_device("cpu"))


class Program:
    """Random steps on a few named arrays, the same for every namespace and for one seed.

    Each float operation is correctly rounded, so NumPy must agree exactly. Sums of floats are only
    recorded: they are the same with and without fusion, but not NumPy's.
    """

    def __init__(self, m, seed, device="cpu"):
        self.m, self.random, self.device = m, random.Random(seed), device
        self.dtype = self.random.choice(["float64", "float64", "float32", "int32", "uint8"])
        self.side = self.random.choice([3, 8, 33, 70, 150, 270])
        self.generator = np.random.default_rng(seed)
        self.arrays = [self.new() for _ in range(3)]
        self.seen, self.sums, self.exports = [], [], []

    def new(self):
        shape = (self.side, self.side)
        if "float" in self.dtype:
            numbers = self.generator.normal(size=shape) * 10.0 ** self.generator.integers(-2, 3)
            numbers[0, 1], numbers[1, 0], numbers[-1, -1] = -0.0, 0.0, np.inf
        else:
            numbers = self.generator.integers(0, 200, shape)
        return self.m.asarray(numbers.astype(self.dtype), copy=True, device=self.device)

    def pick(self):
        return self.random.choice(self.arrays)

    def key(self, shape):
        def window(count):
            step = self.random.choice([1, 2]) if 2 * count <= self.side else 1
            start = self.random.randint(0, self.side - (count - 1) * step - 1)
            return slice(start, start + (count - 1) * step + 1, step)

        return tuple(map(window, shape))

    def leaf(self, shape):
        x = self.pick()
        if shape != x.shape:
            x = x[self.key(shape)]
        forms = [lambda: x] * 6 + [lambda: x[:1], lambda: x[:, -1:], lambda: x[::-1]]
        return self.random.choice(forms + [lambda: x.T] * (shape[0] == shape[1]))()

    def expression(self, shape, depth=3):
        if depth == 0 or self.random.random() < 0.15:
            return self.leaf(shape)
        m, dtype = self.m, getattr(self.m, self.dtype)

        def x():
            return self.expression(shape, depth - 1)

        forms = [
            lambda: x() + x(),
            lambda: x() - x(),
            lambda: x() * x(),
            lambda: 3 - x(),
            lambda: x() * 2,
            lambda: x() ** 2,
            lambda: -x(),
            lambda: abs(x()),
            lambda: (lambda shared: shared * shared + shared)(x()),
            lambda: m.where(x() < x(), x(), 1),
            lambda: m.clip(x(), 1, 90),
            lambda: m.maximum(x(), 1) * m.minimum(2, x()),
            lambda: m.astype(x() > 1, dtype),
            lambda: m.stack([x() + self.zeros(shape), self.zeros(shape) - x()], axis=-1)[..., 1],
        ]
        if "float" in self.dtype:
            forms += [lambda: x() / x(), lambda: 1.5 / x(), lambda: m.sqrt(abs(x()))]
        else:
            forms += [lambda: x() ^ x(), lambda: x() >> 1, lambda: x() // 3]
        return self.random.choice(forms)()

    def zeros(self, shape):
        return self.m.zeros(shape, dtype=getattr(self.m, self.dtype), device=self.device)

    def whole(self):
        shape = (self.side, self.side)
        x = self.expression(shape)
        return x if x.shape == shape else x + self.zeros(shape)

    def bind(self):
        self.arrays[self.random.randrange(len(self.arrays))] = self.whole()

    def add_name(self):
        self.arrays.append(self.random.choice([self.whole, self.whole, self.new])())

    def drop_name(self):
        if len(self.arrays) > 2:
            del self.arrays[self.random.randrange(len(self.arrays))]

    def write(self):
        side = self.side
        shape = self.random.choice([(side, side), (side - 1, side - 2), (side, 1), (2, side // 2)])
        target, key = self.pick(), self.key(shape)
        if self.random.random() < 0.3:
            source = self.whole()
            self.arrays.append(source)
            target[...] = source
        elif self.random.random() < 0.5:
            target[key] = self.expression(shape)
        else:
            update = self.random.choice([operator.iadd, operator.isub, operator.imul])
            update(target[key], self.expression(shape))

    def write_few(self):
        target = self.pick()
        key = self.random.choice([lambda: (1, 2), lambda: [2, 0], lambda: self.whole() > 1])()
        target[key] = 7

    def reduce(self):
        axis = self.random.choice([None, 0, 1])
        self.sums.append(values(self.m.sum(self.whole(), axis=axis)))
        self.seen.append(values(self.m.count_nonzero(self.whole() > 1, axis=axis)))
        self.seen.append(values(self.m.argmax(self.whole(), axis=axis)))

    def look(self):
        self.seen.append(values(self.pick()))

    def export(self):
        if self.random.random() < 0.3:
            self.exports.append(np.asarray(self.pick()))
            self.arrays.append(self.m.asarray(self.exports[-1]))
        for theirs in self.exports:
            theirs[-1] += 1

    def run(self):
        steps = [self.bind, self.add_name, self.write] * 3
        steps += [self.drop_name, self.write_few, self.reduce, self.look, self.export]
        with np.errstate(all="ignore"):
            for _ in range(40):
                self.random.choice(steps)()
        self.seen += map(values, self.arrays)
        return self
