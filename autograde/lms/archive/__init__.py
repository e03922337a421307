"""Folders, zips and tarballs, listed and unpacked within limits."""
