"""Each platform's download and upload."""
