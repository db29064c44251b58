// A spreadsheet, printed with its grid lines.
#import "../parts.typ": *
#show: half-sheet.with(font: humanist, size: 10pt)

#text(size: 14pt, strong(data.title)) #h(1fr) #emph(issuer.lines.first())

#facts(label: strong, stroke: 0.4pt + luma(190), inset: 3.5pt, column-gutter: 0pt, row-gutter: 0pt)
#goods(blank-rows: ruled(7), inset: (x: 3.5pt, y: 3.8pt), stroke: 0.4pt + luma(190), fill: (_, y) => if y == 0 { rgb("#fbeeb8") })
#align(right, office-stamp)
