"""What is tested: claims, cases and ports, joined into pairs."""
