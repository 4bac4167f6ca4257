# Everyday answers to an open panel. pipeline/ranges/ranges.yaml describes the notation.

# An option, by its place. Negative numbers count from the end, and 0 is the middle.
numbered:
  "<picking> [<option>] <place> [one | <option>]":
  "<picking> <option> <misheard>":
place:
  "<number:number> | <number:ordinal>":
  "top": {number: 1}
  "last | bottom | final": {number: -1}
  "(second [to] | next to) last | last but one": {number: -2}
  "middle": {number: 0}
misheard:
  "won": {number: 1}
  "to | too": {number: 2}
  "for": {number: 4}
  "ate": {number: 8}

# An option, by some of its words.
described:
  "<picking> [<option>] <words:text> [<frame>]":
frame:
  "one | <option>": {is_framed: true}

picking:
  "[<agreeing>] [<wanting>] [<wanting>] [the]":
agreeing:
  "yes | yeah | yep | great | good | perfect | fine | no":
wanting:
  "(i [will | would] | ill | id) (like | want | prefer | mean | meant) | i will | ill | let us | lets | it is | its":
  "give me | go (with | for) | choose | pick | select | take | use | have | try | do":
option:
  "number | option | choice | version | item":

# These are left out before the rules below are matched.
idle:
  "i | me | it | that | this | them | these | those | the | a | my | one | here | answer | response | window | panel | popup":

# Of the buttons that an answer may stand for, the first that the panel has is taken.
button:
  "paste [in] | insert | put in | use | keep | take | go with | looks good": {say: paste response}
  "(apply | accept) [all] [changes]": {say: paste response}
  "paste and select": {say: chain response}
  "copy | [copy to | put on | to] clipboard": {say: copy response}
  "[[open | show] in] browser": {say: open browser}
  "[tell] more | show (rest | all) | [more | show] details": {say: show more}
  "add to context": {say: pass to context}
  "send [anyway | as is] | submit | proceed | <assent>": {say: send request}
  "search [for | web | online] | look up [online] | google | web | <assent>": {say: use web}
  "next | [show] more | (page | scroll) down | go on | keep going": {say: next page}
  "previous | [go] back | (page | scroll) up | page before": {say: previous page}
  "skip | pass | next [question] | no idea | not sure": {say: skip question}
  "<dont> (know | care) | (doesnt | does not) matter": {say: skip question}
  "repeat | [say | come] again | what [was question] | pardon": {say: repeat question}
  "back | previous [question] | last question": {say: go back}
  "<drop> | reject all | <leave>": {say: discard response}
  "<drop> | <leave>": {say: discard request}
  "[am | im | all] done | got | (is | thats) all | <leave>": {say: close panel}
assent:
  "yes | yeah | yep | sure | ok | okay | do | go [ahead | for] | correct | [is | thats] right | confirm":
leave:
  "never mind | nevermind | cancel | close | dismiss | forget [about] | go away | hide | leave | stop | exit | quit":
  "no | nope | (none | neither) [of] | not now | nothing":
drop:
  "discard | throw (away | out) | bin | scrap | trash | drop | get rid of | reject | <dont> (want | paste | send)":
dont:
  "dont | do not":
