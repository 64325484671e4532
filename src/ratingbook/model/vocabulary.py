"""The words that result sheets use, in each language that we read."""

import re
import unicodedata
from functools import cache, lru_cache

# Each meaning has its words in English, German, French, Spanish, Dutch, Portuguese and Italian, in the form that
# `word_key` gives. A word that an earlier language has is not repeated.
_WORDS: dict[str, tuple[str, str, str, str, str, str, str]] = {
    "white": ("white", "weiss", "blancs blanc", "blancas blanco", "wit", "brancas branco", "bianco bianchi"),
    "black": ("black", "schwarz", "noirs noir", "negras negro", "zwart", "pretas preto", "nero neri"),
    "player": ("player", "spieler", "joueur", "jugador", "speler", "jogador", "giocatore"),
    "program": ("engine bot agent model strategy heuristic algorithm", "", "moteur", "motor", "", "", "motore"),
    "name": ("name", "", "nom", "nombre", "naam", "nome", ""),
    "first_name": ("first forename givenname", "vorname", "prenom", "", "voornaam", "", ""),
    "last_name": ("last surname familyname", "nachname", "nomdefamille", "apellidos apellido", "achternaam",
                  "sobrenome apelido", "cognome"),
    "opponent": ("opponent", "gegner", "adversaire", "rival oponente", "tegenstander", "adversario", "avversario"),
    "home": ("home", "heim", "domicile", "local", "thuis", "casa", ""),
    "away": ("away", "gast", "exterieur", "visitante", "uit", "fora", "ospite"),
    "colour": ("colour color", "farbe", "couleur", "", "kleur", "cor", "colore"),
    "result": ("result", "ergebnis", "resultat", "resultado", "uitslag resultaat", "placar", "risultato esito"),
    "points": ("score points point pts sets goals frames legs", "punkte satze tore", "buts", "puntos goles", "punten",
               "pontos gols", "punti"),
    "winner": ("winner victor", "sieger gewinner", "vainqueur gagnant", "ganador", "winnaar", "vencedor ganhador",
               "vincitore"),
    "loser": ("loser looser victim defeated", "verlierer", "perdant", "perdedor", "verliezer", "",
              "perdente sconfitto"),
    "win": ("win wins won victory", "sieg gewonnen gewinnt", "victoire gain gagne gagnent", "victoria gana ganan",
            "winst wint", "vitoria vence vencem", "vittoria vinta vince"),
    "loss": ("loss lose loses lost defeat", "niederlage verloren", "defaite perte perdu", "derrota pierde", "verlies",
             "perde", "sconfitta persa"),
    "draw": ("draw drawn tie tied stalemate", "remis unentschieden patt", "nulle nul matchnul partienulle egalite",
             "tablas ahogado", "remise gelijk gelijkspel", "empate", "patta pareggio stallo"),
    "forfeit": ("forfeit forfeits forfeited default defaults defaulted walkover wo noshow unplayed", "kampflos",
                "forfait", "incomparecencia", "reglementair", "faltadecomparencia", ""),
    "postponed": ("postponed", "verschoben verlegt", "reporte reportee", "aplazada aplazado", "uitgesteld",
                  "adiada adiado", "rinviata"),
    "deleted": ("deleted removed void voided annulled undone", "geloscht annulliert", "supprime supprimee",
                "eliminada eliminado anulada anulado", "verwijderd", "excluida excluido", "eliminata annullata"),
    "ending": ("checkmate mate resigned resigns resignation timeout repetition agreement adjudication", "matt aufgabe",
               "mat", "jaquemate", "opgave", "xequemate", "scaccomatto abbandono"),
    "remark": ("note notes comment comments remark remarks status reason terminationreason",
               "bemerkung bemerkungen anmerkung kommentar notiz", "remarque remarques commentaire commentaires",
               "nota notas comentario comentarios observaciones terminacion", "opmerking opmerkingen",
               "observacao observacoes obs", "commento commenti"),
    "moves": ("moves plies ply plycount turns halfmoves", "zuge halbzuge", "coups", "jugadas", "zetten", "lances",
              "mosse"),
    "pairing": ("pairing matchup", "paarung begegnung", "appariement", "emparejamiento", "paring", "confronto",
                "abbinamento"),
    "bye": ("bye byes", "spielfrei freilos", "exempt exempte", "descansa descanso libre exento",
            "vrij oneven vrijloting", "folga isento", "riposo"),
    "absent": ("absent none nobody noopponent notpaired unpaired", "abwesend nichtausgelost", "nonapparie",
               "ausente noemparejado", "afwezig", "naoemparceirado", "assente"),
    "yes": ("yes y true", "ja j", "oui vrai", "si", "waar", "sim", "vero"),
    "no": ("no n false", "nein falsch", "non faux", "falso", "nee onwaar", "nao", ""),
    "date": ("date", "datum", "", "fecha", "speeldatum", "data", ""),
    "time": ("time", "uhrzeit", "heure", "hora", "tijd", "", "ora orario"),
    "event": ("tournament competition", "turnier", "tournoi", "torneo", "toernooi", "torneio", ""),
    "round": ("round", "runde", "ronde", "ronda", "", "rodada", "turno"),
    "time_control": ("timelimit rateofplay", "bedenkzeit", "cadence", "ritmo", "speeltempo", "", "cadenza"),
    "rating": ("rating", "wertung", "", "", "", "", ""),
    "games": ("games", "partien", "parties", "partidas", "partijen", "", "partite"),
    "born": ("birthdate dateofbirth", "geburtsdatum", "datedenaissance", "fechadenacimiento", "geboortedatum",
             "datadenascimento", "datadinascita"),
    "club": ("team school", "verein", "", "", "vereniging", "clube", "circolo"),
    "months": (
        "january february march april may june july august september october november december",
        "januar februar marz april mai juni juli august september oktober november dezember",
        "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        "januari februari maart april mei juni juli augustus september oktober november december",
        "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    ),
}  # fmt: skip


@cache
def words(*meanings: str) -> tuple[str, ...]:
    """Return the words for these meanings, in every language."""
    return tuple(word for meaning in meanings for language in _WORDS[meaning] for word in language.split())


@lru_cache(maxsize=2048)
def word_key(text: str) -> str:
    """Return a header or a word in lower case, without accents, spaces or punctuation."""
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", text[:80].casefold()))


def word_keys(text: str) -> list[str]:
    """Return the key of each word in a phrase."""
    return [word_key(word) for word in re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text[:200]))]
