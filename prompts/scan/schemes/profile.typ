// An applicant's record, as an office's computer prints it.
#import "/government/stationery.typ": *

#let spelt = (inr: "(Rs)", acres: "(acres)", aadhaar: "Aadhaar", id: "ID", ifsc: "IFSC", lpg: "LPG", bpl: "BPL")
#let words(key) = key.split("_").map(word => spelt.at(word, default: word)).join(" ").replace(regex("^."), first => upper(first.text))
#let (relatives, own) = (true, false).map(wanted => data.rows.filter(row => row.first().starts-with("relative_") == wanted))
#let pairs(rows, label: words) = rows.map(((key, value)) => (label(key), value)).flatten()
#let blue = rgb("#1d4577")

#let layouts = (
  portal: (font: sans, body: [
    #browser-header("beneficiaries/view")
    #banner([#text(14pt)[*e-Welfare*] #h(14pt) Home › Beneficiaries › View profile #h(1fr) Log out], blue)
    #table(columns: (190pt, 1fr), stroke: (x: none, y: 0.4pt + luma(190)), inset: 5pt, fill: (x, y) => if calc.even(y) { rgb("#eef3f9") }, ..pairs(data.rows))
  ]),
  kiosk: (font: mono, body: [
    #align(center)[#text(14pt)[*COMMON SERVICE KIOSK*] \ APPLICANT'S RECORD, OFFICE COPY \ #barcode()]
    #table(columns: (190pt, 1fr), stroke: none, inset: 4.5pt, table.hline(stroke: dotted), ..pairs(data.rows, label: key => upper(words(key))), table.hline(stroke: dotted))
    #align(center)[SERVICE FEE: NIL. THANK YOU.]
  ]),
  table: (font: serif, body: [
    #align(center)[#device(side: 34pt) \ #text(14pt)[*Office of the Block Welfare Officer*] \ Citizen profile]
    #table(columns: (28pt, 170pt, 1fr), stroke: 0.5pt, inset: 4.5pt, [*No.*], [*Item*], [*Particulars*], ..data.rows.enumerate(start: 1).map(((n, row)) => (str(n), ..pairs((row,)))).flatten())
    #align(right, signed[Data entry operator])
  ]),
  dotted: (font: humanist, body: [
    #grid(columns: (50pt, 1fr), align: horizon, device(), text(14pt)[*समाज कल्याण कार्यालय / Welfare Office* \ Particulars of the applicant])
    #double-rule()
    #grid(columns: (220pt, 1fr), inset: (y: 5pt, right: 6pt), ..pairs(data.rows, label: key => [#words(key) #box(width: 1fr, repeat(gap: 2pt)[.])]))
    #align(right)[Applicant's thumb impression #thumb()]
  ]),
  two_columns: (font: narrow, body: [
    #grid(columns: (1fr, auto), align: horizon, [#text(18pt, fill: rgb("#1f5a3c"))[*Beneficiary data sheet*] \ Social registry \ #barcode()], portrait(width: 56pt))
    #banner([*Applicant*], rgb("#1f5a3c"))
    #table(columns: (auto, 1fr) * 2, stroke: 0.4pt + luma(140), inset: 7pt, fill: (x, y) => if calc.even(x) { rgb("#e8f1ea") }, ..pairs(own))
    #if relatives != () [#banner([*Relatives*], rgb("#1f5a3c")) #table(columns: (auto, 1fr), stroke: 0.4pt + luma(140), inset: 7pt, ..pairs(relatives))]
    #side-by-side(stamp("ENTERED", "Help desk"), signature())
  ]),
)

#let layout = layouts.at(data.layout)
#show: sheet.with(font: layout.font, size: if layout.font == serif { 11.5pt } else { 10.5pt }, margin: (x: 17mm, y: 12mm))
#layout.body
