"""What columns are usually called. A name settles only what the contents leave open."""

import functools
import re

DATE = "date datetime datum fecha day tag jour ds dt"
TIME = (
    f"{DATE} time timestamp stamp ts when epoch unix unixtime zeit uhrzeit zeitstempel temps "
    "heure hora tiempo"
)
YEAR = "year yr yy #yy yyyy jahr année annee año ano anno jaar"
MONTH = "month mo mm mon monat mois mes mese maand"
DAY = "day dy dd date tag jour día dia giorno dag"
DAY_OF_YEAR = "doy dayofyear yday"
QUARTER = "quarter qtr q quartal trimestre"
WEEK = "week wk kw woche semaine semana"
HOUR = "hour hr hh hhmm hourending stunde heure hora ora uur godzina"
MINUTE = "minute min mm mn minuto"
SECOND = "second sec ss"
SLOT = "period slot interval periodo"
RUN_TIME = "seconds sec ms millis elapsed uptime"
ELAPSED = f"{RUN_TIME} t month monat mois mes week quarter period hour minute second step cycle"
DURATION = "s sec secs seconds ms min h elapsed"
CALENDAR = f"{YEAR} month monat week quarter day weekday dayofweek date dow hour minute timeofday"

COUNTER = "index idx id no nr row step # unnamed sample"
IDENTIFIER = "id pid lat latitude lon lng longitude zip postcode serial ean mpan"
VALUE = "value values val y wert valeur valor obsvalue"
UNIT = "unit units uom unitofmeasurement einheit unité unidad eenheid"
EVENT = "event events symbol action activity state type"
LABEL = "label class target category species diagnosis anomaly outlier novel fault fraud klasse"
OUTCOME = "state status result outcome type"

SERIES = (
    "sensor device entity series metric measurement field variable parameter channel tag topic "
    "station meter ticker symbol host instance machine store shop site"
)
SHIFT = "shift schicht"
REMARK = "status quality flag qualifier note comment unit units"

CUMULATIVE = "cumulative cumul cum accumulated counter odometer ytd zählerstand meterstand"
METERED = "total totals meter reading register stand kwh wh mwh m³"
LEVEL = (
    "price cpi index population pop gdp rate level temperature temp age id balance close users "
    "subscribers followers customers members adoption share percent"
)


@functools.lru_cache(4096)
def words_of(name: str) -> list[str]:
    """
    >>> words_of("meterID (kWh)")
    ['meter', 'id', 'kwh']
    """
    return re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name).lower())


def mentions(name: str, words: str) -> bool:
    return not set(words_of(name)).isdisjoint(words.split())


def is_called(name: str, words: str) -> bool:
    """Whether the name is one of the words, apart from a unit in brackets."""
    return "".join(words_of(re.split(r"[(\[]", name)[0])) in words.split()
