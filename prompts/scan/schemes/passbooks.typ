// The first page of a bank passbook.
#import "specimen.typ": *

#let (navy, wine) = (rgb("#1d3f77"), rgb("#7c1f3a"))
#let typed(cell) = text(font: mono, printed(cell))
#let advice = block(below: 8pt, small-print[Bring this book each time you come. Check the entries before you leave the counter. Never tell anyone your PIN.])
#let manager(copy) = side-by-side(stamp("NAMUNA", "BANK", round: true, size: 7pt, salt: copy.issued), signed(salt: copy.issued)[Branch Manager])
#let empty-ledger = table(columns: (1fr, 2fr, 1fr, 1fr, 1fr), rows: 15pt, stroke: 0.4pt + luma(130), ..("Date", "Particulars", "Debit", "Credit", "Balance").map(small-print), ..([],) * 15)

#let passbooks = (
  dot_matrix: copy => stock(copy, 470pt, radius: 8pt, inset: 10pt, fill: rgb("#f3f7fc"))[
    #text(16pt, fill: navy)[*#issuer(copy)*] #h(1fr) #title(copy)
    #rule(colour: navy, weight: 1.5pt)
    #set text(font: mono)
    #listed(all-rows(copy), value: cell => [: #printed(cell)])
    #manager(copy)
    #advice
  ],
  hand_filled: copy => stock(copy, 440pt, radius: 4pt, inset: 12pt, fill: rgb("#fbf5e1"))[
    #set text(font: serif, size: 12pt)
    #align(center)[#text(16pt)[*नमूना ग्रामीण बैंक* \ *#issuer(copy)*] \ #title(copy)]
    #listed(all-rows(copy), value: by-hand, inset: (x: 4pt, y: 8pt))
    #manager(copy)
  ],
  banded: copy => stock(copy, 460pt, radius: 10pt)[
    #banner(grid(columns: (40pt, 1fr, auto), align: horizon, device(side: 30pt, colour: white), text(16pt)[*#issuer(copy)*], title(copy)), wine)
    #pad(x: 12pt)[#grid(columns: (1fr, auto), listed(all-rows(copy), value: typed), portrait()) #empty-ledger #advice]
  ],
  label: copy => stock(copy, 450pt, radius: 10pt, inset: 14pt, fill: rgb("#cfe2d4"))[
    #device(side: 30pt) #h(6pt) #box(text(15pt)[*#issuer(copy)* \ #text(11pt, title(copy))])
    #rotate(-0.8deg, block(fill: white, radius: 5pt, inset: 10pt)[#listed(all-rows(copy), value: typed) #barcode(salt: copy.issued)])
    #advice
  ],
  open_book: copy => stock(copy, 450pt, radius: 6pt, inset: 10pt, fill: rgb("#fdf0ec"))[
    #align(center, text(14pt, fill: wine)[*#upper(issuer(copy))* \ #title(copy)])
    #listed(all-rows(copy), value: cell => written(cell, writer: 1, size: 14pt), stroke: 0.5pt + wine, inset: 7pt)
    #block(width: 100%, height: 14pt, outset: (x: 10pt), fill: gradient.linear(rgb("#fdf0ec"), luma(150), rgb("#fdf0ec"), angle: 90deg))
    #empty-ledger
  ],
)
