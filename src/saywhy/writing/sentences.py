"""The grammar's wordings, several for each kind of statement.

`{nouns}` and `{clauses}` take a list of factors in that form. `[adds|add]` agrees with the list,
and `<reason|reasons>` with how many factors are in it.
"""

# The outcome

EXPECTS = (
    "the model expects {subject} {infinitive}",
    "the model predicts that {subject} will {verb}",
    "the model's prediction is that {subject} will {verb}",
)
PREDICTS_THAT = ("the model predicts that {target} {be} {outcome}",)
PREDICTS_FOR = (
    "the model predicts {outcome} for {target}",
    "the model's prediction for {target} is {outcome}",
)
PREDICTS = ("the model predicts {outcome}", "the model's prediction is {outcome}")
# For an outcome that is no more likely than not, which the model cannot be said to expect.
GROUPS = (
    "the model places {subject} in the group predicted {infinitive}",
    "the model counts {subject} among those predicted {infinitive}",
)
DECIDES_FOR = (
    "the model's decision for {target} is {outcome}",
    "the model settles on {outcome} for {target}",
)
DECIDES = ("the model's decision is {outcome}", "the model settles on {outcome}")
ESTIMATES_A = ("the model predicts {a_target} of {figure}",)
ESTIMATES_THE = (
    "the model puts {target} at {figure}",
    "the model's estimate for {target} is {figure}",
)
ESTIMATES = ("the model predicts a value of {figure}", "the model's estimate is {figure}")
# With no outcome, there is only the way that the factors lean.
LEANS = (
    "the factors as a whole push the model toward {outcome}",
    "the factors taken together move the model toward {outcome}",
)
LEANS_ESTIMATE = (
    "the factors as a whole {raises} the model's {estimate}",
    "the factors taken together {raises} the model's {estimate}",
)
LEANS_NOWHERE = ("the factors as a whole have little effect on the prediction",)

# The score, after the outcome

CHANCE = ("{outcome}: {a_chance}{beside}.", "{outcome}, with {a_chance}{beside}.")
PUTS_CHANCE = ("{outcome}. It puts the chance at {percent}{beside}.",)
STATES_CHANCE = ("{outcome}. The chance of that is {percent}{beside}.",)
BESIDE_BASE = (", against {base} {norm}", ", compared with {base} {norm}")
LEVEL_WITH_BASE = (", about the same as {norm}", ", much the same as {norm}")
DRIFTS = ("the chance of {other}{percent} is {higher} than {norm}{base}{still}.",)
DRIFTS_EVEN_SO = (
    "even so, the chance of {other}{percent} is {higher} than {norm}{base}{still}.",
    "the chance of {other}{percent} is nonetheless {higher} than {norm}{base}{still}.",
)
DRIFTS_DOWN = (
    "that is lower than {norm}{base}{still}.",
    "this chance is lower than {norm}{base}{still}.",
)
DRIFTS_TO_OTHER = (
    "even so, the factors taken together point to {other}, though not enough to change the "
    "prediction.",
    "the factors as a whole lean toward {other}, but not enough to change the prediction.",
)
DRIFTS_AWAY = (
    "even so, the factors taken together count against {outcome}, though not enough to change the "
    "prediction.",
    "the factors as a whole lean away from {outcome}, but not enough to change the prediction.",
)
STILL = (", but still {rest}", ", though still {rest}", ", but remains {rest}")
PUTS_BESIDE = ("that puts {subject} {cut_off}",)
AND_IS = (", and is {rest}",)
CUT_OFF = ("the {threshold} cut-off", "the cut-off of {threshold}")
CLOSE = ("it is a close call", "this is a close call", "the decision is a close one")
RUNNER_UP = (
    "the runner-up is {other} ({percent})",
    "the next most likely outcome is {other} ({percent})",
)

# The reasons

MAIN = (
    "the main reason is {nouns}.",
    "the biggest reason is {nouns}.",
    "this is mainly because of {nouns}.",
    "{nouns} [is|are] the main reason.",
    "the main reason is that {clauses}.",
    "the biggest reason is that {clauses}.",
    "this is mainly because {clauses}.",
)
# After a remark on the threshold, "this" would point at the remark.
MAIN_OF_PREDICTION = (
    "the main reason for the prediction is {nouns}.",
    "the prediction rests mainly on {nouns}.",
    "the main reason for the prediction is that {clauses}.",
    "the biggest reason for the prediction is that {clauses}.",
)
MAIN_OF_DRIFT = (
    "the main reason the {quantity} is {higher} is {nouns}.",
    "the {quantity} is {higher} mainly because of {nouns}.",
    "what {effect_of_one} most is {nouns}.",
    "the main reason the {quantity} is {higher} is that {clauses}.",
    "the {quantity} is {higher} mainly because {clauses}.",
)
MAIN_WITH_EFFECT = (
    "the main thing that {effect_of_one} is {nouns}.",
    "the biggest factor that {effect_of_one} is {nouns}.",
    "the main thing that {effect_of_one} is that {clauses}.",
)
TIED = (
    "the main reasons, of about equal importance, are {nouns}.",
    "{nouns} are the main reasons, and matter about equally.",
    "the main reasons, of about equal importance, are that {that_clauses}.",
    "the main reasons matter about equally: {clauses}.",
)
TIED_WITH_EFFECT = (
    "the main things that {effect}, about equally, are {nouns}.",
    "the biggest factors that {effect}, about equally, are {nouns}.",
    "the main things that {effect}, about equally, are that {that_clauses}.",
)
# Each must hold for a fall too: after "the estimate is lower", "adds to it" says the opposite.
FURTHER = (
    "{nouns} [reinforces|reinforce] this.",
    "{nouns} [points|point] the same way.",
    "{nouns} also [plays|play] a part.",
    "<another reason is|other reasons are> {nouns}.",
    "<another reason is|other reasons are> that {that_clauses}.",
    "<a further reason is|further reasons are> that {that_clauses}.",
    "in addition, {clauses}.",
    "it also matters that {that_clauses}.",
)
UNRANKED = (
    "<one reason is|the reasons include> {nouns}.",
    "<one reason is|among the reasons are> that {that_clauses}.",
)
CLEARER = (
    "<a clearer reason is|clearer reasons are> {nouns}.",
    "<a clearer reason is|clearer reasons are> that {that_clauses}.",
)
UNRANKED_WITH_EFFECT = ("{nouns} {effect}.", "{clauses}<, which|; these> {effect_of_all}.")
NEXT = (
    "the next reason is {nouns}{share}.",
    "next [comes|come] {nouns}{share}.",
    "after that [comes|come] {nouns}{share}.",
    "the next reason is that {clauses}{share}.",
    "a further reason is that {clauses}{share}.",
    "another reason is that {clauses}{share}.",
)
SHARE = (
    "; this matters {share} as much{as_what}",
    ", which [counts|count] {share} as much{as_what}",
)
BECAUSE = (
    "{outcome} because of {nouns}.",
    "{outcome}, owing to {nouns}.",
    "{outcome} because {clauses}.",
    "{outcome}, since {clauses}.",
)
BECAUSE_OF_DRIFT = (
    "{outcome}. That is {above} average because of {nouns}.",
    "{outcome}. This is {above} average, owing to {nouns}.",
    "{outcome}. That is {above} average because {clauses}.",
    "{outcome}. This is {above} average, since {clauses}.",
)

# Weights with no sign give no reasons, only an order.

WEIGHTIEST = (
    "the most important <factor|factors> in this prediction <is|are> {nouns}.",
    "the most influential <factor|factors> in this prediction <is|are> {nouns}.",
    "the most important <factor|factors> in this prediction <is|are> that {that_clauses}.",
)
WEIGHTIEST_TIED = (
    "the main factors in this prediction, of about equal importance, are {nouns}.",
    "the main factors in this prediction, of about equal importance, are that {that_clauses}.",
)
AMONG_WEIGHTIEST = ("among the most important factors in this prediction [is|are] {nouns}.",)
NEXT_IN_SIZE = (
    "next in importance [is|are] {nouns}{share}.",
    "then [comes|come] {nouns}{share}.",
    "the next most important <factor is|factors are> that {that_clauses}{share}.",
    "the next <factor is|factors are> that {that_clauses}{share}.",
)

# What counts against

AGAINST = (
    "{nouns} [counts|count] the other way{in_vain}.",
    "{nouns} [points|point] the other way{in_vain}.",
    "{nouns} [pulls|pull] in the opposite direction{in_vain}.",
    "on the other side, {clauses}{in_vain_clause}.",
    "against this, {clauses}{in_vain_clause}.",
)
AGAINST_WITH_EFFECT = (
    "on the other hand, {nouns} {effect}.",
    "{nouns}, by contrast, {effect}.",
    "on the other hand, {clauses}<, which|; these> {effect_of_all}.",
)
IN_VAIN = (", but not enough", ", but not by enough", ", but [is|are] outweighed")
IN_VAIN_CLAUSE = (
    ", but <that is|these are> not enough to change the prediction",
    ", but <that is|these are> outweighed",
)
# The direction comes first: straight after "the main reason", "the strongest" sounds like a rival.
STRONGEST_AGAINST = (
    "{turn}{nouns} {effect}; this is the strongest single factor{in_vain}.",
    "{turn}{nouns} {effect}, and [is|are] the strongest single factor{in_vain_agreeing}.",
    "{turn}{clauses}, which {effect_of_one}; this is the strongest single factor{in_vain}.",
)
TURN = ("on the other hand, ", "by contrast, ")
OUTWEIGHED = (", but [is|are] outweighed", ", but [is|are] outweighed by the rest")
OTHER_WAY = ("[counts|count] the other way", "[points|point] the other way")
ALSO_AGAINST = (
    "{nouns} also {effect}.",
    "{nouns} {effect} too.",
    "{clauses}<, which|; these> also {effect_of_all}.",
)

# Doubts, and the rest

DOUBT = ("{nouns} may {effect}", "{clauses}, which may {effect}")
ANOTHER_REASON = ("be <another reason|further reasons>", "also be <a reason|reasons>")
UNCERTAIN = (
    "{doubts}, but this is uncertain: a second check did not confirm it.",
    "{doubts}, though a second check leaves this uncertain.",
)
UNCERTAIN_BRIEFLY = ("{doubts}, but this is uncertain.", "{doubts}, though this is uncertain.")
NOTHING = (
    "nothing stands out as a reason.",
    "nothing stands out in this case.",
    "nothing stands out: no single factor makes much difference.",
)
NOTHING_FOR = (
    "nothing stands out in favour of this prediction.",
    "nothing stands out in its favour.",
)
REST = (
    "[the one remaining factor|taken together, the remaining factors] {effect}.",
    "[the one remaining factor|the remaining factors, taken together,] {effect}.",
)
REST_IS_SLIGHT = (
    "[the one remaining factor makes|together, the remaining factors make] little difference.",
    "[the one remaining factor has|overall, the remaining factors have] little effect.",
)
CONFIRMED = (
    "a second check of the model confirmed <this factor|each factor named here>.",
    "<this factor|each factor named here> held up in a second check of the model.",
)

# What would change it

IF = ("if {clauses}, {result}.",)
WITH = ("with {nouns}, {result}.",)
DECISIVE = ("{nouns} would make the difference: {result}.",)  # "with" cannot take "having a car"
WOULD_RISE = ("{quantity} would rise to {score}", "{quantity} would go up to {score}")
WOULD_FALL = ("{quantity} would fall to {score}", "{quantity} would drop to {score}")
WOULD_EXPECT = ("the model would expect {subject} {infinitive}",)
WOULD_PREDICT = ("the model would predict {outcome}", "the prediction would change to {outcome}")
WOULD_DECIDE = ("the model's decision would change to {outcome}",)
NONE_FOUND = ("among the allowed changes, none was found that would {aim}.",)

# Sequences. The score is in brackets, because a quoted sentence may end just before it.

REPLIES = {  # by the kind of reply, and whether the query is told
    ("answer", True): (
        "asked {query}, the model answers {outcome} ({percent}).",
        "in reply to {query}, the model answers {outcome} ({percent}).",
    ),
    ("answer", False): ("the model answers {outcome} ({percent}).",),
    ("choice", True): ("asked {query}, the model chooses {outcome} ({percent}).",),
    ("choice", False): (
        "the model chooses {outcome} ({percent}).",
        "the model picks {outcome} ({percent}).",
    ),
}
SEGMENT = "{name} ({value})"
REPEATED_SEGMENT = "the {name} {value} ({times})"
RELIED_MOSTLY = (
    "{model} relied mostly on {parts}.",
    "the {noun} rests mainly on {parts}.",
    "this {noun} is based mainly on {parts}.",
)
RELIED_MOST = ("{model} relied most on {parts}.", "the {noun} rests above all on {parts}.")
RELIED = ("{model} relied on {parts}.", "the {noun} rests on {parts}.")
_UNCONFIRMED = "a second check did not confirm that [it|any one of them] mattered."
READ = (
    "what the model read most was {parts}, but " + _UNCONFIRMED,
    "the model paid most attention to {parts}, though " + _UNCONFIRMED,
)
SUPPORT = ("the most support comes from {parts}, but " + _UNCONFIRMED,)
SHARE_OF_READING = ("{these} [accounts|account] for {share} of what the model read.",)
TRIALS: dict[
    tuple[str, bool], tuple[str, ...]
] = {  # by what the model was given, and whether the outcome changed
    ("alone", False): (
        "given only {these}, {subject} is the same{score}",
        "with only {these} to go on, {subject} is the same{score}",
    ),
    ("alone", True): (
        "that is not the whole story: given only {these}, {subject} changes to {outcome}{score}",
    ),
    ("removed", False): ("even without {them}, {subject} does not change{score}",),
    ("removed", True): (
        "without {them}, {subject} changes to {outcome}{score}",
        "with {them} removed, {subject} changes to {outcome}{score}",
    ),
    ("empty", False): ("even with no {unit} at all, {subject} stays the same{score}",),
    ("empty", True): ("with no {unit} at all, {subject} becomes {outcome}{score}",),
}
SAME_AGAIN = ("in fact, with no {unit} at all, {subject} stays the same{score}",)
CHANGES_BACK = ("with no {unit} at all, {subject} is again {outcome}{score}",)
CHANGES_ALONE = ("given only {these}, {subject} changes to {outcome}{score}",)
SEGMENTS_AGAINST = (
    "on the other side, {parts} [counts|count] against the model's {noun}.",
    "{parts} [counts|count] against the model's {noun}, but not enough to change it.",
)
NO_REASON = {
    "input": ("the model had no {unit} to go on.",),
    "dependence": (
        "the {noun} does not depend on any {unit}: with all of them removed, it stays the same "
        "({score}).",
    ),
    "standout": ("no single {unit} stands out as a reason.",),
}

# Parts

POINTS_TO = ("[points|point] to {outcome}", "[counts|count] toward {outcome}")
POINTS_AWAY = ("[counts|count] against {outcome}", "[points|point] away from {outcome}")
RAISES = ("[raises|raise] the {quantity}", "[pushes|push] the {quantity} up")
LOWERS = ("[lowers|lower] the {quantity}", "[pulls|pull] the {quantity} down")
BESIDE_TYPICAL = (
    "{value}; {typical} is typical",
    "{value}, where {typical} is typical",
    "{value}, against a typical {typical}",
)
