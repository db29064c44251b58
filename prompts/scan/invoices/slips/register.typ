// A page of a ruled register, with its red column lines.
#import "../parts.typ": *
#show: half-sheet.with(font: serif, size: 10.5pt, fill: rgb("#fdfbf0"), background: holes(30%, 70%))

#align(center)[#text(size: 14pt, strong(data.title)) \ #entry(issuer.lines.first())]
#dotted-facts()
#goods(blank-rows: ruled(9), stroke: (x, y) => (
  left: if x > 0 { 0.5pt + rgb("#d98080") }, bottom: if y == 0 { 1.1pt + rgb("#c55") } else { 0.4pt + rgb("#9db8dc") }, top: if y == 0 { 1.1pt + rgb("#c55") },
))
#align(right, signature(writer: 2))
