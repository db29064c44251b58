// A report on continuous stationery.
#import "../parts.typ": *
#show: half-sheet.with(font: mono, size: 9pt, background: tractor-feed)
#let dashes = (thickness: 0.6pt, dash: "densely-dashed", paint: luma(50))

#issuer.lines.join(", ") \
#text(size: 11pt, strong(upper(data.title)))

#facts(across: 2, label: it => it + ":")
#goods(head: it => it, stroke: (_, y) => if y == 0 { (y: dashes) }, fill: (_, y) => if y > 0 and calc.even(y) { rgb("#edf6ec") })
#block(width: 100%, stroke: (top: dashes), inset: 5pt, align(center, small-print(size: 9pt, word("*** END OF REPORT ***", "*** ENDE DER LISTE ***", "*** FIN DE L'ÉTAT ***"))))
#align(right, office-stamp)
