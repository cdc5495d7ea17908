"""A sentry's drive: one wheel on a rail."""
