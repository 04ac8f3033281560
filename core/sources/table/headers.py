"""What a column's header says it holds, in English, French, Polish, Spanish, German, Italian and Portuguese."""

import re
from functools import lru_cache

from ...i18n import N_
from ...text.words import words
from .numbers import CURRENCY_WORDS, POWERS

FIELDS = {
    "title": N_("Title"),
    "cost": N_("Cost"),
    "votes": N_("Votes"),
    "project_id": N_("Project id"),
    "description": N_("Description"),
    "category": N_("Category"),
    "district": N_("District"),
    "cycle": N_("Cycle (year)"),
    "contest": N_("Contest"),
    "budget": N_("Budget of the contest"),
    "voters": N_("Voters in the contest"),
    "max_choices": N_("Projects that a voter may choose"),
    "vote_type": N_("Kind of ballot"),
    "selected": N_("Funded or not"),
    "status": N_("Status"),
}
ONLINE = 1  # The rank of the names for votes that leave out paper ballots.

# For each field, its names by rank. A column of a later rank serves only if no earlier one does.
# Names are written without accents, joining words or the word for "project", and match in any order.
_NAMES = {
    "project_id": (
        "id, identifier, identifiant, identyfikator, identificador, identificativo, kennung, projektid",
        "number, numero, numer, nummer, nr, no, n, num, code, kod, codigo, codice, projektnummer, projektnr",
        "reference, ref, referencia, sygnatura",
        "lp, l p, lfd nr",
    ),
    "title": (
        "title, name, titre, nom, intitule, libelle, tytul, nazwa, titulo, nombre, denominacion, titel, bezeichnung, "
        "projektname, projekttitel, titolo, nome, denominazione, designacao",
    ),
    "description": (
        "description, body, descriptif, opis, descripcion, beschreibung, projektbeschreibung, descrizione, descricao",
        "summary, details, text, content, resume, texte, contenu, streszczenie, opis skrocony, krotki opis, tresc, "
        "short description, resumen, texto, kurzbeschreibung, inhalt, sintesi, testo, resumo, uzasadnienie",
    ),
    "category": (
        "category, categories, theme, topic, categorie, thematique, domaine, kategoria, temat, tematyka, dziedzina, "
        "categoria, tema, tematica, area tematica, kategorie, thema, themenbereich, themenfeld",
        "tags, topics, themes, taxonomies, etiquettes, tagi, etiquetas, schlagworte, themen, tag, etichette",
    ),
    "district": (
        "district, neighborhood, neighbourhood, ward, borough, quartier, arrondissement, secteur, dzielnica, osiedle, "
        "rejon, okreg, distrito, barrio, bezirk, stadtteil, stadtbezirk, ortsteil, quartiere, municipio, "
        "circoscrizione, distretto, bairro, freguesia",
        "scope, scope operation, area, zone, zona, obszar, gebiet, ambito, ambito actuacion, ambito atuacao, "
        "ambito operacao, ambito operazione, perimetre, portee operation, champ application, zakres dzialania, "
        "tatigkeitsbereich, handlungsbereich",
    ),
    "cost": (
        "cost, costs, price, amount, budget amount, funding, cout, couts, montant, prix, estimation, koszt, koszty, "
        "kwota, wartosc, cena, coste, costo, importe, precio, monto, kosten, betrag, preis, gesamtkosten, "
        "projektkosten, kostenschatzung, importo, prezzo, custo, valor, montante, preco",
        "proposed budget, budget propose, proponowany budzet, presupuesto propuesto, vorgeschlagenes budget, "
        "budget proposto, orcamento proposto",
    ),
    "votes": (
        "votes, vote, score, points, picks, voix, suffrages, glosy, glosow, punkty, punktow, votos, puntos, stimmen, "
        "stimmenzahl, stimmenanzahl, gesamtstimmen, punkte, voti, preferenze, punti, pontos, votacao, "
        "picks participants, choix participants",
        "confirmed votes",
    ),
    "supports": ("supports, likes, soutiens, poparcia, apoyos, unterstutzungen, sostegni, supporti, apoios",),
    "cycle": (
        "cycle, year, annee, millesime, rok, ano, anio, ejercicio, jahr, haushaltsjahr, anno",
        "edition, round, campaign, campagne, edycja, edicion, convocatoria, runde, edizione, edicao",
    ),
    "contest": ("contest, budget title, scrutin, pula, partida, wettbewerb, concorso, concurso", "budget id"),
    "budget": (
        "budget, budzet, presupuesto, orcamento, bilancio",
        "available budget, contest budget, district budget, area budget, enveloppe, budget disponible, pula srodkow, "
        "presupuesto disponible, verfugbares budget, gesamtbudget, budget disponibile, orcamento disponivel",
    ),
    "voters": ("voters, turnout, votants, glosujacy, glosujacych, frekwencja, votantes, wahlende, votanti",),
    "max_choices": ("max choices, pick limit, max picks, max length, max votes, votes per voter, limit glosow",),
    "vote_type": ("vote type, ballot type, type vote, type scrutin, rodzaj glosowania",),
    "selected": (
        "winner, winning, funded, laureat, retenu, zwycieski, zwyciezca, ganador, ganadora, gewinner, gewonnen, "
        "vincitore, finanziato, vencedor",
        "selected, selected at, selectionne, wybrany, seleccionado, ausgewahlt, selezionato, selecionado",
    ),
    "status": (
        "status, state, statut, etat, stan, estado, stato, situacao",
        "result, outcome, resultat, wynik, resultado, ergebnis, esito",
    ),
    "amendment": ("is amend, is amendment",),
    "withdrawn": ("withdrawn, withdrawn at, retire, wycofany, retirado, zuruckgezogen, ritirato",),
    "feasibility": (
        "feasibility, faisabilite, wykonalnosc, viabilidad, machbarkeit, durchfuhrbarkeit, fattibilita, viabilidade",
    ),
    "beneficiaries": ("beneficiaries, beneficiaires, beneficjenci, odbiorcy, beneficiarios, zielgruppe, beneficiari",),
    "latitude": ("latitude, lat, latitud, latitudine, breitengrad",),
    "longitude": ("longitude, lon, lng, longitud, longitudine, langengrad",),
}
_PROJECT = frozenset(
    words(
        "project projects proposal idea projet projets proposition idee projekt projektu projekts projektes zadanie "
        "zadania wniosku proyecto propuesta vorschlag vorschlags progetto proposta projeto projecto "
        "initiative inicjatywa inicjatywy iniciativa iniziativa"
    )
)
_JOINING = frozenset(words("of the in de du des d la le l en w na z del el der di della dell do da dos em"))
_MONEY = (
    "estimated estimate total final requested global approx estime estimee previsionnel demande ttc ht szacunkowy "
    "szacunkowa szacowany szacowana calkowity laczny realizacji brutto netto po weryfikacji estimado previsto "
    "geschatzte geschatzt gesamt stimato totale complessivo 000 000s 1000 x x1000 "
) + " ".join([*CURRENCY_WORDS, *POWERS])
_PAPER = frozenset(
    words("paper offline hors papier papierowe papierowych papel presenciales presenciais cartacei papierstimmen")
)
_ONLINE = frozenset(
    words("online web internet digital ligne numeriques elektroniczne elektronicznych internetowe onlinestimmen")
)
_BALLOTS = frozenset(words("ballots bulletins karty papeletas stimmzettel schede"))
_TOTAL = frozenset(words("total totales totale totali suma laczna razem ogolem gesamt gesamtstimmen"))
# Words that make an unknown header worth a question, beside those of the field's own names.
_HINTS = {
    "votes": "against contre przeciw contra gegen contro supporters",
    "budget": "pot pool envelope enveloppe pula allocation",
}
_NO_AMOUNT = frozenset(
    words(
        "id ids uuid percent percentage pct share per rank ranking rang position classement miejsce platz url date at"
    )
)
_HARMLESS = _NO_AMOUNT | frozenset(
    words(
        "number no nr num numero numer nummer nombre liczba anzahl count code kod codigo order ordre place page "
        "version comments commentaires komentarze comentarios kommentare commenti followers follows views likes "
        "dislikes reactions endorsements participants attachments postcode postal zip plz cp cap pocztowy insee x y "
        "coordinates location address adresse adres duration duree months days weeks surface area m2 length "
        "population priority phase"
    )
)
_LABEL = "name label nom libelle nazwa nombre nome"
# Words that do not change what a field's name means.
_QUALIFIERS = {
    "cost": _MONEY,
    "budget": _MONEY,
    "votes": "number no n num nr count total final valid received nombre nb obtenues obtenus liczba ilosc suma laczna "
    "ogolem razem waznych wazne oddanych numero totales recibidos anzahl zahl gesamt totale totali ricevuti",
    "voters": "number num count total nombre nb liczba numero anzahl",
    "description": "full detaillee pelny szczegolowy",
    "category": _LABEL,
    "district": _LABEL,
    "contest": _LABEL,
    "cycle": "vote voting fiscal glosowania edycji",
}
_AUTHOR = frozenset(
    words(
        "author authors owner proposer submitter applicant creator username nickname surname firstname lastname auteur "
        "auteure porteur deposant prenom pseudo autor autora autorzy autore autorin wnioskodawca wnioskodawcy lider "
        "lidera imie nazwisko proponente apellido apellidos verfasser antragsteller einreicher vorname nachname "
        "cognome sobrenome apelido"
    )
)
_PERSONAL = _AUTHOR | frozenset(
    words(
        "email mail courriel correo phone telephone tel telefon telefonu telefono telefone mobile contact kontakt "
        "contacto user users usuario utilisateur administrator administrateur administrador valuator evaluateur "
        "evaluador assignee gender sex age birth birthyear genre sexe naissance plec wiek urodzenia pesel genero sexo "
        "edad nacimiento geschlecht alter geburtsjahr genere sesso eta nascita idade nascimento domicile attribue "
        "assigned localite education income ethnicity race ip"
    )
)
_AUTHOR_PHRASE = re.compile(
    r"\b(?:(?:first|last|full|given|family|voter) name|\w+ed by|(?:propose|depose|porte|soumis) par)\b"
    r"|^(?:resident|citizen|person|habitant|citoyen|mieszkaniec|vecino|burger|cittadino)(?: name)?$"
)
_TRANSLATED = re.compile(
    r"(.+?)(?:(?:/machine.translations)?/|[_-](?=en|fr|pl|es|de|it|pt))([a-z]{2})(?:-[a-z]{2})?", re.IGNORECASE
)
_RANKS = {
    (name, frozenset(phrase.split())): rank
    for name, ranks in _NAMES.items()
    for rank, phrases in enumerate(ranks)
    for phrase in phrases.split(", ")
}
# Paris ends every header with "du projet lauréat".
_IGNORED: dict[str, set[str]] = {name: {*_QUALIFIERS.get(name, "").split(), "laureat"} for name in _NAMES} | {
    "selected": set()
}
_MAX_LENGTH = 120
# What open-data portals put before every header.
_WRAPPING = re.compile(r"(?i)^(?:properties|attributes|fields|data|record|node)[./]")


def split_language(header: str) -> tuple[str, str]:
    """Decidim's "title/fr", or "title_fr", as ("title", "fr"). Any other header has no language."""
    found = _TRANSLATED.fullmatch(header)
    return (found[1], found[2].lower()) if found and found[2].lower() != "id" else (header, "")


@lru_cache(maxsize=4096)
def recognise(header: str) -> tuple[str, int] | None:
    """The field that a header names, and the rank of that name."""
    if len(header) > _MAX_LENGTH or "%" in header:
        return None
    if header == "#":
        return "project_id", len(_NAMES["project_id"])
    base = split_language(_WRAPPING.sub("", header))[0]
    # What stands in brackets is usually a unit, but "Votes (paper)" is not "Votes".
    for text in (base, re.sub(r"[(\[].*", "", base)):
        said = frozenset(word for word in _words(text) if not re.fullmatch(r"(19|20)\d\d", word))
        if (channel := said & (_PAPER | _ONLINE)) and _counts_votes(said - channel):
            return ("paper_votes", 0) if channel & _PAPER else ("votes", ONLINE)
        for core in (said - _PROJECT, said - _PROJECT - _JOINING):
            for name, ignored in _IGNORED.items():
                if (rank := _RANKS.get((name, core - ignored))) is not None:
                    return None if text != base and _PERSONAL & set(_words(base)) else (name, rank)
        if said and said <= _PROJECT:
            return "title", 1
    return None


def hinted_fields(header: str) -> set[str]:
    """The fields of which a header that is not recognised has a word, alone or at the end of a compound."""
    said = _words(header)
    names = {
        name: [*_NAMES[name][0].split(", "), *_HINTS.get(name, "").split()]
        for name in ("cost", "votes", "budget", "cycle")
    }
    names["votes"] += [*_PAPER, *_ONLINE, *_BALLOTS]
    return {
        name
        for name, own in names.items()
        if any(word == each or (len(each) > 5 and word.endswith(each)) for word in said for each in own)
    }


def is_harmless(header: str, *, strictly: bool = False) -> bool:
    """Whether a column's numbers are no amounts or votes. `strictly`, even if it has a word for those: "Votes (%)"."""
    return "%" in header or not (_NO_AMOUNT if strictly else _HARMLESS).isdisjoint(_words(header))


def says_total(header: str) -> bool:
    return not _TOTAL.isdisjoint(_words(header))


def says_paper(text: str) -> bool:
    return not _PAPER.isdisjoint(_words(text))


def _counts_votes(said: frozenset[str]) -> bool:
    rest = said - _JOINING - _BALLOTS - _IGNORED["votes"]
    return not rest or ("votes", rest) in _RANKS


def is_personal(header: str) -> bool:
    """Whether the column describes people: authors, staff, their addresses or their demographics."""
    return names_author(header) or (not recognise(header) and not _PERSONAL.isdisjoint(_words(header)))


def names_author(header: str) -> bool:
    said = _words(header)
    return not recognise(header) and bool(_AUTHOR.intersection(said) or _AUTHOR_PHRASE.search(" ".join(said)))


def _words(header: str) -> list[str]:
    return words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))
