"""The English names of countries and of their best-known parts: what an address ends in."""

from unfounded.languages.patterns import comma_list

_NAMES = """
    Afghanistan,Albania,Algeria,America,Andorra,Angola,Argentina,Armenia,Australia,Austria,Azerbaijan,Bahamas,Bahrain,
    Bangladesh,Barbados,Belarus,Belgium,Belize,Benin,Bhutan,Bolivia,Bosnia,Botswana,Brazil,Britain,Brunei,Bulgaria,
    Burkina Faso,Burundi,Cambodia,Cameroon,Canada,Chad,Chile,China,Colombia,Congo,Costa Rica,Croatia,Cuba,Cyprus,
    Czech Republic,Czechia,Denmark,Dominican Republic,Ecuador,Egypt,El Salvador,England,Eritrea,Estonia,Ethiopia,Fiji,
    Finland,France,Gabon,Gambia,Georgia,Germany,Ghana,Greece,Guatemala,Guinea,Guyana,Haiti,Honduras,Hungary,Iceland,
    India,Indonesia,Iran,Iraq,Ireland,Israel,Italy,Ivory Coast,Jamaica,Japan,Jordan,Kazakhstan,Kenya,Korea,Kosovo,
    Kuwait,Kyrgyzstan,Laos,Latvia,Lebanon,Lesotho,Liberia,Libya,Lithuania,Luxembourg,Madagascar,Malawi,Malaysia,Mali,
    Malta,Mauritania,Mauritius,Mexico,Moldova,Mongolia,Montenegro,Morocco,Mozambique,Myanmar,Namibia,Nepal,Netherlands,
    New Zealand,Nicaragua,Niger,Nigeria,North Korea,North Macedonia,Northern Ireland,Norway,Oman,Pakistan,Palestine,
    Panama,Papua New Guinea,Paraguay,Peru,Philippines,Poland,Portugal,Qatar,Romania,Russia,Rwanda,Saudi Arabia,
    Scotland,Senegal,Serbia,Sierra Leone,Slovakia,Slovenia,Somalia,South Africa,South Korea,South Sudan,Spain,
    Sri Lanka,Sudan,Suriname,Sweden,Switzerland,Syria,Taiwan,Tajikistan,Tanzania,Thailand,Togo,Tunisia,Turkey,
    Turkmenistan,UAE,Uganda,UK,U.K,Ukraine,United Arab Emirates,United Kingdom,United States,Uruguay,US,U.S,USA,U.S.A,
    Uzbekistan,Venezuela,Vietnam,Wales,Yemen,Zambia,Zimbabwe,
    Alabama,Alaska,Arizona,Arkansas,California,Colorado,Connecticut,D.C,DC,Delaware,Florida,Hawaii,Idaho,Illinois,
    Indiana,Iowa,Kansas,Kentucky,Louisiana,Maine,Maryland,Massachusetts,Michigan,Minnesota,Mississippi,Missouri,Montana,
    Nebraska,Nevada,New Hampshire,New Jersey,New Mexico,New York,North Carolina,North Dakota,Ohio,Oklahoma,Oregon,
    Pennsylvania,Rhode Island,South Carolina,South Dakota,Tennessee,Texas,Utah,Vermont,Virginia,Washington,
    West Virginia,Wisconsin,Wyoming,
    Alberta,British Columbia,Manitoba,Nova Scotia,Ontario,Quebec,Saskatchewan,New South Wales,Queensland,Tasmania
"""
_REGIONS = frozenset(comma_list(_NAMES.casefold()))


def is_region(name: str) -> bool:
    return name.casefold().removeprefix("the ").rstrip(".") in _REGIONS
