"""`torch.fft`, on MindSpore."""

from ._hermitian import hfft, hfft2, hfftn, ihfft, ihfft2, ihfftn
from ._shifts import fftshift, ifftshift

__all__ = ["fftshift", "hfft", "hfft2", "hfftn", "ifftshift", "ihfft", "ihfft2", "ihfftn"]
