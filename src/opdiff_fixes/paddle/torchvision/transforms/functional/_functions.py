"""The functions behind the transforms. They take the same kinds of image."""

from ....._shared.images import cropping, resizing, warping

center_crop = cropping.center_crop
crop = cropping.crop
pad = cropping.pad
resize = resizing.resize
affine = warping.affine
perspective = warping.perspective
rotate = warping.rotate
