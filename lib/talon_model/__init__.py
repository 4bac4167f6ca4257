"""Say `model fix grammar`, and the selection is replaced by a model's answer, never by its commentary."""

import os

__version__ = "2.0.0"

# ONNX Runtime reports to its makers unless this is set before it loads. Child processes inherit it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# `typing` is not imported, and the exports load on first use, so that the `model` command starts fast.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from talon_model.clarify.asking import ask_clarifying_questions, store_qa_in_rag
    from talon_model.clarify.verdict import validate_actionability
    from talon_model.notes.answer import AnswerSynthesizer
    from talon_model.pipeline.chat import ModelTraits
    from talon_model.pipeline.reply.meta import split_answer_and_meta
    from talon_model.pipeline.run import ResponsePresentation
    from talon_model.pipeline.session import PromptResult, PromptSession
    from talon_model.pipeline.sources import Meta, create_model_source
    from talon_model.pipeline.state import GPTState
    from talon_model.pipeline.task import Kind, Task

_MODULES = {
    "AnswerSynthesizer": "notes.answer",
    "GPTState": "pipeline.state",
    "Kind": "pipeline.task",
    "Meta": "pipeline.sources",
    "ModelTraits": "pipeline.chat",
    "PromptResult": "pipeline.session",
    "PromptSession": "pipeline.session",
    "ResponsePresentation": "pipeline.run",
    "Task": "pipeline.task",
    "ask_clarifying_questions": "clarify.asking",
    "create_model_source": "pipeline.sources",
    "split_answer_and_meta": "pipeline.reply.meta",
    "store_qa_in_rag": "clarify.asking",
    "validate_actionability": "clarify.verdict",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
