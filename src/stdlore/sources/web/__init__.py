"""Crawling a documentation site."""
