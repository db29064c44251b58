// Certificates, records, reports and letters.
#import "specimen.typ": *

#let (navy, green) = (rgb("#1d3f77"), rgb("#1f5a3c"))
#let sealed(copy) = side-by-side(stamp("OFFICE", "SEAL", round: true, size: 7pt, salt: copy.issued), signed(salt: copy.issued)[Issuing officer])

#let certificates = (
  bordered: copy => stock(copy, 500pt, inset: 8pt, fill: rgb("#fffdf2"), block(stroke: 2.5pt + green, inset: 3pt, block(stroke: 0.5pt + green, inset: 10pt)[
    #set text(font: serif, size: 13pt)
    #align(center)[#device(side: 26pt, colour: green) \ #upper(issuer(copy)) \ #text(15pt, fill: green, title(copy))]
    This is to certify the following in respect of *#copy.holder*.
    #pad(x: 20pt, listed(copy.rows))
    #grid(columns: (auto, 1fr), align: bottom, [Issued on #copy.issued], sealed(copy))
  ])),
  letterhead: copy => stock(copy, 500pt, inset: 14pt)[
    #grid(columns: (42pt, 1fr), align: horizon, device(side: 32pt, colour: navy), text(15pt, fill: navy)[*#issuer(copy)*])
    #rule(weight: 1.5pt, colour: navy)
    #title(copy) #h(1fr) Dated #copy.issued

    To whom it may concern: the records of this office show as under for *#copy.holder*.
    #pad(x: 20pt, listed(copy.rows, stroke: (bottom: dotted)))
    #sealed(copy)
  ],
  e_district: copy => stock(copy, 490pt, inset: 12pt)[
    #grid(columns: (1fr, auto), [*e-Services* \ #issuer(copy)], barcode(salt: copy.issued))
    #banner(align(center, text(13pt, title(copy))), luma(225), ink: luma(20))
    #listed(all-rows(copy), stroke: 0.5pt, inset: 6pt)
    #small-print(size: 8pt)[This paper was made by a computer. It may be checked at any service kiosk.]
  ],
  hand_filled: copy => stock(copy, 490pt, inset: 14pt, fill: rgb("#f9f3df"))[
    #set text(font: serif, size: 11.5pt)
    #align(center)[#issuer(copy) \ #underline(offset: 4pt, text(15pt, title(copy)))]
    Certified, after due enquiry:
    #listed(all-rows(copy), value: by-hand, inset: (x: 4pt, y: 6pt))
    #sealed(copy)
  ],
  extract: copy => stock(copy, 500pt, inset: 14pt, fill: rgb("#f4f6f1"))[
    #set text(font: mono, size: 10.5pt)
    #align(center)[#upper(issuer(copy)) \ CERTIFIED EXTRACT \ #title(copy)]
    #listed(all-rows(copy), value: printed, stroke: (y: (thickness: 0.5pt, dash: "dashed")), inset: 6pt)
    #grid(columns: (auto, 1fr), align: horizon, [Compared and found correct.], sealed(copy))
  ],
)
