"""What a column's header says about its part in a welding trial."""

import re
from collections.abc import Collection, Iterable
from typing import Literal

from weldwise.welding.units import quantity_of, split_header

Meaning = Literal["identifier", "bookkeeping", "setting", "result", "unknown"]

_NUMBER = r"(no|nr|num|number|id|code|name|label|#)"
_ORDER = (
    rf"(run|trial|test|exp|expt|experiment|serial)( ?(order|{_NUMBER}))?|s[lr]? no|order|sequence|no|nr|#"
)
_IDENTIFIER = rf"(sample|specimen|weld|coupon|part|joint|file|probe)( ?{_NUMBER})?|.*\bid|id\b.*"
_BOOKKEEPING = (
    rf"{_ORDER}|(std|standard|random) ?order|(pt|point) ?type|cent(er|re) ?pt|blocks?|index|row|unnamed.*"
    rf"|rep(licate|eat|etition|lication)?( ?{_NUMBER})?|(plate|sheet|panel)( ?{_NUMBER})?|.* (no|nr|#)|pattern"
    r"|(.* )?(notes?|comments?|remarks?|description|date|day|timestamp|reference|source)( .*)?|data type|split"
    r"|job|(work|job|production) ?(order|card)|wo|po|project|customer|auftrag"
    r"|versuch(s ?nr)?|datum|bemerkung(en)?|kommentar"
)
# Phrases that are set although they hold a result's word.
_SET_PHRASES = (
    r"(pulse|weave|weaving|oscillation|groove|gap|plate|sheet|beam|wobble|pin|shoulder|tool|probe|wire) "
    r"(width|length|diameter|height|size)|(plunge|plunging|pin|tool) depth|(arc|stand ?off|torch|nozzle) "
    r"(length|height)|peak (current|power|voltage)|electrode wear|(base|parent) .*|tool hardness"
)
_RESULTS = (
    r"\w*strength|strenght|uts|ys|yield|tensile|\w*hardness|hv\d*|hrc|elongation|ductility|toughness|charpy|impact"
    r"|fatigue|shear|pull|peel|bend|fracture|failure|break\w*|efficiency|distortion|deformation|shrinkage|warpage"
    r"|deflection|residual|stress|strain|width|depth|height|penetration|dilution|reinforcement|nugget|indentation"
    r"|haz|roughness|r[azq] ?\d*|porosity|pores?|crack\w*|defects?|spatter|expulsion|undercut|grain|ferrite|area"
    r"|microstructure|corrosion|quality|rating|score|verdict|result|response|outcome|category|class|visual|status"
    r"|(peak|max|maximum) (temp|temperature|load|force)|cooling (rate|time)|deposition rate|torque|wear rate|loss"
    r"|voids?|tunnel|flash|inclusions?|throat|pen|leg|(toe|wetting|flank) (angle|radius)|convexity|a mass"
    r"|measured|predicted|actual|error|deviation|sd|stdev|snr|sn ratio|s n|bw|bh|dop"
    r"|passed|fail(ed)?|n?ok|accept\w*|reject\w*|appearance|inspection|ndt|x ray|radiograph\w*|leak\w*|rm|rp ?0 ?2"
    r"|splash\w*|burn ?through|lack of|humping|spritzer"
    r"|\w*festigkeit|\w*härte|einbrand\w*|\w*dehnung|bruch\w*|befund|ergebnis|verzug|poren|risse?|naht(breite|höhe)"
)
_SETTINGS = (
    r"current|amps?|amperage|voltage|volts?|ocv|speed|velocity|feed|wf[sr]|rpm|rotation\w*|traverse|travel|power"
    r"|force|pressure|flow|gas|angle|angular|tilt|focal|focus|defocus\w*|frequency|pulse|duty|stick ?out|ctwd|nozzle"
    r"|stand ?off|offset|preheat\w*|interpass|pwht|dwell|(weld|welding|hold|squeeze|friction|upset|forging) time"
    r"|cycles|polarity|electrode|filler|flux|wire|pin|tool|shoulder|thickness|material|alloy|heat input|amplitude"
    r"|ac or dc|(weld|joint) type|process|ambient|humidity|cleaning|gap"
    r"|dressing|\w*verschleiss|(blech|wand|material)?dicke|elektrodenkraft|\w*gas|\w*winkel|schweisszeit|werkstoff"
)
_SETTING_QUANTITIES = {"current", "voltage", "speed", "rotation", "power", "mass fraction"}
_RESULT_QUANTITIES = {"hardness"}
_DRIFTING = (
    r"wear|(spot|weld|point) count\w*|ambient|humidity|room temp\w*|batch|lot|blocks?|position (on|along)"
    r"|operator|welder|^shift|(since|after) (tip )?dress\w*|(electrode|tip|cap) (age|life)"
    r"|\w*verschleiss|^charge$|^schweisser$|bediener"
)
_OF_THE_PART = (
    r"(?<!layer )(?<!interlayer )(thickness|thk)|^(sheet |plate )?gauge$|(blech|wand|material)?dicke"
    r"|(blech|wand|material)stärke"
)
# With a length for its unit, even `material strength` is a thickness: German has one word for both.
_THICKNESS_IN_MM = r"(material|sheet) streng(th|ht).*|((sheet|plate|wall) )?t ?\d?|sheet|plate|wall|blech"
_MOST_KINDS = 20
_KINDS = r"((base|parent) )?(alloy|material|metal|steel)|grade|werkstoff|operator|welder|machine|batch|lot"
_CONSUMABLES = r"(filler )?(wire|rod|metal|alloy)|filler|electrode"
_COUNTED = r"^(weld )?(passes|pulses|layers|lagen)$|(number|no) of|(?<!duty )cycles|perioden"
_STOCK_SIZE = r"(wire|filler|electrode|tungsten|rod) (dia|diameter|size)|drahtdurchmesser|^wire mm$"
_READINGS = r"meas|mean|avg|average|rms|logged|recorded|monitored|reading|gemessen\w*|istwert"
_MAGNITUDES = (
    r"\w*strength|uts|ys|yield|tensile|\w*hardness|elongation|toughness|charpy|impact|shear|pull|peel|width|depth"
    r"|penetration|pen|dop|dilution|nugget|diameter|throat|leg|area|size|length|roughness|porosity|pores?|spatter"
    r"|undercut|\w*festigkeit|\w*härte|einbrand\w*|nahtbreite|poren"
)
_SIGNED = r"ln|log\w*|change|difference|delta|deviation|error|loss|gain|residual|excess|temp\w*|s n|snr|db"
_COMPUTED = r"heat input|(arc|line|linear) energy|streckenenergie|wärmeeinbringung|pitch|ratio"
_VERDICTS = (
    r"pass(ed)?|fail(ed)?|n?ok|not ok|ng|(no )?go|(n ?)?i ?o|accept\w*|reject\w*|good|bad|poor|defect\w*"
)


def meaning(header: str) -> Meaning:
    name, unit = split_header(header)
    words = _words(name)
    if unit is None and re.fullmatch(_BOOKKEEPING, words):
        return "bookkeeping"
    if unit is None and re.fullmatch(_IDENTIFIER, words):
        return "identifier"
    if _mentions(_SET_PHRASES, words) or (words.startswith("material") and belongs_to_the_part(header)):
        return "setting"
    quantity = quantity_of(unit) if unit else None
    if _mentions(_RESULTS, words) or quantity in _RESULT_QUANTITIES:
        return "result"
    return "setting" if _mentions(_SETTINGS, words) or quantity in _SETTING_QUANTITIES else "unknown"


def is_run_order(header: str) -> bool:
    return bool(re.fullmatch(_ORDER, _words(header)))


def is_block(header: str) -> bool:
    return _words(header) in ("block", "blocks")


def drifts(header: str) -> bool:
    """Whether the factor changes by itself in production, as electrode wear does."""
    return _mentions(_DRIFTING, _words(header))


def belongs_to_the_part(header: str) -> bool:
    """Whether the drawing fixes the factor, as it does sheet thickness."""
    name, unit = split_header(header)
    by_unit = re.fullmatch(_THICKNESS_IN_MM, _words(name)) and quantity_of(unit) == "length"
    return bool(by_unit) or _mentions(_OF_THE_PART, _words(name))


def names_kinds(header: str, values: Collection[float]) -> bool:
    """Whether a column's different numbers are names, as 6061 and 7075 are, with nothing between them."""
    words = _words(header)
    if split_header(header)[1] or len(values) > _MOST_KINDS or any(value % 1 for value in values):
        return False
    # Round numbers under `wire` or `electrode` are a feed or a force.
    is_designation = min(values) > 300 and any(value % 5 for value in values)
    kinds = rf"{_KINDS}|.* (type|grade|shape|profile)" + (f"|{_CONSUMABLES}" if is_designation else "")
    return bool(re.fullmatch(kinds, words))


def is_count(header: str) -> bool:
    """Whether the factor can only be whole, as passes and mains cycles are."""
    return _mentions(_COUNTED, _words(header))


def is_stock_size(header: str) -> bool:
    return _mentions(_STOCK_SIZE, _words(header))


def may_be_a_reading(header: str) -> bool:
    """Whether a setting's header suggests a meter's reading, as `mean current` does."""
    return _mentions(_READINGS, _words(header))


def is_magnitude(header: str) -> bool:
    """Whether the result cannot be negative, as a depth or a strength cannot. A distortion or a height can."""
    name, unit = split_header(header)
    is_signed = _mentions(_SIGNED, _words(header)) or quantity_of(unit) == "temperature"
    return not is_signed and (_mentions(_MAGNITUDES, _words(name)) or quantity_of(unit) == "hardness")


def may_be_computed(header: str) -> bool:
    """Whether engineers usually work the column out from the settings, as they do heat input."""
    unit = split_header(header)[1]
    return _mentions(_COMPUTED, _words(header)) or quantity_of(unit) == "energy per length"


def are_verdicts(values: Iterable[str]) -> bool:
    """Whether the values are all words such as pass and fail."""
    return all(re.fullmatch(_VERDICTS, _words(value)) for value in values)


def _mentions(pattern: str, words: str) -> bool:
    return bool(re.search(rf"\b({pattern})\b", words))


def _words(name: str) -> str:
    return " ".join(
        re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID\b)", " ", name).casefold())
    )
