"""`torchvision.ops`, on Paddle."""

from ._regions import RoIAlign, ps_roi_pool, roi_align

__all__ = ["RoIAlign", "ps_roi_pool", "roi_align"]
