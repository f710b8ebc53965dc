"""An ONNX Runtime session that works on one thread, reads no other file and reports to nobody."""

import os
from typing import Any

# The description of a graph whose rows cannot sway each other, and which may therefore be given several at once.
FIXED_SCALES = "fixed scales"


def open_session(graph: bytes) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False
    # A graph may name files of weights. Ours never do, and nothing can be found below this "folder".
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", __file__)
    slower = ["SkipLayerNormFusion"]  # five times slower than the two operators that it replaces
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=slower, enable_fallback=False
    )
