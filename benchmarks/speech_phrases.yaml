# What the speech benchmark says. A model wrote these. Nothing may be tuned on the part that is held out.

# Words after "model" that the confidence is fitted on as they are written, without sound.
transcripts:
  requests: [
    longer, simpler, warmer, politer, rephrase, proofread, German please, into Italian, in plain English,
    more casual, less wordy, five times eight, ten percent of ninety, antonyms of brave, meaning of laconic,
    population of Canada, distance to the moon, key points, main idea, spelling and grammar, past tense,
    active voice, summarise the thread, summarise her letter, paraphrase the opening, condense it,
    reword the last bit, two alternatives, one sentence summary, as a haiku, for a child, not so stiff,
    too long, no jargon, another title, tighten the ending, elaborate, capitalise the names, de-emphasise the cost,
    brainstorm some slogans, outline an essay on bees, apologise for the delay, hours in a week, time in Lima,
  ]
  misheard commands: [
    to do just fog, to do met her rock, to do bullets fit wrong, and fix in tax dig, of a vino, ward lee max bog,
    or the gonal edges, co change take a ways, to stack crunch wear, in fur query frog, sock attic fact fig,
    retro relations jeer a, gherkin on chunk, to new thread sun, motive scream on, and in vert bog jog,
    by do list rock, at e are dip bog, shell script dick, for mat out line bar, tax on a me dip, and con text gust,
    to clip a stack red, scaffold fly on tight, pass tack plex, last met her, a gain tight, to do code tour on,
    rigger fly rock, using stack trap fit, and fix gram or jog, wash in a war presenter, to browse a fog,
  ]

tuning:
  common commands: [
    model fix grammar, model fix grammar formally, model fix grammar to clip, model explain,
    model explain clip, model explain this to browser, model summarize, model summarize this,
    model summarize below, model summarize gist bullets, model summarize to window, model meta to browser,
    model make softer, model make stronger, model format bullets, model format table,
    model translate to english, model check spelling, model check grammar, model describe code,
    model update comments, model add emoji, model add context, model answer, model answer this below,
    model convert to markdown, model help, model quick help, model undo, model cancel, model again,
    model again tight, model last meta, model last recipe, model show changes, model show request,
    model clear context, model clear thread, model start thread, model history, model patterns, model suggest,
    model sleep, model wake, model select all, model select line, model select paragraph, model scroll up,
    model scroll down, model return, model pass clip to context, model response to clip, paste response,
    copy response, discard response, choose one, choose two, skip question, send request, close panel,
  ]
  dictated commands: [
    model please make this more formal, model please cut it down to two sentences,
    model please translate this into Spanish, model please rewrite this in the past tense,
    model please turn this into a numbered list, model please add a friendly greeting at the start,
    model please take out the repeated words, model please give this paragraph a better opening,
    model please make it easier to read to clip, model please write a short summary to browser,
    model please tell the customer that the order has shipped,
    model please rename the variables so that they are clear,
    model please apologize for the delay and offer a refund,
    model please keep the meaning but use fewer adjectives, model please sort these names by country,
    model please draft an invitation to the summer party, model please find the weakest part of this argument,
    model please explain what model undo does, model ask what is the tallest mountain in Africa,
    model ask how does a vaccine work, model ask when did the Roman Empire fall,
    model ask what is another word for happy, model ask how can I undo my last commit,
    model ask which planet is closest to the sun, model ask why do leaves change color in autumn,
    model ask what should I cook for dinner tonight, model ask notes what did we decide about hiring,
    model remember the dentist moved to Tuesday morning, model search notes insurance renewal,
    model type I will send the report by Friday, model type best wishes and thanks again,
    model shell show how much disk space is left, model suggest for reviewing a design document,
    model clarify plan a trip for my family, model I meant make it less formal,
    model save that as weekly update, reply it is for new customers, reply keep it under one page,
    add detail the launch is in September,
    "model please say that we liked the proposal, but that the price is too high and we need another week",
  ]
  everyday words: [
    model make this shorter, model make it more formal, model proofread this, model clean this up,
    model translate this to Spanish, model undo that, model try again, model rewrite this,
    model what does this mean, model give me the key points, model turn this into bullet points,
    model tidy this up, model fix my typos, model keep writing, model never mind, model copy that,
    model does this sound rude, model how many words is this, model delete the last sentence,
    model change Tuesday to Wednesday, model explain this code, model show my history,
    model read it back to me, model start over, model make this a table, model finish this sentence,
    model fix the last paragraph, model reply to this and politely decline,
    model write an email to Sarah asking for the budget numbers, model summarize the second page,
  ]
  near misses: [
    fix my grammar, explain this to me, summarize this, make softer, cancel, undo, help, wake up, go to sleep,
    select all, scroll down, please make this shorter, ask what time it is, translate to english,
    the model explains a lot, a model summary, this model cancel button is broken, I said model fix grammar,
    is the model asleep, the model wakes slowly, she is a fashion model, which model should I buy,
    your model help page is empty, new model history, they model clay on Mondays, model ships take patience,
    model organisms include flies, model villages attract tourists, model accuracy went up, model cars,
    model training takes hours, model size matters, model weights are large, model employee, model portfolio,
    model rocket, models explain nothing, modern history, modern patterns, modem reset, modest help,
    metal patterns, bottle opener, noodle soup, mobile phone, motor racing, Marvel history, muddy water,
    nobody help, Molly fix grammar, Daniel summarize this, medical history, total recall, for all that,
    four more, waste of time, fast response, no response, what was the response, a copy of the report,
    coffee please, I pasted it already, discard the leftovers, chain reaction, choose something,
    who chose two, juice too, send it tomorrow, send requests to me, skip lunch, good question,
    repeat after me, go ahead, come back, I am here, I am not so sure, make sure, for sure, yes of course,
    we can proceed, not confirmed, close the window, solar panel, show me more of that, one more,
    open the door, stop talking, keep speaking, thank you very much, see you later, bye, right, well, sorry,
    excuse me, it is raining again, can I have a large coffee with milk,
    the meeting has moved to the afternoon, did you feed the cat, please subscribe to the channel,
    I will call you back in a minute,
  ]
  edits: [
    model delete the budget, model change noon to three, model put a comma after Sam,
    model capitalise the first word, model select the last three words, model go to the end of the line,
    model insert really before good, model make that bold, model read the second paragraph,
    model swap these two sentences, model delete that, model uppercase the title, model press enter,
    model next field, model go after the greeting, model replace cheap with affordable,
    model move this sentence to the end, model put quotes around maybe, model lowercase that,
    model delete the previous word, model cut this line, model press tab,
  ]
  more everyday words: [
    model shorter, model this is too long, model in Spanish please, model what is twelve times nine,
    model I need a better title, model three versions of this, model can you make it rhyme,
    model the second paragraph is too blunt, model what time is it in Tokyo, model friendlier,
    model who is Ada Lovelace, model thank Priya for the Kubernetes talk, model less jargon,
    model how do you spell necessary, model is it who or whom here, model make it sound like Hemingway,
    model tell Siobhan that I am late, model a bit warmer please, model define ubiquitous,
    model fix the commas, model check the dates, model explain the joke, model summarize his argument,
  ]
  beginnings: [
    model, model please, model ask, model remember, model type, model select, model search notes,
    model save that as, model I meant, model show, model clear, model last, model pass this to, choose,
    model convert to, model scroll, model always, model fix grammar to, model pass clip, model start,
  ]
  remarks: [
    model three is an electric car, model trains are expensive, model two was cheaper,
    model boats float in the pond, model predictions were wrong again, model makers meet on Thursdays,
    model selection is the hard part, model prisoners get parole, model planes fly over the park,
    model quality has improved, model five comes in blue, model agencies charge a fee,
    model kits make good presents, model parameters were frozen, model farms opened in the fifties,
    model T Fords were all black, model outputs look fine to me, model evaluation starts next week,
    model names keep changing, model parents do not exist, model year twenty twenty, model aircraft club,
  ]

held out:
  common commands: [
    model fix grammar clip, model fix syntax, model fix grammar below, model explain this, model explain gist,
    model explain clip to window, model summarize clip, model summarize bullets, model summarize this to clip,
    model shorten, model shorten this, model expand, model simplify, model simplify this to window,
    model more formal, model more casual, model rephrase, model rephrase below, model continue,
    model reply to clip, model format outline, model format prose, model format comment,
    model convert to python, model convert to sheet, model check structure, model check spelling to window,
    model clean code, model generate code, model add questions, model critique this,
    model make softer to clip, model make stronger below, model translate to english to window,
    model describe code to browser, model again bullets, model again to clip, model replay,
    model take response, model show grammar, model what can I say, model coding patterns,
    model writing patterns, model stop thread, model clear all, model clear query, model toggle window,
    model forget history, model history to browser, model reset writing, model analyze prompt,
    model pass this to context, model pass response to clip, model apply clip, model meta to window,
    model start debug, chain response, open browser, show more, choose three, choose twelve, repeat question,
    go back, discard request, pass to context,
  ]
  dictated commands: [
    model please make the second sentence less blunt, model please put these dates in order,
    model please say the same thing in half the words, model please add a line thanking her for the flowers,
    model please turn my notes into an agenda to browser, model please correct the names of the cities,
    model please write it for a child of ten, model please remove everything about the budget to clip,
    model ask who painted the ceiling of the Sistine Chapel, model ask how long should I boil an egg,
    model ask what is the opposite of generous, model ask why is the sea salty,
    model ask notes when does the lease end, model remember the spare key is with the neighbors,
    model search notes train tickets, model type see you at the station,
    model type the results are better than we expected, model shell list the largest files in this folder,
    model suggest for planning a wedding, model I meant keep the first paragraph,
    model save that as morning report, model clarify help me write a speech, reply only the people in sales,
    add detail we have three weeks,
  ]
  everyday words: [
    model make this sound more confident, model cut this in half, model polish this paragraph,
    model put this into French, model take that back, model do it again,
    model what is wrong with this sentence, model is this too long, model turn it into a checklist,
    model tell me what this says, model write a note to the landlord about the leak,
    model get rid of the jargon, model use simpler words, model say it more kindly,
    model show me what changed, model check this for mistakes, model answer him and say no,
    model break this into paragraphs, model add a closing line, model who wrote this, model fix the spelling,
    model summarize it in one line, model type this up neatly, model explain it like I am five,
  ]
  near misses: [
    model railways are a fine hobby, model airplanes need glue, model citizens pay their taxes,
    model homes open on Sunday, model three has a longer range, model answers are in the back, model student,
    model number, model behavior, the model is wrong, the model is still training,
    that model explains nothing, a model answer, our model history is long, role model, he said model undo,
    every model helps, this model sleeps, last year's model, modeling is hard work, models fix nothing,
    modern grammar, module history, mortal combat, middle paragraph, model of the year, total cancel,
    hotel history, novel patterns, little help, muddle through, medal ceremony, moral support,
    Michael explain this, mother help, shorten the trousers, simplify your life, continue down the road,
    undo your coat, cancel my order, select a seat, return the books, paste the wallpaper, copy that down,
    taste response, first responders, choose wisely, shoes too, lose one, send a card, skip the queue,
    any questions, go black, come again, I am sore, not sure, close the door, control panel, show me, no more,
    open your books, keep talking, stop sneezing, good morning everyone, what time is lunch,
    I think it might rain later, could you pass the salt, we should leave before six,
  ]
  edits: [
    model delete the second sentence, model change Friday to Monday, model put a full stop after thanks,
    model select from dear to regards, model go to the next paragraph, model insert very before late,
    model make the heading italic, model read that, model join these lines, model capitalise london,
    model press escape, model previous field, model delete the last two words, model go before however,
  ]
  remarks: [
    model four has a bigger battery, model soldiers stood on the shelf, model drift is a real problem,
    model houses were built by the river, model results came in this morning, model seven sold out,
    model engines run on steam, model checking finds deadlocks, model pupils sit at the front,
    model contracts are on the website, model costs have doubled, model building is my hobby,
    model dinosaurs filled the hall, model versions differ a lot, model X doors open upwards,
    model debates are held each spring,
  ]
