"""What a lesson declares: exercises, probes, mistakes and accepted answers."""
