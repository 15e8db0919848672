"""The English that augmentation writes, all of it model-written. "(a|b|)" stands for a, b or nothing.

Training alone uses it; tracking has no rules for phrases.
"""

OPENINGS = (
    "(Oh, |No, |Ah, |)actually(,|) ",
    "(No |Oh |Oh, |But |)wait, ",
    "(Oh, |)(hang|hold) on, ",
    "On second thought(s|), ",
    "(My mistake|My bad|My fault|Silly me), ",
    "(Oops|Whoops|Oh no|Hmm|Um|Er), ",
    "I('ve|) changed my mind(,|.) ",
    "(Apologies|Sorry|I'm sorry|Pardon me|Excuse me)(,|.) ",
    "(Scratch|Cancel|Ignore|Strike) that(,|.) ",
    "(Correction|Small change|One change|Change of plan): ",
    "(Plans have|Something has) changed, ",
    "I (got|had|typed|said) that wrong, ",
    "I misspoke, ",
    "(No|Nope|No no)(,|.) ",
    "Come to think of it, ",
    "Thinking about it, ",
    "You know what, ",
    "I just (checked|realised|remembered|heard)(,| and) ",
    "That's (wrong|not right), ",
)
CLOSINGS = (".", ".", ".", "", "", ", (thanks|please).", "!")
JOINS = ("", "", "", "And ", "Also, ", "Oh, and ", "But ", "By the way, ")
REASONS = (
    "(my|our) (friend|wife|husband|boss|sister|team) (insists|prefers it|just called|cancelled|can't come|is joining)",
    "(it|that) (suits us better|was a slip|is simpler|makes no odds to us)",
    "(I|we) (won't be using it|can manage)",
    "something (came up|has come up)",
    "(I|we) (mixed things up|read it wrong|are not fussy|have other plans)",
    "if (that's okay|possible|you can|it's no trouble)",
)

BY_VALUE = (
    "I (meant|mean|meant to say|should have said) {new}",
    "(change|switch|move|update|set) (it|that|this) to {new}",
    "{new} (instead|please|then|it is)",
    "let's (do|say|try|go for|go with|have|switch to|make it) {new}",
    "it (should|has to|needs to|will|must|ought to) be {new}",
    "(can|could) (we|you|I) (switch to|change to|do|have|try) {new}",
    "(I|we)( would|'d) (rather have|prefer|like|rather go for) {new}( instead|)",
    "(go with|put down|try|use|book) {new}( instead|)",
    "{new} (would be|is|works|sounds|suits me) better",
    "it('s| is) {new}( now|)",
    "it turns out to be {new}",
    "(I|we) (want|need|feel like|fancy|decided on) {new}( instead| now|)",
    "(how|what) about {new}( instead|)",
    "(is|would) {new} (possible|be possible|work|an option)( instead|)",
    "(push|shift|bring|bump|put) (it|that) (back |up |down |)to {new}",
)
BY_OLD_VALUE = (
    "(I want |I need |it's |let's have |){new} (rather than|instead of|in place of) {old}",
    "I (said|wrote) {old} but I (meant|need) {new}",
    "(swap|trade) {old} for {new}",
    "(it's |it is |)not {old}(,| but) {new}",
    "{old} (won't work|is no good|is out|is off), (so|try|let's do) {new}",
    "(it is |it's |I meant |I need |){new}(,| and) not {old}",
    "(change|move|switch) (it from |from |){old} to {new}",
    "{old} was (a mistake|wrong|a typo), I (need|want) {new}",
    "no longer {old}, it's {new}",
    "replace {old} with {new}",
    "(I|we) (can't do|don't want|no longer want) {old}(,|.) {new} (please|would be good|is what I need)",
    "(scrap|drop|never mind|cancel) {old}, (I want|give me|find|) {new}",
    "instead of {old}, (can I have|I'd like|make it) {new}",
)
BY_SLOT = (
    "(please |can you |could you |I need to |I'd like to |)(change|set|switch|update|move) (the|my) {slot} to {new}",
    "(the|my|our) {slot} (should be|is|will be|needs to be|is now|has changed to) {new}",
    "for the {domain}, the {slot} is {new}",
    "(can you set|change) the {domain} {slot} to {new}",
    "make the {slot} {new}",
    "{new} for the {slot}( instead|)",
    "(wrong|different|new) {slot}(,|:) {new}",
)
WITHDRAWALS = (
    "(the |){slot} (doesn't|does not|no longer|doesn't really|won't) matter(s| now| any more| anymore| to me|)",
    "(never mind|don't worry about|don't bother with|ignore|skip|drop|scrap|lose|cancel|leave out|take off|remove) "
    "the {slot}",
    "(I|we) (no longer|don't|do not|don't really) (care about|mind about|need|require|want|insist on) "
    "(the |){slot}( any more| now| anymore|)",
    "(drop|remove|cancel|ignore|scratch|disregard) the {slot} (requirement|filter|part|bit|thing|condition)",
    "(the |){slot} (is not|isn't|is no longer) "
    "(important|necessary|needed|a concern|a must|essential|required|an issue)( now| any more| anymore|)",
    "(you can |please |)(ignore|disregard) what I said about (the |){slot}",
    "I have no preference (on|about|for) (the |){slot}( now|)",
    "(I|we) can (do|live|manage|go) without (the |){slot}",
    "any {slot} (will do|works|is okay|goes)( in the end| now|)",
    "(turns out |)(I|we) (won't|don't) (need|be needing) (the |){slot}",
    "no need for (the |){slot}",
    "I'm (flexible|easy|open) (on|about) (the |){slot}",
)
WITHDRAWALS_BY_VALUE = (
    "it (doesn't|does not) (have|need) to be {old}( any more|)",
    "(never mind|drop|scrap|ignore) {old}, (any {slot} will do|anything goes|whatever you have is okay)",
    "I won't insist on {old}",
    "{old} is(n't| not| no longer) (a must|essential|required|important)",
    "not necessarily {old}, any {slot} works",
)
BEFORE_THE_RIGHT_VALUE = (
    "{other}(,|...| -) (sorry|no|I mean|no wait|oops|or rather|er, I mean|scratch that|actually|no, sorry)(,|) {value}",
)
AFTER_THE_RIGHT_VALUE = (
    "(,|, but| and|, definitely) not {other}",
    " (rather than|instead of) {other}",
    "(,|.) (I don't want|I can't do|nothing|no) {other}",
    "(,|.) {other} (won't work|is no good|doesn't suit me)",
)

MIXED_UP = (
    "(Sorry, |No, |Oops, |)(it's |I meant |)the (other way around|other way round|reverse|opposite)(,|:|.) ",
    "I (mixed those up|swapped them|got that backwards)(,|:|.) ",
)

BEFORE_A_WISH = ("(I need|I'm after|need|want|find me|get me|looking for|we'd like|show me|any|) (a |a |)", "")
BEFORE_A_NAME = (
    "(please |can you |could you |I'd like to |we want to |||)(book|reserve|book|get us into) ",
    "(a reservation|a booking|I need a booking|put us down) (at|for) ",
    "(I want|we'd like|how about|let's do|I'm interested in) ",
    "",
)
NAMED = ("{domain} (called |named |){new}",)
WITH = ("(with|with|that has|including) (free |){slot}",)
ANYTHING_ELSE = ("(Done|Booked|Noted|All set|Okay)(.|!)( Anything else?| What else?|)", "Is that all?")
_RELATIVES = "(wife|husband|partner|friend|son|daughter|mother|colleague|girlfriend|boyfriend)"
COUNTS = {
    "people": (
        "{new} (adults|guests|persons|passengers|travellers|of us|pax|ppl|in total)",
        "{new}(ppl|pax)",
        "a (party|group|family) of {new}",
    ),
    "tickets": ("{new} ({domain} |)(tickets|seats|tix)",),
}
"""Other words for a number of some unit."""
PARTICULAR_COUNTS = {
    ("people", "1"): ("(just|only) (me|myself)", "(me|myself)( alone| only|)", "a single (person|adult|guest)"),
    ("people", "2"): (f"(me|myself) and my {_RELATIVES}", f"my {_RELATIVES} and (me|I)", "(both of us|a couple)"),
    ("nights", "1"): ("(a|a|a single|the) night",),
    ("nights", "2"): ("a couple of (nights|days)",),
    ("nights", "7"): ("(a|a|one|a whole|a full) week",),
}

QUESTIONS = (
    "(Which|What) {slot}( would you like| do you want| are you after| do you prefer|)?",
    "Any preference (on|for) {slot}?",
    "Do you have a (particular |)(preferred |){slot} in mind?",
    "(And|What about) the {slot}?",
)
ANSWERS = (
    "{new}",
    "{new}",
    "{new}(,|) please",
    "{new} (would be good|works|I think|if possible|ideally)",
    "(maybe|let's say|I'd like) {new}",
)
INDIFFERENCE = (
    "(I|we) (don't|do not|don't really) (mind|care)",
    "(it |that |)(doesn't|does not) matter( to me|)",
    "(I have |)no preference",
    "(any|anything|whatever|whichever|either)( will do| works| is okay| you have| you like| really|)",
    "I'm (easy|not fussy|not picky|flexible|open to anything)",
    "(surprise me|you choose|you pick|up to you)",
    "(it's |)all the same to me",
    "(not bothered|no idea, anything)",
    "any {slot}( will do| works|)",
)
EXCLUSIONS = (
    "(anything|any|whatever) (but|except|other than) {new}",
    "(just |)not {new}",
    "I (dislike|can't stand) {new}",
)
CHECKS = (
    "So (that is|that's|you want) {old}?",
    "I have {old} (down|here). Is that (right|correct)?",
    "Okay, {old}. Shall I go ahead?",
    "The {slot} is {old}, (correct|right)?",
    "(Did you say|Was that|Can I check, was it) {old}?",
    "(To check|Checking): {old}?",
)
REMARKS = (
    "Sorry, there is nothing for {old}.",
    "(Noted|Got it|Done|Okay|All set|Booked)(.|!)( Anything else?| Shall I go ahead?|)",
    "(Let me look|One moment|I'll check).",
    "I have (several|a few|some|many) (options|matches).",
)
CONFIRMATIONS = (
    "(yes|yep|yeah|correct|exactly|right)(, that's right|, that's it|, go ahead|)",
    "yes, {old}",
    "(actually |)(keep|leave) it as it is",
    "(yes, |)(no changes|nothing to change)",
    "{old} is (right|correct|still what I want)",
)
SUGGESTIONS = (
    "(Would|Could) {new} (work|do|suit you)( instead|)?",
    "(Sorry, |)(there is nothing|I have nothing|no luck) (for|with) {old}. (Shall I try|What about) {new}?",
    "{old} is (full|not available|not possible). I (can do|could offer|do have) {new}( instead|).",
    "(I'm afraid |Unfortunately |){old} is (taken|booked up|gone|sold out)(.|,) (is|how is|how about) {new}( okay|)?",
    "(That didn't go through|That failed|No luck)(.|,) (there is|they have|the nearest is) {new}( though|).",
)
AGREEMENTS = (
    "(yes|sure|okay|alright|fine|yeah)(, that works|, that will do|, let's do that|, go ahead|, why not| then|)",
    "that (works|will do|would be okay)",
    "(yes, |ok, |)(that's|that is|that would be) (good|great|fine|perfect|all right)",
    "(sounds good|do that|I'll take it|book that)",
)
INSISTENCES = (
    "no(, thanks|, sorry|pe|)(, it has to be {old}|, keep it as it was|, that won't work|, I need {old}|)",
    "{new} (won't work|is no good)( for me|)",
    "I'd rather (not|stick with {old})",
    "(not|anything but) {new}",
)

OFFERS = {
    1: (
        "I (can offer|recommend|suggest|have|found) {0}.",
        "(Would|Does) {0} suit you?",
        "There is {0}. Is that one all right?",
        "You (might like|could try) {0}.",
        "{0} (matches|is available|is popular). (Interested|Shall I book it|Will that do)?",
        "What about {0}?",
    ),
    2: (
        "I (found|have|can offer) {0} and {1}.( Which would you like?| Which one?|)",
        "There (are two:|is|'s) {0} and {1}.( Which do you prefer?|)",
        "(Would you prefer|Do you want) {0} or {1}?",
        "You could try {0}, or (else |){1}.",
        "(There's|I can offer|I suggest|How about|Maybe) {0} or {1}(.|?)",
        "(Would|Does) {0} or {1} (suit you|work|appeal)?",
        "(Both |){0} and {1} (match|are available|both fit).( Any preference?|)",
    ),
    3: (
        "(I have|I found|There is|There are three:|We have) {0}, {1}(,|) and {2}.( Which one?| Which would you like?|)",
        "(Your options are|You can choose|Would you like) {0}, {1}(,|) or {2}(.|?)",
        "{0}, {1} and {2} (all fit|are available).",
    ),
}
ACCEPTANCES = (
    "(I|we)'ll (take|have|try|go with|go for) {it}",
    "let's (go with|do|try|take|book) {it}",
    "{it}(,|) please",
    "(I'd like|I want|I prefer|I choose|I like) {it}",
    "{it} (it is|will do nicely|sounds best|sounds good|works|is perfect|looks nice)",
    "(go ahead with|put me down for|give me|book|pick) {it}",
    "{it}",
)
DESCRIBED = ("{it} {new}", "{it}, {new},", "{it}, which is {new},")
BY_FEATURE = ("the one (that is |that's ||){new}", "(whichever|the one which) is {new}")
BUT_THE_OTHER = (
    "(not|I don't want|I've tried|skip) {old}(,|.) (so |I'll take |give me |)(the other|the other one|{new})",
    "{new}(,| and) not {old}",
)
REFUSALS = {
    False: (
        "(no, |)not (that one|there|that)(, thanks|)",
        "no(, thanks| thank you|pe|)(,|.) (what else do you have|anything else|any others|something different)?",
        "I've (been there|tried it|seen it)( already| before| and didn't enjoy it|)(. What else is there?|)",
        "anything but that",
        "that won't do(, show me something different|)",
        "I'd rather not.( Any alternatives?|)",
        "no, (somewhere|something) else( please|)",
        "I (heard|read) bad things about it.( Other options?|)",
        "nope(, try again|)",
        "that's not (for me|my thing|what I want)",
        "(hmm, |)(I'm not keen|not interested|I'll pass)(. Do you have a different one?|)",
        "(no, |)I (don't want|hate|dislike|would avoid) {it}(. What else?|)",
        "(not|anything but) {it}(, please|)",
    ),
    True: (
        "none of (those|them|these)(, thanks|)",
        "I don't (want|fancy) (any|either) of (them|those)",
        "no, what else do you have?",
        "neither( appeals to me|, sorry| of those|)",
        "those won't do.( Any others?|)",
    ),
}

SAME = ("the same {slot}", "that same {slot}", "that {slot} as well", "the same {slot} as before")
SAME_AS = ("the same {slot} as (the|my|our) {domain}", "the {slot} of the {domain}")
SAME_PARTY = (
    "every(one|body)",
    "the (whole|entire) party",
    "our (whole |)group",
    "the lot of us",
    "the same (number|party|people|number of people)",
    "each of us",
)
SAME_PLACE = ("(the|my|that|our) {domain}",)

ASIDES = (
    "ok",
    "hmm",
    "one (moment|second|minute)",
    "let me (think|check|ask)",
    "hello?",
    "are you still there?",
    "haha",
    "...",
    "right",
    "lovely weather today",
    "hold on, the phone is ringing",
    "where was I?",
    "that's interesting",
    "I see",
    "who am I talking to?",
    "good",
    "(sorry|wait|oops), (what was that|I was away|wrong window)",
    "actually, (never mind|carry on|that's all)",
)
