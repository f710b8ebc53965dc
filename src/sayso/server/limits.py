"""What the server refuses, and from where on. docs/operating.md lists these."""

MAX_UPLOAD_BYTES = 200 * 2**20
MAX_ARCHIVE_BYTES = 2 * 2**30  # a model archive, packed or unpacked
MAX_JSON_BYTES = 10 * 2**20
MAX_TEXTS_PER_REQUEST = 1_000
MAX_CHARACTERS_PER_REQUEST = 1_000_000
MAX_ROWS_PER_UPLOAD = 200_000
MAX_CELLS_PER_UPLOAD = 10_000_000
MAX_PAGE_SIZE = 500
MAX_NAME_LENGTH = 200  # a title, a label, a category, the name of a key
MAX_WAITING_REQUESTS = 128
KEEP_FILES_DAYS = 7  # labelled files, and uploads that were previewed and never applied
