"""`torchvision.ops`, on MindSpore."""

from ._regions import nms, roi_align

__all__ = ["nms", "roi_align"]
