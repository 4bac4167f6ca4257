# What each word of staticPrompt.talon-list asks of the model.
# kind: proofread (checked against its source), edit (may be split at paragraphs), command, or write (the default).
# intent: edit (it rewrites its source), write (the answer is added), or
#   tell (the answer is shown). Without one, the answer replaces a selection and is otherwise shown.
# axes: the words that apply where none is spoken or set.
# allowance: what the answer may change or hold, by the names in pipeline/allowance.py. Without one, it must
#   say the same as its source, unless its intent is write or tell.

fix grammar: {intent: edit, kind: proofread, text: "Correct the grammar, spelling and punctuation. Keep the wording, meaning and tone, and change nothing that is already right."}
fix grammar formally: {intent: edit, kind: edit, text: "Correct the grammar, spelling and punctuation, and raise the wording to a businesslike register. Keep every fact."}
fix syntax: {intent: edit, kind: proofread, allowance: markup, text: "Repair the syntax errors in this code. Leave its behaviour, names, comments and layout as they are."}
fix: {intent: edit, kind: proofread, axes: full narrow, text: "Proofread the text: correct its mistakes, and keep its meaning, tone and layout."}
format table: {intent: edit, allowance: new_text markdown, text: "Lay the data out as a Markdown table with a header row. Lose no value."}
format bullets: {intent: edit, allowance: new_text, text: "Turn each paragraph into a short heading with bullet points under it. Keep every point."}
format mermaid: {intent: edit, allowance: new_text, text: "Draw what the text describes as a Mermaid diagram. Give the Mermaid source alone."}
format comment: {intent: edit, kind: edit, allowance: layout markup, text: "Turn the text into a comment in the programming language at hand, wrapped to a readable width."}
format outline: {intent: edit, allowance: new_text, text: "Turn the text into a nested outline that follows its order."}
format prose: {intent: edit, allowance: layout markup, text: "Turn the outline or notes into connected paragraphs. Add no new claims."}
group: {intent: edit, allowance: new_text, text: "Sort the items into a few categories, each under a label. Keep every item."}
join: {intent: edit, allowance: layout cuts, text: "Merge the parts into one coherent whole, saying each thing once."}
explain: {intent: tell, text: "Explain the text in plain language to someone who is new to the subject."}
summarize: {intent: tell, text: "Summarise the text briefly, as for one's own notes. Keep decisions, names and figures."}
add context: {intent: edit, allowance: additions layout, text: "Expand the text with the background and detail that a reader would need. Keep what it already says."}
fit schema: {intent: edit, allowance: new_text quotes, text: "Work out the schema that the well-formed entries share, and rewrite every entry to fit it."}
answer: {allowance: new_text, text: "Answer the question, or carry out the request, that the text contains."}
shell: {allowance: new_text, text: "Write a shell script that does what the text describes. Give the script alone."}
add emoji: {intent: edit, kind: edit, text: "Add a few fitting emoji to the text. Leave its words unchanged."}
make softer: {intent: edit, kind: edit, text: "Reword the text to sound gentler and more considerate. Keep its message."}
make stronger: {intent: edit, kind: edit, allowance: firmness, text: "Reword the text to sound firm and confident, without hedging or rudeness. Keep its message."}
convert to jason: {intent: edit, allowance: new_text quotes, text: "Convert the data to valid JSON. Give the JSON alone."}
convert to markdown: {intent: edit, allowance: new_text markdown, text: "Convert the text to Markdown, keeping its words and its structure."}
convert to python: {intent: edit, allowance: new_text quotes, text: "Convert the data to a Python dictionary literal. Give the literal alone."}
convert to sheet: {intent: edit, allowance: new_text quotes, text: "Convert the data to CSV with a header row. Give the CSV alone."}
convert to yam: {intent: edit, allowance: new_text quotes, text: "Convert the data to valid YAML. Give the YAML alone."}
describe code: {intent: tell, text: "Say at a high level what this code does and how it is organised. Do not go through it line by line."}
check grammar: {intent: tell, text: "List the grammatical faults in the text, each with its correction. Say so if there are none."}
check spelling: {intent: tell, text: "List the misspelt words in the text, each with its right spelling. Say so if there are none."}
check structure: {intent: tell, text: "Review the order and flow of the text. Point out where it jumps or repeats, and what to move."}
translate to english: {intent: edit, kind: edit, allowance: language, text: "Translate the text into natural English, keeping its tone and layout."}
generate code: {allowance: new_text, text: "Write the code that the text describes, in the programming language at hand. Give the code alone."}
update comments: {intent: edit, allowance: new_text, text: "Bring the comments in this code up to date with what it does. Give the whole code, with only comments changed."}
clean code: {intent: edit, allowance: new_text, text: "Tidy this code so that it reads better and behaves exactly as before. Give the whole code."}
improve semantics: {intent: edit, allowance: new_text tags, text: "Rewrite this HTML with semantic, accessible elements and attributes. Keep its content and appearance."}
add questions: {allowance: new_text, text: "Write follow-up questions about the text, from several different points of view."}

proofread: {intent: edit, kind: proofread, text: "Correct the spelling, grammar and punctuation. Keep the wording, meaning and tone, and change nothing that is already right."}
shorten: {intent: edit, kind: edit, allowance: brevity, text: "Make the text clearly shorter. Keep its point, its tone, and every name, date and figure that matters."}
expand: {intent: edit, kind: edit, allowance: additions, text: "Develop the text into a fuller version, in the same voice. Invent no names, dates or figures."}
simplify: {intent: edit, kind: edit, allowance: brevity, text: "Reword the text with everyday words and short sentences. Keep every fact."}
more formal: {intent: edit, kind: edit, text: "Reword the text to sound more formal and professional. Keep every fact, and add no greeting or sign-off."}
more casual: {intent: edit, kind: edit, text: "Reword the text to sound relaxed and conversational. Keep every fact, and add no emoji."}
rephrase: {intent: edit, kind: edit, text: "Say the same thing in different words, in the same tone and at about the same length."}
reply: {intent: write, allowance: reply, text: "The text is a message that the user received. Write the user's reply, in its language and tone. Promise nothing and invent no facts. Give the reply alone."}
continue: {intent: write, text: "Write what comes next, in the same voice: finish an open sentence, or else add a short paragraph. Give only the new words, and repeat none of the text."}

infer: {allowance: new_text, text: "Work out what the user most likely wants done with the text, and do it."}
describe: {intent: tell, text: "Describe the subject of the text neutrally."}
undefined: {intent: tell, text: "List the terms that the text uses without defining them."}
who: {intent: tell, text: "Say who is involved, and what part each plays."}
what: {intent: tell, text: "Say what the thing in question is."}
when: {intent: tell, text: "Say when things happen, and in what order."}
where: {intent: tell, text: "Say where things happen or are found."}
why: {intent: tell, allowance: reasoning, text: "Give the reasons behind what the text describes."}
how: {intent: tell, text: "Explain the means by which it works or is done."}
assumption: {intent: tell, text: "Bring out the assumptions that the text rests on, spoken and unspoken."}
objectivity: {intent: tell, text: "Judge how objective the text is, and quote where it leans."}
knowledge: {intent: tell, text: "Name the fields of knowledge that bear on the subject, and what each would add."}
taste: {intent: tell, text: "Give an aesthetic judgement of the subject, with your grounds."}
todo: {axes: gist actions steps checklist, allowance: new_text, text: "Draw a list of tasks from the text."}
product: {intent: tell, axes: gist focus steps bullets, text: "Consider the subject as a product: its users, their problem and what would solve it."}
metrics: {intent: tell, axes: gist focus steps bullets, allowance: figures, text: "Propose measures that would show whether the intended outcomes are reached."}
value: {intent: tell, axes: gist focus steps bullets, text: "Say what users gain from this."}
jobs: {intent: tell, axes: gist focus steps bullets, text: "Identify the jobs that people are trying to get done."}
done: {intent: tell, axes: gist focus steps bullets, text: "State checkable criteria for calling this finished."}
operations: {intent: tell, axes: gist focus rigor plain, text: "Treat the subject as a problem in operations research, and name the ideas that apply."}
bridge: {intent: tell, axes: focus steps, text: "Lay out a route from the situation in the text to the goal, which the reference gives if there is one."}
facilitate: {intent: tell, axes: full focus steps bullets, text: "Plan a meeting that would settle the subject."}
challenge: {intent: tell, text: "Raise the objections and hard questions that would test this."}
critique: {intent: tell, text: "Find the faults in this, the most serious first."}
retro: {intent: tell, text: "Hold a retrospective: what went well, what did not, and what to change."}
pain: {intent: tell, axes: gist focus filter bullets, text: "List the pain points, worst first."}
easier: {intent: tell, text: "Propose a smaller, easier thing that would achieve most of the same."}
"true": {intent: tell, allowance: figures, text: "Check the claims in the text. Say which hold, which do not, and which you cannot tell."}
question: {intent: tell, axes: gist focus filter bullets, text: "List the questions that are still open."}
relevant: {intent: tell, axes: gist focus filter bullets, text: "Pick out what matters here."}
misunderstood: {intent: tell, axes: gist focus filter bullets, text: "Point out what is, or is likely to be, misunderstood."}
risky: {intent: tell, axes: gist focus filter bullets, text: "Point out the risks, and why each is one."}
split: {intent: edit, allowance: new_text, text: "Divide the text into sections by topic, each under a heading. Lose nothing."}
shuffled: {intent: edit, allowance: new_text, text: "Reorganise the material on an entirely different plan, keeping its substance."}
match: {intent: edit, allowance: layout, text: "Rewrite the text in the style of the reference, or of the context if there is no reference."}
blend: {intent: edit, allowance: new_text, text: "Work the content of the text into the structure of the reference, as one piece."}
math: {intent: tell, allowance: figures, text: "Name the mathematics that applies to the subject, and show how."}
orthogonal: {intent: tell, text: "Find the dimensions of the subject that vary independently of each other."}
logic: {intent: tell, allowance: reasoning, text: "Restate the reasoning as premises and conclusions, and say whether it is valid."}
probability: {intent: tell, allowance: figures, text: "Look at the subject through probability and statistics: what is uncertain, and by how much."}
dimension: {intent: tell, text: "Lay out the axes along which the subject can vary."}
invert: {intent: tell, text: "Turn the subject around: describe its opposite, and what it leaves out."}
graph: {intent: tell, text: "Describe the subject as a graph: its nodes, its edges and what the shape reveals."}
document: {intent: tell, text: "Suggest the kinds of document that would best record this, and what each would hold."}
wardley: {intent: tell, axes: full focus steps table, text: "Make a Wardley map: the value chain, with each component placed from genesis to commodity."}
dependency: {intent: tell, axes: relations, text: "List the dependencies, and what needs each."}
cochange: {intent: tell, axes: relations, text: "Say which parts have to change together."}
interact: {intent: tell, axes: relations, text: "Explain how the parts affect one another."}
dependent: {intent: tell, axes: relations, text: "Explain how the parts rely on one another."}
independent: {intent: tell, axes: relations, text: "Explain in what ways the parts stand apart from one another."}
parallel: {intent: tell, axes: relations, text: "Say what could go wrong if the parts ran side by side."}
team: {intent: tell, text: "Describe the people and roles that this needs, and how work passes between them."}
unknown: {intent: tell, text: "Suggest what nobody has yet thought to ask about this, and how to find out."}
domain: {intent: tell, text: "Find the domains here by grouping what is closely coupled, and name their boundaries."}
constraints: {intent: tell, axes: full focus rigor plain, text: "Identify the one bottleneck that governs the whole, and how to ease it."}
effects: {intent: tell, axes: full dynamics steps plain, text: "Trace the knock-on consequences, to the second and third order."}
