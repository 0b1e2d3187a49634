"""The closed word classes, and the common verbs by which a clause is recognised."""

from unfounded.languages.english import lexicon as shared
from unfounded.languages.patterns import word_set

ARTICLES = word_set("a an the")
POSSESSIVES = word_set("his her its their our your my")
DETERMINERS = (
    ARTICLES | POSSESSIVES | word_set("this these those some many several most each every any no all both such")
)
PRONOUNS = word_set("he she it they we you i there")
PREPOSITIONS = shared.PREPOSITIONS | word_set("alongside amid except including than")
CONJUNCTIONS = word_set("and but or nor yet")
RELATIVES = word_set("which who whom whose that where")
SUBORDINATORS = RELATIVES | word_set(
    "although because how if once so though unless what when whenever whereas whether while whilst why"
)
NEGATIONS = word_set("not no never none neither nor nobody nothing without cannot hardly rarely seldom")
ADVERBS = word_set(
    """also later then now still often once again soon thus therefore first best well not never always sometimes long
    already just even further perhaps almost today otherwise however instead thereafter afterwards hence"""
)
MONTHS = frozenset(map(str.lower, shared.MONTHS))
NUMBERS = word_set("one two three four five six seven eight nine ten eleven twelve hundred thousand million billion")
NAME_PARTICLES = shared.NAME_PARTICLES | word_set("of della upon")

BE = word_set("is are was were")
HAVE = word_set("has have had")
MODALS = word_set("can cannot could may might must shall should will would do does did")
AUXILIARIES = BE | HAVE | MODALS

# Past tenses that are no participles, so that they cannot be the second half of "was born and raised".
SIMPLE_PAST = word_set(
    """arose ate became began blew bore broke came chose drank drew drove fell flew forbade forgot froze gave grew hid
    knew overcame oversaw overthrew ran rode rose sang sank saw shook spoke sprang stole swam threw took tore undertook
    underwent went withdrew wore wrote"""
)
PAST_OR_PARTICIPLE = word_set(
    """bought bred brought built caught dealt dug fed felt fled fought found heard held hung kept laid led left lent
    lost made meant met paid rebuilt said sat sent shot slept sold sought spent spun stood struck swept taught thought
    told understood upheld won"""
)
PARTICIPLES = word_set(
    """beaten begun born borne broken chosen done drawn driven eaten flown forgotten frozen given grown hidden known
    overthrown seen shown spoken stolen sung sunk taken thrown torn withdrawn worn written"""
)
NOT_VERBS = word_set("bed breed creed deed feed greed hatred hundred indeed naked need red reed sacred seed speed weed")

# After a passive, these begin an active clause ("was born here and died there") and those go on with the passive.
INTRANSITIVE = word_set(
    """appeared arrived belonged collapsed competed consisted continued contributed died emerged emigrated escaped
    existed failed fled flourished fought graduated lasted lived moved occurred participated played reigned remained
    resigned retired returned ruled sat served settled spent stayed stood studied survived traveled travelled worked"""
)
MOSTLY_PASSIVE = word_set(
    """appointed awarded baptised baptized based buried built called completed considered convicted crowned dedicated
    demolished designed educated elected executed exiled finished found held imprisoned inaugurated killed knighted
    located named nominated ordained published raised rebuilt recognised recognized regarded released renamed replaced
    sentenced situated used"""
)
# What happens once, so that its place and its time are facts apart.
EVENTS = word_set(
    """baptised baptized began born buried built completed constructed created crowned died discovered established
    executed formed fought founded held inaugurated incorporated invented killed launched married opened premiered
    published signed unveiled"""
)
# What follows these is not asserted, or not part by part.
REPORTING = word_set(
    """alleged alleges argue argued argues assume assumed believe believed believes claim claimed claims denied denies
    deny doubt doubted feared hoped imagine said say says suggest suggested suggests suppose supposed think thinks
    thought told"""
)
VERBS = word_set(
    """absorb accept accompany achieve act adapt add adopt affect aim allow appear apply argue arise arrive assist
    attach attend attract avoid become begin believe belong block boast border breed bring build burn buy capture carry
    catch cause celebrate change claim close collect combine come compete comprise connect consider consist constitute
    consume contain continue contribute control convert cost cover create cross deliver depend depict derive describe
    destroy detect determine develop die differ display distribute divide dominate draw drive earn eat emerge emit
    emphasize employ empty enable encompass encourage end enhance enjoy ensure enter establish examine exhibit exist
    expand expire explain explore export express extend face fall feature feed fill find flow fly focus follow form
    gain gather generate get give go govern grant grow handle help highlight hold host house hunt identify illustrate
    impose improve include increase indicate influence inhabit inspire introduce involve join keep kill know lack last
    lay lead learn leave lie lift limit link list live load look lose lower maintain make manage mark mean measure meet
    migrate monitor move need obtain occupy occur offer open operate orbit originate own participate pass pay perform
    play possess prefer present preserve prevent process produce promote protect provide publish raise range rank reach
    read receive recognize record reduce refer reflect regulate release rely remain remove replace report represent
    require resemble resist respond rest restrict result retain return reveal rise run say see seek seem sell send
    separate serve set shape share show sit span speak specialize spend spread stand start stay stimulate stop store
    strengthen stretch study suffer suggest supply support surround survive sustain swim symbolize take teach tell tend
    think transfer transform transmit transport travel treat trigger turn use vary visit weigh win work write yield"""
)
# Also common nouns: after "and" they count as verbs only before an object.
ALSO_NOUNS = word_set(
    """act aim block border breed burn capture catch cause change claim close control cost cover cross display end
    exhibit export face fall feature feed flow fly focus form gain grant help highlight host house hunt increase
    influence lack last lead lie lift limit link list live load look lower mark mean measure monitor move need open
    orbit own pass pay play present process produce range rank record release report rest result return rise run
    separate set shape share show span spread stand start stop store stretch study supply support transfer transport
    travel treat trigger turn use visit work yield"""
)


def _third_person(verb: str) -> str:
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "sh", "ch", "x", "o")) else f"{verb}s"


THIRD_PERSON = {_third_person(verb): verb for verb in VERBS}

# A name with one of these in it is not a person's.
THINGS = word_set(
    """academy act age airport army association bank battle bay bridge canal castle cathedral church city college
    company corporation council county day dynasty empire era games group inc. institute island islands kingdom lake
    league ltd. mount mountains museum national ocean park party period railway republic revolution river school sea
    society states station street theatre tower treaty union university valley war"""
)
ROLE_ENDINGS = (
    *("er", "or", "ist", "ian", "man", "ess", "eur", "ant", "ent", "crat", "naut", "ary", "poet", "wright", "critic"),
    *("architect", "diplomat", "scholar", "general", "polymath", "advocate", "nurse", "priest", "judge", "model"),
)
ADJECTIVE_ENDINGS = ("al", "ic", "ive", "ous", "ful", "ish", "ary", "ian", "ern", "able", "ed")
INSTITUTIONS = word_set("academy college conservatory hospital institute laboratory observatory school university")
