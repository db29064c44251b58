// A page of the intranet, printed from a browser.
#import "parts.typ": *
#show: notice-sheet.with(font: sans, size: 10.5pt, footer: small-print[intranet/finance/circulars #h(1fr) 1/1])

#block(width: 100%, fill: rgb("#23507c"), inset: 8pt, text(fill: white)[*#data.firm* #h(1fr) News #h(8pt) People #h(8pt) Finance])
#text(fill: rgb("#23507c"))[Home > Finance > Circulars]

#text(size: 18pt)[Circular #data.number] \ Published #data.dated

#data.scope
#block(stroke: (left: 3pt + rgb("#e0a020")), fill: luma(245), inset: 9pt, width: 100%, data.changes.map(par).join())
Was this page helpful? #h(6pt) #for reply in ("Yes", "No") { box(stroke: 0.5pt, radius: 3pt, outset: 3pt, reply); h(14pt) }
