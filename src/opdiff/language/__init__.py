"""Simplified Chinese for the interface and for measured text. What has no entry stays English."""
