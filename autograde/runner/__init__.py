"""From a submission to its functions. This file imports nothing: students' processes load it."""
