"""The English of response scales."""

import html
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache


@lru_cache(maxsize=4096)
def normalise(answer: str) -> str:
    """Lower case without punctuation between words, so that spellings of one answer compare equal."""
    text = unicodedata.normalize("NFKC", html.unescape(answer)).casefold()
    text = re.sub(r"<[a-z/][^<>]*>|['’‘`´]", "", text)
    text = re.sub(r"(?<=[^\W\d])-|[/,;:()\[\]!_]|\.(?!\d)", " ", text)
    return " ".join(text.split()) or answer


_NO_ANSWER = re.compile(
    r"(i |id |i would )?("
    r"(not|non|in) ?applicable|does(nt| not) apply( to me)?|n ?a|dk|dk na|"
    r"(do not|dont) (know|remember|recall)( .*)?|(cant|cannot|can not) (say|choose|judge|answer)|"
    r"(prefer|rather|choose) (not to|to not|not) (say|answer|respond|disclose)|"
    r"(do not|dont) (want|wish) to (say|answer)|declined?( to (answer|state|say))?|refus(ed|al)( to answer)?|"
    r"no (answer|response)|not (answered|asked|seen|shown|ascertained)|unanswered|skipped|unknown|"
    r"missing( data| value)?|unable to (judge|answer|rate)|no basis .*|"
    r"iap|nap|inap( .*)?|niu( .*)?|not in (the )?universe|(valid|legitimate|logical) skip|not (on|in) (the )?path|"
    r"(have )?no (opinion|idea|comment)|not relevant|(system|user) missing|"
    r"nicht (beantwortet|zutreffend|beurteilbar|anwendbar)|keine (angaben?|antwort|meinung|ahnung|aussage)|k a|"
    r"(ich |das )?weiss (ich |es )?nicht( .*)?|"
    r"(.* )?kann (ich )?(.* )?nicht (beurteilen|sagen|einschätzen|beantworten)|"
    r"(.* )?verweigert|möchte (ich )?(.* )?nicht (antworten|angeben|sagen|beantworten)|"
    r"(je )?ne (sais|sait) pas|nsp|sans (opinion|réponse|objet|avis)|ne se prononce pas|pas de réponse|non concernée?|"
    r"refus( de répondre)?|(je )?(préfère ne|ne souhaite) pas répondre|"
    r"no (sabe|sé|lo sé)( no (contesta|responde))?|no (contesta|responde|aplica|procede)|ns nc|sin (opinión|respuesta)|"
    r"prefiero no (responder|contestar|decirlo)|"
    r"non (so|sa|risponde|applicabile)|nessuna (risposta|opinione)|preferisco non rispondere|"
    r"não (sei|sabe|respondeu|se aplica)|sem (opinião|resposta)|prefiro não (responder|dizer)|"
    r"(ik )?weet (ik |het )?niet|geen (mening|antwoord)|niet van toepassing|n v t|wil (ik )?niet zeggen|"
    r"vet (ej|inte|ikke)|ved ikke|ingen (åsikt|uppfattning|mening)|en osaa sanoa|"
    r"nie wiem|trudno powiedzieć|nie dotyczy|odmowa( odpowiedzi)?|nevím|nem tudom|nu [șş]tiu|"
    r"не знаю|затрудняюсь ответить|нет ответа|отказ( от ответа)?|важко відповісти|"
    r"bilmiyorum|fikrim yok|cevap yok|δεν (ξέρω|γνωρίζω|απαντώ)|لا (أعرف|أعلم|ينطبق)|לא יודע|"
    r"不知道|不适用|不適用|拒绝回答|わからない|分からない|無回答|모름|무응답|잘 모르겠다"
    r")|.* n a|n a .*|.* not applicable|not applicable .*|.* dont know"
)


def is_no_answer(answer: str) -> bool:
    text = normalise(answer)
    # "Neutral / don't know" is offered as the middle of a scale.
    return bool(_NO_ANSWER.fullmatch(text)) and not text.startswith(("neutral", "neither"))


def no_answers(options: Collection[str]) -> set[str]:
    """The options of one question that are no answer. Opposite "applies fully", "does not apply" is one."""
    found = set(filter(is_no_answer, options))
    applying = [text for option in options if "applies" in (text := normalise(option)).split()] if found else []
    if applying and not any(re.search(r"\b(not|never)\b", text) for text in applying):
        return {option for option in found if not normalise(option).startswith(("does not apply", "doesnt apply"))}
    return found


def ranked(*steps: str) -> frozendict[str, int]:
    """Number the steps from 0. Each holds its synonyms, separated by bars."""
    return frozendict((word, rank) for rank, step in enumerate(steps) for word in step.split("|"))


@dataclass(frozen=True)
class Ladder:
    """Answers that run from none to much."""

    ranks: frozendict[str, int]
    #: The sets of steps that questionnaires commonly offer, the commonest first. Empty: all steps.
    usual: tuple[tuple[int, ...], ...] = ()
    first_code: int = 1
    #: Pairs of steps that questionnaires put in either order.
    disputed: tuple[tuple[str, str], ...] = ()


FREQUENCY = Ladder(
    ranked(
        "never|not at all|none of the time|at no time|never or very rarely|never or almost never|"
        "almost never or never|never or rarely|rarely or never",
        "almost never|very rarely|hardly ever|very seldom|very infrequently",
        "rarely|seldom|infrequently|a little of the time|not often|not very often|once in a while",
        "occasionally",
        "sometimes|some of the time",
        "about half the time|about half of the time|half the time|half of the time",
        "fairly often|quite often|a good bit of the time|a good part of the time",
        "often|frequently|regularly|a lot of the time|much of the time",
        "very often|very frequently|usually|most of the time|mostly|most times",
        "almost always|nearly always|almost all the time|almost all of the time",
        "always|all of the time|all the time|every time|constantly|very often or always|"
        "almost always or always|always or almost always",
    ),
    usual=(
        *((0, 2, 4, 7, 10), (0, 2, 4, 7, 8), (0, 1, 4, 6, 8), (0, 4, 5, 8, 10), (0, 2, 4, 8, 10)),
        *((0, 2, 3, 7, 10), (0, 2, 3, 7, 8), (0, 2, 4, 7, 9), (1, 2, 4, 7, 9), (0, 1, 4, 9, 10)),
        *((0, 4, 7, 10), (0, 4, 7, 9), (1, 4, 7, 9), (0, 4, 8, 10), (0, 4, 7, 8), (0, 3, 7, 10)),
        *((0, 4, 7), (1, 4, 7), (0, 4, 10)),
    ),
    disputed=(("often", "usually"),),
)

INTENSITY = Ladder(
    ranked(
        "not at all|not|none|none at all|no|nothing|very slightly or not at all|of no",
        "not very|not so|not too|not that|not really|not much|hardly|hardly at all|barely|very little|"
        "very slightly|to a very small extent",
        "slightly|a little|a little bit|a bit|little|only a little|just a little|mildly|slight|of little|"
        "to a small extent|to a little extent",
        "somewhat|some|to some extent|to some degree|partly",
        "moderately|moderately so|fairly|moderate|a moderate amount|a fair amount|to a moderate extent",
        "|quite|quite a bit|quite a lot|considerably|mostly|much|pretty",
        "very|very much|very much so|a lot|highly|strongly|severely|to a great extent|to a large extent",
        "a great deal|to a very great extent|to a very large extent",
        "extremely|completely|totally|entirely|absolutely|exactly|certainly|an extreme amount",
    ),
    usual=(
        *((0, 2, 4, 6, 8), (0, 2, 4, 5, 8), (0, 2, 4, 5, 6), (0, 2, 3, 5, 6), (0, 2, 3, 6, 8)),
        *((0, 2, 3, 4, 8), (0, 1, 3, 6, 8), (0, 2, 4, 6, 7), (1, 2, 4, 6, 7), (0, 2, 5, 6, 8)),
        *((0, 3, 4, 6), (0, 2, 3, 6), (0, 2, 5, 6), (0, 1, 4, 8), (0, 1, 4, 6), (0, 3, 5, 6), (0, 3, 6)),
        *((0, 2, 6), (1, 5, 6), (0, 5, 6), (1, 3, 6), (0, 3, 5), (0, 3, 8)),
    ),
    disputed=(("fairly", ""),),
)

#: Whole answers; INTENSITY and FREQUENCY are also tried around a shared word ("very important").
LADDERS = (
    Ladder(ranked("no|n|false|unchecked|not selected", "yes|y|true|checked|selected"), first_code=0),
    Ladder(
        ranked(
            "not at all",
            "several days",
            "more than half the days|more than half of the days|over half the days|over half of the days",
            "nearly every day|nearly everyday|almost every day",
        ),
        first_code=0,
    ),
    Ladder(ranked("not difficult at all", "somewhat difficult", "very difficult", "extremely difficult")),
    Ladder(
        ranked(
            "rarely or none of the time",
            "some or a little of the time",
            "occasionally or a moderate amount of time|occasionally or a moderate amount of the time",
            "most or all of the time",
        ),
        first_code=0,
    ),
    Ladder(
        ranked(
            "did not apply to me at all",
            "applied to me to some degree or some of the time",
            "applied to me to a considerable degree or a good part of time|"
            "applied to me to a considerable degree or a good part of the time",
            "applied to me very much or most of the time",
        ),
        first_code=0,
    ),
    Ladder(
        ranked("unimportant", "of little importance", "moderately important", "important", "very important"),
        usual=((0, 1, 2, 3, 4),),
    ),
    FREQUENCY,
    INTENSITY,
    Ladder(
        ranked(
            "at no time",
            "some of the time",
            "less than half of the time|less than half the time",
            "more than half of the time|more than half the time",
            "most of the time",
            "all of the time|all the time",
        ),
        first_code=0,
    ),
    Ladder(
        ranked(
            "terrible|very poor|very bad",
            "poor|bad",
            "fair|average|acceptable|okay|ok",
            "good",
            "very good",
            "excellent",
        ),
        usual=((1, 2, 3, 4, 5), (0, 1, 2, 3, 4), (0, 1, 2, 3, 5), (1, 2, 3, 5)),
    ),
    Ladder(
        ranked(
            "none|absent|not at all", "very mild|minimal|slight", "mild", "moderate", "severe", "very severe|extreme"
        ),
        usual=((0, 2, 3, 4, 5),),
    ),
    Ladder(
        ranked(
            "definitely not|definitely no",
            "probably not|probably no",
            "might or might not|possibly|maybe",
            "probably|probably yes",
            "very probably",
            "definitely|definitely yes",
        ),
        usual=((0, 1, 2, 3, 5), (0, 1, 3, 5)),
    ),
    Ladder(
        ranked(
            "never",
            "less than monthly|less than once a month|a few times a year|a few times a year or less",
            "monthly|once a month|once a month or less|monthly or less",
            "a few times a month|several times a month|2-3 times a month|2-4 times a month",
            "weekly|once a week",
            "a few times a week|several times a week|2-3 times a week",
            "4-6 times a week|4 or more times a week",
            "daily|every day|once a day|daily or almost daily",
            "several times a day|a few times a day|more than once a day",
        ),
        usual=((0, 1, 2, 4, 7), (0, 2, 4, 7), (0, 4, 5, 6, 7)),
    ),
)

#: How far from the middle a two-sided answer lies. Words on one step have no certain order among them.
STRENGTHS = ranked(
    "slightly|a little|a bit|mildly|little|lean",
    "somewhat|partly|partially|tend to|rather|kind of|sort of|more or less|probably",
    "moderately|fairly",
    "|mostly|quite|generally|largely|mainly",
    "very|strongly|much|highly|a lot|very much|far|really",
    "extremely|completely|totally|entirely|absolutely|definitely|fully|very strongly|a great deal",
)
MIDPOINT = re.compile(
    r"(neutral|neither|undecided)( .*)?|uncertain|.* neutral|moderate( middle of the road)?|middle of the road|"
    r"(about |stayed )?the same|no change|unchanged|average|medium|mixed|indifferent|in between|about right"
)
NONE = re.compile(r"^(no|not|none|never)\b|\bat all\b")
MUCH = re.compile(r"\b(complete|total|full|extreme|absolute)(l?y)?\b|\b(very|always|worst|a lot|a great deal)\b")
#: Low and high poles, besides those that differ by a negating prefix.
OPPOSITES = frozenset(
    (low, high)
    for pair in (
        *("liberal conservative", "bad good", "poor good", "negative positive", "false true", "low high"),
        *("difficult easy", "hard easy", "worse better", "oppose support", "oppose favor", "oppose favour"),
        *("less more", "lower higher", "weak strong", "sad happy", "useless useful", "decreased increased"),
    )
    for low, high in [pair.split()]
)
NEGATIONS = ("dis", "un", "in", "im", "ir", "not ", "do not ", "dont ")
