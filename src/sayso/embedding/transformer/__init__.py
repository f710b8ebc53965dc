"""Run a transformer with ONNX Runtime, without torch."""
