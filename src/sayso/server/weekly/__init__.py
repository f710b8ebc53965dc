"""What happens as new feedback arrives: drift, checks, alerts to a webhook, and retraining."""
