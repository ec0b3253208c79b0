"""torchvision's transforms, for both targets. They run on the host, in a data loader.

An image is one of these, and comes back as the same kind:

- a PIL image;
- its pixels as a uint8 array, [height, width] or [height, width, channels];
- planes, [..., channels, height, width], which stand for torch's tensor: any other numpy array,
  or a tensor of a target that has registered its type in `planes.operations_for`.

Random transforms draw from Python's `random`, so `random.seed` makes them repeat.
"""
