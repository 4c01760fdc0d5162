"""Passes over reflection, method handles and services."""
