import json

import pytest

import clerkbench
from clerkbench.core.errors import InputError
from importing.samples import FULL_PAGE_PICTURE, lines_of_text, pdf, wrong_fields

LINE = """<IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><Name>Oak shelf</Name></SpecifiedTradeProduct>
<SpecifiedLineTradeAgreement><GrossPriceProductTradePrice><ChargeAmount>60</ChargeAmount></GrossPriceProductTradePrice>
<NetPriceProductTradePrice><ChargeAmount>55.0000</ChargeAmount></NetPriceProductTradePrice></SpecifiedLineTradeAgreement>
<SpecifiedLineTradeDelivery><BilledQuantity unitCode="C62">2.000</BilledQuantity></SpecifiedLineTradeDelivery>
<SpecifiedLineTradeSettlement><SpecifiedTradeSettlementLineMonetarySummation><LineTotalAmount>110.00</LineTotalAmount>
</SpecifiedTradeSettlementLineMonetarySummation></SpecifiedLineTradeSettlement></IncludedSupplyChainTradeLineItem>"""
XML = f"""<CrossIndustryInvoice xmlns="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100">
<ExchangedDocument><ID>R-71</ID><TypeCode>380</TypeCode>
<IssueDateTime><DateTimeString format="102">20260403</DateTimeString></IssueDateTime></ExchangedDocument>
<SupplyChainTradeTransaction>{LINE}<ApplicableHeaderTradeAgreement>
<SellerTradeParty><Name>Möbel Kranz GmbH</Name><SpecifiedTaxRegistration><ID schemeID="FC">201/113</ID>
</SpecifiedTaxRegistration><SpecifiedTaxRegistration><ID schemeID="VA">DE136695976</ID></SpecifiedTaxRegistration>
</SellerTradeParty><BuyerTradeParty><Name>Only In The Xml AG</Name></BuyerTradeParty>
<BuyerOrderReferencedDocument><IssuerAssignedID>PO-9</IssuerAssignedID></BuyerOrderReferencedDocument>
</ApplicableHeaderTradeAgreement><ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>GBP</InvoiceCurrencyCode>
<SpecifiedTradeSettlementHeaderMonetarySummation><LineTotalAmount>110.00</LineTotalAmount>
<AllowanceTotalAmount>10.00</AllowanceTotalAmount><TaxBasisTotalAmount>100.00</TaxBasisTotalAmount>
<TaxTotalAmount currencyID="EUR">21.85</TaxTotalAmount><TaxTotalAmount currencyID="GBP">19.00</TaxTotalAmount>
<GrandTotalAmount>119.00</GrandTotalAmount><DuePayableAmount>69.00</DuePayableAmount>
</SpecifiedTradeSettlementHeaderMonetarySummation></ApplicableHeaderTradeSettlement>
</SupplyChainTradeTransaction></CrossIndustryInvoice>"""
PAGE = lines_of_text(
    "Möbel Kranz GmbH, USt-IdNr. DE 136 695 976, St.-Nr. 201/113",
    "Rechnung R-71 vom 03.04.2026, Bestellung PO-9",
    "Oak shelf, 2 Stk zu 55,00: 110,00",
    "Rabatt 10,00 Netto 100,00 USt. 19,00 oder 21,85 EUR",
    "Brutto £119,00 Anzahlung 50,00 Zahlbetrag 69,00",
)
ANSWER = {
    "amount_due": 69,
    "currency": "GBP",
    "invoice_number": "R-71",
    "issue_date": "2026-04-03",
    "net_amount": 100,
    "order_number": "PO-9",
    "tax_amount": 19,
    "total": 119,
    "vendor": "Möbel Kranz GmbH",
    "vendor_vat_id": "DE136695976",
    "line_items": [{"amount": 110, "description": "Oak shelf", "quantity": 2, "unit_price": 55}],
}
IN_ZUGFERD_1 = {
    "CrossIndustryInvoice": "CrossIndustryDocument",
    "ExchangedDocument": "HeaderExchangedDocument",
    "SupplyChainTradeTransaction": "SpecifiedSupplyChainTradeTransaction",
    "ApplicableHeader": "ApplicableSupplyChain",
    "SpecifiedLineTrade": "SpecifiedSupplyChainTrade",
    "SettlementHeaderMonetary": "SettlementMonetary",
    "SettlementLineMonetary": "SettlementMonetary",
    "IssuerAssignedID": "ID",
}


@pytest.fixture
def from_folder(imported, tmp_path):
    def run(*files, **options):
        (folder := tmp_path / "in").mkdir(exist_ok=True)
        for name, content in zip("abcde", files, strict=False):
            (folder / f"{name}.pdf").write_bytes(content)
        return imported(folder, **options)

    return run


@pytest.mark.parametrize("renamed", [{}, IN_ZUGFERD_1])
def test_the_key_is_what_the_xml_holds_and_the_page_prints(from_folder, renamed):
    xml = XML
    for new, old in renamed.items():
        xml = xml.replace(new, old)
    [episode] = from_folder(pdf(PAGE, xml=xml))
    assert (json.loads(episode.answer), episode.source) == (ANSWER, "a.pdf")
    assert "Only In" not in str(clerkbench.render(episode)) + episode.case


def test_what_one_invoice_lacks_or_does_not_print_is_not_graded(from_folder):
    whole, minimal = from_folder(pdf(PAGE, xml=XML), pdf(PAGE.replace("PO-9", "PO-9/2"), xml=XML.replace(LINE, "")))
    assert whole.instructions == minimal.instructions
    slips = {"order_number": "X", "line_items": [{"amount": 1}], "total": 1}
    assert wrong_fields(minimal, **slips) == ["total"] and len(wrong_fields(whole, **slips)) > 2


def test_a_credit_note_s_sign_may_be_the_page_s_or_the_xml_s(from_folder):
    credit = XML.replace(">380<", ">381<")
    signed, bare = from_folder(pdf(PAGE.replace("£119", "-£119"), xml=credit), pdf(PAGE, xml=credit))
    assert [wrong_fields(episode, total=total) for episode in (signed, bare) for total in (119, -119)] == [
        [],
        [],
        [],
        ["total"],
    ]


def test_a_scan_is_graded_on_what_every_invoice_prints(from_folder):
    [episode] = from_folder(pdf(FULL_PAGE_PICTURE, xml=XML))
    assert len(episode.pages) == 1 and list(json.loads(episode.answer)) == [
        "invoice_number",
        "issue_date",
        "total",
        "vendor",
    ]


def test_flags_and_importing_again_work_as_for_a_table(from_folder):
    [first] = from_folder(pdf(PAGE, xml=XML), out="own", tags=["vendor"], skip=["unit_price"], send="pages")
    assert first.tags == ("vendor:Möbel Kranz GmbH",) and "unit_price" not in first.instructions and first.pages
    assert from_folder(out="own") == [first]


def test_every_file_that_is_no_sound_e_invoice_is_named(from_folder):
    entity = '<!DOCTYPE x [<!ENTITY e "R-71">]>' + XML.replace("R-71", "&e;")
    files = [pdf(PAGE), pdf(PAGE, xml=XML), pdf(PAGE, xml=entity), b"%PDF", pdf(lines_of_text("Other"), xml=XML)]
    with pytest.raises(
        InputError, match=r"4 problems:\n  a.pdf.*no ZUGFeRD.*\n  c.pdf.*DTD.*\n  d.pdf.*\n  e.pdf.*none of"
    ):
        from_folder(*files)
