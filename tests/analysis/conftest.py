from tests.in_process import each_text_is_embedded_once  # noqa: F401
