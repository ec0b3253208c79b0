"""torch's behaviour on Paddle and MindSpore. Import `opdiff_fixes.paddle` or `.mindspore`."""
