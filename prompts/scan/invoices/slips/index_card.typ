// A buff record card with a tab.
#import "../parts.typ": *
#show: half-sheet.with(font: humanist, fill: rgb("#faf1d8"))

#block(below: 0pt, fill: luma(50), radius: (top: 6pt), inset: (x: 10pt, y: 5pt), text(fill: white, size: 11.5pt, strong(data.title)))
#block(above: 0pt, width: 100%, stroke: (top: 1.5pt + luma(50)), inset: (top: 6pt), [#issuer.lines.join(", ") #dotted-facts()])
#goods(blank-rows: ruled(7), head: emph, stroke: (_, y) => (bottom: if y == 0 { 0.9pt } else { rule }))
#align(right, [#office-stamp #signature(writer: 2)])
