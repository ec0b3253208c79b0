"""`torch.nn.init`, on Paddle."""

from ._kaiming import calculate_fan_in_and_fan_out, kaiming_normal_, kaiming_uniform_

__all__ = ["calculate_fan_in_and_fan_out", "kaiming_normal_", "kaiming_uniform_"]
