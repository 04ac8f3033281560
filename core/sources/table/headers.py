"""What a column's header says it holds, in English, French, Polish, Spanish, German, Italian and Portuguese."""

import re
from functools import lru_cache

from ...i18n import N_
from ...text.words import words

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
        "stimmenzahl, stimmenanzahl, gesamtstimmen, punkte, voti, preferenze, punti, pontos, votacao",
        "confirmed votes, online votes, votes ligne, votes numeriques, votes internet, glosy elektroniczne, "
        "glosy internetowe, glosow elektronicznych, votos online, votos web, online stimmen, voti online",
    ),
    "paper_votes": (
        "paper ballots, paper votes, offline votes, votes papier, votes hors ligne, glosy papierowe, glosy offline, "
        "glosow papierowych, votos presenciales, votos papel, votos offline, votos presenciais, offline stimmen, "
        "papierstimmen, voti cartacei, voti offline",
    ),
    "supports": ("supports, likes, soutiens, poparcia, apoyos, unterstutzungen, sostegni, supporti, apoios",),
    "cycle": (
        "cycle, year, annee, millesime, rok, ano, anio, ejercicio, jahr, haushaltsjahr, anno",
        "edition, campaign, campagne, edycja, edicion, convocatoria, runde, edizione, edicao",
    ),
    "contest": ("contest, budget title, scrutin, pula, partida, wettbewerb, concorso, concurso",),
    "budget": (
        "budget, budzet, presupuesto, orcamento, bilancio",
        "available budget, contest budget, district budget, enveloppe, budget disponible, pula srodkow, "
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
    "status": ("status, state, statut, etat, stan, estado, stato, situacao",),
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
        "zadania wniosku proyecto propuesta vorschlag vorschlags progetto proposta projeto projecto"
    )
)
_JOINING = frozenset(words("of the in de du des d la le l en w na z del el der di della dell do da dos em"))
_MONEY = (
    "estimated estimate total final requested global approx estime estimee previsionnel demande ttc ht szacunkowy "
    "szacunkowa szacowany szacowana calkowity laczny realizacji brutto netto po weryfikacji estimado previsto "
    "geschatzte geschatzt gesamt stimato totale complessivo eur euro euros pln zl usd chf gbp k keur tys mln thousands"
)
_LABEL = "name label nom libelle nazwa nombre nome"
# Words that do not change what a field's name means.
_QUALIFIERS = {
    "cost": _MONEY,
    "budget": _MONEY,
    "votes": "number no n num nr count total final valid received nombre nb obtenues obtenus liczba ilosc suma laczna "
    "ogolem razem waznych wazne oddanych numero totales recibidos anzahl zahl gesamt totale totali ricevuti",
    "voters": "number num count total nombre nb liczba numero anzahl",
    "paper_votes": "number count nombre liczba numero anzahl",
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
        "evaluador assignee gender sex age birth birthyear genre sexe naissance plec wiek urodzenia pesel genero "
        "sexo edad nacimiento geschlecht alter geburtsjahr genere sesso eta nascita idade nascimento domicile "
        "education income ethnicity race ip"
    )
)
_AUTHOR_PHRASE = re.compile(r"\b(?:(?:first|last|full|given|family|voter) name|\w+ed by|(?:propose|depose) par)\b")
_TRANSLATED = re.compile(
    r"(.+?)(?:(?:/machine.translations)?/|_(?=en|fr|pl|es|de|it|pt))([a-z]{2})(?:-[a-z]{2})?", re.IGNORECASE
)
_RANKS = {
    (name, frozenset(phrase.split())): rank
    for name, ranks in _NAMES.items()
    for rank, phrases in enumerate(ranks)
    for phrase in phrases.split(", ")
}
# Paris ends every header with "du projet lauréat".
_IGNORED = {name: {*_QUALIFIERS.get(name, "").split(), *["laureat"] * (name != "selected")} for name in _NAMES}
_MAX_LENGTH = 120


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
    base = split_language(header)[0]
    # What stands in brackets is usually a unit, but "Votes (paper)" is not "Votes".
    for text in (base, re.sub(r"[(\[].*", "", base)):
        said = frozenset(word for word in _words(text) if not re.fullmatch(r"(19|20)\d\d", word))
        for core in (said - _PROJECT, said - _PROJECT - _JOINING):
            for name, ignored in _IGNORED.items():
                if (rank := _RANKS.get((name, core - ignored))) is not None:
                    return None if text != base and _PERSONAL & set(_words(base)) else (name, rank)
        if said and said <= _PROJECT:
            return "title", 1
    return None


def is_personal(header: str) -> bool:
    """Whether the column describes people: authors, staff, their addresses or their demographics."""
    return names_author(header) or (not recognise(header) and not _PERSONAL.isdisjoint(_words(header)))


def names_author(header: str) -> bool:
    said = _words(header)
    return not recognise(header) and bool(_AUTHOR.intersection(said) or _AUTHOR_PHRASE.search(" ".join(said)))


def _words(header: str) -> list[str]:
    return words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))
