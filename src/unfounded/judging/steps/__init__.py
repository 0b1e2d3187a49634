"""The steps that detectors and judges share."""
