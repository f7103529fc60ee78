"""An integer hash that is identical across runs and devices."""

from torch import Tensor

#: Odd, and with about as many ones as zeros. Products wrap around at 64 bits.
_FACTORS = (0x5851F42D4C957F2D, 0x2545F4914F6CDD1D)


def hash_integers(numbers: Tensor) -> Tensor:
    numbers = numbers + 1
    for factor in _FACTORS:
        numbers = numbers * factor
        numbers ^= (numbers >> 32) & (2**32 - 1)
    return numbers
