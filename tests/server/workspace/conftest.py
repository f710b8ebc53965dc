from tests.server.projects import entries, project, seeded, upload  # noqa: F401
