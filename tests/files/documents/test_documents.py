"""Documents of each format, written here from one text."""

import io
import zipfile
from email.message import EmailMessage

import pytest
from click.testing import CliRunner

from benchmarks.speed.documents import pdf_of
from semisup_core import Project, limits
from semisup_core.cli.models import predict
from semisup_core.errors import SemisupError
from semisup_core.files.reading import read_table
from semisup_core.files.table import Upload

TEXT = "Lease\n\nGive notice of termination [1]\n\nRent Monthly\n\nNo pets.\n\nIn writing."
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
ODF = "urn:oasis:names:tc:opendocument:xmlns"


def packed(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def docx():
    def p(words, more=""):
        return f'<w:p><w:r><w:t xml:space="preserve">{words}</w:t></w:r>{more}</w:p>'

    bold = "<w:r><w:rPr><w:b/></w:rPr><w:t>nation</w:t></w:r>"
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    box = f"""<w:r><w:pict xmlns:v="urn:schemas-microsoft-com:vml"><v:shape><v:textbox>
        <w:txbxContent>{p("No pets.")}</w:txbxContent></v:textbox></v:shape></w:pict></w:r>"""
    table = f"<w:tbl><w:tr><w:tc>{p('Rent')}</w:tc><w:tc>{p('Monthly')}</w:tc></w:tr></w:tbl>"
    body = p("Lease") + p("Give notice of termi", bold + note) + table + p("", box)
    notes = f'<w:footnote w:id="2">{p("In writing.")}</w:footnote>'
    return packed(
        {
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/footnotes.xml": f"<w:footnotes {WORD}>{notes}</w:footnotes>",
        }
    )


def odt(manifest="<manifest/>", doctype="", entity=""):
    content = f"""{doctype}<o:document-content xmlns:o="{ODF}:office:1.0" xmlns:t="{ODF}:text:1.0"
        xmlns:b="{ODF}:table:1.0" xmlns:d="{ODF}:drawing:1.0"><o:body><o:text>
        <t:tracked-changes><t:deletion><t:p>Struck</t:p></t:deletion></t:tracked-changes>
        <t:h>Lease{entity}</t:h><t:p>Give<t:s/>notice of termi<t:span>nation</t:span><t:note
        ><t:note-citation>[1]</t:note-citation><t:note-body><t:p>In writing.</t:p></t:note-body
        ></t:note><o:annotation><t:p>A comment</t:p></o:annotation></t:p>
        <b:table><b:table-row><b:table-cell><t:p>Rent</t:p></b:table-cell>
        <b:table-cell><t:p>Monthly</t:p></b:table-cell></b:table-row></b:table>
        <t:p><d:frame><d:text-box><t:p>No pets.</t:p></d:text-box></d:frame></t:p>
        </o:text></o:body></o:document-content>"""
    return packed({"content.xml": content, "META-INF/manifest.xml": manifest})


def pdf(*pages, trailer=""):
    return pdf_of(pages).replace(b"/Root", f"{trailer}/Root".encode())


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
PAGE = """<html><head><script>run()</script><style>p {}</style></head><nav>Home</nav>
    <h1>Lease</h1><p>Give notice\nof termi<b>nation</b><sup>[1]</sup></p><table><tr><td>Rent</td>
    <td>Monthly</td></tr></table><aside><p>No pets.</p></aside><p hidden>x</p><p>In writing.</p>"""
MARKDOWN = """---\nlayout: post\n---\n# Lease\n\nGive [notice](a.html)\nof termi**nation** [^1]

| Rent | Monthly |\n|---|---|\n\n> No pets.\n\nIn writing.\n"""


def mail(body, subtype="plain", **content):
    message = EmailMessage()
    message["Subject"], message["From"] = "Re: Café", "Zoë <zoe@example.com>"
    message["Date"] = "Mon, 02 Apr 2012 18:27:08 +0400"
    message.set_content(body, subtype, **content)
    message.add_attachment(b"\0\1" * 500, "application", "octet-stream", filename="a.bin")
    return message.as_bytes()


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.docx", docx()), ("a.ODT", odt()), ("a.html", PAGE), ("a", PAGE), ("a.md", MARKDOWN)],
    ids=range(5),
)
def test_each_format_gives_the_text_with_its_tables_footnotes_and_boxes(read, name, content):
    (row,) = read(name, content).rows
    assert (row.text, row.id, row.cells["file"]) == (TEXT, name, name)


def test_a_pdf_gives_its_paragraphs_and_pages(read):
    first = [
        "The tenant gives notice in writing, and the land-",
        "lord confirms it in one week, by a letter to",
    ]
    first += ["Mr Smith, who then returns all of the deposit.", "", "Ask the landlord."]
    (row,) = read("a.pdf", pdf(first, [], ["No pets."])).rows
    assert row.text == (
        "The tenant gives notice in writing, and the landlord confirms it in one week, by a letter "
        "to Mr Smith, who then returns all of the deposit.\n\n"
        "Ask the landlord.\n\f\n\fNo pets."
    )


def test_a_pdf_that_breaks_no_words_keeps_its_hyphens(read):
    assert (
        read("a.pdf", pdf(["It is a well-", "known rule."])).rows[0].text
        == "It is a well-known rule."
    )


def test_a_web_page_is_read_past_tags_that_were_never_closed(read):
    assert read("a.html", "<font>Line<br>" * 400 + "End").rows[0].text == "Line\n" * 400 + "End"


def test_a_web_page_keeps_paragraphs_that_are_only_blank_lines(read):
    page = "One<br>\n<br/>Two<pre\nclass=a>Three\nlines\n\nFour</pre>"
    assert read("a.html", page).rows[0].text == "One\n\nTwo\n\nThree\nlines\n\nFour"


@pytest.mark.parametrize(
    "message",
    [
        mail("Très bien.\n\nOn\xa01 May 2012, Bo <b@example.com> wrote:\n> Refund me\n"),
        mail("On 1 May 2012, Bo wrote:\n> Refund me\nTrès bien.\n> Now\n", charset="latin-1"),
        mail("Très bien.\n\nFrom: Bo\nSent: Monday\nTo: Zoë\nSubject: Café\n\nRefund me\n"),
        mail("Très bien.\n-----Original Message-----\nFrom: Bo\nSubject: Café\n\nRefund me\n"),
        mail("<p>Très bien.</p><p>Am 1.5. schrieb Bo:</p><blockquote>Refund</blockquote>", "html"),
        mail("---------- Forwarded message ---------\nFrom: Bo\nSubject: Café\n\nTrès bien.\n"),
        b"\xef\xbb\xbf" + mail("Très bien.", cte="base64").replace(b"\n", b"\r\n"),
    ],
    ids=range(7),
)
def test_a_mail_gives_its_subject_and_its_own_words(read, message):
    (row,) = read("a.eml", message).rows
    assert row.text == "Re: Café\n\nTrès bien."
    assert row.cells["sender"] == "Zoë <zoe@example.com>"
    assert row.cells["date"] == "2012-04-02 18:27:08"


def test_a_form_in_a_mail_is_no_quotation(read):
    body = "My trip:\nFrom: Oslo\nTo: Rome\n\nIt was cancelled."
    assert read("a.eml", mail(body)).rows[0].text == f"Re: Café\n\n{body}"


@pytest.mark.parametrize("name", ["box.mbox", "Inbox"])
def test_a_mailbox_gives_a_row_for_each_message(read, name):
    bodies = ["One\n>From here on", "Two"]
    box = b"".join(b"From zoe Mon Apr  2 18:27:08 2012\n" + mail(one) + b"\n" for one in bodies)
    assert [(row.id, row.text) for row in read(name, box).rows] == [
        (f"{name}#1", "Re: Café\n\nOne\nFrom here on"),
        (f"{name}#2", "Re: Café\n\nTwo"),
    ]


BAD = {
    "scan.pdf": (pdf([]), "has no text"),
    "locked.pdf": (pdf(["Secret"], trailer=LOCK), "has a password"),
    "locked.odt": (odt("<encryption-data/>"), "has a password"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "has a password"),
    "cut.docx": (docx()[:200], "is damaged"),
    "cut.msg": (b"\xd0\xcf\x11\xe0\xa1\xb1", "is damaged"),
    "long.pdf": (pdf(["A"], ["B"], ["C"]), "is over the limit of 2 pages"),
    "big.odt": (odt(" " * 2 * limits.MEGABYTE), "is over the limit of 1 MB"),
}


def test_a_bad_file_is_named_with_its_cause_and_the_rest_come_in(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGES", 2)
    monkeypatch.setattr(limits, "MAX_MARKUP_BYTES", limits.MEGABYTE)
    files = {"good.docx": docx(), "sums.csv": "a,b,c\n1.5,2.5,3\n4.5,5,6.5\n7,8.5,9.5\n"}
    files |= {name: content for name, (content, _) in BAD.items()}
    for table in (read("all.zip", packed(files)), read_table([*map(_upload, files.items())])):
        assert [row.text for row in table.rows] == [TEXT]
        for name, (_, cause) in [*BAD.items(), ("sums.csv", ("", "has no column of texts"))]:
            assert any(f'"{name}"' in note and cause in note for note in table.notes), name
    for name, (content, cause) in BAD.items():
        with pytest.raises(SemisupError, match=f"^{name} {cause}"):
            read(name, content)


def _upload(file):
    name, content = file
    return Upload(name, content.encode() if isinstance(content, str) else content)


def test_no_other_file_is_read_into_a_document(read, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("swordfish")
    doctype = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(SemisupError, match="is damaged"):
        read("a.odt", odt(doctype=doctype, entity="&e;"))


def test_paragraphs_name_their_file_page_and_place(read):
    pages = [["Lease", "", "The rent is due on"], ["the first.", "", "No pets."], [], ["Signed."]]
    rows = read("a.pdf", pdf(*pages), text_per="paragraph").rows
    assert [(row.id, row.cells["page"], row.cells["paragraph"], row.text) for row in rows] == [
        ("a.pdf ¶ 1", "1", "1", "Lease"),
        ("a.pdf ¶ 2", "1", "2", "The rent is due on the first."),
        ("a.pdf ¶ 3", "2", "3", "No pets."),
        ("a.pdf ¶ 4", "4", "4", "Signed."),
    ]


def test_a_folder_of_documents_is_learned_from_and_predicted(tmp_path):
    files = {"lease/a.docx": docx(), "menu/b.pdf": pdf(["Soup and bread."], ["Cake and tea."])}
    for name, content in files.items():
        (path := tmp_path / "reports" / name).parent.mkdir(parents=True)
        path.write_bytes(content)
    project = Project.create(tmp_path / "project")
    project.add(tmp_path / "reports", "labeled")
    project.train().save(tmp_path / "model")
    (tmp_path / "new.pdf").write_bytes(pdf(["Hello there."], ["Soup and cake."]))
    names = [str(tmp_path / name) for name in ("model", "new.pdf", "out.jsonl")]
    CliRunner().invoke(
        predict, [*names[:2], "--passages", "--out", names[2]], catch_exceptions=False
    )
    (row,) = read_table(tmp_path / "out.jsonl").rows
    wanted = ("file", "predicted_label", "passage", "passage_page")
    assert [row.cells[column] for column in wanted] == ["new.pdf", "menu", "Soup and cake.", "2"]
