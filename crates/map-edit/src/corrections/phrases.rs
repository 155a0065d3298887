//! The English that corrections are made of, in the form that [`crate::corrections::words`] takes.

/// Says nothing, at the start of a clause.
pub const FILLER: &str = "ok|okay|k|please|pls|plz|and|but|so|also|just|oh|ah|um|uh|hm|hmm|hmmm|well|hey|look|sorry|\
    oops|yeah|dude|man|come on|seriously|really|btw|by the way|now|then|thanks|alright|remember|remember to|remember that|\
    note|fyi|for the record|in general|again|though|however|in this codebase|in this repo|in this project";
pub const REFUSAL: &str = "no|nope|nah|noo|nooo|nononono|nonono|wrong|incorrect|not quite|not that|not like that|not that way|\
    not there|not that one|not this|no way|absolutely not|definitely not|hell no|god no|ugh|argh|wtf|yikes|ew";
/// A turn that is a correction only if something else in the prompt says so.
pub const HESITATION: &str = "wait|actually|hold on|hang on|whoa|woah|stop|careful|close|almost";
/// After a refusal, these show that it only answered a question.
pub const CONTENTED: &str = "thanks|thank you|thx|thats all|thats it|thats fine|thats ok|thats okay|thats good|\
    thats enough|thats everything|thats right|thats correct|thats great|thats perfect|its fine|its ok|its okay|its good|\
    looks good|looks fine|all good|im good|were good|were done|is fine|are fine|nothing else|not now|not yet|\
    not right now|not today|not really|no need|go ahead|carry on|continue|keep going|youre right|you were right|my bad|my mistake|\
    i havent|i didnt|i dont know|i dont have|i dont think so|i dont mind|i can|ill|i will|later|never mind";
/// They look like the start of a correction, and are not.
pub const IDIOM: &str = "no problem|no prob|no worries|no rush|no hurry|no idea|no clue|no thanks|no thank you|no need to|\
    no pressure|no preference|no matter|no luck|no change|no changes|no difference|no wonder|no one|no doubt|no objection|no objections|\
    no further|no more questions|no more changes|never mind|never seen|never heard|never knew|never thought|never used|never tried|never had|never been|never got|\
    dont worry|dont bother|dont know|dont mind|dont care|dont think|dont understand|dont see|dont remember|dont get|\
    dont have|dont forget|dont hesitate|dont be afraid|dont stop|dont wait|do not worry|do not hesitate|do not forget|do not stop|not sure|not bad|\
    not yet|not urgent|not now|not a problem|not a big deal|not only|not at all|not really|not necessarily|always good|always nice|always wanted|always wondered";

pub const PROHIBITION: &str = "dont|do not|never|dont ever|do not ever|never ever|avoid|no more|stop|quit|we dont|we do not|we never|\
    we avoid|you shouldnt|you should not|you should never|you must not|you mustnt|you must never|you cant just|you may not|we shouldnt|\
    we should never|we should not|we cant use|we no longer|lets not|i dont want you to|i dont want|i do not want|i never want|id rather you didnt|\
    can you not|could you not|can you stop|could you stop|would you stop|can you please stop|could you please stop|youre not allowed to|\
    you are not allowed to|youre not supposed to|try not to|enough with|keep out of|stay out of|stay away from|hands off";
pub const HABIT: &str = "always|we always|you should always|you must always|we should always|make sure you always|\
    make sure to always|be sure to always|i always want|i want you to always";
pub const FROM_NOW_ON: &str = "from now on|going forward|moving forward|in future|in the future|next time|from here on|as a rule|\
    for future reference|henceforth|rule of thumb|for the future|whenever you|every time you|each time you|any time you";
pub const HOUSE_WAY: &str = "we use|we only use|we prefer|we are using|were using|were on|we are on|we standardised on|we standardized on|\
    this project uses|this repo uses|this codebase uses|the project uses|the repo uses|our team uses|i prefer|id prefer|id rather|prefer";
pub const CONTRAST: &str = "instead of|rather than|in place of|and not|but not|not";

pub const REPROACH: &str = "you shouldnt have|you should not have|you should have|you shouldve|you forgot|you missed|you broke|\
    you ignored|you skipped|you overwrote|you hardcoded|you hard-coded|you keep|youre still|you are still|you did it again|you never|you always|\
    you werent supposed|you were supposed|youre supposed to|you are supposed to|you misunderstood|you didnt|you did not|you left|\
    i told you|i already told you|i have told you|ive told you|i said|i already said|like i said|as i said|i meant|i asked for|i asked you|i only asked|\
    i didnt ask|i did not ask|i never asked|i didnt say|i didnt want|i didnt mean|i didnt tell you|nobody asked|who told you|\
    why did you|why would you|why are you|why do you keep|why on earth|how many times do i|how many times have i|\
    you deleted|you removed|you dropped|you changed|you renamed|you duplicated|you messed|you just deleted|you just removed|you just broke|you just overwrote";
pub const FAULT: &str = "thats wrong|that is wrong|this is wrong|thats incorrect|that is incorrect|this is incorrect|is unnecessary|are unnecessary|is not needed|isnt needed|is redundant|thats the old|thats a different|\
    not what i|isnt what i|wasnt what i|not how we|isnt how we|not the way we|thats not right|that is not right|this isnt right|this is not right|\
    that isnt right|not the right|isnt the right|doesnt belong|dont belong|does not belong|not allowed|is forbidden|is banned|are banned|off limits|off-limits|\
    against our|is deprecated|too verbose|too complicated|too complex|too much|too many|overkill|over-engineered|overengineered|\
    i dont like|shouldnt be|should not be|should never|must never|must not be|should always|must always|should have been|supposed to be";
pub const TAKING_BACK: &str = "undo that|undo this|undo it|undo the|undo those|undo your|undo what|undo all|undo everything|revert that|revert this|revert it|revert those|revert your|revert the|revert what|roll that back|\
    roll it back|put it back|put that back|put them back|put those back|change it back|change that back|take that out|take it out|take those out|\
    back that out|go back to the|restore what";

pub const USING: &str = "use|using|run|running|call|calling|write|writing|add|adding|put|putting|import|importing|pass|passing|\
    switch to|stick to|stick with|go with|reach for";
/// Verbs that say how to do the thing at hand.
pub const STEERING: &str = "use|put|call|name|keep|stick|prefer|switch|go with|make it|make that|make them|make this|do it|do that|move it|move that|\
    leave|return|throw|raise|import|edit|run|try|write it|it should|that should|this should|they should|those should|should be|its|it goes|\
    can you use|could you use|can we use|you should|you need to|you have to";
/// Verbs that set a new task, whose conditions correct nothing.
pub const TASK: &str = "add|create|write|implement|build|make a|make an|make the|generate|set up|setup|refactor|fix|update|explain|show|tell|\
    describe|summarize|summarise|review|find|search|list|investigate|check|look at|look into|design|draft|convert|migrate|port|translate|upgrade|\
    bump|document|test|deploy|commit|push|open|read|compare|give|help|rewrite|optimize|optimise|install|plan|analyze|analyse|debug|split|\
    extract|rename|remove|delete|replace|change|move|merge|next|i want to|i need|id like|we need|lets|can you|could you|would you|go ahead";
/// How a statement of fact, a bug report or a pasted error starts.
pub const REPORT: &str = "im|i am|i have|ive|i was|i did|i just|i get|i got|i see|i think|i had|i gave|i sent|i pasted|i ran|i used|\
    i said i|i said id|my|we have|we dont have|we use this|we use it|theres no|there is no|there are no|still|it still|its still|same|\
    it doesnt|it didnt|that didnt|nothing|users|customers|next time i|fatal|error|warning|traceback|npm err|npm warn";
pub const QUESTION: &str = "what|whats|how|why|when|where|which|who|is|are|does|did|do you|do we|do i|should i|should we|can i|can we|could we|would it|will";
