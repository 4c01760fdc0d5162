"""Passes that know the code that protoc writes."""
