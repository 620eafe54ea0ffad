"""The model as an ONNX file, which runs without Semisup."""
