// What a citizen's cards, passbooks and certificates share. All are invented, and say so.
// Their fixed words must state no fact: no place, no category, no sum of money.
#import "/government/stationery.typ": *

#let titles = (
  aadhaar_card: ("Aadhaar card", "आधार कार्ड", "Specimen Identity Office"),
  ration_card: ("Ration card", "राशन कार्ड", "Food and Civil Supplies"),
  passbook: ("Bank passbook", "बैंक पासबुक", "Namuna Gramin Bank"),
  bank_letter: ("Bank's letter", "बैंक का पत्र", "Namuna Gramin Bank"),
  income_certificate: ("Income certificate", "आय प्रमाण पत्र", "Office of the Tehsildar"),
  land_record: ("Land record", "खतौनी", "Office of Land Records"),
  caste_certificate: ("Category certificate", "जाति प्रमाण पत्र", "Office of the Sub-Divisional Officer"),
  marksheet: ("Marksheet", "अंकपत्र", "Specimen Board of Examinations"),
  disability_certificate: ("Medical board's certificate", "चिकित्सा बोर्ड प्रमाण पत्र", "District Medical Board"),
  verification_report: ("Field verification report", "सत्यापन रिपोर्ट", "Block Development Office"),
)
#let title(copy) = strong[#titles.at(copy.kind).at(1) / #titles.at(copy.kind).at(0)]
#let issuer(copy) = titles.at(copy.kind).at(2)
#let specimen = text(font: sans, size: 9pt, weight: "bold", tracking: 1pt, fill: rgb(170, 30, 30, 230))[SPECIMEN: NOT A REAL DOCUMENT]

#let all-rows(copy) = (("Name", copy.holder), ..copy.rows, ("Date of issue", copy.issued))
#let listed(rows, value: cell => strong(printed(cell)), ..style) = grid(
  columns: (auto, 1fr), inset: (x: 4pt, y: 4.5pt), align: horizon, ..style,
  ..rows.map(((label, cell)) => (label, value(cell))).flatten(),
)
#let by-hand(cell) = on-dots(written(cell, writer: 1, size: 14pt), width: 100%)

// The paper itself, with an edge that a copier would show. A cancellation is stamped at its foot, clear of its entries.
#let stock(copy, width, body, ..style) = block(width: width, stroke: 0.7pt + luma(110), fill: white, clip: true, ..style, {
  set align(left)
  body
  block(width: 100%, above: 8pt, inset: (x: 10pt, bottom: 7pt), grid(
    columns: (1fr, auto), align: bottom, specimen,
    if copy.cancelled { stamp("CANCELLED", colour: rgb("#b3121c"), size: 19pt, salt: copy.issued) },
  ))
})
