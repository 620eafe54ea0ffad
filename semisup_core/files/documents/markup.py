"""The text of web pages, and of Markdown, Word and OpenDocument files by way of HTML."""

import re
from zipfile import ZipFile

import html_text
import mammoth
from lxml import etree, html
from markdown_it import MarkdownIt

from semisup_core.files.sources import File, check_markup_size, has_password

# The library puts a space at every tag, which would split a word that is partly bold.
_WITHIN_WORDS = ("a", "b", "del", "em", "font", "i", "ins", "mark", "s", "span", "strong", "u")
_UNSEEN = "//*[@hidden] | //template | //noscript | //nav | //svg"
_PICTURE = re.compile(r"(^|/)(media|embeddings|fonts|Pictures|Fonts)/")
_PREFORMATTED = re.compile(r"(?is)(<pre\b[^<>]*>)(.*?)(?=</pre>|\Z)")
_BLANK_LINE = re.compile(r"(?i)<br ?/?>\s*<br ?/?>")  # The library would make one break of two.
_FRONT_MATTER = re.compile(r"(?s)\A---\r?\n\w+:.*?\n---\r?\n")
_ODT_TAGS = {
    **{"p": "p", "h": "p", "line-break": "br", "tab": "td", "s": "td"},
    **{"table-row": "tr", "table-cell": "td", "note-citation": "sup", "note-body": "aside"},
    **dict.fromkeys(["tracked-changes", "annotation", "binary-data", "desc", "title"], "template"),
}


def html_to_text(page: str, *, without_quotes: bool = False) -> str:
    page = _PREFORMATTED.sub(lambda block: block[1] + block[2].replace("\n", "<br>"), page)
    page = "<p></p>" + _BLANK_LINE.sub("<p>", page)
    # Otherwise the parser stops without a word after 255 tags that were never closed.
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    tree = html.document_fromstring(page.encode(errors="replace"), parser)
    for quote in tree.xpath("//blockquote") if without_quotes else ():
        quote.clear(keep_tail=True)
        quote.text = ">"
    return _text_of(tree)


def markdown_to_text(source: str) -> str:
    parser = MarkdownIt().enable(["table", "strikethrough"])
    # A footnote would pass for the address of a link, and vanish.
    source = re.sub(r"\[\^(\w+)\]", r"\\[\1\\]", _FRONT_MATTER.sub("", source))
    return html_to_text(parser.render(source))


def read_docx(file: File) -> str:
    with file.open() as stream:
        _check_size(file.name, ZipFile(stream))
        page = mammoth.convert_to_html(
            stream, convert_image=lambda image: [], include_embedded_style_map=False
        )
    return html_to_text(re.sub(r'<a href="#\w+-ref-\d+">↑</a>', "", page.value))


def read_odt(file: File) -> str:
    with file.open() as stream, ZipFile(stream) as parts:
        _check_size(file.name, parts)
        if b"encryption-data" in parts.read("META-INF/manifest.xml"):
            raise has_password(file.name)
        parser = html.XHTMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        body = etree.fromstring(parts.read("content.xml"), parser).find("{*}body")
    for element in [*body.iter("{*}*")]:
        element.tag = _ODT_TAGS.get(etree.QName(element).localname, "span")
    # Footnotes and text boxes stand in the middle of a sentence, and are moved out of it.
    for inner in body.xpath(".//p//p[not(ancestor::aside or ancestor::template)]")[::-1]:
        inner.xpath("ancestor::p")[-1].addnext(inner)
    body.extend(body.xpath(".//aside[not(ancestor::template)]"))
    return _text_of(body)


def _check_size(name: str, parts: ZipFile) -> None:
    """Refuse a document by the parts that may be parsed, which are all but its pictures."""
    read = (part for part in parts.infolist() if not _PICTURE.search(part.filename))
    check_markup_size(name, sum(part.file_size for part in read))


def _text_of(tree: html.HtmlElement) -> str:
    for unseen in tree.xpath(_UNSEEN):
        unseen.clear(keep_tail=True)
    for row in tree.xpath("//tr[not(.//tr)][count(td | th) > 1]"):
        for paragraph in row.iter("p"):  # A row of a table is one paragraph.
            paragraph.tag = "td"
    etree.strip_tags(tree, *_WITHIN_WORDS)
    paragraphs = html_text.DOUBLE_NEWLINE_TAGS | {"li", "tr"}
    return html_text.extract_text(tree, double_newline_tags=paragraphs).replace("\xad", "")
