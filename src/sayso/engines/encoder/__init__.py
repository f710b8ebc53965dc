"""The fine-tuned encoder: torch to train, ONNX Runtime to predict."""
