"""The infinitive of a Spanish word that names an action."""

import re
from collections.abc import Iterator

from bpmn_studio.language.folding import fold
from bpmn_studio.language.lemmas import is_known, lemma

_INFINITIVE = re.compile(r"[aeií]r$")
_CLITICS = re.compile(r"(?<=[rnoaeáéí])(?:(?:se|me|te|nos)?(l[oa]s?)|les?|se|nos)$")
_NOUN_ENDING = re.compile(r"(?:[cs]i[oó]n|[cs]iones|miento|aje|sis)s?$")
_ENDINGS = (
    (r"(?:ad[oa]s?|ando|amos|aron|aban?|ar[aá]n?|aci[oó]n|aciones|amiento|aje|[aá][ns]?|[oó])$", ("ar",)),
    (r"(?:[ií]d[oa]s?|[ií]endo|[ei]mos|ieron|[ei]r[aá]n?|ici[oó]n|imiento|[eéí][ns]?|i[oó])$", ("ir", "er", "ar")),
    (r"osici[oó]n$", ("oner",)),
    (r"usi[oó]n$", ("uir", "undir")),
    (r"(?<=tra)cci[oó]n$", ("er",)),
    (r"(?<=[ao]le)cci[oó]n$", ("ctar",)),
    (r"(?<=n)dr[aá]n?$", ("er",)),
    (r"ipci[oó]n$", ("ibir",)),
    (r"oluci[oó]n$", ("olver",)),
    (r"uci[oó]n$", ("uir", "utar")),
    (r"cci[oó]n$", ("cir", "gir", "ctar", "ir", "er")),
    (r"si[oó]n$", ("sar", "tir", "der", "dir")),
    (r"ci[oó]n$", ("tar", "cionar")),
    (r"(?:adura|eza|encia)$", ("ar", "ir")),
)
# Forms that the lemmatiser takes for another word.
_IRREGULAR = {
    **dict.fromkeys(("hecho", "hecha", "hechos", "hechas"), "hacer"),
    **dict.fromkeys(("puesto", "puesta", "puestos", "puestas"), "poner"),
    **dict.fromkeys(("crea", "crean", "creo"), "crear"),
    **dict.fromkeys(("visto", "vista", "ve", "ven"), "ver"),
    **dict.fromkeys(("impreso", "impresa", "impresos", "impresas"), "imprimir"),
    **dict.fromkeys(("escrito", "escrita", "escritos", "escritas"), "escribir"),
    **{
        "examen": "examinar",
        "control": "controlar",
        "haz": "hacer",
        "conteo": "contar",
        "recuento": "contar",
        "búsqueda": "buscar",
        "análisis": "analizar",
        "lectura": "leer",
    },
    **{"respuesta": "responder", "impresión": "imprimir", "conexión": "conectar", "solicitud": "solicitar"},
    **{"recepción": "recibir", "recepcion": "recibir", "emisión": "emitir", "apertura": "abrir", "cierre": "cerrar"},
    **{"envío": "enviar", "envio": "enviar", "venta": "vender", "elección": "elegir", "selección": "seleccionar"},
}


def is_noun(word: str) -> bool:
    return len(word) > 6 and bool(_NOUN_ENDING.search(word.lower()))


def is_infinitive(word: str) -> bool:
    return bool(_INFINITIVE.search(word)) and is_known(word, "es")


def infinitive(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if (clitics := _CLITICS.search(word)) and re.search(r"(?:[aeiáéí]r|ndo)$", word[: clitics.start()]):
        bare = re.sub("[áéí]", lambda vowel: fold(vowel[0]), word[: clitics.start()])
        if is_known(bare, "es") or not is_known(word, "es"):
            word = bare
    elif clitics and not is_known(word, "es") and is_known(order := fold(word[: clitics.start()]), "es"):
        word = order if len(order) > 3 else word
    if _INFINITIVE.search(word):
        return word
    for form in _siblings(word):
        if is_known(form, "es") and _INFINITIVE.search(found := lemma(form, "es")):
            return found.removesuffix("se")
    if is_noun(word) or word.endswith("e") or (is_known(word, "es") and not re.search(r"(?:an|amos|ad[oa]s?)$", word)):
        return word
    return next(_by_ending(word), word)


def _siblings(word: str) -> Iterator[str]:
    """Forms that only a verb has come first: "firma" is also a noun, and "firman" is not."""
    if re.search(r"[^aeiou]a$|ea$|ua$", word) and not word.endswith(("ada", "ida")):
        yield word[:-1] + "ar"
    if re.search(r"[rs]ien?$", word):
        yield word.replace("ie", "íe")
    if re.search(r"..[^aeiou]en?$", word):
        yield from (
            []
            if lemma(word, "es").endswith(("er", "ir"))
            else (word.removesuffix("n")[:-1] + end for end in ("ir", "er"))
        )
    yield word
    yield word + "n"
    yield from _by_ending(word)
    if word.endswith("o"):
        yield word[:-1] + "an"
        yield fold(word[:-1]) + "ar"
    for plain, accented in (("ia", "ía"), ("ua", "úa"), ("uan", "úan"), ("ian", "ían")):
        if word.endswith(plain):
            yield word.removesuffix(plain) + accented


def _by_ending(word: str) -> Iterator[str]:
    for pattern, endings in _ENDINGS:
        if (found := re.search(pattern, word)) and found.start() > 1:
            yield from (word[: found.start()] + ending for ending in endings)
