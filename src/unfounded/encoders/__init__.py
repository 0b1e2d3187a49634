"""Small local encoders on onnxruntime."""
