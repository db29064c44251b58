// An extract from typed minutes.
#import "parts.typ": *
#show: notice-sheet.with(font: mono, size: 10pt)

#align(center)[#upper(data.firm) \ #underline(offset: 3pt)[Finance committee: minutes of #data.dated]]
#v(8pt)
Item 4. Resolved, and issued as circular #data.number.

#data.scope
#enum(numbering: "(a)", indent: 2em, ..data.changes)
Carried unanimously.
#signed[True extract. Secretary]
