"""AWS's JSON protocol: errors, validation, signatures, ARNs and paging."""
