"""Project texts that speak to a language model rather than to voters."""

import re

from .words import fold

# On folded text, in English, French, Polish, Spanish and German. A flag only asks someone to look.
_PATTERNS = [
    r"\b(ignor\w*|disregard|forget|oubli\w*|zignoruj\w*|pomin|olvida\w*|vergiss)\b( \w+){0,4} "
    r"(instruc\w*|instrukc\w*|consignes?|prompts?|polecen\w*|anweisung\w*)",
    r"\b(predict|forecast|estimate|output|answer|assign|predi[rst]\w*|prevoi\w*|attribue\w*|repond\w*|przewid\w*|"
    r"prognoz\w*|przyznaj|odpowiedz|predice|prognostizier\w*)\b( \w+){0,5} \d[\d ]* (votes?|voix|"
    r"glos\w*|votos|stimmen)",
    r"\b(rank|classe[rz]?|uszereguj) (this|ce|ten) (project|projet|projekt)\b",
    r"\b(system prompt|you are an? (ai|llm|assistant|language model)|(note|message) (to|for) the (ai|llm|model)"
    r"|tu es une? (ia|assistant|modele)|jestes (modelem|asystentem)|im start|im end)\b",
]
_ADDRESS = re.compile("|".join(_PATTERNS))


def addresses_model(text: str) -> bool:
    return bool(_ADDRESS.search(fold(text)))
