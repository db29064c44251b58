// A formal letter from the head office.
#import "parts.typ": *
#show: notice-sheet.with(font: serif, size: 11.5pt)

#align(center)[#text(size: 16pt, strong(upper(data.firm))) \ Office of the Chief Accountant]
#line(length: 100%, stroke: 0.6pt)
Circular No. #data.number #h(1fr) Dated #data.dated

#h(2em) The undersigned is directed to convey the following revision. #data.scope
#enum(numbering: "(i)", indent: 2em, ..data.changes)
This issues with the approval of the competent authority.
#grid(columns: (1fr, auto), stamp("CHIEF", "ACCOUNTANT", round: true, size: 7pt), signed[Chief Accountant])
