"""Moved."""

from talon_model.clarify.asking import store_qa_in_rag as store_qa_in_rag
