"""One byte for each float32 of a PyTorch tensor, by rounding at random to a power of two.

Usage: natural_compression.py [--device cuda]

The tensors stay where they are, on a GPU if there is one, and cross both ways with no copy.
"""

import argparse
import importlib
from typing import Any

import xparray as xp

MANTISSA = (1 << 23) - 1
# The exponent fields that seven bits can store.
LOWEST, HIGHEST = 18, 145


def encode(bits: xp.Array, dice: xp.Array) -> xp.Array:
    """The bytes for the int32 bits of some floats. `dice` is uniform from 0 to MANTISSA."""
    rounds_up = xp.astype(dice < (bits & MANTISSA), xp.int32)
    exponent = xp.clip((bits >> 23 & 0xFF) + rounds_up, LOWEST, HIGHEST)
    return xp.astype(bits >> 24 & 0x80 | (exponent - LOWEST), xp.uint8)


def decode(packed: xp.Array) -> xp.Array:
    """The int32 bits of the floats that the bytes stand for."""
    wide = xp.astype(packed, xp.int32)
    return wide >> 7 << 31 | ((wide & 0x7F) + LOWEST) << 23


def compress(torch: Any, tensor: Any) -> Any:
    dice = torch.randint_like(tensor, MANTISSA + 1, dtype=torch.int32)
    bits = tensor.detach().view(torch.int32)
    return torch.from_dlpack(encode(xp.from_dlpack(bits), xp.from_dlpack(dice)))


def decompress(torch: Any, packed: Any) -> Any:
    return torch.from_dlpack(decode(xp.from_dlpack(packed))).view(torch.float32)


def main() -> None:
    # By name, so that the rest can be checked and used where there is no PyTorch.
    torch = importlib.import_module("torch")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    weights = torch.randn(1 << 20, device=parser.parse_args().device)
    packed = compress(torch, weights)
    errors = decompress(torch, packed) / weights - 1
    print(f"{packed.nbytes} bytes on {packed.device} for {weights.numel()} weights")
    print(f"mean relative error: {errors[weights != 0].mean():+.6f}")


if __name__ == "__main__":
    main()
