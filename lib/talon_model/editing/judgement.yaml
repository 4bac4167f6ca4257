# Words that describe a text instead of quoting it. Each entry is a regular expression for a whole word.

# After "the", these are never quoted: "change the tone to friendly", "remove the jargon".
qualities: >-
  tone style voice tense wording phrasing language grammar spelling punctuation capitali[sz]ation formatting
  markdown html indentation structure flow order length register jargon fluff waffle padding fillers? slang
  swearing profanity sarcasm hedging repetitions? redundanc(y|ies) duplicates? repeated redundant unnecessary
  extra awkward passive typos? mistakes? errors? clich[eé]s? buzzwords? adverbs? adjectives? contractions?
  abbreviations? acronyms? emojis? ums? whitespace spaces greeting salutation

# These are quoted if the text has them as they were said, and are otherwise a description.
things: >-
  date time day month year name title subject address number price amount cost figure link signature sign
  ending opening closing intro introduction conclusion summary question example point item bullet comment
  apology joke part bit stuff thing reference mention line sentence paragraph word heading code
  \w{3,}s \w{3,}ing \w{3,}(ion|ity|ness|ment)

# After "a" or "some", these are to be composed: "add a sentence about parking".
pieces: about saying sentence paragraph example email message note reply

# These are to be composed even by themselves: "add emoji at the end".
ornaments: emojis? commas punctuation details? humou?r examples headings hashtags citations

# As what a sentence or more is changed to, these name a manner: "change this to Spanish".
manners: >-
  formal informal casual friendly friendlier polite professional positive negative shorter longer simpler
  plural singular past present future active person prose list table poem question statement bullets json
  english british american spanish french german italian portuguese dutch polish russian chinese japanese
  mandarin korean arabic hindi greek swedish turkish case digits numerals words paragraphs metric python javascript

# What the model's answers and our own stores are called: "copy the answer".
ours: >-
  answer response reply result output summary takeaways interpretation meta context conversation clipboard
  history preferences? commands? notes dictionary thread chat query popup model edits?

# The rest are sought in a whole stretch of words, and an underscore stands for a space.

determiner: (the|all|any|every|some|my|this|that|these|those|his|her|our|your|their)_((first|second|third|last)_)?

# What is to be changed is left to the reader: "remove anything rude".
vague: ^(any|anything|whatever|what|where|something|unnecessary|redundant|repeated|duplicate|extra)_

# A quotation that points at something: "cut this down".
pointer: ^(this|it|that|these|them)\b. \byour?\b

# New words that are described: "something more polite", "a better word".
description: >-
  ^(something|anything|whatever)_\w
  ^(an?|another|some|its|the)_(\w+_){0,3}(synonym|alternative|equivalent|opposite)
  ^(an?|another|some)_(\w+_){0,3}(word|phrase|term|expression|version|one|way)\b
  ^(be|sound|make_it)_(more|less|\w+er)\b

# What a whole sentence is changed to, when that is no text: "a question", "like a story".
form: ^an?_(\w+_)?\w+\W*$ ^(that|like|more|less|say|be)_ ^better\W*$

# What is inserted, when it may have to be composed: "a greeting".
indefinite: ^(an?|some|the|more|that|something|another)_\w

# Two requests in one.
second_request: \breplace_.+_with_.+_and_\S+_with_ \bchange_.+_to_.+_and_\S+_to_\S+$ \b(to|with)_.+_and_(then_|also_)?(delete|remove|change|replace|insert|capitali[sz]e|fix|make_it)_

# Without one of these, "the draft" or "the email" is never all of the text.
all_of_it: \b(whole|entire|everything|all|this)\b

# A question mark after these belongs to the request, and not to the new words.
polite_question: \b(can|could|would|will)_(you|we)\b

# What ends a request politely, unless the word before it shows that it is text: "with thanks".
closing_courtesy: >-
  (?<!\bword)(?<!\bwith)(?<!\bto)(?<!\bafter)(?<!\bbefore)(?<!\bmany)(?<!\bworks)([,.]?_(please|thanks|thank_you|for_me|instead))+[.?!]*$

# The keys that can be pressed, as Talon names them.
chord: >-
  ((ctrl|cmd|alt|super|shift)-)*(enter|tab|escape|space|backspace|delete|home|end|pageup|pagedown|left|right|up|down|f\d\d?|\w)
