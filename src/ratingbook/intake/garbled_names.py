"""Names that were read in the wrong encoding, and so must not become players."""

import polars as pl

from ratingbook.intake.proposal import Proposal
from ratingbook.model.problems import NAME_THE_ENCODING, Locate
from ratingbook.model.wording import quoted

# The later bytes of a character in UTF-8, as Windows-1252 shows them.
_LATER_BYTE = "[\xa0-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_SYMBOL = "[¡¢£¤¥¦§¨¬¯±³µ¶¸¹¼¾¿÷ƒˆ‰˜‡‚]"

# No encoding makes a name of these.
_BEYOND_DOUBT = "|".join(
    [
        "\ufffd",
        rf"[ÂÃ]{_LATER_BYTE}|\p{{Ll}}[ÂÃ](?: |$)",  # JosÃ©; the second byte of à has become a space
        rf"[ÄÅÈ][{_LATER_BYTE}--[ŠŽšž]]|â€|á[º»]",  # DvoÅ™ák, Oâ€™Neil
        f"(?:[ÎÏÐÑ×ØÙ]{_LATER_BYTE}){{2}}|(?:[à-í]{_LATER_BYTE}{{2}}){{2}}",  # Ð˜Ð²Ð°Ð½
    ]
)
# What Windows-1252 makes of other encodings. An odd name could be spelt so, and naming the encoding lets it in.
_UNLIKELY = "|".join(
    [
        rf"{_SYMBOL}\p{{L}}|\p{{L}}{_SYMBOL}",  # £ukasz, Pawe³
        r"\p{L}[„”†‹›•™…×º¢]\p{Ll}",  # J”rg and K„the, from DOS
        r"\p{Ll}[ŽŸŒ]|Ÿ\p{Ll}",  # JosŽ and MŸller, from an old Mac
        r"[À-ÿ]{4}|(?:^| )[À-ÿ]{2,3} [À-ÿ]{2,3}(?: |$)",  # Èâàí Ïåòðîâ
        r"ø[áí]|[áí]ø|iæ\b|[èÈ][aeiouáí]|ì[kjšž]|ù[žèø]|ñ[cs]|eñ\b|œ[cnlw]",  # Dvoøák, Kovaèiæ, Zdenìk, Kamiñski
        # Portuguese has õ before e, and Estonian in a name's first syllable.
        r"[aeiouáéíóúöü][a-z]*õ(?:[^e]|$)|(?i:sz|gy|cs|zs)[õû]|[õû](?:cs|sz|gy|zs)|õr[aiy]n",  # Gergõ, Szûcs, Lõrinc
        r"\p{Ll}ã[bcdfglmnprtv]|[MRBC]ã[dlrt]|þ[ãu]\b|ê[bdk]|ì\p{Ll}+[áíý]",  # Mãdãlina, Niþu, Dêbski, Vìtrovský
        r"[Yy]ý|ðlu\b|[aeiouy]þe\b",  # Yýlmaz, Ayþe
    ]
)
_ALL_WINDOWS_1252 = f"^[ -ÿ{_LATER_BYTE}]*$"
_LOST_LETTER = r"\p{L}\?+\p{L}"  # Dvo?ák, which was saved in an encoding that lacks one


def find_garbled_names(proposal: Proposal, names: pl.Series, locate: Locate) -> None:
    """Add a problem for each garbled name."""
    odd = names.str.contains(r"[^ -~]|\?").arg_true()
    if odd.is_empty():
        return
    texts = names.gather(odd)
    garbled = texts.str.contains(_BEYOND_DOUBT)
    proposal.findings.at_rows(
        odd.filter(garbled),
        locate,
        lambda row: (
            f"the name {quoted(names[row])} is garbled: the file is in another encoding, or mixes two; "
            "mend the name, or save the file as UTF-8"
        ),
        NAME_THE_ENCODING,
        code="garbled-name",
    )
    if proposal.reading.encoding is None:
        unlikely = texts.str.contains(_UNLIKELY) & texts.str.contains(_ALL_WINDOWS_1252)
        proposal.findings.at_rows(
            odd.filter(~garbled & (unlikely | texts.str.contains(_LOST_LETTER))),
            locate,
            lambda row: f"the name {quoted(names[row])} looks garbled, as if the file were in another encoding",
            NAME_THE_ENCODING,
            code="garbled-name",
        )
