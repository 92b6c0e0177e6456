"""The letters and words that the patterns for an entry share."""


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


# While an entry is parsed, these stand where its emphasis opens and closes, and where an id or address was cut out.
OPEN, CLOSE, CUT = "\ue010", "\ue011", "\ue012"
UPPER = "[A-ZÀ-ÖØ-ÞĀĄĆČĎĐĒĘĚĞİĽŁŃŇŌŐŘŚŞŠŤŪŰŹŻŽȘȚА-Я]"
LETTER = r"[^\W\d_]"
YEAR = r"(?:1[6-9]|20)\d\d"
MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:r?uary|ch|il|[ety]|ust|t?ember|ober)?"
PARTICLE = _any_of("van von de der den del della degli dei di da das dos du le la el al ten ter te zu y ['’]t")
# Words that only the name of a journal, a meeting or a publisher begins with.
VENUE_WORD = _any_of(
    "Journal Journ Jour Proceedings Proc Transactions Trans Annals Annales Annalen Ann Acta Advances Adv Bulletin "
    "Communications Commun Comm Letters Lett Phys Physica Rev Nucl Math Mem Memoirs Invent Inventiones Compositio "
    "Astrophys Astron Chem Int Intern Internat Eur Europhys Mod Prog Progr Rep Rept Sov Theor Appl Comput Electron "
    "Probab Amer Am Funct Stat Zeitschrift Nuovo Nature Science JHEP JCAP JETP PRL IEEE ACM SIAM SIGMA LNCS CoRR PoS "
    "Springer Wiley Elsevier Birkh[äa]user Addison McGraw Prentice Kluwer Dover Clarendon Pergamon North-Holland "
    "Cambridge Oxford Princeton MIT AMS CRC"
)
# Words that a journal's name is made of, where it is written in full.
JOURNAL_WORD = _any_of(
    "Journal Reviews? Letters Annals Annales Transactions Proceedings Communications Reports Bulletin Acta Advances "
    "Physics Physica Physical Nature Science Astronomy Astrophysics Astrophysical Mathematica Mathematicae Magazine"
)
# What an entry says in place of a journal.
STATUS = (
    r"(?i:(?:arxiv )?pre-?prints?|e-?prints?|unpublished|(?:work )?in (?:prep|preparation|press|progress)|to appear"
    r"|to be published|submitted|accepted|(?:private|personal) comm\w*|manuscript|available|url|ibid"
    r"|(?:ph\.? ?d\.?|master['’]?s?|m\.? ?sc?\.?|doctoral|diploma|bachelor['’]?s?) (?:thesis|diss\w*)|thesis"
    r"|dissertation|tech(?:nical|\.) ?rep(?:ort)?|these proceedings|paper presented|talk (?:given|presented))\b"
)
