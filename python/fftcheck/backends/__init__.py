"""Ready-made back ends: fftcheck run --worker "python -m fftcheck.backends.NAME"."""
