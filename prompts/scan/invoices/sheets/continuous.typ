// Continuous stationery from a line printer.
#import "../parts.typ": *
#show: commercial-sheet.with(font: mono, size: 9pt, margin: (x: 12mm, top: 13mm, bottom: 17mm), background: tractor-feed)
#let dashes = (thickness: 0.6pt, dash: "densely-dashed", paint: luma(50))

#align(center)[#text(size: 13pt, tracking: 1pt, strong(issuer.lines.first())) \ #issuer.lines.slice(1).join(" * ")]
#block(width: 100%, stroke: (y: dashes), inset: 6pt, align(center, text(size: 11pt, "*** " + upper(data.title) + " ***")))
#parties(others, label: it => upper(it) + ":")
#facts(label: it => it + ":")
#goods(head: it => it, inset: (x: 3pt, y: 4pt), stroke: (_, y) => if y == 0 { (y: dashes) }, fill: (_, y) => if y > 0 and calc.even(y) { rgb("#edf6ec") })
#block(above: 3pt, width: 100%, stroke: (top: dashes), align(right, totals(stroke: (_, y) => if is-last-total(y) { (y: dashes) })))
#closing
