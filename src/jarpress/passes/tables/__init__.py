"""Turns tables that are spelled out as code into strings and loops."""
