"""The exports of annotation tools, rewritten as plain columns of labels."""
