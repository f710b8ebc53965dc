"""A stand-in for Amazon Comprehend's custom classification, over the workspace's projects and versions."""
