# The help for each value of modelSource.talon-list and modelDestination.talon-list.

source:
  selection: The selection. This is the default. With nothing selected, an edit takes the caret's paragraph.
  clipboard: The clipboard's text or image.
  all: The whole document.
  sentence: The caret's sentence.
  line: The caret's line.
  paragraph: The caret's paragraph.
  field: The whole of the focused field.
  gptResponse: The last answer.
  meta: The model's note on how it read the last request.
  interpretation: The same as meta.
  takeaways: The takeaways of the last answer.
  lastTalonDictation: The last phrase that Talon typed. It is erased once the answer has been delivered.
  context: The stored context.
  query: The stored query.
  thread: The conversation.
  style: The persona and the standing defaults, as the model is told them.
  gptRequest: The last request.
  gptExchange: The last request and its answer.

destination:
  paste: Over the selection. This is the default.
  above: On a new line above.
  below: On a new line below.
  chain: Over the selection, and then selected for the next command.
  chunked: Over the selection, ten lines at a time.
  typed: Typed key by key. Several lines are pasted instead, because a typed line break is Enter.
  snip: As a snippet with placeholders.
  window: In the confirmation popup.
  browser: In a recap page.
  textToSpeech: Read aloud.
  clipboard: On the clipboard.
  appendClipboard: After what is on the clipboard.
  context: Added to the context, which is background for every later request.
  newContext: In place of the context.
  query: Added to the query, which is part of every later request.
  thread: Added to the conversation.
  newThread: As the start of a new conversation.
  draft: In Talon's draft window.
  notes: As a new note.

# What the user is told when a source has nothing in it.
empty:
  selection: Nothing selected. Select some text, or name a source such as `clip`.
  clipboard: The clipboard is empty. Copy something first.
  all: &document The document is empty, so there is nothing to work on.
  field: *document
  sentence: The caret's sentence is empty. Move the caret, or select some text.
  line: The caret's line is empty. Move the caret, or select some text.
  paragraph: The caret's paragraph is empty. Move the caret, or select some text.
  gptResponse: There is no response yet. Run a prompt first.
  gptRequest: There is no request yet. Run a prompt first.
  gptExchange: There is no exchange yet. Run a prompt first.
  meta: &meta "There is no meta: the model gave no interpretation of the last request. Run a prompt first."
  interpretation: *meta
  takeaways: There is no answer to draw takeaways from. Run a prompt first.
  lastTalonDictation: There is no last dictation. Dictate something first.
  context: The context is empty. Pass something `to context`.
  query: The query is empty. Pass something `to query`.
  thread: The thread is empty. Say `model start thread`.
  style: No style is set. Say `model write …` or `model set style …` first.
  stack: That stack is empty. Pass text to it.
  cursorless: That target is empty. Name another.
