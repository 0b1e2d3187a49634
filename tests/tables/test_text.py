import gzip

import pytest

from unfounded.errors import InputError
from unfounded.tables import read_lines, read_text

ENGLISH = "The bridge was opened to trains in the spring of that year.\n" * 100
CODE_PAGES = [
    ("cp1252", "The café opened in 1988."),
    ("cp1252", "It’s the “best” bridge – it cost €5 or £4…"),
    ("cp1252", "Größe und Maße: 5 m², 20 °C, für Bären."),
    ("cp1252", "A informação não está à disposição."),
    ("cp1252", "Søren købte æbler på øen, før båden sejlede østpå, så længe søen lå blå."),
    ("cp1252", "Gödel, Poincaré, Núñez, Ørsted, São Paulo, Françoise, Müller, Brontë, Ångström and Dalí."),
    ("cp1252", "L’été dernier, «\xa0l’élève\xa0» a créé un château à côté."),
    ("cp1250", "Zażółć gęślą jaźń, powiedział człowiek z Łodzi."),
    ("cp1250", "Příliš mnoho řidičů věří, že město má čtyři náměstí a pět věží."),
    ("cp1254", "Köprü yıllar önce açıldı ve şehrin doğusunu batısına bağladı."),
    ("cp1251", "Мост был открыт в 1932 году и соединил два берега реки."),
    ("cp1253", "Η γέφυρα άνοιξε το 1932 και ένωσε τις δύο όχθες του ποταμού."),
    ("cp949", "다리는 1932년에 개통되었다."),
    ("cp949", "The capital is 서울."),
    ("gb18030", "这座桥于1932年通车，连接了河的两岸。"),
    ("gb18030", "He said “it’s closed” and left."),
    ("cp932", "この橋は1932年に開通しました。"),
    ("cp950", "這座橋於1932年通車，連接了河的兩岸。"),
]


@pytest.mark.parametrize(("encoding", "text"), CODE_PAGES)
def test_a_code_page_is_recognised_and_announced(tmp_path, caplog, encoding, text):
    path = tmp_path / "a.txt"
    path.write_bytes(f"{ENGLISH}{text}\n".encode(encoding))
    assert read_text(path) == f"{ENGLISH}{text}\n"
    assert "is not UTF-8" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_is_read_in_silence(tmp_path, caplog, encoding):
    path = tmp_path / "a.txt.gz"
    path.write_bytes(gzip.compress("The café in 서울 🙂\r\nis open\rtoday\n".encode(encoding)))
    assert list(read_lines(path)) == ["The café in 서울 🙂", "is open", "today"]
    assert not caplog.text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_hangul_with_zero_bytes_does_not_hide_utf16(tmp_path, encoding):
    text = "저 가게가 대관을 가장 밀어준다.\n" * 3
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


def test_an_accent_far_into_the_file_decides_the_encoding(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(b"plain\n" * 400_000 + "café au lait".encode("cp1252"))
    assert read_text(path).endswith("café au lait")


def test_a_stated_encoding_is_obeyed(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes("café".encode("cp437"))
    assert read_text(path, encoding="cp437") == "café"
    with pytest.raises(InputError, match="no encoding called 'base64'"):
        read_text(path, encoding="base64")


def test_the_euro_of_chinese_windows_is_read(tmp_path):
    (tmp_path / "a.txt").write_bytes("这座桥花了".encode("gbk") + b"\x80200m.")
    assert read_text(tmp_path / "a.txt", encoding="gb18030") == "这座桥花了€200m."
