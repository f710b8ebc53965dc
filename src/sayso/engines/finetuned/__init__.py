"""The encoder engine: a pretrained transformer, fine-tuned with torch and run with ONNX Runtime."""
