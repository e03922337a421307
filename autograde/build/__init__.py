"""From the lessons and `solutions` to notebooks, stored answers and bundles."""
