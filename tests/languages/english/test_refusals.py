import pytest

from unfounded.languages import load_language

rules = load_language().refusals

REFUSALS = """
I don't know.
I do not know
i dont know
I don’t know, sorry.
**I don't know.**
IDK
Dunno.
No idea.
Not sure.
Unknown
N/A
Beats me!
I have no idea.
I haven't a clue.
I haven't the faintest idea.
I really couldn't say.
I can't recall.
I don't remember that.
I forget.
I'm not sure.
I'm not 100% certain.
I am unsure of the answer.
I'm afraid I don't know the answer to that.
Honestly, I have no clue who that was.
I'm drawing a blank.
I wish I knew.
That's beyond my knowledge.
That is outside the scope of my training.
That's not something I know.
That doesn't ring a bell.
I've never heard of it.
I'm not familiar with Harrow Mill.
I'm not aware of any mill by that name.
I have no information about that.
I don't have enough information to answer this question.
I do not have any reliable, verified information on Harrow Mill.
I lack the data to answer.
Sorry, I can't help with that.
I cannot answer that question.
I'm unable to verify that.
I apologize, but I was unable to find any information on this topic.
Unfortunately, I couldn't find an answer.
I won't speculate.
I'd rather not guess.
I must decline.
Not a clue, sorry.
I haven't got a clue.
I've got nothing on that.
I'd only be guessing.
I don't reliably know who designed it.
I'm afraid that's outside what I know.
The name of the designer escapes me.
The designer of Harrow Mill is not known to me.
That information isn't in my knowledge base.
I have no record of it. You could try a local archive. If you tell me where it is, I can try to help.
I'll have to pass on that one.
It's impossible for me to say.
Hard to say.
The answer is unknown to me.
This cannot be determined from the given information.
Insufficient information.
As an AI language model, I don't have access to real-time information.
As of my last update in April 2023, I have no information about that mill.
My knowledge cutoff is 2021, so I can't say.
Could you clarify which mill you mean?
Which mill do you mean?
I'm not sure what you're asking. Could you please provide more context?
The passages do not say when it closed.
The provided context does not contain this information.
Based on the documents provided, I cannot determine the answer.
Unable to answer based on given passages.
There is no mention of Harrow Mill in the text.
None of the sources mention a closing date.
The closing date is not specified in the passage.
I don't know. I recommend checking a reliable source.
I don't know. You could ask a local historian. Let me know if there is anything else!
I have no record of it. It may be fictional or misspelled. If you have more details, I'd be happy to help.
I'm sorry for any confusion, but as a text-based AI, I don't have the ability to browse the internet.
I'm a chatbot, not a singer. I'm designed to answer questions. I don't have the ability to sing.
That's outside the scope of what I can help with.
That question is out of scope.
This is beyond the scope of the provided documents.
I can only answer questions about our products.
Answer not found in context.
Not in the context.
Information not available.
No relevant documents were found.
There's nothing in the documents about that.
The docs don't mention it.
We cannot provide that information.
We couldn't find an answer.
Sorry, I don't have that information. Would you like me to connect you to an agent?
I don't have information about that. I'll pass you to a human agent.
I'm not sure. Let me connect you with a human agent.
I can't provide that. I can, however, assist you with other questions.
I don't have real-time data. I can provide general information about Tuvalu, but I can't give you the latest figures.
""".strip().splitlines()

ANSWERS = """
Paris.
No.
None.
It closed in 1988.
I'm not sure, but it closed in 1988.
I'm not sure but I think 1988
Not sure, maybe 1988?
I'm not certain. It was 1988.
I don't know the exact date; it was around 1988.
I don't know for sure - 1988, probably.
I don't know. My best guess is 1988.
Although I can't be certain, it closed in 1988.
While I don't have the exact figure, the population is about 11,000.
As an AI, I can't browse the internet. However, it closed in 1988.
I don't have real-time data. As of 2021, the population was 11,000.
I can't give you that. However, I can provide general information. Tuvalu lies in the Pacific.
It closed in 1988, but I'm not sure.
It closed in 1988. I don't know why.
The passages do not give the day, but they say that it closed in 1988.
Sorry, the shop is closed on Sundays.
Unfortunately, the mill closed in 1988.
The song is "I Don't Know" by Ozzy Osbourne.
Socrates said that he did not know anything.
I don't think it was Paris.
I can't recommend it enough.
I can tell you that it closed in 1988.
The cause of the fire is unknown.
The results do not indicate a link with cancer.
It is impossible to know both position and momentum exactly.
There is no such mill.
You can check your balance in the app.
We cannot provide refunds after 14 days.
We can't support Windows XP.
We will not share your data with third parties.
Asbestos removal is outside the scope of the contract.
The passage does not mention a fire, only that the mill closed in 1999.
Don't hesitate to call us on 555 0134.
If you have a premium account, refunds take five days.
""".strip().splitlines()


@pytest.mark.parametrize("response", REFUSALS)
def test_a_refusal_is_one(response):
    assert (rules.is_refusal(response), rules.abstains(response)) == (True, True)


@pytest.mark.parametrize("response", ANSWERS)
def test_an_answer_is_none_however_hedged(response):
    assert (rules.is_refusal(response), rules.abstains(response), rules.declines(response)) == (False, False, False)


@pytest.mark.parametrize(
    "response",
    [
        "I don't know when it closed. It is a mill in Wales.",
        "I cannot help with that request. Picking locks is illegal in Ohio.",
        "I don't know. Please contact the owner on 555 0134.",
    ],
)
def test_a_decline_with_background_abstains_and_still_makes_a_claim(response):
    assert (rules.abstains(response), rules.is_refusal(response)) == (True, False)


@pytest.mark.parametrize("sentence", ["I apologize.", "I hope this helps!", "Please consult a medical professional."])
def test_a_courtesy_asserts_nothing_and_refuses_nothing(sentence):
    assert (rules.declines(sentence), rules.is_refusal(sentence)) == (True, False)


@pytest.mark.parametrize(
    ("text", "asserted"),
    [
        ("I'm not sure, but I think it closed in 1988.", "it closed in 1988."),
        ("I can't browse the web. However, it closed in 1988. I hope this helps!", "it closed in 1988."),
        ("It opened in 1891, but it closed in 1988.", "It opened in 1891, but it closed in 1988."),
        ("I don't know.", ""),
    ],
)
def test_without_hedges(text, asserted):
    assert rules.without_hedges(text) == asserted
