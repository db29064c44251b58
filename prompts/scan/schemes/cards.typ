// Identity cards and ration cards.
#import "specimen.typ": *

#let (teal, plum, rust) = (rgb("#14666b"), rgb("#5a3372"), rgb("#9a4a16"))
#let with-portrait(copy, ..style) = pad(x: 10pt, grid(columns: (auto, 1fr), gutter: 8pt, align: horizon, portrait(), listed(all-rows(copy), ..style)))

#let cards = (
  band: copy => stock(copy, 370pt, radius: 12pt, fill: rgb("#f2fafa"))[
    #banner(grid(columns: (38pt, 1fr), align: horizon, device(side: 30pt, colour: white), [#text(13pt, title(copy)) \ #issuer(copy)]), teal)
    #with-portrait(copy)
    #pad(left: 10pt, barcode(salt: copy.issued, height: 14pt))
  ],
  side_stripe: copy => stock(copy, 380pt, radius: 10pt, stroke: (left: 14pt + plum, rest: 0.7pt + luma(110)), inset: (left: 8pt, top: 12pt), fill: rgb("#f8f4fb"))[
    #set text(font: humanist)
    #pad(x: 10pt)[#text(14pt, fill: plum, title(copy)) #h(1fr) #issuer(copy) #rule(colour: plum)]
    #pad(x: 8pt, grid(columns: (1fr, auto), listed(all-rows(copy)), stack(portrait(), signature(salt: copy.holder))))
  ],
  folded: copy => stock(copy, 490pt, radius: 6pt, fill: rgb("#fffaf0"), grid(
    columns: (1fr, 1.7fr), inset: 10pt, stroke: (x, y) => if x == 1 { (left: dotted) }, align: (center + horizon, horizon),
    [#device(colour: rust) \ #text(13pt, fill: rust, title(copy)) \ #issuer(copy) \ #portrait()], listed(all-rows(copy)),
  )),
  cut_out: copy => stock(copy, 400pt, stroke: (dash: "dashed", thickness: 0.8pt), inset: (top: 10pt))[
    #set text(font: narrow, size: 11.5pt)
    #align(center)[#text(14pt, title(copy)) \ #issuer(copy): downloaded copy]
    #rule(weight: 2.5pt, colour: rust)
    #with-portrait(copy)
    #rule(weight: 2.5pt, colour: rust)
    #pad(left: 10pt, small-print[Cut along the line and keep in a dry place. Report its loss to the office of issue.])
  ],
  booklet: copy => stock(copy, 410pt, radius: 3pt, fill: rgb("#e9f1dc"), inset: 8pt)[
    #set text(font: serif, size: 11.5pt)
    #align(center)[#issuer(copy) \ #text(15pt, title(copy))]
    #double-rule()
    #with-portrait(copy, value: if copy.kind == "ration_card" { by-hand } else { cell => text(font: mono, printed(cell)) }, inset: (x: 4pt, y: 6pt))
    #side-by-side(stamp("ISSUED", size: 9pt), signature(salt: copy.issued))
  ],
)
