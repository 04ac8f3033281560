"""What a project is about, in terms that languages share. The lexicon is model-written.

Most of the public results are Polish, and their spelling says nothing of a French or Dutch title. A concept does.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...text.words import words

# Beginnings of words, without accents; a full stop ends the word. Polish, English, French and Dutch, with some
# German, Spanish and Italian. The prior has a coefficient for each line, so run `ballotcast refit` after a change.
LEXICON = {
    "school": (
        "szkol sp. zsp. zso. liceum lo. uczni school pupil ecole college lycee scolaire schul escuela colegio "
        "scuol skol iskol escola"
    ),
    "nursery": "przedszkol zlob kindergarten nursery creche maternelle kita. peuter guarderia asilo",
    "children": "dziec maluch najmlodsz child kids enfant kinder kind. ninos infantil bambin",
    "playground": "zabaw hustaw playground jeux speel spielpl juegos giochi",
    "youth": "mlodziez youth teen jeune ados. jonger jeugd jugend joven giovan",
    "seniors": "senior emeryt starsz elderly aines agees ouderen mayores anzian",
    "disability": "niepelnospr wozk disab wheelchair handicap pmr. beperking rolstoel behinder barrierefrei discapac",
    "fire": "osp. straz pozar ratowni firefight pompier brandweer feuerwehr bomber",
    "rescue": "defibryl aed. ratuj zycie szpital karetk ambulan defibril hospital hopital",
    "health": "zdrow badani profilakt rehabilit health sante gezond gesundheit salud",
    "library": "bibliot ksiaz czyteln audiobook librar book livre mediathe boek bucher libro",
    "trees": "drzew nasadz tree arbre bomen boom baum arbol alber",
    "greenery": "zielen zielon krzew green vegetal verdi nature groen begrun verde",
    "flowers": "kwiat kwiet lak. laki. laka. flower meadow fleur bloem blume flores fiori",
    "park": "park. parku. parki. parkow parc. parque parco",
    "forest": "lasu. lesie lesn lask forest foret bois. bos. wald bosque",
    "square": "skwer square placette plein plaza piazza",
    "garden": "ogrod garden jardin potager verger tuin moestuin garten huerto",
    "birds": "ptak ptas jerzyk legow bird oiseau nichoir vogel pajaro",
    "insects": "pszcz owad motyl zapyl bees insect abeille ruche bijen bienen biodiv bioroz",
    "animals": "zwierz kot. koty. kotow schronisk bezdomn jeze animal animaux chats dieren tier",
    "dogs": "psow psy. psi. psie psich wybieg dog. dogs. chien canin honden hund perro",
    "cycling": "rower cycl bike bicycl velo fiets fahrrad radweg bici",
    "pavement": "chodnik piesz sidewalk pavement footpath pedestrian trottoir pieton stoep voetg gehweg acera",
    "road": "jezdni drog nawierzchni asfalt nakladk road chaussee voirie wegdek fahrbahn calzada",
    "parking": "parking postojow stationnement parkeer parkpl aparcam",
    "crossing": "przejsc crossing crosswalk traversee passage oversteek zebra",
    "calming": "prog. progi. progow uspokoj predkos speed ralenti vitesse apais drempel verkeer tempo",
    "safety": "bezpiecz safe secur veilig sicher segur sicur",
    "lighting": "oswietl doswietl latarn lamp light eclair lumi verlicht beleucht ilumin alumbr",
    "cameras": "monitoring kamer camera cctv videos",
    "transit": "przystan autobus tramwaj wiat bus. tram. metro. halte",
    "benches": "lawk lawec lawek siedzisk bench banc. bancs. bankje zitpl sitzb bancos",
    "waste": (
        "kosz. kosze. koszy. smiec smietn odpad sprzat litter waste bins. poubelle dechet proprete megot "
        "afval zwerf mull basura"
    ),
    "recycling": "kompost recykl compost recycl reemploi ressourcerie",
    "toilets": "toalet wc. szalet toilet sanitaire aseos",
    "drinking": "poidel poidl zdroj pitn fontann fountain fontaine drinkwater watertap brunnen fuente",
    "water": (
        "staw. stawu. rzek jezior plaz zalew bulwar pond river lake beach lac. berge canal riviere vijver gracht ufer"
    ),
    "swimming": "basen plywa kapiel wodny swim piscin baignade zwem schwimm",
    "pitch": "boisk pilk orlik pitch football soccer terrain stade foot. voetbal fussball futbol",
    "courts": "koszykow siatkow tenis kort basket volley tennis padel petanque",
    "gym": "silown workout fitness kalisten gym. musculation agres calisthen",
    "skating": "skate pumptrack rolk roller bmx.",
    "running": "biez bieg running jogging course hardlo",
    "sport": "sport deport",
    "classes": "zajeci warsztat kurs trening szkoleni lekcj workshop classes course atelier cursus lessen taller",
    "dance": "tanc tanecz joga jogi zumba gimnast dance yoga danse tanz",
    "festival": "festyn piknik festiwal impre dzien. festival picnic fete feest fest. fiesta",
    "music": "koncert muzy orkiestr concert music musique muziek musik",
    "stage": "kino kina film teatr spektakl cinema theat bioscoop cine.",
    "art": "mural rzezb sztuk wystaw art. artist fresque sculpt kunst arte.",
    "history": "histor pomnik pamiec zabyt tablic monument memoire patrimoine heritage denkmal",
    "neighbours": (
        "sasie integrac spotka neighbo communit voisin convivial partage rencontre buurt ontmoet nachbar vecin"
    ),
    "centre": "swietlic klub dom. domu. centrum centre maison buurthuis",
    "air": "smog powietrz antysmog pollution lucht luft",
    "heat": "cien. zacien upal klimat shade heat ombr fraicheur canicule climat schaduw hitze sombra",
    "energy": "solar fotowolt energ solaire photovolt zonne",
    "renovation": "remont moderniz napraw wymian przebudow renov repair refection rehabilitation opknap sanier reforma",
    "renewal": "rewitaliz zagospodar revital amenag embelli herinricht",
    "building": "budow build construct creation aanleg neubau",
    "purchase": "zakup doposaz wyposaz sprzet purchase equip achat aanschaf",
    "sequel": "etap kontynuac edycj ii. iii. phase continu vervolg",
    "free": "bezplat darmow free. gratuit gratis kostenlos",
}
_STEMS = [tuple(stems.split()) for stems in LEXICON.values()]


def concepts_of(texts: Sequence[str]) -> np.ndarray:
    """A row for each text and a column for each concept. A row has length one, or zero where no concept is named."""
    named = np.zeros((len(texts), len(LEXICON)), np.float32)
    for row, text in enumerate(texts):
        named[row, [column for word in words(text) for column in _named_by(word)]] = 1
    return named / np.sqrt(np.maximum(named.sum(axis=1, keepdims=True), 1))


@lru_cache(maxsize=50_000)
def _named_by(word: str) -> list[int]:
    whole = f"{word}."
    return [column for column, stems in enumerate(_STEMS) if whole.startswith(stems)]
