"""What AWS's protocols need: encodings, errors, validation, signatures, ARNs and paging."""
