"""The insights as a page, charts and a workbook."""
