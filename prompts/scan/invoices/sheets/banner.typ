// What an online accounts package prints: a coloured band, and striped rows.
#import "../parts.typ": *
#show: commercial-sheet.with(font: humanist)

#block(width: 100%, fill: accent, inset: 12pt, outset: (x: 13mm, top: 13mm), {
  set text(fill: white)
  grid(columns: (1fr, auto, auto), column-gutter: 10pt, align: horizon, text(size: 21pt, weight: "bold", data.title),
    align(right)[#text(size: 12pt, strong(issuer.lines.first())) \ #issuer.lines.slice(1).join(linebreak())], logo(size: 44pt, fill: white, letters: accent))
})
#parties(others, label: it => text(fill: luma(90), weight: "bold", upper(it)))
#block(width: 100%, stroke: (y: 0.5pt + luma(190)), inset: (y: 8pt), facts(across: 2, label: it => text(fill: luma(85), it)))
#goods(head: it => text(fill: accent, strong(it)), stroke: (_, y) => if y == 0 { (bottom: 1.2pt + accent) }, fill: (_, y) => if y > 0 and calc.even(y) { luma(243) })
#align(right, totals(last: it => text(size: 11.5pt, fill: accent, strong(it)), stroke: (_, y) => if y > 0 { (top: 0.4pt + luma(205)) }))
#grid(columns: (1fr, auto), column-gutter: 12pt, notes, office-stamp)
#place(bottom, float: true, clearance: 4pt, small-print(word("This document was produced by computer.", "Maschinell erstellt.", "Document établi par ordinateur.")))
